"""Rules out, all at once, the squares that cannot be seen from anywhere on a square.

A line of sight never turns back, either across or down. So it keeps to the squares that can be
walked to without turning back, and in a dungeon those are few.
"""

from functools import lru_cache

from delvewright.core.geometry import Square
from delvewright.core.grid import Mask

Stretch = tuple[int, int]
"""The first and the last column of some open squares in a row."""


@lru_cache(maxsize=2048)
def possible_view(mask: Mask, square: Square, rows: int) -> dict[int, list[Stretch]]:
    """Return by row all that may be in sight from a square, up to so many rows away."""
    column, own_row = square
    view = {own_row: _spread(mask, own_row, [(column, column)], column)}
    for down in (-1, 1):
        row = own_row
        while abs(row - own_row) < rows and 0 <= row + down < mask.height and view[row]:
            view[row + down] = _spread(mask, row + down, view[row], column)
            row += down
    return view


def _spread(mask: Mask, row: int, entered: list[Stretch], column: int) -> list[Stretch]:
    """Enter a row along some stretches, and walk on from there away from a column."""
    base = mask.index((0, row))
    found: list[Stretch] = []
    for first, last in entered:
        start = base + first
        while (start := mask.open.find(1, start, base + last + 1)) >= 0:
            wall = mask.open.find(0, start)
            left = start - base
            right = wall - base - 1 if last >= column else min(wall - base - 1, last)
            if left <= column:
                left = mask.open.rfind(0, 0, start) - base + 1
            if found and left <= found[-1][1]:  # It has run into the stretch before.
                left = found.pop()[0]
            found.append((left, right))
            start = wall
    return found
