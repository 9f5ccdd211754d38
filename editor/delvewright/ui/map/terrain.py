"""Draws a floor with nobody on it: lit floors and dark walls."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.geometry import Square
from delvewright.dungeon.floor import Floor
from delvewright.ui.map.zoom import Zoom
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import blend, text_style
from delvewright.ui.widgets.grid import Cell


class Look(NamedTuple):
    """How one square is drawn, two cells wide."""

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
    terrain.TREE: ("♣ ", "#4f9a4a", "#14291a"),
    terrain.LAVA: ("≈≈", "#ffd27a", "#a8330f"),
    terrain.SHALLOWS: ("~ ", "#8fb8c8", "#3d5f6e"),
    terrain.GRASS: ("' ", "#7fa05a", "#46562f"),
    terrain.TREASURE: ("$ ", colours.GOLD, None),
    terrain.TRAP: ("^ ", "#f08ae0", None),
    terrain.KEY: ("k ", colours.GOLD, None),
    terrain.UP_STAIRS: ("< ", colours.PARTY, None),
    terrain.DOWN_STAIRS: ("> ", colours.PARTY, None),
}
_CLOSE_UP = {
    "▐▌": ("▗▟██▙▖", "██████", "▝▜██▛▘"),
    "::": ("      ", " :  : ", "      "),
    "__": ("      ", "______", "      "),
    "~~": ("~  ~  ", " ~  ~ ", "~  ~  "),
    "♣ ": (" ▄██▄ ", "▝████▘", "  ▐▌  "),
}
_SOLID = terrain.WALL + terrain.DIGGABLE + terrain.COLUMN + terrain.TREE + terrain.OUTSIDE
_OWN_COLOUR_FROM_AFAR = terrain.LEDGE + terrain.WATER + terrain.LAVA + terrain.SHALLOWS
_FAR_FLOOR = "#7d7466"  # Brighter than up close, where dots tell floor from wall too.
_SHADES = 6


def _open_in(glyphs: str) -> int:
    return len(glyphs) - sum(map(glyphs.count, _SOLID))


@lru_cache(maxsize=4096)
def _shade(glyphs: str, side: int) -> float:
    return round(_SHADES * (_open_in(glyphs) / side**2) ** 2) / _SHADES


@lru_cache(maxsize=4096)
def _block_colour(shown: str, old: str, side: int, ground: str | None, glow: float) -> str | None:
    shade = _shade(shown, side)
    lit = blend(ground, _FAR_FLOOR, 0.5) if ground else _FAR_FLOOR
    colour = blend(colours.ROCK, lit, shade * (1 if shade == 1 else 0.8)) if shade else None
    if old and old != shown:
        opened = _open_in(shown) - _open_in(old)
        mark = colours.NEW_FLOOR if opened > 0 else colours.NEW_WALL
        return blend(colour or colours.ROCK, mark if opened else colours.GOLD, glow)
    return colour


@dataclass
class TerrainLayer:
    """Works out a square only when it comes into view, so a huge floor opens at once."""

    floor: Floor
    gone: frozenset[Square] = frozenset()  # Doors that are open, and things that are used up.
    routes: Mapping[Square, str] = field(default_factory=dict)
    room_tints: Mapping[int | None, str] = field(default_factory=dict)
    before: Sequence[str] | None = None
    """The rows of another floor of this size. What differs from them is marked."""
    glow: float = 1.0

    def __post_init__(self) -> None:
        self.look = cache(self._look)
        self.cell = cache(self._cell)

    def _look(self, square: Square) -> Look:
        look = self._plain_look(square)
        if not (change := self._change(square)):
            return look
        sign, colour = change
        text = look.text if look.text.strip("· ") else sign
        ground = blend(look.ground, colour, 0.7 * self.glow)
        return Look(text, colours.NIGHT if self.glow == 1 else colour, ground)

    def _change(self, square: Square) -> tuple[str, str] | None:
        if not self.before or (glyph := self.floor.glyph_at(square)) == terrain.OUTSIDE:
            return None
        if (old := self.before[square[1]][square[0]]) == glyph:
            return None
        if glyph in _SOLID:
            return "##", colours.NEW_WALL
        return "..", colours.NEW_FLOOR if old in _SOLID else colours.GOLD

    def _plain_look(self, square: Square) -> Look:
        glyph = self.floor.glyph_at(square)
        if glyph in (terrain.WALL, terrain.OUTSIDE):
            column, row = square
            rows = self.floor.rows[max(0, row - 1) : row + 2]
            around = (text[max(0, column - 1) : column + 2] for text in rows)
            lit = glyph == terrain.WALL and any(text.strip("# ") for text in around)
            return Look("  ", colours.GRIT, colours.WALL if lit else colours.ROCK)
        ground = self._ground(square)
        if square in self.gone and glyph in terrain.DOORS:
            return Look("/ ", colours.WOOD, ground)
        if glyph in _FEATURES and square not in self.gone:
            text, colour, own_ground = _FEATURES[glyph]
            if glyph in terrain.GROUND and square in self.routes:
                text = "• "
                colour = self.routes[square]
            if own_ground and glyph in terrain.GROUND:
                own_ground = self._tinted(own_ground, square)
            return Look(text, colour, own_ground or ground)
        if square in self.routes:
            return Look("• ", blend(ground, self.routes[square], 0.6), ground)
        return Look("· ", colours.GRIT, ground)

    def _ground(self, square: Square) -> str:
        return self._tinted(colours.ROOM if self.floor.room_at(square) else colours.HALL, square)

    def _tinted(self, ground: str, square: Square) -> str:
        room = self.floor.room_at(square)
        if room and "vault" in room.kinds:
            ground = blend(ground, "#9a6ad0", 0.25)
        if room and (tint := self.room_tints.get(room.id)):
            ground = blend(ground, tint, 0.14)
        return ground

    def _cell(self, zoom: Zoom, column: int, row: int) -> Cell:
        left, top = zoom.square_of(column, row)
        if zoom.rows:
            text, colour, ground = self.look((left, top))
            if zoom.rows > 1:
                is_pattern = text[0] == text[1]
                usual = (text * 3,) * 3 if is_pattern else ("      ", f"  {text}  ", "      ")
                text = _CLOSE_UP.get(text, usual)[row % 3]
            return text[column % len(text)], text_style(colour, ground)
        upper = self._block((left, top), zoom.shrink)
        lower = self._block((left, top + zoom.shrink), zoom.shrink)
        if upper and lower and upper != lower:
            return "▀", text_style(upper, lower)
        # Shapes, not only colours, so that the walls show where there is no colour.
        return " ▀▄█"[bool(upper) + 2 * bool(lower)], text_style(upper or lower, colours.ROCK)

    def _block(self, square: Square, side: int) -> str | None:
        """Return the colour of a block of squares, or None for rock."""
        if side == 1:
            return self._far_colour(square)
        left, top = square
        shown = "".join([row[left : left + side] for row in self.floor.rows[top : top + side]])
        old = "".join([row[left : left + side] for row in (self.before or ())[top : top + side]])
        ground = None
        if _shade(shown, side) == 1:
            middle = left + side // 2, top + side // 2
            is_plain = self.floor.glyph_at(middle) == terrain.FLOOR
            ground = self._ground(middle) if is_plain else self._plain_look(middle).ground
        return _block_colour(shown, old, side, ground, self.glow)

    def _far_colour(self, square: Square) -> str | None:
        glyph = self.floor.glyph_at(square)
        colour = None
        if glyph == terrain.FLOOR and square not in self.routes:
            colour = blend(self._ground(square), _FAR_FLOOR, 0.4)
        elif glyph == terrain.TREE:
            colour = _FEATURES[glyph][2]
        elif glyph not in _SOLID:
            text, own, ground = self._plain_look(square)
            stands_out = text[0] in "+=" or glyph in _OWN_COLOUR_FROM_AFAR
            colour = ground if stands_out else blend(ground, _FAR_FLOOR, 0.4)
            colour = own if text[0] in "<>k•" else colour
        if change := self._change(square):
            return blend(colour or colours.ROCK, change[1], self.glow)
        return colour
