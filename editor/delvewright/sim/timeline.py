"""Going back in time: a snapshot, and a replay from it. One set-up has only one history."""

import io
import pickle
from typing import NamedTuple

from delvewright.core.constants import Constants
from delvewright.core.grid import Mask
from delvewright.dungeon.bestiary import Species
from delvewright.dungeon.build import Dungeon
from delvewright.dungeon.floor import Floor, Room
from delvewright.dungeon.routes import Route
from delvewright.dungeon.sheet import PartyPlan
from delvewright.sim.world import World

_UNCHANGING = {Constants, Dungeon, Floor, Mask, PartyPlan, Room, Route, Species}
_SNAPSHOT_EVERY = 120
_MOST_SNAPSHOTS = 48


class _Snapshot(NamedTuple):
    clock: int
    events: int
    state: bytes
    shared: dict[int, object]
    """What never changes is pointed to, not copied."""


class Timeline:
    def __init__(self, world: World) -> None:
        self.world = world
        """Another object after each step back."""
        self._snapshots = [self._snapshot()]

    def seek(self, step: int) -> None:
        step = max(0, step)
        if step < self.world.clock:
            while self._snapshots[-1].clock > step:
                self._snapshots.pop()
            self._restore(self._snapshots[-1])
        while self.world.clock < step:
            self.world.step()
            if self.world.clock % _SNAPSHOT_EVERY == 0:
                self._snapshots.append(self._snapshot())
                self._thin()

    def _thin(self) -> None:
        """Drops the snapshot that leaves the smallest gap for its age."""
        if len(self._snapshots) > _MOST_SNAPSHOTS:
            clocks = [snapshot.clock for snapshot in self._snapshots]
            del self._snapshots[
                min(
                    range(1, len(clocks) - 1),
                    key=lambda n: (clocks[n + 1] - clocks[n - 1]) / (clocks[-1] - clocks[n]),
                )
            ]

    def _snapshot(self) -> _Snapshot:
        events, shared, state = self.world.events, {}, io.BytesIO()

        class Saver(pickle.Pickler):
            def persistent_id(self, value: object) -> int | None:
                if type(value) not in _UNCHANGING and value is not events:
                    return None
                shared[id(value)] = value
                return id(value)

        Saver(state).dump(self.world)
        return _Snapshot(self.world.clock, len(events), state.getvalue(), shared)

    def _restore(self, snapshot: _Snapshot) -> None:
        class Loader(pickle.Unpickler):
            def persistent_load(self, key: int) -> object:
                return snapshot.shared[key]

        self.world = Loader(io.BytesIO(snapshot.state)).load()
        del self.world.events[snapshot.events :]
