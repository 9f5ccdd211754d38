"""Writes a document so that a fresh open gives what was on screen."""

from pathlib import Path
from typing import Any

from delvewright.core.backups import WrittenFile
from delvewright.core.constants.file import names_generator
from delvewright.core.constants.generator import GENERATOR
from delvewright.core.constants.table import format_value
from delvewright.core.files import is_same_path
from delvewright.workspace.documents.constants import ConstantsDocument
from delvewright.workspace.documents.document import Document
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.documents.sheet import SheetDocument
from delvewright.workspace.documents.sheet_constants import SheetConstants


def save(
    files: OpenFiles, document: Document[Any], path: Path, even_if_read_only: bool
) -> WrittenFile:
    """Write a document to a path, and go on with it there. Raises InputError."""
    if isinstance(document, SheetConstants):
        if not is_same_path(path, document.path):
            return _save_as_file(files, document, path, even_if_read_only)
        document.move_into_sheet()
        document = document.sheet_document
    elif isinstance(document, ConstantsDocument) and document is files.constants_document:
        _name_generator(files, document, path)
    if isinstance(document, SheetDocument):
        _gather_constants(files, document)
    old_path = document.path
    document.save(path, even_if_read_only=even_if_read_only)
    files.follow_save(document, old_path)
    return WrittenFile(path, document.backup)


def _save_as_file(
    files: OpenFiles, constants: SheetConstants, path: Path, even_if_read_only: bool
) -> WrittenFile:
    document = ConstantsDocument(
        path, True, constants.encoding, constants.to_bytes(), files.sheet_document.sheet.generator
    )
    _name_generator(files, document, path)
    document.saved_state = None
    document.save(even_if_read_only=even_if_read_only)
    files.add(document)
    constants.drop_edits()
    if files.constants_document is constants:
        files.use_constants(path)
    return WrittenFile(path, document.backup)


def _name_generator(files: OpenFiles, document: ConstantsDocument, path: Path) -> None:
    """Have constants name their generator, if without that they could not be read again."""
    generator = document.constants.generator
    lines = document.text.split("\n")
    is_named = any(map(names_generator, lines))
    is_known_from_sheet = not (files.generator or files.sheet_document.is_untitled)
    if not generator or (is_known_from_sheet and not is_named):
        return
    line = f"{GENERATOR} = {format_value(generator.text_from(path.parent))}"
    if not is_named:
        document.edit("\n".join([line, *lines]))
    elif files.generator or not is_same_path(path.parent, generator.folder):
        document.edit("\n".join(line if names_generator(old) else old for old in lines))


def _gather_constants(files: OpenFiles, document: SheetDocument) -> None:
    """Put into a sheet what was tuned in it; or into a new one, the constants that it is under."""
    in_use = files.constants_document
    if (generator := files.generator) and not document.sheet.constants:
        named = generator.text_from(document.path.parent)
        document.edit(lambda text: text.set_generator(None, named))
    if not document.is_untitled:
        own = files.constants_of(document)
        if own.is_dirty and not own.errors and not own.is_replaced:
            own.move_into_sheet()
    elif document is files.sheet_document:
        if in_use.has_own_file and not in_use.needs_new_path:
            document.name_constants(in_use.path)
        elif values := in_use.constants.changes_from(document.own_constants):
            document.edit(lambda text: text.set_constants(values))
