"""A floor part way through being built, at any step of its journal."""

from delvewright.core import terrain
from delvewright.dungeon.floor import Floor
from delvewright.dungeon.layouts.journal import Head, Journal, Step


class Building:
    def __init__(self, journal: Journal, size: tuple[int, int]) -> None:
        self.steps, self._size = journal.steps, size
        self.last = len(self.steps) - 1
        self._start_again()

    def _start_again(self) -> None:
        width, height = self._size
        self._rows = [bytearray(terrain.FLOOR.encode() * width) for _ in range(height)]
        self.heads: dict[int, Head] = {}
        self.place = -1
        self.go_to(0)

    def go_to(self, place: int) -> None:
        place = max(0, min(self.last, place))
        if place < self.place:
            self._start_again()
        for step in self.steps[self.place + 1 : place + 1]:
            for (column, row), glyph in step.laid:
                self._rows[row][column] = ord(glyph)
            for identity, head in step.heads:
                self.heads.pop(identity, None)
                self.heads |= {identity: head} if head else {}
        self.place = place

    @property
    def step(self) -> Step:
        return self.steps[self.place]

    @property
    def floor(self) -> Floor:
        return Floor(0, 1, tuple(row.decode() for row in self._rows), ())
