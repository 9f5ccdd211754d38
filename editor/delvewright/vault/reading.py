"""From files and folders to books."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from delvewright.core.files import read_bytes
from delvewright.core.problems import InputError, Problem, refusal
from delvewright.core.text import chomp, decode, split_lines
from delvewright.vault.dialects import detect
from delvewright.vault.model import Book, Source, Vault


@dataclass(frozen=True)
class Library:
    """Every book in a folder."""

    books: tuple[Book, ...]
    problems: tuple[Problem, ...] = ()
    """Why some of the folder's vault files could not be opened."""

    @property
    def vaults(self) -> tuple[Vault, ...]:
        return tuple(vault for book in self.books for vault in book.vaults)


class UnknownFormat(InputError):
    """Text with no sign of any vault format."""


def read_book(data: bytes, path: Path | None = None) -> Book:
    if data.startswith(b"SQLite format 3\0"):
        raise refusal("is an SQLite database, which this version cannot read", path)
    text, encoding = decode(data, path)
    lines = split_lines(text)
    bare = [chomp(line) for line in lines]
    reader = detect(bare, path)
    if reader is None:
        cause = "holds no Crawl map (NAME:), Angband record (name: and D:) or Kharne grid"
        raise UnknownFormat(Problem(cause if text.strip() else "is empty", path))
    source = Source(path, reader, encoding)
    bounds = [*reader.record_starts(bare), len(lines)]
    vaults = tuple(
        Vault(source, index, start + 1, tuple(lines[start:end]))
        for index, (start, end) in enumerate(pairwise(bounds))
    )
    return Book(source, tuple(lines[: bounds[0]]), vaults)


def open_vaults(path: str | os.PathLike[str]) -> Book:
    """Opens one vault file, whose dialect is told from its content. Raises InputError."""
    return read_book(read_bytes(Path(path)), Path(path))


def open_library(path: str | os.PathLike[str]) -> Library:
    """Opens every vault file in a folder and below it, or the one file named."""
    folder = Path(path)
    if not os.path.isdir(folder):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        return Library((open_vaults(folder),))
    books: list[Book] = []
    problems: list[Problem] = []
    for file in _vault_files(folder):
        try:
            books.append(open_vaults(file))
        except UnknownFormat:
            continue
        except InputError as error:
            problems += (replace(problem, severity="warning") for problem in error.problems)
    if not books:
        raise InputError(
            *problems, Problem(f"holds no vault file ({', '.join(_SUFFIXES)})", folder)
        )
    return Library(tuple(books), tuple(problems))


_SUFFIXES: Sequence[str] = (".des", ".txt", ".vault", ".kharne", ".grid")
"""A game's checkout holds thousands of other files, and source code can quote a map."""


def _vault_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            file = Path(parent, name)
            if file.suffix.lower() in _SUFFIXES and not name.startswith(".") and file.is_file():
                yield file
