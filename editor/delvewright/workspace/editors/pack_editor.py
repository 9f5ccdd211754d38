"""Edits the packs of a common vault, and holds what that shares with editing those of a sheet."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from delvewright.analysis.projects import project_sheet_of
from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.toml.editor import Values
from delvewright.dungeon.bestiary import Bestiary, built_in_bestiary
from delvewright.dungeon.floor import GUARD, PATROL, Pack
from delvewright.dungeon.members import parse_members
from delvewright.dungeon.roles import walks_route
from delvewright.dungeon.sheet.pack_tables import pack_values
from delvewright.vault.dialects.common import packs
from delvewright.vault.tiles import GAPS, GROUND, UNDEFINED
from delvewright.workspace.editors.vault_editor import VaultEditor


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
