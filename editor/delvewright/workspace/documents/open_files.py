"""The set of open files: vault files, one constants file in use, and one sheet in use."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from delvewright.analysis.projects import is_project, sheet_in
from delvewright.core import shipped
from delvewright.core.constants.generator import GENERATOR, Generator
from delvewright.core.errors import InputError, Problem
from delvewright.core.files import is_folder, is_same_path, read_bytes
from delvewright.dungeon.bestiary import Bestiary
from delvewright.dungeon.sheet.model import Sheet
from delvewright.vault.library import read_book
from delvewright.vault.model import Book, Vault
from delvewright.workspace.documents.bestiary import BestiaryDocument
from delvewright.workspace.documents.constants import ConstantsDocument
from delvewright.workspace.documents.document import Document
from delvewright.workspace.documents.floor_maps import FloorMaps
from delvewright.workspace.documents.given_paths import sort_paths
from delvewright.workspace.documents.sheet import SheetDocument
from delvewright.workspace.documents.sheet_constants import SheetConstants
from delvewright.workspace.documents.text import TextDocument
from delvewright.workspace.documents.untitled import (
    first_vault_file,
    size_to_try,
    trial_sheet,
    untitled_sheet,
)
from delvewright.workspace.documents.vault import VaultDocument, VaultRef
from delvewright.workspace.documents.vault_paths import VaultPath
from delvewright.workspace.pane_layout import Job

D = TypeVar("D", bound=Document[Any])


def _refs_in(documents: Iterable[VaultDocument]) -> list[VaultRef]:
    return [ref for document in documents for ref in document.refs]


def _documents_in(vault_paths: Iterable[VaultPath]) -> list[VaultDocument]:
    return [document for each in vault_paths for document in each.documents]


class OpenFiles:
    """Opens the paths, and takes whatever they leave out from the tour. Raises InputError."""

    def __init__(
        self,
        paths: Sequence[Path] = (),
        dialect: str | None = None,
        encoding: str | None = None,
        generator: Generator | None = None,
    ) -> None:
        self.generator = generator
        """The one that the user named on the command line."""
        self.paths = paths = tuple(sheet_in(path) if is_project(path) else path for path in paths)
        self.dialect = dialect
        self.encoding = encoding
        self.on_change: Callable[[Document[Any]], object] = lambda _: None
        """Called after any document has changed."""
        self.documents: list[Document[Any]] = []
        self.tried: VaultRef | None = None
        """The vault that is being tried in the floor, in place of the sheet's."""
        self.opening_error: InputError | None = None
        """Why the tour is open in place of the paths, until their work is recovered."""
        self._constants_error: InputError | None = None
        self._users_paths: list[VaultPath] = []
        self._sheets_paths: list[VaultPath] = []
        self._given = given = sort_paths(paths, encoding, has_generator=bool(generator))
        self.job = given.job
        self.first_kind = given.first_kind
        self.listed = list(dict.fromkeys(self._open_users_vaults(given.vaults, dialect)))
        """The files whose vaults are listed in the vault pane."""
        if given.vaults and not self.refs:
            raise InputError("holds no vault", given.vaults[0])
        self.has_dungeon = False
        """Whether the sheet and the constants are open. For vaults alone, they open late."""
        if given.vaults and not given.sheet:
            first = self.refs[0]
            self.tried = first if first.vault.source.dialect.is_tried_on_opening else None
        if self.job is not Job.VAULTS or generator:
            self.open_dungeon()

    def open_dungeon(self) -> None:
        """Open the sheet, the constants and the files that those name, if they are not open."""
        if self.has_dungeon:
            return
        self.has_dungeon = True
        is_named = bool(self._given.sheet)
        document = self.sheet_document = self.add(self._first_sheet())
        self._followed = document.sheet
        self._titled_sheet = None if document.is_untitled else document
        """The sheet in use when it was last followed, unless that was untitled."""
        if self._given.constants:
            self.use_constants(self._given.constants)
        else:
            self._use_sheets_constants(is_named)
        self._open_sheets_parts()
        vault_paths = _vault_paths(document.sheet)
        self._sheets_paths = [self._open_vaults(path, is_named) for path in vault_paths]
        self.floor_maps = FloorMaps(document, lambda: self.dungeon_documents)
        self._list_dungeons_vaults()

    def _first_sheet(self) -> SheetDocument:
        given = self._given
        generator = self.generator
        if given.sheet or not (given.constants or generator):
            path = given.sheet or shipped.TOUR
            encoding = self._encoding_of(path)
            return SheetDocument(path, bool(given.sheet), encoding, generator=generator)
        top = {"name": given.constants.name if given.constants else str(generator)}
        if generator:
            top[GENERATOR] = str(generator)
        return untitled_sheet(top, {}, generator=generator)

    def _list_dungeons_vaults(self) -> None:
        sheet_path = self._given.sheet
        if sheet_path or not self._given.vaults:
            self.listed += self.sheets_vault_files
        if sheet_path and not shipped.is_shipped(sheet_path):
            has_vaults = bool(self.refs)
            self.listed.append(self.floor_maps)
            if not has_vaults:
                self.listed.append(self.add(first_vault_file(sheet_path.parent)))
        elif not self._given.vaults:
            self.listed += self._open_vaults(shipped.VAULTS, False).documents
        self.listed = list(dict.fromkeys([*self.listed, self.floor_maps]))

    @cached_property
    def sheet_document(self) -> SheetDocument:
        self.open_dungeon()  # It sets this and the next two.
        return self.sheet_document

    @cached_property
    def constants_document(self) -> ConstantsDocument:
        self.open_dungeon()
        return self.constants_document

    @cached_property
    def floor_maps(self) -> FloorMaps:
        self.open_dungeon()
        return self.floor_maps

    def add(self, document: D) -> D:
        if document not in self.documents:
            document.on_change = lambda changed: self.on_change(changed)
            self.documents.append(document)
            if isinstance(document, SheetDocument):
                document.unsaved = self.unsaved_text
        return document

    def _encoding_of(self, path: Path) -> str | None:
        """Return the encoding that the user named, unless the file is one of our examples."""
        return None if shipped.is_shipped(path) else self.encoding

    @property
    def state_key(self) -> str:
        """Return the key under which what is remembered about these paths is stored."""
        return "\n".join(map(os.path.realpath, self.paths))

    @property
    def refs(self) -> list[VaultRef]:
        return _refs_in(self.listed)

    @property
    def library(self) -> tuple[Book, ...]:
        """Return the books that supply subvaults and Lua helpers to the vault in the editor."""
        listed = (each for each in self.listed if not isinstance(each, FloorMaps) or each.refs)
        return tuple(each.book for each in listed)

    @property
    def unsaved(self) -> list[Document[Any]]:
        return [document for document in self.documents if document.is_dirty]

    @property
    def warnings(self) -> list[Problem]:
        vault_paths = (*self._users_paths, *self._sheets_paths)
        left_out = (problem for each in vault_paths for problem in each.problems)
        return list(dict.fromkeys([*left_out, *self.sheet_document.sheet.warnings]))

    @property
    def read_errors(self) -> list[InputError]:
        """Return why what is open here is not what the files on disk say."""
        errors = [self.opening_error, self._constants_error]
        errors += (document.read_error for document in self.documents)
        for each in self._sheets_paths:
            if not any(document.is_missing for document in each.documents):
                errors.append(each.error)
        return list(filter(None, errors))

    def document_at(self, path: Path) -> Document[Any] | None:
        wanted = os.path.realpath(path)
        files = (each for each in self.documents if each.has_own_file)
        return next((each for each in files if os.path.realpath(each.path) == wanted), None)

    def unsaved_text(self, path: Path) -> str | None:
        """Return the text of an open file, if that is not what is on disk."""
        document = self.document_at(path)
        return document.source if isinstance(document, TextDocument) and document.is_dirty else None

    @property
    def sheets_parts(self) -> list[Document[Any]]:
        """Return what the sheet is read with: its bestiary and its floors' constants."""
        sheet = self.sheet_document.sheet
        paths = (sheet.bestiary_path, *(plan.constants for plan in sheet.floors))
        return list(dict.fromkeys(filter(None, map(self.document_at, filter(None, paths)))))

    @property
    def dungeon_documents(self) -> list[Document[Any]]:
        """Return the sheet and its parts, which are undone in one order and saved together."""
        return [*self.sheets_parts, self.sheet_document]

    @property
    def _named_constants(self) -> list[ConstantsDocument]:
        """Return the constants in use, if they are those of the file that the sheet names."""
        named = self.sheet_document.sheet.constants
        constants = self.constants_document
        return [constants] if named and is_same_path(named, constants.path) else []

    def to_save_with(self, document: Document[Any]) -> list[Document[Any]]:
        """Return what a save of a document writes. If that has no changes, it is all that have.

        Files that are gone are written back, and a sheet takes along the files that it names.
        """
        if not document.is_dirty:
            return self.unsaved
        named = (
            [*self.sheets_parts, *self.sheets_vault_files, *self._named_constants]
            if document is self.sheet_document
            else []
        )
        others = (each for each in self.unsaved if each.is_missing or each in named)
        return list(dict.fromkeys([document, *others]))

    def bestiary_for(self, document: VaultDocument) -> Bestiary | None:
        """Return the sheet's monsters, if a vault file belongs with the sheet."""
        if not self.has_dungeon:
            return None
        sheet = self.sheet_document
        is_named = document is self.floor_maps or document in self.sheets_vault_files
        is_beside = not sheet.needs_new_path and is_same_path(
            document.path.parent, sheet.path.parent
        )
        return sheet.sheet.bestiary if is_named or is_beside else None

    def check_not_open(self, path: Path) -> None:
        if self.document_at(path):
            raise InputError("is open here, and would be lost: choose another name", path)

    @property
    def generators_in_use(self) -> list[Generator]:
        return self.sheet_document.sheet.generators_under(self.constants_document.constants)

    def follow_save(self, document: Document[Any], old_path: Path) -> None:
        """Go on with a document under the path that it was saved to."""
        if document is self.sheet_document and not any(map(self._is_sheet, self.paths)):
            others = (each for each in self.paths if not is_same_path(each, old_path))
            self.paths = (document.path, *others)
        elif not is_same_path(old_path, document.path):
            paths = (document.path if is_same_path(each, old_path) else each for each in self.paths)
            self.paths = tuple(paths)
            for vault_path in self._followed_paths:
                if document in vault_path.documents:
                    self._read_again(vault_path)
        self.follow_sheet()
        self.poll_paths()

    def _is_sheet(self, path: Path) -> bool:
        return isinstance(self.document_at(path), SheetDocument)

    # Vaults

    def _open_vaults(
        self, path: Path, named_by_user: bool, dialect: str | None = None
    ) -> VaultPath:
        vault_path = VaultPath(path, named_by_user, dialect)
        self._read(vault_path)
        return vault_path

    def _open_users_vaults(self, paths: Iterable[Path], dialect: str | None) -> list[VaultDocument]:
        opened = [self._open_vaults(path, True, dialect) for path in paths]
        self._users_paths += opened
        return _documents_in(opened)

    def _read(self, vault_path: VaultPath) -> None:
        """Open its files. One file is one document, by however many paths it is reached."""
        vault_files = (each for each in self.documents if isinstance(each, VaultDocument))
        known = {os.path.realpath(document.path): document for document in vault_files}
        if document := known.get(os.path.realpath(vault_path.path)):
            vault_path.take({vault_path.path: document})
            return
        encoding = self._encoding_of(vault_path.path)
        found = {}
        for book in vault_path.read(encoding):
            file = book.path or vault_path.path
            real_path = os.path.realpath(file)
            if real_path not in known:
                is_named = vault_path.named_by_user
                document = VaultDocument(book, is_named, vault_path.dialect, encoding)
                known[real_path] = self.add(document)
            found[file] = known[real_path]
        vault_path.take(found)

    def _read_again(self, vault_path: VaultPath) -> None:
        """Open what it leads to now, and list what is new. A failure becomes its `error`."""
        vault_path.look()
        try:
            self._read(vault_path)
        except InputError as error:
            vault_path.fail(error)
        self.listed = list(dict.fromkeys([*self.listed, *vault_path.documents]))

    @property
    def _followed_paths(self) -> list[VaultPath]:
        """Return all but the files that the user opened, which go wherever they are saved."""
        return [*(each for each in self._users_paths if each.is_folder), *self._sheets_paths]

    def poll_paths(self) -> bool:
        """Follow the folders, and try again what could not be opened. Tell whether any changed."""
        changed = [each for each in self._followed_paths if each.has_changed()]
        for vault_path in changed:
            self._read_again(vault_path)
        error = str(self._constants_error)
        if self._constants_error:
            self._follow_constants()
        return bool(changed) or error != str(self._constants_error)

    @property
    def sheets_vault_files(self) -> list[VaultDocument]:
        return _documents_in(self._sheets_paths)

    @property
    def sheets_vaults(self) -> dict[Path, list[Vault]]:
        """Return the vaults that each of the sheet's paths leads to, unsaved edits and all."""
        paths = _vault_paths(self.sheet_document.sheet)
        return {
            path: [vault for document in each.documents for vault in document.book.vaults]
            for path, each in zip(paths, self._sheets_paths, strict=False)
        }

    def list_first(self, documents: Iterable[VaultDocument]) -> None:
        self.listed = list(dict.fromkeys([*documents, *self.listed]))

    def add_vaults(self, path: Path) -> list[VaultRef]:
        """Open more vault files, beside those that are open, and return their vaults."""
        documents = self._open_users_vaults([path], None)
        if not (refs := _refs_in(documents)):
            raise InputError("holds no vault", path)
        self.paths = tuple(dict.fromkeys((*self.paths, path)))
        self.list_first(documents)
        return refs

    def add_new_file(self, path: Path, data: bytes, dialect: str) -> VaultDocument:
        """Open a vault file that is not on disk yet."""
        if os.path.lexists(path) or self.document_at(path):
            raise InputError("exists already: choose another name, or open it", path)
        if not is_folder(path.parent):
            raise InputError("is in a folder that does not exist", path)
        document = self.add(VaultDocument(read_book(data, path, dialect), dialect=dialect))
        document.saved_state = None
        self.list_first([document])
        return document

    # Constants

    def use_constants(self, path: Path, named_by_user: bool = True) -> None:
        """Switch to a constants file, or to a sheet's own. Those that are left stay open."""
        generator = self.sheet_document.sheet.generator
        document = self.document_at(path)
        if isinstance(document, SheetDocument):
            document = self.constants_of(document)
        if document is None:
            encoding = self._encoding_of(path)
            document = self.add(
                ConstantsDocument(path, named_by_user, encoding, generator=generator)
            )
        elif isinstance(document, ConstantsDocument):
            document.follow_generator(generator)
        else:
            raise InputError("is open as another kind of file", path)
        self.constants_document = document
        self._constants_error = None

    def _sheets_constants(self) -> list[SheetConstants]:
        return [each for each in self.documents if isinstance(each, SheetConstants)]

    def constants_of(self, sheet: SheetDocument) -> SheetConstants:
        """Return the constants that a sheet holds itself."""
        opened = (each for each in self._sheets_constants() if each.sheet_document is sheet)
        return next(opened, None) or self.add(SheetConstants(sheet))

    @property
    def sheet_uses_constants(self) -> bool:
        """Tell whether the constants in use are those that the sheet names or holds."""
        document = self.constants_document
        named = self.sheet_document.sheet.constants
        if isinstance(document, SheetConstants):
            return document.sheet_document is self.sheet_document and not named
        return is_same_path(named, document.path)

    def _use_sheets_constants(self, named_by_user: bool) -> None:
        if path := self.sheet_document.sheet.constants:
            if self._is_sheet(path):
                raise InputError("is a sheet, where a constants file is needed", path)
            self.use_constants(path, named_by_user)
        else:
            self.constants_document = self.constants_of(self.sheet_document)
            self._constants_error = None

    def _follow_constants(self) -> None:
        try:
            self._use_sheets_constants(named_by_user=not self.sheet_document.needs_new_path)
        except InputError as error:
            self._constants_error = error

    # The sheet

    @property
    def own_sheet_path(self) -> Path | None:
        """Return the path of the sheet in use, unless it is an example or untitled."""
        return None if self.sheet_document.needs_new_path else self.sheet_document.path

    def use_sheet(self, document: SheetDocument) -> None:
        """Switch to a sheet. An untitled one that is left stays open only if it has changes."""
        left = self.sheet_document
        if left is not document and left.is_untitled and not left.is_dirty:
            self.documents.remove(left)
        self.sheet_document = document
        self.follow_sheet()

    def follow_sheet(self) -> None:
        """Open the files that the sheet names now. What cannot be is in `read_errors`."""
        document = self.sheet_document
        sheet = document.sheet
        before = self._followed
        self._followed = sheet
        is_other = document is not self._titled_sheet
        self._titled_sheet = None if document.is_untitled else document
        for constants in self._sheets_constants():
            constants.follow_sheet()
        names_others = not is_same_path(sheet.constants, before.constants)
        if (is_other or names_others) and not document.is_untitled:
            self._follow_constants()
        if sheet.generator != before.generator:
            self.constants_document.follow_generator(sheet.generator)
        self._open_sheets_parts()
        self.floor_maps.follow(document)
        if _real_vault_paths(sheet) != _real_vault_paths(before):
            is_named = not document.needs_new_path
            self._sheets_paths = [VaultPath(path, is_named, None) for path in _vault_paths(sheet)]
            for vault_path in self._sheets_paths:
                self._read_again(vault_path)
            is_other = True
        if is_other and not document.is_untitled:
            self.tried = None

    def _open_sheets_parts(self) -> None:
        sheet = self.sheet_document.sheet
        with suppress(InputError):  # The sheet has only just read them.
            if (path := sheet.bestiary_path) and not self.document_at(path):
                self.add(self.new_bestiary(path, read_bytes(path)))
            for path in filter(None, (plan.constants for plan in sheet.floors)):
                if not self.document_at(path):
                    self.add(ConstantsDocument(path, True, self._encoding_of(path)))

    def new_bestiary(self, path: Path, data: bytes) -> BestiaryDocument:
        def check_sheet() -> None:
            self.sheet_document.refreshed(self.sheet_document.state)

        return BestiaryDocument(path, self._encoding_of(path), data, check_sheet)

    def try_in_floor(self, ref: VaultRef, seed: int) -> None:
        """Stamp a vault in place of the sheet's, on a generated floor that has room for it."""
        self.tried = ref
        sheet = self.sheet_document.sheet
        plan = sheet.floors[0]
        is_the_users = not self.sheet_document.is_untitled and sheet.path != shipped.TOUR
        if not is_the_users or plan.rows or size_to_try(ref.vault, plan) != plan.size:
            self.use_sheet(self.add(trial_sheet(ref.vault, sheet, seed)))


def _vault_paths(sheet: Sheet) -> list[Path]:
    return list(dict.fromkeys((*sheet.vaults, *sheet.floor_vaults)))


def _real_vault_paths(sheet: Sheet) -> list[str]:
    return list(map(os.path.realpath, _vault_paths(sheet)))
