"""What the app has open: vault files, one constants file and one sheet."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from delvewright.core import shipped
from delvewright.core.problems import Problem, refusal
from delvewright.dungeon.sheet import Sheet
from delvewright.dungeon.sheet_file import load_sheet
from delvewright.vault.dialects.kharne import Kharne
from delvewright.vault.model import Vault
from delvewright.workspace.constants_document import ConstantsDocument
from delvewright.workspace.document import Document
from delvewright.workspace.recipe import Recipe, open_vault_path
from delvewright.workspace.sniffing import FileKind, kind_of
from delvewright.workspace.vault_document import VaultDocument


class Entry(NamedTuple):
    """A vault that stays the same one through its edits."""

    document: VaultDocument
    place: int

    @property
    def vault(self) -> Vault:
        return self.document.book.vaults[self.place]


class Desk:
    """Whatever the paths leave out comes from the tour. Raises InputError."""

    def __init__(self, paths: Sequence[Path] = (), dialect: str | None = None) -> None:
        self.paths, self.dialect = tuple(paths), dialect
        kinds = {path: kind_of(path) for path in paths}
        vaults, constants, sheets = (
            [path for path, found in kinds.items() if found is kind] for kind in FileKind
        )
        for several, what in ((constants, "constants file"), (sheets, "sheet")):
            if len(several) > 1:
                raise refusal(f"is a second {what}, after {several[0]}: open one", several[1])
        self.first_kind = kinds[paths[0]] if paths else FileKind.SHEET
        self.warnings: list[Problem] = []
        self._vault_documents: dict[str, VaultDocument] = {}
        named = self._open_vaults(vaults, named_by_user=True, dialect=dialect)
        if vaults and not named:
            raise refusal("holds no vault", vaults[0])
        if constants and not sheets:
            self.sheet = Sheet(name=constants[0].name)
        else:
            self.sheet = load_sheet(sheets[0] if sheets else shipped.TOUR)
        self.warnings += self.sheet.warnings
        own = constants[0] if constants else self.sheet.constants
        self.constants = ConstantsDocument(
            own or shipped.DEFAULT_CONSTANTS, named_by_user=bool(own and (constants or sheets))
        )
        self.stamped = self._open_vaults(self.sheet.vaults, named_by_user=bool(sheets))
        if named and not sheets and named[0].vault.dialect == Kharne.name:
            self.stamped = named[:1]
        examples = [] if named else self._open_vaults([shipped.VAULTS], named_by_user=False)
        also = self.stamped if sheets or not named else []
        self.entries = list(dict.fromkeys([*named, *also, *examples]))

    def _open_vaults(
        self, paths: Iterable[Path], named_by_user: bool, dialect: str | None = None
    ) -> list[Entry]:
        entries: list[Entry] = []
        for library in (open_vault_path(path, dialect) for path in paths):
            self.warnings += library.problems
            for book in library.books:
                # One file is one document, by however many paths it is reached.
                document = self._vault_documents.setdefault(
                    os.path.realpath(book.path or ""), VaultDocument(book, named_by_user)
                )
                entries += (Entry(document, place) for place in range(len(book.vaults)))
        return entries

    @property
    def vault_documents(self) -> list[VaultDocument]:
        return list(self._vault_documents.values())

    @property
    def unsaved(self) -> list[Document]:
        return [each for each in (*self.vault_documents, self.constants) if each.is_dirty]

    @property
    def recipe(self) -> Recipe:
        """With the edits that are not saved yet."""
        vaults = tuple(entry.vault for entry in self.stamped)
        return Recipe(self.sheet, self.constants.constants, vaults)
