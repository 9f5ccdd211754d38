"""The vault's squares, with a cursor and a brush."""

from collections.abc import Callable, Iterable, Sequence
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region

from delvewright.core.geometry import Square, line
from delvewright.core.problems import InputError
from delvewright.ui import colours
from delvewright.ui.grid import Cell, Grid
from delvewright.ui.keys import act_at_once
from delvewright.ui.vault.looks import look_of
from delvewright.workspace.desk import Entry

_LEFT_BUTTON, _RIGHT_BUTTON = 1, 3
_NO_MAP = "This vault draws no map."


class Canvas(Grid):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "move(-1, 0)", show=False),
        Binding("right", "move(1, 0)", show=False),
        Binding("up", "move(0, -1)", show=False),
        Binding("down", "move(0, 1)", show=False),
        Binding("home", "move(-1000000, 0)", show=False),
        Binding("end", "move(1000000, 0)", show=False),
        Binding("enter", "paint", show=False),
    ]

    def __init__(self, entry: Entry, on_change: Callable[[bool], None]) -> None:
        """`on_change` is told whether squares changed, or only the cursor or the brush."""
        super().__init__()
        self.entry, self._on_change = entry, on_change
        self.cursor: Square = (0, 0)
        self.brush: str | None = None
        self.refusal = ""
        """Why the last glyph could not be painted."""
        self._stroke: object = None
        self._stroke_end: Square = (0, 0)

    def open(self, entry: Entry, cursor: Square = (0, 0)) -> None:
        if entry.vault.dialect != self.entry.vault.dialect:
            self.brush = None
        self.entry, vault = entry, entry.vault
        self.set_extent(*((vault.width, vault.height) if vault.width else (len(_NO_MAP), 1)))
        self.move_to(cursor)

    def cells(self, row: int, start: int, end: int) -> Sequence[Cell]:
        vault = self.entry.vault
        if not vault.width:
            return [
                (char, colours.ink(colours.MUTED, colours.NIGHT)) for char in _NO_MAP[start:end]
            ]
        cells = [look_of(glyph, vault.legend[glyph].kind) for glyph in vault.rows[row][start:end]]
        column, cursor_row = self.cursor
        if row == cursor_row and start <= column < end:
            colour = colours.PARTY if self.has_focus else colours.MUTED
            style = colours.ink(colour, colours.NIGHT, bold=True, reverse=True)
            cells[column - start] = cells[column - start][0], style
        return cells

    def _is_on_map(self, square: Square) -> bool:
        vault = self.entry.vault
        return 0 <= square[0] < vault.width and 0 <= square[1] < vault.height

    def move_to(self, square: Square) -> None:
        vault = self.entry.vault
        self.refresh_row(self.cursor[1])
        self.cursor = (
            max(0, min(vault.width - 1, square[0])),
            max(0, min(vault.height - 1, square[1])),
        )
        self.refusal = ""
        self.refresh_row(self.cursor[1])
        self.on_resize()
        self._on_change(False)

    def on_resize(self) -> None:
        if self.size.area:
            self.scroll_to_region(
                Region(*self.cursor, 1, 1), animate=False, immediate=True, force=True
            )

    def take_brush(self, glyph: str | None) -> None:
        self.brush, self.refusal = glyph, ""
        self._on_change(False)

    def paint(self, squares: Iterable[Square], glyph: str) -> None:
        document, place = self.entry
        inside = list(filter(self._is_on_map, squares))
        try:
            changed = document.paint(place, inside, glyph, self._stroke)
        except InputError as error:
            changed, self.refusal = False, error.problems[0].message
        else:
            self.brush, self.refusal = glyph if inside else self.brush, ""
        if changed and self.entry.vault.width != self.virtual_size.width:
            self.open(self.entry, self.cursor)  # A blank at the end of the longest row narrows it.
        for row in {row for _, row in inside}:
            self.refresh_row(row)
        self._on_change(changed)

    def action_move(self, across: int, down: int) -> None:
        self.move_to((self.cursor[0] + across, self.cursor[1] + down))

    def action_paint(self) -> None:
        if self.brush:
            self.paint([self.cursor], self.brush)

    async def on_key(self, event: events.Key) -> None:
        if event.is_printable and event.character:
            event.stop()
            self.paint([self.cursor], event.character)
        else:
            await act_at_once(self, event)

    def on_paste(self, event: events.Paste) -> None:
        if len(event.text) == 1:  # How some input methods type.
            self.paint([self.cursor], event.text)
        else:
            self.refusal = "pasting is not supported: type a glyph, or drag with a brush"
            self._on_change(False)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        column, row = self.cell_under(event)
        if not self._is_on_map(square := (column, row)):
            return
        self.move_to(square)
        if event.button == _RIGHT_BUTTON:
            self.take_brush(self.entry.vault.rows[row][column])
        elif event.button == _LEFT_BUTTON and self.brush:
            self._stroke, self._stroke_end = object(), square
            self.capture_mouse()
            self.paint([square], self.brush)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._stroke is None or not self.brush:
            return
        if not event.button:  # The button came up outside the terminal.
            self.on_mouse_up()
            return
        column, row = self.cell_under(event)
        start, self._stroke_end = self._stroke_end, (column, row)
        self.move_to(self._stroke_end)
        self.paint(line(start, self._stroke_end), self.brush)

    def on_mouse_up(self) -> None:
        self._stroke = None
        self.release_mouse()
