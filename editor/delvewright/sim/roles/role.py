"""What every role answers, and the walk back that they share."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar

from delvewright.core.space import Point, square_at
from delvewright.sim.movement.walking import Trail, follow
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.sim.state.reasons import Cause, Why

if TYPE_CHECKING:
    from delvewright.sim.state.world import World


class Role:
    """By itself, no role: the monster is left wholly to its mind."""

    name: str | None = None
    haunt: ClassVar[str] = "place"

    def __init__(self, monster: Monster) -> None:
        self.monster = monster
        self.heeds_party = self.heeds_rivals = True
        self.away = False
        """Whether it has somewhere to go back to."""
        self.is_frozen = False

    def objection_to(self, world: World, step: Point, feuding: bool) -> Why | None:
        """Why the monster must not chase as far as that point, if it must not."""
        return None

    def called_off(self, feuding: bool) -> None:
        """The monster has obeyed an objection."""

    def leave(self) -> None:
        """The monster spends this step on a hunt or a feud."""

    def feel_hit(self, world: World, attacker: Creature) -> None:
        """The monster is hit, and lives."""

    def idle_step(self, world: World) -> bool:
        """The monster has nothing to chase. True if it has settled."""
        world.enter(self.monster, State.IDLE, self.monster.ended)
        return True

    def freeze(self) -> None:
        """The monster dozes."""
        self.is_frozen = True

    def on_removed(self) -> None:
        """The monster is dead, or has left the floor."""

    def resume(self, world: World) -> None:
        """A saved scene has put the monster where it is."""

    def timer(self, world: World) -> tuple[Cause, int] | None:
        """What it waits for, and the step at which that comes."""
        return None


class Strayed(Role):
    """A role in name only: its haunt is on another floor."""

    def __init__(self, monster: Monster, name: str | None) -> None:
        super().__init__(monster)
        self.name = name


class Homing(Role):
    """A role with somewhere to go back to."""

    def __init__(self, monster: Monster) -> None:
        super().__init__(monster)
        self.home, self.home_facing = monster.at, monster.facing
        self._way: list[Point] | None = None

    def leave(self) -> None:
        self.away, self._way, self.is_frozen = True, None, False
        if self.monster.trail is None:
            self.monster.trail = Trail(self.monster.at, self.monster.species.size)

    def resume(self, world: World) -> None:
        if self.monster.at != self.home:
            self.lay_trail_from(self.home)

    def lay_trail_from(self, origin: Point) -> None:
        """A scene keeps no trail, so the shortest walk stands for it."""
        monster, size = self.monster, self.monster.species.size
        blocks = monster.ground.blocks(size) if size > 1 else monster.ground
        walk = blocks.path(square_at(*origin, size), square_at(*monster.at, size).__eq__)
        if walk:
            self.leave()
            monster.trail, monster.state = Trail(origin, size, walk), State.RETURNING
            monster.why = monster.ended

    def walk_back(self, world: World, goal_from: Callable[[Point], Point]) -> bool:
        """Plans a step of the way back. False if it is there already."""
        monster = self.monster
        if self._way is None and monster.trail:
            there = goal_from(monster.at) == monster.at
            self._way = [] if there else monster.trail.way_back(monster, goal_from)
        if not self._way:
            self.away, self._way, monster.trail = False, None, None
            return False
        follow(monster, self._way, monster.stride)
        world.enter(monster, State.RETURNING, monster.ended)
        return True

    def walk_home(self, world: World) -> bool:
        return self.away and self.walk_back(world, lambda _: self.home)
