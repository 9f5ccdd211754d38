"""Gives a role a home, and the walk back to it after a chase."""

from collections.abc import Callable

from delvewright.core.space import Point, centre, is_clear, smoothed_path, square_at
from delvewright.sim.movement import follow
from delvewright.sim.state.creature import Monster, State, Trail
from delvewright.sim.state.role import Role
from delvewright.sim.state.ways import fitting_blocks
from delvewright.sim.state.world import World


def shortest_trail(monster: Monster, origin: Point) -> Trail | None:
    """Return the trail of the shortest walk from a point to the monster, if it fits the way."""
    start, end = (square_at(*point, monster.size) for point in (origin, monster.at))
    walk = fitting_blocks(monster.ground, monster.size).path(start, end.__eq__)
    return Trail(origin, dict.fromkeys(walk)) if walk else None


def way_back(monster: Monster, trail: Trail, goal_from: Callable[[Point], Point]) -> list[Point]:
    """Retrace a trail until the goal is a straight walk away, at worst to the trail's origin."""
    behind = (centre(square, monster.size) for square in reversed(trail.squares))
    points = []
    for point in (monster.at, *behind, trail.origin):
        points.append(point)
        if is_clear(monster.ground, point, goal := goal_from(point), monster.radius):
            points.append(goal)
            break
    return smoothed_path(monster.ground, points, monster.radius)[1:]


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
        if (monster := self.monster).trail is None:
            monster.trail = Trail(monster.at, {square_at(*monster.at, monster.size): None})

    def on_scene_loaded(self, world: World) -> None:
        if self.monster.at != self.home:
            self.lay_trail_from(self.home)

    def lay_trail_from(self, origin: Point) -> None:
        """Take the shortest walk from a point as the trail, since a saved scene keeps none."""
        if trail := shortest_trail(self.monster, origin):
            self.on_chase()
            self.monster.trail = trail
            self.monster.state = State.RETURNING
            self.monster.why = self.monster.end_reason

    def walk_back(self, world: World, goal_from: Callable[[Point], Point]) -> bool:
        """Plan a step of the way back. Return False if it is there already."""
        monster = self.monster
        if self._way is None and monster.trail and goal_from(monster.at) != monster.at:
            self._way = way_back(monster, monster.trail, goal_from)
        if not self._way:
            self.is_away = False
            self._way = monster.trail = None
            return False
        follow(monster, self._way, monster.stride)
        world.set_state(monster, State.RETURNING, monster.end_reason)
        return True

    def walk_home(self, world: World) -> bool:
        """Plan a step toward home. Return False if it is there already."""
        return self.is_away and self.walk_back(world, lambda _: self.home)
