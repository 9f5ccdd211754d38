"""The linter. Rules of the text run once; rules of the map run over many rolls."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain

from delvewright.core.errors import InputError, Problem, only_errors
from delvewright.vault.dialects.angband.fields import AngbandDialect
from delvewright.vault.dialects.common.dialect import Common
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.lint import (
    angband_text,
    crawl_lua,
    crawl_text,
    damage,
    glyphs,
    outline,
    reach,
    sizes,
)
from delvewright.vault.lint.findings import Finding, Findings
from delvewright.vault.lint.roll_planes import MapRule, is_random, over_rolls
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.outcomes import RollContext, as_written
from delvewright.vault.rolling.variant import Outcome

USUAL_ROLLS = 200
"""Real faults show in as few as 6% of rolls. Those escape 200 four times in a million."""
_IGNORE = re.compile(r"\s*#\s*delvewright:\s*ignore\s+(.*)")


def check_book(
    book: Book,
    rolls: int = USUAL_ROLLS,
    disabled: Collection[str] = (),
    context: RollContext | None = None,
) -> list[Finding]:
    found = [
        *_check_preamble(book),
        *(f for vault in book.vaults for f in check_vault(vault, rolls, context)),
    ]
    off = {*disabled, *ignored_rules(book.preamble)}
    return [finding for finding in found if finding.rule not in off]


def check_vault(
    vault: Vault, rolls: int = USUAL_ROLLS, context: RollContext | None = None
) -> list[Finding]:
    """A vault that is over a limit gets that as its one finding, and hides no other vault's."""
    try:
        with vault.named_in_errors():
            if vault.is_too_large:
                raise InputError(*vault.problems)
            return _check_vault(vault, rolls, context)
    except InputError as error:
        return [Finding.of(problem, vault.name) for problem in error.problems]


def _check_vault(vault: Vault, rolls: int, context: RollContext | None) -> list[Finding]:
    out, reader = Findings(vault), vault.source.reader
    out.found += (Finding.of(problem, vault.name) for problem in vault.problems)
    damage.check(vault, out)
    rules: list[MapRule] = [glyphs.undefined]
    outcomes: list[Outcome] = []
    if isinstance(reader, Crawl):
        crawl_text.check(vault, out)
        if crawl_lua.compiles(vault, out) and vault.has_lua:
            outcomes = crawl_lua.run(vault, rolls, context or RollContext(), out)
        sizes.check_crawl(vault, out)
        rules += (reach.crawl_closets, reach.crawl_links, outline.crawl_exits, outline.crawl_holes)
        rules.append(reach.transporters)
    elif isinstance(reader, AngbandDialect):
        angband_text.check(vault, reader, out)
        sizes.check_angband(vault, reader, out)
        rules += (reach.dug_through, outline.angband_outline)
    elif vault.source.image:
        sizes.check_database(vault, out)
        rules.append(reach.dug_through)
    else:
        rules.append(reach.walked_four_ways)
    # Without its legend, every glyph of a common vault would be a finding.
    if vault.width and not (vault.dialect == Common.name and only_errors(vault.problems)):
        written, seeds = as_written(vault), range(1, 1 + (rolls if is_random(vault) else 1))
        over_rolls(vault, outcomes or [Outcome(seed, written, seed) for seed in seeds], rules, out)
    off = ignored_rules(vault.text)
    kept = (finding for finding in out.found if finding.rule not in off)
    return sorted(kept, key=lambda finding: (finding.line, finding.column))


def _check_preamble(book: Book) -> Iterator[Finding]:
    yield from (Finding.of(problem, None) for problem in book.preamble_problems)
    reader, lines = book.source.reader, [line.rstrip("\r\n") for line in book.preamble]
    problems: Iterable[Problem]
    if isinstance(reader, Crawl):
        yield from _repeated_names(book)
        problems = chain(crawl_text.unknown_lines(lines), crawl_lua.in_prelude(book))
    elif isinstance(reader, AngbandDialect):
        problems = angband_text.before_any_vault(lines, reader)
    else:
        return
    yield from (Finding.of(problem, None, book.path) for problem in problems)


def _repeated_names(book: Book) -> Iterator[Finding]:
    first: dict[str, int] = {}
    for vault in book.vaults:
        if (line := first.setdefault(vault.name, vault.line)) != vault.line:
            message = (
                f"the map on line {line} has this name too, and Crawl refuses that; rename one"
            )
            yield Finding(book.path, vault.name, vault.line, 1, "syntax", "error", message)


def ignored_rules(lines: Iterable[str]) -> set[str]:
    comments = filter(None, map(_IGNORE.match, lines))
    return {rule for comment in comments for rule in comment[1].replace(",", " ").split()}
