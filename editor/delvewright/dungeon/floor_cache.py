"""Keeps recent floors, so that an edit builds again only what it changes."""

import threading
from collections.abc import Callable, Hashable

from delvewright.core.limits import DUNGEON_SQUARES
from delvewright.dungeon.floor import MAX_LEVEL, Floor

# Room for one dungeon and for its bare walls: twenty of the largest floors would fill the memory.
_MOST_FLOORS = 2 * MAX_LEVEL
_MOST_SQUARES = 2 * DUNGEON_SQUARES.most


class FloorCache:
    """Holds finished floors, and their bare walls for when only the stocking changes.

    Any thread may use it. A copy sent to another process starts empty.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._floors: dict[Hashable, Floor] = {}
        """The one used last comes last."""

    def __reduce__(self) -> tuple[object, ...]:
        return FloorCache, ()

    def get(self, key: Hashable, build: Callable[[], Floor]) -> Floor:
        """Return the floor kept under a key, building it first if there is none."""
        with self._lock:
            if (floor := self._floors.pop(key, None)) is not None:
                self._floors[key] = floor
                return floor
        floor = build()
        with self._lock:
            self._floors[key] = floor
            while len(self._floors) > _MOST_FLOORS or self._squares() > _MOST_SQUARES:
                del self._floors[next(iter(self._floors))]
        return floor

    def _squares(self) -> int:
        return sum(floor.width * floor.height for floor in self._floors.values())
