"""Edits of whole records and books. Each raises InputError if the file could not hold it."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import count

from delvewright.core import limits
from delvewright.core.errors import InputError
from delvewright.core.text import chomp, line_ending
from delvewright.core.toml import writer as toml_text
from delvewright.vault.dialects.angband.fields import AngbandDialect
from delvewright.vault.dialects.angband.nxd import Nxd
from delvewright.vault.dialects.common.dialect import Common, vault_table
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.kharne.grid import Kharne
from delvewright.vault.library import read_book
from delvewright.vault.model import Book, Vault

LARGEST_SIDE = limits.VAULT_SIDE.most
_SERIAL = re.compile(r"(?<=N:)\s*\d{1,9}(?=\s*:)")


def _error(vault: Vault, cause: str) -> InputError:
    return InputError(cause, vault.source.path, vault.line)


def _ended(lines: Sequence[str], ending: str) -> list[str]:
    return [line if line != chomp(line) else line + ending for line in lines]


def with_lines(vault: Vault, lines: Sequence[str]) -> Vault:
    """The record with other text, which must still be one vault."""
    if vault.source.image is not None:
        raise _error(vault, vault.source.reader.objection_to("") or "")
    starts = vault.source.reader.record_starts([chomp(line) for line in lines])
    if starts != [0]:
        cause = (
            "a second vault begins in it" if starts[:1] == [0] else "its first line begins no vault"
        )
        raise _error(vault, cause)
    try:
        vault.source.encoding.encode("".join(lines))
    except UnicodeEncodeError as error:
        codec, char = vault.source.encoding.codec, error.object[error.start]
        raise _error(vault, f"the file's encoding, {codec}, cannot hold {char!r}") from None
    *others, last = lines
    had_ending = vault.lines[-1] != chomp(vault.lines[-1])
    ending = line_ending(vault.lines)
    return replace(
        vault, lines=tuple(_ended(lines, ending) if had_ending else [*_ended(others, ending), last])
    )


def with_texts(vault: Vault, texts: dict[int, str]) -> Vault:
    """With new text for some of its own lines."""
    lines = (
        texts.get(n, chomp(line)) + line[len(chomp(line)) :] for n, line in enumerate(vault.lines)
    )
    return with_lines(vault, list(lines))


def with_rows(vault: Vault, rows: Sequence[str]) -> Vault:
    """Any map, of any size. Rows that stay keep their bytes, and size fields follow."""
    width, reader = max(map(len, rows), default=0), vault.source.reader
    if vault.is_too_large:  # It shows no map, and a new one would be written beside its own.
        raise InputError(*vault.problems)
    if not (0 < width <= LARGEST_SIDE and len(rows) <= LARGEST_SIDE):
        raise _error(vault, f"a map is 1x1 to {LARGEST_SIDE}x{LARGEST_SIDE}")
    rows = [row.ljust(width) for row in rows]
    if (width, len(rows)) == (vault.width, vault.height):
        pairs = (
            (c, r, g)
            for r, row in enumerate(rows)
            if row != vault.rows[r]
            for c, g in enumerate(row)
        )
        return vault.with_glyphs({(column, row): glyph for column, row, glyph in pairs})
    for glyph in sorted(set("".join(rows)) - set("".join(vault.rows))):
        vault.check_glyph(glyph)
    edited = with_lines(
        vault, _common_lines(vault, rows) if isinstance(reader, Common) else _lines(vault, rows)
    )
    if isinstance(reader, AngbandDialect):
        sized = reader.resized(edited.text, width, len(rows))
        edited = with_texts(
            edited, {n: text for n, text in enumerate(sized) if text != edited.text[n]}
        )
    if [row.rstrip() for row in edited.rows] != [row.rstrip() for row in rows]:
        raise _error(vault, "the file would no longer read every line as a row; is one blank?")
    return edited


def _lines(vault: Vault, rows: Sequence[str]) -> list[str]:
    reader, ending = vault.source.reader, line_ending(vault.lines)
    old = list(vault.drawn)
    if isinstance(reader, Crawl):
        rows = [row.rstrip(" ") for row in rows]
    if not vault.spans:
        prefix = f"{reader.row_key}:" if isinstance(reader, AngbandDialect) else ""
        drawn = [prefix + row for row in rows]
        end = body_length(vault)
        block = drawn if prefix else ["MAP", *drawn, "ENDMAP"]
        return [*vault.lines[:end], *_ended(block, ending), *vault.lines[end:]]
    prefix = vault.text[vault.spans[0].line][: vault.spans[0].start]
    groups = [[line] for line in vault.lines]
    for tag, start, end, new_start, new_end in SequenceMatcher(
        None, old, rows, False
    ).get_opcodes():
        if tag != "equal":
            new = [prefix + row + ending for row in rows[new_start:new_end]]
            for span in vault.spans[start:end]:
                groups[span.line] = []
            if start < len(old):
                groups[vault.spans[start].line][:0] = new
            else:
                groups[vault.spans[-1].line] += new
    return [line for group in groups for line in group]


def _common_lines(vault: Vault, rows: Sequence[str]) -> list[str]:
    try:
        table = vault_table(vault.text)
    except InputError:
        raise _error(vault, "its text is not valid TOML: mend that first") from None
    start = end = 1
    if "map" in table:
        start = (table.place("map").line or 1) - 1
        end = next(
            n for n in count(start + 1) if n >= len(vault.text) or _is_toml(vault.text[start:n])
        )
    new = _ended(toml_text.map_assignment(rows).split("\n"), line_ending(vault.lines))
    return [*vault.lines[:start], *new, *vault.lines[end:]]


def _is_toml(lines: Sequence[str]) -> bool:
    try:
        tomllib.loads("\n".join(lines))
    except ValueError:
        return False
    return True


def body_length(vault: Vault) -> int:
    """Its own lines. The comments and `default-depth:` after them are about the next vault."""
    lines = [line.strip() for line in vault.text]
    last_row = vault.spans[-1].line + 1 if vault.spans else 1
    end = next(
        (n for n in range(last_row, len(lines)) if lines[n].startswith("default-depth:")),
        len(lines),
    )
    while end > last_row and (not lines[end - 1] or lines[end - 1].startswith("#")):
        end -= 1
    return end


def renamed(book: Book, vault: Vault, name: str) -> Vault:
    reader, name = vault.source.reader, name.strip()
    if isinstance(reader, Kharne):
        raise _error(vault, "a Kharne grid is named after its file: save it as another")
    if not name or not name.isprintable():
        raise _error(vault, "a name is printable text")
    if isinstance(reader, Crawl):
        if " " in name:
            raise _error(vault, "a Crawl name is one word")
        if any(other.name == name and other is not vault for other in book.vaults):
            raise _error(vault, f"this file has a map called {name} already")
    if isinstance(reader, Common):
        line = (vault_table(vault.text).place("name").line or 1) - 1
        if not line:
            return with_lines(
                vault, [vault.lines[0], toml_text.assignment("name", name), *vault.lines[1:]]
            )
        quoted = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*\"""")
        key, equals, value = vault.text[line].partition("=")
        return with_texts(
            vault,
            {line: key + equals + quoted.sub(lambda _: toml_text.format_toml(name), value, 1)},
        )
    before = vault.text[0].rstrip().removesuffix(vault.name)
    return with_texts(vault, {0: before + name})


