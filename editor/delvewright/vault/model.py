"""Vaults and the books that hold them.

The text is the truth. A vault is its own lines of the file plus spans into them, and an edit
replaces part of a span, so comments, line ends and all that is not understood survive.
"""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from delvewright.core import limits
from delvewright.core.arguments import argument_error, integer, whole
from delvewright.core.errors import InputError, Problem
from delvewright.core.files import write_atomically
from delvewright.core.geometry import Square
from delvewright.core.text import Encoding, chomp
from delvewright.vault.dialects.base import Dialect, Facts, Record, RowSpan
from delvewright.vault.legend import Kind, Meaning
from delvewright.vault.rolling.roll import Roll
from delvewright.vault.script import Script
from delvewright.vault.tiles import UNDEFINED

if TYPE_CHECKING:
    from delvewright.vault.library import Library

_DEEPEST = 1000
_UNDEFINED = Meaning(Kind.UNKNOWN, UNDEFINED.text)


@dataclass(frozen=True)
class Source:
    """What the vaults of one file share."""

    path: Path | None
    reader: Dialect = field(compare=False)
    encoding: Encoding
    image: bytes | None = field(default=None, repr=False)
    """The whole file, if it is not text."""
    text: str = field(default="", compare=False, repr=False)
    """The whole file as it was opened, for what one vault needs to know of the others."""


@dataclass(frozen=True, repr=False)
class Vault:
    """One vault. Immutable: an edit gives a new one, for `Book.replace`."""

    source: Source
    index: int
    """Its place in the book. Names repeat in most games, so this is its identity."""
    first_line: int
    lines: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Vault {self.name!r} {self.width}x{self.height}>"

    @cached_property
    def text(self) -> tuple[str, ...]:
        """Its lines as the game reads them: with no endings, and with tabs expanded."""
        return tuple(chomp(self._expanded(line)) for line in self.lines)

    def _expanded(self, line: str) -> str:
        stop = self.source.reader.tab_stop
        return line.expandtabs(stop) if stop else line

    @cached_property
    def _record(self) -> Record:
        """One that is over a limit has no map, so that nothing tries to draw or roll it."""
        record = self.source.reader.read_record(self.text[: limits.VAULT_LINES.most])
        widths = map(len, record.rows) if record.rows else (end - at for _, at, end in record.spans)
        side = max(len(record.spans), max(widths, default=0))
        for limit, count in ((limits.VAULT_LINES, len(self.text)), (limits.VAULT_SIDE, side)):
            if count > limit.most:
                return Record(
                    record.name, (), (Problem(limit.passed(count), line=1),), is_too_large=True
                )
        return record

    @property
    def is_too_large(self) -> bool:
        return self._record.is_too_large

    @property
    def spans(self) -> tuple[RowSpan, ...]:
        return self._record.spans

    @cached_property
    def script(self) -> Script:
        return self.source.reader.script(self.text)

    @cached_property
    def facts(self) -> Facts:
        return self.source.reader.facts(self.text)

    @cached_property
    def has_lua(self) -> bool:
        return self.source.reader.has_lua(self.text)

    @cached_property
    def keywords(self) -> tuple[str, str]:
        """Its tags and its monsters, as text to search."""
        tags, monsters = self.source.reader.keywords(self.text)
        return tags.casefold(), monsters.casefold()

    def moved_by(self, lines: int) -> Vault:
        moved = dataclasses.replace(self, first_line=self.first_line + lines)
        vars(moved).update(
            vars(self) | {"first_line": moved.first_line}
        )  # Keeps what is worked out.
        return moved

    def line_in_file(self, line: int) -> int:
        """Of one of its own lines, from 0. In a database all are the vault's ID."""
        return self.first_line if self.source.image else self.first_line + line

    def roll(
        self,
        seed: int = 1,
        library: Library | Book | None = None,
        branch: str | None = None,
        depth: int | None = None,
    ) -> Roll:
        """Applies its randomness as its game does. One seed is one roll.

        Subvaults and other files' Lua helpers come from `library`. A Crawl map is rolled on level
        `depth` of `branch`, and what is left out comes from its own PLACE or DEPTH; a branch that
        does not exist raises InputError. In other games, `depth` only sets the monsters' levels.
        """
        from delvewright.vault.library import Library  # Which imports this module.
        from delvewright.vault.rolling.roller import roll_vault  # NumPy is slow to load.

        if self.is_too_large:
            raise InputError(*self.problems)
        if not isinstance(library, Library | Book | None):
            raise argument_error("library", "what open_library or open_vaults returns", library)
        if not isinstance(branch, str | None):
            raise argument_error("branch", "a name", branch)
        depth = None if depth is None else whole("depth", depth, 0, _DEEPEST)
        books = (library,) if isinstance(library, Book) else library.books if library else None
        return roll_vault(self, integer("seed", seed), books, branch, depth)

    @property
    def name(self) -> str:
        if self._record.name is not None:
            return self._record.name
        return self.source.path.stem if self.source.path else "vault"

    @property
    def dialect(self) -> str:
        return self.source.reader.name

    @property
    def variant(self) -> str | None:
        return self.source.reader.variant

    @property
    def line(self) -> int:
        """The line of the file that names it, or else that holds its first row."""
        return self.first_line

    @cached_property
    def rows(self) -> tuple[str, ...]:
        """The map, with short rows padded with spaces."""
        return tuple(row.ljust(self.width) for row in self.drawn)

    @cached_property
    def drawn(self) -> tuple[str, ...]:
        """The rows as they are written."""
        spelt = (self.text[line][start:end] for line, start, end in self.spans)
        return self._record.rows or tuple(spelt)

    @cached_property
    def width(self) -> int:
        return max(map(len, self.drawn), default=0)

    @property
    def height(self) -> int:
        return len(self._record.spans)

    @property
    def problems(self) -> tuple[Problem, ...]:
        return tuple(
            dataclasses.replace(
                problem, path=self.source.path, line=self.line_in_file((problem.line or 1) - 1)
            )
            for problem in self._record.problems
        )

    @cached_property
    def legend(self) -> dict[str, Meaning]:
        """The meaning of every glyph that it uses or that its dialect defines."""
        known = self.source.reader.legend(self.text)
        return known | dict.fromkeys(sorted(set("".join(self.rows)) - known.keys()), _UNDEFINED)

    def with_glyph(self, column: int, row: int, glyph: str) -> Vault:
        """The same vault but for one square. Raises InputError if its file cannot hold that."""
        return self.with_glyphs({(column, row): glyph})

    def with_glyphs(self, glyphs: Mapping[Square, str]) -> Vault:
        lines = list(self.lines)
        spans = list(self._record.spans)
        for (column, row), glyph in glyphs.items():
            if not (0 <= column < self.width and 0 <= row < self.height):
                raise self._error(f"{column},{row} is off the {self.width}x{self.height} map")
            if glyph == self.rows[row][column]:
                continue
            self.check_glyph(glyph)
            if self._record.rows:
                raise self._error("its rows are written with escapes: put them in single quotes")
            number, start, end = spans[row]
            lines[number] = _spliced(self._expanded(lines[number]), start + column, end, glyph)
            spans[row] = spans[row]._replace(end=max(end, start + column + 1))
        painted = dataclasses.replace(self, lines=tuple(lines))
        moved = [span[:2] for span in painted.spans] != [span[:2] for span in spans]
        if moved or painted._record.rows != self._record.rows:
            raise self._error("the file would no longer read that line as a row of the map")
        return painted

    def check_glyph(self, glyph: str) -> None:
        if len(glyph) != 1 or not glyph.isprintable():
            raise self._error(f"a glyph is one printable character, not {glyph!r}")
        if objection := self.source.reader.objection_to(glyph):
            raise self._error(objection)
        try:
            self.source.encoding.encode(glyph)
        except UnicodeEncodeError:
            codec = self.source.encoding.codec
            raise self._error(f"the file's encoding, {codec}, cannot hold {glyph!r}") from None

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        """For work that knows only rows and steps, and may find them over a limit."""
        try:
            yield
        except InputError as error:
            if any(problem.path for problem in error.problems):
                raise
            raise self._error(f"{self.name} {error}") from None

    def _error(self, cause: str) -> InputError:
        return InputError(cause, self.source.path, self.line)


