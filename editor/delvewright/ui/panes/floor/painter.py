"""Chooses the floor pane's zoom, aims its camera, and has the present moment drawn."""

from collections.abc import Sequence

from delvewright.core.geometry import Square
from delvewright.dungeon.floor import Floor
from delvewright.sim.state.creature import Creature
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.moment import MomentPainter, squares_in_view
from delvewright.ui.map.tokens import Tokens
from delvewright.ui.map.view import MapView
from delvewright.ui.map.zoom import CLOSE_UP, HALF_BLOCKS, SQUARES, Zoom
from delvewright.ui.panes.floor.modes import Mode
from delvewright.workspace.live_dungeon import LiveDungeon


class Painter(MomentPainter):
    tokens: Tokens

    def __init__(self, dungeon: LiveDungeon, view: MapView) -> None:
        super().__init__()
        self._dungeon = dungeon
        self._view = view
        self.reset(())

    def reset(self, overlays: Sequence[str]) -> None:
        self.overlays = list(dict.fromkeys(overlays))
        self._chosen_zoom: Zoom | None = None
        self._shows_whole = False
        self._view.follows = True
        self._view.middle = None

    def toggle(self, overlay: str) -> None:
        if overlay in self.overlays:
            self.overlays.remove(overlay)
        else:
            self.overlays.append(overlay)

    def toggle_letters(self) -> None:
        self.by_role = not self.by_role

    def _zoom_for(self, floor: Floor, is_overview: bool = False) -> Zoom:
        if self._shows_whole:
            return self._view.whole_in_blocks(floor)
        if self._chosen_zoom:
            return self._chosen_zoom
        if CLOSE_UP.shows_whole((floor.width, floor.height), self._view.size):
            return CLOSE_UP
        return self._view.closest_whole(floor) if is_overview else SQUARES

    def next_zoom(self) -> None:
        """Zoom closer, and from the closest back to the whole floor."""
        now = self._view.zoom
        self._shows_whole = now == CLOSE_UP
        if now.rows:
            self._chosen_zoom = CLOSE_UP
        else:
            self._chosen_zoom = HALF_BLOCKS if now.shrink > 1 else SQUARES

    def show(
        self, mode: Mode, aim: Sequence[Square], watched: Creature | None, is_overview: bool
    ) -> None:
        """Draw the present moment, with the camera on `aim` unless the user has panned."""
        view = self._view
        level = self._dungeon.level
        floor = level.floor
        marks = Marks(self.terrain(level, mode.overlays), self._zoom_for(floor, is_overview))
        has_new_scale = view.adopt_zoom(marks)
        if view.follows:
            first = floor.packs[0].at if floor.packs else (floor.width // 2, floor.height // 2)
            if has_new_scale:
                view.centre_on(aim[0] if aim else view.middle or first)
            view.keep_in_view(*(aim or [view.middle or first]))
        window = squares_in_view(marks.zoom, view.cells_in_view)
        picture = self.paint(self._dungeon.playback.timeline, level, marks, window, watched)
        self.tokens = picture.tokens
        mode.mark(marks)
        view.draw(marks)
        view.announce(picture.banner, aim[0] if aim else None)
