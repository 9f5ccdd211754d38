"""Finds the party's shortest way, through the doors that it can open."""

from collections.abc import Callable

from delvewright.core import terrain
from delvewright.core.geometry import Square
from delvewright.core.space import Point, centre, smoothed_path
from delvewright.sim.state.creature import Creature


def walk_to(
    party: Creature, is_goal: Callable[[Square], bool], past_locks: bool = False
) -> list[Square] | None:
    level = party.level
    ground = level.floor.passable
    if not past_locks:
        shut = filter(level.is_shut, level.floor.find_all(terrain.LOCKED_DOOR))
        ground = ground.closed(door for door in shut if not level.is_unlocked(door))
    return ground.path(party.square, is_goal)


def way_along(party: Creature, walk: list[Square]) -> list[Point]:
    """Return the points of a walk, pulled straight, but so that no short cut passes a key by."""
    ground = party.level.open.opened(walk)
    stops = [n for n, square in enumerate(walk) if party.level.lying_at(square) == terrain.KEY]
    way: list[Point] = []
    first = 0
    for last in (*stops, len(walk) - 1):
        points = [way[-1] if way else party.at, *map(centre, walk[first : last + 1])]
        way += smoothed_path(ground, points, party.radius)[1:]
        first = last
    return way
