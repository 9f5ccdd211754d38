"""The map: terrain and marks on the grid, and the camera."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual import events
from textual.geometry import Offset
from textual.message import Message

from delvewright.core.geometry import Square
from delvewright.sim.creature import Creature
from delvewright.sim.level import Level
from delvewright.sim.world import World
from delvewright.ui.floor.terrain import Terrain, Zoom
from delvewright.ui.floor.tokens import Marks
from delvewright.ui.grid import Cell, Grid

_WHEEL_ROWS = 2


class FloorView(Grid):
    @dataclass
    class Clicked(Message):
        creature: str | None

    class Moved(Message):
        """It was resized or panned."""

    def __init__(self, world: World) -> None:
        super().__init__()
        self.zoom = Zoom.SQUARES
        self.follows = True
        """Until the user pans."""
        self._terrain = Terrain(world.levels[0])
        self._marks = Marks(world, world.levels[0], self._terrain, self.zoom, None)
        self._middle: Square | None = None
        self._grip: Offset | None = None
        self._dragged = False

    def draw(self, world: World, level: Level, zoom: Zoom, chosen: Creature | None) -> None:
        old = self._marks.rows
        afresh = zoom is not self.zoom or not self._terrain.shows(level)
        if not self._terrain.shows(level):
            self._terrain = Terrain(level)
        self.zoom, self._marks = zoom, Marks(world, level, self._terrain, zoom, chosen)
        extent = zoom.extent(level.floor.width, level.floor.height)
        if afresh or extent != self.virtual_size:
            self.set_extent(*extent)
            self._aim()
            self.call_after_refresh(self._aim)  # How far it can scroll is known only then.
            return
        for row in old.keys() | self._marks.rows.keys():
            if old.get(row) != self._marks.rows.get(row):
                self.refresh_row(row)

    def cells(self, row: int, start: int, end: int) -> Sequence[Cell]:
        marks, terrain, zoom = self._marks.rows.get(row, {}), self._terrain, self.zoom
        return [
            marks.get(column) or terrain.cell(zoom, column, row) for column in range(start, end)
        ]

    def closest_zoom_to_show(self, level: Level) -> Zoom:
        def fits(zoom: Zoom) -> bool:
            columns, rows = zoom.extent(level.floor.width, level.floor.height)
            return columns <= self.size.width and (
                rows <= self.size.height or zoom is not Zoom.SQUARES
            )

        return next(filter(fits, Zoom), Zoom.QUARTER_BLOCKS)

    def keep_in_view(self, square: Square) -> None:
        """Moves only when the square nears an edge: a camera that drifts is hard to watch."""
        column, row = Offset(*self.zoom.cell_of(square)) - self.origin
        width, height = self.size
        calm = width / 6 <= column < width * 5 / 6 and height / 5 <= row < height * 4 / 5
        if self._middle is None or not calm:
            self._middle = square
            self._aim()

    def look_at(self, square: Square) -> None:
        self.follows, self._middle = False, square
        self.call_after_refresh(self._aim)

    def _aim(self) -> None:
        if self._middle and self.size.area:
            column, row = self.zoom.cell_of(self._middle)
            left, top = (column - self.size.width // 2) & ~1, row - self.size.height // 2
            self.scroll_to(left, top, animate=False, immediate=True, force=True)

    def pan(self, columns: int, rows: int) -> None:
        self.follows = False
        left, top = self.scroll_offset
        self.scroll_to(left + columns, top + rows, animate=False, immediate=True, force=True)
        left, top = self.origin
        self._middle = self.zoom.square_of(left + self.size.width // 2, top + self.size.height // 2)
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
            self.post_message(self.Clicked(self._creature_near(self.cell_under(event))))
        self._grip = None

    def _creature_near(self, cell: Offset) -> str | None:
        """A moving token is hard to hit, so a near miss counts."""
        column, row = self.zoom.cell_of(self.zoom.square_of(*cell))
        misses = {at: abs(at[0] - column) + 2 * abs(at[1] - row) for at in self._marks.creature_at}
        nearest = min(misses, key=misses.__getitem__, default=None)
        return self._marks.creature_at[nearest].id if nearest and misses[nearest] <= 2 else None
