"""Runs the lint rules: those of the text once, and those of the map over many rolls."""

import re
from collections.abc import Collection, Iterable, Iterator

from delvewright.core.errors import InputError, only_errors
from delvewright.vault.lint.roll_planes import check_rolls
from delvewright.vault.lint.rule import Finding, VaultCheck, rules_for
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.context import RollContext

DEFAULT_ROLLS = 200
"""Real faults show in as few as 6% of rolls. Those escape 200 four times in a million."""
_IGNORE = re.compile(r"\s*#\s*delvewright:\s*ignore\s+(.*)")


def check_book(
    book: Book,
    rolls: int = DEFAULT_ROLLS,
    disabled: Collection[str] = (),
    context: RollContext | None = None,
    partly_checked: list[Vault] | None = None,
) -> list[Finding]:
    """Lint a file. A map whose Lua kept some rules from running is added to `partly_checked`."""
    context = context or RollContext()
    found = [Finding.of(problem, None) for problem in book.preamble_problems]
    if not book.source.dialect.unchecked_reason:
        for rule in rules_for(book.dialect, "file"):
            found += rule.check(book, context)
    for vault in book.vaults:
        found += check_vault(vault, rolls, context, partly_checked)
    off = {*disabled, *ignored_rules(book.preamble)}
    return list(_said_once(finding for finding in found if finding.rule not in off))


def _said_once(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Leave out the repeats of a sign of another variant, which is a fact about the whole file."""
    said = set()
    for finding in findings:
        if finding.message not in said:
            yield finding
        if finding.rule == "unknown-variant":
            said.add(finding.message)


def check_vault(
    vault: Vault,
    rolls: int = DEFAULT_ROLLS,
    context: RollContext | None = None,
    partly_checked: list[Vault] | None = None,
) -> list[Finding]:
    """Lint a vault. If it is over a limit, that is its one finding, and hides no other vault's."""
    check = VaultCheck(vault, rolls, context or RollContext())
    if vault.is_too_large or vault.source.dialect.unchecked_reason:
        return check.findings
    try:
        with vault.named_in_errors():
            for rule in rules_for(vault.dialect, "text"):
                check.rule = rule
                rule.check(check)
            # Without its legend, every glyph of a vault would be a finding.
            lacks_legend = vault.source.dialect.errors_spoil_legend and only_errors(vault.problems)
            if vault.width and not lacks_legend:
                check_rolls(check, rules_for(vault.dialect, "map"))
    except InputError as error:
        return [Finding.of(problem, vault.name) for problem in error.problems]
    if partly_checked is not None and vault.has_lua and vault.width and not check.outcomes:
        partly_checked.append(vault)
    off = ignored_rules(vault.text)
    kept = (finding for finding in check.findings if finding.rule not in off)
    return sorted(kept, key=lambda finding: (finding.line, finding.column))


def ignored_rules(lines: Iterable[str]) -> set[str]:
    comments = filter(None, map(_IGNORE.match, lines))
    return {rule for comment in comments for rule in comment[1].replace(",", " ").split()}
