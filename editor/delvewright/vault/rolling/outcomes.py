"""TEMPORARY: the context as its callers still build it."""

from dataclasses import dataclass, field

from delvewright.vault.dialects.crawl.lua.chunks import Helpers
from delvewright.vault.model import Book
from delvewright.vault.rolling import context


@dataclass(frozen=True)
class RollContext:
    helpers: Helpers = field(default_factory=Helpers)
    branch: str | None = None
    depth: int | None = None

    def modern(self) -> context.RollContext:
        books = tuple(Book(source, (), ()) for source in self.helpers.preludes)
        return context.RollContext(books, self.branch, self.depth)
