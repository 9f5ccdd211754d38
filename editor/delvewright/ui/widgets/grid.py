"""Draws a scrolling picture of styled cells, for the vault and for the floor."""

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
"""A character one column wide, and its style."""


class Grid(ScrollView, can_focus=True, inherit_bindings=False):
    """Draws only the cells in view. A picture smaller than the view is centred in it."""

    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._drawn: dict[int, tuple[int, Sequence[Cell]]] = {}
        self._viewport = Region()

    def cells(self, row: int, start: int, end: int) -> Sequence[Cell]:
        """Return the cells of a row of the picture, between two columns."""
        raise NotImplementedError

    def set_extent(self, columns: int, rows: int) -> None:
        self.virtual_size = Size(columns, rows)
        self.refresh_changed()

    def refresh_changed(self) -> None:
        """Redraw only the rows that differ. Comparing a row costs a tenth of drawing it."""
        viewport = Region(*self.origin, *self.size)
        for y in range(viewport.height):
            if self._drawn.get(y) != self._line(viewport, y):
                self.refresh_line(y + self.scroll_offset.y)

    def _line(self, viewport: Region, y: int) -> tuple[int, Sequence[Cell]]:
        """Return the picture's column at the left edge, and the cells on a line of the view."""
        row = viewport.y + y
        if not 0 <= row < self.virtual_size.height:
            return 0, ()
        end = min(self.virtual_size.width, viewport.right)
        return viewport.x, self.cells(row, max(0, viewport.x), end)

    @property
    def origin(self) -> Offset:
        """Return the picture's cell at the top left of the view. Centring makes it negative."""
        spare = self.scrollable_content_region.size - self.virtual_size  # Never negative.
        return self.scroll_offset - (spare.width // 2, spare.height // 2)

    def cell_under(self, event: events.MouseEvent) -> Offset:
        return event.screen_offset - self.content_region.offset + self.origin

    def refresh_row(self, row: int) -> None:
        self.refresh_line(row - self.origin.y + self.scroll_offset.y)

    def show_at_once(self, row: int | None = None) -> None:
        """Draw one row, or all, ahead of the next frame, which draws every widget near it."""
        if not (self.is_mounted and self.screen.is_active):
            return
        crop = self.region.reset_offset
        if row is not None:
            crop = crop.intersection(Region(0, row - self.origin.y, crop.width, 1))
            self.refresh_row(row)
        write_to_terminal(self, crop)

    def render_lines(self, crop: Region) -> list[Strip]:
        self._viewport = Region(*self.origin, *self.size)  # Slow to ask for at every line.
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        ground = colours.text_style(colours.TEXT, colours.NIGHT)
        self._drawn[y] = self._line(self._viewport, y)
        left, cells = self._drawn[y]
        segments = [Segment(" " * -left, ground)] if left < 0 else []
        for style, run in groupby(cells, itemgetter(1)):
            segments.append(Segment("".join(map(itemgetter(0), run)), style))
        strip = Strip(segments, max(0, -left) + len(cells))
        return strip.crop_extend(0, self._viewport.width, ground)


class PictureGrid(Grid):
    """Shows cells that are already worked out."""

    _picture: Sequence[Sequence[Cell]] = ()

    def show(self, picture: Sequence[Sequence[Cell]]) -> None:
        self._picture = picture
        self.set_extent(max(map(len, picture), default=0), len(picture))

    def cells(self, row: int, start: int, end: int) -> Sequence[Cell]:
        return self._picture[row][start:end]
