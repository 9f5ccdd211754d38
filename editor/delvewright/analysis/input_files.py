"""Tells the kinds of file apart by their content, and opens the vaults that a user names."""

import os
from collections.abc import Iterable, Sequence
from enum import Enum
from pathlib import Path

from delvewright.core.constants.file import looks_like_constants
from delvewright.core.errors import InputError, Problem, did_you_mean
from delvewright.core.files import is_folder, read_bytes
from delvewright.core.text import bare_lines, decode
from delvewright.dungeon.sheet.reader import looks_like_sheet
from delvewright.vault.dialects.base import has_vault_header, is_certainly_vaults
from delvewright.vault.library import open_library
from delvewright.vault.model import Book, Library, Vault


class FileKind(Enum):
    """Each value is what a message calls such a file."""

    VAULTS = "a vault file"
    CONSTANTS = "a constants file"
    SHEET = "a sheet"
    BESTIARY = "a bestiary"


KIND_OF_SUFFIX = {".toml": FileKind.SHEET, ".constants": FileKind.CONSTANTS}
"""For a file too empty or too broken to show its kind."""


def kind_of(path: Path, encoding: str | None = None) -> FileKind:
    """Return a file's kind. What cannot be read counts as vaults, whose reader then says why."""
    if is_folder(path):
        return FileKind.VAULTS
    try:
        lines = bare_lines(decode(read_bytes(path), path, encoding)[0])
    except InputError:
        return FileKind.VAULTS
    if is_certainly_vaults(lines):  # Asked first, since a line of Lua can begin `format =`.
        return FileKind.VAULTS
    if looks_like_sheet(lines):
        return FileKind.SHEET
    if has_vault_header(lines):
        return FileKind.VAULTS
    if looks_like_constants(lines):
        return FileKind.CONSTANTS
    return KIND_OF_SUFFIX.get(path.suffix.lower(), FileKind.VAULTS)


def open_vault_path(path: Path, dialect: str | None = None, encoding: str | None = None) -> Library:
    """Open a vault file or a folder. Refuse a sheet, whose map would pass for a Kharne grid."""
    if not dialect and (kind := kind_of(path, encoding)) is not FileKind.VAULTS:
        what = "a sheet" if kind is FileKind.SHEET else "a constants file"
        raise InputError(f"is {what}, where a vault file is needed", path)
    return open_library(path, dialect, encoding)


def open_one_book(path: Path, dialect: str | None = None, encoding: str | None = None) -> Book:
    library = open_vault_path(path, dialect, encoding)
    if is_folder(path):
        raise InputError("is a folder: convert one file at a time", path)
    return library.books[0]


def open_books(
    paths: Iterable[Path],
    dialect: str | None,
    encoding: str | None = None,
    given: Iterable[Book] = (),
) -> Library:
    """Open files and folders, after the given books. A file counts once, however it is reached."""
    opened = (book for path in paths for book in open_vault_path(path, dialect, encoding).books)
    distinct: dict[str, Book] = {}
    for book in (*given, *opened):
        distinct.setdefault(os.path.realpath(book.path or ""), book)
    return Library(tuple(distinct.values()))


def problems_of(library: Library) -> list[Problem]:
    return [*library.problems, *(problem for book in library.books for problem in book.problems)]


def vaults_called(name: str, vaults: Sequence[Vault], path: Path | None) -> list[Vault]:
    """Find every vault with a name. Letter case counts only if it tells vaults apart."""
    words = name.casefold().split()
    found = [vault for vault in vaults if vault.name == name.strip()]
    found = found or [vault for vault in vaults if vault.name.casefold().split() == words]
    if not found:
        guess = did_you_mean(name, (vault.name for vault in vaults)) or "; list shows their names"
        raise InputError(f"holds no vault called {name!r}{guess}", path)
    return found
