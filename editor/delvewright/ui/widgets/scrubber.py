"""Shows a bar of time, with marks on it, that can be clicked and dragged."""

from collections.abc import Callable, Iterable

from rich.segment import Segment
from textual import events
from textual.strip import Strip
from textual.widget import Widget

from delvewright.ui.theme import colours

TimeMark = tuple[int, str, str]
"""A position, a sign and a colour. A later mark covers an earlier one."""


class Scrubber(Widget):
    ALLOW_SELECT = False

    def __init__(self, go_to: Callable[[int], object]) -> None:
        super().__init__()
        self._go_to = go_to
        self._length = 1
        self._cells: list[tuple[str, str]] = []
        self._mark_at: dict[int, int] = {}

    def show(self, now: int, known: int, length: int, marks: Iterable[TimeMark] = ()) -> None:
        """Draw the bar, dotted beyond `known`, where nothing has happened yet."""
        if self.app.mouse_captured is not self:  # The scale holds still during a drag.
            self._length = max(1, length)
        width = self.size.width

        def column_of(position: int) -> int:
            return round(min(position, self._length) * max(0, width - 1) / self._length)

        here = column_of(now)
        cells = [("━", colours.TORCH)] * here
        cells += [("─", colours.MUTED)] * (column_of(known) + 1 - here)
        cells += [("┄", colours.GRIT)] * (width - len(cells))
        self._mark_at = {}
        for position, sign, colour in marks:
            cells[column_of(position)] = sign, colour
            self._mark_at[column_of(position)] = position
        cells[here] = "●", colours.PARTY
        if cells != self._cells:
            self._cells = cells
            self.refresh()

    def render_line(self, y: int) -> Strip:
        ground = colours.text_style(on=colours.NIGHT)
        segments = (Segment(sign, colours.text_style(colour)) for sign, colour in self._cells)
        return Strip(segments).simplify().crop_extend(0, self.size.width, None).apply_style(ground)

    def _scrub(self, event: events.MouseEvent, snaps: bool) -> None:
        last = max(1, self.size.width - 1)
        column = max(0, min(last, event.screen_x - self.content_region.x))
        position = round(column * self._length / last)
        if snaps:
            position = self._mark_at.get(column, position)
        self._go_to(position)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self.capture_mouse()
        self._scrub(event, snaps=True)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self and event.button:
            self._scrub(event, snaps=False)

    def on_mouse_up(self) -> None:
        self.release_mouse()
