"""Edits the packs of one floor of the open sheet. An edit that could not be played is refused."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

from delvewright.core import terrain
from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.toml.reader import Location
from delvewright.dungeon.build import check_square
from delvewright.dungeon.floor import MOST_MEMBERS, PATROL, Floor, Pack
from delvewright.dungeon.sheet.editing import SheetText, Values
from delvewright.dungeon.sheet.pack_tables import pack_values
from delvewright.dungeon.sheet.writer import floor_assignments, room_marks
from delvewright.workspace.documents.open_files import Desk

_COUNTED = re.compile(r"(?:(\d{1,9})\s*[x*]?\s+)?(.+)")


def parse_members(text: str) -> list[str]:
    """Such as: 2 Serpent, Line Archer."""
    parts = filter(None, (_COUNTED.fullmatch(part.strip()) for part in text.split(",")))
    return [part[2] for part in parts for _ in range(min(int(part[1] or 1), MOST_MEMBERS + 1))]


def members_told(members: Sequence[str]) -> str:
    return ", ".join(f"{n} {name}" if n > 1 else name for name, n in Counter(members).items())


class Designer:
    """A pack is known by its place among the floor's, where the written ones come first."""

    def __init__(self, desk: Desk, number: int) -> None:
        self._desk, self._number = desk, number

    @property
    def floor(self) -> Floor:
        return self._desk.recipe.build().floors[self._number - 1]

    @property
    def is_drawn(self) -> bool:
        return bool(self._desk.sheet.floors[self._number - 1].rows)

    @property
    def written(self) -> int:
        return len(self._desk.sheet.floors[self._number - 1].packs)

    def _edit(self, change: Callable[[SheetText], object]) -> None:
        desk, document = self._desk, self._desk.sheet_document
        if desk.sheet.scene:
            cause = (
                "is a saved scene, whose packs have left their places: export it as a sheet first"
            )
            raise InputError(cause, document.path)

        def with_seed(text: SheetText) -> None:
            if desk.sheet.seed != document.sheet.seed:  # Or the file would open on other walls.
                text.set_top({"seed": desk.sheet.seed})
            change(text)

        document.edit(with_seed, lambda sheet: replace(desk.recipe, sheet=sheet).stage())

    def check_open(self, square: Square, what: str) -> None:
        """A sheet would move it out of a generated wall, which is not what a click means."""
        check_square(
            self.floor, square, terrain.CLEAR, what, Location(label=f"floor {self._number}")
        )

    def place(self, pack: Pack) -> int:
        self.check_open(pack.at, "the square")
        floors = self._desk.recipe.build().floors[: self._number - 1]
        index = self.written

        def add(text: SheetText) -> None:
            text.add(self._number, "pack", pack_values(pack))
            text.renumber_packs(1 + index + sum(len(floor.packs) for floor in floors), 1)

        self._edit(add)
        return index

    def _pack(self, index: int) -> Pack:
        if index >= self.written:
            raise InputError("that pack is no longer in the sheet")
        return self.floor.packs[index]

    def change(self, index: int, values: Values) -> None:
        self._pack(index)
        self._edit(lambda text: text.set_pack(self._number, index, values))

    def move(self, index: int, square: Square) -> None:
        self.check_open(square, "the square")
        self.change(index, {"at": square})

    def add_stop(self, index: int, square: Square) -> None:
        self.check_open(square, "the stop")
        self.change(index, {"role": PATROL, "route": (*self._pack(index).route, square)})

    def drop_stop(self, index: int) -> None:
        self.change(index, {"route": self._pack(index).route[:-1] or None})

    def remove(self, index: int) -> None:
        id_, party = self._pack(index).id, self._desk.sheet.party
        for order in party.orders if party and party.orders != "delve" else ():
            if order.word.startswith(f"{id_}."):
                raise order.place.error(f"this order names {order.word}, so pack {id_} must stay")

        def remove(text: SheetText) -> None:
            text.remove_pack(self._number, index)
            text.renumber_packs(id_, -1)

        self._edit(remove)

    def put_party(self, square: Square) -> None:
        self.check_open(square, "the square")
        has_floors = len(self._desk.sheet.floors) > 1
        self._edit(
            lambda text: text.set_party(
                {"at": square} | ({"floor": self._number} if has_floors else {})
            )
        )

    def freeze(self) -> None:
        """Writes the floor out as it is, with every pack that was rolled for it."""
        floor, number, written = self.floor, self._number, self.written
        plan = self._desk.sheet.floors[number - 1]
        marked = {(floor.room_at(mark.at), mark.kind) for mark in plan.marks}

        def freeze(text: SheetText) -> None:
            rolled = dict.fromkeys(("size", "depth", "map", "locks"))
            text.set_floor(number, rolled, floor_assignments(floor))
            for at, kind in room_marks(floor):
                if (floor.room_at(at), kind) not in marked:
                    text.add(number, "room", {"at": at, "kind": kind})
            for index, (pack, own) in enumerate(zip(floor.packs, plan.packs, strict=False)):
                if (pack.at, pack.route) != (own.pack.at, own.pack.route):
                    text.set_pack(number, index, {"at": pack.at, "route": pack.route or None})
            for pack in floor.packs[written:]:
                text.add(number, "pack", pack_values(pack))

        self._edit(freeze)
