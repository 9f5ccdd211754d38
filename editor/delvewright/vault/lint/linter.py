"""Runs the lint rules: those of the text once, and those of the map over many rolls."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from delvewright.core.errors import InputError
from delvewright.vault.games.game import UnreadableGameFile
from delvewright.vault.lint.findings import Finding, Unchecked, Verdict
from delvewright.vault.lint.result_cache import Results, cached_results
from delvewright.vault.lint.roll_planes import check_rolls
from delvewright.vault.lint.rule import VaultCheck, rules_for
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.context import RollContext

DEFAULT_ROLLS = 200
"""Real faults show in as few as 6% of rolls. Those escape 200 four times in a million."""
ALL_RULES = ("all",)
_IGNORE = re.compile(r"\s*#\s*delvewright:\s*ignore\s+(.*)")


def check_book(
    book: Book,
    rolls: int = DEFAULT_ROLLS,
    disabled: Collection[str] = (),
    context: RollContext | None = None,
    uses_cache: bool = False,
) -> Verdict:
    """Lint a file, and each of its vaults."""
    context = _with_book(context or RollContext(), book)

    def check_vaults() -> Results:
        verdicts = (check_vault(vault, rolls, context) for vault in book.vaults)
        return [result for verdict in verdicts for result in verdict.results]

    results = check_whole_file(book, context).results
    results += cached_results(book, rolls, context, check_vaults) if uses_cache else check_vaults()
    return Verdict(_said_once(results)).without({*disabled, *ignored_rules(book.preamble)})


def _with_book(context: RollContext, book: Book) -> RollContext:
    """Return a context in which a book's vaults can use each other."""
    books = context.books or ()
    if any(each.source.text == book.source.text and each.path == book.path for each in books):
        return context
    return replace(context, books=(book, *(each for each in books if each.path != book.path)))


def check_whole_file(book: Book, context: RollContext) -> Verdict:
    """Run the rules that look at a file as a whole."""
    results: list[Finding | Unchecked] = [Finding.of(each, None) for each in book.preamble_problems]
    if reason := book.source.dialect.unchecked_reason:
        results.append(Unchecked(book.path, None, ALL_RULES, reason.removeprefix("not checked: ")))
    else:
        for rule in rules_for(book.dialect, "file"):
            try:
                results += rule.check(book, context)
            except UnreadableGameFile as failure:
                results.append(Unchecked.for_lack_of(failure, book.path, rule.name))
    return Verdict(results)


def _said_once(results: Iterable[Finding | Unchecked]) -> Results:
    """Give each fact about the whole file once: a sign of a variant, or a reason not to check."""
    signs = set()
    unchecked: dict[str, Unchecked] = {}
    others = []
    for result in results:
        if isinstance(result, Unchecked) and result.vault is None:
            first = unchecked.get(result.reason, result)
            rules = tuple(dict.fromkeys(first.rules + result.rules))
            unchecked[result.reason] = replace(first, rules=rules)
        elif isinstance(result, Unchecked) or result.rule != "unknown-variant":
            others.append(result)
        elif result.message not in signs:
            signs.add(result.message)
            others.append(result)
    return [*unchecked.values(), *others]


def check_vault(
    vault: Vault, rolls: int = DEFAULT_ROLLS, context: RollContext | None = None
) -> Verdict:
    """Lint a vault. If it is over a limit, that is its one finding, and hides no other vault's."""
    check = VaultCheck(vault, rolls, context or RollContext())
    if vault.is_too_large or vault.source.dialect.unchecked_reason:
        return Verdict(check.findings)
    try:
        with vault.named_in_errors():
            for rule in rules_for(vault.dialect, "text"):
                with check.running(rule):
                    rule.check(check)
            if vault.width and not vault.lacks_legend:  # Or every glyph would be a finding.
                check_rolls(check, rules_for(vault.dialect, "map"))
    except InputError as error:
        return Verdict(Finding.of(problem, vault.name) for problem in error.problems)
    findings = sorted(check.findings, key=lambda finding: (finding.line, finding.column))
    return Verdict([*findings, *check.unchecked]).without(ignored_rules(vault.text))


def ignored_rules(lines: Iterable[str]) -> set[str]:
    comments = filter(None, map(_IGNORE.match, lines))
    return {rule for comment in comments for rule in comment[1].replace(",", " ").split()}
