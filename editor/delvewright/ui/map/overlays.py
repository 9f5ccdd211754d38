"""Draws the overlays: those that the roles describe, and territory, sight and targets."""

import math
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import pairwise

from delvewright.core.geometry import Rect, Square, line
from delvewright.core.grid import Mask
from delvewright.core.space import SQUARE_METRES, Point, centre, is_clear, square_at
from delvewright.dungeon.roles import overlay_names
from delvewright.sim.ai.senses import notice_range
from delvewright.sim.roles.registry import ROLE_ENTRIES
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.sim.state.signs import LegendEntry, Overlay, OverlayView, RoomTint, Sign
from delvewright.sim.state.world import Level, World
from delvewright.ui.map.light import Lighting
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.terrain import TerrainLayer
from delvewright.ui.map.tokens import colour_of
from delvewright.ui.theme import colours

_SIGHT_TINT = "#ffffff"
_WIDEST = 30  # Squares. A longer radius would tint the whole view, and say nothing.


def _territory(level: Level) -> Iterator[RoomTint]:
    floor = level.floor
    owners = [(pack.room, pack.faction) for pack in floor.packs]
    owners += [(room.id, room.faction) for room in floor.rooms]
    return (RoomTint(room, floor.colour_of(faction)) for room, faction in owners if faction)


def all_overlays() -> list[tuple[Overlay, str | None]]:
    """Return every overlay in the order of the menu, each with the name of its role."""
    first, second = colours.FACTIONS
    sides = LegendEntry("", colour=first), LegendEntry("territory", colour=second)
    sight = LegendEntry("notice", colour=_SIGHT_TINT), LegendEntry("feudSight", "", colours.DANGER)
    target = LegendEntry("target", "╌", help="who goes for whom")
    overlays: list[tuple[Overlay, str | None]] = [
        (Overlay("territory", "Territory", sides, fixed_signs=_territory), None),
        (Overlay("sight", "Sight of the one watched", sight), None),
        (Overlay("targets", "Targets", (target,)), None),
        *((overlay, role) for role, entry in ROLE_ENTRIES.items() for overlay in entry.overlays),
    ]
    names = overlay_names()
    return sorted(overlays, key=lambda pair: names.index(pair[0].name))


def overlay_labels() -> dict[str, str]:
    return {overlay.name: overlay.label for overlay, _ in all_overlays()}


def terrain_of(
    level: Level, shown: Collection[str], lighting: Lighting | None = None
) -> TerrainLayer:
    """Return a level's terrain, with the signs that never move."""
    floor = level.floor
    routes: dict[Square, str] = {}
    tints: dict[int | None, str] = {}
    overlays = [pair for pair in all_overlays() if pair[0].name in shown]
    # A role's tints are laid last, over the territory.
    for overlay, _ in sorted(overlays, key=lambda pair: pair[1] is not None):
        for sign in overlay.fixed_signs(level):
            if isinstance(sign, RoomTint):
                tints[sign.room] = sign.colour
                continue
            for leg in pairwise(square_at(*point) for point in sign.route.points):
                routes |= dict.fromkeys(line(*leg), floor.colour_of(sign.pack.faction))
    return TerrainLayer(floor, level.opened_doors | level.taken, routes, tints, lighting=lighting)


def draw_overlays(
    marks: Marks, world: World, level: Level, view: Rect, shown: list[str], watched: Creature | None
) -> None:
    """Draw the signs that follow the moment."""
    signs: list[Sign] = []
    for overlay in (each for entry in ROLE_ENTRIES.values() for each in entry.overlays):
        is_on = overlay.name in shown
        signs += overlay.signs(OverlayView(world, level, view, is_on, watched))
    areas: list[tuple[Point, float, Mask | None, str]]
    areas = [(at, size or 0, level.open, tint) for at, glyph, size, tint in signs if not glyph]
    if "sight" in shown and isinstance(watched, Monster) and watched.state is not State.ASLEEP:
        at = centre(watched.square)
        walls = None if watched.is_simple else level.clear
        areas.append((at, notice_range(watched), walls, _SIGHT_TINT))
        if watched.faction and level.hostile:
            areas.append((at, level.constants.feudSight, level.clear, colours.DANGER))
    tints = {square: tint for *area, tint in areas for square in _squares_within(*area)}
    marks.tint_squares({at: tint for at, tint in tints.items() if level.clear.is_open(at)})
    for sign in signs:
        if sign.glyph and sign.radius is not None:
            marks.trace(_ring(sign.at, sign.radius), sign.glyph, sign.colour)
    for sign in signs:
        if sign.radius is None:
            marks.put(square_at(*sign.at), sign.glyph.ljust(2), sign.colour, bold=True)
    for monster in level.active:
        target = monster.target
        if "targets" in shown and target and target.level is level and view.holds(monster.square):
            marks.link(monster.at, target.at, colour_of(monster))


@lru_cache(maxsize=512)
def _squares_within(middle: Point, radius: float, walls: Mask | None) -> list[Square]:
    """Return the squares within a radius that no wall hides."""
    if (reach := math.ceil(radius / SQUARE_METRES)) > _WIDEST:
        return []
    return [
        square
        for square in Rect(*square_at(*middle), 1, 1).grown(reach).squares()
        if math.dist(centre(square), middle) <= radius
        and (walls is None or is_clear(walls, middle, centre(square)))
    ]


def _ring(middle: Point, radius: float) -> Iterator[Point]:
    count = round(radius * 3) if radius <= _WIDEST * SQUARE_METRES else 0
    for angle in (math.tau * number / count for number in range(count)):
        yield middle[0] + radius * math.cos(angle), middle[1] + radius * math.sin(angle)
