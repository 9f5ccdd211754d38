"""The steps by which a floor was laid out, and their replay for the build view."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.geometry import Square
from delvewright.dungeon.floor import Floor


class Marker(NamedTuple):
    """A sign for something at work on the floor, such as a crawler. Its group sets its colour."""

    at: Square
    label: str
    group: int


class Step(NamedTuple):
    text: str
    laid: Sequence[tuple[Square, str]]
    markers: Sequence[tuple[Hashable, Marker | None]]
    """Those that appeared or moved, by identity. None for one that went."""


class Replay:
    """Shows a floor as it stood after any one of its steps."""

    def __init__(self, steps: Sequence[Step], size: tuple[int, int], marker_key: str) -> None:
        self.steps = steps
        self.last = len(steps) - 1
        self.marker_key = marker_key
        self._size = size
        self._rewind()
        self.go_to(0)

    def _rewind(self) -> None:
        width, height = self._size
        self._rows = [bytearray(terrain.FLOOR.encode() * width) for _ in range(height)]
        self.markers: dict[Hashable, Marker] = {}
        self.position = -1

    def go_to(self, position: int) -> None:
        position = max(0, min(self.last, position))
        if position < self.position:
            self._rewind()
        for step in self.steps[self.position + 1 : position + 1]:
            for (column, row), glyph in step.laid:
                self._rows[row][column] = ord(glyph)
            for identity, marker in step.markers:
                self.markers.pop(identity, None)
                if marker:
                    self.markers[identity] = marker
        self.position = position

    @property
    def floor(self) -> Floor:
        return Floor(0, 1, tuple(row.decode() for row in self._rows), ())
