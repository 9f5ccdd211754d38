"""Says which squares are open, and floods them to find distances, areas and shortest walks.

Every flood is breadth-first and steps north, east, south and west, in that order. Stored floors
depend on the order.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, MutableSequence, Sequence
from copy import copy
from functools import cache, lru_cache
from itertools import chain, compress
from typing import TYPE_CHECKING

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.disjoint_sets import DisjointSets
from delvewright.core.geometry import HEADINGS, Square, ahead

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

UNREACHED = -1
_OPEN_RUN = re.compile(b"\1+")
_WIDE_RING = 100
"""A flood with rings of more squares is slow enough to check whether it is still wanted."""
_FIRST_MOVE = 2
"""A flood marks a square with this plus the index, in `Mask.moves`, of the move that led there."""


def flood(starts: Iterable[Square], can_enter: Callable[[Square], bool]) -> list[Square]:
    """Return the starts, then every square that can be walked to from them, nearest first.

    This suits a map that changes or that has no mask. A mask's own floods are much faster.
    """
    found = list(starts)
    seen = set(found)
    for square in found:
        for heading in HEADINGS:
            beside = ahead(square, heading)
            if beside not in seen and can_enter(beside):
                seen.add(beside)
                found.append(beside)
    return found


@cache
def _table_of(open_glyphs: str) -> bytes:
    return bytes(chr(code) in open_glyphs for code in range(256))


@lru_cache(maxsize=4)
def _numbers_from_minus_one(count: int) -> list[int]:
    """Return numbers for squares to share, which saves much memory on a large floor."""
    return list(range(-1, count - 1))


class Mask:
    """Holds one byte for each square, 1 where it is open, in a flat array.

    A closed rim runs all round, so that a flood needs no test of bounds.
    """

    __slots__ = ("height", "open", "stride", "width")

    def __init__(self, rows: Sequence[str], open_glyphs: str) -> None:
        self.width = max(map(len, rows), default=0)
        self.height = len(rows)
        self.stride = self.width + 2
        text = "".join(f"\0{row}".ljust(self.stride, "\0") for row in ("", *rows, ""))
        self.open = bytearray(text.encode("ascii", "replace").translate(_table_of(open_glyphs)))

    def index(self, square: Square) -> int:
        return (square[1] + 1) * self.stride + square[0] + 1

    def square(self, index: int) -> Square:
        return index % self.stride - 1, index // self.stride - 1

    def squares(self, indices: Iterable[int]) -> list[Square]:
        stride = self.stride
        numbers = _numbers_from_minus_one(max(stride, self.height + 2))
        return [(numbers[index % stride], numbers[index // stride]) for index in indices]

    @property
    def moves(self) -> tuple[int, ...]:
        """Return what a step north, east, south and west adds to an index."""
        return -self.stride, 1, self.stride, -1

    def is_open(self, square: Square) -> bool:
        inside = 0 <= square[0] < self.width and 0 <= square[1] < self.height
        return inside and bool(self.open[self.index(square)])

    def blocks(self, size: int) -> Mask:
        """Return a mask that is open at the top left of each open block, `size` on a side."""
        squares = int(self)
        fitting = squares
        for down in range(size):
            for across in range(size):
                fitting &= squares >> 8 * (down * self.stride + across)
        return self.like(fitting.to_bytes(len(self.open), "little"))

    def like(self, squares: bytes | bytearray) -> Mask:
        """Return a mask of the same size that holds these bytes, rim and all."""
        result = copy(self)
        result.open = bytearray(squares)
        return result

    # A mask read as one long integer lets each of these work on all of its squares at once.

    def __int__(self) -> int:
        return int.from_bytes(self.open, "little")

    def __and__(self, other: Mask) -> Mask:
        return self.like((int(self) & int(other)).to_bytes(len(self.open), "little"))

    def __or__(self, other: Mask) -> Mask:
        return self.like((int(self) | int(other)).to_bytes(len(self.open), "little"))

    def __sub__(self, other: Mask) -> Mask:
        return self.like((int(self) & ~int(other)).to_bytes(len(self.open), "little"))

    def crowded(self, least: int) -> Mask:
        """Return the squares that have at least so many open squares in their 3x3.

        So 9 shrinks what is open by a square all round, and 1 grows it. Growing may open the rim,
        so combine such a result with another mask before flooding it.
        """
        squares = int(self)
        in_row = squares + (squares << 8) + (squares >> 8)
        in_block = in_row + (in_row << 8 * self.stride) + (in_row >> 8 * self.stride)
        counts = in_block.to_bytes(len(self.open) + self.stride + 1, "little")
        return self.like(counts[: len(self.open)].translate(bytes(least).ljust(256, b"\1")))

    def indices(self) -> Iterator[int]:
        """Yield the index of each open square, in reading order."""
        return compress(range(len(self.open)), self.open)

    def only(self, indices: Iterable[int]) -> Mask:
        """Return a mask of the same size that is open at these indices, and nowhere else."""
        result = self.like(bytes(len(self.open)))
        for index in indices:
            result.open[index] = 1
        return result

    def opened(self, squares: Iterable[Square]) -> Mask:
        return self._with_squares(squares, 1)

    def closed(self, squares: Iterable[Square]) -> Mask:
        return self._with_squares(squares, 0)

    def _with_squares(self, squares: Iterable[Square], value: int) -> Mask:
        result = self.like(self.open)
        for square in squares:
            result.open[self.index(square)] = value
        return result

    def _flood(self, starts: Iterable[Square], marks: MutableSequence[int]) -> Iterator[list[int]]:
        """Yield rings of indices, marking each square with the move that reached it."""
        ring = [self.index(start) for start in starts]
        for index in ring:
            marks[index] = 0
        stride = self.stride
        north, east, south, west = range(_FIRST_MOVE, _FIRST_MOVE + 4)
        while ring:
            if len(ring) > _WIDE_RING:
                raise_if_cancelled()
            yield ring
            next_ring = []
            for index in ring:
                # Written out, since a loop over the four takes half as long again.
                if marks[beside := index - stride] == 1:
                    marks[beside] = north
                    next_ring.append(beside)
                if marks[beside := index + 1] == 1:
                    marks[beside] = east
                    next_ring.append(beside)
                if marks[beside := index + stride] == 1:
                    marks[beside] = south
                    next_ring.append(beside)
                if marks[beside := index - 1] == 1:
                    marks[beside] = west
                    next_ring.append(beside)
            ring = next_ring

    def index_rings(self, starts: Iterable[Square]) -> Iterator[list[int]]:
        """Yield the indices that are 0, 1, 2 and more steps from the nearest start.

        A start need not be open. The flood goes only as far as it is read.
        """
        return self._flood(starts, self.open[:])

    def rings(self, start: Square) -> Iterator[list[Square]]:
        """Yield the squares that are 0, 1, 2 and more steps away, each ring in reading order."""
        for ring in self.index_rings([start]):
            yield self.squares(sorted(ring))

    def reachable_from(self, start: Square) -> Iterator[Square]:
        """Yield the squares that can be walked to, nearest first."""
        return chain.from_iterable(map(self.squares, self.index_rings([start])))

    def distances(self, starts: Iterable[Square]) -> list[int]:
        """Return for each index the steps from the nearest start, or UNREACHED."""
        distances = [UNREACHED] * len(self.open)
        marks = list(self.open)  # Slower to copy than bytes, but faster to flood to the end.
        for distance, ring in enumerate(self._flood(starts, marks)):
            for index in ring:
                distances[index] = distance
        return distances

    def path(self, start: Square, is_goal: Callable[[Square], bool]) -> list[Square] | None:
        """Return a shortest walk to the nearest goal, both ends included, if there is one."""
        marks = self.open[:]
        reached = chain.from_iterable(map(self.squares, self._flood([start], marks)))
        goal = next(filter(is_goal, reached), None)
        if goal is None:
            return None
        moves = self.moves
        backward = [self.index(goal)]
        while mark := marks[backward[-1]]:
            backward.append(backward[-1] - moves[mark - _FIRST_MOVE])
        return self.squares(reversed(backward))

    def areas(self) -> Iterator[list[int]]:
        """Yield the indices of each open area that is cut off from the others."""
        marks = self.open[:]
        index = 0
        while (index := marks.find(1, index)) >= 0:
            yield list(chain.from_iterable(self._flood([self.square(index)], marks)))

    def count_areas(self) -> int:
        """Count the open areas. Joining runs of open squares is much quicker than flooding them."""
        runs = [run.span() for run in _OPEN_RUN.finditer(self.open)]
        joined = DisjointSets()
        areas = len(runs)
        above = 0  # The first run that may touch this one from the row above.
        for number, (start, end) in enumerate(runs):
            while runs[above][1] <= start - self.stride:
                above += 1
            touching = above
            while runs[touching][0] < end - self.stride:
                areas -= joined.unite(number, touching)
                touching += 1
        return areas

    def to_array(self) -> NDArray[np.bool_]:
        """Return the open squares as an array, indexed [row, column]."""
        import numpy as np  # Slow to load, and the app starts without it.

        padded = np.frombuffer(self.open, dtype=np.uint8).reshape(-1, self.stride)
        return padded[1:-1, 1:-1].astype(np.bool_)
