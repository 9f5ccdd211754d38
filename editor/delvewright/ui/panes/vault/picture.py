"""A roll as cells of the screen, and the grid that shows it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from delvewright.ui.panes.vault.looks import look_of
from delvewright.ui.widgets.grid import Cell, Grid
from delvewright.vault.legend import Kind, meaning_of
from delvewright.vault.tiles import Tile, define

if TYPE_CHECKING:
    from delvewright.vault.rolling.roller import Cell as Rolled

Picture = Sequence[Sequence[Cell]]
Looks = Sequence[Sequence[tuple[Cell, Kind]]]


def looks_of(cells: Sequence[Sequence[Rolled]]) -> list[list[tuple[Cell, Kind]]]:
    """A glyph whose roll came to nothing is drawn as the floor that it is."""
    known: dict[tuple[str, Tile], tuple[Cell, Kind]] = {}
    for glyph, tile in {(glyph, tile) for row in cells for glyph, tile, _ in row}:
        kind = meaning_of(define("", tile._replace(glyph=None))).kind
        known[glyph, tile] = look_of("." if kind is Kind.FLOOR else tile.glyph or glyph, kind), kind
    return [[known[glyph, tile] for glyph, tile, _ in row] for row in cells]


class PictureGrid(Grid):
    picture: Picture = ()

    def show(self, picture: Picture) -> None:
        self.picture = picture
        self.set_extent(max(map(len, picture), default=0), len(picture))

    def cells(self, row: int, start: int, end: int) -> Sequence[Cell]:
        return self.picture[row][start:end]