def _reread(book: Book, lines: Sequence[str]) -> Book:
    if book.source.image is not None or book.dialect == Kharne.name:
        cause = book.source.reader.objection_to("") if book.source.image else None
        raise InputError(cause or "a Kharne file holds one vault: make a new file", book.path)
    *others, last = lines
    text = "".join([*_ended(others, line_ending(lines)), last])
    try:
        return read_book(book.source.encoding.encode(text), book.path, book.source.reader.full_name)
    except UnicodeEncodeError as error:
        cause = (
            f"the file's encoding, {book.source.encoding.codec}, cannot hold {text[error.start]!r}"
        )
        raise InputError(cause, book.path) from None


def _around(book: Book, index: int, cut: int) -> tuple[list[str], list[str]]:
    """The book's lines before and after a place in one vault."""
    lines = [*book.preamble, *(line for vault in book.vaults for line in vault.lines)]
    at = len(book.preamble) + sum(len(vault.lines) for vault in book.vaults[:index]) + cut
    return lines[:at], lines[at:]


def without(book: Book, index: int) -> Book:
    if len(book.vaults) == 1:
        raise InputError("this is the file's only vault: delete the file instead", book.path)
    vault = book.vaults[index]
    end = body_length(vault)
    end += end < len(vault.text) and not vault.text[end].strip()
    before = _around(book, index, 0)[0]
    start = len(before)
    while start and before[start - 1].lstrip().startswith("#"):
        start -= 1
    # A comment that stands by itself just above is this vault's. The file's first is the file's.
    own_comment = start and not before[start - 1].strip()
    return _reread(book, before[: start if own_comment else None] + _around(book, index, end)[1])


def with_record(book: Book, after: int, record: Sequence[str]) -> tuple[Book, int]:
    """With a new vault after that one, and its index. Serials must rise, so there it goes last."""
    ending = line_ending(book.vaults[after].lines)
    record = _ended([chomp(line) for line in record], ending)
    if isinstance(book.source.reader, Nxd):
        after = len(book.vaults) - 1
        serials = filter(None, (_SERIAL.search(vault.text[0]) for vault in book.vaults))
        serial = 1 + max((int(found[0]) for found in serials), default=0)
        record[0] = _SERIAL.sub(str(serial), record[0], 1)
    before, rest = _around(book, after, body_length(book.vaults[after]))
    return _reread(book, [*before, ending, *record, *rest]), after + 1


def duplicated(book: Book, index: int, name: str) -> tuple[Book, int]:
    vault = book.vaults[index]
    copy = vault if book.dialect == Kharne.name else renamed(book, replace(vault), name)
    return with_record(book, index, copy.lines[: body_length(copy)])
