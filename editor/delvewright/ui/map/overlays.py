"""What can be laid over the floor: where monsters belong, and what they sense."""

import math
from collections.abc import Collection, Iterator
from itertools import pairwise

from delvewright.core.geometry import Rect, Square, line
from delvewright.core.grid import Mask
from delvewright.core.space import SQUARE_METRES, Point, centre, is_clear, square_at
from delvewright.dungeon.floor import LAIR
from delvewright.sim.ai.chase import notice_of
from delvewright.sim.roles.guard import Guard
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.sim.state.level import Level
from delvewright.sim.state.reasons import Cause
from delvewright.sim.state.world import World
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.terrain import TerrainLayer, faction_colour
from delvewright.ui.map.tokens import colour_of
from delvewright.ui.theme import colours

LABELS = {
    "posts": "Posts and leashes",
    "routes": "Routes",
    "lairs": "Lair rooms",
    "territory": "Territory",
    "sight": "Sight of the one watched",
    "noise": "Noise",
    "targets": "Targets",
}
LAIR_TINT, SIGHT_TINT, NOISE = "#3fd67a", "#ffffff", "#e8e08a"
_WIDEST = 30
"""Squares. A longer radius would tint the whole view, and say nothing."""


def overlay_labels() -> dict[str, str]:
    return LABELS


def terrain_of(level: Level, shown: Collection[str]) -> TerrainLayer:
    """With the overlays that never move."""
    floor = level.floor
    routes: dict[Square, str] = {}
    for march in level.marches if "routes" in shown else ():
        for leg in pairwise(square_at(*point) for point in march.route.points):
            routes |= dict.fromkeys(line(*leg), faction_colour(floor, march.faction))
    tints: dict[int | None, str] = {}
    if "territory" in shown:
        tints = {
            pack.room: faction_colour(floor, pack.faction) for pack in floor.packs if pack.faction
        }
        tints |= {
            room.id: faction_colour(floor, room.faction) for room in floor.rooms if room.faction
        }
    if "lairs" in shown:
        tints |= {pack.room: LAIR_TINT for pack in floor.packs if pack.role == LAIR}

    def tint_of(square: Square) -> str | None:
        return tints.get(room.id) if (room := floor.room_at(square)) else None

    return TerrainLayer(floor, level.opened_doors | level.taken, routes, tint_of)


class Overlays:
    """Those that follow the moment."""

    def __init__(self) -> None:
        self._fields: dict[tuple[Point, float, Mask | None], list[Square]] = {}

    def draw(
        self,
        marks: Marks,
        world: World,
        level: Level,
        window: Rect,
        shown: Collection[str],
        subject: Creature | None,
    ) -> None:
        guards = [
            guard
            for guard in level.guards
            if guard.monster.alive
            and guard.monster.role is guard
            and window.holds(square_at(*guard.home))
            if "posts" in shown or guard.away or guard.monster is subject
        ]
        tints: dict[Square, str] = {}
        for guard in guards:
            if "posts" in shown or guard.monster is subject or _strains(guard):
                leash = self._field(guard.home, world.constants.guardLeash, level.open)
                tints |= dict.fromkeys(leash, colour_of(guard.monster))
        if "sight" in shown and isinstance(subject, Monster) and subject.state is not State.ASLEEP:
            at, walls = centre(subject.square), None if subject.is_simple else level.clear
            tints |= dict.fromkeys(self._field(at, notice_of(world, subject), walls), SIGHT_TINT)
            if subject.faction and level.hostile:
                rivals = self._field(at, world.constants.feudSight, level.clear)
                tints |= dict.fromkeys(rivals, colours.DANGER)
        marks.wash({square: tint for square, tint in tints.items() if level.clear.is_open(square)})
        fighters = [each for each in level.active if each.target and window.holds(each.square)]
        for source in (
            dict.fromkeys(each.id.partition(".")[0] for each in fighters)
            if "noise" in shown
            else ()
        ):
            noisy = next(each for each in fighters if each.id.startswith(f"{source}."))
            marks.trace(_ring(noisy.at, world.constants.noiseRange), "∘", NOISE)
        for guard in guards:
            marks.put(square_at(*guard.home), "□ ", colour_of(guard.monster), bold=True)
        for monster in fighters:
            is_wanted = "targets" in shown or (monster is subject and marks.zoom.rows > 1)
            if is_wanted and monster.target and monster.target.level is level:
                marks.link(monster.at, monster.target.at, colour_of(monster))

    def _field(self, middle: Point, radius: float, walls: Mask | None) -> list[Square]:
        """The squares within that radius that no wall hides."""
        if (key := (middle, radius, walls)) not in self._fields:
            if len(self._fields) > 512:
                self._fields.clear()
            reach = math.ceil(radius / SQUARE_METRES)
            around = (
                Rect(*square_at(*middle), 1, 1).grown(reach).squares() if reach <= _WIDEST else ()
            )
            self._fields[key] = [
                square
                for square in around
                if math.dist(centre(square), middle) <= radius
                and (walls is None or is_clear(walls, middle, centre(square)))
            ]
        return self._fields[key]


def _strains(guard: Guard) -> bool:
    return guard.monster.state is State.HUNTING or guard.monster.why.cause is Cause.LEASH


def _ring(middle: Point, radius: float) -> Iterator[Point]:
    count = round(radius * 3) if radius <= _WIDEST * SQUARE_METRES else 0
    for angle in (math.tau * number / count for number in range(count)):
        yield middle[0] + radius * math.cos(angle), middle[1] + radius * math.sin(angle)
