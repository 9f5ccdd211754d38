"""Draws a floor with nobody on it, close up and in squares, with its light."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.geometry import Square
from delvewright.dungeon.floor import Floor
from delvewright.ui.map.half_blocks import SOLID, VAULT_TINT, HalfBlocks, colour_of_change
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
    shines: bool = False
    """Whether it is as bright in the dark."""


_FEATURES = {
    terrain.DIGGABLE: _Feature(["▒▒"], "#7d6142", "#4a3a2a"),
    terrain.DOOR: _Feature(["++"], colours.NIGHT, "#b07c44", shines=True),
    terrain.LOCKED_DOOR: _Feature(["=="], colours.NIGHT, "#d8c060", shines=True),
    terrain.ARCH: _Feature(["::"], "#8a806c"),
    terrain.LEDGE: _Feature(["__"], "#9aa8b8", "#14161c"),
    terrain.WATER: _Feature(["≈≈", "~≈", "≈~", "≈≈"], "#4f93d6", "#123a72"),
    terrain.SHALLOWS: _Feature(["~ ", " ~", "  "], "#6fa8c8", "#1f4356"),
    terrain.LAVA: _Feature(["≈≈", "^≈", "≈^"], "#ffc24a", "#b83208", shines=True),
    terrain.TREE: _Feature(["♣♠", "♠♣", "♣♣"], "#3f9a48", "#0f2a16"),
    terrain.GRASS: _Feature(['" ', "' ", " ,", "  "], "#5c8a3c", "#1e2a19"),
    terrain.COLUMN: _Feature(["▐▌"], "#8c8578"),
    terrain.TREASURE: _Feature(["$ "], colours.GOLD, shines=True),
    terrain.TRAP: _Feature(["^ "], "#d078c4", shines=True),
    terrain.KEY: _Feature(["k "], colours.GOLD, shines=True),
    terrain.UP_STAIRS: _Feature(["< "], "#bfe6ff", shines=True),
    terrain.DOWN_STAIRS: _Feature(["> "], "#ffffff", shines=True),
}
_CLOSE_UP = {
    "▐▌": ("▗▟██▙▖", "██████", "▝▜██▛▘"),
    "::": ("      ", " :  : ", "      "),
    "__": ("      ", "______", "      "),
    **dict.fromkeys(("♣♠", "♠♣", "♣♣"), (" ▄██▄ ", "▝████▘", "  ▐▌  ")),
    **dict.fromkeys(("≈≈", "~≈", "≈~", "^≈", "≈^"), ("≈  ~  ", " ~  ≈ ", "~  ≈  ")),
}
_STONES = (colours.WALL, "#5e5a60", colours.WALL, "#55525a", colours.WALL)


def _grain(square: Square) -> int:
    """Return a number that looks random, and is always the same for a square."""
    return (square[0] * 73856093 ^ square[1] * 19349663) >> 5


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
        self.from_afar = HalfBlocks(
            self.floor, self.gone, self.routes, self.room_tints, self.before, self.glow
        )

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
        colour = colour_of_change(old, glyph)
        return "##" if glyph in SOLID else "..", colour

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
            ground = blend(ground, VAULT_TINT, 0.14)
        if room and (tint := self.room_tints.get(room.id)):
            ground = blend(ground, tint, 0.08)
        return ground

    def cells(self, zoom: Zoom, row: int, start: int, end: int) -> list[Cell]:
        """Return the cells of a row of the picture, between two columns."""
        if zoom.rows:
            return [self.cell(zoom, column, row) for column in range(start, end)]
        return self.from_afar.cells(zoom.shrink, row, start, end)

    def _cell(self, zoom: Zoom, column: int, row: int) -> Cell:
        if not zoom.rows:
            return self.from_afar.cell(zoom.shrink, column, row)
        text, colour, ground = self.look(zoom.square_of(column, row))
        if zoom.rows > 1:
            is_pattern = text[0] == text[1]
            usual = (text * 3,) * 3 if is_pattern else ("      ", f"  {text}  ", "      ")
            text = _CLOSE_UP.get(text, usual)[row % 3]
        return text[column % len(text)], text_style(colour, ground)
