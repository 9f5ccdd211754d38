"""How a vault lies in a floor: turned and mirrored as its game allows, with its packs."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from delvewright.core.geometry import Square
from delvewright.core.space import bearing
from delvewright.dungeon.floor import Pack
from delvewright.vault.records import Facts
from delvewright.vault.turning import Grid, random_orientation, turned

_CORNERS = (((0, 0), (1, 0)), ((0, 1), (1, 1)))


class Orientation:
    """One of a rectangle's eight orientations, read from where it takes the four corners."""

    def __init__(self, size: tuple[int, int], corners: Grid[Square], words: Sequence[str]) -> None:
        top_left, top_right = corners[0]
        self.words = tuple(words)
        self._drawn_size = size
        self._flips_columns, self._flips_rows = top_left
        self._swaps_axes = top_left[0] == top_right[0]
        self.size = self._swapped(size)

    def _swapped(self, pair: tuple[int, int]) -> tuple[int, int]:
        return pair[::-1] if self._swaps_axes else pair

    def _flipped(self, square: Square) -> Square:
        width, height = self._drawn_size
        column = width - 1 - square[0] if self._flips_columns else square[0]
        row = height - 1 - square[1] if self._flips_rows else square[1]
        return column, row

    def source_of(self, square: Square) -> Square:
        """Return the square of the vault as drawn that comes to lie here."""
        return self._flipped(self._swapped(square))

    def turn_rows(self, rows: Sequence[str]) -> list[str]:
        width, height = self.size
        sources = ((self.source_of((c, r)) for c in range(width)) for r in range(height))
        return ["".join(rows[y][x] for x, y in row) for row in sources]

    def turn_pack(self, pack: Pack) -> Pack:
        at, *route = (self._swapped(self._flipped(square)) for square in (pack.at, *pack.route))
        angle = math.radians(pack.facing)
        x = -math.cos(angle) if self._flips_columns else math.cos(angle)
        y = -math.sin(angle) if self._flips_rows else math.sin(angle)
        facing = bearing(y, x) if self._swaps_axes else bearing(x, y)
        return replace(pack, at=at, facing=round(facing, 6) % 360, route=tuple(route))


def orientations(size: tuple[int, int], facts: Facts, identity: int) -> Iterator[Orientation]:
    """Yield the rolled orientation, then one at right angles in case that does not fit."""
    corners, words = random_orientation(_CORNERS, facts, identity)
    yield Orientation(size, corners, words)
    if "turned" in words:
        yield Orientation(size, _CORNERS, [])
    elif facts.turns:
        yield Orientation(size, turned(_CORNERS), ["turned"])
