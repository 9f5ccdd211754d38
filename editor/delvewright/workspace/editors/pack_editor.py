"""Edits packs, wherever they are written: on a floor of a sheet, or in a common vault."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Protocol

from delvewright.core.geometry import Square
from delvewright.core.toml.editor import Values
from delvewright.dungeon.bestiary import Bestiary
from delvewright.dungeon.floor import GUARD, MOST_MEMBERS, PATROL, Pack
from delvewright.dungeon.roles import walks_route
from delvewright.dungeon.sheet.pack_tables import pack_values

_COUNTED = re.compile(r"(?:(\d{1,9})\s*[x*]?\s+)?(.+)")


class PackStore(Protocol):
    """Reads and writes the packs of one map. A write raises InputError if it cannot be made."""

    @property
    def bestiary(self) -> Bestiary: ...

    @property
    def packs(self) -> Sequence[Pack]: ...

    def check_square(self, square: Square, what: str) -> None:
        """Raise InputError if nothing can stand there."""

    def add(self, values: Values) -> None: ...

    def change(self, index: int, values: Values) -> None: ...

    def remove(self, index: int) -> None: ...


def parse_members(text: str) -> list[str]:
    """Read a list such as "2 Serpent, Line Archer"."""
    parts = filter(None, (_COUNTED.fullmatch(part.strip()) for part in text.split(",")))
    return [part[2] for part in parts for _ in range(min(int(part[1] or 1), MOST_MEMBERS + 1))]


def format_members(members: Sequence[str]) -> str:
    return ", ".join(f"{n} {name}" if n > 1 else name for name, n in Counter(members).items())


class PackEditor:
    """Knows a pack by its index among the store's."""

    def __init__(self, store: PackStore) -> None:
        self.store = store

    @property
    def factions(self) -> list[str]:
        return list(dict.fromkeys(pack.faction for pack in self.store.packs if pack.faction))

    def place(self, monster: str, square: Square) -> None:
        """Add a guard of its own faction, unless that would be the map's third."""
        self.store.check_square(square, "the square")
        faction = self.store.bestiary[monster].faction
        if faction not in self.factions and len(self.factions) >= 2:
            faction = None
        self.store.add(pack_values(Pack((monster,), square, role=GUARD, faction=faction)))

    def move(self, index: int, square: Square) -> None:
        self.store.check_square(square, "the square")
        self.store.change(index, {"at": square})

    def add_member(self, index: int, monster: str) -> None:
        self.store.change(index, {"members": (*self.store.packs[index].members, monster)})

    def set_members(self, index: int, text: str) -> None:
        self.store.change(index, {"members": parse_members(text)})

    def set_role(self, index: int, role: str | None) -> None:
        unused_route = {} if walks_route(role) else {"route": None}
        self.store.change(index, {"role": role, **unused_route})

    def add_stop(self, index: int, square: Square) -> None:
        """Extend a pack's route. A pack whose role walks no route becomes a patrol."""
        self.store.check_square(square, "the stop")
        pack = self.store.packs[index]
        role = pack.role if walks_route(pack.role) else PATROL
        self.store.change(index, {"role": role, "route": (*pack.route, square)})

    def drop_stop(self, index: int) -> None:
        self.store.change(index, {"route": self.store.packs[index].route[:-1] or None})
