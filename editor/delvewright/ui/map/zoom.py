"""Maps the squares of a floor to the cells of the screen."""

import math
from typing import NamedTuple

from delvewright.core.geometry import Square
from delvewright.core.space import SQUARE_METRES, Point

Position = tuple[int, int]
"""The column and the row of a cell of the picture."""


class Zoom(NamedTuple):
    rows: int  # A square's height in cells, and half of its width. 0 draws half blocks.
    shrink: int = 1  # How many squares lie along the side of a half block.

    def cell_of(self, square: Square) -> Position:
        """Return the top left of the cells that show a square."""
        if self.rows:
            return square[0] * 2 * self.rows, square[1] * self.rows
        return square[0] // self.shrink, square[1] // (2 * self.shrink)

    def cell_at(self, point: Point) -> Position:
        """Return the cell that shows a point given in metres."""
        down = (self.rows or 1 / (2 * self.shrink)) / SQUARE_METRES
        return math.floor(point[0] * 2 * down), math.floor(point[1] * down)

    def square_of(self, column: int, row: int) -> Square:
        if self.rows:
            return column // (2 * self.rows), row // self.rows
        return column * self.shrink, row * 2 * self.shrink

    def extent(self, width: int, height: int) -> tuple[int, int]:
        """Return the columns and rows that a floor of this size takes."""
        column, row = self.cell_of((width - 1, height - 1))
        return column + max(1, 2 * self.rows), row + max(1, self.rows)

    def shows_whole(self, floor: tuple[int, int], view: tuple[int, int]) -> bool:
        columns, rows = self.extent(*floor)
        return columns <= view[0] and rows <= view[1]

    def closer(self) -> "Zoom | None":
        """Return the next scale of a plan, or from the closest None, for the whole floor."""
        if self == SQUARES:
            return None
        return HALF_BLOCKS if self.shrink > 1 else SQUARES


CLOSE_UP = Zoom(3)
SQUARES = Zoom(1)
HALF_BLOCKS = Zoom(0)
