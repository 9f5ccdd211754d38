"""A line of time, with marks on it, that can be clicked and dragged."""

from collections.abc import Iterable
from dataclasses import dataclass

from rich.segment import Segment
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import text_style

Mark = tuple[int, str, str]
"""A place, a sign and a colour. A later one covers an earlier."""


class Scrubber(Widget):
    ALLOW_SELECT = False

    @dataclass
    class Scrubbed(Message):
        place: int

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._length, self._is_held = 1, False
        self._cells: list[tuple[str, str]] = []
        self._place_of_mark: dict[int, int] = {}

    def show(self, place: int, known: int, length: int, marks: Iterable[Mark] = ()) -> None:
        """What lies beyond `known` has not happened yet. Its scale holds still during a drag."""
        self._length = self._length if self._is_held else max(1, length)
        width = self.size.width

        def column_of(place: int) -> int:
            return round(min(place, self._length) * max(0, width - 1) / self._length)

        here, known = column_of(place), column_of(known)
        cells = [("━", colours.TORCH)] * here + [("─", colours.MUTED)] * (known + 1 - here)
        cells += [("┄", colours.GRIT)] * (width - len(cells))
        self._place_of_mark = {}
        for at, sign, colour in marks:
            cells[column := column_of(at)] = sign, colour
            self._place_of_mark[column] = at
        cells[here] = "●", colours.PARTY
        if cells != self._cells:
            self._cells = cells
            self.refresh()

    def render_line(self, y: int) -> Strip:
        segments = (
            Segment(sign, text_style(colour, colours.NIGHT)) for sign, colour in self._cells
        )
        return (
            Strip(segments)
            .simplify()
            .crop_extend(0, self.size.width, text_style(None, colours.NIGHT))
        )

    def _scrub(self, event: events.MouseEvent, snaps: bool) -> None:
        last = max(1, self.size.width - 1)
        column = max(0, min(last, event.screen_x - self.content_region.x))
        place = round(column * self._length / last)
        self.post_message(self.Scrubbed(self._place_of_mark.get(column, place) if snaps else place))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._is_held = True
        self.capture_mouse()
        self._scrub(event, snaps=True)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._is_held and event.button:
            self._scrub(event, snaps=False)

    def on_mouse_up(self) -> None:
        self._is_held = False
        self.release_mouse()