def _spliced(line: str, place: int, row_end: int, glyph: str) -> str:
    """Past the end of a short row, uses up the line's trailing spaces before adding any."""
    if place < row_end:
        return line[:place] + glyph + line[place + 1 :]
    tail = line[row_end:]
    spaces = len(tail) - len(tail.lstrip(" "))
    return line[:row_end].ljust(place) + glyph + tail[min(spaces, place + 1 - row_end) :]


@dataclass(frozen=True, repr=False)
class Book:
    """One vault file. Immutable."""

    source: Source
    preamble: tuple[str, ...]
    vaults: tuple[Vault, ...]

    def __repr__(self) -> str:
        return f"<Book {self.path}: {len(self.vaults)} {self.dialect} vaults>"

    @property
    def path(self) -> Path | None:
        return self.source.path

    @property
    def dialect(self) -> str:
        return self.source.reader.name

    @property
    def variant(self) -> str | None:
        return self.source.reader.variant

    @property
    def problems(self) -> tuple[Problem, ...]:
        """What could not be read as written. One broken vault never hides the others."""
        own = (problem for vault in self.vaults for problem in vault.problems)
        return (*self.preamble_problems, *own)

    @property
    def preamble_problems(self) -> tuple[Problem, ...]:
        before = self.source.reader.read_preamble([chomp(line) for line in self.preamble])
        return tuple(dataclasses.replace(problem, path=self.path) for problem in before)

    def replace(self, vault: Vault) -> Book:
        """The same book, with an edited vault where it came from."""
        if vault.source != self.source or vault.index >= len(self.vaults):
            raise InputError(f"{vault.name} is not from this book", self.path)
        later = self.vaults[vault.index + 1 :]
        if shift := len(vault.lines) - len(self.vaults[vault.index].lines):
            later = tuple(each.moved_by(shift) for each in later)
        vaults = (*self.vaults[: vault.index], vault, *later)
        return dataclasses.replace(self, vaults=vaults)

    def to_bytes(self) -> bytes:
        if self.source.image is not None:
            return self.source.image
        parts: Sequence[Sequence[str]] = [self.preamble, *(vault.lines for vault in self.vaults)]
        return self.source.encoding.encode("".join(map("".join, parts)))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Atomic: a failure leaves the old file whole, and raises InputError."""
        write_atomically(Path(path), self.to_bytes())
