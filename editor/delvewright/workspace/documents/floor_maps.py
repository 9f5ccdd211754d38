"""Shows a sheet's drawn floors as vaults, so that the vault editor's tools can paint them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from delvewright.core import limits, terrain
from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.toml.writer import assignment, joined, map_assignment, table
from delvewright.dungeon.room_finding import read_drawn
from delvewright.dungeon.sheet.model import FloorPlan
from delvewright.dungeon.sheet.pack_tables import pack_values
from delvewright.dungeon.sheet.writer import SheetText
from delvewright.vault.dialects.common.packs import packs_of
from delvewright.vault.library import read_book
from delvewright.vault.model import Vault
from delvewright.workspace.documents.document import Document, redo_latest, undo_latest
from delvewright.workspace.documents.sheet import SheetDocument
from delvewright.workspace.documents.vault import BookState, VaultDocument, VaultRef

EditSheet = Callable[[Callable[[SheetText], object], object], object]
"""Makes a change to the sheet's text. Those in a row with the same second argument undo as one."""
_LEGEND = {
    terrain.TREE: {"terrain": "tree"},
    terrain.LAVA: {"terrain": "lava"},
    terrain.SHALLOWS: {"terrain": "shallow water"},
    terrain.GRASS: {"terrain": "floor", "text": terrain.NAMES[terrain.GRASS]},
    terrain.UNDRAWN: {"terrain": "outside", "text": "left to the layout"},
}
"""The glyphs of a floor that a common vault does not know."""
_NOT_A_VAULT = "this is a floor of the sheet: only its map, and where its packs stand, change here"


def _book_text(plans: dict[int, FloorPlan]) -> str:
    parts = [assignment("format", 1)]
    for number, plan in plans.items():
        name = assignment("name", f"Floor {number}")
        parts.append("\n".join(["[[vault]]", name, map_assignment(plan.rows or ())]))
        parts.append(table("[vault.legend]", _LEGEND))
        parts += (table("[[vault.pack]]", pack_values(each.pack)) for each in plan.packs)
    return joined(parts)


def _is_paintable(plan: FloorPlan) -> bool:
    rows = plan.rows
    return rows is not None and max(len(rows), len(rows[0])) <= limits.VAULT_SIDE.most


class FloorMaps(VaultDocument):
    """Has a vault for each drawn floor, whose id is its number. Every edit goes to the sheet."""

    edit_sheet: EditSheet
    """The workspace sets it."""

    def __init__(
        self, sheet_document: SheetDocument, history: Callable[[], Sequence[Document[Any]]]
    ) -> None:
        """`history` gives the documents whose edits are undone in one order with the sheet's."""
        self.history = history
        super().__init__(read_book(_book_text({}).encode(), sheet_document.path, "common"))
        self._text = ""
        self.follow(sheet_document)

    def follow(self, sheet_document: SheetDocument) -> None:
        """Take on the sheet's floors as they are now."""
        self.sheet_document = sheet_document
        self.path = sheet_document.path
        floors = enumerate(sheet_document.sheet.floors, 1)
        plans = {number: plan for number, plan in floors if _is_paintable(plan)}
        if (text := _book_text(plans)) != self._text:
            self._text = text
            book = read_book(text.encode(), self.path, "common")
            indexes = {number: index for index, number in enumerate(plans)}
            self.state = self.saved_state = BookState(book, indexes, square=self.state.square)

    @property
    def has_own_file(self) -> bool:
        return False

    @property
    def is_dirty(self) -> bool:
        return self.sheet_document.is_dirty

    def ref_of(self, number: int) -> VaultRef:
        """Return a drawn floor as a vault. Raises InputError if it is too large to paint."""
        if number not in self.state.indexes:
            raise InputError(f"a floor is painted up to {limits.VAULT_SIDE.most} squares on a side")
        return VaultRef(self, number)

    def undo(self) -> bool:
        return undo_latest(self.history())

    def redo(self) -> bool:
        return redo_latest(self.history())

    def commit(self, state: BookState, group: object = None, before: object = None) -> None:
        raise InputError(_NOT_A_VAULT)

    def replace(self, vault: Vault, square: Square | None = None, group: object = None) -> None:
        number = list(self.state.indexes)[vault.index]
        plan = self.sheet_document.sheet.floors[number - 1]
        if vault.name != self.book.vaults[vault.index].name:
            raise InputError(_NOT_A_VAULT)
        if len(packs_of(vault)) != len(plan.packs):
            raise InputError("a floor's packs are placed and removed in the floor pane: F4, then 3")
        if strays := set("".join(vault.rows)) - terrain.NAMES.keys() - {terrain.UNDRAWN}:
            raise InputError(f"{min(strays)!r} is not a floor glyph: the legend lists those")
        self.edit_sheet(lambda text: _write_floor(text, number, plan, vault), group)
        self.state = self.saved_state = self.state._replace(square=square)


def _write_floor(text: SheetText, number: int, plan: FloorPlan, vault: Vault) -> None:
    rows = vault.rows
    if rows != plan.rows:
        text.set_floor(number, {}, [map_assignment(rows)])
        _drop_what_is_painted_over(text, number, plan, rows)
    for index, (written, drawn) in enumerate(zip(plan.packs, packs_of(vault), strict=True)):
        old = pack_values(written.pack)
        new = pack_values(replace(written.pack, **drawn._asdict()))
        if changes := {key: new.get(key) for key in old | new if new.get(key) != old.get(key)}:
            text.set_pack(number, index, changes)


def _drop_what_is_painted_over(
    text: SheetText, number: int, plan: FloorPlan, rows: Sequence[str]
) -> None:
    """Forget the locks whose door or key is gone, and the marks of rooms that are no more."""
    if not (plan.locks or plan.marks):
        return
    floor = read_drawn(1, number, tuple(rows), plan.has_chambers)
    for index, lock in reversed(list(enumerate(plan.locks))):
        if tuple(map(floor.glyph_at, lock)) != (terrain.LOCKED_DOOR, terrain.KEY):
            text.remove(("floor", number - 1, "locks"), index)
    for index, mark in reversed(list(enumerate(plan.marks))):
        if not floor.room_at(mark.at):
            text.remove(("floor", number - 1, "room"), index)
