"""Straight lines, slides along walls, and the trail that leads back (rule W4)."""

import math
from collections.abc import Callable, Sequence

from delvewright.core.geometry import Square
from delvewright.core.space import Point, centre, fits, is_clear, pulled_straight, square_at
from delvewright.sim.state.creature import Creature


def toward(start: Point, goal: Point, length: float) -> Point:
    distance = math.dist(start, goal)
    if distance <= length:
        return goal
    share = length / distance
    return start[0] + (goal[0] - start[0]) * share, start[1] + (goal[1] - start[1]) * share


def stride_toward(walker: Creature, goal: Point, length: float) -> Point:
    """Where one step takes it: straight on, or else along the wall."""
    ground, radius, (x, y) = walker.ground, walker.radius, walker.at
    straight = toward(walker.at, goal, length)
    if fits(ground, *straight, radius):
        return straight
    size = walker.species.size
    lane_x, lane_y = centre(square_at(x, y, size), size)
    ways = [((goal[0], y), (x, lane_y)), ((x, goal[1]), (lane_x, y))]
    if abs(goal[1] - y) > abs(goal[0] - x):
        ways.reverse()
    for along, lane in ways:
        slid = toward(walker.at, along, length)
        if slid == walker.at:
            continue
        if fits(ground, *slid, radius):
            return slid
        # Only its shoulder is caught, if it could pass from the middle of its lane.
        if fits(ground, lane[0] + slid[0] - x, lane[1] + slid[1] - y, radius):
            return toward(walker.at, lane, length)
    return walker.at


def follow(walker: Creature, way: list[Point], length: float) -> bool:
    """Plans a step along points known to be clear, using them up. True at the last."""
    at = walker.at
    while way and (leg := math.dist(at, way[0])) <= length:
        at, length = way.pop(0), length - leg
    walker.next_at = toward(at, way[0], length) if way else at
    walker.face(way[0] if way else at)
    return not way


class Trail:
    """The squares that a monster crossed since it left `origin`, with its loops rubbed out."""

    __slots__ = ("_last", "_size", "_squares", "origin")

    def __init__(self, origin: Point, size: int, squares: Sequence[Square] = ()) -> None:
        self.origin, self._size = origin, size
        self._squares = dict.fromkeys(squares or [square_at(*origin, size)])
        self._last: Square | None = None

    def note(self, at: Point) -> None:
        square = square_at(at[0], at[1], self._size)
        if square == self._last:
            return
        self._last = square
        if square not in self._squares:
            self._squares[square] = None
        while next(reversed(self._squares)) != square:
            self._squares.popitem()

    def way_back(self, walker: Creature, goal_from: Callable[[Point], Point]) -> list[Point]:
        """Retraces the trail until the goal is a straight walk away, at worst to the origin."""
        behind = (centre(square, self._size) for square in reversed(self._squares))
        points = []
        for point in (walker.at, *behind, self.origin):
            points.append(point)
            if is_clear(walker.ground, point, goal := goal_from(point), walker.radius):
                points.append(goal)
                break
        return pulled_straight(walker.ground, points, walker.radius)[1:]
