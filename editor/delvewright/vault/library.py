"""From files and folders to books."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from delvewright.core import limits
from delvewright.core.errors import InputError, Problem
from delvewright.core.files import is_folder, read_bytes
from delvewright.core.text import Encoding, chomp, decode, split_lines
from delvewright.vault.dialects.base import Dialect
from delvewright.vault.dialects.kharne import database as kharne_db
from delvewright.vault.dialects.registry import detect, named
from delvewright.vault.model import Book, Source, Vault


@dataclass(frozen=True)
class Library:
    """Every book in a folder."""

    books: tuple[Book, ...]
    problems: tuple[Problem, ...] = ()
    """Why some of the folder's vault files could not be opened."""

    @cached_property
    def vaults(self) -> tuple[Vault, ...]:
        return tuple(vault for book in self.books for vault in book.vaults)


class UnknownFormat(InputError):
    """Text with no sign of any vault format."""


def read_book(data: bytes, path: Path | None = None, dialect: str | None = None) -> Book:
    kind, variant = named(dialect) if dialect else (None, None)
    try:
        if data.startswith(kharne_db.MAGIC):
            return _read_database(data, path)
        return _read_text(data, path, kind, variant)
    except InputError as error:
        raise type(error)(*(replace(each, path=path) for each in error.problems)) from None


def _read_database(data: bytes, path: Path | None) -> Book:
    if (records := kharne_db.records(data)) is None:
        raise UnknownFormat(Problem("is an SQLite database with no table VAULT"))
    source = Source(path, kharne_db.KharneDatabase(), Encoding(), data)
    vaults = (Vault(source, n, id_, tuple(lines)) for n, (id_, lines) in enumerate(records))
    return Book(source, (), tuple(vaults))


def _read_text(
    data: bytes, path: Path | None, kind: type[Dialect] | None, variant: str | None
) -> Book:
    text, encoding = decode(data, path)
    lines = split_lines(text)
    bare = [chomp(line) for line in lines]
    if (kind := kind or detect(bare, path)) is None:
        cause = "holds no vault of Crawl, the Angband family, Kharne or the common format"
        raise UnknownFormat(Problem(cause if text.strip() else "is empty"))
    if max(map(len, bare), default=0) > limits.VAULT_LINE.most:
        for number, line in enumerate(bare, 1):
            limits.VAULT_LINE.check(len(line), line=number)
    source = Source(path, kind.for_file(bare, variant), encoding, text=text)
    bounds = [*source.reader.record_starts(bare), len(lines)]
    limits.VAULTS.check(len(bounds) - 1)
    vaults = tuple(
        Vault(source, index, start + 1, tuple(lines[start:end]))
        for index, (start, end) in enumerate(pairwise(bounds))
    )
    return Book(source, tuple(lines[: bounds[0]]), vaults)


def open_vaults(path: str | os.PathLike[str], dialect: str | None = None) -> Book:
    """Opens one vault file. Raises InputError.

    Its dialect is told from its content, unless one is given, such as "nxd" or "nxd:sil-q".
    """
    return read_book(read_bytes(Path(path)), Path(path), dialect)


def open_library(path: str | os.PathLike[str], dialect: str | None = None) -> Library:
    """Opens every vault file in a folder and below it, or the one file named."""
    folder = Path(path)
    if not is_folder(folder):
        return Library((open_vaults(folder, dialect),))
    books: list[Book] = []
    problems: list[Problem] = []
    size = 0
    for file in files_below(folder, SUFFIXES):
        try:
            books.append(open_vaults(file, dialect))
        except UnknownFormat:
            continue
        except InputError as error:
            problems += (replace(problem, severity="warning") for problem in error.problems)
        else:
            size += len(books[-1].source.image or books[-1].source.text)
        if size > limits.FOLDER_MEGABYTES.most * 2**20:
            raise InputError(limits.FOLDER_MEGABYTES.passed(advice="open a part of it"), folder)
    if not books:
        raise InputError(*problems, Problem(f"holds no vault file ({', '.join(SUFFIXES)})", folder))
    return Library(tuple(books), tuple(problems))


SUFFIXES = (".des", ".txt", ".vault.toml", ".vault", ".kharne", ".grid", ".db3")
"""A game's checkout holds thousands of other files, and source code can quote a map."""


def files_below(folder: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            file = Path(parent, name)
            if name.lower().endswith(suffixes) and not name.startswith(".") and file.is_file():
                yield file
