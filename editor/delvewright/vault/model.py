"""Defines vaults, the books that hold them, and libraries of books.

The text is the truth. A vault is its own lines of the file plus spans into them, and an edit
replaces part of a span, so comments, line ends and all that is not understood survive.
"""

from __future__ import annotations

import dataclasses
import os
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, chain, pairwise
from operator import attrgetter
from pathlib import Path

from delvewright.core import limits
from delvewright.core.arguments import argument_error, integer, whole
from delvewright.core.errors import InputError, Problem, only_errors
from delvewright.core.files import write_atomically
from delvewright.core.geometry import Square
from delvewright.core.pickling import SafeToPickle
from delvewright.core.text import Encoding, chomp, split_lines
from delvewright.vault.dialects.base import Dialect, Lines
from delvewright.vault.games.finding import check_game
from delvewright.vault.records import Facts, Record, RowSpan
from delvewright.vault.rolling.roll import Roll
from delvewright.vault.script import Script
from delvewright.vault.tiles import UNDEFINED, Kind, Meaning

_DEEPEST = 1000
_UNDEFINED = Meaning(Kind.UNKNOWN, UNDEFINED.text)


@dataclass(frozen=True)
class Source:
    """Holds what the vaults of one file share. Under equal sources, equal records roll alike."""

    path: Path | None
    dialect: Dialect = field(compare=False)
    encoding: Encoding
    image: bytes | None = field(default=None, repr=False)
    """The whole file, if it is not text."""
    text: str = field(default="", compare=False, repr=False)
    """The whole file, for what a vault needs to know of the others. Painting leaves it alone."""
    vault_count: int = field(default=0, compare=False)
    roll_key: Hashable = field(default=None, hash=False, repr=False)
    """The dialect's full name and its `shared_text`: all that a roll may draw from the file."""

    @property
    def reader(self) -> Dialect:
        """The dialect, by the name that it was released under."""
        return self.dialect

    def encode(self, text: str, line: int | None = None) -> bytes:
        """Return text in the file's encoding. Raises InputError, placed on that line."""
        try:
            return self.encoding.encode(text)
        except UnicodeEncodeError as error:
            cause = f"the file's encoding, {self.encoding.codec}, cannot hold {text[error.start]!r}"
            raise InputError(f"{cause}; --encoding reads it in another", self.path, line) from None


