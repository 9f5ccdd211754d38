"""The packs of the common vault that is in the editor."""

from collections.abc import Sequence

from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.toml.editor import Values
from delvewright.dungeon.bestiary import Bestiary, built_in_bestiary
from delvewright.dungeon.floor import Pack
from delvewright.vault.dialects.common import packs
from delvewright.vault.tiles import GAPS, GROUND, UNDEFINED
from delvewright.workspace.editors.vault_editor import VaultEditor


class VaultPacks:
    def __init__(self, editor: VaultEditor) -> None:
        self._editor = editor

    @property
    def bestiary(self) -> Bestiary:
        return built_in_bestiary()

    @property
    def packs(self) -> Sequence[Pack]:
        return [Pack(**pack._asdict()) for pack in packs.packs_of(self._editor.vault)]

    def check_square(self, square: Square, what: str) -> None:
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
