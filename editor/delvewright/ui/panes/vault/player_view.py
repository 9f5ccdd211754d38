"""Draws a roll as its player would see it, and works out what is in sight from a square."""

from collections.abc import Callable, Sequence

from delvewright.core.geometry import Square, line
from delvewright.ui.panes.vault.glyph_cells import GlyphLook, glyph_cell
from delvewright.ui.theme.colours import NIGHT, text_style
from delvewright.vault.guide import MonsterFacts
from delvewright.vault.rolling.roll import RolledSquare
from delvewright.vault.tiles import DOORS, TRANSPARENT, WALKABLE, Kind, T, Tile, define, meaning_of

RolledRows = Sequence[Sequence[RolledSquare]]
_TERRAIN_GLYPHS = {
    **dict.fromkeys((T.FLOOR, T.EXIT), "."),
    **dict.fromkeys(DOORS, "+"),
    **dict.fromkeys((T.SHALLOW_WATER, T.DEEP_WATER, T.LAVA), "~"),
    **dict.fromkeys((T.STAIRS_UP, T.HATCH_UP), "<"),
    **dict.fromkeys((T.STAIRS_DOWN, T.HATCH_DOWN), ">"),
    **dict.fromkeys((T.PORTAL, T.ARCH), "∩"),
    **dict.fromkeys((T.RUBBLE, T.LOOSE_RUBBLE), ":"),
    **dict.fromkeys((T.STATUE, T.COLUMN), "8"),
    **dict.fromkeys((T.CHASM, T.OUTSIDE), " "),
    T.SECRET_DOOR: "#",
    T.LEDGE: "_",
    T.TREE: "♣",
    T.FEATURE: "_",
}
_ITEM_GLYPHS = {"gold": "$", "potion": "!", "scroll": "?", "ring": "=", "amulet": '"', "wand": "/"}
_TERMINAL_COLOURS = {
    "blue": "#4a6cf0",
    "green": "#2fa84f",
    "cyan": "#2fb0b0",
    "red": "#d0342c",
    "magenta": "#b84ab8",
    "brown": "#b5772b",
    "lightgrey": "#bdbdbd",
    "lightgray": "#bdbdbd",
    "darkgrey": "#7a7a7a",
    "lightblue": "#7fa5ff",
    "lightgreen": "#6fe87f",
    "lightcyan": "#7ff0f0",
    "lightred": "#ff7a6b",
    "lightmagenta": "#ff8aff",
    "yellow": "#ffe94a",
    "white": "#ffffff",
}


def as_the_player_sees(
    cells: RolledRows, facts_of: Callable[[str], MonsterFacts | None]
) -> list[list[GlyphLook]]:
    known = {tile: _look(tile, facts_of) for tile in {tile for row in cells for _, tile, _ in row}}
    return [[known[tile] for _, tile, _ in row] for row in cells]


def _look(tile: Tile, facts_of: Callable[[str], MonsterFacts | None]) -> GlyphLook:
    if tile.terrain is T.SECRET_DOOR:
        tile = Tile(T.WALL)
    tile = tile._replace(terrain=T.FLOOR) if tile.terrain is T.EXIT else tile
    kind = meaning_of(define("", tile._replace(glyph=None))).kind
    if tile.monster:
        facts = facts_of(tile.monster)
        glyph, style = glyph_cell(facts.glyph or facts.name[0] if facts else "M", Kind.MONSTER)
        colour = _TERMINAL_COLOURS.get(facts.colour or "") if facts else None
        return (glyph, text_style(colour, NIGHT, bold=True) if colour else style), kind
    glyph = _TERRAIN_GLYPHS.get(tile.terrain, "#")
    if tile.items and glyph == ".":
        words = tile.items[0].split()
        glyph = next((_ITEM_GLYPHS[word] for word in words if word in _ITEM_GLYPHS), "*")
    elif tile.trap:
        glyph = "^"
    return glyph_cell(glyph, kind), kind


def squares_in_sight(cells: RolledRows, eye: Square, reach: int) -> set[Square]:
    """Return the squares to which a straight line is clear, either way. Doors are shut."""
    clear = {
        (column, row)
        for row, own in enumerate(cells)
        for column, (_, tile, _) in enumerate(own)
        if tile.terrain in TRANSPARENT or tile.terrain is T.OUTSIDE
    }
    rows = range(max(0, eye[1] - reach), min(len(cells), eye[1] + reach + 1))
    columns = range(max(0, eye[0] - reach), min(len(cells[0]), eye[0] + reach + 1))

    def is_seen(square: Square) -> bool:
        ways = (line(eye, square), line(square, eye))
        return any(clear.issuperset(set(way) - {eye, square}) for way in ways)

    return set(filter(is_seen, ((column, row) for row in rows for column in columns)))


def way_in(cells: RolledRows) -> Square | None:
    """Return an exit, or else the open square that is nearest to the edge."""

    def remoteness(square: Square) -> tuple[bool, int]:
        column, row = square
        to_edge = min(column, row, len(cells[0]) - 1 - column, len(cells) - 1 - row)
        return cells[row][column][1].terrain is not T.EXIT, to_edge

    squares = ((column, row) for row, own in enumerate(cells) for column in range(len(own)))
    walkable = (at for at in squares if cells[at[1]][at[0]][1].terrain in WALKABLE)
    return min(walkable, key=remoteness, default=None)
