"""The set of open files: vault files, one constants file in use, and one sheet in use."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from delvewright.analysis.input_files import FileKind, kind_of, open_vault_path
from delvewright.analysis.recipe import Recipe, make_recipe
from delvewright.core import shipped
from delvewright.core.constants.table import DEFAULTS
from delvewright.core.errors import InputError, Problem
from delvewright.core.files import is_folder
from delvewright.dungeon.floor import MAX_SIZE
from delvewright.vault.library import read_book
from delvewright.vault.model import Book, Vault
from delvewright.workspace.documents.constants import ConstantsDocument
from delvewright.workspace.documents.document import Document
from delvewright.workspace.documents.sheet import SheetDocument, untitled_sheet
from delvewright.workspace.documents.vault import VaultDocument, VaultRef
from delvewright.workspace.recovery import RecoveryFile, digest

D = TypeVar("D", bound=Document[Any])
_MARGIN_ROUND_A_VAULT = 20


def _refs_in(documents: Iterable[VaultDocument]) -> list[VaultRef]:
    return [ref for document in documents for ref in document.refs]


class OpenFiles:
    """Opens the paths, and takes whatever they leave out from the tour. Raises InputError."""

    def __init__(
        self, paths: Sequence[Path] = (), dialect: str | None = None, encoding: str | None = None
    ) -> None:
        self.paths = tuple(paths)
        self.dialect = dialect
        self.encoding = encoding
        self.on_change: Callable[[Document[Any]], object] = lambda _: None
        """Called after any document has changed."""
        self.documents: list[Document[Any]] = []
        self.warnings: list[Problem] = []
        self.tried: VaultRef | None = None
        """The vault that is being tried in the floor, in place of the sheet's."""
        kinds = {path: _kind_to_open(path, encoding) for path in paths}
        self.first_kind = next(iter(kinds.values()), FileKind.SHEET)
        vault_paths = [path for path in kinds if kinds[path] is FileKind.VAULTS]
        constants_path = _only_path(kinds, FileKind.CONSTANTS, "constants file")
        sheet_path = _only_path(kinds, FileKind.SHEET, "sheet")

        named = self._open_vaults(vault_paths, True, dialect)
        named_refs = _refs_in(named)
        if vault_paths and not named_refs:
            raise InputError("holds no vault", vault_paths[0])
        if constants_path and not sheet_path:
            document = untitled_sheet({"name": constants_path.name}, {})
        else:
            path = sheet_path or shipped.TOUR
            document = SheetDocument(path, bool(sheet_path), encoding=self._encoding_of(path))
        self.sheet_document = self._add(document)
        self._followed = sheet = self.sheet_document.sheet
        self.warnings += sheet.warnings
        if constants_path:
            self.use_constants(constants_path)
        else:
            self._use_sheets_constants(named_by_user=bool(sheet_path))
        self._sheets_vaults = self._open_vaults(sheet.vaults, bool(sheet_path))

        self.listed = named
        """The files whose vaults are listed in the vault pane."""
        if sheet_path or not named:
            self.listed += self._sheets_vaults
        if not named_refs:
            self.listed += self._open_vaults([shipped.VAULTS], False)
        elif not sheet_path and named_refs[0].vault.source.dialect.is_tried_on_opening:
            self.tried = named_refs[0]
        self.listed = list(dict.fromkeys(self.listed))

    def _add(self, document: D) -> D:
        document.on_change = lambda changed: self.on_change(changed)
        self.documents.append(document)
        return document

    def _encoding_of(self, path: Path) -> str | None:
        """Return the encoding that the user named, unless the file is one of our examples."""
        return None if shipped.is_shipped(path) else self.encoding

    def _open_vaults(
        self, paths: Iterable[Path], named_by_user: bool, dialect: str | None = None
    ) -> list[VaultDocument]:
        """Open files and folders. One file is one document, by however many paths it is reached."""
        opened = []
        vault_files = (each for each in self.documents if isinstance(each, VaultDocument))
        known = {os.path.realpath(document.path): document for document in vault_files}
        for path in paths:
            encoding = self._encoding_of(path)
            library = open_vault_path(path, dialect, encoding)
            self.warnings += library.problems
            for book in library.books:
                real_path = os.path.realpath(book.path or "")
                if real_path not in known:
                    known[real_path] = self._add(
                        VaultDocument(book, named_by_user, dialect, encoding)
                    )
                opened.append(known[real_path])
        return opened

    def _list_first(self, documents: Iterable[VaultDocument]) -> None:
        self.listed = list(dict.fromkeys([*documents, *self.listed]))

    @property
    def refs(self) -> list[VaultRef]:
        return _refs_in(self.listed)

    @property
    def library(self) -> tuple[Book, ...]:
        """Return the books that supply subvaults and Lua helpers to the vault in the editor."""
        return tuple(document.book for document in self.listed)

    @property
    def unsaved(self) -> list[Document[Any]]:
        return [document for document in self.documents if document.is_dirty]

    def document_at(self, path: Path) -> Document[Any] | None:
        wanted = os.path.realpath(path)
        titled = (each for each in self.documents if not each.is_untitled)
        return next((each for each in titled if os.path.realpath(each.path) == wanted), None)

    def is_open(self, path: Path) -> bool:
        bestiary = self.sheet_document.sheet.bestiary_path
        is_bestiary = bestiary and os.path.realpath(path) == os.path.realpath(bestiary)
        return bool(self.document_at(path) or is_bestiary)

    def recipe(self, seed: int | None, dice_seed: int | None, run_lua: bool) -> Recipe:
        """Derive what to build from the documents as they are now, unsaved edits and all."""
        vaults: Iterable[Vault] = (v for each in self._sheets_vaults for v in each.book.vaults)
        if self.tried:
            vaults = [self.tried.vault] if self.tried.exists else []
        return make_recipe(
            self.sheet_document.sheet,
            self.constants_document.constants.changes_from(DEFAULTS),
            vaults,
            seed=seed,
            dice_seed=dice_seed,
            insisted=bool(self.tried),
            run_lua=run_lua,
        )

    def add_vaults(self, path: Path) -> list[VaultRef]:
        """Open more vault files, beside those that are open, and return their vaults."""
        documents = self._open_vaults([path], named_by_user=True)
        if not (refs := _refs_in(documents)):
            raise InputError("holds no vault", path)
        self.paths = tuple(dict.fromkeys((*self.paths, path)))
        self._list_first(documents)
        return refs

    def add_new_file(self, path: Path, data: bytes, dialect: str) -> VaultDocument:
        """Open a vault file that is not on disk yet."""
        if os.path.lexists(path) or self.document_at(path):
            raise InputError("exists already: choose another name, or open it", path)
        if not is_folder(path.parent):
            raise InputError("is in a folder that does not exist", path)
        document = self._add(VaultDocument(read_book(data, path, dialect), dialect=dialect))
        document.saved_state = None
        self._list_first([document])
        return document

    def use_constants(self, path: Path, named_by_user: bool = True) -> ConstantsDocument:
        """Switch to a constants file. The one that is left stays open, with its edits."""
        document = self.document_at(path)
        if document is None:
            document = self._add(ConstantsDocument(path, named_by_user, self._encoding_of(path)))
        if not isinstance(document, ConstantsDocument):
            raise InputError("is open as another kind of file", path)
        self.constants_document = document
        return document

    def _use_sheets_constants(self, named_by_user: bool) -> None:
        sheet = self.sheet_document.sheet
        if sheet.constants:
            self.use_constants(sheet.constants, named_by_user)
        elif not self.use_constants(shipped.DEFAULT_CONSTANTS, False).is_dirty:
            self.constants_document.show_sheets_values(dict(sheet.settings))

    def _use_sheet(self, document: SheetDocument) -> None:
        """Switch to a sheet. The one that is left stays open only if it has unsaved changes."""
        if document is not self.sheet_document and not self.sheet_document.is_dirty:
            self.documents.remove(self.sheet_document)
        self.sheet_document = document

    def follow_sheet(self) -> None:
        """Open the files that the sheet names now and did not name before. Raises InputError."""
        before = self._followed
        self._followed = sheet = self.sheet_document.sheet
        if not self.sheet_document.is_untitled:
            if (sheet.constants, sheet.settings) != (before.constants, before.settings):
                self._use_sheets_constants(named_by_user=True)
            if sheet.vaults != before.vaults:
                self._sheets_vaults = self._open_vaults(sheet.vaults, named_by_user=True)
                self.listed = list(dict.fromkeys([*self.listed, *self._sheets_vaults]))
                self.tried = None

    def try_in_floor(self, ref: VaultRef, seed: int) -> None:
        """Stamp a vault in place of the sheet's, on a generated floor that has room for it."""
        self.tried = ref
        vault = ref.vault
        sheet = self.sheet_document.sheet
        plan = sheet.floors[0]
        needed = vault.width + _MARGIN_ROUND_A_VAULT, vault.height + _MARGIN_ROUND_A_VAULT
        size = tuple(map(max, needed, plan.size))
        is_the_users = not self.sheet_document.is_untitled and sheet.path != shipped.TOUR
        if is_the_users and not plan.rows and size == plan.size:
            return
        about = f"{vault.name} is the violet part of the floor, which follows your edits."
        top = {"name": f"Trying {vault.name}", "about": about, "seed": seed}
        floor = {"size": tuple(map(min, MAX_SIZE, size)), "depth": plan.depth or 1}
        party = {"health": 500, "pace": 5, "fights": False, "orders": "delve"}
        self._use_sheet(self._add(untitled_sheet(top, floor, party)))

    def recover(self, recovered: RecoveryFile) -> Document[Any]:
        """Open the work's file if need be, and make the work an edit that is not saved yet."""
        path = recovered.path
        is_named = not recovered.is_example
        document = self.document_at(path)
        if recovered.format_name == SheetDocument.format_name:
            if not isinstance(document, SheetDocument):
                exists = os.path.lexists(path) and digest(b"") != recovered.began_from
                empty = None if exists else "format = 1\n"
                document = self._add(SheetDocument(path, is_named, empty, self._encoding_of(path)))
        elif recovered.format_name is None:
            document = self.use_constants(path, is_named)
        elif document is None and not os.path.lexists(path):
            document = self.add_new_file(path, recovered.data, recovered.format_name)
        elif document is None:
            document = self._open_vaults([path], is_named, recovered.format_name)[0]
        if isinstance(document, VaultDocument):
            document.load(recovered.data, document.format_name)
            if document not in self.listed:
                self._list_first([document])
        else:
            document.load(recovered.data)
        document.restore_drafts(list(recovered.drafts))
        if isinstance(document, SheetDocument):  # Only now, since the work may not be readable.
            self._use_sheet(document)
        is_other_version = digest(document.saved_bytes()) != recovered.began_from
        document.is_contested = is_other_version and not document.is_untitled
        return document


def _kind_to_open(path: Path, encoding: str | None) -> FileKind:
    """Return a file's kind. A bestiary goes to the sheet's reader, which opens or refuses it."""
    kind = kind_of(path, encoding)
    return FileKind.SHEET if kind is FileKind.BESTIARY else kind


def _only_path(kinds: dict[Path, FileKind], kind: FileKind, name: str) -> Path | None:
    paths = [path for path in kinds if kinds[path] is kind]
    if len(paths) > 1:
        raise InputError(f"is a second {name}, after {paths[0]}: open one", paths[1])
    return paths[0] if paths else None
