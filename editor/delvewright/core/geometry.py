"""Defines squares, headings and rectangles. A square is (column, row), and rows run south."""

from collections.abc import Iterator
from typing import NamedTuple

Square = tuple[int, int]
Heading = tuple[int, int]

NORTH = (0, -1)
EAST = (1, 0)
SOUTH = (0, 1)
WEST = (-1, 0)
HEADINGS: tuple[Heading, ...] = (NORTH, EAST, SOUTH, WEST)

COMPASS = ("east", "southeast", "south", "southwest", "west", "northwest", "north", "northeast")
"""Facings, 45 degrees apart from 0."""


def left_of(heading: Heading) -> Heading:
    return heading[1], -heading[0]


def right_of(heading: Heading) -> Heading:
    return -heading[1], heading[0]


def opposite(heading: Heading) -> Heading:
    return -heading[0], -heading[1]


def ahead(square: Square, heading: Heading, distance: int = 1) -> Square:
    return square[0] + heading[0] * distance, square[1] + heading[1] * distance


def line(start: Square, end: Square) -> Iterator[Square]:
    """Yield the squares of a straight line, both ends included."""
    across = end[0] - start[0]
    down = end[1] - start[1]
    steps = max(abs(across), abs(down))
    yield start
    for step in range(1, steps + 1):
        yield start[0] + round(across * step / steps), start[1] + round(down * step / steps)


class Rect(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def right(self) -> int:
        """Return the last column inside."""
        return self.left + self.width - 1

    @property
    def bottom(self) -> int:
        """Return the last row inside."""
        return self.top + self.height - 1

    @property
    def middle(self) -> Square:
        return self.left + self.width // 2, self.top + self.height // 2

    def grown(self, by: int) -> "Rect":
        return Rect(self.left - by, self.top - by, self.width + 2 * by, self.height + 2 * by)

    def holds(self, square: Square) -> bool:
        return self.left <= square[0] <= self.right and self.top <= square[1] <= self.bottom

    def overlaps(self, other: "Rect") -> bool:
        shares_columns = self.left <= other.right and other.left <= self.right
        return shares_columns and self.top <= other.bottom and other.top <= self.bottom

    def squares(self) -> Iterator[Square]:
        columns = list(range(self.left, self.right + 1))  # Rows share these, to save memory.
        for row in range(self.top, self.top + self.height):
            for column in columns:
                yield column, row

    def edge(self) -> Iterator[tuple[Square, Heading]]:
        """Yield each square of the outline with the way out from it. A corner comes twice."""
        for column in range(self.left, self.right + 1):
            yield (column, self.top), NORTH
            yield (column, self.bottom), SOUTH
        for row in range(self.top, self.bottom + 1):
            yield (self.left, row), WEST
            yield (self.right, row), EAST
