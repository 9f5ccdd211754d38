"""What is drawn over the terrain."""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache

from delvewright.core.geometry import Square, line
from delvewright.core.space import Point
from delvewright.ui.map.terrain import TerrainLayer
from delvewright.ui.map.zoom import Zoom
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import blend, text_style
from delvewright.ui.widgets.grid import Cell

_STROKES = "╌╲╎╱"  # noqa: RUF001
_WASH = 0.17


class Marks:
    """By row and column of the screen."""

    def __init__(self, terrain: TerrainLayer, zoom: Zoom) -> None:
        self.terrain, self.zoom = terrain, zoom
        self.rows: dict[int, dict[int, Cell]] = {}

    def write(
        self,
        cell: tuple[int, int],
        text: str,
        colour: str,
        ground: str | None = None,
        **manner: bool,
    ) -> None:
        """On whatever ground is there already, if none is given."""
        column, row = cell
        marks = self.rows.setdefault(row, {})
        for place, char in enumerate(text, column):
            marks[place] = char, text_style(colour, ground or self._ground(place, row), **manner)

    def _ground(self, column: int, row: int) -> str:
        if (mark := self.rows[row].get(column)) and mark[1].bgcolor and not mark[1].reverse:
            return mark[1].bgcolor.name
        return self.terrain.look(self.zoom.square_of(column, row)).ground

    def put(
        self, square: Square, text: str, colour: str, ground: str | None = None, **manner: bool
    ) -> None:
        """Two characters in the middle of a square, or the first if it is only a block."""
        column, row = self.zoom.cell_of(square)
        margin = max(0, self.zoom.rows - 1)
        shown = text if self.zoom.rows else text[0]
        self.write((column + margin, row + margin // 2), shown, colour, ground, **manner)

    def wash(self, tints: Mapping[Square, str]) -> None:
        """Tints whole squares, and leaves what is drawn on them."""
        zoom = self.zoom
        for square, tint in tints.items():
            left, top = zoom.cell_of(square)
            for row in range(top, top + max(1, zoom.rows)):
                marks = self.rows.setdefault(row, {})
                for column in range(left, left + max(1, 2 * zoom.rows)):
                    marks[column] = _tinted(
                        self.terrain.cell(zoom, column, row), tint, zoom.rows == 0
                    )

    def trace(self, points: Iterable[Point], sign: str, colour: str) -> None:
        for point in points if self.zoom.rows else ():
            self.write(self.zoom.cell_at(point), sign, colour, bold=True)

    def link(self, start: Point, end: Point, colour: str) -> None:
        angle = math.atan2(end[1] - start[1], end[0] - start[0])
        stroke = _STROKES[round(angle / (math.pi / 4)) % 4] if self.zoom.rows else "·"
        rows = set()
        for cell in line(self.zoom.cell_at(start), self.zoom.cell_at(end)):
            if stroke == _STROKES[0] or cell[1] not in rows:
                self.write(cell, stroke, colour)
            rows.add(cell[1])

    def outline(self, square: Square) -> None:
        """A cursor, which hides nothing."""
        left, top = self.zoom.cell_of(square)
        if self.zoom.rows > 1:
            for across, down, corner in ((0, 0, "┌"), (5, 0, "┐"), (0, 2, "└"), (5, 2, "┘")):
                self.write((left + across, top + down), corner, colours.PARTY, bold=True)
            return
        for column in range(left, left + 1 + self.zoom.rows):
            char, _ = self.rows.get(top, {}).get(column) or self.terrain.cell(
                self.zoom, column, top
            )
            self.write(
                (column, top),
                char if self.zoom.rows else "+",
                colours.PARTY,
                colours.NIGHT,
                bold=True,
                reverse=True,
            )


@lru_cache(maxsize=4096)
def _tinted(cell: Cell, tint: str, is_block: bool) -> Cell:
    char, style = cell
    colour, ground = (each.name if each else colours.ROCK for each in (style.color, style.bgcolor))
    if is_block:
        lower = ground if ground == colours.ROCK else blend(ground, tint, 2 * _WASH)
        return char, text_style(blend(colour, tint, 2 * _WASH), lower)
    return char, text_style(colour, blend(ground, tint, _WASH))
