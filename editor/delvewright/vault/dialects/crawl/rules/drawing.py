"""Checks the drawing of a Crawl map: its glyphs, and rows that lost their padding."""

from collections.abc import Sequence

from delvewright.vault.dialects.crawl.directives import SUBSTITUTIONS
from delvewright.vault.dialects.crawl.glyphs import ITEM_SLOTS, MONSTER_SLOTS, is_empty_slot
from delvewright.vault.dialects.crawl.lua.trace import LuaVariant
from delvewright.vault.dialects.crawl.rules.header import keys_of
from delvewright.vault.dialects.crawl.rules.reporting import CRAWL, misreading_severity
from delvewright.vault.dialects.crawl.syntax import Header, values_of, written_header
from delvewright.vault.lint import sizes
from delvewright.vault.lint.roll_planes import RollPlanes
from delvewright.vault.lint.rule import VaultCheck, declare_rule, register_rule
from delvewright.vault.lint.rules.glyphs import report_undefined, stray_characters

_ALIASING_WORDS = ("KPROP", "KMASK", "MARKER", "COLOUR", "TILE", "FTILE", "RTILE", "FHEIGHT")
_USUAL_ALIASES = "'\"`-_;"
_DRAWN_ALIASES = _USUAL_ALIASES + "~,"
_MORE_THAN_A_SLIP = 4
_DEFINING_WORDS = ("SUBST", "NSUBST", "SHUFFLE", "KITEM", "KFEAT", "KMONS")


def full_header(rolls: RollPlanes) -> Header:
    """Return all the directives that are written, and those that the map's Lua called."""
    called = rolls.variant.header if isinstance(rolls.variant, LuaVariant) else ()
    return [*written_header(rolls.vault.text), *called]


def _is_glyph(character: str) -> bool:
    return character.isprintable() and character.isascii()  # Crawl counts bytes.


@register_rule("stray-character", "error", "text", CRAWL, order=10)
def strays(check: VaultCheck) -> None:
    check.rule = check.rule._replace(severity=misreading_severity(check))
    # A tab is reported as a syntax error.
    stray_characters(check, lambda character: _is_glyph(character) or character == "\t")


declare_rule("undefined-slot", *CRAWL)


@register_rule("undefined-glyph", "warning", "map", CRAWL, order=10)
def undefined_glyphs_and_slots(rolls: RollPlanes) -> None:
    if not rolls.variant.knows_squares:  # Lua that did not run may define glyphs.
        return
    script = rolls.variant.script
    header = full_header(rolls)
    subvaults = keys_of(header, "SUBVAULT")
    for glyph in (g for g in rolls.batch.alphabet if _is_glyph(g) and g not in subvaults):
        if is_empty_slot(script, glyph):
            _report_empty_slot(rolls, header, glyph)
        elif glyph not in script.glyphs and not _is_floor_alias(header, rolls.vault.rows, glyph):
            report_undefined(rolls, glyph, "KFEAT, KMONS, KITEM or SUBST")


def _report_empty_slot(rolls: RollPlanes, header: Header, glyph: str) -> None:
    if glyph in MONSTER_SLOTS:
        slot = f"MONS slot {MONSTER_SLOTS.index(glyph) + 1}"
        result = "a random monster"
    else:
        # An empty item slot is bare floor, which is all that a marker or a picture needs.
        words = ["MARKER"] if values_of(header, "ITEM") else _ALIASING_WORDS
        if glyph in keys_of(header, *words):
            return
        slot = f"ITEM slot {ITEM_SLOTS.index(glyph) + 1}"
        result = "nothing"
    what = f"{glyph!r}, the empty {slot},"
    advice = f"it gives {result}, so fill it. Slots are separated by commas, not slashes"
    rolls.report(rolls.holding(glyph), what, advice, once=True, rule="undefined-slot")


def _is_floor_alias(header: Header, rows: Sequence[str], glyph: str) -> bool:
    """Return whether the author plainly means a glyph as floor that other lines can tell apart."""
    if glyph in keys_of(header, *_ALIASING_WORDS, *SUBSTITUTIONS):
        return True
    if glyph in _DRAWN_ALIASES and "".join(rows).count(glyph) >= _MORE_THAN_A_SLIP:
        return True
    return glyph in _USUAL_ALIASES and glyph in "".join(values_of(header, *SUBSTITUTIONS))


@register_rule("lost-padding", "warning", "text", CRAWL, order=20)
def lost_padding(check: VaultCheck) -> None:
    """Report a drawing that is regular but for its short rows. Ragged rows alone are legal."""
    vault = check.vault
    rows = vault.drawn
    missing = [vault.width - len(text.strip()) for text in rows]
    short = [row for row, count in enumerate(missing) if count]
    if not (short and sizes.is_intact(check)) or any(text.startswith("  ") for text in rows):
        return
    is_mirrored = all(text.strip() == text.strip()[::-1] for text in rows)
    tapers = min(missing[0], missing[-1]) > min(missing)
    is_round = tapers and len({count % 2 for count in missing}) == 1
    if not missing[0] and not missing[-1]:
        is_regular = len({text[0] + text[-1] for text in rows}) == 1 and 2 * len(short) < len(rows)
        expects_bars = is_mirrored or "|" in keys_of(written_header(vault.text), *_DEFINING_WORDS)
        if is_regular and expects_bars and "|" not in "".join(rows):
            by = ", ".join(f"row {row} by {missing[row]}" for row in short[:6])
            cause = f"rows are short inside a regular outline ({by}), as when a web page swallows |"
            check.report_square((0, short[0]), f"{cause}; compare with the original")
    elif is_round and len({len(rows[row]) + missing[row] for row in short}) == 1:
        centred = [sizes.centred(text, vault.width) for text in rows]
        is_tighter = 2 * sizes.count_leaks(vault, centred) < sizes.count_leaks(vault, vault.rows)
        if tuple(centred) != vault.rows and (is_mirrored or is_tighter):
            message = "a round map seems to have lost its indents, as on a web page"
            message += "; centring its rows is a guess; check --fix does that"
            repair = sizes.with_rows(vault, [text.rstrip() for text in centred])
            check.report_square((0, short[0]), message, repair)
