"""Opens vault files as books, and folders of them as libraries."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from delvewright.core import limits
from delvewright.core.errors import InputError, Problem
from delvewright.core.files import is_folder, read_bytes
from delvewright.core.text import Encoding, bare_lines, check_encoding, decode, split_lines
from delvewright.vault.dialects.base import DIALECTS, Dialect, detect, find_dialect, vault_suffixes
from delvewright.vault.folders import files_below, first_for_all
from delvewright.vault.foreign import foreign_files, foreign_format, refusal
from delvewright.vault.model import Book, Library, Source, Vault, split_into_vaults
from delvewright.vault.records import UnknownFormat


class MostlyText(UnknownFormat):
    """Raised for a file in a folder that holds a grid, but is more likely a README."""


def read_book(
    data: bytes, path: Path | None = None, dialect: str | None = None, encoding: str | None = None
) -> Book:
    """Read the bytes of a vault file. Raises InputError."""
    wanted, variant = find_dialect(dialect) if dialect else (None, None)
    if not wanted and (foreign := foreign_format(data, path)):
        raise UnknownFormat(Problem(refusal(foreign), path))
    try:
        return _read_binary(data, path) or _read_text(data, path, wanted, variant, encoding)
    except InputError as error:
        raise type(error)(*(replace(problem, path=path) for problem in error.problems)) from None


def _read_binary(data: bytes, path: Path | None) -> Book | None:
    for dialect in DIALECTS.values():
        if (records := dialect.binary_records(data)) is not None:
            source = Source(path, dialect(), Encoding(), data)
            vaults = (Vault(source, n, id_, tuple(lines)) for n, (id_, lines) in enumerate(records))
            return Book(source, (), tuple(vaults))
    return None


def _read_text(
    data: bytes,
    path: Path | None,
    wanted: type[Dialect] | None,
    variant: str | None,
    codec: str | None,
) -> Book:
    text, encoding = decode(data, path, codec)
    lines = bare_lines(text)
    dialect = wanted or detect(lines, path)
    if dialect is None:
        games_first = sorted(DIALECTS.values(), key=lambda known: known.is_native)
        *titles, last = dict.fromkeys(known.title for known in games_first)
        cause = f"holds no vault in a known format: {', '.join(titles)} or {last}"
        cause += "; if it is a grid, give --dialect plain"
        raise UnknownFormat(Problem(cause if text.strip() else "is empty"))
    if max(map(len, lines), default=0) > limits.VAULT_LINE.most:
        for number, line in enumerate(lines, 1):
            limits.VAULT_LINE.check(len(line), line=number)
    is_named_in_full = wanted and (variant or not wanted.variants)
    like = dialect(variant if is_named_in_full else dialect.guess_variant(lines))
    if respelt := like.respelt(lines):
        like, text, first_lines = respelt
        book = split_into_vaults(split_lines(text), bare_lines(text), path, Encoding(), like)
        source = replace(book.source, image=data)
        pairs = zip(book.vaults, first_lines, strict=True)
        vaults = (replace(vault, source=source, first_line=line) for vault, line in pairs)
        return replace(book, source=source, vaults=tuple(vaults))
    return split_into_vaults(split_lines(text), lines, path, encoding, like)


def open_vaults(
    path: str | os.PathLike[str], dialect: str | None = None, encoding: str | None = None
) -> Book:
    """Open one vault file. Raises InputError.

    Its dialect is detected from its content, unless one is given, such as "nxd" or "nxd:sil-q".
    `encoding` is for a file that is neither Unicode nor Windows-1252, such as "cp1251".
    """
    return read_book(read_bytes(Path(path)), Path(path), dialect, check_encoding(encoding))


def open_found(path: Path, dialect: str | None = None, encoding: str | None = None) -> Book:
    """Open a file that was found in a folder. Raises UnknownFormat if it only quotes a map."""
    book = open_vaults(path, dialect, encoding)
    if not book.source.dialect.is_worth_finding:
        raise MostlyText(Problem("is mostly text, and is left out unless you name it", path))
    return book


def caveats_of(book: Book) -> list[Problem]:
    """List what a user should be told, once, of how a file was read."""
    return [replace(caveat, path=book.path) for caveat in book.source.dialect.caveats]


def open_library(
    path: str | os.PathLike[str], dialect: str | None = None, encoding: str | None = None
) -> Library:
    """Open every vault file in a folder and below it, or the one file named."""
    folder = Path(path)
    encoding = check_encoding(encoding)
    if not is_folder(folder):
        book = open_vaults(folder, dialect, encoding)
        return Library((book,), tuple(caveats_of(book)))
    return open_folder(folder, dialect, encoding, {})


def open_folder(
    folder: Path, dialect: str | None, encoding: str | None, known: Mapping[Path, Book]
) -> Library:
    """Open every vault file in a folder and below it. Those that are `known` are not read again."""
    books: list[Book] = []
    problems = foreign_files(folder)
    mostly_text: list[Problem] = []
    size = 0
    suffixes = vault_suffixes()
    for file in files_below(folder, suffixes):
        try:
            books.append(known.get(file) or open_found(file, dialect, encoding))
        except MostlyText as error:
            mostly_text += error.problems
        except UnknownFormat:
            continue
        except InputError as error:
            problems += (replace(problem, severity="warning") for problem in error.problems)
        else:
            problems += caveats_of(books[-1])
            size += len(books[-1].source.image or books[-1].source.text)
        if size > limits.FOLDER_MEGABYTES.most * 2**20:
            raise InputError(limits.FOLDER_MEGABYTES.exceeded(advice="open a part of it"), folder)
    problems += first_for_all(mostly_text)
    if not books:
        raise InputError(*problems, Problem(f"holds no vault file ({', '.join(suffixes)})", folder))
    return Library(tuple(books), tuple(problems))
