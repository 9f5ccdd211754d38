"""Finds characters that are no glyphs, and glyphs that reach the final map with no meaning."""

import unicodedata
from collections.abc import Callable

from delvewright.core.text import WEB_ENTITY, without_entities
from delvewright.vault.lint.roll_planes import RollPlanes
from delvewright.vault.lint.rule import VaultCheck, register_rule
from delvewright.vault.lint.sizes import with_rows


@register_rule("stray-character", "error", "text", order=10)
def stray_characters(check: VaultCheck, is_legal: Callable[[str], bool] = str.isprintable) -> None:
    vault = check.vault
    cleaned = ["".join(map(_cleaned, without_entities(row))) for row in vault.drawn]
    has_line_per_row = len({span.line for span in vault.spans}) == vault.height
    repair = with_rows(vault, cleaned, keep_tail=True) if has_line_per_row else {}
    for row, text in enumerate(vault.drawn):
        if entity := WEB_ENTITY.search(text):
            column = entity.start()
            what = f"{entity[0]} is a web page's spelling of one glyph"
        elif strays := [glyph for glyph in dict.fromkeys(text) if not is_legal(glyph)]:
            column = text.index(strays[0])
            name = unicodedata.name(strays[0], "control code").lower()
            what = f"U+{ord(strays[0]):04X} ({name}) is no glyph"
        else:
            continue
        line = vault.spans[row].line
        own = {line: repair[line]} if line in repair else {}
        advice = "retype it; check --fix does that" if own else "replace it with a plain glyph"
        check.report_square((column, row), f"{what}: {advice}", own)


def _cleaned(glyph: str) -> str:
    """Return a space for a stray that takes up a square, and nothing for one that takes none."""
    if glyph.isprintable() or glyph == "\t":
        return glyph
    return "" if unicodedata.category(glyph) == "Cf" else " "


@register_rule("undefined-glyph", "warning", "map", order=10)
def undefined_glyphs(rolls: RollPlanes) -> None:
    for glyph in rolls.batch.alphabet:
        if glyph.isprintable() and glyph not in rolls.variant.script.glyphs:
            report_undefined(rolls, glyph, rolls.vault.source.dialect.defines_glyphs_with)


def report_undefined(rolls: RollPlanes, glyph: str, define_with: str | None) -> None:
    advice = "it becomes floor, so replace it"
    if define_with:
        advice += f", or define it with {define_with}"
    rolls.report(rolls.holding(glyph), f"{glyph!r}, which has no meaning,", advice, once=True)
