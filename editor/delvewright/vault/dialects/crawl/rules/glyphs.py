"""Checks the glyphs of a Crawl map: stray-character, undefined-glyph and undefined-slot."""

from collections.abc import Sequence

from delvewright.vault.dialects.crawl.glyphs import ITEM_SLOTS, MODERN, MONSTER_SLOTS
from delvewright.vault.dialects.crawl.lua.trace import LuaVariant
from delvewright.vault.dialects.crawl.program import SUBSTITUTIONS, Header, written_header
from delvewright.vault.dialects.crawl.rules.header import CRAWL, keys_of
from delvewright.vault.lint.findings import VaultCheck
from delvewright.vault.lint.roll_planes import RollPlanes
from delvewright.vault.lint.rule import declare_rule, register_rule
from delvewright.vault.lint.rules.glyphs import report_undefined, stray_characters
from delvewright.vault.script import Script

_ALIASING_WORDS = ("KPROP", "KMASK", "MARKER", "COLOUR", "TILE", "FTILE", "RTILE", "FHEIGHT")
_USUAL_ALIASES = "'\"`-_;"
_DRAWN_ALIASES = _USUAL_ALIASES + "~,"
_MORE_THAN_A_SLIP = 4


def full_header(rolls: RollPlanes) -> Header:
    """Return all the directives that are written, and those that the map's Lua called."""
    called = rolls.variant.header if isinstance(rolls.variant, LuaVariant) else ()
    return [*written_header(rolls.vault.text), *called]


def _is_glyph(character: str) -> bool:
    return character.isprintable() and character.isascii()  # Crawl counts bytes.


@register_rule("stray-character", "error", "text", CRAWL, order=10)
def strays(check: VaultCheck) -> None:
    # A tab is reported as a syntax error.
    stray_characters(check, lambda character: _is_glyph(character) or character == "\t")


declare_rule("undefined-slot", *CRAWL)


@register_rule("undefined-glyph", "warning", "map", CRAWL, order=10)
def undefined_glyphs_and_slots(rolls: RollPlanes) -> None:
    if not rolls.variant.is_complete:  # Lua that did not run may define glyphs.
        return
    script = rolls.variant.script
    header = full_header(rolls)
    subvaults = keys_of(header, "SUBVAULT")
    for glyph in filter(_is_glyph, rolls.batch.alphabet):
        if glyph in subvaults:
            continue
        if is_empty_slot(script, glyph):
            _report_empty_slot(rolls, header, glyph)
        elif glyph not in script.glyphs and not _is_floor_alias(header, rolls.vault.rows, glyph):
            report_undefined(rolls, glyph, "KFEAT, KMONS, KITEM or SUBST")


def is_empty_slot(script: Script, glyph: str) -> bool:
    return glyph in MONSTER_SLOTS + ITEM_SLOTS and script.glyphs[glyph] is MODERN[glyph]


def _report_empty_slot(rolls: RollPlanes, header: Header, glyph: str) -> None:
    if glyph in MONSTER_SLOTS:
        slot = f"MONS slot {MONSTER_SLOTS.index(glyph) + 1}"
        result = "a random monster"
    else:
        # An empty item slot is bare floor, which is all that a marker or a picture needs.
        has_items = any(directive.word == "ITEM" for directive in header)
        if glyph in keys_of(header, *(("MARKER",) if has_items else _ALIASING_WORDS)):
            return
        slot = f"ITEM slot {ITEM_SLOTS.index(glyph) + 1}"
        result = "nothing"
    what = f"{glyph!r}, the empty {slot},"
    advice = f"it gives {result}, so fill it; commas part slots, and slashes do not"
    rolls.report(rolls.holding(glyph), what, advice, once=True, rule="undefined-slot")


def _is_floor_alias(header: Header, rows: Sequence[str], glyph: str) -> bool:
    """Return whether the author plainly means a glyph as floor that other lines can tell apart."""
    if glyph in keys_of(header, *_ALIASING_WORDS, *SUBSTITUTIONS):
        return True
    if glyph in _DRAWN_ALIASES and "".join(rows).count(glyph) >= _MORE_THAN_A_SLIP:
        return True
    is_put_down = any(glyph in value for word, value, _ in header if word in SUBSTITUTIONS)
    return glyph in _USUAL_ALIASES and is_put_down
