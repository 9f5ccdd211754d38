"""The floor as the crawlers see it: what blocks them, and which walls are joined to which."""

import re
from collections import deque
from functools import reduce
from itertools import count
from operator import or_

from delvewright.core import terrain
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.disjoint_sets import DisjointSets
from delvewright.core.geometry import Heading, Rect, Square
from delvewright.dungeon.layouts.site import Site

_OTHER, _HALL, _PLAIN_WALL = range(3)
"""What a square is to the builders. _OTHER is a column, a mouth, or inside a room or vault."""
NO_PIECE, BORDER_PIECE = range(2)


class Ground:
    def __init__(self, site: Site) -> None:
        self.site = site
        self._uses = bytearray([_HALL]) * (site.width * site.height)
        # Blocked squares again as bits, so that a look ahead is a few integer operations.
        self._blocked_in_row = [0] * site.height
        self._blocked_in_column = [0] * site.width
        self._piece_at = {square: BORDER_PIECE for square, _ in site.bounds.edge()}
        self._new_pieces = count(BORDER_PIECE + 1)
        self.pieces = DisjointSets()
        for square in (site.fixed | site.openings) - self._piece_at.keys():
            if site.glyph_at(square) == terrain.WALL:
                self._piece_at[square] = BORDER_PIECE
            else:
                self._block(square, _OTHER)
        for square in self._piece_at:
            self._block(square, _PLAIN_WALL)
        for vault in site.vaults:
            for square in vault.squares():
                self._block(square, _OTHER)

    def _block(self, square: Square, use: int) -> None:
        column, row = square
        self._uses[row * self.site.width + column] = use
        self._blocked_in_row[row] |= 1 << column
        self._blocked_in_column[column] |= 1 << row

    def put(self, square: Square, glyph: str) -> None:
        """Set a square that is no plain wall. From now on it blocks every builder."""
        self.site.put(square, glyph)
        self._block(square, _OTHER)

    def lay_wall(self, square: Square, piece: int) -> None:
        self.site.put(square, terrain.WALL)
        self._block(square, _PLAIN_WALL)
        self._piece_at[square] = piece

    def clear_for_room(self, inside: Rect) -> None:
        """Take a room's inside out of the halls. Its wall keeps the builders off."""
        for row in range(inside.top, inside.bottom + 1):
            start = row * self.site.width + inside.left
            self._uses[start : start + inside.width] = [_OTHER] * inside.width

    def new_piece(self) -> int:
        return next(self._new_pieces)

    def piece_at(self, square: Square) -> int:
        """Return the connected piece of plain wall that a square is part of, or NO_PIECE."""
        return self.pieces.find(self._piece_at.get(square, NO_PIECE))

    def clear_ahead(self, square: Square, heading: Heading, margin: int) -> int:
        """Count the rows ahead that are wholly clear, in a lane with `margin` on each side."""
        along, across = square if heading[0] else square[::-1]
        lines = self._blocked_in_row if heading[0] else self._blocked_in_column
        if across < margin or across + margin >= len(lines):
            return 0
        blocked = reduce(or_, lines[across - margin : across + margin + 1])
        if sum(heading) > 0:
            beyond = blocked >> (along + 1)
            return max((beyond & -beyond).bit_length() - 1, 0)
        return along - (blocked & ((1 << along) - 1)).bit_length()

    def backfill(self) -> None:
        """Turn narrow dead ends into rock, last of all. Otherwise a floor is a thin-walled maze."""
        uses = self._uses
        width = self.site.width
        corners = deque(self._corners())
        while corners:
            at = corners.popleft()
            if uses[at] != _HALL:
                continue
            if run := self._dead_end(at, 1, width) or self._dead_end(at, width, 1):
                raise_if_cancelled()
                across = width if run.step == 1 else 1
                for filled in run:
                    uses[filled] = _PLAIN_WALL
                    self.site.put((filled % width, filled // width), terrain.WALL)
                    corners += (filled - across, filled + across)
                self.site.end_step("Backfill turns the end of a blind alley into rock")

    def _corners(self) -> list[int]:
        """Return the hall squares with a wall to one side, and one above or below."""
        # Each byte is a square, so all are tested at once. Its bit 0 means hall, and bit 1 wall.
        hall = int.from_bytes(self._uses, "little")
        wall = hall >> 1
        row = 8 * self.site.width
        found = hall & (wall << 8 | wall >> 8) & (wall << row | wall >> row)
        return [m.start() for m in re.finditer(b"\1", found.to_bytes(len(self._uses), "little"))]

    def _dead_end(self, at: int, along: int, across: int) -> range | None:
        """Return the run of hall through `at`, if it can be filled. Steps are in flat indices."""
        uses = self._uses
        longest = self.site.constants.backfillWidth
        first = last = at
        while uses[first - along] == _HALL and last - first < longest * along:
            first -= along
        while uses[last + along] == _HALL and last - first < longest * along:
            last += along
        run = range(first, last + along, along)
        if len(run) > longest or not uses[first - along] == uses[last + along] == _PLAIN_WALL:
            return None
        depths = range(1, self.site.constants.minCorrWidth + 1)
        for back in (across, -across):
            if uses[first + back : last + back + 1 : along].count(_PLAIN_WALL) == len(run):
                is_open = all(uses[index - back * n] == _HALL for n in depths for index in run)
                return run if is_open else None
        return None
