"""A lair sleeps until it is disturbed, and goes home to sleep again (rules L)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from delvewright.dungeon.floor import LAIR, Room
from delvewright.sim.clock import steps
from delvewright.sim.creature import Creature, Monster, State
from delvewright.sim.reasons import Cause, Why
from delvewright.sim.roles.role import Homing

if TYPE_CHECKING:
    from delvewright.sim.world import World


class Lair(Homing):
    name = LAIR
    haunt = "lair"

    def __init__(self, monster: Monster, room: Room | None) -> None:
        super().__init__(monster)
        self.room = room
        self._quiet_since = 0
        monster.state, monster.why = State.ASLEEP, Why(Cause.SLEEPS)

    def sleeps(self, world: World) -> bool:
        """It loses the step in which it wakes."""
        asleep, party = self.monster.state is State.ASLEEP, world.party
        on_floor = party and party.alive and party.level is self.monster.level
        if party and on_floor and self.room and party.square in self.room.squares:
            self._disturb(world, Why(Cause.WOKEN_BY_PARTY))
        return asleep

    def hear(self, world: World, attacker: Creature) -> None:
        if (distance := self.monster.distance_to(attacker)) <= world.constants.lairWakeRange:
            self._disturb(world, Why(Cause.WOKEN_BY_BLOW, (attacker.label, distance)))

    def feel_hit(self, world: World, attacker: Creature) -> None:
        self._disturb(world, Why(Cause.WOKEN_BY_HIT, (attacker.label,)))

    def _disturb(self, world: World, why: Why) -> None:
        self._quiet_since = world.clock
        if self.monster.state is State.ASLEEP:
            world.enter(self.monster, State.IDLE, why)

    def carry_on(self, world: World) -> None:
        monster = self.monster
        if self.walk_home(world):
            return
        if monster.state is not State.IDLE:
            monster.facing, self._quiet_since = self.home_facing, world.clock
            world.enter(monster, State.IDLE, Why(Cause.AT_HOME))
        # A step of quiet at least, or at 0 s it would wake and sleep without ever acting.
        elif world.clock - self._quiet_since >= max(2, steps(world.constants.lairSleepAfter)):
            world.enter(monster, State.ASLEEP, Why(Cause.SLEEPS_AGAIN))
