"""Monsters in buckets, so that who is near a place is found without asking them all."""

from collections.abc import Iterable

from delvewright.core.space import SQUARE_METRES, Point
from delvewright.sim.state.creature import Monster

_ROW = 1 << 16
_AROUND = tuple(across + down * _ROW for down in (-1, 0, 1) for across in (-1, 0, 1))


class SpatialHash:
    __slots__ = ("_side", "buckets")

    def __init__(self, monsters: Iterable[Monster], reach: float) -> None:
        side = self._side = max(reach, SQUARE_METRES) + 1e-6
        self.buckets: dict[int, list[Monster]] = {}
        for monster in monsters:
            x, y = monster.at
            self.buckets.setdefault(int(x / side) + int(y / side) * _ROW, []).append(monster)

    def bucket_of(self, point: Point) -> int:
        return int(point[0] / self._side) + int(point[1] / self._side) * _ROW

    def around(self, bucket: int) -> list[Monster]:
        """All within reach of any point of that bucket, and some that are not."""
        buckets = self.buckets
        return [
            each for step in _AROUND if bucket + step in buckets for each in buckets[bucket + step]
        ]

    def neighbourhood(self) -> set[int]:
        """The buckets that have anyone around them."""
        return {bucket + step for bucket in self.buckets for step in _AROUND}
