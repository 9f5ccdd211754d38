"""Works out, in metres, where bodies fit on a grid and which straight lines are clear.

Against walls a body is the square box round its circle, which makes every test exact and cheap.
"""

import math
from collections.abc import Sequence
from math import floor

from delvewright.core.geometry import Square
from delvewright.core.grid import Mask

Point = tuple[float, float]

SQUARE_METRES = 3.0
RADIUS_OF_SIZE = {1: 0.75, 2: 2.0}
EPSILON = 1e-6
"""The width of a line of sight: enough that none slips between two walls' corners."""
_LOOKAHEAD = 12
"""Points to try beyond a blocked one: a line may clear again past a column."""


def centre(square: Square, size: int = 1) -> Point:
    """Return the middle of a square, or of the block of that size whose top left it is."""
    return (square[0] + size / 2) * SQUARE_METRES, (square[1] + size / 2) * SQUARE_METRES


def square_at(x: float, y: float, size: int = 1) -> Square:
    """Return the square, or the top left of the block, whose middle is nearest."""
    shift = (size - 1) / 2
    return floor(x / SQUARE_METRES - shift), floor(y / SQUARE_METRES - shift)


def blocks_over(square: Square, size: int) -> list[Square]:
    """Return the top left of each block of that size that covers the square."""
    column, row = square
    return [(column - across, row - down) for down in range(size) for across in range(size)]


def bearing(across: float, down: float) -> float:
    """Return a direction in degrees: 0 is east, and 90 south."""
    return math.degrees(math.atan2(down, across)) % 360


def toward(start: Point, goal: Point, length: float) -> Point:
    """Return the point so far along the line to a goal, or the goal if that is nearer."""
    distance = math.dist(start, goal)
    if distance <= length:
        return goal
    share = length / distance
    return start[0] + (goal[0] - start[0]) * share, start[1] + (goal[1] - start[1]) * share


def fits(mask: Mask, x: float, y: float, radius: float) -> bool:
    """Return whether a body at this point touches only open squares."""
    left = floor((x - radius) / SQUARE_METRES)
    right = floor((x + radius) / SQUARE_METRES)
    top = floor((y - radius) / SQUARE_METRES)
    bottom = floor((y + radius) / SQUARE_METRES)
    if left < 0 or top < 0 or right >= mask.width or bottom >= mask.height:
        return False
    first = (top + 1) * mask.stride + 1
    if bottom - top < 2 and right - left < 2:
        last = (bottom + 1) * mask.stride + 1
        squares = mask.open
        is_top_open = squares[first + left] == squares[first + right] == 1
        return is_top_open and squares[last + left] == squares[last + right] == 1
    for start in range(first, (bottom + 2) * mask.stride, mask.stride):
        if mask.open.find(0, start + left, start + right + 1) >= 0:
            return False
    return True


def is_clear(mask: Mask, start: Point, end: Point, radius: float = EPSILON) -> bool:
    """Return whether a body, or by default a line of sight, can go from one point to the other."""
    (x0, y0), (x1, y1) = (start, end) if start[1] <= end[1] else (end, start)
    top = floor((y0 - radius) / SQUARE_METRES)
    bottom = floor((y1 + radius) / SQUARE_METRES)
    if top < 0 or bottom >= mask.height:
        return False
    is_horizontal = y1 - y0 < EPSILON
    slope = 0.0 if is_horizontal else (x1 - x0) / (y1 - y0)
    find = mask.open.find
    for row in range(top, bottom + 1):
        # The stretch of the line along which the body touches this row.
        enters = x0
        leaves = x1
        if not is_horizontal:
            if (above := row * SQUARE_METRES - radius) > y0:
                enters += slope * (above - y0)
            if (below := (row + 1) * SQUARE_METRES + radius) < y1:
                leaves += slope * (below - y1)
        if enters > leaves:
            enters, leaves = leaves, enters
        left = floor((enters - radius) / SQUARE_METRES)
        right = floor((leaves + radius) / SQUARE_METRES)
        first = (row + 1) * mask.stride + 1
        if left < 0 or right >= mask.width or find(0, first + left, first + right + 1) >= 0:
            return False
    return True


def smoothed_path(mask: Mask, points: Sequence[Point], radius: float) -> list[Point]:
    """Return the same walk with each point left out that a clear line can pass by."""
    kept = [points[0]]
    here = 0
    while here < len(points) - 1:
        farthest = tried = here + 1
        while tried < min(len(points) - 1, farthest + _LOOKAHEAD):
            tried += 1
            if is_clear(mask, points[here], points[tried], radius):
                farthest = tried
        while len(kept) > 1 and is_clear(mask, kept[-2], points[farthest], radius):
            kept.pop()
        kept.append(points[farthest])
        here = farthest
    return kept
