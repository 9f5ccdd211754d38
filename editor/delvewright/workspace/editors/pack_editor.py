"""Edits packs, wherever they are written: on a floor of a sheet, or in a common vault."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import cycle, islice

from delvewright.analysis.projects import project_sheet_of
from delvewright.core import terrain
from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.toml.editor import Values
from delvewright.core.toml.reader import Location
from delvewright.dungeon.bestiary import Bestiary, built_in_bestiary
from delvewright.dungeon.build import Dungeon, check_square
from delvewright.dungeon.floor import GUARD, PATROL, Pack
from delvewright.dungeon.members import parse_members
from delvewright.dungeon.roles import walks_route
from delvewright.dungeon.sheet.model import FloorPlan
from delvewright.dungeon.sheet.pack_tables import pack_values
from delvewright.dungeon.sheet.writer import SheetText, floor_assignments, room_marks
from delvewright.vault.dialects.common import packs
from delvewright.vault.tiles import GAPS, GROUND, UNDEFINED
from delvewright.workspace.documents.sheet import SheetDocument
from delvewright.workspace.editors.vault_editor import VaultEditor

Edit = Callable[[Callable[[SheetText], object]], object]
"""Makes a change to the text of the sheet."""


class PackEditor(ABC):
    """Knows the packs of one map by their indexes. An edit raises InputError if it is refused."""

    bestiary: Bestiary

    @property
    @abstractmethod
    def packs(self) -> Sequence[Pack]: ...

    @abstractmethod
    def check_square(self, square: Square, what: str = "the square") -> None:
        """Raise InputError if nothing can stand there."""

    @abstractmethod
    def add(self, values: Values) -> None: ...

    @abstractmethod
    def change(self, index: int, values: Values) -> None: ...

    @abstractmethod
    def remove(self, index: int) -> None: ...

    @property
    def factions(self) -> list[str]:
        return list(dict.fromkeys(pack.faction for pack in self.packs if pack.faction))

    def place(self, monster: str, square: Square) -> None:
        """Add a guard of its own faction, unless that would be the map's third."""
        self.check_square(square)
        faction = self.bestiary[monster].faction
        if faction not in self.factions and len(self.factions) >= 2:
            faction = None
        self.add(pack_values(Pack((monster,), square, role=GUARD, faction=faction)))

    def move(self, index: int, square: Square) -> None:
        self.check_square(square)
        self.change(index, {"at": square})

    def add_member(self, index: int, monster: str) -> None:
        self.change(index, {"members": (*self.packs[index].members, monster)})

    def set_members(self, index: int, text: str) -> None:
        self.change(index, {"members": parse_members(text)})

    def set_role(self, index: int, role: str | None) -> None:
        unused_route = {} if walks_route(role) else {"route": None}
        self.change(index, {"role": role, **unused_route})

    def add_stop(self, index: int, square: Square) -> None:
        """Extend a pack's route. A pack whose role walks no route becomes a patrol."""
        self.check_square(square, "the stop")
        pack = self.packs[index]
        role = pack.role if walks_route(pack.role) else PATROL
        self.change(index, {"role": role, "route": (*pack.route, square)})

    def drop_stop(self, index: int) -> None:
        self.change(index, {"route": self.packs[index].route[:-1] or None})


class VaultPacks(PackEditor):
    """Edits the packs of the common vault that is in the editor."""

    def __init__(self, editor: VaultEditor, bestiary: Bestiary | None = None) -> None:
        """Use the given bestiary, or else that of the project that the vault's file belongs to."""
        self._editor = editor
        sheet = None if bestiary else project_sheet_of(editor.ref.document.path)
        self.bestiary = bestiary or (sheet.bestiary if sheet else built_in_bestiary())

    @property
    def packs(self) -> Sequence[Pack]:
        return [Pack(**pack._asdict()) for pack in packs.packs_of(self._editor.vault)]

    def check_square(self, square: Square, what: str = "the square") -> None:
        vault = self._editor.vault
        if not vault.width:
            raise InputError("this vault draws no map")
        glyph = vault.rows[square[1]][square[0]]
        if (GROUND | GAPS).isdisjoint(vault.script.glyphs.get(glyph, UNDEFINED).terrains):
            raise InputError(f"nothing can stand on {vault.legend[glyph].text}")

    def add(self, values: Values) -> None:
        self._editor.commit(packs.with_pack(self._editor.vault, values))
        self._editor.pack = len(self.packs) - 1 if self.packs else None

    def change(self, index: int, values: Values) -> None:
        self._editor.commit(packs.with_pack_fields(self._editor.vault, {index: values}))

    def remove(self, index: int) -> None:
        self._editor.commit(packs.without_pack(self._editor.vault, index))
        self._editor.pack = None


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
