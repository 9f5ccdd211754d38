"""Shows a floor's terrain and marks through a camera that can be aimed and panned."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from rich.segment import Segment
from textual import events, on
from textual.geometry import Offset, Size
from textual.message import Message
from textual.strip import Strip

from delvewright.core.geometry import Rect, Square
from delvewright.core.text import printable
from delvewright.dungeon.floor import Floor
from delvewright.ui.map import camera
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.moment import Banner
from delvewright.ui.map.terrain import TerrainLayer
from delvewright.ui.map.zoom import SQUARES, Zoom
from delvewright.ui.theme.colours import NIGHT, text_style
from delvewright.ui.widgets.grid import Cell, Grid

_WHEEL_ROWS = 2


def banner_line(zoom: Zoom, view: Rect, away_from: Square | None) -> int:
    """Return the line of a view for a banner: the top one, unless that is near a square."""
    is_high = away_from and zoom.cell_of(away_from)[1] - view.top < view.height / 3
    return view.height - 1 if is_high else 0


def with_banner(strip: Strip, banner: Banner) -> Strip:
    """Return a line of the map with a banner over its middle."""
    style = text_style(NIGHT, banner.colour, bold=True)
    text = printable(banner.text)
    if cell_len(text) + 2 > strip.cell_length:
        text = text.rpartition(". ")[0] or text  # The log has the whole of it.
    words = Strip([Segment(f" {text} ", style)]).crop(0, strip.cell_length)
    left = (strip.cell_length - words.cell_length) // 2
    return Strip.join([strip.crop(0, left), words, strip.crop(left + words.cell_length)])


class MapView(Grid):
    @dataclass
    class Clicked(Message):
        cell: Offset
        button: int

    class Moved(Message):
        """Reports that the view was resized or panned."""

    zoom = SQUARES
    follows = True  # The camera follows the action until the user pans.
    middle: Square | None = None
    terrain: TerrainLayer | None = None
    _marks: Mapping[int, Mapping[int, Cell]] = {}
    _drag_from: Offset | None = None
    _dragged = False
    _banner: Banner | None = None
    _banner_line = 0

    def adopt_zoom(self, marks: Marks) -> bool:
        """Take on the marks' scale, so that the camera can be aimed. Return whether it changed."""
        extent = marks.zoom.extent(marks.terrain.floor.width, marks.terrain.floor.height)
        is_new = extent != self.virtual_size or marks.zoom != self.zoom
        if is_new:
            self.zoom = marks.zoom
            self.terrain = None
            self.virtual_size = Size(*extent)
            self._aim()
            self.call_after_refresh(self.on_resize)  # How far it can scroll is known only then.
        return is_new

    def draw(self, marks: Marks) -> None:
        self.adopt_zoom(marks)
        old_marks = self._marks
        self._marks = marks.rows
        if marks.terrain is not self.terrain:
            self.terrain = marks.terrain
            self.refresh_changed()
            return
        for row in range(self.origin.y, self.origin.y + self.size.height):
            if old_marks.get(row) != marks.rows.get(row):
                self.refresh_row(row)

    def cells(self, row: int, start: int, end: int) -> Sequence[Cell]:
        if not (terrain := self.terrain):
            return []
        cells = terrain.cells(self.zoom, row, start, end)
        for column, mark in self._marks.get(row, {}).items():
            if 0 <= column - start < len(cells):
                cells[column - start] = mark
        return cells

    def closest_whole(self, floor: Floor) -> Zoom:
        """Return squares if the whole floor fits in them, and half blocks otherwise."""
        fits = SQUARES.shows_whole((floor.width, floor.height), self.size)
        return SQUARES if fits else self.whole_in_blocks(floor)

    def whole_in_blocks(self, floor: Floor) -> Zoom:
        across = floor.width / max(1, self.size.width)
        down = floor.height / max(1, 2 * self.size.height)
        return Zoom(0, math.ceil(max(across, down)))

    @property
    def cells_in_view(self) -> Rect:
        return Rect(*self.origin, *self.size)

    def keep_in_view(self, *squares: Square) -> None:
        if middle := camera.new_middle(self.zoom, self.cells_in_view, squares):
            self.centre_on(middle)
        self.middle = self.middle or squares[0]

    def announce(self, banner: Banner | None, away_from: Square | None) -> None:
        """Show a line across the map, at the edge that is farther from a square."""
        line = banner_line(self.zoom, self.cells_in_view, away_from)
        if (banner, line) != (self._banner, self._banner_line) and (banner or self._banner):
            self._banner = banner
            self._banner_line = line
            self.refresh()

    def render_line(self, y: int) -> Strip:
        strip = super().render_line(y)
        return (
            with_banner(strip, self._banner) if self._banner and y == self._banner_line else strip
        )

    def centre_on(self, square: Square) -> None:
        self.middle = square
        self._aim()

    def look_at(self, square: Square) -> None:
        self.follows = False
        self.middle = square
        self.call_after_refresh(self._aim)

    def _aim(self) -> None:
        if self.middle and self.size.area:
            left, top = camera.top_left(self.zoom, self.middle, self.size)
            self.scroll_to(left, top, animate=False, immediate=True, force=True)

    def pan(self, columns: int, rows: int) -> None:
        self.follows = False
        target = self.scroll_offset + Offset(columns, rows)
        self.scroll_to(*target, animate=False, immediate=True, force=True)
        left, top = self.origin
        self.middle = self.zoom.square_of(left + self.size.width // 2, top + self.size.height // 2)
        self.post_message(self.Moved())

    def on_resize(self) -> None:
        self._aim()
        self.post_message(self.Moved())

    @on(events.MouseScrollUp)
    @on(events.MouseScrollDown)
    def _wheel_turned(self, event: events.MouseEvent) -> None:
        event.prevent_default()
        self.pan(0, -_WHEEL_ROWS if isinstance(event, events.MouseScrollUp) else _WHEEL_ROWS)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._drag_from = event.screen_offset
        self._dragged = False
        self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._drag_from is not None and event.button and event.screen_offset != self._drag_from:
            self.pan(*(self._drag_from - event.screen_offset))
            self._drag_from = event.screen_offset
            self._dragged = True

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self.release_mouse()
        if self._drag_from is not None and not self._dragged:
            self.post_message(self.Clicked(self.cell_under(event), event.button))
        self._drag_from = None
