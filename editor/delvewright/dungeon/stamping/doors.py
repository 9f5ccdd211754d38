"""Opens the ways into a vault that its own game has, and a floor would lack.

In the Angband family a corridor pierces the outer wall, and the player digs through the rest.
Nobody digs here, so shut doors stand for both. Nobody slips between two corners either.
"""

from collections import deque
from collections.abc import Collection, Iterable
from itertools import product

from delvewright.core import terrain
from delvewright.core.dice import Dice
from delvewright.core.geometry import HEADINGS, Rect, Square, ahead
from delvewright.core.grid import flood

_MOST_OUTER_DOORS = 3


def open_up(
    rows: list[list[str]], outer_wall: Collection[Square], dice: Dice, diagonals: bool
) -> None:
    """Open the rows up, digging only if there is an outer wall, or most of them is shut in."""
    digger = _Digger(rows, diagonals)
    reached = sum(digger.glyph(square) != terrain.OUTSIDE for square in digger.reached)
    in_all = sum(glyph in terrain.PASSABLE for row in rows for glyph in row)
    digs = bool(outer_wall) or 2 * reached < in_all
    if digs:
        digger.pierce(dice)
    # The rest is dug to from inside, and through the outer wall only for want of that.
    for spared in (outer_wall, ()):
        reached = 0
        while reached < len(digger.reached):
            reached = len(digger.reached)
            if diagonals:
                digger.open_corners(digger.reached)
            if digs:
                digger.tunnel(spared)


def _beside(square: Square) -> list[Square]:
    return [ahead(square, way) for way in HEADINGS]


class _Digger:
    def __init__(self, rows: list[list[str]], diagonals: bool) -> None:
        self._rows = rows
        self._diagonals = diagonals
        self._bounds = Rect(0, 0, len(rows[0]), len(rows))
        self.reached: dict[Square, None] = {}
        self._spread(ahead(square, way) for square, way in self._bounds.edge())

    def glyph(self, square: Square) -> str:
        return self._rows[square[1]][square[0]] if self._bounds.holds(square) else terrain.OUTSIDE

    def _is_shut_in(self, square: Square) -> bool:
        return square not in self.reached and self.glyph(square) in terrain.PASSABLE

    def _can_enter(self, square: Square) -> bool:
        is_open = self.glyph(square) in terrain.PASSABLE + terrain.OUTSIDE
        return is_open and self._bounds.holds(square) and square not in self.reached

    def _spread(self, starts: Iterable[Square]) -> list[Square]:
        found = flood(starts, self._can_enter)
        self.reached |= dict.fromkeys(found)
        return found

    def _dig(self, squares: list[Square]) -> list[Square]:
        """Dig a door and a passage behind it. Return all that is newly reached."""
        for index, (column, row) in enumerate(squares):
            self._rows[row][column] = terrain.FLOOR if index else terrain.DOOR
        return self._spread(squares)

    def pierce(self, dice: Dice) -> None:
        walls = [
            wall
            for square in self.reached
            for way in HEADINGS
            if self.glyph(wall := ahead(square, way)) == terrain.DIGGABLE
            and self._is_shut_in(ahead(wall, way))
        ]
        doors: list[Square] = []
        wanted = dice.between(1, _MOST_OUTER_DOORS)
        for wall in dice.shuffled(dict.fromkeys(walls)):
            if len(doors) < wanted and not any(square in doors for square in _beside(wall)):
                doors.append(wall)
                self._dig([wall])

    def tunnel(self, spared: Collection[Square]) -> None:
        """Dig to each shut-in part by the thinnest wall, nearest first."""
        came_from: dict[Square, Square] = {}
        queue = deque(self.reached)
        while queue:
            square = queue.popleft()
            if square not in self.reached and self._leads_in(square):
                dug = [square]
                while came_from[dug[-1]] not in self.reached:
                    dug.append(came_from[dug[-1]])
                queue.extendleft(self._dig(dug[::-1]))
                if self._diagonals:
                    queue.extendleft(self.open_corners(dug))
                continue
            for wall in _beside(square):
                if self.glyph(wall) != terrain.DIGGABLE or wall in spared:
                    continue
                if wall not in came_from or square in self.reached:
                    came_from[wall] = square
                    queue.append(wall)

    def _leads_in(self, wall: Square) -> bool:
        around = Rect(*wall, 1, 1).grown(1).squares() if self._diagonals else _beside(wall)
        return any(map(self._is_shut_in, around))

    def open_corners(self, near: Iterable[Square]) -> list[Square]:
        """Take one wall from each diagonal step that is the only way on."""
        squares = [square for square in near if self._bounds.holds(square)]
        for column, row in squares:
            for across, down in product((-1, 1), repeat=2):
                if self._is_shut_in((column + across, row + down)):
                    corners = (column + across, row), (column, row + down)
                    x, y = min(corners, key=lambda at: self.glyph(at) != terrain.DIGGABLE)
                    self._rows[y][x] = terrain.FLOOR
                    squares += self._spread([(x, y)])
        return squares
