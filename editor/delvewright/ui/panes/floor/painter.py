"""Draws one moment of one floor, in layers: terrain, overlays, bodies, effects, the living."""

from collections.abc import Iterable

from delvewright.core.geometry import Rect, Square
from delvewright.dungeon.floor import Floor
from delvewright.sim.state.creature import Creature
from delvewright.sim.state.world import Level
from delvewright.ui.map import effects
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.overlays import draw_overlays, terrain_of
from delvewright.ui.map.terrain import TerrainLayer
from delvewright.ui.map.tokens import Tokens
from delvewright.ui.map.view import MapView
from delvewright.ui.map.zoom import CLOSE_UP, HALF_BLOCKS, SQUARES, Zoom
from delvewright.ui.panes.floor.modes import Mode
from delvewright.workspace.workspace import Workspace


class Painter:
    tokens: Tokens

    def __init__(self, workspace: Workspace, view: MapView) -> None:
        self._workspace = workspace
        self._view = view
        self._terrain: tuple[object, TerrainLayer] | None = None
        self.reset(())

    def reset(self, overlays: Iterable[str]) -> None:
        self.overlays = list(dict.fromkeys(overlays))
        """Those that are on, in the order in which they were turned on."""
        self._chosen_zoom: Zoom | None = None
        self._shows_whole = False
        self._view.follows = True
        self._view.middle = None

    def toggle(self, overlay: str) -> None:
        if overlay in self.overlays:
            self.overlays.remove(overlay)
        else:
            self.overlays.append(overlay)

    def _zoom_for(self, floor: Floor) -> Zoom:
        if self._shows_whole:
            return self._view.whole_in_blocks(floor)
        fits = CLOSE_UP.shows_whole((floor.width, floor.height), self._view.size)
        return self._chosen_zoom or (CLOSE_UP if fits else SQUARES)

    def next_zoom(self, floor: Floor) -> None:
        """Zoom closer, and from the closest back to the whole floor."""
        now = self._zoom_for(floor)
        self._shows_whole = now == CLOSE_UP
        if now.rows:
            self._chosen_zoom = CLOSE_UP
        else:
            self._chosen_zoom = HALF_BLOCKS if now.shrink > 1 else SQUARES

    def _terrain_of(self, level: Level, mode: Mode) -> TerrainLayer:
        shown = {*self.overlays, *mode.overlays}
        key = id(level.floor), level.opened_doors, level.taken, shown, level.routes
        if not self._terrain or self._terrain[0] != key:
            self._terrain = key, terrain_of(level, shown)
        return self._terrain[1]

    def paint(self, mode: Mode, centre: Square | None, inspected: Creature | None) -> None:
        """Draw the present moment, with the camera on `centre` unless the user has panned."""
        view = self._view
        world = self._workspace.world
        level = self._workspace.level
        floor = level.floor
        marks = Marks(self._terrain_of(level, mode), self._zoom_for(floor))
        has_new_scale = view.adopt_zoom(marks)
        if view.follows:
            first = floor.packs[0].at if floor.packs else (floor.width // 2, floor.height // 2)
            aim = view.centre_on if has_new_scale else view.keep_in_view
            aim(centre or view.middle or first)
        window = self._window(marks.zoom)
        everyone: list[Creature] = [*filter(None, [world.party]), *world.monsters]
        in_view = [each for each in everyone if each.level is level and window.holds(each.square)]
        watched = inspected if inspected and inspected.level is level else None
        draw_overlays(marks, world, level, window, self.overlays, watched)
        self.tokens = Tokens(marks, in_view)
        self.tokens.draw_bodies()
        events = self._workspace.playback.timeline.recent(effects.LONGEST)
        effects.Effects(marks, self.tokens, world).draw(events)
        self.tokens.draw_living(effects.just_hit(events, world.clock), watched)
        mode.mark(marks)
        view.draw(marks)

    def _window(self, zoom: Zoom) -> Rect:
        """Return the squares in view, wherever the floor's edges have pushed the camera."""
        across, down = (length + 2 for length in zoom.square_of(*self._view.size))
        column, row = self._view.middle or (0, 0)
        return Rect(column - across, row - down, 2 * across, 2 * down)
