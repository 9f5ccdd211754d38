"""An open vault file, with its undo history."""

from pathlib import Path
from typing import NamedTuple

from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.vault.editing import body_length
from delvewright.vault.library import read_book
from delvewright.vault.model import Book, Vault
from delvewright.workspace.documents.document import Document


def _body(vault: Vault) -> tuple[str, ...]:
    """Without the lines after it, which change when its neighbours come and go."""
    return vault.text[: body_length(vault)]


class Moment(NamedTuple):
    """A book, and where the user was in it."""

    book: Book
    place: int
    square: Square | None = None


class VaultDocument(Document):
    def __init__(self, book: Book, named_by_user: bool = True, is_new: bool = False) -> None:
        super().__init__(book.path or Path("vault"), named_by_user)
        self.book = book
        self._saved = None if is_new else book
        self._saved_records: set[tuple[str, ...]] | None = None
        self._done: list[tuple[Moment, Moment]] = []
        self._undone: list[tuple[Moment, Moment]] = []
        self._stroke: object = None

    @property
    def is_dirty(self) -> bool:
        return self.book is not self._saved and self.book != self._saved

    def has_changed(self, index: int) -> bool:
        if self.book is self._saved:
            return False
        if self._saved_records is None:
            self._saved_records = set(map(_body, self._saved.vaults if self._saved else ()))
        return _body(self.book.vaults[index]) not in self._saved_records

    def to_bytes(self) -> bytes:
        return self.book.to_bytes()

    def saved_bytes(self) -> bytes:
        return self._saved.to_bytes() if self._saved else b""

    def _mark_saved(self) -> None:
        self._saved, self._saved_records, self._stroke = self.book, None, None

    def take(self, data: bytes) -> None:
        book = read_book(data, self.book.path, self.book.source.reader.full_name)
        if not book.vaults:
            raise InputError("holds no vault now", self.path)
        pairs = zip(self.book.vaults, book.vaults, strict=False)
        place = next((old.index for old, new in pairs if old.lines != new.lines), 0)
        self.commit(Moment(book, place), place)

    def commit(self, after: Moment, place_before: int, stroke: object = None) -> bool:
        """Calls with the same `stroke` undo as one. False if nothing changed."""
        if after.book == self.book:
            return False
        before = Moment(self.book, place_before, after.square)
        if stroke is not None and stroke is self._stroke:
            before = self._done.pop()[0]
        self._done.append((before, after))
        self._undone.clear()
        self._go_to(after, stroke)
        return True

    def change(self, vault: Vault, square: Square | None = None, stroke: object = None) -> bool:
        return self.commit(
            Moment(self.book.replace(vault), vault.index, square), vault.index, stroke
        )

    def _go_to(self, moment: Moment, stroke: object = None) -> Moment:
        self.book, self._stroke = moment.book, stroke
        self.revision += 1
        return moment

    def undo(self) -> Moment | None:
        if not self._done:
            return None
        self._undone.append(edit := self._done.pop())
        return self._go_to(edit[0])

    def redo(self) -> Moment | None:
        if not self._undone:
            return None
        self._done.append(edit := self._undone.pop())
        return self._go_to(edit[1])


class Entry(NamedTuple):
    """A vault that stays the same one through its edits."""

    document: VaultDocument
    place: int

    @property
    def vault(self) -> Vault:
        vaults = self.document.book.vaults
        return vaults[min(self.place, len(vaults) - 1)]
