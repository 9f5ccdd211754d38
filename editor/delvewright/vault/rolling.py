"""Makes one roll: a batch of one, with its contents and its subvaults."""

from collections.abc import Sequence

import numpy as np

from delvewright.core.dice import Dice
from delvewright.vault.batch import Batch, Squares
from delvewright.vault.model import Vault
from delvewright.vault.roll import Roll
from delvewright.vault.script import Subvault
from delvewright.vault.tiles import BARE, UNDEFINED, Definition, Terrain, Tile
from delvewright.vault.turning import mirrored, turned

Cell = tuple[str, Tile, Definition]
_DEEPEST_NESTING = 6
"""The game does not notice a subvault that holds itself."""
_MOST_SUBVAULTS = 500


def roll_vault(vault: Vault, seed: int, others: Sequence[Vault] | None, depth: int) -> Roll:
    cells, skipped = roll_cells(vault, seed, others)
    return Roll(
        vault.name,
        seed,
        tuple("".join(tile.glyph or glyph for glyph, tile, _ in row) for row in cells),
        tuple(tuple(tile for _, tile, _ in row) for row in cells),
        skipped,
        depth,
        vault.script.deepest,
    )


def roll_cells(
    vault: Vault, seed: int, others: Sequence[Vault] | None
) -> tuple[list[list[Cell]], tuple[str, ...]]:
    """Each square's final glyph, tile and definition; and what was skipped."""
    roller = _Roller(others)
    return roller.cells(vault, seed, nesting=0), tuple(dict.fromkeys(roller.skipped))


class _Roller:
    def __init__(self, others: Sequence[Vault] | None) -> None:
        self._others = others
        self._placed = 0
        self.skipped: list[str] = []

    def cells(self, vault: Vault, seed: int, nesting: int) -> list[list[Cell]]:
        self.skipped += (
            f"{vault.name}: {text}" if nesting else text for text in vault.script.skipped
        )
        inlaid: dict[int, Cell] = {}
        dice = Dice(seed, "subvaults")

        def fill(step: Subvault, squares: Squares) -> Squares:
            holes = squares.reshape(vault.height, vault.width)
            inlaid.update(self._subvault(step, holes, dice, nesting) if holes.any() else {})
            covered = np.zeros_like(squares)
            covered[0, list(inlaid)] = True
            return covered

        batch = Batch(vault.rows, vault.script, [seed], fill)
        flat: list[Cell] = [(" ", BARE, UNDEFINED)] * batch.codes.size
        for glyph in batch.alphabet:
            squares, definition = batch.holding(glyph), vault.script.glyphs.get(glyph, UNDEFINED)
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
        return [flat[row * vault.width : (row + 1) * vault.width] for row in range(vault.height)]

    def _subvault(
        self, step: Subvault, holes: Squares, dice: Dice, nesting: int
    ) -> dict[int, Cell]:
        tag = dice.weighted(step.tags)
        rows, columns = np.nonzero(holes)
        top, left = int(rows.min()), int(columns.min())
        height, width = int(rows.max()) + 1 - top, int(columns.max()) + 1 - left
        fitting = [
            (other, other.facts.weight)
            for other in self._others or ()
            if set(tag.split()) <= set(other.facts.tags) and other.width and other.facts.weight
            if _turns_that_fit(other, width, height)
        ]
        self._placed += 1
        if not fitting or nesting >= _DEEPEST_NESTING or self._placed > _MOST_SUBVAULTS:
            cause = "nested too deeply" if fitting else "no vault with that tag fits"
            self.skipped.append(
                f"subvault {tag}: {'no library' if self._others is None else cause}"
            )
            return {}
        chosen = dice.weighted(fitting)
        cells = self.cells(chosen, dice.bits(), nesting + 1)
        if chosen.facts.mirrors_across and dice.chance(0.5):
            cells = mirrored(cells, across=True)
        if chosen.facts.mirrors_down and dice.chance(0.5):
            cells = mirrored(cells, across=False)
        if dice.pick(_turns_that_fit(chosen, width, height)):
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


def _turns_that_fit(vault: Vault, width: int, height: int) -> list[bool]:
    upright = vault.width <= width and vault.height <= height
    sideways = vault.facts.turns and vault.height <= width and vault.width <= height
    return [False] * upright + [True] * sideways
