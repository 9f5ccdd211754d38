"""Defines a role: the hooks through which the simulation calls it."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from delvewright.core.constants.table import Constants
from delvewright.core.space import Point, is_clear, toward
from delvewright.dungeon.build import Dungeon
from delvewright.dungeon.floor import Pack
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.sim.state.reasons import HOMEWARD, Cause, Why

if TYPE_CHECKING:
    from delvewright.sim.state.world import Level, World


class Role:
    """One monster's role. This base class is no role: it leaves the monster to its mind."""

    name: str | None = None
    home_name = "place"  # As in "back to its place".
    takes_stairs = True
    closes_in = True  # If not, it fights only what comes within its attack.
    ignoring_party = HOMEWARD
    """Why it ignores a party that it could notice. The facts are its label and its distance."""

    def __init__(self, monster: Monster) -> None:
        self.monster = monster
        self.notices_party = self.notices_rivals = True
        self.is_away = False  # Whether it has somewhere to go back to.

    @property
    def is_held(self) -> bool:
        """Whether the monster is alive and still has this role."""
        return self.monster.role is self and self.monster.alive

    @staticmethod
    def top_pace(constants: Constants) -> float:
        """Return the most that this role moves a monster, as a share of its own pace."""
        return 1

    def idle_step(self, world: World) -> bool:
        """Spend a step with nothing to chase. Return True if the monster has settled."""
        is_moving = self.step_aside(world)
        world.set_state(self.monster, State.IDLE, self.monster.end_reason)
        return not is_moving

    def step_aside(self, world: World) -> bool:
        """Plan a step off whoever rests where it stands. Return False if it has a free spot."""
        monster = self.monster
        spots = monster.level.spots
        if monster.is_simple or not monster.stride:
            return False
        spot = spots.spot_of(monster)
        if spot is None or not is_clear(monster.ground, monster.at, spot, monster.radius):
            spot = spots.claim_near(monster, world.party_on(monster.level))
        monster.next_at = toward(monster.at, spot, monster.stride)
        return monster.at != spot

    def objection_to(self, world: World, point: Point, feuding: bool) -> Why | None:
        """Return the reason, if there is one, why it must not chase as far as that point."""
        return None

    @property
    def leaves_feuds_alone(self) -> bool:
        """Whether `objection_to` and `on_chase` need only be called in a feud's first step."""
        return type(self) is Role

    def on_called_off(self, feuding: bool) -> None:
        """React to the monster obeying an objection."""

    def on_chase(self) -> None:
        """React to the monster spending this step on a hunt or a feud."""
        self.monster.level.spots.release(self.monster)

    def on_alerted(self, world: World, why: Why) -> None:
        """React to a call from another monster, just before it sets out to answer."""

    def on_hit(self, world: World, attacker: Creature) -> None:
        """React to a hit that the monster survives."""

    def on_doze(self) -> None:
        """React to the monster being frozen beyond `dozeRange`."""

    def on_removed(self) -> None:
        """React to the monster dying, or leaving the floor."""

    def on_scene_loaded(self, world: World) -> None:
        """React to a saved scene having put the monster where it is."""
        if not self.monster.is_simple:
            self.monster.level.spots.claim(self.monster, self.monster.at)

    def timer(self, world: World) -> tuple[Cause, int] | None:
        """Return what it waits for, and the step at which that comes."""
        return None

    def why_not(self, world: World) -> Iterable[tuple[float, Why]]:
        """Yield why it does not do what it might, each with how far off that is in metres."""
        return ()


class RoleGroup:
    """All the monsters of one role on one level. Subclass it for shared senses or movement."""

    def __init__(self, role: type[Role], level: Level, dungeon: Dungeon) -> None:
        self.role = role
        self.level = level
        self.monsters: list[Monster] = []  # All that began with the role.

    def add_pack(self, pack: Pack, monsters: Sequence[Monster]) -> None:
        """Give the role to the members of a pack."""
        for monster in monsters:
            monster.role = self.role(monster)

    def sense_party(self, world: World, party: Creature) -> None:
        """React to the party on this level, at the start of each step."""

    def before_decisions(self, world: World) -> None:
        """Activate the settled members that should decide in this step."""

    def after_decisions(self, world: World) -> None:
        """Move the members that move together."""

    def on_attack(self, world: World, attacker: Creature) -> None:
        """React to a blow or a shot anywhere on this level."""

    def next_busy_step(self, world: World) -> float:
        """Return the first step in which it must be called, if all the level's monsters settle.

        Until then, `skip_steps` may be called in place of the other hooks.
        """
        return math.inf if type(self) is RoleGroup else world.clock + 1

    def skip_steps(self, steps: int) -> None:
        """Do at once what the hooks would do in so many steps before `next_busy_step`."""
