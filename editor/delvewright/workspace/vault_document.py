"""An open vault file, with its undo history."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from delvewright.core.geometry import Square
from delvewright.vault.model import Book, Vault
from delvewright.workspace.document import Document


class Edit(NamedTuple):
    before: Vault
    after: Vault
    square: Square
    """Where the cursor goes when it is undone or redone."""


class VaultDocument(Document):
    def __init__(self, book: Book, named_by_user: bool = True) -> None:
        super().__init__(book.path or Path("vault"), named_by_user)
        self.book = self._saved = book
        self._done: list[Edit] = []
        self._undone: list[Edit] = []
        self._stroke: object = None

    @property
    def is_dirty(self) -> bool:
        return self.book is not self._saved and self.book != self._saved

    def has_changed(self, index: int) -> bool:
        return self.book.vaults[index].lines != self._saved.vaults[index].lines

    def to_bytes(self) -> bytes:
        return self.book.to_bytes()

    def _saved_bytes(self) -> bytes:
        return self._saved.to_bytes()

    def _mark_saved(self) -> None:
        self._saved = self.book

    def paint(
        self, index: int, squares: Iterable[Square], glyph: str, stroke: object = None
    ) -> bool:
        """Calls with the same `stroke` undo as one. False if nothing changed."""
        before, glyphs = self.book.vaults[index], dict.fromkeys(squares, glyph)
        after = before.with_glyphs(glyphs)
        if after.lines == before.lines:
            return False
        if stroke is not None and stroke is self._stroke:
            self._done.append(self._done.pop()._replace(after=after))
        else:
            self._done.append(Edit(before, after, next(iter(glyphs))))
        self.book, self._stroke = self.book.replace(after), stroke
        self._undone.clear()
        return True

    def undo(self) -> Edit | None:
        if not self._done:
            return None
        self._undone.append(edit := self._done.pop())
        self.book, self._stroke = self.book.replace(edit.before), None
        return edit

    def redo(self) -> Edit | None:
        if not self._undone:
            return None
        self._done.append(edit := self._undone.pop())
        self.book = self.book.replace(edit.after)
        return edit
