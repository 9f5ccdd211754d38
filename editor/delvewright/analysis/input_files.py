"""Tells the kinds of file apart by their content, and opens the vaults that a user names."""

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import Enum
from pathlib import Path

from delvewright.core.constants.file import looks_like_constants
from delvewright.core.errors import InputError, Problem, did_you_mean
from delvewright.core.files import is_folder, read_bytes
from delvewright.core.text import bare_lines, decode
from delvewright.dungeon.sheet.reader import looks_like_bestiary, looks_like_sheet
from delvewright.vault.dialects.base import has_vault_header, is_certainly_vaults, vault_suffixes
from delvewright.vault.foreign import foreign_format
from delvewright.vault.library import open_found, open_library
from delvewright.vault.model import Book, Library, Vault


class FileKind(Enum):
    """Each value is what a message calls such a file."""

    VAULTS = "a vault file"
    CONSTANTS = "a constants file"
    SHEET = "a sheet"
    BESTIARY = "a bestiary"


KIND_OF_SUFFIX = {".toml": FileKind.SHEET, ".constants": FileKind.CONSTANTS}
"""For a file too empty or too broken to show its kind."""
_SIGNS = {
    FileKind.BESTIARY: looks_like_bestiary,
    FileKind.SHEET: looks_like_sheet,
    FileKind.CONSTANTS: looks_like_constants,
}
_ADVICE = {
    (FileKind.CONSTANTS, FileKind.SHEET): ": name it with --constants",
    (FileKind.VAULTS, FileKind.SHEET): ": to stamp its vaults, name it with --vault, or in a sheet",
}


def kind_of(path: Path, encoding: str | None = None) -> FileKind:
    """Return a file's kind. What cannot be read counts as vaults, whose reader then says why."""
    if is_folder(path):
        return FileKind.VAULTS
    try:
        data = read_bytes(path)
        lines = bare_lines(decode(data, path, encoding)[0])
    except InputError:
        return FileKind.VAULTS
    # These are asked first, since a line of Lua can begin `format =`.
    if foreign_format(data, path) or is_certainly_vaults(lines):
        return FileKind.VAULTS
    if looks_like_bestiary(lines):
        return FileKind.BESTIARY
    if looks_like_sheet(lines):
        return FileKind.SHEET
    if has_vault_header(lines):
        return FileKind.VAULTS
    if looks_like_constants(lines):
        return FileKind.CONSTANTS
    if path.name.lower().endswith(vault_suffixes()):
        return FileKind.VAULTS
    return KIND_OF_SUFFIX.get(path.suffix.lower(), FileKind.VAULTS)


def refuse_other_kind(path: Path, wanted: FileKind, encoding: str | None = None) -> None:
    """Raise InputError if a file that could not be read as `wanted` is plainly of another kind."""
    if not os.path.isfile(path) or (kind := kind_of(path, encoding)) is wanted:  # noqa: PTH113
        return
    if kind is FileKind.BESTIARY and wanted is FileKind.SHEET:
        return  # It may be a sheet of monsters alone, and its reader has said what is wrong.
    if _shows_its_kind(path, kind, encoding):
        advice = _ADVICE.get((kind, wanted), "")
        raise InputError(f"is {kind.value}, where {wanted.value} is needed{advice}", path) from None


def _shows_its_kind(path: Path, kind: FileKind, encoding: str | None) -> bool:
    """Return whether its content tells the kind, and not merely its suffix."""
    with suppress(InputError):
        if kind is FileKind.VAULTS:
            return bool(open_found(path, None, encoding).vaults)
        lines = bare_lines(decode(read_bytes(path), path, encoding)[0])
        return _SIGNS[kind](lines)
    return False


def open_vault_path(path: Path, dialect: str | None = None, encoding: str | None = None) -> Library:
    """Open a vault file or a folder. Refuse a sheet, whose map would pass for a Kharne grid."""
    if not dialect and (kind := kind_of(path, encoding)) is not FileKind.VAULTS:
        if not _shows_its_kind(path, kind, encoding):
            raise InputError("holds no vault", path)
        raise InputError(f"is {kind.value}, where a vault file is needed", path)
    return open_library(path, dialect, encoding)


def is_same_file(one: Path, other: Path) -> bool:
    """Return whether two paths lead to one file, by any kind of link."""
    with suppress(OSError, ValueError):
        return one.samefile(other)
    return False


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
    libraries = [open_vault_path(path, dialect, encoding) for path in paths]
    opened = (book for library in libraries for book in library.books)
    distinct: dict[str, Book] = {}
    for book in (*given, *opened):
        distinct.setdefault(os.path.realpath(book.path or ""), book)
    problems = (problem for library in libraries for problem in library.problems)
    return Library(tuple(distinct.values()), tuple(problems))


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