@dataclass(frozen=True, repr=False)
class Vault(SafeToPickle):
    """A vault is its own lines of a file. An edit gives a new one, for `Book.replace`."""

    source: Source
    index: int
    """Its position in the book. Names repeat in most games, so they cannot tell vaults apart."""
    first_line: int
    lines: tuple[str, ...]

    def __repr__(self) -> str:
        return f"<Vault {self.name!r} {self.width}x{self.height}>"

    @cached_property
    def text(self) -> tuple[str, ...]:
        """Its lines as the game reads them: with no endings, and with tabs expanded."""
        return tuple(chomp(self._expanded(line)) for line in self.lines)

    @cached_property
    def _bare(self) -> tuple[str, ...]:
        return tuple(map(chomp, self.lines))

    def _expanded(self, line: str) -> str:
        stop = self.source.dialect.tab_stop
        return line.expandtabs(stop) if stop else line

    @cached_property
    def _record(self) -> Record:
        """Read the record. One over a limit has no map, so that nothing draws or rolls it."""
        record = self.source.dialect.read_record(self.text[: limits.VAULT_LINES.most])
        widths = map(len, record.rows) if record.rows else (end - at for _, at, end in record.spans)
        side = max(len(record.spans), max(widths, default=0))
        for limit, count in ((limits.VAULT_LINES, len(self.text)), (limits.VAULT_SIDE, side)):
            if count > limit.most:
                problem = Problem(limit.exceeded(count), line=1)
                return Record(record.name, (), (problem,), is_too_large=True)
        return record

    @property
    def is_too_large(self) -> bool:
        return self._record.is_too_large

    @property
    def unclosed(self) -> str:
        return self._record.unclosed

    @property
    def file_text_start(self) -> int | None:
        return self._record.file_text_start

    @property
    def spans(self) -> tuple[RowSpan, ...]:
        return self._record.spans

    @cached_property
    def script(self) -> Script:
        return self.source.dialect.script(self.text)

    @cached_property
    def facts(self) -> Facts:
        return self.source.dialect.facts(self.text)

    @cached_property
    def has_lua(self) -> bool:
        return self.source.dialect.has_lua(self.text)

    @cached_property
    def keywords(self) -> tuple[str, str]:
        """Its tags and its monsters, as text to search."""
        tags, monsters = self.source.dialect.keywords(self.text)
        return tags.casefold(), monsters.casefold()

    def moved_by(self, lines: int, source: Source | None = None) -> Vault:
        """Return the same record further down its file, keeping its cached properties."""
        moved = Vault(source or self.source, self.index, self.first_line + lines, self.lines)
        vars(moved).update(vars(self) | vars(moved))
        return moved

    def line_in_file(self, line: int) -> int:
        """Return the file's line for one of its own, from 0. In a binary file, return its ID."""
        return self.first_line if self.source.image else self.first_line + line

    def roll(
        self,
        seed: int = 1,
        library: Library | Book | None = None,
        branch: str | None = None,
        depth: int | None = None,
        game: str | os.PathLike[str] | None = None,
    ) -> Roll:
        """Apply its randomness as its game does. One seed is one roll.

        Subvaults and other files' Lua helpers come from `library`. A Crawl map is rolled on level
        `depth` of `branch`, and what is left out comes from its own PLACE or DEPTH; a branch that
        does not exist raises InputError. In other games, `depth` only sets the monsters' levels.
        `game` is the checkout or install to take Lua from, in place of the one round its file.
        """
        from delvewright.vault.rolling.context import RollContext  # It imports this module.
        from delvewright.vault.rolling.roller import roll_vault  # NumPy is slow to load.

        if not isinstance(library, Library | Book | None):
            raise argument_error("library", "what open_library or open_vaults returns", library)
        if not isinstance(branch, str | None):
            raise argument_error("branch", "a name", branch)
        depth = None if depth is None else whole("depth", depth, 0, _DEEPEST)
        if isinstance(library, Book):
            library = Library((library,))
        books = library.books if library else None
        if not isinstance(game, str | os.PathLike | None):
            raise argument_error("game", "a path", game)
        named = check_game(None if game is None else Path(game), "game")
        context = RollContext(books, branch, depth, game=named)
        return roll_vault(self, integer("seed", seed), context)

    @property
    def name(self) -> str:
        if self._record.name is not None:
            return self._record.name
        source = self.source
        stem = source.path.stem if source.path else "vault"
        is_one_of_several = source.vault_count > 1 and not source.dialect.has_header
        return f"{stem}-{self.index + 1}" if is_one_of_several else stem

    @property
    def dialect(self) -> str:
        return self.source.dialect.name

    @property
    def variant(self) -> str | None:
        return self.source.dialect.variant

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
        path = self.source.path
        return tuple(
            dataclasses.replace(problem, path=path, line=self.line_in_file((problem.line or 1) - 1))
            for problem in self._record.problems
        )

    @cached_property
    def legend(self) -> dict[str, Meaning]:
        """The meaning of every glyph that it uses or that its dialect defines."""
        known = self.source.dialect.legend(self.text)
        return known | dict.fromkeys(sorted(set("".join(self.rows)) - known.keys()), _UNDEFINED)

    @property
    def lacks_legend(self) -> bool:
        """Whether an error in its text leaves the meanings of its own glyphs unknown."""
        return self.source.dialect.errors_spoil_legend and bool(only_errors(self.problems))

    def with_glyph(self, column: int, row: int, glyph: str) -> Vault:
        """Return the vault with a square painted. Raises InputError if its file cannot hold it."""
        return self.with_glyphs({(column, row): glyph})

    def with_glyphs(self, glyphs: Mapping[Square, str]) -> Vault:
        lines = list(self.lines)
        spans = list(self._record.spans)
        for (column, row), glyph in glyphs.items():
            if not (0 <= column < self.width and 0 <= row < self.height):
                raise self.error(f"{column},{row} is off the {self.width}x{self.height} map")
            if glyph == self.rows[row][column]:
                continue
            self.check_glyph(glyph)
            if self._record.rows:
                raise self.error("its rows are written with escapes: put them in single quotes")
            number, start, end = spans[row]
            lines[number] = _spliced(self._expanded(lines[number]), start + column, end, glyph)
            spans[row] = spans[row]._replace(end=max(end, start + column + 1))
        painted = dataclasses.replace(self, lines=tuple(lines))
        moved = [span[:2] for span in painted.spans] != [span[:2] for span in spans]
        if moved or painted._record.rows != self._record.rows:
            raise self.error("the file would no longer read that line as a row of the map")
        return painted

    def check_glyph(self, glyph: str) -> None:
        if len(glyph) != 1 or not glyph.isprintable():
            raise self.error(f"a glyph is one printable character, not {glyph!r}")
        dialect = self.source.dialect
        if cause := dialect.read_only_reason or dialect.glyph_error(glyph):
            raise self.error(cause)
        self.source.encode(glyph, self.line)

    @contextmanager
    def named_in_errors(self) -> Iterator[None]:
        """Add the vault's name and place to errors from code that knows only rows and steps."""
        try:
            yield
        except InputError as error:
            if any(problem.path for problem in error.problems):
                raise
            raise self.error(f"{self.name} {error}") from None

    named_in_refusals = named_in_errors  # Its released name.

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.source.path, self.line)


