"""A patrol walks its route out and back in single file (rules P)."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from delvewright.core.constants.table import Constant, Constants, Stage, register_constants
from delvewright.core.space import Point, bearing
from delvewright.dungeon.floor import PATROL
from delvewright.dungeon.routes import Leg, Route
from delvewright.sim.clock import steps
from delvewright.sim.movement.walking import Trail, follow
from delvewright.sim.roles.role import Homing
from delvewright.sim.state.creature import Monster, State
from delvewright.sim.state.reasons import Cause, Why

if TYPE_CHECKING:
    from delvewright.sim.state.world import World

_AWAITS_TURN, _AWAITS_OTHERS = Why(Cause.AWAITS_TURN), Why(Cause.AWAITS_OTHERS)
_WALKS_OUT, _WALKS_BACK, _RESTS = Why(Cause.WALKS_OUT), Why(Cause.WALKS_BACK), Why(Cause.RESTS)
_NO_LEG = Leg(1, 0, 0, 0, 0, 0)
_ON_ROUTE = 1e-6
_Cruiser = tuple["Patrol", Monster, float, float, float, float, float, float]
"""A walker, its stride along the route, and the leg that it is on."""

# fmt: off
register_constants(Stage.BEHAVIOUR, "patrols",
    Constant("patrolPace", 0.45, 0.01, 2, "",
        "A patrol's pace, as a share of its slowest member's."),
    Constant("patrolStagger", 1.5, 0, 600, "s",
        "The wait between one member of a patrol setting out and the next."),
    Constant("patrolGap", 2.0, 0, 100, "m",
        "How far short of the one before it a member of a patrol stops."),
    Constant("patrolRest", 6.0, 0, 3600, "s",
        "How long a patrol rests at each end of its route."),
    Constant("routeLimit", 60, 1, 10000, "squares",
        "A patrol's walk is cut at this length."),
    order=30,
)
# fmt: on


class March:
    """What the members of one patrol share. It walks those that are on the route."""

    def __init__(self, pack: int, route: Route, faction: str | None, constants: Constants) -> None:
        self.pack, self.route, self.faction, self._constants = pack, route, faction, constants
        self.members: list[Patrol] = []
        self.outward = True
        self.rest_ends: int | None = None
        self.stride = 0.0
        self.wakes_at = 0
        """Until this step it has nothing to do."""
        self._have_all_arrived = False
        self._cruisers: list[_Cruiser] = []
        self.cruise_ends = 0
        """Until this step its walkers only go straight on."""

    def stir(self) -> None:
        self.wakes_at = self.cruise_ends = 0

    def take_stock(self) -> None:
        """The file turns on the spot, so the last one out leads the way back."""
        gap, last = self._constants.patrolGap, len(self.members) - 1
        slowest = min((m.monster.stride for m in self.members if m.is_serving), default=0.0)
        self.stride = slowest * self._constants.patrolPace
        self.stir()
        for member in self.members:
            far = max(0.0, self.route.length - member.rank * gap)
            member.stop = far if self.outward else min(far, (last - member.rank) * gap)
            member.leg = _NO_LEG

    def advance(self, world: World) -> None:
        if world.clock < self.cruise_ends:
            for member, monster, stride, start, x, y, across, down in self._cruisers:
                member.place = place = member.place + stride  # type: ignore[operator]
                monster.at = monster.next_at = (
                    x + across * (place - start),
                    y + down * (place - start),
                )
            return
        self._keep_time(world)
        self._walk(world)
        self._plan_cruise(world)

    def _plan_cruise(self, world: World) -> None:
        self._cruisers, room = [], math.inf
        for member in (each for each in self.members if not each.away):
            place, (start, end, *line) = member.place, member.leg
            if place is None or member.is_frozen or member.monster in member.monster.level.active:
                return
            if place != member.stop:
                stride = math.copysign(self.stride, member.stop - place)
                room = min(
                    room, abs(member.stop - place), end - place if stride > 0 else place - start
                )
                self._cruisers.append((member, member.monster, stride, start, *line))  # type: ignore[arg-type]
            elif member.monster.state is not State.RESTING:
                return
        if self._cruisers and self.stride and self.rest_ends is None:
            self.cruise_ends = world.clock + int(room / self.stride) - 1

    def _keep_time(self, world: World) -> None:
        if self.rest_ends is None and self._have_all_arrived:
            self.rest_ends = world.clock + steps(self._constants.patrolRest)
        if self.rest_ends is not None and world.clock >= self.rest_ends:
            self.outward, self.rest_ends = not self.outward, None
            self.take_stock()

    def _walk(self, world: World) -> None:
        stride, walks = self.stride, _WALKS_OUT if self.outward else _WALKS_BACK
        arrived = underway = False
        for member in self.members:
            monster, place, stop = member.monster, member.place, member.stop
            if member.away:
                continue
            if place is None or monster.next_at is not monster.at or member.is_frozen:
                underway = True
            elif place == stop:
                arrived, why = True, _RESTS if self.rest_ends else _AWAITS_OTHERS
                if monster.why.cause is not why.cause:
                    world.enter(monster, State.RESTING, why)
            else:
                if place < stop:
                    place = place + stride if place + stride < stop else stop
                else:
                    place = place - stride if place - stride > stop else stop
                start, end, x, y, across, down = member.leg
                if not start <= place <= end:
                    start, end, x, y, across, down = member.leg = self.route.leg_at(place)
                    sense = 1 if member.place is None or member.place < stop else -1
                    monster.facing = bearing(sense * across, sense * down)
                member.place, along = place, place - start
                monster.at = monster.next_at = x + across * along, y + down * along
                if monster.why.cause is not walks.cause:
                    world.enter(monster, State.PATROLLING, walks)
                arrived, underway = True, underway or place != stop or self.rest_ends is not None
        self._have_all_arrived = arrived and not underway
        if self.rest_ends is not None and not underway:
            self.wakes_at = self.rest_ends


class Patrol(Homing):
    name = PATROL
    haunt = "route"

    def __init__(self, monster: Monster, march: March, trail: Trail) -> None:
        """`trail` leads from the start of the route to where the monster stands."""
        super().__init__(monster)
        self.march, self.rank = march, len(march.members)
        march.members.append(self)
        self.place: float | None = None
        """How far along the route it is, once it has joined."""
        self.stop, self.leg, self.is_serving = 0.0, _NO_LEG, True
        self._to_start = trail.way_back(monster, lambda _: march.route.points[0])
        monster.trail = trail
        monster.state, monster.why = State.PATROLLING, _AWAITS_TURN if self.rank else _WALKS_OUT

    def _nearest_on_route(self, point: Point) -> Point:
        return self.march.route.point_at(self.march.route.nearest(point))

    def idle_step(self, world: World) -> bool:
        self.is_frozen = False
        self.march.stir()
        if self.away:
            if self.walk_back(world, self._nearest_on_route):
                return False
            self.place, self.leg = self.march.route.nearest(self.monster.at), _NO_LEG
        if self.place is None:
            self._set_out(world)
        return self.place is not None

    def _set_out(self, world: World) -> None:
        monster = self.monster
        if world.clock <= steps(self.rank * world.constants.patrolStagger):
            world.enter(monster, State.PATROLLING, _AWAITS_TURN)
            return
        if follow(monster, self._to_start, self.march.stride):
            self.place, monster.trail = 0.0, None
        world.enter(monster, State.PATROLLING, _WALKS_OUT)

    def leave(self) -> None:
        if not self.away:
            self.march.stir()
        super().leave()

    def freeze(self) -> None:
        super().freeze()
        self.march.stir()

    def on_removed(self) -> None:
        self.away, self.is_serving = True, False
        self.march.take_stock()

    def resume(self, world: World) -> None:
        monster = self.monster
        if (
            world.clock <= steps(self.rank * world.constants.patrolStagger)
            and monster.at == self.home
        ):
            return
        if math.dist(nearest := self._nearest_on_route(monster.at), monster.at) < _ON_ROUTE:
            self.place, monster.trail, monster.why = (
                self.march.route.nearest(nearest),
                None,
                _WALKS_OUT,
            )
        else:
            self.lay_trail_from(self.march.route.points[0])

    def timer(self, world: World) -> tuple[Cause, int] | None:
        if (cause := self.monster.why.cause) is Cause.AWAITS_TURN:
            return Cause.SETS_OUT_IN, steps(self.rank * world.constants.patrolStagger)
        rest_ends = self.march.rest_ends
        return (Cause.TURNS_IN, rest_ends) if cause is Cause.RESTS and rest_ends else None


class StrandedPatrol(Homing):
    """One with nowhere to go stands where it was placed."""

    name = PATROL

    def __init__(self, monster: Monster) -> None:
        super().__init__(monster)
        monster.why = Why(Cause.NO_ROUTE)

    def idle_step(self, world: World) -> bool:
        if self.walk_home(world):
            return False
        self.monster.facing = self.home_facing
        world.enter(self.monster, State.IDLE, Why(Cause.NO_ROUTE))
        return True


AWAITS_TURN = Cause.AWAITS_TURN
AWAITS_OTHERS = Cause.AWAITS_OTHERS
RESTS = Cause.RESTS
WALKS_BACK = Cause.WALKS_BACK
WALKS_OUT = Cause.WALKS_OUT
