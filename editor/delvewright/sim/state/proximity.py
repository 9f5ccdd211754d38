"""Finds the monsters that are near a point, without asking them all."""

import math
from collections.abc import Iterable, Iterator
from itertools import product, repeat
from math import floor
from operator import attrgetter
from typing import Generic, TypeVar

from delvewright.core.space import SQUARE_METRES, Point
from delvewright.sim.clock import STEPS_PER_SECOND
from delvewright.sim.state.bodies import Body

B = TypeVar("B", bound=Body)

_position = attrgetter("at")
_ROW = 1 << 16
_AROUND = tuple(across + down * _ROW for down in (-1, 0, 1) for across in (-1, 0, 1))
_CENSUS_METRES = 30.0
# For so few monsters, or so far a reach, a census asks everyone.
_FEW_MONSTERS = 60
_FAR = 4 * _CENSUS_METRES


def distances(monsters: Iterable[Body], point: Point) -> Iterator[float]:
    return map(math.dist, map(_position, monsters), repeat(point))


class SpatialHash(Generic[B]):
    """Sorts monsters into square buckets, by where they stand."""

    def __init__(self, monsters: Iterable[B], reach: float) -> None:
        self._side = max(reach, SQUARE_METRES) + 1e-6
        self.buckets: dict[int, list[B]] = {}
        self.add(monsters)

    def add(self, monsters: Iterable[B]) -> None:
        side = self._side
        buckets = self.buckets
        for monster in monsters:
            x, y = monster.at  # As in bucket_of, which is too slow to call for every monster.
            if (bucket := floor(x / side) + floor(y / side) * _ROW) in buckets:
                buckets[bucket].append(monster)
            else:
                buckets[bucket] = [monster]

    def bucket_of(self, point: Point) -> int:
        return floor(point[0] / self._side) + floor(point[1] / self._side) * _ROW

    def around(self, bucket: int) -> list[B]:
        """Return all who are within reach of any point of a bucket, and some who are not."""
        found = []
        for offset in _AROUND:
            if bucket + offset in self.buckets:
                found += self.buckets[bucket + offset]
        return found

    def buckets_beside(self, others: Iterable[int]) -> set[int]:
        """Return those of its buckets that touch any of some others, or are among them."""
        return self.buckets.keys() & [bucket + offset for bucket in others for offset in _AROUND]

    def near(self, point: Point, reach: float) -> Iterator[B]:
        """Yield all who are within any given reach of a point, and some who are not."""
        columns, rows = (
            range(floor((middle - reach) / self._side), floor((middle + reach) / self._side) + 1)
            for middle in point
        )
        for column, row in product(columns, rows):
            yield from self.buckets.get(column + row * _ROW, ())


class Census(Generic[B]):
    """Remembers roughly where a level's monsters are, and counts them again after a second."""

    def __init__(self, living: list[B], top_pace: float) -> None:
        """`top_pace` is the most that a role moves a monster, as a share of its own pace."""
        self._living = living
        self.top_pace = top_pace
        self._expires = 0
        self._stood: SpatialHash[B] = SpatialHash((), _CENSUS_METRES)
        self._ranks: dict[B, int] = {}
        self._drift = 0.0  # The farthest that anyone can walk before it expires.

    def __reduce__(self) -> tuple[object, ...]:
        """Leave what it remembers out of a snapshot."""
        return Census, (self._living, self.top_pace)

    @property
    def top_stride(self) -> float:
        """The most metres that anyone moves in a step."""
        return max((monster.stride for monster in self._living), default=0) * self.top_pace

    def expire(self) -> None:
        """Forget where everyone stood, since someone has come or gone without walking."""
        self._expires = 0

    def within(self, point: Point, reach: float, clock: int) -> list[B]:
        """Return the living that are no farther than that from a point, in their order."""
        near = self._living
        if len(near) > _FEW_MONSTERS:
            if clock >= self._expires:
                self._count(clock)
            if reach + self._drift < _FAR:
                found = self._stood.near(point, reach + self._drift)
                near = sorted((one for one in found if one.health), key=self._ranks.__getitem__)
        return [monster for monster in near if math.dist(monster.at, point) <= reach]

    def _count(self, clock: int) -> None:
        self._expires = clock + STEPS_PER_SECOND
        self._stood = SpatialHash(self._living, _CENSUS_METRES)
        self._ranks = {monster: rank for rank, monster in enumerate(self._living)}
        self._drift = self.top_stride * (STEPS_PER_SECOND + 1)
