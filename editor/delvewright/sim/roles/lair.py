"""A lair sleeps until it is disturbed, and goes home to sleep again (rules L)."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain

from delvewright.core.constants.table import Constant, Stage, register_constants
from delvewright.dungeon.build import Dungeon
from delvewright.dungeon.floor import LAIR, Pack
from delvewright.sim.clock import steps
from delvewright.sim.roles.homing import HomingRole
from delvewright.sim.roles.registry import register_role
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.sim.state.reasons import DOZES, Cause, Why
from delvewright.sim.state.role import Role, RoleGroup
from delvewright.sim.state.signs import LegendEntry, Overlay, RoomTint
from delvewright.sim.state.world import Level, World

# fmt: off
register_constants(Stage.BEHAVIOUR, "lairs",
    Constant("lairWakeRange", 15.0, 0, 1000, "m",
        "A blow or shot this near wakes a lair, walls or not."),
    Constant("lairSleepAfter", 120.0, 0, 86400, "s",
        "How long a lair is idle at home before it sleeps again."),
    order=40,
)
# fmt: on

SLEEPS = Cause("sleeps until the party enters, or a blow falls within {lairWakeRange}")
SLEEPS_AGAIN = Cause("fell asleep again after {lairSleepAfter} s of quiet", "sleeps")
_WAKES = {"cry": "wakes!", "highlight": "waking"}
WOKEN_BY_PARTY = Cause("woke: the party set foot in its room", **_WAKES)
WOKEN_BY_BLOW = Cause("woke: {0} attacked {1:.1f} m away, within {lairWakeRange}", **_WAKES)
WOKEN_BY_HIT = Cause("woke: {0} hit it", **_WAKES)
WOKEN_BY_CALL = Cause("woke", **_WAKES)
AT_HOME = Cause("is at home, and sleeps again after {lairSleepAfter} s of quiet")
SLEEPS_IN = Cause("sleeps again in {0:.1f} s ({lairSleepAfter})")
FIGHT_TOO_FAR = Cause("{0} fights {1:.1f} m away, beyond {lairWakeRange}")
NO_BLOW_YET = Cause("{0} is {1:.1f} m away, within {lairWakeRange}, but has not attacked there")

_TINT = "#3fd67a"


class Lair(HomingRole):
    name = home_name = LAIR
    leaves_feuds_alone = True
    ignoring_party = Cause("{0} is {1:.1f} m away, but has not set foot in its room")

    def __init__(self, monster: Monster) -> None:
        super().__init__(monster)
        self._quiet_since = 0
        monster.state = State.ASLEEP
        monster.why = Why(SLEEPS)

    def on_hit(self, world: World, attacker: Creature) -> None:
        self.disturb(world, Why(WOKEN_BY_HIT, (attacker.label,)))

    def on_alerted(self, world: World, why: Why) -> None:
        self.disturb(
            world,
            Why(WOKEN_BY_CALL._replace(template=f"woke, and {why.cause.template}"), why.facts),
        )

    def disturb(self, world: World, why: Why) -> None:
        self._quiet_since = world.clock
        if self.monster.state is State.ASLEEP and self.is_held:
            world.set_state(self.monster, State.IDLE, why)
            self.monster.woke_step = world.clock  # It loses the step in which it wakes.
            self.monster.activate()

    def idle_step(self, world: World) -> bool:
        monster = self.monster
        if self.walk_home(world):
            return False
        # It needs a step of quiet at least, or at 0 s it would wake and sleep without ever acting.
        quiet_needed = max(2, steps(monster.level.constants.lairSleepAfter))
        if monster.state is not State.IDLE or monster.why.cause == DOZES:
            monster.facing = self.home_facing
            self._quiet_since = world.clock
            world.set_state(monster, State.IDLE, Why(AT_HOME))
        elif world.clock - self._quiet_since >= quiet_needed:
            world.set_state(monster, State.ASLEEP, Why(SLEEPS_AGAIN))
            return True
        monster.wait_until(self._quiet_since + quiet_needed)
        return False

    def timer(self, world: World) -> tuple[Cause, int] | None:
        sleeps = self._quiet_since + steps(self.monster.level.constants.lairSleepAfter)
        return (SLEEPS_IN, sleeps) if self.monster.state is State.IDLE else None

    def why_not(self, world: World) -> Iterator[tuple[float, Why]]:
        monster = self.monster
        if monster.state is State.ASLEEP and (fighter := monster.level.nearest_fighter(monster)):
            distance = monster.distance_to(fighter)
            is_too_far = distance > monster.level.constants.lairWakeRange
            cause = FIGHT_TOO_FAR if is_too_far else NO_BLOW_YET
            yield distance, Why(cause, (fighter.label, distance))


class Lairs(RoleGroup):
    """Wakes a level's lairs when the party enters their room, or a blow falls nearby."""

    def __init__(self, role: type[Role], level: Level, dungeon: Dungeon) -> None:
        super().__init__(role, level, dungeon)
        self._by_room: dict[int | None, list[Lair]] = {}
        self._lair_of: dict[Monster, Lair] = {}

    def add_pack(self, pack: Pack, monsters: Sequence[Monster]) -> None:
        if not (room := self.level.floor.room_at(pack.at)):
            self.level.warn(pack, "sleeps in no room, so only blows can wake it")
        for monster in monsters:
            monster.role = Lair(monster)
            self._by_room.setdefault(room.id if room else None, []).append(monster.role)
            self._lair_of[monster] = monster.role

    @cached_property
    def _waking_order(self) -> dict[Monster, int]:
        """Rank the monsters room by room, which is how they wake. It is first needed in play."""
        lairs = chain.from_iterable(self._by_room.values())
        return {lair.monster: rank for rank, lair in enumerate(lairs)}

    def sense_party(self, world: World, party: Creature) -> None:
        if room := self.level.floor.room_at(party.square):
            for lair in self._by_room.get(room.id, ()):
                lair.disturb(world, Why(WOKEN_BY_PARTY))

    def next_busy_step(self, world: World) -> float:
        return math.inf

    def on_attack(self, world: World, attacker: Creature) -> None:
        level = self.level
        near = level.census.within(attacker.at, level.constants.lairWakeRange, world.clock)
        for monster in sorted(self._lair_of.keys() & near, key=self._waking_order.__getitem__):
            why = Why(WOKEN_BY_BLOW, (attacker.label, monster.distance_to(attacker)))
            self._lair_of[monster].disturb(world, why)


def _rooms(level: Level) -> Iterator[RoomTint]:
    return (RoomTint(pack.room, _TINT) for pack in level.floor.packs if pack.role == LAIR)


_KEY = LegendEntry("lair room", colour=_TINT)
_ROOMS = Overlay("lairs", "Lair rooms", (_KEY,), fixed_signs=_rooms, order=30)
register_role(Lair, _ROOMS, group=Lairs, order=30)
