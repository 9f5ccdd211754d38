"""How a vault's glyphs are coloured: by what they mean, in whatever game."""

from functools import cache

from rich.cells import cell_len

from delvewright.core.text import STAND_IN
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import text_style
from delvewright.ui.widgets.grid import Cell
from delvewright.vault.legend import Kind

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


@cache
def look_of(glyph: str, kind: Kind) -> Cell:
    """A glyph that is not one column wide has a stand-in on screen, and stays in the file."""
    return glyph if glyph.isprintable() and cell_len(glyph) == 1 else STAND_IN, _STYLES[kind]


_DOUBLED = (Kind.WALL, Kind.HARD_WALL, Kind.GLASS, Kind.WATER, Kind.LAVA)


def widened(cell: Cell, kind: Kind, width: int) -> list[Cell]:
    """Two cells look square. What fills a square is drawn in both."""
    return [cell] if width == 1 else [cell, (cell[0] if kind in _DOUBLED else " ", cell[1])]
