"""Colours the glyphs of a vault or a roll by what they mean, in whatever game."""

from collections.abc import Collection, Sequence
from functools import cache

from rich.cells import cell_len

from delvewright.core.geometry import Square
from delvewright.core.text import REPLACEMENT_CHARACTER
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import text_style
from delvewright.ui.widgets.grid import Cell
from delvewright.vault.tiles import Kind, Tile, define, meaning_of

GlyphLook = tuple[Cell, Kind]
RollCells = Sequence[Sequence[GlyphLook]]
_LIT = "#38342f"
_STYLES = {
    Kind.OUTSIDE: text_style(colours.MUTED, colours.PANEL),
    Kind.FLOOR: text_style("#a39a8a", _LIT),
    Kind.WALL: text_style("#a9805a", "#201a17"),
    Kind.HARD_WALL: text_style("#8d8aa0", "#1e1c26"),
    Kind.GLASS: text_style("#8fe0e0", "#1c3038"),
    Kind.DOOR: text_style(colours.WOOD, "#54391c", bold=True),
    Kind.ENTRANCE: text_style(colours.PARTY, "#3d5a38", bold=True),
    Kind.STAIRS: text_style(colours.PARTY, _LIT, bold=True),
    Kind.WATER: text_style("#9fd3ff", colours.WATER),
    Kind.LAVA: text_style("#ffd27a", "#8a2a12"),
    Kind.PLANT: text_style(colours.GOOD, "#1d2f1c"),
    Kind.FEATURE: text_style("#8fe0c8", _LIT, bold=True),
    Kind.TRAP: text_style("#f08ae0", _LIT, bold=True),
    Kind.ITEM: text_style("#ffe066", _LIT, bold=True),
    Kind.MONSTER: text_style(colours.DANGER, _LIT, bold=True),
    Kind.RANDOM: text_style("#bfa6ff", _LIT, bold=True),
    Kind.UNKNOWN: text_style(colours.TEXT, _LIT),
}
_DOUBLED = (Kind.WALL, Kind.HARD_WALL, Kind.GLASS, Kind.WATER, Kind.LAVA)
"""These fill their square, so a wide square draws them in both of its cells."""


@cache
def glyph_cell(glyph: str, kind: Kind) -> Cell:
    """Return a glyph's cell. One that is not one column wide has a stand-in, on screen only."""
    fits = glyph.isprintable() and cell_len(glyph) == 1
    return glyph if fits else REPLACEMENT_CHARACTER, _STYLES[kind]


def widen_cell(cell: Cell, kind: Kind, width: int) -> list[Cell]:
    """Return a square as one cell, or as two, which look square."""
    glyph, style = cell
    return [cell] if width == 1 else [cell, (glyph if kind in _DOUBLED else " ", style)]


def cells_of_roll(cells: Sequence[Sequence[tuple[str, Tile, object]]]) -> list[list[GlyphLook]]:
    """Return each square's cell and kind. A glyph whose roll came to nothing is drawn as floor."""
    known: dict[tuple[str, Tile], GlyphLook] = {}
    for glyph, tile in {(glyph, tile) for row in cells for glyph, tile, _ in row}:
        kind = meaning_of(define("", tile._replace(glyph=None))).kind
        shown = "." if kind is Kind.FLOOR else tile.glyph or glyph
        known[glyph, tile] = glyph_cell(shown, kind), kind
    return [[known[glyph, tile] for glyph, tile, _ in row] for row in cells]


def dimmed_except(looks: RollCells, lit: Collection[Square]) -> list[list[GlyphLook]]:
    """Return the squares with all but the lit ones in shadow."""
    shadow = text_style("#5a5560", colours.NIGHT)
    return [
        [
            look if (column, row) in lit else ((look[0][0], shadow), look[1])
            for column, look in enumerate(own)
        ]
        for row, own in enumerate(looks)
    ]