def _spliced(line: str, column: int, row_end: int, glyph: str) -> str:
    """Put a glyph in a line. Past the end of a short row, use up trailing spaces first."""
    if column < row_end:
        return line[:column] + glyph + line[column + 1 :]
    tail = line[row_end:]
    spaces = len(tail) - len(tail.lstrip(" "))
    return line[:row_end].ljust(column) + glyph + tail[min(spaces, column + 1 - row_end) :]


@dataclass(frozen=True, repr=False)
class Book(SafeToPickle):
    """A book is one vault file. An edit gives a new one."""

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
        return self.source.dialect.name

    @property
    def variant(self) -> str | None:
        return self.source.dialect.variant

    @property
    def problems(self) -> tuple[Problem, ...]:
        """What could not be read as written. One broken vault never hides the others."""
        own = (problem for vault in self.vaults for problem in vault.problems)
        return (*self.preamble_problems, *own)

    @property
    def preamble_problems(self) -> tuple[Problem, ...]:
        before = self.source.dialect.read_preamble([chomp(line) for line in self.preamble])
        return tuple(dataclasses.replace(problem, path=self.path) for problem in before)

    @property
    def lines(self) -> list[str]:
        return [*self.preamble, *_lines_of(self.vaults)]

    @cached_property
    def line_of_name(self) -> dict[str, int]:
        """The line of the last vault that has each name."""
        return {vault.name: vault.line for vault in self.vaults}

    @cached_property
    def sources(self) -> list[Source]:
        """Its own source, and any others: a book may be put together from several files."""
        sources = (self.source, *(vault.source for vault in self.vaults))
        return list({id(source): source for source in sources}.values())

    def lines_before(self, index: int) -> tuple[str, ...]:
        """Return the record before a vault's, or the preamble. They end with its comment."""
        return self.vaults[index - 1].lines if index else self.preamble

    def replace(self, vault: Vault, before: tuple[str, ...] | None = None) -> Book:
        """Return the book with an edited vault where it came from, and other `lines_before` it."""
        source = self.source
        file_of = attrgetter("path", "encoding", "image")
        if file_of(vault.source) != file_of(source) or vault.index >= len(self.vaults):
            raise InputError(f"{vault.name} is not from this book", self.path)
        index = vault.index
        vaults = [*self.vaults[:index], vault, *self.vaults[index + 1 :]]
        preamble = self.preamble
        if before is None or before == self.lines_before(index):
            if source.image or _only_rows_differ(self.vaults[index], vault):
                return Book(source, preamble, tuple(vaults))
        elif index:
            vaults[index - 1] = dataclasses.replace(vaults[index - 1], lines=before)
        else:
            preamble = before
        return Book(source, preamble, tuple(vaults))._split_again(vault)

    def _split_again(self, edited: Vault) -> Book:
        """Make the source again, since any line but a row may matter to the rest of the file."""
        source = self.source
        vaults = self.vaults
        if _keeps_bounds(vaults, edited):  # Splitting a large file again would slow a typed key.
            lines = self.lines
            bare = [*map(chomp, self.preamble), *chain.from_iterable(each._bare for each in vaults)]
            starts = _starts(vaults, len(self.preamble))
        else:
            lines = split_lines(self._text())
            bare = [chomp(line) for line in lines]
            starts = None
        fresh = split_into_vaults(lines, bare, self.path, source.encoding, source.dialect, starts)
        kept = list(fresh.vaults)  # An unchanged vault is not parsed again.
        for old, new in zip(vaults, fresh.vaults, strict=False):
            if (old.index, old.lines, old.source) == (new.index, new.lines, new.source):
                kept[new.index] = old.moved_by(new.first_line - old.first_line, new.source)
        return Book(fresh.source, fresh.preamble, tuple(kept))

    def _text(self) -> str:
        return "".join(self.lines)

    def to_bytes(self) -> bytes:
        return self.source.image or self.source.encoding.encode(self._text())

    def save(self, path: str | os.PathLike[str]) -> Path | None:
        """Write the file atomically: a failure leaves the old one whole, and raises InputError.

        If it replaces another file than its own, keep a copy of that, and return the copy's path.
        """
        from delvewright.core.backups import write_file  # Slow to load.

        if self.path and os.path.realpath(path) == os.path.realpath(self.path):
            write_atomically(Path(path), self.to_bytes())
            return None
        return write_file(Path(path), self.to_bytes()).backup


