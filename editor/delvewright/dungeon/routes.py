"""Plans a patrol's route: a walk over squares with no door, pulled straight (rules R1 to R5)."""

import math
import sys
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import NamedTuple

from delvewright.core import limits
from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.space import RADIUS_OF_SIZE, Point, blocks_over, centre, smoothed_path
from delvewright.dungeon.floor import Floor, Pack


class Leg(NamedTuple):
    """A straight part of a route. From x, y it goes so far across and down in each metre."""

    start: float
    end: float
    x: float
    y: float
    across: float
    down: float


class Route:
    """A line of straight legs, in metres. A position on it is a distance from its start."""

    def __init__(self, points: Sequence[Point]) -> None:
        self.points = tuple(points)
        self._distances = [0.0, *accumulate(math.dist(*leg) for leg in pairwise(points))]
        self.length = self._distances[-1]

    def point_at(self, distance: float) -> Point:
        leg = bisect_right(self._distances, distance) - 1
        if leg >= len(self.points) - 1:
            return self.points[-1]
        (x0, y0), (x1, y1) = self.points[leg : leg + 2]
        start, end = self._distances[leg : leg + 2]
        share = (distance - start) / (end - start)
        return x0 + (x1 - x0) * share, y0 + (y1 - y0) * share

    def leg_at(self, distance: float) -> Leg:
        leg = min(bisect_right(self._distances, distance), len(self.points) - 1) - 1
        (x0, y0), (x1, y1) = self.points[leg : leg + 2]
        start, end = self._distances[leg : leg + 2]
        length = end - start or 1
        return Leg(start, end, x0, y0, (x1 - x0) / length, (y1 - y0) / length)

    def nearest(self, point: Point) -> float:
        """Return the position on the route that is nearest to a point, mid-leg or not."""
        positions = [0.0]
        for leg, (start, end) in enumerate(pairwise(self._distances)):
            (x0, y0), (x1, y1) = self.points[leg : leg + 2]
            if end > start:
                along = ((point[0] - x0) * (x1 - x0) + (point[1] - y0) * (y1 - y0)) / (end - start)
                positions.append(min(max(start + along, start), end))
        return min(positions, key=lambda position: math.dist(self.point_at(position), point))


def footing(floor: Floor, square: Square, size: int) -> Square | None:
    """Return the block in which a body of that size stands when it is put on a square."""
    return next(filter(floor.doorless(size).is_open, blocks_over(square, size)), None)


def nearest_other_room(
    floor: Floor,
    at: Square,
    size: int,
    counted: Callable[[Square], Square] = lambda block: block,
    least: int = 0,
) -> Square | None:
    """Return the middle of the nearest other room that can be walked to with no door.

    One whose middle is nearer than `least` squares is passed over.
    """
    if not (start := footing(floor, at, size)):
        return None
    blocks = map(counted, floor.doorless(size).reachable_from(start))
    own = floor.room_at(at)
    for entrance in blocks:
        if (room := floor.room_at(entrance)) and room is not own and "vault" not in room.kinds:
            if math.dist(at, room.middle) < least:
                continue
            middle = set(blocks_over(room.middle, size))
            return entrance if middle.isdisjoint(chain([entrance], blocks)) else room.middle
    return None


class RoutePlanner:
    """Plans one floor's routes. It counts its search, which a maze makes far longer than a walk."""

    def __init__(self, floor: Floor, most_steps: int, path: Path | None) -> None:
        self._floor = floor
        self._most_steps = most_steps
        self._path = path
        self._searched = 0
        self._cut_off: dict[tuple[int, int | None], set[Square]] = {}
        """By a body's size and its own room, the blocks from which no other room can be reached."""

    def plan(self, pack: Pack, size: int) -> tuple[Route | None, str | None]:
        """Return the route, or None if the pack has nowhere to go, and any warning."""
        planned = self._floor.planned_routes
        if (key := (pack, size, self._most_steps)) in planned:
            route, warning, searched = planned[key]
            self._count(searched)
        else:
            before = self._searched
            route, warning = self._search(pack, size)
            planned[key] = route, warning, self._searched - before
        return route, warning

    def _search(self, pack: Pack, size: int) -> tuple[Route | None, str | None]:
        start = footing(self._floor, pack.at, size)
        if start is None or not (stops := pack.route or self._default_stops(pack, size)):
            return None, "can reach no other room without a door, so it stands"
        points = [centre(start, size)]
        steps_left = sys.maxsize if pack.raids else self._most_steps  # A raid must arrive.
        warning = None
        for stop in stops:
            walk = self._walk(start, stop, size)
            if walk is None:
                warning = f"cannot reach {stop[0]},{stop[1]} of its route without a door"
                break
            start = walk[-1]
            centres = [centre(block, size) for block in walk[: steps_left + 1]]
            steps_left -= len(centres) - 1
            points += smoothed_path(self._floor.doorless(), centres, RADIUS_OF_SIZE[size])[1:]
        if len(points) == 1:
            return None, f"{warning or 'has nowhere to go'}, so it stands"
        return Route(points), warning and f"{warning}, so it walks the part before"

    def _default_stops(self, pack: Pack, size: int) -> tuple[Square, ...]:
        room = self._floor.room_at(pack.at)
        key = size, room.id if room else None
        start = footing(self._floor, pack.at, size)
        if start in self._cut_off.setdefault(key, set()):
            return ()
        searched: list[Square] = []

        def note(block: Square) -> Square:
            searched.append(block)
            return self._counted(block)

        if middle := nearest_other_room(self._floor, pack.at, size, note):
            return (middle,)
        self._cut_off[key].update(searched)
        return ()

    def _walk(self, start: Square, stop: Square, size: int) -> list[Square] | None:
        goals = blocks_over(stop, size)
        return self._floor.doorless(size).path(start, lambda block: self._counted(block) in goals)

    def _counted(self, block: Square) -> Square:
        self._count(1)
        return block

    def _count(self, blocks: int) -> None:
        self._searched += blocks
        if self._searched > limits.ROUTE_SEARCH.most:
            cause = limits.ROUTE_SEARCH.exceeded(advice="give its patrols stops a short walk apart")
            raise InputError(f"floor {self._floor.number} {cause}", self._path)
