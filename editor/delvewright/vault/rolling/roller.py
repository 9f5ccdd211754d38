"""Makes one roll: a batch of one, with its contents and its subvaults."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from delvewright.core.dice import Dice
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.lua.chunks import Helpers
from delvewright.vault.dialects.crawl.places import DUNGEON, BranchLevel, check_choice
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.batch import Batch, Squares
from delvewright.vault.rolling.outcomes import RollContext, outcome_of, place_of
from delvewright.vault.rolling.roll import Roll
from delvewright.vault.rolling.subvaults import LuaBudget, SubvaultIndex, turns_that_fit
from delvewright.vault.rolling.variant import Outcome
from delvewright.vault.script import Subvault
from delvewright.vault.tiles import BARE, UNDEFINED, Definition, Terrain, Tile
from delvewright.vault.turning import mirrored, turned

Cell = tuple[str, Tile, Definition]
_DEEPEST_NESTING = 6
"""The game does not notice a subvault that holds itself."""
_MOST_SUBVAULTS = 500


class Rolled(NamedTuple):
    cells: list[list[Cell]]
    """Each square's final glyph, tile and definition."""
    skipped: tuple[str, ...]
    unknown: tuple[str, ...]
    outcome: Outcome
    place: BranchLevel | None
    """Only Crawl has places."""


def roll_vault(
    vault: Vault, seed: int, books: Sequence[Book] | None, branch: str | None, depth: int | None
) -> Roll:
    if isinstance(vault.source.reader, Crawl):
        check_choice(branch, depth, [vault.source.text, *(b.source.text for b in books or ())])
    cells, skipped, unknown, _, place = roll_cells(vault, seed, books, branch, depth)
    return Roll(
        vault.name,
        seed,
        tuple("".join(tile.glyph or glyph for glyph, tile, _ in row) for row in cells),
        tuple(tuple(tile for _, tile, _ in row) for row in cells),
        skipped,
        place.absolute_depth if place else 1 if depth is None else depth,
        vault.script.deepest,
        place and str(place),
        unknown,
    )


def roll_cells(
    vault: Vault,
    seed: int,
    books: Sequence[Book] | None,
    branch: str | None = None,
    depth: int | None = None,
) -> Rolled:
    stock, place = SubvaultIndex.of(books or ()), None
    helpers = stock.helpers if vault.has_lua else Helpers()
    if isinstance(vault.source.reader, Crawl):
        place = place_of(vault, RollContext(helpers, branch, depth))
    roller = _Roller(None if books is None else stock, place or BranchLevel(DUNGEON, depth or 1))
    with vault.named_in_errors():
        outcome = outcome_of(vault, seed, place, helpers)
        cells = roller.cells(vault, outcome, nesting=0)
    if roller.allowance.was_refused:
        roller.skipped.append("Lua stopped: the maps that may be its subvaults passed their caps")
    skipped, unknown = (tuple(dict.fromkeys(each)) for each in (roller.skipped, roller.unknown))
    return Rolled(cells, skipped, unknown, outcome, place)


class _Roller:
    def __init__(self, stock: SubvaultIndex | None, place: BranchLevel) -> None:
        self._stock, self._place = stock, place
        self._placed = 0
        self.allowance = LuaBudget()
        self.skipped: list[str] = []
        self.unknown: list[str] = []

    def cells(self, vault: Vault, outcome: Outcome, nesting: int) -> list[list[Cell]]:
        rows, script, seed = outcome.variant.rows, outcome.variant.script, outcome.script_seed
        height, width = len(rows), len(rows[0]) if rows else 0
        self.skipped += (f"{vault.name}: {text}" if nesting else text for text in script.skipped)
        self.unknown += outcome.variant.unknown
        self.allowance.caps_passed += outcome.variant.is_capped
        inlaid: dict[int, Cell] = {}
        dice = Dice(seed, "subvaults")

        def fill(step: Subvault, squares: Squares) -> Squares:
            holes = squares.reshape(height, width)
            inlaid.update(self._subvault(step, holes, dice, nesting) if holes.any() else {})
            covered = np.zeros_like(squares)
            covered[0, list(inlaid)] = True
            return covered

        batch = Batch(rows, script, [seed], fill)
        flat: list[Cell] = [(" ", BARE, UNDEFINED)] * batch.codes.size
        for glyph in batch.alphabet:
            squares, definition = batch.holding(glyph), script.glyphs.get(glyph, UNDEFINED)
            places = np.flatnonzero(squares).tolist()
            picks = [
                batch.picks(squares, layer, place).tolist()
                for place, layer in enumerate(definition.layers)
            ]
            made: dict[tuple[int, ...], Cell] = {}
            for place, *chosen in zip(places, *picks, strict=True):
                if (choice := tuple(chosen)) not in made:
                    made[choice] = glyph, _laid(definition, choice), definition
                flat[place] = made[choice]
        flat = [inlaid.get(place, cell) for place, cell in enumerate(flat)]
        return [flat[row * width : (row + 1) * width] for row in range(height)]

    def _subvault(
        self, step: Subvault, holes: Squares, dice: Dice, nesting: int
    ) -> dict[int, Cell]:
        tag = dice.weighted(step.tags)
        rows, columns = np.nonzero(holes)
        top, left = int(rows.min()), int(columns.min())
        height, width = int(rows.max()) + 1 - top, int(columns.max()) + 1 - left
        if self._stock is None:
            self.skipped.append(f"subvault {tag}: no library")
            return {}
        fitting = self._stock.candidates(tag, (width, height), self._place, self.allowance)
        self._placed += 1
        if not fitting or nesting >= _DEEPEST_NESTING or self._placed > _MOST_SUBVAULTS:
            cause = "nested too deeply" if fitting else "no vault with that tag fits"
            self.skipped.append(f"subvault {tag}: {cause}")
            return {}
        chosen = dice.weighted(fitting)
        place = self._place if chosen.has_lua and self.allowance.lets_lua_run() else None
        outcome = outcome_of(chosen, dice.bits(), place, self._stock.helpers)
        cells, facts = self.cells(chosen, outcome, nesting + 1), outcome.variant.facts
        size = len(cells[0]) if cells else 0, len(cells)
        if not size[0] or not (turns := turns_that_fit(size, (width, height), facts.turns)):
            self.skipped.append(f"subvault {tag}: {chosen.name} came out too large, or empty")
            return {}
        if facts.mirrors_across and dice.chance(0.5):
            cells = mirrored(cells, across=True)
        if facts.mirrors_down and dice.chance(0.5):
            cells = mirrored(cells, across=False)
        if dice.pick(turns):
            cells = turned(cells, clockwise=dice.chance(0.5))
        top += dice.between(0, height - len(cells))
        left += dice.between(0, width - len(cells[0]))
        return {
            row * holes.shape[1] + column: cell
            for row, line in enumerate(cells, top)
            for column, cell in enumerate(line, left)
            if holes[row, column] and cell[1].terrain is not Terrain.OUTSIDE
        }


def _laid(definition: Definition, choices: Sequence[int]) -> Tile:
    tile = BARE
    for layer, choice in zip(definition.layers, choices, strict=True):
        tile = tile.under(layer.choices[choice][0])
    return tile
