"""Plots two figures of many floors against each other, and lets the user choose a floor."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from delvewright.analysis.figures import stat_called
from delvewright.analysis.sweep import SweepGroup
from delvewright.analysis.variations import label_of
from delvewright.core.text import printable
from delvewright.dungeon.colours import NO_FACTION
from delvewright.ui.map.zoom import Position
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import text_style
from delvewright.ui.widgets.grid import Cell, PictureGrid

_GROUP_COLOURS = (colours.FACTIONS[1], colours.FACTIONS[0], NO_FACTION, colours.POISON)
_MARGIN = 8
"""The columns of the upright axis and its labels."""
_ROWS_OF_WORDS = 4
_PASSES = "✓"


class Point(NamedTuple):
    group: SweepGroup
    seed: int
    x: float
    y: float

    @property
    def passes(self) -> bool:
        return bool(self.group.want and self.seed in self.group.want.seeds)


class ScatterPlot(PictureGrid):
    """Shows how many floors share each spot. The arrows go from one spot to the next."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "move(-1, 0)", show=False),
        Binding("right", "move(1, 0)", show=False),
        Binding("up", "move(0, -1)", show=False),
        Binding("down", "move(0, 1)", show=False),
        Binding("enter", "choose", show=False),
    ]

    @dataclass
    class Picked(Message):
        points: Sequence[Point]
        """The floors at the cursor. Those that meet the wants come first."""
        confirmed: bool

    def __init__(self) -> None:
        super().__init__("scatter")
        self._groups: Sequence[SweepGroup] = ()
        self._names = "", ""
        self._spots: dict[Position, list[Point]] = {}
        self._cursor: Position | None = None

    def plot(self, groups: Sequence[SweepGroup], across: str, up: str) -> None:
        self._groups = groups
        self._names = across, up
        self._cursor = None
        self.on_resize()

    def _points(self) -> list[Point]:
        points: list[Point] = []
        for group in self._groups:
            xs, ys = map(group.samples, self._names)
            points += (Point(group, seed, x, ys[seed]) for seed, x in xs.items() if seed in ys)
        return sorted(points, key=lambda point: not point.passes)

    def on_resize(self) -> None:
        width, height = self.size
        if width <= 2 * _MARGIN or height <= _ROWS_OF_WORDS + 1:
            return
        points = self._points()
        ground = text_style(colours.MUTED, colours.NIGHT)
        self._rows: list[list[Cell]] = [[(" ", ground)] * width for _ in range(height)]
        self._spots = defaultdict(list)
        if not points:
            self._write((0, 0), "No floor has both figures.")
            self.show(self._rows)
            return
        xs, ys = [point.x for point in points], [point.y for point in points]
        x_range, y_range = (min(xs), max(xs)), (min(ys), max(ys))
        bottom = height - _ROWS_OF_WORDS
        for point in points:
            column = _MARGIN + 1 + round(_share(point.x, *x_range) * (width - _MARGIN - 3))
            row = bottom - round(_share(point.y, *y_range) * (bottom - 1))
            self._spots[column, row].append(point)
        self._draw_axes(x_range, y_range, bottom)
        self._draw_key()
        self._draw_spots()
        if self.has_focus:
            self._go_to(self._cursor)

    def _write(self, at: Position, text: str, colour: str = colours.MUTED, **style: bool) -> None:
        row = self._rows[at[1]]
        for column, char in zip(range(max(0, at[0]), len(row)), printable(text), strict=False):
            row[column] = char, text_style(colour, colours.NIGHT, **style)

    def _draw_axes(
        self, x_range: tuple[float, float], y_range: tuple[float, float], bottom: int
    ) -> None:
        across, up = map(stat_called, self._names)
        width = self.size.width
        self._write((0, 0), f"↑ {up.label}", colours.TEXT, bold=True)
        for row in range(1, bottom + 1):
            self._write((_MARGIN - 1, row), "│", colours.GRIT)
        for row, value in zip((bottom, 1), y_range, strict=True):
            self._write((0, row), up.format(value).rjust(_MARGIN - 2))
        self._write((_MARGIN - 1, bottom + 1), "└".ljust(width, "─"), colours.GRIT)
        least, most = map(across.format, x_range)
        title = f"{across.label} →"
        self._write((_MARGIN + 1, bottom + 2), least)
        self._write((width - 1 - len(most), bottom + 2), most)
        self._write(
            ((width + _MARGIN - len(title)) // 2, bottom + 2), title, colours.TEXT, bold=True
        )

    def _draw_key(self) -> None:
        entries = [("● 1 floor, 2-9, # more", colours.MUTED)]
        if self._groups[0].want:
            entries.append((f"{_PASSES} meets the wants", colours.GOOD))
        if len(self._groups) > 1:
            entries += ((label_of(group.set), self._colour_of(group)) for group in self._groups)
        column = 0
        for text, colour in entries:
            self._write((column, len(self._rows) - 1), text, colour)
            column += len(text) + 2

    def _colour_of(self, group: SweepGroup) -> str:
        index = next(index for index, each in enumerate(self._groups) if each is group)
        return _GROUP_COLOURS[index % len(_GROUP_COLOURS)]

    def _draw_spots(self) -> None:
        if self._cursor not in self._spots:
            self._cursor = next(iter(self._spots), None)
        self._rows = [list(row) for row in self._rows]
        for at, points in self._spots.items():
            sign = "●" if len(points) == 1 else str(len(points)) if len(points) < 10 else "#"
            is_mixed = any(point.group is not points[0].group for point in points)
            colour = colours.TEXT if is_mixed else self._colour_of(points[0].group)
            if points[0].passes:
                sign = _PASSES
                colour = colours.GOOD
            self._write(at, sign, colour, bold=True, reverse=self.has_focus and at == self._cursor)
        self.show(self._rows)

    def _go_to(self, at: Position | None, confirmed: bool = False) -> None:
        if at in self._spots:
            self._cursor = at
            self._draw_spots()
            self.post_message(self.Picked(self._spots[at], confirmed))

    def on_focus(self) -> None:
        self.call_later(self._go_to, self._cursor)

    def action_move(self, across: int, down: int) -> None:
        """Go to the nearest spot that lies that way. A cell is twice as high as it is wide."""
        column, row = self._cursor or (0, 0)

        def distance(at: Position) -> int:
            sideways, upright = abs(at[0] - column), 2 * abs(at[1] - row)
            return sideways + 3 * upright if across else 3 * sideways + upright

        ahead = [at for at in self._spots if (at[0] - column) * across + (at[1] - row) * down > 0]
        self._go_to(min(ahead, key=distance, default=None))

    def action_choose(self) -> None:
        self._go_to(self._cursor, confirmed=True)

    def on_click(self, event: events.Click) -> None:
        column, row = self.cell_under(event)
        near = ((column + aside, row) for aside in (0, -1, 1))
        self._go_to(next((at for at in near if at in self._spots), None), confirmed=True)


def _share(value: float, least: float, most: float) -> float:
    return (value - least) / (most - least) if most > least else 0.5
