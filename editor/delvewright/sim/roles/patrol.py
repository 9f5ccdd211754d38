"""A patrol walks its route out and back in single file (rules P)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from delvewright.core.space import Point
from delvewright.dungeon.floor import PATROL
from delvewright.dungeon.routes import Route
from delvewright.sim.clock import steps
from delvewright.sim.creature import Monster, State
from delvewright.sim.reasons import Cause, Why
from delvewright.sim.roles.role import Homing
from delvewright.sim.walking import Trail, follow

if TYPE_CHECKING:
    from delvewright.sim.world import World

_AWAITS_TURN, _AWAITS_OTHERS = Why(Cause.AWAITS_TURN), Why(Cause.AWAITS_OTHERS)
_WALKS_OUT, _WALKS_BACK, _RESTS = Why(Cause.WALKS_OUT), Why(Cause.WALKS_BACK), Why(Cause.RESTS)


class March:
    """What the members of one patrol share."""

    def __init__(self, pack: int, route: Route) -> None:
        self.pack, self.route = pack, route
        self.members: list[Patrol] = []
        self.outward = True
        self.rest_ends: int | None = None
        self.stride = 0.0

    def stop_of(self, rank: int, gap: float) -> float:
        """The file turns on the spot, so the last one out leads the way back."""
        far = max(0.0, self.route.length - rank * gap)
        return far if self.outward else min(far, (len(self.members) - 1 - rank) * gap)

    def keep_time(self, world: World) -> None:
        constants = world.constants
        living = [member for member in self.members if member.monster.alive]
        slowest = min((member.monster.stride for member in living), default=0.0)
        self.stride = slowest * constants.patrolPace
        if self.rest_ends is None:
            present = [member for member in living if not member.away]
            if present and all(member.has_arrived(constants.patrolGap) for member in present):
                self.rest_ends = world.clock + steps(constants.patrolRest)
        if self.rest_ends is not None and world.clock >= self.rest_ends:
            self.outward, self.rest_ends = not self.outward, None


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
        self._to_start = trail.way_back(monster, lambda _: march.route.points[0])
        monster.trail = trail
        monster.state, monster.why = State.PATROLLING, _AWAITS_TURN if self.rank else _WALKS_OUT

    def has_arrived(self, gap: float) -> bool:
        return self.place == self.march.stop_of(self.rank, gap)

    def _nearest_on_route(self, point: Point) -> Point:
        return self.march.route.point_at(self.march.route.nearest(point))

    def carry_on(self, world: World) -> None:
        if self.away:
            if self.walk_back(world, self._nearest_on_route):
                return
            self.place = self.march.route.nearest(self.monster.at)
        if self.place is None:
            self._set_out(world)
        else:
            self._walk_route(world, self.place)

    def _set_out(self, world: World) -> None:
        monster = self.monster
        if world.clock <= steps(self.rank * world.constants.patrolStagger):
            return
        if follow(monster, self._to_start, self.march.stride):
            self.place, monster.trail = 0.0, None
        world.enter(monster, State.PATROLLING, _WALKS_OUT)

    def _walk_route(self, world: World, place: float) -> None:
        monster, march = self.monster, self.march
        stop = march.stop_of(self.rank, world.constants.patrolGap)
        if place == stop:
            world.enter(monster, State.RESTING, _RESTS if march.rest_ends else _AWAITS_OTHERS)
            return
        self.place = max(place - march.stride, min(place + march.stride, stop))
        monster.next_at = march.route.point_at(self.place)
        monster.face(monster.next_at)
        world.enter(monster, State.PATROLLING, _WALKS_OUT if march.outward else _WALKS_BACK)


class StrandedPatrol(Homing):
    """One with nowhere to go stands where it was placed."""

    name = PATROL

    def __init__(self, monster: Monster) -> None:
        super().__init__(monster)
        monster.why = Why(Cause.NO_ROUTE)

    def carry_on(self, world: World) -> None:
        if not self.walk_home(world):
            self.monster.facing = self.home_facing
            world.enter(self.monster, State.IDLE, Why(Cause.NO_ROUTE))
