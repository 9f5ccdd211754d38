"""Which squares are open, and the floods and shortest walks over them."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from delvewright.core.geometry import Square

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

UNREACHED = -1
_FIRST_MOVE = 2


class Mask:
    """One byte a square, 1 where open, in a flat array.

    A closed rim runs all round, so that a flood needs no test of bounds.
    """

    __slots__ = ("height", "open", "stride", "width")

    def __init__(self, rows: Sequence[str], open_glyphs: str) -> None:
        self.width = max(map(len, rows), default=0)
        self.height = len(rows)
        self.stride = self.width + 2
        text = "".join(f"\0{row}".ljust(self.stride, "\0") for row in ("", *rows, ""))
        table = bytes(chr(code) in open_glyphs for code in range(256))
        self.open = bytearray(text.encode("ascii", "replace").translate(table))

    def index(self, square: Square) -> int:
        return (square[1] + 1) * self.stride + square[0] + 1

    def square(self, index: int) -> Square:
        row, column = divmod(index, self.stride)
        return column - 1, row - 1

    def is_open(self, square: Square) -> bool:
        inside = 0 <= square[0] < self.width and 0 <= square[1] < self.height
        return inside and bool(self.open[self.index(square)])

    def blocks(self, size: int) -> Mask:
        """Open where a square is the top left of an open block, `size` on a side."""
        squares = int.from_bytes(self.open, "little")
        fitting = squares
        for down in range(size):
            for across in range(size):
                fitting &= squares >> 8 * (down * self.stride + across)
        return self._like(bytearray(fitting.to_bytes(len(self.open), "little")))

    def opened(self, squares: Iterable[Square]) -> Mask:
        return self._with(squares, 1)

    def closed(self, squares: Iterable[Square]) -> Mask:
        return self._with(squares, 0)

    def _with(self, squares: Iterable[Square], value: int) -> Mask:
        result = self._like(self.open[:])
        for square in squares:
            result.open[self.index(square)] = value
        return result

    def _like(self, squares: bytearray) -> Mask:
        result = Mask((), "")
        result.width, result.height, result.stride = self.width, self.height, self.stride
        result.open = squares
        return result

    def distances(self, starts: Iterable[Square]) -> list[int]:
        """The four-way walk from the nearest start to every index, or UNREACHED."""
        unvisited = self.open[:]
        found = [UNREACHED] * len(unvisited)
        frontier = [self.index(start) for start in starts]
        for index in frontier:
            unvisited[index] = 0
        stride, distance = self.stride, 0
        while frontier:
            following = []
            for index in frontier:
                found[index] = distance
                # Written out, since a loop over the four takes half as long again.
                if unvisited[beside := index - stride]:
                    unvisited[beside] = 0
                    following.append(beside)
                if unvisited[beside := index + 1]:
                    unvisited[beside] = 0
                    following.append(beside)
                if unvisited[beside := index + stride]:
                    unvisited[beside] = 0
                    following.append(beside)
                if unvisited[beside := index - 1]:
                    unvisited[beside] = 0
                    following.append(beside)
            frontier, distance = following, distance + 1
        return found

    def spread(self, start: Square) -> Iterator[Square]:
        """The squares that can be walked to, nearest first. Searches only as far as it is read."""
        return self._spread(start, self.open[:])

    def _spread(self, start: Square, marks: bytearray) -> Iterator[Square]:
        """Marks each open square that it reaches with the move that led there."""
        stride, queue = self.stride, deque([self.index(start)])
        moves = tuple(enumerate(self.moves, _FIRST_MOVE))
        marks[queue[0]] = 0
        while queue:
            index = queue.popleft()
            yield index % stride - 1, index // stride - 1
            for mark, move in moves:
                if marks[index + move] == 1:
                    marks[index + move] = mark
                    queue.append(index + move)

    @property
    def moves(self) -> tuple[int, ...]:
        """What a step north, east, south and west adds to an index."""
        return -self.stride, 1, self.stride, -1

    def rings(self, start: Square) -> Iterator[list[Square]]:
        """The squares 0, 1, 2 and more steps away."""
        inner: set[int] = set()
        ring, moves = {self.index(start)}, self.moves
        while ring:
            yield [self.square(index) for index in sorted(ring)]
            beside = {index + move for index in ring for move in moves if self.open[index + move]}
            inner, ring = ring, beside - inner - ring

    def path(self, start: Square, is_goal: Callable[[Square], bool]) -> list[Square] | None:
        """A shortest walk to the nearest goal, both ends included."""
        marks, moves = self.open[:], self.moves
        if (goal := next(filter(is_goal, self._spread(start, marks)), None)) is None:
            return None
        backward = [self.index(goal)]
        while mark := marks[backward[-1]]:
            backward.append(backward[-1] - moves[mark - _FIRST_MOVE])
        return list(map(self.square, reversed(backward)))

    def to_array(self) -> NDArray[np.bool_]:
        """Indexed [row, column]."""
        import numpy as np  # Slow to load, and the app starts without it.

        padded = np.frombuffer(self.open, dtype=np.uint8).reshape(-1, self.stride)
        return padded[1:-1, 1:-1].astype(np.bool_)
