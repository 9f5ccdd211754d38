"""Rolls a script for many seeds at once, in NumPy.

Each die is a hash of the seed, the step and the square. So a roll is the same alone as in a
batch, on any version of NumPy, and under any renaming of the glyphs.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from delvewright.core import limits
from delvewright.core.dice import key
from delvewright.vault import script as steps
from delvewright.vault.script import SUBVAULT, Choices, Script
from delvewright.vault.tiles import UNDEFINED, Layer, Terrain

Squares = NDArray[np.bool_]
Numbers = NDArray[np.intp]
Words = NDArray[np.uint64]
TERRAINS = tuple(Terrain)
_GAMMA = np.uint64(0x9E3779B97F4A7C15)


def _mixed(state: Words) -> Words:
    """Take one step of SplitMix64."""
    z: Words = state + _GAMMA
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


def _weighted(words: Words, weights: Sequence[int]) -> Numbers:
    bounds = [(total << 32) // sum(weights) for total in accumulate(weights[:-1])]
    return np.searchsorted(np.array(bounds, np.uint64), words >> np.uint64(32), side="right")


class Batch:
    """Holds many rolls of one map, in arrays indexed by [roll, square in reading order]."""

    def __init__(
        self,
        rows: tuple[str, ...],
        script: Script,
        seeds: Sequence[int],
        fill: Callable[[steps.Subvault, Squares], Squares] | None = None,
    ) -> None:
        """Run the steps. `fill` is given a subvault's squares, and returns those that it covers."""
        self.script = script
        self.shape = len(rows), len(rows[0]) if rows else 0
        shares = sum(len(step.shares) for step in script.steps if isinstance(step, steps.Deal))
        limits.ROLL_WORK.check(self.shape[0] * self.shape[1] * (len(script.steps) + shares))
        self.alphabet = script.alphabet(rows)
        self._code = {glyph: code for code, glyph in enumerate(self.alphabet)}
        self._seeds = _mixed(np.array([seed % 2**64 for seed in seeds], np.uint64))
        self.codes: Numbers = np.tile(self._codes_of("".join(rows)), (len(seeds), 1))
        self.marks: dict[str, Squares] = {}
        self._covered: Squares = np.zeros(self.codes.shape, np.bool_)
        number = 0
        for step in script.steps:
            if not isinstance(step, steps.Mark | steps.Paint):  # These roll no dice.
                number += 1
            match step:
                case steps.Replace():
                    self._replace(self.holding(step.keys), step.choices, step.together, number)
                case steps.Deal():
                    self._deal(step, number)
                case steps.Shuffle():
                    self._shuffle(step, number)
                case steps.Mark():
                    self._mark(step.name, self.holding(step.keys))
                case steps.Paint():
                    indexes = [row * self.shape[1] + column for column, row in step.squares]
                    self.codes[:, indexes] = self._codes_of(step.glyphs)
                case steps.Subvault():
                    squares = self.holding(step.keys)
                    self._mark(SUBVAULT, squares)
                    if fill:
                        self._covered |= fill(step, squares)

    def _codes_of(self, glyphs: Iterable[str]) -> Numbers:
        return np.array([self._code[glyph] for glyph in glyphs], np.intp)

    def holding(self, glyphs: Iterable[str]) -> Squares:
        wanted = np.zeros(len(self.alphabet), np.bool_)
        wanted[self._codes_of(self._code.keys() & glyphs)] = True
        return wanted[self.codes] & ~self._covered

    def _mark(self, name: str, squares: Squares) -> None:
        self.marks[name] = self.marks[name] | squares if name in self.marks else squares

    def _dice(self, rolls: Numbers, indexes: Numbers | None, *purpose: int | str) -> Words:
        """Throw a die for each roll and index. With no indexes, a roll's dice are all the same."""
        streams = _mixed(self._seeds ^ np.uint64(key(*purpose)))[rolls]
        return streams if indexes is None else _mixed(streams + indexes.astype(np.uint64) * _GAMMA)

    def _replace(self, squares: Squares, choices: Choices, together: bool, *purpose: int) -> None:
        codes = self._codes_of(glyph for glyph, _ in choices)
        if len(choices) == 1:
            self.codes[squares] = codes[0]
            return
        rolls, indexes = np.nonzero(squares)
        dice = self._dice(rolls, None if together else indexes, "replace", *purpose)
        self.codes[squares] = codes[_weighted(dice, [weight for _, weight in choices])]

    def _deal(self, step: steps.Deal, number: int) -> None:
        rolls, indexes = np.nonzero(self.holding(step.keys))
        order = np.lexsort((self._dice(rolls, indexes, "deal", number), rolls))
        indexes = indexes[order]
        turns = np.arange(len(rolls)) - np.searchsorted(rolls, rolls)
        dealt = 0
        for index, share in enumerate(step.shares):
            until = min(len(rolls), dealt + (share.squares or len(rolls)))
            own = (dealt <= turns) & (turns < until)
            squares = np.zeros(self.codes.shape, np.bool_)
            squares[rolls[own], indexes[own]] = True
            self._replace(squares, share.choices, share.together, number, index)
            dealt = until

    def _shuffle(self, step: steps.Shuffle, number: int) -> None:
        blocks = np.array([self._codes_of(block) for block in step.blocks], np.intp)
        rolls, indexes = np.indices((len(self._seeds), len(blocks)))
        order = np.argsort(self._dice(rolls, indexes, "permute", number), axis=1, kind="stable")
        new = blocks[order].reshape(len(self._seeds), -1)
        table = np.tile(np.arange(len(self.alphabet)), (len(self._seeds), 1))
        old, first = np.unique(blocks, return_index=True)
        table[:, old] = new[:, first]
        self.codes = np.where(self._covered, self.codes, np.take_along_axis(table, self.codes, 1))

    def picks(self, squares: Squares, layer: Layer, number: int) -> Numbers:
        """Return the choice that a definition's layer makes on each of these squares."""
        rolls, indexes = np.nonzero(squares)
        if layer.group is None:
            dice = self._dice(rolls, indexes, "layer", number)
        else:
            dice = self._dice(rolls, None, "group", layer.group)
        return _weighted(dice, [weight for _, weight in layer.choices])

    @cached_property
    def _terrain(self) -> Numbers:
        definitions = [self.script.glyphs.get(glyph, UNDEFINED) for glyph in self.alphabet]
        usual = [TERRAINS.index(definition.terrains[0]) for definition in definitions]
        terrain = np.array(usual, np.intp)[self.codes]
        floor = TERRAINS.index(Terrain.FLOOR)
        for code, definition in enumerate(definitions):
            if len(definition.terrains) == 1:
                continue
            squares = self.codes == code
            rolled = np.full(np.count_nonzero(squares), floor)
            for number, layer in enumerate(definition.layers):
                options = np.array([TERRAINS.index(tile.terrain) for tile, _ in layer.choices])
                laid = options[self.picks(squares, layer, number)]
                rolled = np.where(laid == floor, rolled, laid)
            terrain[squares] = rolled
        return terrain

    def made_of(self, terrains: Iterable[Terrain]) -> Squares:
        wanted = np.zeros(len(TERRAINS), np.bool_)
        wanted[[TERRAINS.index(terrain) for terrain in terrains]] = True
        return wanted[self._terrain]
