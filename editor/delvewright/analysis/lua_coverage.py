"""How many maps roll exactly, and which unknown names keep the others from it."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from delvewright.analysis.recipe import open_vault_path
from delvewright.vault.library import Library
from delvewright.vault.model import Book


class Coverage(NamedTuple):
    drawn: int
    exact: int
    unknown: list[tuple[str, int]]
    """Each name and the maps whose roll met it, the most first."""


def with_library(books: Iterable[Book], paths: Iterable[Path], dialect: str | None) -> Library:
    """A file counts once, however it is reached."""
    more = (book for path in paths for book in open_vault_path(path, dialect).books)
    distinct: dict[str, Book] = {}
    for book in (*books, *more):
        distinct.setdefault(os.path.realpath(book.path or ""), book)
    return Library(tuple(distinct.values()))


def coverage(
    books: Sequence[Book],
    library: Library,
    branch: str | None,
    depth: int | None,
    progress: Callable[[float], None],
) -> Coverage:
    """Of the roll of seed 1. A map with no rows may still make calls, and those count."""
    vaults = [vault for book in books for vault in book.vaults]
    drawn = exact = 0
    unknown: Counter[str] = Counter()
    for done, vault in enumerate(vaults, 1):
        roll = vault.roll(1, library, branch, depth)
        drawn += bool(vault.width)
        exact += bool(vault.width) and roll.exact
        unknown.update(roll.unknown)
        progress(done / len(vaults))
    return Coverage(drawn, exact, sorted(unknown.items(), key=lambda pair: (-pair[1], pair[0])))
