"""What a layout works on and hands back, and the replay of its steps for the build view."""

import hashlib
from collections import Counter
from collections.abc import Collection, Hashable, Sequence
from itertools import compress
from operator import ne
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.constants.table import Constants
from delvewright.core.dice import Dice, key
from delvewright.core.errors import InputError
from delvewright.core.geometry import HEADINGS, Rect, Square, ahead
from delvewright.core.grid import Mask
from delvewright.dungeon.floor import Floor, Mouth, area_share

_LAYOUT_GLYPHS = tuple("#%.+:_~oTLw;")
"""Stairs, locks, keys, treasure, traps and monsters are for the shared passes to place."""


class RoomPlan(NamedTuple):
    """A room that a layout made, of any shape. Its squares are those inside its walls."""

    squares: Collection[Square]
    kind: str = "room"
    mouths: tuple[Mouth, ...] = ()
    """They are found, if none are given."""
    identity: int = 0
    """What its dice are keyed by. Its middle decides, if 0."""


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


class Site:
    """A floor while it is laid out. It starts open, but for its border and its vaults."""

    def __init__(
        self, bounds: Rect, identity: int, constants: Constants, is_recording: bool = False
    ) -> None:
        self.bounds = bounds
        self.width = bounds.width
        self.height = bounds.height
        self.area_share = area_share(self.width, self.height)
        self.identity = identity
        self.constants = constants
        self.vaults: list[Rect] = []
        self.reserved = {square for square, _ in bounds.edge()}
        """The squares that a layout cannot change: the border, each vault and the way round it."""
        self.fixed: set[Square] = set()
        """The squares that the designer has drawn. They are reserved too."""
        self.openings: set[Square] = set()
        """The reserved floor in front of each way into the drawn parts."""
        self.is_repaired = True
        """Whether the shared passes may dig tunnels and put in locks."""
        self.warnings: list[str] = []
        self.counts: Counter[str] = Counter()
        self.is_recording = is_recording
        self.steps: list[Step] = []
        self.unrecorded: list[tuple[Square, str]] = []
        self._markers: list[tuple[Hashable, Marker | None]] = []
        self._rows = [bytearray(terrain.FLOOR.encode() * self.width) for _ in range(self.height)]
        for square in self.reserved:
            self.overwrite(square, terrain.WALL)
        self.end_step("The floor starts open, with a wall round it")

    def dice(self, *purpose: int | str) -> Dice:
        """Return dice that depend only on the seed, the floor's number and this purpose."""
        return Dice(self.identity, "layout", *purpose)

    def noise(self, *purpose: int | str) -> bytes:
        """Return a random byte for each index of a mask. A square's stays when the floor grows."""
        stem = key(self.identity, "noise", *purpose)
        rows = (f"{stem} {row}".encode() for row in range(self.height + 2))
        return b"".join(hashlib.shake_128(row).digest(self.width + 2) for row in rows)

    def scattered(self, percent: int, *purpose: int | str) -> Mask:
        """Return a mask that holds each free square by chance. A higher chance only adds some."""
        least = round(256 * percent / 100)
        free = self.free_squares()
        return free & free.like(self.noise(*purpose).translate((b"\1" * least).ljust(256, b"\0")))

    def mask(self, glyphs: str) -> Mask:
        """Return a mask of the squares that hold one of these glyphs."""
        return Mask(self.rows(), glyphs)

    def rows(self) -> tuple[str, ...]:
        return tuple(row.decode() for row in self._rows)

    def glyph_at(self, square: Square) -> str:
        column, row = square
        if not (0 <= column < self.width and 0 <= row < self.height):
            raise InputError(f"{column},{row} is off the {self.width}x{self.height} floor")
        return chr(self._rows[row][column])

    def put(self, square: Square, glyph: str) -> None:
        """Set one square, unless it is reserved."""
        column, row = square
        if glyph not in _LAYOUT_GLYPHS:
            allowed = " ".join(_LAYOUT_GLYPHS)
            raise InputError(f"{glyph!r} at {column},{row} is not one of {allowed}")
        if square in self.reserved or not (0 < column < self.width and 0 < row < self.height):
            glyph = self.glyph_at(square)  # It raises, for a square off the floor.
        self.overwrite(square, glyph)

    def draw(self, rows: Sequence[Sequence[str]]) -> None:
        """Set every square that is not reserved, from rows that are the size of the floor."""
        if len(rows) != self.height or any(len(row) != self.width for row in rows):
            raise InputError(f"it must draw {self.height} rows of {self.width} squares")
        drawn = [list(row) for row in rows]
        for column, row in self.reserved:
            drawn[row][column] = terrain.WALL
        for row, glyphs in enumerate(drawn):
            if not set(glyphs).issubset(_LAYOUT_GLYPHS):
                for column, glyph in enumerate(glyphs):
                    self.put((column, row), glyph)  # It raises at the first bad one.
        encoded = [bytearray("".join(glyphs), "ascii") for glyphs in drawn]
        for column, row in self.reserved:
            encoded[row][column] = self._rows[row][column]
        self.replace_rows(encoded)

    def fill(self, squares: Mask, glyph: str) -> None:
        """Set all the squares of a mask at once, but for those that are reserved."""
        if glyph not in _LAYOUT_GLYPHS:
            raise InputError(f"{glyph!r} is not one of {' '.join(_LAYOUT_GLYPHS)}")
        chosen = int(squares & self.free_squares())
        stride = squares.stride
        # With a mask's rim round them, the rows are one long integer that lines up with it.
        old = int.from_bytes(bytes(stride + 1) + b"\0\0".join(self._rows), "little")
        new = (old & ~(chosen * 0xFF) | chosen * ord(glyph)).to_bytes(len(squares.open), "little")
        starts = (squares.index((0, row)) for row in range(self.height))
        self.replace_rows([bytearray(new[start : start + self.width]) for start in starts])

    def ensure_ground(self, least: int) -> None:
        """Make a clearing in the middle for the stairs, if fewer squares than this are open."""
        if self.mask(terrain.GROUND).open.count(1) < least:
            for square in Rect(*self.bounds.middle, 1, 1).grown(2).squares():
                if self.bounds.holds(square):
                    self.put(square, terrain.FLOOR)

    def fix(self, rows: Sequence[str]) -> None:
        """Set and reserve the drawn squares of a sheet's map, and keep the ways into them open."""
        for square in self.bounds.squares():
            glyph = rows[square[1]][square[0]]
            is_plain_border = glyph == terrain.WALL and square in self.reserved
            if glyph != terrain.UNDRAWN and not is_plain_border:
                self.overwrite(square, glyph)
                self.fixed.add(square)
        self.reserved |= self.fixed
        ways = (square for square in self.fixed if self.glyph_at(square) in terrain.PASSABLE)
        beside = {ahead(square, heading) for square in ways for heading in HEADINGS}
        self.openings = set(filter(self.bounds.holds, beside)) - self.reserved
        self.reserved |= self.openings
        self.end_step("The drawn parts are set down")

    def replace_rows(self, rows: list[bytearray]) -> None:
        """Set every square to any glyph, as only the shared passes may."""
        before = self._rows
        self._rows = rows
        if self.is_recording:
            for row, (old, new) in enumerate(zip(before, self._rows, strict=True)):
                changed = compress(range(self.width), map(ne, old, new))
                self.unrecorded += (((column, row), chr(new[column])) for column in changed)

    def free_squares(self) -> Mask:
        """Return a mask of the squares that a layout can change."""
        return Mask([terrain.FLOOR * self.width] * self.height, terrain.FLOOR).closed(self.reserved)

    def overwrite(self, square: Square, glyph: str) -> None:
        """Set any square to any glyph, as only the shared passes may."""
        self._rows[square[1]][square[0]] = ord(glyph)
        if self.is_recording:
            self.unrecorded.append((square, glyph))

    def mark(self, identity: Hashable, at: Square | None, label: str = "", group: int = 0) -> None:
        """Show or move a marker of two characters in the build view. With no square, remove it."""
        if self.is_recording:
            marker = Marker(at, f"{label:2.2}", max(0, group)) if at else None
            self._markers.append((identity, marker))

    def end_step(self, sentence: str) -> None:
        """Make all that changed since the last step into one step of the build view."""
        if self.is_recording:
            self.steps.append(Step(f"{sentence}.", self.unrecorded, self._markers))
            self.unrecorded = []
            self._markers = []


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
