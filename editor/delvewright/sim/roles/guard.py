"""A guard keeps a post, turns to noises, and hunts only as far as its leash (rules G, F7)."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from delvewright.core.constants.table import Constant, Stage, register_constants
from delvewright.core.space import Point
from delvewright.dungeon.floor import GUARD
from delvewright.sim.roles.role import Homing
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.sim.state.reasons import Cause, Why

if TYPE_CHECKING:
    from delvewright.sim.state.world import World

_AT_POST = Why(Cause.AT_POST)

# fmt: off
register_constants(Stage.BEHAVIOUR, "guards",
    Constant("noiseRange", 15.0, 0, 1000, "m",
        "How far off an idle guard hears a hunt or a fight, and turns to it."),
    Constant("guardLeash", 12.0, 0, 1000, "m",
        "How far from its post a guard hunts the party."),
    Constant("leashInFeud", False, 0, 1, "",
        "Whether guardLeash holds in a feud too."),
    order=20,
)
# fmt: on


class Guard(Homing):
    name = GUARD
    haunt = "post"

    def __init__(self, monster: Monster) -> None:
        super().__init__(monster)
        self._straining = False
        monster.why = _AT_POST

    def objection_to(self, world: World, step: Point, feuding: bool) -> Why | None:
        constants = world.constants
        if feuding and not constants.leashInFeud:
            return None
        if math.dist(step, self.home) <= constants.guardLeash:
            return None
        return Why(Cause.LEASH_IN_FEUD if feuding else Cause.LEASH, (self.distance_out,))

    @property
    def distance_out(self) -> float:
        return math.dist(self.monster.at, self.home)

    def called_off(self, feuding: bool) -> None:
        self._straining = True
        # Or the next scan would turn it round, and it would tremble at the end of its leash.
        self.heeds_rivals = not feuding

    def leave(self) -> None:
        super().leave()
        self.heeds_party, self.heeds_rivals = False, True

    def idle_step(self, world: World) -> bool:
        monster, straining, self._straining = self.monster, self._straining, False
        if self.walk_home(world):
            return False
        self.heeds_party = self.heeds_rivals = True
        source, why = self._noise(world)
        if source:
            monster.face(source.at)
        else:
            monster.facing = self.home_facing
        world.enter(monster, State.IDLE, monster.ended if straining else why)
        return not straining

    def _noise(self, world: World) -> tuple[Creature | None, Why]:
        monster, party = self.monster, world.party
        if party and party.alive and party.level is monster.level:
            distance, notice = monster.distance_to(party), monster.species.notice
            if distance <= notice and not monster.has_line_to(party):
                return party, Why(Cause.HEARS_PARTY, (distance, notice))
        if noise := monster.level.noise:
            around = noise.around(noise.bucket_of(monster.at))
            others = (other for other in around if other is not monster and other.alive)
            nearest = min(others, key=monster.distance_to, default=None)
            if nearest and (distance := monster.distance_to(nearest)) <= world.constants.noiseRange:
                return nearest, Why(Cause.HEARS_FIGHT, (nearest.label, distance))
        return None, _AT_POST


LEASH = Cause.LEASH
HEARS_PARTY = Cause.HEARS_PARTY
