"""A patrol walks its route out and back in single file (rules P).

Its members settle while they are on the route, and their `March` moves them.
"""

import math
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import accumulate, pairwise, repeat
from operator import add

from delvewright.core.constants.table import Constant, Constants, Stage, register_constants
from delvewright.core.space import RADIUS_OF_SIZE, Point, bearing, toward
from delvewright.dungeon.build import Dungeon
from delvewright.dungeon.floor import PATROL, Pack
from delvewright.dungeon.routes import Leg, Route, RoutePlanner
from delvewright.sim.clock import steps
from delvewright.sim.movement import follow
from delvewright.sim.roles.homing import HomingRole, shortest_trail, way_back
from delvewright.sim.roles.registry import register_role
from delvewright.sim.state.creature import Monster, State, Trail
from delvewright.sim.state.proximity import SpatialHash
from delvewright.sim.state.reasons import Cause, Why
from delvewright.sim.state.role import Role, RoleGroup
from delvewright.sim.state.signs import LegendEntry, Overlay
from delvewright.sim.state.world import Level, PackRoute, World

# fmt: off
register_constants(Stage.BEHAVIOUR, "patrols",
    Constant("patrolPace", 0.45, 0.01, 2, "",
        "A patrol's pace, as a share of its slowest member's."),
    Constant("raidPace", 0.9, 0.01, 2, "",
        "A raid's pace, as a share of its slowest member's."),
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

AWAITS_TURN = Cause("waits its turn to set out, {patrolStagger} s after the one before")
WALKS_OUT = Cause("walks its route outward at {patrolPace} of its slowest member's pace")
WALKS_BACK = Cause("walks its route back at {patrolPace} of its slowest member's pace")
RAIDS = Cause("raids the ground of {0} ({raidRate}), at {raidPace} of its slowest member's pace")
RAIDS_BACK = Cause("comes back from its raid at {raidPace} of its slowest member's pace")
KEEPS_GAP = Cause("lets {0} get ahead, to take up the file's {patrolGap} m again")
GIVES_WAY = Cause("waits for another patrol that goes the same way to get ahead")
MAKES_ROOM = Cause("steps off its route, since another stands where it would rest")
AWAITS_OTHERS = Cause("waits at the end of its route for the others, {patrolGap} m apart")
RESTS = Cause("rests at the end of its route for {patrolRest} s")
NO_ROUTE = Cause("stands: its patrol has nowhere to go")
SETS_OUT_IN = Cause("sets out in {0:.1f} s ({patrolStagger})")
TURNS_IN = Cause("turns round in {0:.1f} s ({patrolRest})")

_AWAITS_TURN = Why(AWAITS_TURN)
_NO_LEG = Leg(1, 0, 0, 0, 0, 0)  # It holds no distance, so the real leg is looked up.
_ON_ROUTE = 1e-6
_WAITING = (KEEPS_GAP, GIVES_WAY)
_LOOK_EVERY = 60  # Steps between the looks for patrols that walk on top of each other.
_SAME_WAY = 45  # Degrees.
Cruiser = tuple["Patrol", Monster, float, float, float, float, float, float]
"""A walker, its velocity, and its leg without the end. A plain tuple unpacks fastest."""


class March:
    """What the members of one patrol share. It moves those that are on the route."""

    def __init__(self, route: Route, constants: Constants, raids: str | None) -> None:
        self.route = route
        self._constants = constants
        self._pace = constants.raidPace if raids else constants.patrolPace
        self.why_out = Why(RAIDS, (raids,)) if raids else Why(WALKS_OUT)
        self._why_back = Why(RAIDS_BACK if raids else WALKS_BACK)
        self._is_regrouping = False
        self._gives_way_until = 0
        self.members: list[Patrol] = []
        self.stride = 0.0
        self.rest_ends: int | None = None
        self._is_outward = True
        self._have_all_arrived = False
        self.cruisers: list[Cruiser] = []
        self.cruise_ends = 0.0  # Until this step its walkers, if it has any, only go straight on.

    def interrupt(self) -> None:
        self.cruise_ends = 0

    def plan_walk(self) -> None:
        """Set the pace and each member's stop. The last one out leads the way back."""
        file = [member for member in self.members if not member.is_removed]
        self.stride = min((member.monster.stride for member in file), default=0.0) * self._pace
        self.interrupt()
        offsets = [0.0, *accumulate(self._gap(*pair) for pair in pairwise(file))]
        for member, offset in zip(file, offsets, strict=False):
            far = max(0.0, self.route.length - offset)
            member.stop = far if self._is_outward else min(far, offsets[-1] - offset)
            member.leg = _NO_LEG

    def _gap(self, one: "Patrol", other: "Patrol") -> float:
        return max(float(self._constants.patrolGap), one.monster.radius + other.monster.radius)

    def regroup(self) -> None:
        """Rank those on the route as they now stand, and have them open their gaps (rule N9)."""
        places = [index for index, member in enumerate(self.members) if member.is_marching]
        marching = sorted((self.members[index] for index in places), key=lambda one: -one.distance)
        for index, member in zip(places, marching, strict=True):
            self.members[index] = member
        self._is_regrouping = True
        self.plan_walk()

    def give_way(self, until: int) -> None:
        self._gives_way_until = until
        self.interrupt()

    def advance(self, world: World) -> None:
        self.cruisers = []
        if self.rest_ends is None and self._have_all_arrived:
            self.rest_ends = world.clock + steps(self._constants.patrolRest)
        if self.rest_ends is not None and world.clock >= self.rest_ends:
            self._is_outward = not self._is_outward
            self._is_regrouping = False
            self.rest_ends = None
            self.plan_walk()
        self._walk(world)
        if self.stride and self.rest_ends is None:
            self._plan_cruise(world)

    def _walk(self, world: World) -> None:
        is_anyone_on_route = is_anyone_coming = False
        ahead = None
        for member in self.members if self._is_outward else reversed(self.members):
            if member.is_away:
                continue
            if world.clock <= member.joined_step or member.is_frozen:
                is_anyone_coming = True
                continue
            is_anyone_on_route = True
            state, why = self._move(world, member, ahead)
            is_walking = state is State.PATROLLING
            has_arrived = member.distance == member.stop and why.cause != MAKES_ROOM
            is_anyone_coming |= is_walking and (self.rest_ends is not None or not has_arrived)
            if member.monster.why.cause != why.cause:
                world.set_state(member.monster, state, why)
            ahead = member
        self._have_all_arrived = is_anyone_on_route and not is_anyone_coming
        if self.rest_ends is not None and not is_anyone_coming:
            self.cruise_ends = self.rest_ends
        elif not (is_anyone_on_route or is_anyone_coming):
            self.cruise_ends = math.inf

    def _move(self, world: World, member: "Patrol", ahead: "Patrol | None") -> tuple[State, Why]:
        """Move one member, and return what it is doing."""
        if member.distance == member.stop:
            if member.make_room(world):
                return State.PATROLLING, Why(MAKES_ROOM)
            return State.RESTING, Why(RESTS if self.rest_ends else AWAITS_OTHERS)
        if world.clock < self._gives_way_until:
            return State.PATROLLING, Why(GIVES_WAY)
        if ahead and self._is_on_heels(member, ahead):
            return State.PATROLLING, Why(KEEPS_GAP, (ahead.monster.label,))
        member.walk(self.stride)
        return State.PATROLLING, self.why_out if self._is_outward else self._why_back

    def _is_on_heels(self, member: "Patrol", ahead: "Patrol") -> bool:
        """Return whether a step would bring a member too near the one that walks before it."""
        sign = 1 if self._is_outward else -1
        if not all(sign * (one.stop - one.distance) > 0 for one in (member, ahead)):
            return False
        gap = member.monster.radius + ahead.monster.radius
        if self._is_regrouping:
            gap = self._gap(member, ahead)
        return sign * (ahead.distance - member.distance) - self.stride < gap - _ON_ROUTE

    def _plan_cruise(self, world: World) -> None:
        """Find how long every walker can go straight on, with nothing to decide."""
        metres = math.inf
        for member in self.members:
            monster = member.monster
            if member.is_away or not (member.is_marching or member.is_frozen):
                continue
            if member.is_frozen or monster in monster.level.active:
                return
            if member.distance != member.stop:
                if member.is_aside or member.leg == _NO_LEG or monster.why.cause in _WAITING:
                    return
                velocity = math.copysign(self.stride, member.stop - member.distance)
                start, end = member.leg[:2]
                ahead = end - member.distance if velocity > 0 else member.distance - start
                metres = min(metres, abs(member.stop - member.distance), ahead)
                self.cruisers.append((member, monster, velocity, start, *member.leg[2:]))
            elif monster.state is not State.RESTING:
                return
        if self.cruisers:
            self.cruise_ends = world.clock + int(metres / self.stride) - 1


class Patrol(HomingRole):
    name = PATROL
    home_name = "route"
    leaves_feuds_alone = True

    def __init__(self, monster: Monster, march: March, trail: Trail) -> None:
        """Join a march. `trail` leads from the start of the route to where the monster stands."""
        super().__init__(monster)
        self.march = march
        rank = len(march.members)
        self._sets_out_after = steps(rank * monster.level.constants.patrolStagger)
        march.members.append(self)
        self.joined_step = math.inf  # The march moves it after this step.
        self.distance = self.stop = 0.0  # Metres along the route.
        self.leg = _NO_LEG
        self.is_frozen = self.is_removed = False
        self.is_aside = False  # Whether it has stepped off the route to rest.
        self._to_start = way_back(monster, trail, lambda _: trail.origin)
        monster.trail = trail
        monster.state = State.PATROLLING
        monster.why = _AWAITS_TURN if rank else march.why_out

    @staticmethod
    def top_pace(constants: Constants) -> float:
        return float(max(constants.patrolPace, constants.raidPace))

    @property
    def is_marching(self) -> bool:
        return not self.is_away and self.joined_step < math.inf

    def make_room(self, world: World) -> bool:
        """Take a step toward a free spot to rest on. Return False if it stands on one."""
        monster = self.monster
        spots = monster.level.spots
        spot = spots.spot_of(monster) or spots.claim_near(monster, world.party_on(monster.level))
        if monster.at == spot or not self.march.stride:
            return False
        self.is_aside = True
        monster.at = monster.next_at = toward(monster.at, spot, self.march.stride)
        return True

    def walk(self, stride: float) -> None:
        """Take a step along the route toward its stop, and turn at a corner."""
        self.monster.level.spots.release(self.monster)
        if self.is_aside:
            on_route = self.march.route.point_at(self.distance)
            self.monster.at = self.monster.next_at = toward(self.monster.at, on_route, stride)
            self.is_aside = self.monster.at != on_route
            return
        sign = 1 if self.distance < self.stop else -1
        self.distance = (min if sign > 0 else max)(self.distance + sign * stride, self.stop)
        if not self.leg.start <= self.distance <= self.leg.end:
            self.leg = self.march.route.leg_at(self.distance)
            self.monster.facing = bearing(sign * self.leg.across, sign * self.leg.down)
        start, _, x, y, across, down = self.leg
        along = self.distance - start
        self.monster.at = self.monster.next_at = x + across * along, y + down * along

    def _nearest_on_route(self, point: Point) -> Point:
        return self.march.route.point_at(self.march.route.nearest(point))

    def _join_at(self, point: Point) -> None:
        self.distance = self.march.route.nearest(point)
        self.leg = _NO_LEG
        self.joined_step = 0
        self.is_aside = False
        self.monster.level.spots.release(self.monster)

    def _left_to_join(self) -> float:
        """Return the metres that it has yet to walk to the route's start: negative once past it."""
        if self.is_marching:
            return -self.distance
        way = self._to_start
        return sum(map(math.dist, [self.monster.at, *way], way))

    def _may_set_out(self, world: World) -> bool:
        """Return whether its turn has come, and the one before it is a body's length ahead."""
        if world.clock <= self._sets_out_after:
            return False
        ahead = None
        for member in self.march.members:
            if member is self:
                break
            if not member.is_away:
                ahead = member
        if not ahead or (ahead.is_marching and ahead.distance >= ahead.stop):
            return True
        gap = self.monster.radius + ahead.monster.radius
        return self._left_to_join() - ahead._left_to_join() >= gap

    def idle_step(self, world: World) -> bool:
        self.is_frozen = False
        if self.is_away:
            if self.walk_back(world, self._nearest_on_route):
                return False
            self._join_at(self.monster.at)
            self.march.regroup()
        if self.joined_step > world.clock:
            why = _AWAITS_TURN
            if self._may_set_out(world):
                why = self.march.why_out
                self.monster.level.spots.release(self.monster)
                if follow(self.monster, self._to_start, self.march.stride):
                    self.joined_step = world.clock
                    self.monster.trail = None
            else:
                self.monster.wait_until(self._sets_out_after + 1)
            if self.monster.why.cause != why.cause:
                world.set_state(self.monster, State.PATROLLING, why)
        if has_joined := self.joined_step <= world.clock:
            self.march.interrupt()
        return has_joined

    def on_chase(self) -> None:
        if not self.is_away:
            self.march.interrupt()
            self.monster.level.spots.release(self.monster)
            if self.is_aside:
                self.monster.trail = shortest_trail(
                    self.monster, self.march.route.point_at(self.distance)
                )
        self.is_frozen = False
        super().on_chase()

    def on_doze(self) -> None:
        self.is_frozen = True
        self.march.interrupt()

    def on_removed(self) -> None:
        self.is_away = self.is_removed = True
        self.march.plan_walk()

    def on_scene_loaded(self, world: World) -> None:
        monster = self.monster
        if world.clock <= self._sets_out_after and monster.at == self.home:
            return
        if math.dist(nearest := self._nearest_on_route(monster.at), monster.at) < _ON_ROUTE:
            self._join_at(nearest)
            monster.trail = None
            monster.why = self.march.why_out
        else:
            monster.level.spots.release(monster)
            self.lay_trail_from(self.march.route.points[0])

    def timer(self, world: World) -> tuple[Cause, int] | None:
        if (cause := self.monster.why.cause) == AWAITS_TURN:
            return SETS_OUT_IN, self._sets_out_after
        rest_ends = self.march.rest_ends
        return (TURNS_IN, rest_ends) if cause == RESTS and rest_ends else None


class StrandedPatrol(HomingRole):
    """A patrol with nowhere to go, which stands where it was placed."""

    name = PATROL

    def __init__(self, monster: Monster) -> None:
        super().__init__(monster)
        monster.why = Why(NO_ROUTE)

    def idle_step(self, world: World) -> bool:
        if self.walk_home(world):
            return False
        self.monster.facing = self.home_facing
        world.set_state(self.monster, State.IDLE, Why(NO_ROUTE))
        return True


def _cruise(cruisers: Iterable[Cruiser], steps: int) -> None:
    """Move walkers straight on. Without this, 300 monsters take 60% more instructions."""
    for member, monster, velocity, start, x, y, across, down in cruisers:
        if steps > 1:  # Adding step by step rounds just as those steps would.
            member.distance = reduce(add, repeat(velocity, steps - 1), member.distance)
        member.distance += velocity
        along = member.distance - start
        monster.at = monster.next_at = x + across * along, y + down * along


def _walk_as_one(one: Monster, other: Monster) -> bool:
    is_same_way = abs(math.remainder(one.facing - other.facing, 360)) < _SAME_WAY
    return is_same_way and one.distance_to(other) < one.radius + other.radius


class Patrols(RoleGroup):
    """Plans the routes of a level's patrols, and advances their marches."""

    def __init__(self, role: type[Role], level: Level, dungeon: Dungeon) -> None:
        super().__init__(role, level, dungeon)
        self._constants = level.constants
        self._planner = RoutePlanner(level.floor, level.constants.routeLimit, dungeon.sheet.path)
        self._marches: list[March] = []

    def add_pack(self, pack: Pack, monsters: Sequence[Monster]) -> None:
        route, warning = self._planner.plan(pack, max(monster.size for monster in monsters))
        if route and not all(monster.stride for monster in monsters):
            warning = "has a member of pace 0, so it stands while that one lives"
        if warning:
            self.level.warn(pack, warning)
        if route is None:
            for monster in monsters:
                monster.role = StrandedPatrol(monster)
            return
        self.level.routes.append(PackRoute(pack, route))
        self._marches.append(march := March(route, self._constants, pack.raids))
        for monster in monsters:
            if trail := shortest_trail(monster, route.points[0]):
                monster.role = Patrol(monster, march, trail)
            else:
                monster.role = StrandedPatrol(monster)
                self.level.warn(pack, f"leaves {monster.id} behind: it does not fit the way there")
        march.plan_walk()

    def _part_files(self, world: World) -> None:
        """Make a patrol wait if it walks on top of an earlier one, the same way (rule N9)."""
        earlier: SpatialHash[Monster] = SpatialHash((), 2 * max(RADIUS_OF_SIZE.values()))
        for march in self._marches:
            members = (each for each in march.members if each.is_marching)
            walkers = [each.monster for each in members if each.distance != each.stop]
            for one in walkers:
                if any(
                    _walk_as_one(one, other) for other in earlier.around(earlier.bucket_of(one.at))
                ):
                    march.give_way(world.clock + _LOOK_EVERY)
                    break
            else:
                earlier.add(walkers)

    def after_decisions(self, world: World) -> None:
        if world.clock % _LOOK_EVERY == 0 and len(self._marches) > 1:
            self._part_files(world)
        cruisers = []
        for march in self._marches:
            if world.clock < march.cruise_ends:
                cruisers += march.cruisers
            else:
                march.advance(world)
        _cruise(cruisers, 1)

    def next_busy_step(self, world: World) -> float:
        next_look = world.clock - world.clock % _LOOK_EVERY + _LOOK_EVERY
        ends = [march.cruise_ends for march in self._marches]
        return min([*ends, next_look] if len(ends) > 1 else ends, default=math.inf)

    def skip_steps(self, steps: int) -> None:
        for march in self._marches:
            _cruise(march.cruisers, steps)


_KEY = LegendEntry("route", "∙", help="a patrol's route")
_ROUTES = Overlay("routes", "Routes", (_KEY,), fixed_signs=lambda level: level.routes, order=20)
register_role(Patrol, _ROUTES, group=Patrols, walks_route=True, order=20)
