"""Makes a new project, and finds the sheet that a folder or a vault file belongs to."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path

from delvewright.core import shipped
from delvewright.core.errors import InputError, Problem
from delvewright.core.files import is_folder, make_folder, read_bytes, write_atomically
from delvewright.core.text import bare_lines
from delvewright.dungeon.sheet.model import Sheet
from delvewright.dungeon.sheet.reader import looks_like_sheet, parse_sheet, sheet_source
from delvewright.vault.dialects.base import vault_suffixes

SHEET_NAME = "dungeon.toml"


def project_files(folder: Path) -> list[Path]:
    """List the files that a new project in that folder has."""
    return [folder / file.name for file in sorted(shipped.TEMPLATE.glob("[!.]*"))]


def create_project(folder: Path) -> Path:
    """Write a small playable project, and return its sheet. It writes every file or none."""
    if os.path.lexists(folder) and not is_folder(folder):
        raise InputError("is a file, where a project needs a folder", folder)
    files = project_files(folder)
    if in_the_way := [file for file in files if os.path.lexists(file)]:
        cause = "exists already, and a new project overwrites nothing: name another folder"
        raise InputError(*(Problem(cause, file) for file in in_the_way))
    make_folder(folder)
    with ExitStack() as undo:
        for file in files:
            write_atomically(file, read_bytes(shipped.TEMPLATE / file.name))
            undo.callback(file.unlink)
        undo.pop_all()
    return folder / SHEET_NAME


def is_project(path: Path) -> bool:
    return os.path.lexists(path / SHEET_NAME)


def sheet_in(path: Path) -> Path:
    """Return the sheet of a project's folder. The path of a file is returned as it is."""
    if is_project(path):
        return path / SHEET_NAME
    if is_folder(path):
        raise InputError(f"is a folder with no {SHEET_NAME}, where a sheet is needed", path)
    return path


def project_sheet_of(
    vault_file: Path, others: Iterable[Path] = (), encoding: str | None = None
) -> Sheet | None:
    """Find the sheet that a vault file is written for. Raises InputError if that is unreadable.

    It is the nearest one that names the file, among `others` too, or else that of the project
    whose folder holds the file.
    """
    file = Path(os.path.realpath(vault_file))
    project = next(filter(is_project, file.parents), None)
    own = [project / SHEET_NAME] if project else []
    for path in dict.fromkeys((*own, *_sheets_near(file), *others)):
        if (sheet := _sheet_if_readable(path, file, encoding)) and _names(sheet, file):
            return sheet
    return _read(own[0], encoding) if own else None


def may_be_sheet(path: Path) -> bool:
    name = path.name.lower()
    return name.endswith(".toml") and not name.endswith(vault_suffixes())


def _sheets_near(file: Path) -> Iterator[Path]:
    """Yield the files that may be sheets, in a file's folder and in the one above it."""
    for folder in file.parents[:2]:
        yield from filter(os.path.isfile, filter(may_be_sheet, sorted(folder.glob("*"))))


def _read(path: Path, encoding: str | None) -> Sheet:
    text = sheet_source(read_bytes(path), path, encoding)
    return parse_sheet(text, path, encoding, files_must_exist=False)


def _sheet_if_readable(path: Path, vault_file: Path, encoding: str | None) -> Sheet | None:
    """Read a file that may be anything. One that is broken matters only if it names the vaults."""
    text = ""
    try:
        text = sheet_source(read_bytes(path), path, encoding)
        return parse_sheet(text, path, encoding, files_must_exist=False)
    except InputError:
        if vault_file.name in text and looks_like_sheet(bare_lines(text)):
            raise
        return None


def _names(sheet: Sheet, file: Path) -> bool:
    return any(
        file.is_relative_to(os.path.realpath(path)) for path in (*sheet.vaults, *sheet.floor_vaults)
    )
