"""Draws one moment of one floor, in layers: terrain, light, overlays, effects, creatures.

The floor pane and the clips both draw with this.
"""

import math
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from delvewright.core.geometry import Rect, Square
from delvewright.core.grid import Mask
from delvewright.core.space import SQUARE_METRES, centre, is_clear
from delvewright.sim.clock import steps
from delvewright.sim.history.narrator import OUTCOME
from delvewright.sim.history.timeline import Timeline
from delvewright.sim.state.creature import Creature
from delvewright.sim.state.world import Level
from delvewright.ui.map import effects
from delvewright.ui.map.light import Lighting
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.overlays import draw_overlays, terrain_of
from delvewright.ui.map.terrain import TerrainLayer
from delvewright.ui.map.tokens import Tokens
from delvewright.ui.map.zoom import Zoom
from delvewright.ui.theme import colours

_BANNER_STEPS = steps(6)
_TORCH_RADIUS = 5  # Squares.
_TORCH_COLOUR = "#ffd08a"


class Banner(NamedTuple):
    text: str
    colour: str


class Picture(NamedTuple):
    marks: Marks
    tokens: Tokens
    banner: Banner | None


class MomentPainter:
    """Keeps a floor's terrain from frame to frame, and how the user wants it drawn."""

    def __init__(self, overlays: Sequence[str] = ()) -> None:
        self.overlays = list(dict.fromkeys(overlays))
        """Those that are on, in the order in which they were turned on."""
        self.by_role = False
        self.is_lit = True
        self._terrain: tuple[object, TerrainLayer] | None = None

    def terrain(self, level: Level, more_overlays: Collection[str] = ()) -> TerrainLayer:
        shown = {*self.overlays, *more_overlays}
        key = id(level.floor), level.opened_doors, level.taken, shown, level.routes, self.is_lit
        if not self._terrain or self._terrain[0] != key:
            lighting = Lighting(level.floor, level.clear) if self.is_lit else None
            self._terrain = key, terrain_of(level, shown, lighting)
        return self._terrain[1]

    def paint(
        self, timeline: Timeline, level: Level, marks: Marks, window: Rect, watched: Creature | None
    ) -> Picture:
        """Add to the marks all that is within a window of squares."""
        world = timeline.world
        party = world.party_on(level)
        in_view = _creatures_in(window, level, world.everyone)
        watched = watched if watched and watched.level is level else None
        if self.is_lit and marks.zoom.rows and party and party in in_view:
            for share, squares in _torchlight(party.square, level.clear).items():
                marks.tint_squares(dict.fromkeys(squares, _TORCH_COLOUR), share)
        draw_overlays(marks, world, level, window.grown(_TORCH_RADIUS), self.overlays, watched)
        tokens = Tokens(marks, in_view, self.by_role)
        tokens.draw_details()
        events = timeline.recent(effects.LONGEST)
        drawn = effects.Effects(marks, tokens, world)
        drawn.draw(events)
        tokens.draw(effects.just_hit(events, world.clock), drawn.strokes, watched)
        return Picture(marks, tokens, _banner(timeline, level))


def _creatures_in(window: Rect, level: Level, everyone: Sequence[Creature]) -> list[Creature]:
    left, top, width, height = (squares * SQUARE_METRES for squares in window)
    in_band = [each for each in everyone if top <= each.at[1] < top + height]
    return [each for each in in_band if left <= each.at[0] < left + width and each.level is level]


def squares_in_view(zoom: Zoom, cells: Rect) -> Rect:
    left, top = zoom.square_of(cells.left, cells.top)
    right, bottom = zoom.square_of(cells.right + 1, cells.bottom + 1)
    return Rect(left, top, right - left + 1, bottom - top + 1)


@lru_cache(maxsize=64)
def _torchlight(middle: Square, clear: Mask) -> dict[float, list[Square]]:
    """Return the squares that the party's torch reaches, by how strongly it tints them."""
    lit: dict[float, list[Square]] = {}
    for square in Rect(*middle, 1, 1).grown(_TORCH_RADIUS - 1).squares():
        share = 0.035 * (_TORCH_RADIUS - round(math.dist(square, middle)))
        if share > 0 and is_clear(clear, centre(middle), centre(square)):
            lit.setdefault(share, []).append(square)
    return lit


def _banner(timeline: Timeline, level: Level) -> Banner | None:
    """Return the end of a feud for a few seconds, and otherwise the party's death for good."""
    for event in reversed(timeline.recent(_BANNER_STEPS)):
        if event.kind == OUTCOME and event.floor == level.floor.number:
            winner = event.details["winner"]
            return Banner(
                event.text, level.floor.colour_of(str(winner)) if winner else colours.TEXT
            )
    party = timeline.world.party
    if party and not party.alive:
        where = "" if party.level is level else f", on floor {party.level.floor.number}"
        return Banner(f"The party is dead{where}.", colours.DANGER)
    return None
