"""Keeps a world as it is at one step, and restores it."""

import copyreg
import gzip
import io
import pickle
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.constants.table import Constants
from delvewright.core.grid import Mask
from delvewright.dungeon.bestiary import Species
from delvewright.dungeon.build import Dungeon
from delvewright.dungeon.floor import Floor, Pack, Room
from delvewright.dungeon.routes import Route
from delvewright.dungeon.sheet.model import Order, PartyPlan
from delvewright.sim.state.creature import Creature, Monster
from delvewright.sim.state.reasons import Cause
from delvewright.sim.state.world import Commands, Level, World

_MONSTERS_IN_A_PART = 400
_SHARED_TYPES = (
    *(Cause, Commands, Constants, Dungeon, Floor, Mask),
    *(Order, Pack, PartyPlan, Room, Route, Species),
)
_SLOTS = (*Creature.__slots__, *Monster.__slots__)
_state_of = attrgetter(*_SLOTS)


def _shared(index: int) -> object:
    raise NotImplementedError("only a name: the loader puts the snapshot's own list in its place")


def _hollow(value: object) -> tuple[object, ...]:
    return copyreg.__newobj__, (type(value),)  # type: ignore[attr-defined]


class Snapshot(NamedTuple):
    """Holds a world's state as bytes. What never changes is pointed to, not copied."""

    clock: int
    state: bytes
    shared: list[object]

    @classmethod
    def of(cls, world: World) -> "Snapshot":
        parts = cls.in_parts(world)
        while not (snapshot := next(parts)):
            raise_if_cancelled()
        return snapshot

    @classmethod
    def in_parts(cls, world: World) -> Iterator["Snapshot | None"]:
        """Yield None after each part of the work, and then the snapshot. The world must keep still.

        Monsters and levels are hollow at first, and are filled in by the later parts. Otherwise a
        long chain of foes would be pickled by deep recursion.
        """
        shared: list[object] = []

        def point_to(value: object) -> tuple[Callable[[int], object], tuple[int]]:
            shared.append(value)
            return _shared, (len(shared) - 1,)

        state = io.BytesIO()
        with gzip.GzipFile(fileobj=state, mode="wb", compresslevel=1) as packed:
            pickler = pickle.Pickler(packed, pickle.HIGHEST_PROTOCOL)
            reducers: dict[type, Any] = {Monster: _hollow, Level: _hollow}
            pickler.dispatch_table = reducers | dict.fromkeys(_SHARED_TYPES, point_to)
            pickler.dump(world)
            for monsters in _parts_of(world.monsters):
                pickler.dump(list(map(_state_of, monsters)))
                yield None
            pickler.dump(list(map(vars, world.levels)))
        yield cls(world.clock, state.getvalue(), shared)

    def restored(self) -> World:
        shared = self.shared

        class Loader(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                is_shared = (module, name) == (__name__, _shared.__name__)
                return shared.__getitem__ if is_shared else super().find_class(module, name)

        loader = Loader(io.BytesIO(gzip.decompress(self.state)))
        world: World = loader.load()
        for monsters in _parts_of(world.monsters):
            for monster, values in zip(monsters, loader.load(), strict=True):
                for slot, value in zip(_SLOTS, values, strict=True):
                    setattr(monster, slot, value)
        for level, attributes in zip(world.levels, loader.load(), strict=True):
            for name, value in attributes.items():
                setattr(level, name, value)
        return world


def _parts_of(monsters: Sequence[Monster]) -> Iterator[Sequence[Monster]]:
    starts = range(0, len(monsters), _MONSTERS_IN_A_PART)
    return (monsters[start : start + _MONSTERS_IN_A_PART] for start in starts)
