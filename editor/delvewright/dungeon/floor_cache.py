"""Keeps recent floors, so that an edit builds again only what it changes."""

import threading
from collections.abc import Callable, Hashable

from delvewright.core.limits import DUNGEON_SQUARES
from delvewright.dungeon.floor import MAX_LEVEL, Floor


class FloorCache:
    """Holds finished floors, and their bare walls for when only the stocking changes.

    Any thread may use it. A copy sent to another process starts empty.
    """

    def __init__(self, build: Callable[..., Floor] | None = None) -> None:
        self._build = build  # TEMPORARY, with __call__
        self.finished = RecentFloors()
        self.walls = RecentFloors()

    def __call__(self, *key: object) -> Floor:
        return self.finished.get(key, lambda: self._build(*key))  # type: ignore[misc]

    def __reduce__(self) -> tuple[type["FloorCache"], tuple[()]]:
        return FloorCache, ()


class RecentFloors:
    """Holds as much as one dungeon may, since twenty of the largest floors would fill memory."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._floors: dict[Hashable, Floor] = {}
        """The one used last comes last."""

    def get(self, key: Hashable, build: Callable[[], Floor]) -> Floor:
        """Return the floor kept under a key, building it first if there is none."""
        with self._lock:
            if (floor := self._floors.pop(key, None)) is not None:
                self._floors[key] = floor
                return floor
        floor = build()
        with self._lock:
            self._floors[key] = floor
            while len(self._floors) > MAX_LEVEL or self._squares() > DUNGEON_SQUARES.most:
                del self._floors[next(iter(self._floors))]
        return floor

    def _squares(self) -> int:
        return sum(floor.width * floor.height for floor in self._floors.values())
