"""Keeps recent floors, so that an edit builds again only what it changes."""

import threading
from collections.abc import Callable, Hashable
from typing import Generic, ParamSpec

from delvewright.core.limits import DUNGEON_SQUARES
from delvewright.dungeon.floor import MAX_LEVEL, Floor

P = ParamSpec("P")


class FloorCache(Generic[P]):
    """As much as one dungeon may hold. Twenty of the largest floors would fill the memory."""

    def __init__(self, build: Callable[P, Floor]) -> None:
        self._build, self._lock = build, threading.Lock()
        self._floors: dict[Hashable, Floor] = {}
        """The one used last comes last."""

    def __call__(self, *arguments: P.args, **named: P.kwargs) -> Floor:
        key = (arguments, *named.items())
        with self._lock:
            if (floor := self._floors.pop(key, None)) is not None:
                self._floors[key] = floor
                return floor
        floor = self._build(*arguments, **named)
        with self._lock:
            self._floors[key] = floor
            while len(self._floors) > MAX_LEVEL or self._squares() > DUNGEON_SQUARES.most:
                del self._floors[next(iter(self._floors))]
        return floor

    def _squares(self) -> int:
        return sum(floor.width * floor.height for floor in self._floors.values())

    def cache_clear(self) -> None:
        with self._lock:
            self._floors.clear()
