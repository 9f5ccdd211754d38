"""Adds vaults to a book from pasted records, and from templates."""

from itertools import count

from delvewright.core.errors import InputError
from delvewright.core.text import chomp, line_ending
from delvewright.vault import editing
from delvewright.vault.dialects.base import Lines
from delvewright.vault.excerpts import excerpt_of
from delvewright.vault.library import read_book
from delvewright.vault.model import Book


def records_in(text: str, book: Book) -> list[tuple[Lines, Lines]]:
    """Return the comment and the body of each whole vault in a text that suits the book."""
    dialect = book.source.dialect
    if dialect.holds_one_vault or dialect.read_only_reason or not dialect.has_header:
        return []
    try:
        pasted = read_book(f"{text.rstrip()}\n".encode("utf-8", "replace"), None, dialect.full_name)
    except InputError:
        return []
    if not any(vault.width for vault in pasted.vaults):
        return []
    records: list[tuple[Lines, Lines]] = []
    for vault in pasted.vaults:
        above, lines = excerpt_of(pasted, vault.index)
        records.append((lines[:above], lines[above:]))
    return records


def with_pasted_record(book: Book, after: int, record: Lines, comment: Lines) -> tuple[Book, int]:
    """Return the book with one more vault, and its index. A name that is taken gets a number."""
    ending = line_ending(book.vaults[after].lines)
    own_comment = [chomp(line) + ending for line in comment]
    added, index = editing.with_record(book, after, record, own_comment)
    taken = {vault.name for vault in book.vaults}
    name = added.vaults[index].name
    if not book.source.dialect.name_error(name, taken) or name not in taken:
        return added, index
    free = next(each for number in count(2) if (each := f"{name}_{number}") not in taken)
    return added.replace(editing.renamed(added, added.vaults[index], free)), index


def with_template(record: Lines, book: Book, after: int, name: str) -> tuple[Book, int]:
    """Return the book with a template's lines as a vault of that name, and its index."""
    added, index = editing.with_record(book, after, record)
    return added.replace(editing.renamed(added, added.vaults[index], name)), index
