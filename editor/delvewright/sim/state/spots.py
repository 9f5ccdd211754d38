"""Keeps track of where monsters stand at rest, so that none rests on another (rule N9)."""

import math
from collections.abc import Iterator
from itertools import product

from delvewright.core.geometry import Square
from delvewright.core.space import Point, is_clear, square_at
from delvewright.sim.state.bodies import Body

_RING_GAP = 0.8  # Metres.
_RINGS = 12
_FULL_SQUARE = 8
"""So many claim one square only when there is no room round it, so nobody need look again."""
_NEAR = tuple(product(range(-2, 3), repeat=2))
"""The squares round a body that may hold the middle of one that overlaps it."""


class Spots:
    """Holds one spot for each monster that has claimed one. A post stays claimed while empty."""

    def __init__(self) -> None:
        self._spot_of: dict[Body, Point] = {}
        self._by_square: dict[Square, list[Body]] = {}

    def spot_of(self, monster: Body) -> Point | None:
        return self._spot_of.get(monster)

    def claim(self, monster: Body, point: Point) -> None:
        self.release(monster)
        self._spot_of[monster] = point
        self._by_square.setdefault(square_at(*point), []).append(monster)

    def release(self, monster: Body) -> None:
        if point := self._spot_of.pop(monster, None):
            self._by_square[square := square_at(*point)].remove(monster)
            if not self._by_square[square]:
                del self._by_square[square]

    def claim_near(self, monster: Body, party: Body | None) -> Point:
        """Claim the nearest free spot that is a straight walk away, or else where it stands."""
        self.release(monster)
        is_full = len(self._by_square.get(square_at(*monster.at), ())) >= _FULL_SQUARE
        free = (
            point
            for point in (() if is_full else _points_round(monster.at))
            if self._is_free(monster, point, party)
            and is_clear(monster.ground, monster.at, point, monster.radius)
        )
        spot = next(free, monster.at)
        self.claim(monster, spot)
        return spot

    def _is_free(self, monster: Body, point: Point, party: Body | None) -> bool:
        column, row = square_at(*point)
        squares = ((column + across, row + down) for across, down in _NEAR)
        near = (other for square in squares for other in self._by_square.get(square, ()))
        taken: list[tuple[Body, Point]] = [(other, self._spot_of[other]) for other in near]
        if party:
            taken.append((party, party.at))
        return all(
            math.dist(point, spot) >= monster.radius + other.radius - 1e-6 for other, spot in taken
        )


def _points_round(middle: Point) -> Iterator[Point]:
    yield middle
    for ring in range(1, _RINGS + 1):
        count = 8 * ring
        for index in range(count):
            angle = math.tau * index / count
            metres = ring * _RING_GAP
            yield middle[0] + metres * math.cos(angle), middle[1] + metres * math.sin(angle)
