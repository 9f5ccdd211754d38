"""Sorts monsters into buckets, to find those near a point without asking them all."""

from collections.abc import Iterable

from delvewright.core.space import SQUARE_METRES, Point
from delvewright.sim.state.creature import Monster

_ROW = 1 << 16
_AROUND = tuple(across + down * _ROW for down in (-1, 0, 1) for across in (-1, 0, 1))


class SpatialHash:
    def __init__(self, monsters: Iterable[Monster], reach: float) -> None:
        self._side = side = max(reach, SQUARE_METRES) + 1e-6
        self.buckets: dict[int, list[Monster]] = {}
        for monster in monsters:
            x, y = monster.at  # As in bucket_of, which is too slow to call for every monster.
            self.buckets.setdefault(int(x / side) + int(y / side) * _ROW, []).append(monster)

    def bucket_of(self, point: Point) -> int:
        return int(point[0] / self._side) + int(point[1] / self._side) * _ROW

    def around(self, bucket: int) -> list[Monster]:
        """Return all who are within reach of any point of a bucket, and some who are not."""
        return [monster for offset in _AROUND for monster in self.buckets.get(bucket + offset, ())]

    def neighbourhood(self) -> set[int]:
        """Return the buckets that have anyone around them."""
        return {bucket + offset for bucket in self.buckets for offset in _AROUND}
