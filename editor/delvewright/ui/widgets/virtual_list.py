"""Shows a list and draws only the rows in view, so that thousands cost no more than ten."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from rich.segment import Segment
from rich.style import Style
from textual import events, on
from textual.binding import Binding, BindingType
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from delvewright.core.text import printable
from delvewright.ui.theme import colours
from delvewright.ui.widgets.textual_internals import set_virtual_size

T = TypeVar("T")
TextRun = str | tuple[str, Style]
"""A plain text, or a text and its style."""


class _Row(NamedTuple):
    runs: tuple[TextRun, ...]
    has_cursor: bool


class VirtualList(ScrollView, Generic[T], can_focus=True, inherit_bindings=False):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("home", "move(-1000000000)", show=False),
        Binding("end", "move(1000000000)", show=False),
        Binding("enter", "move(0, True)", show=False),
    ]

    @dataclass
    class Picked(Message):
        """Reports a move to a row. A click or enter also sets `confirmed`."""

        rows: ScrollView
        index: int
        item: Any
        """The item as it was then, since the list may have changed by the time this arrives."""
        confirmed: bool
        column: int = 0

        @property
        def control(self) -> ScrollView:
            return self.rows

    def __init__(self, draw: Callable[[T, int], Sequence[TextRun]], empty: str, id: str) -> None:
        """Take a function that draws an item in a width, and the text of an empty list."""
        super().__init__(id=id)
        self._draw_row = draw
        self.empty = empty
        self.items: Sequence[T] = ()
        self.cursor: int | None = None
        self._ground = Style.null()
        self._width = 0
        self._drawn: dict[int, _Row] = {}

    def show(self, items: Sequence[T], cursor: int | None = None) -> None:
        self.items = items
        self.cursor = cursor
        set_virtual_size(self, Size(0, len(items)))
        self.refresh_changed()
        self._reveal_cursor()

    def refresh_changed(self) -> None:
        """Redraw only the rows that differ. Comparing a row costs far less than drawing it."""
        width = self.scrollable_content_region.width
        top = self.scroll_offset.y
        for y in range(self.size.height):
            if self._drawn.get(y) != self._row(top + y, width):
                self.refresh_line(top + y)

    def _row(self, index: int, width: int) -> _Row:
        runs: Sequence[TextRun] = [(self.empty, colours.MUTED_TEXT)] if index == 0 else []
        if index < len(self.items):
            runs = self._draw_row(self.items[index], width)
        return _Row(tuple(runs), index == self.cursor)

    @on(events.Resize)
    def _reveal_cursor(self) -> None:
        if self.cursor is not None and self.size.height:
            row = Region(0, self.cursor, 1, 1)
            self.scroll_to_region(row, animate=False, immediate=True, force=True)

    def action_move(self, rows: int, confirmed: bool = False) -> None:
        if self.items:
            start = -1 if self.cursor is None and rows > 0 else self.cursor or 0
            self._pick(max(0, min(len(self.items) - 1, start + rows)), confirmed)

    def _pick(self, index: int, confirmed: bool, column: int = 0) -> None:
        self.show(self.items, index)
        self.post_message(self.Picked(self, index, self.items[index], confirmed, column))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (index := offset.y + self.scroll_offset.y) < len(self.items):
            self._pick(index, confirmed=True, column=offset.x)

    def render_lines(self, crop: Region) -> list[Strip]:
        # Both are slow to ask for at every line.
        self._ground = self.rich_style
        self._width = self.scrollable_content_region.width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width = self._width
        ground = self._ground
        row = self._drawn[y] = self._row(y + self.scroll_offset.y, width)
        styled = [(run, Style.null()) if isinstance(run, str) else run for run in row.runs]
        if row.has_cursor:
            colour = colours.TORCH if self.has_focus else colours.MUTED
            ground = colours.text_style(colour, colours.NIGHT, reverse=True)
            styled = [(text, ground) for text, _ in styled]
        strip = Strip(Segment(printable(text), ground + style) for text, style in styled)
        if strip.cell_length > width > 0:
            strip = Strip([*strip.crop(0, width - 1), Segment("…", ground)])
        return strip.crop_extend(0, width, ground)
