"""A lair sleeps until it is disturbed, and goes home to sleep again (rules L)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from delvewright.core.constants.table import Constant, Stage, register_constants
from delvewright.dungeon.floor import LAIR, Room
from delvewright.sim.clock import steps
from delvewright.sim.roles.role import Homing
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.sim.state.reasons import Cause, Why

if TYPE_CHECKING:
    from delvewright.sim.state.world import World

_WOKEN_BY_PARTY = Why(Cause.WOKEN_BY_PARTY)

# fmt: off
register_constants(Stage.BEHAVIOUR, "lairs",
    Constant("lairWakeRange", 15.0, 0, 1000, "m",
        "A blow or shot this near wakes a lair, walls or not."),
    Constant("lairSleepAfter", 120.0, 0, 86400, "s",
        "How long a lair is idle at home before it sleeps again."),
    order=40,
)
# fmt: on


class Lair(Homing):
    name = LAIR
    haunt = "lair"

    def __init__(self, monster: Monster, room: Room | None) -> None:
        super().__init__(monster)
        self.room = room
        self._quiet_since = 0
        monster.state, monster.why = State.ASLEEP, Why(Cause.SLEEPS)

    def feel_party(self, world: World) -> None:
        """The party is in its room."""
        self._disturb(world, _WOKEN_BY_PARTY)

    def hear(self, world: World, attacker: Creature) -> None:
        if (distance := self.monster.distance_to(attacker)) <= world.constants.lairWakeRange:
            self._disturb(world, Why(Cause.WOKEN_BY_BLOW, (attacker.label, distance)))

    def feel_hit(self, world: World, attacker: Creature) -> None:
        self._disturb(world, Why(Cause.WOKEN_BY_HIT, (attacker.label,)))

    def _disturb(self, world: World, why: Why) -> None:
        self._quiet_since = world.clock
        if (monster := self.monster).state is State.ASLEEP:
            world.enter(monster, State.IDLE, why)
            monster.woke_step = world.clock  # It loses the step in which it wakes.
            monster.rouse()

    def on_removed(self) -> None:
        for lairs in self.monster.level.lairs.values():
            lairs[:] = (lair for lair in lairs if lair is not self)

    def timer(self, world: World) -> tuple[Cause, int] | None:
        sleeps = self._quiet_since + steps(world.constants.lairSleepAfter)
        return (Cause.SLEEPS_IN, sleeps) if self.monster.state is State.IDLE else None

    def idle_step(self, world: World) -> bool:
        monster = self.monster
        if self.walk_home(world):
            return False
        if monster.state is not State.IDLE or monster.why.cause is Cause.DOZES:
            monster.facing, self._quiet_since = self.home_facing, world.clock
            world.enter(monster, State.IDLE, Why(Cause.AT_HOME))
        # A step of quiet at least, or at 0 s it would wake and sleep without ever acting.
        elif world.clock - self._quiet_since >= max(2, steps(world.constants.lairSleepAfter)):
            world.enter(monster, State.ASLEEP, Why(Cause.SLEEPS_AGAIN))
        return monster.state is State.ASLEEP


SLEEPS = Cause.SLEEPS
WOKEN_BY_PARTY = Cause.WOKEN_BY_PARTY
WOKEN_BY_BLOW = Cause.WOKEN_BY_BLOW
