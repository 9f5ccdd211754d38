"""Redraws a vault in the glyphs of another game, and lists what that loses."""

from collections import Counter
from dataclasses import fields
from functools import cache

from delvewright.core.text import pluralise
from delvewright.vault.convert import through_common
from delvewright.vault.convert.draft import Draft
from delvewright.vault.convert.palette import Palette, definition_of
from delvewright.vault.dialects.base import Dialect
from delvewright.vault.library import read_book
from delvewright.vault.lint.linter import check_book
from delvewright.vault.model import Vault
from delvewright.vault.records import Facts
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.rolling.roller import roll_cells
from delvewright.vault.script import Mark, glyphs_read_by
from delvewright.vault.tiles import Definition, describe

_FEW_ROLLS = 8
_NAME_OF_FACT = {
    "shallowest": "least depth",
    "deepest": "greatest depth",
    **dict.fromkeys(("turns", "mirrors_across", "mirrors_down"), "how it may be turned"),
}
_SEALED_OFF = "what was reached by digging or over lava is now sealed off: check shows where"


class Redrawer:
    """Redraws the vaults of one book for one new file, keeping their names and serials apart."""

    def __init__(self, dialect: Dialect, seed: int, context: RollContext) -> None:
        self.dialect = dialect
        self._context = context
        self._seed = seed
        self._palette = Palette(dialect.palette())
        self._names: set[str] = set()
        self._serial = 0

    def reserve(self, name: str, record: str) -> None:
        """Keep later vaults from taking the name or the serial of one written some other way."""
        self._names.add(name.casefold())
        self._serial = max(self._serial, self.dialect.serial(record.split("\n")) or 0)

    def redraw(self, vault: Vault, lost: list[str]) -> str:
        """Return the text of a vault in the new dialect, and add to `lost`."""
        old = vault.source.dialect
        new = self.dialect
        draft = Draft(vault.name, vault.facts, self._palette, lost, self._names)
        own_names = through_common.home_dialect(vault) in (None, new.name)
        if not new.draw_with_odds(draft, vault.rows, vault.script, own_names):
            draft = self._frozen(vault, lost)
        for (text, glyph), squares in draft.stand_ins.most_common():
            where = f"{pluralise(squares, 'square')} of" if squares else "a possible"
            lost.append(f"{where} {text} became {self._palette.glyphs[glyph].text} ({glyph})")
        if draft.definitions and old.is_native:
            names = "names of monsters, items and features"
            lost.append(f"{names} are as written: {new.title} must know them")
        if old.has_packs and (packs := old.pack_table(vault.text).values.get("pack")):
            lost.append(f"{pluralise(len(packs), 'pack')} dropped, with roles and routes")
        if dropped := old.own_fields(vault.text):
            lost.append(f"dropped from the header, wholly or in part: {', '.join(dropped)}")
        self._serial += 1
        lines = new.with_serial(list(new.write_record(draft)), self._serial)
        if missing := _missing_facts(draft.facts, new.facts(lines)):
            lost.append(f"not carried over: {', '.join(missing)}")
        text = "".join(f"{line}\n" for line in lines)
        if old.player_digs and not new.player_digs:
            data = (new.file_head() + text).encode("utf-8", "replace")
            written = read_book(data, None, new.full_name)
            if any(finding.rule == "closet" for finding in check_book(written, _FEW_ROLLS)):
                lost.append(_SEALED_OFF)
        return text

    def _frozen(self, vault: Vault, lost: list[str]) -> Draft:
        """Draw one roll. A square's own roll stays a chance, if the game has one like it."""
        cells, skipped, _, outcome, place = roll_cells(vault, self._seed, self._context)
        variant = outcome.variant

        @cache
        def must_freeze(definition: Definition) -> bool:
            decides_terrain = len(definition.terrains) > 1
            has_match = self._palette.has_odds_like(definition)
            return definition.has_shared_roll or decides_terrain or not has_match

        meanings = [
            [
                definition_of(tile, describe(tile)) if must_freeze(own) else own
                for _, tile, own in row
            ]
            for row in cells
        ]
        draft = Draft(vault.name, variant.facts, self._palette, lost, self._names)
        counts = Counter(meaning for row in meanings for meaning in row)
        glyphs = {meaning: draft.glyph_for(meaning, squares) for meaning, squares in counts.items()}
        draft.rows = [[glyphs[meaning] for meaning in row] for row in meanings]
        steps = (step for step in variant.script.steps if not isinstance(step, Mark))
        rolled_glyphs = set("".join(map(glyphs_read_by, steps)))
        frozen = sum(
            glyph in rolled_glyphs or must_freeze(definition)
            for drawn, row in zip(variant.rows, cells, strict=True)
            for glyph, (_, _, definition) in zip(drawn, row, strict=True)
        )
        at_seed = f"is frozen at the roll of seed {self._seed}"
        if frozen:
            lost.append(f"the randomness of {pluralise(frozen, 'square')} {at_seed}")
        if variant.asks:
            lost.append(f"its Lua {at_seed}, on {place}")
        lost += (f"not applied: {text}" for text in skipped)
        return draft


def _missing_facts(wanted: Facts, kept: Facts) -> list[str]:
    """Name the facts, other than defaults, that a written record does not state."""
    missing = [
        fact.name
        for fact in fields(Facts)
        if getattr(wanted, fact.name) not in (getattr(kept, fact.name), fact.default)
    ]
    if "tags" in missing and set(wanted.tags) <= set(kept.tags):
        missing.remove("tags")
    return list(dict.fromkeys(_NAME_OF_FACT.get(name, name) for name in missing))
