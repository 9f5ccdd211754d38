"""Gives a role a home, and the walk back to it after a chase."""

from collections.abc import Callable

from delvewright.core.space import Point, square_at
from delvewright.sim.movement.walking import fitting_blocks, follow
from delvewright.sim.state.creature import Monster, State
from delvewright.sim.state.role import Role, WorldView
from delvewright.sim.state.trail import Trail


class HomingRole(Role):
    """A role whose home is where the monster was placed. Its `idle_step` calls `walk_home`."""

    def __init__(self, monster: Monster) -> None:
        super().__init__(monster)
        self.home = monster.at
        self.home_facing = monster.facing
        self._way: list[Point] | None = None

    def on_chase(self) -> None:
        self.is_away = True
        self._way = None
        if self.monster.trail is None:
            self.monster.trail = Trail(self.monster.at, self.monster.species.size)

    def on_scene_loaded(self, world: WorldView) -> None:
        if self.monster.at != self.home:
            self.lay_trail_from(self.home)

    def lay_trail_from(self, origin: Point) -> None:
        """Take the shortest walk from a point as the trail, since a saved scene keeps none."""
        monster = self.monster
        size = monster.species.size
        here = square_at(*monster.at, size)
        if walk := fitting_blocks(monster.ground, size).path(square_at(*origin, size), here.__eq__):
            self.on_chase()
            monster.trail = Trail(origin, size, walk)
            monster.state = State.RETURNING
            monster.why = monster.end_reason

    def walk_back(self, world: WorldView, goal_from: Callable[[Point], Point]) -> bool:
        """Plan a step of the way back. Return False if it is there already."""
        monster = self.monster
        if self._way is None and monster.trail and goal_from(monster.at) != monster.at:
            self._way = monster.trail.way_back(
                monster.at, monster.ground, monster.radius, goal_from
            )
        if not self._way:
            self.is_away = False
            self._way = monster.trail = None
            return False
        follow(monster, self._way, monster.stride)
        world.set_state(monster, State.RETURNING, monster.end_reason)
        return True

    def walk_home(self, world: WorldView) -> bool:
        """Plan a step toward home. Return False if it is there already."""
        return self.is_away and self.walk_back(world, lambda _: self.home)
