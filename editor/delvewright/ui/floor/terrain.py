"""The look of a floor with nobody on it: lit floors and dark walls."""

from enum import Enum
from itertools import pairwise
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.geometry import Square, line
from delvewright.core.space import square_at
from delvewright.sim.level import Level
from delvewright.ui import colours
from delvewright.ui.colours import blend, ink
from delvewright.ui.grid import Cell


class Zoom(Enum):
    """How many screen cells a square takes, across and down."""

    SQUARES = (2.0, 1.0)
    HALF_BLOCKS = (1.0, 0.5)
    QUARTER_BLOCKS = (0.5, 0.5)

    def cell_of(self, square: Square) -> tuple[int, int]:
        return int(square[0] * self.value[0]), int(square[1] * self.value[1])

    def square_of(self, column: float, row: float) -> Square:
        return int(column // self.value[0]), int(row // self.value[1])

    def extent(self, width: int, height: int) -> tuple[int, int]:
        column, row = self.cell_of((width - 1, height - 1))
        return column + max(1, int(self.value[0])), row + 1


class Look(NamedTuple):
    """One square, two cells wide."""

    text: str
    colour: str
    ground: str


_FEATURES = {
    terrain.DIGGABLE: ("▒▒", "#6b5238", colours.WALL),
    terrain.DOOR: ("++", colours.NIGHT, "#b07c44"),
    terrain.LOCKED_DOOR: ("==", colours.NIGHT, "#d8c060"),
    terrain.ARCH: ("::", "#a89d88", None),
    terrain.LEDGE: ("__", "#b8c4d0", "#30343c"),
    terrain.WATER: ("~~", "#8fc3ef", colours.WATER),
    terrain.COLUMN: ("▐▌", colours.NIGHT, None),
    terrain.TREASURE: ("$ ", "#ffe066", None),
    terrain.TRAP: ("^ ", "#f08ae0", None),
    terrain.KEY: ("k ", "#ffe066", None),
    terrain.UP_STAIRS: ("< ", colours.PARTY, None),
    terrain.DOWN_STAIRS: ("> ", colours.PARTY, None),
}
_SOLID = terrain.WALL + terrain.DIGGABLE + terrain.COLUMN + terrain.OUTSIDE
_QUARTERS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
_FAR_FLOOR = "#6e665a"
"""Brighter than up close, where dots tell floor from wall too."""


def faction_colour(factions: tuple[str, ...], faction: str | None) -> str:
    """The Meat are orange and the Line blue on every floor; other factions take what is left."""
    if faction not in factions:
        return colours.NO_FACTION
    order = sorted(factions, key=lambda name: (name != "Meat", name == "Line"))
    return colours.FACTIONS[1 if faction == "Line" else order.index(faction)]


class Terrain:
    """Works out a square only when it comes into view, so a huge floor opens at once."""

    def __init__(self, level: Level) -> None:
        self.floor = floor = level.floor
        self._gone = frozenset(level.opened_doors | level.taken_keys)
        self._looks: dict[Square, Look] = {}
        self._cells: dict[tuple[Zoom, int, int], Cell] = {}
        self._routes: dict[Square, str] = {}
        for march in level.marches:
            faction = next((member.monster.faction for member in march.members), None)
            for leg in pairwise(square_at(*point) for point in march.route.points):
                self._routes |= dict.fromkeys(line(*leg), faction_colour(floor.factions, faction))

    def shows(self, level: Level) -> bool:
        return level.floor is self.floor and self._gone == level.opened_doors | level.taken_keys

    def look(self, square: Square) -> Look:
        if square not in self._looks:
            self._looks[square] = self._work_out(square)
        return self._looks[square]

    def _work_out(self, square: Square) -> Look:
        floor, glyph = self.floor, self.floor.glyph_at(square)
        if glyph in (terrain.WALL, terrain.OUTSIDE):
            column, row = square
            around = (
                text[max(0, column - 1) : column + 2]
                for text in floor.rows[max(0, row - 1) : row + 2]
            )
            lit = glyph == terrain.WALL and any(text.strip("# ") for text in around)
            return Look("  ", colours.GRIT, colours.WALL if lit else colours.ROCK)
        room = floor.room_at(square)
        ground = colours.ROOM if room else colours.HALL
        if room and "vault" in room.kinds:
            ground = blend(ground, "#9a6ad0", 0.25)
        if square in self._gone and glyph in terrain.DOORS:
            return Look("/ ", colours.WOOD, ground)
        if glyph in _FEATURES and square not in self._gone:
            text, colour, own_ground = _FEATURES[glyph]
            return Look(text, colour, own_ground or ground)
        if square in self._routes:
            return Look("• ", blend(ground, self._routes[square], 0.6), ground)
        return Look("· ", colours.GRIT, ground)

    def cell(self, zoom: Zoom, column: int, row: int) -> Cell:
        if (cell := self._cells.get(key := (zoom, column, row))) is None:
            cell = self._cells[key] = self._draw(zoom, column, row)
        return cell

    def _draw(self, zoom: Zoom, column: int, row: int) -> Cell:
        left, top = zoom.square_of(column, row)
        if zoom is Zoom.SQUARES:
            text, colour, ground = self.look((left, top))
            return text[column % 2], ink(colour, ground)
        right = left + (zoom is Zoom.QUARTER_BLOCKS)
        quarters = [self._far_colour((x, y)) for y in (top, top + 1) for x in (left, right)]
        if zoom is Zoom.HALF_BLOCKS and quarters[0] and quarters[2] and quarters[0] != quarters[2]:
            return "▀", ink(quarters[0], quarters[2])
        shape = _QUARTERS[sum(1 << n for n, colour in enumerate(quarters) if colour)]
        shown = next(filter(None, quarters), None) if zoom is Zoom.HALF_BLOCKS else _FAR_FLOOR
        return shape, ink(shown or _FAR_FLOOR, colours.ROCK)

    def _far_colour(self, square: Square) -> str | None:
        if (glyph := self.floor.glyph_at(square)) in _SOLID:
            return None
        text, colour, ground = self.look(square)
        if text[0] in "<>k":
            return colour
        return ground if text[0] in "+=" or glyph in "_~" else blend(ground, _FAR_FLOOR, 0.6)
