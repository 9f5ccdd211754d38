"""Checks that a Crawl map's Lua compiles and finishes, and hands its variants to other rules."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from delvewright.core.errors import Problem
from delvewright.vault.dialects.crawl.directives import TRANSPORT
from delvewright.vault.dialects.crawl.lua.chunks import blocks_of, prelude_of, syntax_errors
from delvewright.vault.dialects.crawl.lua.trace import Fault, LuaVariant
from delvewright.vault.dialects.crawl.rolling.roller import CrawlRoller
from delvewright.vault.dialects.crawl.rules.drawing import is_empty_slot
from delvewright.vault.dialects.crawl.rules.header import CRAWL, directives_of
from delvewright.vault.dialects.crawl.rules.reach import is_pad
from delvewright.vault.dialects.crawl.syntax import Lua, own_tokens, scan
from delvewright.vault.lint.rule import Finding, VaultCheck, register_rule
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.rolling.roll import Outcome

_MAX_VARIANTS = 32
"""Each is checked by itself. The rolls after the one that would make more are left out."""
_MAX_WORK = 300_000_000
"""Squares passed over. A short loop can make a very long script."""
_MAX_FAULTS = 3
_REFUSED = "Lua refuses this: "


def _can_compile(lines: Sequence[str], context: RollContext) -> bool:
    # Where an unclosed block ends is a guess, and it has its finding already.
    blocks = (token.text for token in scan(lines) if isinstance(token, Lua) and token.is_block)
    return context.run_lua and all(block.rstrip().endswith("}}") for block in blocks)


def _errors_in_blocks(vault: Vault) -> list[tuple[int, str]]:
    chunks = blocks_of(own_tokens(vault.text)).values() if vault.has_lua else ()
    return list(syntax_errors(chunks, vault.first_line)) if chunks else []


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


@register_rule("syntax", "error", "file", CRAWL, order=40)
def prelude_syntax(book: Book, context: RollContext) -> Iterator[Finding]:
    if _can_compile(book.preamble, context) and (prelude := prelude_of(book.source)):
        for line, message in syntax_errors([prelude.text], 1):
            yield Finding.of(Problem(_REFUSED + message, book.path, line + 1), None)


@register_rule("syntax", "error", "text", CRAWL, order=40)
def lua_syntax(check: VaultCheck) -> None:
    vault = check.vault
    if not _can_compile(vault.text, check.context):
        return
    for marker in directives_of(vault, "MARKER"):
        _, is_lua, code = marker.value.partition("lua:")
        if is_lua and not TRANSPORT.fullmatch(code.strip()):
            for _, message in syntax_errors([f"return {code}"], vault.line_in_file(marker.line)):
                column = max(0, vault.text[marker.line].find("lua:"))
                check.report(marker.line, column, _REFUSED + message)
    for line, message in _errors_in_blocks(vault):
        check.report(line, _indent(vault.text[line]), _REFUSED + message)


@register_rule("lua", "warning", "text", CRAWL, order=41)
def run_lua(check: VaultCheck) -> None:
    """Report what stops the Lua. Unless every roll ran whole, the other rules see only the text."""
    vault = check.vault
    if not (vault.has_lua and _can_compile(vault.text, check.context)) or _errors_in_blocks(vault):
        return
    roller = check.context.roller_for(vault)
    assert isinstance(roller, CrawlRoller)
    level = roller.level_of(vault)
    outcomes = roller.outcomes(vault, check.rolls, level)
    variants = [variant for _, variant, _ in outcomes if isinstance(variant, LuaVariant)]
    if any("place" in variant.asks for variant in variants):
        check.level_name = level.name
    _report_faults(check, variants)
    if vault.width and all(run.is_complete and run.rows == vault.rows for run in variants):
        check.outcomes = list(_merged(outcomes, variants))
    else:
        check.level_name = None


def _report_faults(check: VaultCheck, variants: Sequence[LuaVariant]) -> None:
    by_seed: defaultdict[tuple[bool, int], dict[int, Fault]] = defaultdict(dict)
    for seed, variant in enumerate(variants, 1):
        for fault in variant.faults:
            by_seed[fault.is_bad_substitution, fault.line].setdefault(seed, fault)
    lua_rule = check.rule
    substitution_rule = lua_rule._replace(name="bad-substitution", severity="error")
    for faults in list(by_seed.values())[:_MAX_FAULTS]:
        seed, (line, message, is_bad_substitution) = next(iter(faults.items()))
        rate = len(faults) / len(variants)
        if when := check.odds(rate, seed).strip():
            message += f" ({when})"
        check.rule = substitution_rule if is_bad_substitution else lua_rule
        check.report(line, _indent(check.vault.text[line]), message, rate=rate, seed=seed)


def _merged(outcomes: Sequence[Outcome], variants: Sequence[LuaVariant]) -> Iterator[Outcome]:
    """Join the variants that differ only in what no rule looks at, such as a monster's name."""
    by_signature: dict[Hashable, LuaVariant] = {}
    stand_ins: dict[int, LuaVariant] = {}
    work = 0
    for outcome, variant in zip(outcomes, variants, strict=True):
        if id(variant) not in stand_ins:
            stand_ins[id(variant)] = by_signature.setdefault(_signature(variant), variant)
        if len(by_signature) > _MAX_VARIANTS or work > _MAX_WORK:
            return
        yield outcome._replace(variant=stand_ins[id(variant)])
        work += variant.script.passes * len(variant.rows) * len(variant.rows[0])


def _signature(variant: LuaVariant) -> Hashable:
    """Return all of a variant that the rules of the map look at."""
    script = variant.script
    meanings = []
    for glyph in script.alphabet(variant.rows):
        if definition := script.glyphs.get(glyph):
            terrain = definition.layers if len(definition.terrains) > 1 else definition.terrains[0]
            meanings.append((glyph, terrain, is_empty_slot(script, glyph), is_pad(script, glyph)))
    header = (directive for directive in variant.header if directive.word in ("ORIENT", "KMASK"))
    return script.steps, tuple(meanings), variant.facts.tags, tuple(header)
