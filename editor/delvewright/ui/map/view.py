"""The map: terrain and marks on the grid, and the camera."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from textual import events
from textual.geometry import Offset, Size
from textual.message import Message

from delvewright.core.geometry import Square
from delvewright.dungeon.floor import Floor
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.terrain import TerrainLayer
from delvewright.ui.map.zoom import SQUARES, Zoom, closest_whole, whole_in_blocks
from delvewright.ui.widgets.grid import Cell, Grid

_WHEEL_ROWS = 2


class MapView(Grid):
    @dataclass
    class Clicked(Message):
        cell: Offset
        button: int

    class Moved(Message):
        """It was resized or panned."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.zoom = SQUARES
        self.follows = True
        """Until the user pans."""
        self.middle: Square | None = None
        self._terrain: TerrainLayer | None = None
        self._marks: Mapping[int, Mapping[int, Cell]] = {}
        self._grip: Offset | None = None
        self._dragged = False

    def prepare(self, marks: Marks) -> bool:
        """Takes on their scale, so that the camera can be aimed. True if that is another."""
        floor = marks.terrain.floor
        extent = marks.zoom.extent(floor.width, floor.height)
        if is_new := extent != self.virtual_size or marks.zoom != self.zoom:
            self.zoom, self._terrain = marks.zoom, None
            self.virtual_size = Size(*extent)
            self._aim()
            self.call_after_refresh(self._aim)  # How far it can scroll is known only then.
        return is_new

    def draw(self, marks: Marks) -> None:
        self.prepare(marks)
        old, afresh = self._marks, marks.terrain is not self._terrain
        self._terrain, self._marks = marks.terrain, marks.rows
        if afresh:
            self.refresh_changed()
            return
        top = self.origin.y
        for row in range(top, top + self.size.height):
            if old.get(row) != marks.rows.get(row):
                self.refresh_row(row)

    def cells(self, row: int, start: int, end: int) -> Sequence[Cell]:
        marks, terrain, zoom = self._marks.get(row, {}), self._terrain, self.zoom
        columns = range(start, end)
        return [marks.get(c) or terrain.cell(zoom, c, row) for c in columns] if terrain else []

    def closest_whole(self, floor: Floor) -> Zoom:
        return closest_whole((floor.width, floor.height), self.size)

    def whole_in_blocks(self, floor: Floor) -> Zoom:
        return whole_in_blocks((floor.width, floor.height), self.size)

    def keep_in_view(self, square: Square) -> None:
        """Moves only when the square nears an edge: a camera that drifts is hard to watch."""
        column, row = Offset(*self.zoom.cell_of(square)) - self.origin
        width, height = self.size
        calm = width / 6 <= column < width * 5 / 6 and height / 5 <= row < height * 4 / 5
        if self.middle is None or not calm:
            self.centre_on(square)

    def centre_on(self, square: Square) -> None:
        self.middle = square
        self._aim()

    def look_at(self, square: Square) -> None:
        self.follows, self.middle = False, square
        self.call_after_refresh(self._aim)

    def _aim(self) -> None:
        if self.middle and self.size.area:
            column, row = self.zoom.cell_of(self.middle)
            left, top = (column - self.size.width // 2) & ~1, row - self.size.height // 2
            self.scroll_to(left, top, animate=False, immediate=True, force=True)

    def pan(self, columns: int, rows: int) -> None:
        self.follows = False
        left, top = self.scroll_offset
        self.scroll_to(left + columns, top + rows, animate=False, immediate=True, force=True)
        left, top = self.origin
        self.middle = self.zoom.square_of(left + self.size.width // 2, top + self.size.height // 2)
        self.post_message(self.Moved())

    def on_resize(self) -> None:
        self._aim()
        self.post_message(self.Moved())

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        event.prevent_default()
        self.pan(0, _WHEEL_ROWS)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        event.prevent_default()
        self.pan(0, -_WHEEL_ROWS)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        self._grip, self._dragged = event.screen_offset, False
        self.capture_mouse()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self._grip is not None and event.button and event.screen_offset != self._grip:
            self.pan(*(self._grip - event.screen_offset))
            self._grip, self._dragged = event.screen_offset, True

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self.release_mouse()
        if self._grip is not None and not self._dragged:
            self.post_message(self.Clicked(self.cell_under(event), event.button))
        self._grip = None
