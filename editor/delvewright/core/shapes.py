"""Works out the squares of the shapes and symmetries that a designer draws with."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from delvewright.core.geometry import Rect, Square, ahead
from delvewright.core.grid import flood


def between(one: Square, other: Square) -> Rect:
    """Return the rectangle that has these two squares as opposite corners."""
    left, right = sorted((one[0], other[0]))
    top, bottom = sorted((one[1], other[1]))
    return Rect(left, top, right - left + 1, bottom - top + 1)


def ellipse(box: Rect) -> set[Square]:
    """Return the filled ellipse that reaches all four sides of the box."""
    across = _squared_offsets(box.left, box.width)
    down = _squared_offsets(box.top, box.height)
    return {(column, row) for column, row in box.squares() if across[column] + down[row] <= 1}


def _squared_offsets(start: int, length: int) -> dict[int, float]:
    """Map each position on an axis to its squared distance from the middle, in half lengths."""
    steps = {start + n: abs(2 * n + 1 - length) for n in range(length)}
    return {position: 0 if n <= 1 else (n / length) ** 2 for position, n in steps.items()}


def outline(filled: set[Square]) -> set[Square]:
    """Return a shape's edge with no diagonal gap, since most games' monsters walk through those."""
    around = [(across, down) for across in (-1, 0, 1) for down in (-1, 0, 1)]
    return {square for square in filled if any(ahead(square, way) not in filled for way in around)}


def same_glyph_area(rows: Sequence[str], start: Square) -> set[Square]:
    """Return the squares that have the start's glyph and are joined to it by their sides."""
    bounds = Rect(0, 0, len(rows[0]), len(rows))
    glyph = rows[start[1]][start[0]]
    return set(flood([start], lambda at: bounds.holds(at) and rows[at[1]][at[0]] == glyph))


class Symmetry(StrEnum):
    NONE = "none"
    HORIZONTAL = "left-right"
    VERTICAL = "top-bottom"
    BOTH = "both ways"
    TURNING = "four-way"

    def images(self, square: Square, width: int, height: int) -> Iterator[Square]:
        """Yield the square and its twins. In an oblong, some have none a quarter turn away."""
        column, row = square
        mirrored_column = width - 1 - column
        mirrored_row = height - 1 - row
        yield square
        if self in (Symmetry.HORIZONTAL, Symmetry.BOTH):
            yield mirrored_column, row
        if self in (Symmetry.VERTICAL, Symmetry.BOTH):
            yield column, mirrored_row
        if self in (Symmetry.BOTH, Symmetry.TURNING):
            yield mirrored_column, mirrored_row
        shift, odd = divmod(width - height, 2)
        if self is Symmetry.TURNING and not odd:
            yield mirrored_row + shift, column - shift
            yield row + shift, mirrored_column - shift
