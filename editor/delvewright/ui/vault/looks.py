"""How a vault's glyphs are coloured: by what they mean, in whatever game."""

from functools import cache

from rich.cells import cell_len

from delvewright.core.text import STAND_IN
from delvewright.ui import colours
from delvewright.ui.colours import ink
from delvewright.ui.grid import Cell
from delvewright.vault.legend import Kind

_LIT = "#38342f"
_STYLES = {
    Kind.OUTSIDE: ink(colours.MUTED, colours.PANEL),
    Kind.FLOOR: ink("#a39a8a", _LIT),
    Kind.WALL: ink("#a9805a", "#201a17"),
    Kind.HARD_WALL: ink("#8d8aa0", "#1e1c26"),
    Kind.GLASS: ink("#8fe0e0", "#1c3038"),
    Kind.DOOR: ink(colours.WOOD, "#54391c", bold=True),
    Kind.ENTRANCE: ink(colours.PARTY, "#3d5a38", bold=True),
    Kind.STAIRS: ink(colours.PARTY, _LIT, bold=True),
    Kind.WATER: ink("#9fd3ff", colours.WATER),
    Kind.LAVA: ink("#ffd27a", "#8a2a12"),
    Kind.PLANT: ink(colours.GOOD, "#1d2f1c"),
    Kind.FEATURE: ink("#8fe0c8", _LIT, bold=True),
    Kind.TRAP: ink("#f08ae0", _LIT, bold=True),
    Kind.ITEM: ink("#ffe066", _LIT, bold=True),
    Kind.MONSTER: ink(colours.DANGER, _LIT, bold=True),
    Kind.RANDOM: ink("#bfa6ff", _LIT, bold=True),
    Kind.UNKNOWN: ink(colours.TEXT, _LIT),
}


@cache
def look_of(glyph: str, kind: Kind) -> Cell:
    """A glyph that is not one column wide has a stand-in on screen, and stays in the file."""
    return glyph if glyph.isprintable() and cell_len(glyph) == 1 else STAND_IN, _STYLES[kind]


_DOUBLED = (Kind.WALL, Kind.HARD_WALL, Kind.GLASS, Kind.WATER, Kind.LAVA)


def widened(cell: Cell, kind: Kind, width: int) -> list[Cell]:
    """Two cells look square. What fills a square is drawn in both."""
    return [cell] if width == 1 else [cell, (cell[0] if kind in _DOUBLED else " ", cell[1])]
