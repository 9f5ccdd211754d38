"""Shapes and symmetries, as squares."""

from collections.abc import Iterator, Sequence
from enum import StrEnum

from delvewright.core.geometry import HEADINGS, Rect, Square, ahead


def between(one: Square, other: Square) -> Rect:
    (left, right), (top, bottom) = (sorted(pair) for pair in zip(one, other, strict=True))
    return Rect(left, top, right - left + 1, bottom - top + 1)


def ellipse(box: Rect) -> set[Square]:
    """Filled. It reaches all four sides of its box."""

    def from_middle(place: int, start: int, length: int) -> float:
        steps = abs(2 * (place - start) + 1 - length)
        return 0 if steps <= 1 else steps / length

    return {
        (column, row)
        for column, row in box.squares()
        if from_middle(column, box.left, box.width) ** 2
        + from_middle(row, box.top, box.height) ** 2
        <= 1
    }


def outline(filled: set[Square]) -> set[Square]:
    """With no diagonal gap, since most games' monsters walk through those."""
    around = [(across, down) for across in (-1, 0, 1) for down in (-1, 0, 1)]
    return {square for square in filled if any(ahead(square, way) not in filled for way in around)}


def area_of_like(rows: Sequence[str], start: Square) -> set[Square]:
    """The squares of one glyph that are joined by their sides."""
    bounds, glyph = Rect(0, 0, len(rows[0]), len(rows)), rows[start[1]][start[0]]
    area, queue = {start}, [start]
    for square in queue:
        for beside in (ahead(square, way) for way in HEADINGS):
            if beside not in area and bounds.holds(beside) and rows[beside[1]][beside[0]] == glyph:
                area.add(beside)
                queue.append(beside)
    return area


class Symmetry(StrEnum):
    NONE = "none"
    HORIZONTAL = "left-right"
    VERTICAL = "top-bottom"
    BOTH = "both ways"
    TURNING = "four-way"

    def images(self, square: Square, width: int, height: int) -> Iterator[Square]:
        """The square and its twins. An oblong has no twin a quarter turn from some squares."""
        column, row = square
        mirrored_column, mirrored_row = width - 1 - column, height - 1 - row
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
