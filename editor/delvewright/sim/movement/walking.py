"""Plans steps in straight lines and along walls (rule W4)."""

import math

from delvewright.core.grid import Mask
from delvewright.core.space import Point, centre, fits, square_at
from delvewright.sim.state.creature import Creature


def fitting_blocks(ground: Mask, size: int) -> Mask:
    """Return where a body of that size can stand, by its top left square."""
    return ground.blocks(size) if size > 1 else ground


def toward(start: Point, goal: Point, length: float) -> Point:
    distance = math.dist(start, goal)
    if distance <= length:
        return goal
    share = length / distance
    return start[0] + (goal[0] - start[0]) * share, start[1] + (goal[1] - start[1]) * share


def stride_toward(walker: Creature, goal: Point, length: float) -> Point | None:
    """Return where a step takes it: straight on, or else along the wall. None if it is blocked."""
    straight = toward(walker.at, goal, length)
    if fits(walker.ground, *straight, walker.radius):
        return straight
    x, y = walker.at
    size = walker.species.size
    lane_x, lane_y = centre(square_at(x, y, size), size)
    ways = [((goal[0], y), (x, lane_y)), ((x, goal[1]), (lane_x, y))]
    if abs(goal[1] - y) > abs(goal[0] - x):
        ways.reverse()
    for along, lane in ways:
        slid = toward(walker.at, along, length)
        if slid == walker.at:
            continue
        if fits(walker.ground, *slid, walker.radius):
            return slid
        # Only its shoulder is caught, if it could pass from the middle of its lane.
        if fits(walker.ground, lane[0] + slid[0] - x, lane[1] + slid[1] - y, walker.radius):
            return toward(walker.at, lane, length)
    return None


def follow(walker: Creature, way: list[Point], length: float) -> bool:
    """Plan a step along points known to be clear, using them up. Return True at the last."""
    at = walker.at
    while way and (leg := math.dist(at, way[0])) <= length:
        at = way.pop(0)
        length -= leg
    walker.next_at = toward(at, way[0], length) if way else at
    walker.face(way[0] if way else at)
    return not way
