"""The grid that the vault and the floor are both drawn on."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.geometry import Offset, Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from delvewright.ui.theme import colours
from delvewright.ui.widgets.textual_internals import write_to_terminal

Cell = tuple[str, Style]
"""One column of the screen."""


class Grid(ScrollView, can_focus=True, inherit_bindings=False):
    """Draws only the cells in view. A picture smaller than the view is centred in it."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._drawn: dict[int, tuple[int, Sequence[Cell]]] = {}
        self._view = 0, 0, 0

    def cells(self, row: int, start: int, end: int) -> Sequence[Cell]:
        raise NotImplementedError

    def set_extent(self, columns: int, rows: int) -> None:
        self.virtual_size = Size(columns, rows)
        self.refresh_changed()

    def refresh_changed(self) -> None:
        """Comparing a row costs a tenth of drawing it."""
        (left, top), (width, height) = self.origin, self.size
        for y in range(height):
            if self._drawn.get(y) != self._line(left, top + y, width):
                self.refresh_line(y + self.scroll_offset.y)

    def _line(self, left: int, row: int, width: int) -> tuple[int, Sequence[Cell]]:
        if not 0 <= row < self.virtual_size.height:
            return 0, ()
        return left, self.cells(row, max(0, left), min(self.virtual_size.width, left + width))

    @property
    def origin(self) -> Offset:
        """The cell of the picture at the top left of the view; negative where it is centred."""
        view, extent = self.scrollable_content_region.size, self.virtual_size
        margin = Offset(
            max(0, view.width - extent.width) // 2, max(0, view.height - extent.height) // 2
        )
        return self.scroll_offset - margin

    def cell_under(self, event: events.MouseEvent) -> Offset:
        return event.screen_offset - self.content_region.offset + self.origin

    def refresh_row(self, row: int) -> None:
        self.refresh_line(row - self.origin.y + self.scroll_offset.y)

    def show_at_once(self, row: int | None = None) -> None:
        """Writes that row, or all, ahead of the next frame, which draws every widget near it."""
        if not (self.is_mounted and self.screen.is_active and (region := self.region).area):
            return
        crop = region.reset_offset
        if row is not None:
            crop = crop.intersection(Region(0, row - self.origin.y, crop.width, 1))
            self.refresh_row(row)
        write_to_terminal(self, crop)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._view = *self.origin, self.size.width  # Slow to ask for at every line.
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        (left, top, width), ground = self._view, colours.text_style(colours.TEXT, colours.NIGHT)
        left, cells = self._drawn[y] = self._line(left, top + y, width)
        segments = [Segment(" " * -left, ground)] if left < 0 else []
        for style, run in groupby(cells, itemgetter(1)):
            segments.append(Segment("".join(map(itemgetter(0), run)), style))
        return Strip(segments, max(0, -left) + len(cells)).crop_extend(0, width, ground)
