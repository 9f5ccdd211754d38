"""What the app has open: vault files, one constants file and one sheet."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from operator import le
from pathlib import Path

from delvewright.analysis.file_kinds import FileKind, kind_of
from delvewright.analysis.recipe import Recipe, open_vault_path
from delvewright.core import shipped
from delvewright.core.errors import InputError, Problem
from delvewright.core.files import is_folder
from delvewright.core.toml.writer import assignment, joined, table
from delvewright.dungeon.floor import MAX_SIZE
from delvewright.dungeon.sheet.model import Sheet
from delvewright.dungeon.stamping.placement import VaultPool
from delvewright.vault.dialects.kharne.grid import Kharne
from delvewright.vault.library import open_vaults, read_book
from delvewright.workspace.documents.constants import ConstantsDocument
from delvewright.workspace.documents.document import Document
from delvewright.workspace.documents.sheet import DIALECT as SHEET
from delvewright.workspace.documents.sheet import SheetDocument
from delvewright.workspace.documents.vault import Entry, VaultDocument
from delvewright.workspace.recovery import RecoveryFile, digest, recent_files

_ROOM_ROUND_A_VAULT = 20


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
                raise InputError(f"is a second {what}, after {several[0]}: open one", several[1])
        self.first_kind = kinds[paths[0]] if paths else FileKind.SHEET
        self.warnings: list[Problem] = []
        self._vault_documents: list[VaultDocument] = []
        named = self._open_vaults(vaults, named_by_user=True, dialect=dialect)
        if vaults and not named:
            raise InputError("holds no vault", vaults[0])
        if constants and not sheets:
            self.sheet_document = _untitled({"name": constants[0].name}, {})
        else:
            self.sheet_document = SheetDocument(sheets[0] if sheets else shipped.TOUR, bool(sheets))
        self._other_sheets: list[SheetDocument] = []
        self.seed: int | None = None
        self.dice_seed: int | None = None
        """Each in place of the sheet's, whose file they do not change."""
        self.warnings += self.sheet.warnings
        own = constants[0] if constants else self.sheet.constants
        self.constants = ConstantsDocument(
            own or shipped.DEFAULT_CONSTANTS, named_by_user=bool(own and (constants or sheets))
        )
        self._other_constants: list[ConstantsDocument] = []
        if not own and self.sheet.settings:
            self.constants.start_from(dict(self.sheet.settings))
        self.stamped = self._open_vaults(self.sheet.vaults, named_by_user=bool(sheets))
        self._is_trying = False
        if named and not sheets and named[0].vault.dialect == Kharne.name:
            self.stamped, self._is_trying = named[:1], True
        examples = [] if named else self._open_vaults([shipped.VAULTS], named_by_user=False)
        listed = [*named, *(self.stamped if sheets or not named else []), *examples]
        self.shelved = list(dict.fromkeys(entry.document for entry in listed))
        """The files whose vaults are listed."""

    @property
    def sheet(self) -> Sheet:
        sheet = self.sheet_document.sheet
        return sheet if self.seed is None else replace(sheet, seed=self.seed)

    def _switch_sheet(self, document: SheetDocument) -> None:
        """One with edits stays open, so that they are asked about."""
        others = (*self._other_sheets, self.sheet_document)
        self._other_sheets = [each for each in others if each.is_dirty and each is not document]
        self.sheet_document = document

    def follow_sheet(self, before: Sheet) -> None:
        """Opens the files that it names now and did not name before. Raises InputError."""
        sheet = self.sheet_document.sheet
        self.seed = self.seed if sheet.seed == before.seed else None
        if sheet.vaults != before.vaults:
            self.stamped, self._is_trying = self._open_vaults(sheet.vaults, True), False
        if sheet.constants != before.constants or sheet.settings != before.settings:
            document = self.switch_constants(
                sheet.constants or shipped.DEFAULT_CONSTANTS, bool(sheet.constants)
            )
            if not sheet.constants and not document.is_dirty:
                document.reload()
                document.start_from(dict(sheet.settings))

    @property
    def entries(self) -> list[Entry]:
        return [
            Entry(each, place) for each in self.shelved for place in range(len(each.book.vaults))
        ]

    def add_vaults(self, path: Path) -> list[Entry]:
        """Opens more, beside those that are open."""
        if not (entries := self._open_vaults([path], named_by_user=True)):
            raise InputError("holds no vault", path)
        self.paths = tuple(dict.fromkeys((*self.paths, path)))
        self.shelved = list(dict.fromkeys([*(entry.document for entry in entries), *self.shelved]))
        return entries

    def switch_constants(self, path: Path, named_by_user: bool = True) -> ConstantsDocument:
        """The file that is left stays open, with its edits."""
        document = self.document_at(path) or ConstantsDocument(path, named_by_user)
        if not isinstance(document, ConstantsDocument):
            raise InputError("is open as a vault file", path)
        others = (*self._other_constants, self.constants)
        self._other_constants = [each for each in others if each is not document]
        self.constants = document
        return document

    def constants_files(self) -> list[Path]:
        """Those that are open, those beside them, recent ones and the shipped ones."""
        paths = [each.path for each in (self.constants, *self._other_constants)]
        folders = dict.fromkeys((*(path.parent for path in paths), Path(), shipped.DUNGEONS))
        paths += (path for folder in folders for path in sorted(folder.glob("*.constants")))
        paths += (path for path in recent_files() if path.suffix == ".constants")
        return list(map(Path, dict.fromkeys(map(os.path.realpath, paths))))

    def add_new(self, path: Path, data: bytes, dialect: str) -> VaultDocument:
        """A file that is not on disk yet."""
        if os.path.lexists(path) or self.document_at(path):
            raise InputError("exists already: choose another name, or open it", path)
        if not is_folder(path.parent):
            raise InputError("is in a folder that does not exist", path)
        document = VaultDocument(read_book(data, path, dialect), is_new=True)
        self._vault_documents.append(document)
        self.shelved.insert(0, document)
        return document

    def document_at(self, path: Path) -> Document | None:
        wanted = os.path.realpath(path)
        titled = (each for each in self.documents if not each.is_untitled)
        return next((each for each in titled if os.path.realpath(each.path) == wanted), None)

    def has_open(self, path: Path) -> bool:
        bestiary = self.sheet.bestiary_path
        is_bestiary = bestiary and os.path.realpath(path) == os.path.realpath(bestiary)
        return bool(self.document_at(path) or is_bestiary)

    def recover(self, leftover: RecoveryFile) -> Document:
        """Opens its file if need be, and makes the lost work an edit that is not saved yet."""
        path, named = leftover.path, not leftover.is_example
        document = self.document_at(path)
        if leftover.dialect == SHEET:
            is_there = os.path.lexists(path) and digest(b"") != leftover.began_from
            if not isinstance(document, SheetDocument):
                document = SheetDocument(path, named, None if is_there else "format = 1\n")
            self._switch_sheet(document)
        elif document is None and leftover.dialect is None:
            document = self.switch_constants(path, named)
        elif isinstance(document, ConstantsDocument):
            self.switch_constants(path)
        elif document is None and not os.path.lexists(path):
            return self.add_new(path, leftover.data, leftover.dialect or "")
        elif document is None:
            document = VaultDocument(open_vaults(path, leftover.dialect), named)
            self._vault_documents.append(document)
        document.take(leftover.data)
        document.is_contested = (
            not document.is_untitled and digest(document.saved_bytes()) != leftover.began_from
        )
        if isinstance(document, VaultDocument) and document not in self.shelved:
            self.shelved.insert(0, document)
        return document

    def try_in_floor(self, entry: Entry) -> None:
        """Stamps it in place of the sheet's vaults, on a generated floor with room for it."""
        self.stamped, sheet, vault = [entry], self.sheet, entry.vault
        self._is_trying = True
        first, wanted = (
            sheet.floors[0],
            (vault.width + _ROOM_ROUND_A_VAULT, vault.height + _ROOM_ROUND_A_VAULT),
        )
        is_the_users = not self.sheet_document.is_untitled and sheet.path != shipped.TOUR
        if is_the_users and not first.rows and all(map(le, wanted, first.size)):
            return
        width, height = map(min, MAX_SIZE, map(max, wanted, first.size))
        about = f"{vault.name} is the violet part of the floor, which follows your edits."
        top = {"name": f"Trying {vault.name}", "about": about, "seed": sheet.seed}
        party = {"health": 500, "pace": 5, "fights": False, "orders": "delve"}
        floor = {"size": (width, height), "depth": first.depth or 1}
        self._switch_sheet(_untitled(top, floor, party))

    def _open_vaults(
        self, paths: Iterable[Path], named_by_user: bool, dialect: str | None = None
    ) -> list[Entry]:
        entries: list[Entry] = []
        known = {os.path.realpath(each.path): each for each in self._vault_documents}
        for library in (open_vault_path(path, dialect) for path in paths):
            self.warnings += library.problems
            for book in library.books:
                # One file is one document, by however many paths it is reached.
                document = known.get(os.path.realpath(book.path or ""))
                if document is None:
                    self._vault_documents.append(document := VaultDocument(book, named_by_user))
                    known[os.path.realpath(document.path)] = document
                entries += (Entry(document, place) for place in range(len(document.book.vaults)))
        return entries

    @property
    def documents(self) -> list[Document]:
        return [
            *self._vault_documents,
            *(*self._other_constants, self.constants),
            *(*self._other_sheets, self.sheet_document),
        ]

    @property
    def unsaved(self) -> list[Document]:
        return [each for each in self.documents if each.is_dirty]

    @property
    def recipe(self) -> Recipe:
        """With the edits that are not saved yet."""
        vaults = tuple(entry.vault for entry in self.stamped)
        return Recipe(
            self.sheet, self.constants.constants, VaultPool(vaults, self._is_trying), self.dice_seed
        )


def _untitled(
    top: Mapping[str, object],
    floor: Mapping[str, object],
    party: Mapping[str, object] | None = None,
) -> SheetDocument:
    head = "\n".join(assignment(*pair) for pair in {"format": 1, **top}.items())
    tables = [table("[party]", party)] if party else []
    return SheetDocument(
        Path("dungeon.toml"), untitled=joined([head, *tables, table("[[floor]]", floor)])
    )
