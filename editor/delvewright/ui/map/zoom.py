"""How squares map to the cells of the screen."""

import math
from typing import NamedTuple

from delvewright.core.geometry import Square
from delvewright.core.space import SQUARE_METRES, Point


class Zoom(NamedTuple):
    rows: int
    """To a square, which is twice as many cells wide. 0 draws half blocks."""
    shrink: int = 1
    """How many squares lie along the side of a half block."""

    def cell_of(self, square: Square) -> tuple[int, int]:
        """The top left of those that show it."""
        if self.rows:
            return square[0] * 2 * self.rows, square[1] * self.rows
        return square[0] // self.shrink, square[1] // (2 * self.shrink)

    def cell_at(self, point: Point) -> tuple[int, int]:
        """Of a point in metres."""
        down = (self.rows or 1 / (2 * self.shrink)) / SQUARE_METRES
        return math.floor(point[0] * 2 * down), math.floor(point[1] * down)

    def square_of(self, column: int, row: int) -> Square:
        if self.rows:
            return column // (2 * self.rows), row // self.rows
        return column * self.shrink, row * 2 * self.shrink

    def extent(self, width: int, height: int) -> tuple[int, int]:
        column, row = self.cell_of((width - 1, height - 1))
        return column + max(1, 2 * self.rows), row + max(1, self.rows)

    def shows_whole(self, floor: tuple[int, int], view: tuple[int, int]) -> bool:
        columns, rows = self.extent(*floor)
        return columns <= view[0] and rows <= view[1]


CLOSE_UP, SQUARES, HALF_BLOCKS = Zoom(3), Zoom(1), Zoom(0)


def whole_in_blocks(floor: tuple[int, int], view: tuple[int, int]) -> Zoom:
    across, down = floor[0] / max(1, view[0]), floor[1] / max(1, 2 * view[1])
    return Zoom(0, math.ceil(max(across, down)))


def closest_whole(floor: tuple[int, int], view: tuple[int, int]) -> Zoom:
    return SQUARES if SQUARES.shows_whole(floor, view) else whole_in_blocks(floor, view)
