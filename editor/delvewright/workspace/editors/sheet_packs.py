"""Edits the party and the packs on one floor of a sheet."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle, islice

from delvewright.core import terrain
from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.toml.editor import Values
from delvewright.core.toml.reader import Location
from delvewright.dungeon.build import Dungeon, check_square
from delvewright.dungeon.floor import Pack
from delvewright.dungeon.sheet.model import FloorPlan
from delvewright.dungeon.sheet.pack_tables import pack_values
from delvewright.dungeon.sheet.writer import SheetText, floor_assignments, room_marks
from delvewright.workspace.documents.sheet import SheetDocument
from delvewright.workspace.editors.pack_editor import PackEditor

Edit = Callable[[Callable[[SheetText], object]], object]
"""Makes a change to the text of the sheet."""


class SheetPacks(PackEditor):
    """Edits the party and the packs on one floor. Written packs come first, then rolled ones.

    The dungeon may be an edit or two behind the sheet. The walls are the same, so edits go on.
    """

    def __init__(self, document: SheetDocument, dungeon: Dungeon, number: int, edit: Edit) -> None:
        self.bestiary = document.sheet.bestiary
        self._document = document
        self._dungeon = dungeon
        self._number = number
        self._edit = edit
        self._floor = dungeon.floors[number - 1]
        self._first_id = 1 + sum(len(floor.packs) for floor in dungeon.floors[: number - 1])

    @property
    def plan(self) -> FloorPlan:
        floors = self._document.sheet.floors
        return floors[self._number - 1] if self._number <= len(floors) else FloorPlan()

    @property
    def _is_built(self) -> bool:
        return self._dungeon.sheet.floors == self._document.sheet.floors

    @property
    def packs(self) -> Sequence[Pack]:
        if self._is_built:
            return self._floor.packs
        written = enumerate(self.plan.packs, self._first_id)
        return [replace(plan.pack, id=id_) for id_, plan in written]

    def is_written(self, index: int) -> bool:
        return index < len(self.plan.packs)

    def check_square(self, square: Square, what: str = "the square") -> None:
        # A sheet would move a pack out of a generated wall, which is not what a click means.
        location = Location(label=f"floor {self._number}")
        check_square(self._floor, square, terrain.CLEAR, what, location)

    def _check_written(self, index: int) -> None:
        if not self.is_written(index):
            raise InputError("that pack is no longer in the sheet")

    def add(self, values: Values) -> None:
        new_id = self._first_id + len(self.plan.packs)

        def add(text: SheetText) -> None:
            text.add(self._number, "pack", values)
            text.renumber_packs(new_id, 1)

        self._edit(add)

    def change(self, index: int, values: Values) -> None:
        self._check_written(index)
        self._edit(lambda text: text.set_pack(self._number, index, values))

    def remove(self, index: int) -> None:
        self._check_written(index)
        id_ = self._first_id + index
        party = self._document.sheet.party
        orders = party.orders if party and party.orders != "delve" else ()
        for order in orders:
            if order.word.startswith(f"{id_}."):
                raise order.place.error(f"this order names {order.word}, so pack {id_} must stay")

        def remove(text: SheetText) -> None:
            text.remove_pack(self._number, index)
            text.renumber_packs(id_, -1)

        self._edit(remove)

    def set_count(self, index: int, count: int) -> None:
        """Give a written pack so many members, by repeating its own in turn."""
        self.change(index, {"members": tuple(islice(cycle(self.packs[index].members), count))})

    def put_party(self, square: Square) -> None:
        self.check_square(square)
        values: dict[str, object] = {"at": square}
        if len(self._dungeon.floors) > 1:
            values["floor"] = self._number
        self._edit(lambda text: text.set_party(values))

    def freeze(self) -> None:
        """Write the floor out as a drawn one, with every pack that was rolled for it."""
        if not self._is_built:
            raise InputError("the last edit is still being built")
        floor = self._floor
        plan = self.plan
        marked = {(floor.room_at(mark.at), mark.kind) for mark in plan.marks}

        def freeze(text: SheetText) -> None:
            generated_keys = dict.fromkeys(("size", "depth", "map", "locks", "chambers"))
            text.set_floor(self._number, generated_keys, floor_assignments(floor))
            for at, kind in room_marks(floor):
                if (floor.room_at(at), kind) not in marked:
                    text.add(self._number, "room", {"at": at, "kind": kind})
            for index, (pack, written) in enumerate(zip(floor.packs, plan.packs, strict=False)):
                if (pack.at, pack.route) != (written.pack.at, written.pack.route):
                    text.set_pack(self._number, index, {"at": pack.at, "route": pack.route or None})
            for pack in floor.packs[len(plan.packs) :]:
                text.add(self._number, "pack", pack_values(pack))

        self._edit(freeze)
