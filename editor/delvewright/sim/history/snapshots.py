"""Stores a world's state as bytes. What never changes is pointed to, not copied."""

import copyreg
import io
import pickle
import zlib
from collections.abc import Callable
from operator import attrgetter
from typing import Any, NamedTuple, cast

from delvewright.core.constants.table import Constants
from delvewright.core.grid import Mask
from delvewright.dungeon.bestiary import Species
from delvewright.dungeon.build import Dungeon
from delvewright.dungeon.floor import Floor, Pack, Room
from delvewright.dungeon.routes import Route
from delvewright.dungeon.sheet.model import Order, PartyPlan
from delvewright.sim.state.creature import Creature, Monster
from delvewright.sim.state.reasons import Cause
from delvewright.sim.state.world import Commands, World

_SHARED_TYPES = (
    *(Cause, Commands, Constants, Dungeon, Floor, Mask),
    *(Order, Pack, PartyPlan, Room, Route, Species),
)
_SLOTS = (*Creature.__slots__, *Monster.__slots__)
_state_of = attrgetter(*_SLOTS)


def _shared(index: int) -> object:
    raise NotImplementedError("only a name: the loader puts the snapshot's own list in its place")


class Snapshot(NamedTuple):
    clock: int
    state: bytes
    shared: list[object]

    @classmethod
    def of(cls, world: World) -> "Snapshot":
        shared: list[object] = []

        def point_to(value: object) -> tuple[Callable[[int], object], tuple[int]]:
            shared.append(value)
            return _shared, (len(shared) - 1,)

        # Monsters are hollow at first, or a long chain of foes would be pickled by deep recursion.
        reducers: dict[type, Any] = {Monster: lambda _: (copyreg.__newobj__, (Monster,))}  # type: ignore[attr-defined]
        pickler = pickle.Pickler(state := io.BytesIO(), pickle.HIGHEST_PROTOCOL)
        pickler.dispatch_table = reducers | dict.fromkeys(_SHARED_TYPES, point_to)
        pickler.dump((world, list(map(_state_of, world.monsters))))
        return cls(world.clock, zlib.compress(state.getvalue(), 1), shared)

    def restored(self) -> World:
        shared = self.shared

        class Loader(pickle.Unpickler):
            def find_class(self, module: str, name: str) -> Any:
                is_shared = (module, name) == (__name__, _shared.__name__)
                return shared.__getitem__ if is_shared else super().find_class(module, name)

        loader = Loader(io.BytesIO(zlib.decompress(self.state)))
        world, states = cast(tuple[World, list[tuple[object, ...]]], loader.load())
        for monster, state in zip(world.monsters, states, strict=True):
            for slot, value in zip(_SLOTS, state, strict=True):
                setattr(monster, slot, value)
        return world
