"""Turns a recovery file back into an open document, whatever has become of its file."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from delvewright.core import backups
from delvewright.core.errors import InputError
from delvewright.core.files import is_folder, read_bytes
from delvewright.vault.library import read_book
from delvewright.workspace.documents.bestiary import BestiaryDocument
from delvewright.workspace.documents.constants import ConstantsDocument
from delvewright.workspace.documents.document import Document
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.documents.sheet import SheetDocument
from delvewright.workspace.documents.sheet_constants import SheetConstants
from delvewright.workspace.documents.vault import VaultDocument
from delvewright.workspace.recovery import RecoveryFile, digest

D = TypeVar("D", bound=Document[Any])


def document_of(files: OpenFiles, copy: RecoveryFile) -> Document[Any] | None:
    """Return the open document that the work would replace."""
    document = files.document_at(copy.path)
    if copy.format_name == SheetConstants.format_name and isinstance(document, SheetDocument):
        return files.constants_of(document)
    return document


def restore(files: OpenFiles, copy: RecoveryFile) -> Document[Any]:
    """Make the work an edit that is not saved yet, and put it to use. Raises InputError."""
    document: Document[Any]
    match copy.format_name:
        case SheetDocument.format_name:
            document = _restore_sheet(files, copy)
        case SheetConstants.format_name:
            document = _restore_sheets_constants(files, copy)
        case ConstantsDocument.format_name:
            document = _restore_constants(files, copy)
        case BestiaryDocument.format_name:
            document = _restore_bestiary(files, copy)
        case _:
            document = _restore_vaults(files, copy)
    document.restore_drafts(list(copy.drafts))
    if document.is_dirty and not document.is_untitled and os.path.lexists(document.path):
        is_other_version = digest(document.began_from()) != copy.began_from
        document.is_contested = is_other_version or not document.is_on_disk
    if copy.sheet and not files.own_sheet_path and not isinstance(document, SheetDocument):
        with suppress(InputError):
            _play_sheet(files, copy.sheet, copy.encoding)
    if document in files.sheets_parts:
        with suppress(InputError):  # The sheet's own unsaved work may be yet to come.
            files.sheet_document.reread()
    elif isinstance(document, ConstantsDocument):
        files.use_constants(document.path)
    if any(map(copy.belongs_to, files.paths)) and (files.own_sheet_path or not copy.sheet):
        files.opening_error = None
    return document


def _load(files: OpenFiles, copy: RecoveryFile, kind: type[D], make: Callable[[bytes], D]) -> D:
    """Load the work over its file, so that an undo shows that; or alone, if that is unreadable."""
    document = files.document_at(copy.path)
    if document is None:
        try:
            document = make(read_bytes(copy.path))
        except InputError:
            document = make(copy.data)
            document.saved_state = None
    if not isinstance(document, kind):
        raise InputError("is open as another kind of file", copy.path)
    document.encoding = copy.encoding or document.encoding
    if isinstance(document, VaultDocument):
        document.load(copy.data, copy.format_name)
    else:
        document.load(copy.data)
    return files.add(document)


def _restore_vaults(files: OpenFiles, copy: RecoveryFile) -> VaultDocument:
    def make(data: bytes) -> VaultDocument:
        book = read_book(data, copy.path, copy.format_name, copy.encoding)
        return VaultDocument(book, not copy.is_example, copy.format_name, copy.encoding)

    document = _load(files, copy, VaultDocument, make)
    if document not in files.listed:
        files.list_first([document])
    return document


def _restore_constants(files: OpenFiles, copy: RecoveryFile) -> ConstantsDocument:
    def make(data: bytes) -> ConstantsDocument:
        return ConstantsDocument(copy.path, not copy.is_example, copy.encoding, data)

    return _load(files, copy, ConstantsDocument, make)


def _restore_sheet(files: OpenFiles, copy: RecoveryFile) -> SheetDocument:
    def make(data: bytes) -> SheetDocument:
        return SheetDocument(
            copy.path, not copy.is_example, copy.encoding, data, files.unsaved_text, files.generator
        )

    if copy.is_example and copy.began_from == digest(b""):
        document = files.add(make(copy.data))
        document.saved_state = None
        document.make_untitled()
    else:
        document = _load(files, copy, SheetDocument, make)
    files.use_sheet(document)
    return document


def _restore_sheets_constants(files: OpenFiles, copy: RecoveryFile) -> ConstantsDocument:
    """Restore them in their sheet. If that cannot hold them now, make them a file beside it."""
    with suppress(InputError):
        sheet_document = _play_sheet(files, copy.path, copy.encoding)
        if not sheet_document.sheet.constants:
            document = files.constants_of(sheet_document)
            document.load(copy.data)
            return document
    path = copy.path.with_suffix(".constants")
    if os.path.lexists(path) or files.document_at(path):
        raise InputError("cannot hold these constants as it is now", copy.path)
    return _restore_constants(files, copy._replace(path=path))


def _play_sheet(files: OpenFiles, path: Path, encoding: str | None) -> SheetDocument:
    document = files.document_at(path)
    if not isinstance(document, SheetDocument):
        document = files.add(
            SheetDocument(path, False, encoding, read_bytes(path), files.unsaved_text)
        )
    files.use_sheet(document)
    return document


def _restore_bestiary(files: OpenFiles, copy: RecoveryFile) -> BestiaryDocument:
    return _load(files, copy, BestiaryDocument, partial(files.new_bestiary, copy.path))


def spare_path(copy: RecoveryFile) -> Path:
    """Suggest where to write work that is not opened. A folder of vaults ignores that name."""
    folder = copy.path.parent if is_folder(copy.path.parent) and not copy.is_example else Path()
    kind = ".constants" if copy.format_name == SheetConstants.format_name else ""
    when = time.strftime("%Y%m%d-%H%M%S", time.localtime(copy.time))
    return folder / f"{copy.path.name}{kind}.{when}"


def write_out(copy: RecoveryFile, path: Path) -> list[backups.WrittenFile]:
    """Write the work as an ordinary file, and then drop the copy. Raises InputError."""
    files = [(path, copy.data)]
    if typed := [str(draft.get("text")) for draft in copy.drafts if isinstance(draft, dict)]:
        files.append((Path(f"{path}.typed"), "\n".join(typed).encode(errors="backslashreplace")))
    written = backups.write_files(files)
    copy.discard()
    return written