def _only_rows_differ(old: Vault, new: Vault) -> bool:
    if new.source is not old.source or (new.line, len(new.lines)) != (old.line, len(old.lines)):
        return False
    rows = {span.line for span in old.spans} & {span.line for span in new.spans}
    return all(line == old.lines[n] or n in rows for n, line in enumerate(new.lines))


def _lines_of(vaults: Sequence[Vault]) -> list[str]:
    return list(chain.from_iterable(vault.lines for vault in vaults))


def _starts(vaults: Sequence[Vault], first: int) -> list[int]:
    return list(accumulate((len(vault.lines) for vault in vaults[:-1]), initial=first))


def _keeps_bounds(vaults: Sequence[Vault], edited: Vault) -> bool:
    """Return whether an edited vault and its neighbours are sound, and still read as they lie."""
    near = vaults[max(0, edited.index - 1) : edited.index + 2]
    lines = _lines_of(near)
    if split_lines("".join(lines)) != lines or any(vault.problems for vault in near):
        return False
    return vaults[0].source.dialect.record_starts(list(map(chomp, lines))) == _starts(near, 0)


def split_into_vaults(
    lines: Sequence[str],
    bare: Lines,
    path: Path | None,
    encoding: Encoding,
    like: Dialect,
    starts: list[int] | None = None,
) -> Book:
    """Return the book that a file's lines are, given with and without their endings."""
    dialect = like.for_file(bare, like.variant)
    starts = starts or dialect.record_starts(bare)
    limits.VAULTS.check(len(starts))
    roll_key = dialect.full_name, dialect.shared_text(bare, starts)
    source = Source(path, dialect, encoding, None, "".join(lines), len(starts), roll_key)
    bounds = [*starts, len(lines)]
    records = enumerate(pairwise(bounds))
    vaults = (Vault(source, n, start + 1, tuple(lines[start:end])) for n, (start, end) in records)
    return Book(source, tuple(lines[: bounds[0]]), tuple(vaults))


@dataclass(frozen=True)
class Library(SafeToPickle):
    """A library is every book in a folder."""

    books: tuple[Book, ...]
    problems: tuple[Problem, ...] = ()
    """Why some of the folder's vault files could not be opened."""

    @cached_property
    def vaults(self) -> tuple[Vault, ...]:
        return tuple(vault for book in self.books for vault in book.vaults)
