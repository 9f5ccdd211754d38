"""Collects the text, tints and lines that are drawn over the terrain."""

import math
from collections.abc import Iterable, Mapping
from functools import lru_cache

from delvewright.core.geometry import Square, line
from delvewright.core.space import Point
from delvewright.ui.map.terrain import TerrainLayer
from delvewright.ui.map.zoom import Position, Zoom
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import blend, text_style
from delvewright.ui.widgets.grid import Cell

_STROKES = "╌╲╎╱"  # noqa: RUF001
_TINT_SHARE = 0.13


class Marks:
    """Holds the marked cells, by row and column of the picture."""

    def __init__(self, terrain: TerrainLayer, zoom: Zoom) -> None:
        self.terrain = terrain
        self.zoom = zoom
        self.rows: dict[int, dict[int, Cell]] = {}

    def write(
        self, cell: Position, text: str, colour: str, ground: str | None = None, **attributes: bool
    ) -> None:
        """Write text from a cell. With no `ground`, it keeps the background that is there."""
        column, row = cell
        marks = self.rows.setdefault(row, {})
        for x, char in enumerate(text, column):
            marks[x] = char, text_style(colour, ground or self._ground(x, row), **attributes)

    def cell(self, column: int, row: int) -> Cell:
        """Return what shows in a cell: its mark, or else the terrain."""
        return self.rows.get(row, {}).get(column) or self.terrain.cell(self.zoom, column, row)

    def _ground(self, column: int, row: int) -> str:
        if (mark := self.rows[row].get(column)) and mark[1].bgcolor and not mark[1].reverse:
            return mark[1].bgcolor.name
        return self.terrain.look(self.zoom.square_of(column, row)).ground

    def put(
        self, square: Square, text: str, colour: str, ground: str | None = None, **attributes: bool
    ) -> None:
        """Write two characters in the middle of a square, or the first on a half block."""
        column, row = self.zoom.cell_of(square)
        margin = max(0, self.zoom.rows - 1)
        shown = text if self.zoom.rows else text[0]
        self.write((column + margin, row + margin // 2), shown, colour, ground, **attributes)

    def tint_squares(self, tints: Mapping[Square, str], share: float = _TINT_SHARE) -> None:
        """Tint whole squares, and keep what the terrain draws on them."""
        zoom = self.zoom
        for square, tint in tints.items():
            left, top = zoom.cell_of(square)
            for row in range(top, top + max(1, zoom.rows)):
                marks = self.rows.setdefault(row, {})
                for column in range(left, left + max(1, 2 * zoom.rows)):
                    cell = self.cell(column, row)
                    marks[column] = _tinted(cell, tint, share, is_block=not zoom.rows)

    def trace(self, points: Iterable[Point], sign: str, colour: str) -> None:
        """Write a sign at each point. Half blocks have no room for any."""
        if self.zoom.rows:
            for point in points:
                self.write(self.zoom.cell_at(point), sign, colour, bold=True)

    def link(self, start: Point, end: Point, colour: str) -> None:
        """Draw a dashed line. Unless it is level, it has one stroke on each row."""
        angle = math.atan2(end[1] - start[1], end[0] - start[0])
        stroke = _STROKES[round(angle / (math.pi / 4)) % 4] if self.zoom.rows else "·"
        rows = set()
        for cell in line(self.zoom.cell_at(start), self.zoom.cell_at(end)):
            if stroke == _STROKES[0] or cell[1] not in rows:
                self.write(cell, stroke, colour)
            rows.add(cell[1])

    def outline(self, square: Square) -> None:
        """Draw a cursor on a square, without hiding what is there."""
        left, top = self.zoom.cell_of(square)
        if self.zoom.rows > 1:
            for across, down, corner in ((0, 0, "┌"), (5, 0, "┐"), (0, 2, "└"), (5, 2, "┘")):
                self.write((left + across, top + down), corner, colours.PARTY, bold=True)
            return
        for column in range(left, left + 1 + self.zoom.rows):
            char = self.cell(column, top)[0] if self.zoom.rows else "+"
            self.write((column, top), char, colours.PARTY, colours.NIGHT, bold=True, reverse=True)


@lru_cache(maxsize=4096)
def _tinted(cell: Cell, tint: str, share: float, is_block: bool) -> Cell:
    char, style = cell
    colour = style.color.name if style.color else colours.ROCK
    ground = style.bgcolor.name if style.bgcolor else colours.ROCK
    if is_block:
        lower = ground if ground == colours.ROCK else blend(ground, tint, 2 * share)
        return char, text_style(blend(colour, tint, 2 * share), lower)
    return char, text_style(colour, blend(ground, tint, share))
