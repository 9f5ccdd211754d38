"""Converts vaults between dialects.

Within a dialect the lines are copied. To the common format nothing is lost, and the way back
restores the game's own header. Any other way goes by meaning, and lists what it loses.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from delvewright.core.errors import InputError, only_errors
from delvewright.vault.convert import through_common
from delvewright.vault.convert.by_meaning import redraw
from delvewright.vault.convert.targets import Target, target_named
from delvewright.vault.dialects.base import Dialect
from delvewright.vault.dialects.common.dialect import Common
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.kharne.database import KharneDatabase
from delvewright.vault.dialects.kharne.grid import Kharne
from delvewright.vault.dialects.registry import named
from delvewright.vault.model import Book, Vault


class Loss(NamedTuple):
    vault: str
    message: str


@dataclass(frozen=True)
class Conversion:
    files: Sequence[tuple[str, bytes]]
    """One; but for Kharne one a vault, each with a name fit for a file."""
    converted: int
    losses: Sequence[Loss]


def target_for(book: Book, wanted: str | None) -> Dialect:
    """What is left unsaid is taken from where the book came from. Raises InputError."""
    origin = through_common.origin_of(book) or book.source.reader
    if wanted is None and (book.dialect != Common.name or isinstance(origin, Common)):
        raise InputError("its name does not tell the dialect: say which with --to")
    kind, variant = named(wanted or origin.full_name)
    if kind is KharneDatabase:
        raise InputError("kharne-db is read only: convert to kharne, for plain grids")
    return kind(variant or (origin.variant if origin.name == kind.name else None))


def convert_book(
    book: Book, vaults: Sequence[Vault], dialect: Dialect, seed: int = 1
) -> Conversion:
    if dialect.full_name == book.source.reader.full_name:
        text = "".join([*book.preamble, *(_with_context(book, vaults, each) for each in vaults)])
        return Conversion([("", book.source.encoding.encode(text))], len(vaults), ())
    losses: list[Loss] = []
    is_common = book.dialect == Common.name
    broken = {
        vault.index: vault
        for vault in vaults
        if vault.is_too_large or (is_common and only_errors(vault.problems))
    }
    losses += (Loss(each.name, f"left out: {each.problems[0].message}") for each in broken.values())
    vaults = [vault for vault in vaults if vault.index not in broken]
    if isinstance(dialect, Common):
        parts = [through_common.head(book)]
        for vault in vaults:
            parts.append(through_common.to_common(vault, _context(book, vaults, vault)))
            if any("\udc80" <= char <= "\udcff" for line in vault.lines for char in line):
                losses.append(Loss(vault.name, "bytes that were not text became ?"))
        return Conversion([("", _encoded("\n".join(parts)))], len(vaults), losses)
    target = target_named(dialect)
    records = [(vault, _record(book, vault, target, seed, losses)) for vault in vaults]
    written = [(vault, text) for vault, text in records if text is not None]
    if isinstance(dialect, Kharne):
        files = [(target.unique(vault.name), _encoded(text)) for vault, text in written]
        return Conversion(files, len(written), losses)
    head = through_common.restored_head(book, dialect)
    text = "".join([target.head if head is None else head, *(text for _, text in written)])
    return Conversion([("", _encoded(text))], len(written), losses)


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _record(book: Book, vault: Vault, target: Target, seed: int, losses: list[Loss]) -> str | None:
    lost: list[str] = []
    text = through_common.restored(book, vault, target.dialect, lost)
    if text is None and not vault.width:
        lost.append("left out: it draws no map")
    elif text is None:
        text = redraw(book, vault, target, seed, lost)
    target.note(text or "")
    losses += (Loss(vault.name, message) for message in lost)
    return text


def _context(book: Book, chosen: Sequence[Vault], vault: Vault) -> list[str]:
    """The `default-depth:` that a Crawl map gets from a map that is left behind."""
    if book.dialect != Crawl.name or len(chosen) == len(book.vaults):
        return []
    kept = {each.index for each in chosen}
    for earlier in reversed(book.vaults[: vault.index]):
        if earlier.index in kept:
            break
        if found := [line for line in earlier.text if line.lstrip().startswith("default-depth:")]:
            return found[-1:]
    return []


def _with_context(book: Book, chosen: Sequence[Vault], vault: Vault) -> str:
    return "".join([*(f"{line}\n" for line in _context(book, chosen, vault)), *vault.lines])
