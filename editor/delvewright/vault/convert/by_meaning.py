"""Redraws a vault in the glyphs of another game, and lists what that loses."""

from collections import Counter
from dataclasses import fields
from functools import cache

from delvewright.core.text import pluralise
from delvewright.vault.convert import through_common
from delvewright.vault.convert.draft import Draft, definition_of
from delvewright.vault.dialects.base import Dialect
from delvewright.vault.library import read_book
from delvewright.vault.lint.linter import check_book
from delvewright.vault.model import Vault
from delvewright.vault.records import Facts
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.rolling.roller import roll_cells
from delvewright.vault.script import Mark, glyphs_read_by
from delvewright.vault.tiles import Definition, Tile, describe

_FEW_ROLLS = 8
_NAME_OF_FACT = {
    "shallowest": "least depth",
    "deepest": "greatest depth",
    **dict.fromkeys(("turns", "mirrors_across", "mirrors_down"), "how it may be turned"),
}
_SEALED_OFF = "what was reached by digging or over lava is now sealed off: check shows where"


def redraw(
    vault: Vault, draft: Draft, new: Dialect, serial: int, seed: int, context: RollContext
) -> str:
    """Draw a vault into an empty draft, add to its losses, and return its text in `new`."""
    old = vault.source.dialect
    lost = draft.losses
    own_names = through_common.home_dialect(vault) in (None, new.name)
    if not new.draw_with_odds(draft, vault.rows, vault.script, own_names):
        draft = Draft(vault.name, vault.facts, draft.palette, lost, draft.taken_names)
        _draw_one_roll(vault, draft, seed, context)
    for (text, glyph), squares in draft.stand_ins.most_common():
        where = f"{pluralise(squares, 'square')} of" if squares else "a possible"
        lost.append(f"{where} {text} became {draft.palette.glyphs[glyph].text} ({glyph})")
    if draft.definitions and old.is_native:
        names = "names of monsters, items and features"
        lost.append(f"{names} are as written: {new.title} must know them")
    if old.has_packs and (packs := old.pack_table(vault.text).values.get("pack")):
        lost.append(f"{pluralise(len(packs), 'pack')} dropped, with roles and routes")
    if dropped := old.own_fields(vault.text):
        lost.append(f"dropped from the header, wholly or in part: {', '.join(dropped)}")
    lines = new.with_serial(list(new.write_record(draft)), serial)
    if missing := _missing_facts(draft.facts, new.facts(lines)):
        lost.append(f"not carried over: {', '.join(missing)}")
    text = "".join(f"{line}\n" for line in lines)
    if old.player_digs and not new.player_digs:
        book = read_book((new.file_head() + text).encode("utf-8", "replace"), None, new.full_name)
        if any(finding.rule == "closet" for finding in check_book(book, _FEW_ROLLS)):
            lost.append(_SEALED_OFF)
    return text


def _draw_one_roll(vault: Vault, draft: Draft, seed: int, context: RollContext) -> None:
    """Freeze a vault's randomness. A square's own roll stays, if the game has one like it."""
    cells, skipped, _, outcome, place = roll_cells(vault, seed, context)
    variant = outcome.variant

    @cache
    def must_freeze(own: Definition) -> bool:
        return own.has_shared_roll or len(own.terrains) > 1 or not draft.palette.has_odds_like(own)

    def meaning_of(tile: Tile, own: Definition) -> Definition:
        return definition_of(tile, describe(tile)) if must_freeze(own) else own

    meanings = [[meaning_of(tile, own) for _, tile, own in row] for row in cells]
    counts = Counter(meaning for row in meanings for meaning in row)
    glyphs = {meaning: draft.glyph_for(meaning, squares) for meaning, squares in counts.items()}
    draft.rows = [[glyphs[meaning] for meaning in row] for row in meanings]
    draft.facts = variant.facts
    steps = (step for step in variant.script.steps if not isinstance(step, Mark))
    rolled_glyphs = set("".join(map(glyphs_read_by, steps)))
    squares = zip("".join(variant.rows), (own for row in cells for _, _, own in row), strict=True)
    at_seed = f"is frozen at the roll of seed {seed}"
    if frozen := sum(glyph in rolled_glyphs or must_freeze(own) for glyph, own in squares):
        draft.losses.append(f"the randomness of {pluralise(frozen, 'square')} {at_seed}")
    if variant.asks:
        draft.losses.append(f"its Lua {at_seed}, on {place}")
    draft.losses += (f"not applied: {text}" for text in skipped)


def _missing_facts(wanted: Facts, kept: Facts) -> list[str]:
    """Name the facts, other than defaults, that a written record does not state."""
    stated = (fact.name for fact in fields(Facts) if getattr(wanted, fact.name) != fact.default)
    missing = [name for name in stated if getattr(wanted, name) != getattr(kept, name)]
    if "tags" in missing and set(wanted.tags) <= set(kept.tags):
        missing.remove("tags")
    return list(dict.fromkeys(_NAME_OF_FACT.get(name, name) for name in missing))
