"""Draws a floor from afar, where each half of a cell shows one square or a block of squares."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import repeat

from delvewright.core import terrain
from delvewright.core.geometry import Square
from delvewright.dungeon.floor import Floor, Room
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import blend, text_style
from delvewright.ui.widgets.grid import Cell

SOLID = terrain.WALL + terrain.DIGGABLE + terrain.COLUMN + terrain.TREE + terrain.OUTSIDE
VAULT_TINT = "#9a6ad0"
_WITHOUT_SOLID = str.maketrans("", "", SOLID)
_STANDING_OUT = {
    terrain.DOOR: "#d9954a",
    terrain.LOCKED_DOOR: "#f0d868",
    terrain.LEDGE: "#30343c",
    terrain.WATER: "#1f56a0",
    terrain.SHALLOWS: "#4a7f9a",
    terrain.LAVA: "#f0581c",
    terrain.TREE: "#1a4a24",
    terrain.GRASS: "#5f7a44",
    terrain.KEY: colours.GOLD,
    terrain.UP_STAIRS: "#bfe6ff",
    terrain.DOWN_STAIRS: "#ffffff",
}
_ROOM = "#a8946e"
_HALL = "#50535f"
_SHADES = 6
_STRETCH = 80
"""So many cells of a row are worked out together, which is far quicker than one by one."""


def colour_of_change(old: str, new: str) -> str:
    """Return the colour that marks a square whose glyph has changed."""
    if new in SOLID:
        return colours.NEW_WALL
    return colours.NEW_FLOOR if old in SOLID else colours.GOLD


def _open_in(glyphs: str) -> int:
    return len(glyphs.translate(_WITHOUT_SOLID))


@lru_cache(maxsize=8192)
def _block_colour(
    shown: str, old: str, ground: str | None, side: int, glow: float, contrast: float
) -> str | None:
    """Return the colour of a block that holds these glyphs, and held those, or None for rock."""
    colour = ground
    if side > 1:
        shade = round(_SHADES * math.pow(_open_in(shown) / side**2, contrast)) / _SHADES
        colour = blend(colours.ROCK, ground or _HALL, shade) if shade else None
        if not colour and terrain.TREE in shown:
            colour = _STANDING_OUT[terrain.TREE]
    if old == shown:
        return colour
    if side == 1:
        mark = colour_of_change(old, shown)
    elif opened := _open_in(shown) - _open_in(old):
        mark = colours.NEW_FLOOR if opened > 0 else colours.NEW_WALL
    else:
        mark = colours.GOLD
    return blend(colour or colours.ROCK, mark, glow)


@cache
def _cell_of(upper: str | None, lower: str | None) -> Cell:
    if upper and lower and upper != lower:
        return "▀", text_style(upper, lower)
    # Shapes, not only colours, so that the walls show where there is no colour.
    return " ▀▄█"[bool(upper) + 2 * bool(lower)], text_style(upper or lower, colours.ROCK)


def _blocks(rows: Sequence[str], top: int, lefts: range) -> Iterable[str]:
    """Return the glyphs of each block along a row. A block at the floor's edge has fewer."""
    side = lefts.step
    lines = [row[lefts.start : lefts.stop] for row in rows[top : top + side]]
    if side == 1 and lines:
        return lines[0].ljust(len(lefts), terrain.OUTSIDE)
    starts = range(0, side * len(lefts), side)
    pieces = ([line[start : start + side] for start in starts] for line in lines)
    return map("".join, zip(*pieces, strict=True)) if lines else repeat("", len(lefts))


@dataclass
class HalfBlocks:
    """Works out only the stretches that come into view. Its fields are a `TerrainLayer`'s."""

    floor: Floor
    gone: Collection[Square]
    routes: Mapping[Square, str]
    room_tints: Mapping[int | None, str]
    before: Sequence[str] | None
    glow: float

    def __post_init__(self) -> None:
        self._stretch = cache(self._work_out_stretch)

    def cell(self, side: int, column: int, row: int) -> Cell:
        number, offset = divmod(column, _STRETCH)
        cells = self._stretch(side, row, number)
        return cells[offset] if offset < len(cells) else _cell_of(None, None)

    def cells(self, side: int, row: int, start: int, end: int) -> list[Cell]:
        """Return the cells of a row of the picture, between two of its columns."""
        first, offset = divmod(start, _STRETCH)
        cells: list[Cell] = []
        for number in range(first, math.ceil(end / _STRETCH)):
            cells += self._stretch(side, row, number)
        return cells[offset : offset + end - start]

    def _work_out_stretch(self, side: int, row: int, number: int) -> list[Cell]:
        if row < 0 or number < 0:
            return []
        left = number * _STRETCH * side
        lefts = range(left, min(left + _STRETCH * side, self.floor.width), side)
        top = 2 * row * side
        return list(map(_cell_of, self.colours(top, lefts), self.colours(top + side, lefts)))

    def colours(self, top: int, lefts: range) -> list[str | None]:
        """Return the colour of each block along a row, or None for rock. The step is their side."""
        side = lefts.step
        shown = list(_blocks(self.floor.rows, top, lefts))
        old = _blocks(self.before, top, lefts) if self.before else shown
        rock = terrain.WALL * side**2
        half = side // 2
        colour_at = self._colour_at
        grounds = [
            None
            if block == rock
            else colour_at((left + half, top + half)) or colour_at((left, top))
            for left, block in zip(lefts, shown, strict=True)
        ]
        settings = map(repeat, (side, self.glow, self._contrast))
        return list(map(_block_colour, shown, old, grounds, *settings))

    @cached_property
    def _contrast(self) -> float:
        """Return the power of a block's open share that is its brightness.

        What is scarce must still show: thin walls on an open floor, and corridors in rock.
        """
        squares = "".join(self.floor.rows)
        return 1.5 if _open_in(squares) > 0.45 * len(squares) else 0.6

    def _colour_at(self, square: Square) -> str | None:
        glyph = self.floor.look_at(square)
        if glyph in _STANDING_OUT and square not in self.gone:
            return _STANDING_OUT[glyph]
        if glyph in SOLID:
            return None
        room = self.floor.room_at(square)
        colour = self._colour_of_room(room) if room else _HALL
        return blend(colour, self.routes[square], 0.35) if square in self.routes else colour

    def _colour_of_room(self, room: Room) -> str:
        colour = blend(_ROOM, VAULT_TINT, 0.55) if "vault" in room.kinds else _ROOM
        tint = self.room_tints.get(room.id)
        return blend(colour, tint, 0.25) if tint else colour
