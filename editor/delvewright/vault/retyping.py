"""Puts the text that has been typed for a vault into its book."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from delvewright.core import limits
from delvewright.core.errors import InputError
from delvewright.core.text import chomp, line_ending
from delvewright.vault import editing
from delvewright.vault.excerpts import Excerpt, definition_length, excerpt_at, is_comment
from delvewright.vault.library import read_book
from delvewright.vault.model import Book, Vault


class TextDraft(NamedTuple):
    """Holds typed text that cannot take the place of a vault's excerpt yet, and the reason."""

    lines: tuple[str, ...]
    replaces: Excerpt
    cause: str


def retyped(book: Book, index: int, old: Excerpt, lines: Sequence[str]) -> tuple[Book, Excerpt]:
    """Return the book with other lines for a vault's excerpt, and the excerpt that they are.

    Raises InputError unless they are one vault, and the rest of the file reads as it did.
    """
    vault = book.vaults[index]
    limits.VAULT_LINE.check(max(map(len, lines), default=0))
    above = _first_line(vault, list(map(chomp, lines)))
    length = len(lines) - above
    edited = editing.with_lines(vault, [*lines[above:], *vault.lines[old.length :]])
    if definition_length(edited) > length:
        raise vault.error(edited.unclosed or "it would take in the text that follows it")
    vault.source.encode("".join(lines[:above]), vault.line)
    before = book.lines_before(index)
    new = book.replace(edited, (*before[: len(before) - old.above], *lines[:above]))
    is_in_place = len(new.vaults) == len(book.vaults) and new.vaults[index].lines == edited.lines
    if not (is_in_place and _keeps_previous(book, new, index)):
        raise vault.error("it would change how the vaults around it are read")
    return new, excerpt_at(new, index, above, length)


def _first_line(vault: Vault, text: Sequence[str]) -> int:
    """Return the line on which the one vault in a text begins. Raises InputError."""
    dialect = vault.source.dialect
    starts = dialect.record_starts(text)
    if not starts:
        raise vault.error("no line of it begins a vault")
    if len(starts) > 1:
        raise vault.error(f"it holds {len(starts)} vaults, not one")
    for number, line in enumerate(text[: starts[0]], 1):
        is_harmless = not line.strip() or is_comment(vault, line) or dialect.sets_default(line)
        if dialect.has_header and not is_harmless:
            raise vault.error(f"line {number} is above the vault's first line, and is no comment")
    return starts[0]


def _keeps_previous(old: Book, new: Book, index: int) -> bool:
    previous = (book.vaults[index - 1] for book in (old, new))
    return not index or len(set(map(definition_length, previous))) == 1


def with_drafts(book: Book, drafts: Mapping[int, TextDraft]) -> Book:
    """Return the book with the drafts for these vaults as typed, whatever they do to the others.

    Raises InputError if the file cannot hold them, or would hold no vault.
    """
    source = book.source
    lines = book.lines
    for index, (typed, old, _) in sorted(drafts.items(), reverse=True):
        start = book.vaults[index].first_line - 1 - old.above
        lines[start : start + len(old.lines)] = editing.ended(typed, line_ending(old.lines))
    data = source.encode("".join(lines))
    new = read_book(data, book.path, source.dialect.full_name, source.encoding.codec)
    if not new.vaults:
        raise InputError("the file would hold no vault", book.path)
    return new
