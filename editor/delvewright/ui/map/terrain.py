"""Draws a floor with nobody on it: close up and in squares with its light, and from afar flat."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.geometry import Square
from delvewright.dungeon.floor import Floor
from delvewright.ui.map.light import EVEN, Lighting, lit
from delvewright.ui.map.zoom import Zoom
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import blend, text_style
from delvewright.ui.widgets.grid import Cell


class Look(NamedTuple):
    """How one square is drawn, two cells wide."""

    text: str
    colour: str
    ground: str


class _Feature(NamedTuple):
    texts: Sequence[str]
    """Each square takes one of these, so that a stretch of it has a grain."""
    colour: str
    ground: str | None = None
    """None for that of the room or corridor."""
    far: str | None = None
    """Its colour from afar, if it stands out there."""
    shines: bool = False
    """Whether it is as bright in the dark."""


_FEATURES = {
    terrain.DIGGABLE: _Feature(["▒▒"], "#7d6142", "#4a3a2a"),
    terrain.DOOR: _Feature(["++"], colours.NIGHT, "#b07c44", "#d9954a", shines=True),
    terrain.LOCKED_DOOR: _Feature(["=="], colours.NIGHT, "#d8c060", "#f0d868", shines=True),
    terrain.ARCH: _Feature(["::"], "#8a806c"),
    terrain.LEDGE: _Feature(["__"], "#9aa8b8", "#14161c", "#30343c"),
    terrain.WATER: _Feature(["≈≈", "~≈", "≈~", "≈≈"], "#4f93d6", "#123a72", "#1f56a0"),
    terrain.SHALLOWS: _Feature(["~ ", " ~", "  "], "#6fa8c8", "#1f4356", "#4a7f9a"),
    terrain.LAVA: _Feature(["≈≈", "^≈", "≈^"], "#ffc24a", "#b83208", "#f0581c", shines=True),
    terrain.TREE: _Feature(["♣♠", "♠♣", "♣♣"], "#3f9a48", "#0f2a16", "#1a4a24"),
    terrain.GRASS: _Feature(['" ', "' ", " ,", "  "], "#5c8a3c", "#1e2a19", "#5f7a44"),
    terrain.COLUMN: _Feature(["▐▌"], "#8c8578"),
    terrain.TREASURE: _Feature(["$ "], colours.GOLD, shines=True),
    terrain.TRAP: _Feature(["^ "], "#d078c4", shines=True),
    terrain.KEY: _Feature(["k "], colours.GOLD, far=colours.GOLD, shines=True),
    terrain.UP_STAIRS: _Feature(["< "], "#bfe6ff", far="#bfe6ff", shines=True),
    terrain.DOWN_STAIRS: _Feature(["> "], "#ffffff", far="#ffffff", shines=True),
}
_CLOSE_UP = {
    "▐▌": ("▗▟██▙▖", "██████", "▝▜██▛▘"),
    "::": ("      ", " :  : ", "      "),
    "__": ("      ", "______", "      "),
    **dict.fromkeys(("♣♠", "♠♣", "♣♣"), (" ▄██▄ ", "▝████▘", "  ▐▌  ")),
    **dict.fromkeys(("≈≈", "~≈", "≈~", "^≈", "≈^"), ("≈  ~  ", " ~  ≈ ", "~  ≈  ")),
}
_STONES = (colours.WALL, "#5e5a60", colours.WALL, "#55525a", colours.WALL)
_SOLID = terrain.WALL + terrain.DIGGABLE + terrain.COLUMN + terrain.TREE + terrain.OUTSIDE
_WITHOUT_SOLID = str.maketrans("", "", _SOLID)
_VAULT_TINT = "#9a6ad0"
_FAR_ROOM = "#a8946e"
_FAR_HALL = "#50535f"
_SHADES = 6


def _grain(square: Square) -> int:
    """Return a number that looks random, and is always the same for a square."""
    return (square[0] * 73856093 ^ square[1] * 19349663) >> 5


def _open_in(glyphs: str) -> int:
    return len(glyphs.translate(_WITHOUT_SOLID))


@lru_cache(maxsize=4096)
def _shade(glyphs: str, side: int, contrast: float) -> float:
    return round(_SHADES * math.pow(_open_in(glyphs) / side**2, contrast)) / _SHADES


@lru_cache(maxsize=4096)
def _block_colour(
    shown: str, old: str, side: int, ground: str, glow: float, contrast: float
) -> str | None:
    shade = _shade(shown, side, contrast)
    colour = blend(colours.ROCK, ground, shade) if shade else None
    if not colour and terrain.TREE in shown:
        colour = _FEATURES[terrain.TREE].far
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
    lighting: Lighting | None = None
    """With none, all is lit evenly."""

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
        glyph = self.floor.look_at(square)
        if glyph in (terrain.WALL, terrain.OUTSIDE) and not self._is_wall_face(square):
            return Look("  ", colours.GRIT, colours.ROCK)
        light = self.lighting.at(square) if self.lighting else EVEN
        if glyph == terrain.WALL:
            stone = _STONES[_grain(square) % len(_STONES)] if self.lighting else colours.WALL
            return Look("  ", colours.GRIT, lit(stone, light))
        room = self.floor.room_at(square)
        feature = None if square in self.gone else _FEATURES.get(glyph)
        ground = (feature and feature.ground) or (colours.ROOM if room else colours.HALL)
        if feature and feature.shines and feature.ground:
            light = EVEN
        ground = lit(self._tinted(ground, square) if glyph in terrain.OPEN else ground, light)
        if square in self.gone and glyph in terrain.DOORS:
            return Look("/ ", colours.WOOD, ground)
        if square in self.routes and (not feature or glyph in terrain.GROUND):
            return Look("∙ ", blend(ground, self.routes[square], 0.55), ground)
        if feature:
            text = feature.texts[_grain(square) % len(feature.texts)]
            return Look(
                text, feature.colour if feature.shines else lit(feature.colour, light), ground
            )
        # Dots tell a room from a corridor, even with no colour.
        is_dotted = room or _grain(square) % 5 == 0
        return Look("· " if is_dotted else "  ", lit(colours.DUST, light), ground)

    def _is_wall_face(self, square: Square) -> bool:
        column, row = square
        rows = self.floor.rows[max(0, row - 1) : row + 2]
        around = (text[max(0, column - 1) : column + 2] for text in rows)
        return self.floor.glyph_at(square) == terrain.WALL and any(
            text.strip("# ") for text in around
        )

    def _tinted(self, ground: str, square: Square) -> str:
        room = self.floor.room_at(square)
        if room and "vault" in room.kinds:
            ground = blend(ground, _VAULT_TINT, 0.14)
        if room and (tint := self.room_tints.get(room.id)):
            ground = blend(ground, tint, 0.08)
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
        upper = self.block_colour((left, top), zoom.shrink)
        lower = self.block_colour((left, top + zoom.shrink), zoom.shrink)
        if upper and lower and upper != lower:
            return "▀", text_style(upper, lower)
        # Shapes, not only colours, so that the walls show where there is no colour.
        return " ▀▄█"[bool(upper) + 2 * bool(lower)], text_style(upper or lower, colours.ROCK)

    def block_colour(self, square: Square, side: int) -> str | None:
        """Return the colour of a block of squares, or None for rock."""
        if side == 1:
            colour = self._far_colour(square)
            if change := self._change(square):
                return blend(colour or colours.ROCK, change[1], self.glow)
            return colour
        left, top = square
        shown = "".join([row[left : left + side] for row in self.floor.rows[top : top + side]])
        old = ""
        if self.before:
            old = "".join([row[left : left + side] for row in self.before[top : top + side]])
        middle = left + side // 2, top + side // 2
        ground = _open_in(shown) and (self._far_colour(middle) or self._far_colour(square))
        return _block_colour(shown, old, side, ground or _FAR_HALL, self.glow, self._contrast)

    @cached_property
    def _contrast(self) -> float:
        """Return the power of a block's open share that is its brightness.

        What is scarce must still show: thin walls on an open floor, and corridors in rock.
        """
        squares = "".join(self.floor.rows)
        return 1.5 if _open_in(squares) > 0.45 * len(squares) else 0.6

    def _far_colour(self, square: Square) -> str | None:
        glyph = self.floor.look_at(square)
        feature = None if square in self.gone else _FEATURES.get(glyph)
        if feature and feature.far:
            return feature.far
        if glyph in _SOLID:
            return None
        room = self.floor.room_at(square)
        colour = _FAR_ROOM if room else _FAR_HALL
        if room and "vault" in room.kinds:
            colour = blend(colour, _VAULT_TINT, 0.55)
        if room and (tint := self.room_tints.get(room.id)):
            colour = blend(colour, tint, 0.25)
        return blend(colour, self.routes[square], 0.35) if square in self.routes else colour
