"""The Lua of a Crawl map: whether it compiles and finishes, and what it leaves to survey."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from delvewright.core.errors import Problem
from delvewright.vault.dialects.crawl import lua
from delvewright.vault.dialects.crawl.lua.chunks import blocks_of, prelude_of
from delvewright.vault.dialects.crawl.lua.syntax_errors import syntax_errors
from delvewright.vault.dialects.crawl.program import TRANSPORT
from delvewright.vault.dialects.crawl.syntax import own_tokens
from delvewright.vault.lint.crawl_text import directives
from delvewright.vault.lint.findings import Findings
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.outcomes import RollContext, outcomes_of, place_of
from delvewright.vault.rolling.variant import Fault, Outcome, Variant

_MOST_VARIANTS = 32
"""Each is surveyed by itself. The rolls after the one that would make more are left out."""
_MOST_WORK = 300_000_000
"""Squares passed over. A short loop can make a very long script."""
_MOST_FAULTS = 3
_OF_THE_SURVEY = ("ORIENT", "KMASK")


def _error(message: str) -> str:
    return f"Lua refuses this: {message}"


def _is_unclosed(problems: Sequence[Problem]) -> bool:
    """Where such a block ends is a guess, and it has its finding already."""
    return any("{{" in problem.message for problem in problems)


def in_prelude(book: Book) -> Iterator[Problem]:
    prelude = prelude_of(book.source)
    if prelude and lua.is_on() and not _is_unclosed(book.preamble_problems):
        for line, message in syntax_errors([prelude.text], 1):
            yield Problem(_error(message), line=line + 1)


def compiles(vault: Vault, out: Findings) -> bool:
    """Reports its syntax errors. With Lua off, nothing is known to compile."""
    if not lua.is_on() or _is_unclosed(vault.problems):
        return False
    for marker in directives(vault, "MARKER"):
        _, is_lua, code = marker.value.partition("lua:")
        if is_lua and not TRANSPORT.fullmatch(code.strip()):
            for _, message in syntax_errors([f"return {code}"], vault.line_in_file(marker.line)):
                column = max(0, vault.text[marker.line].find("lua:"))
                out.add("syntax", marker.line, column, _error(message))
    chunks = blocks_of(own_tokens(vault.text)).values() if vault.has_lua else ()
    errors = list(syntax_errors(chunks, vault.first_line)) if chunks else []
    for line, message in errors:
        out.add("syntax", line, _indent(vault, line), _error(message))
    return not errors


def _indent(vault: Vault, line: int) -> int:
    return len(vault.text[line]) - len(vault.text[line].lstrip())


def run(vault: Vault, rolls: int, context: RollContext, out: Findings) -> list[Outcome]:
    """Reports what stops it. Gives the outcomes to survey; or none, if only the text can be."""
    place = place_of(vault, context)
    outcomes = outcomes_of(vault, rolls, place, context.helpers)
    asks_place = any("place" in each.variant.asks for each in outcomes)
    out.level = str(place) if asks_place else None
    _report_faults(vault, outcomes, out)
    variants = [each.variant for each in outcomes]
    if vault.width and all(each.is_complete and each.rows == vault.rows for each in variants):
        return list(_merged(outcomes))
    out.level = None
    return []


def _report_faults(vault: Vault, outcomes: Sequence[Outcome], out: Findings) -> None:
    shown_by: defaultdict[tuple[str, int], dict[int, Fault]] = defaultdict(dict)
    for seed, variant, _ in outcomes:
        for fault in variant.faults:
            shown_by[fault.rule, fault.line].setdefault(seed, fault)
    for faults in list(shown_by.values())[:_MOST_FAULTS]:
        seed, (rule, line, message) = next(iter(faults.items()))
        rate = len(faults) / len(outcomes)
        when = out.odds(rate, seed).strip()
        message += f" ({when})" if when else ""
        out.add(rule, line, _indent(vault, line), message, rate=rate, seed=seed)


def _merged(outcomes: Sequence[Outcome]) -> Iterator[Outcome]:
    """Variants that differ only in what no rule looks at, such as a monster's name, become one."""
    by_looks: dict[Hashable, Variant] = {}
    stand_ins: dict[int, Variant] = {}
    work = 0
    for outcome in outcomes:
        if id(variant := outcome.variant) not in stand_ins:
            stand_ins[id(variant)] = by_looks.setdefault(_looks(variant), variant)
        if len(by_looks) > _MOST_VARIANTS or work > _MOST_WORK:
            return
        yield outcome._replace(variant=stand_ins[id(variant)])
        work += variant.script.passes * len(variant.rows) * len(variant.rows[0])


def _looks(variant: Variant) -> Hashable:
    script = variant.script
    used = (script.glyphs.get(glyph) for glyph in script.alphabet(variant.rows))
    return (
        script.steps,
        tuple(
            each
            and (
                each.text.startswith("empty"),
                each.layers if len(each.terrains) > 1 else each.terrains[0],
                any(tile.feature == "transporter" for tile in each.tiles),
            )
            for each in used
        ),
        variant.facts.tags,
        tuple(each for each in variant.header if each.word in _OF_THE_SURVEY),
    )
