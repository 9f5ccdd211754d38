"""An open vault file, whose vaults keep their identities through every change."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.vault import editing
from delvewright.vault.library import read_book
from delvewright.vault.model import Book, Vault
from delvewright.workspace.documents.document import Document

_new_ids = count(1)


def _body(vault: Vault) -> tuple[str, ...]:
    """Return its lines but for those after it, which change when its neighbours come and go."""
    return vault.text[: editing.body_length(vault)]


_LIKENESSES: Sequence[Callable[[Vault], Hashable]] = (
    _body,
    lambda vault: (vault.name, vault.rows),
    lambda vault: vault.name,
    lambda vault: vault.rows or object(),
)
"""The ways to recognise a vault in another version of its file, the surest first."""


class BookState(NamedTuple):
    book: Book
    indexes: dict[int, int]
    """The index in the book of each vault, by its id, in the book's order."""
    edited: int | None = None
    """The id of the vault that an undo or a redo to this state should show."""
    square: Square | None = None


def _indexes(ids: Sequence[int]) -> dict[int, int]:
    return {id_: index for index, id_ in enumerate(ids)}


def _match_ids(old: BookState, book: Book) -> list[int]:
    """Give each vault of a new version of the file the id that it had, or else a new one."""
    unmatched = dict(zip(old.indexes, old.book.vaults, strict=True))
    ids: dict[int, int] = {}
    for likeness in _LIKENESSES:
        candidates = defaultdict(list)
        for id_, vault in unmatched.items():
            candidates[likeness(vault)].append(id_)
        for vault in book.vaults:
            if vault.index not in ids and (alike := candidates[likeness(vault)]):
                ids[vault.index] = alike.pop(0)
                del unmatched[ids[vault.index]]
    return [ids.get(vault.index) or next(_new_ids) for vault in book.vaults]


class VaultDocument(Document[BookState]):
    def __init__(
        self,
        book: Book,
        named_by_user: bool = True,
        dialect: str | None = None,
        encoding: str | None = None,
    ) -> None:
        """Take a book that was read as `dialect`, or as its content told if that is None."""
        state = BookState(book, _indexes([next(_new_ids) for _ in book.vaults]))
        super().__init__(book.path or Path("vault"), named_by_user, state, encoding)
        self.dialect = dialect

    @property
    def book(self) -> Book:
        return self.state.book

    @property
    def refs(self) -> list["VaultRef"]:
        return [VaultRef(self, id_) for id_ in self.state.indexes]

    @property
    def format_name(self) -> str:
        return self.book.source.dialect.full_name

    @property
    def is_dirty(self) -> bool:
        saved = self.saved_state
        return saved is None or (self.book is not saved.book and self.book != saved.book)

    def encode(self, state: BookState) -> bytes:
        return state.book.to_bytes()

    def load(self, data: bytes, dialect: str | None = None) -> None:
        book = read_book(data, self.path, dialect or self.dialect, self.encoding)
        if not book.vaults and self.book.vaults:
            raise InputError("holds no vault now", self.path)
        ids = _match_ids(self.state, book)
        bodies = set(map(_body, self.book.vaults))
        changed = (ids[vault.index] for vault in book.vaults if _body(vault) not in bodies)
        edited = next(changed, None)
        was_empty = not self.book.vaults
        self._commit_book(BookState(book, _indexes(ids), edited), edited)
        if was_empty:  # An undo would leave the editor with no vault to show.
            self.forget_history()

    def replace(self, vault: Vault, square: Square | None = None, group: object = None) -> None:
        """Put an edited vault where it came from."""
        id_ = list(self.state.indexes)[vault.index]
        after = BookState(self.book.replace(vault), self.state.indexes, id_, square)
        self._commit_book(after, id_, group)

    def insert(self, book: Book, index: int, beside: "VaultRef") -> "VaultRef":
        """Take on a book that has one more vault, at that index, and return the new one."""
        ids = list(self.state.indexes)
        ids.insert(index, next(_new_ids))
        self._commit_book(BookState(book, _indexes(ids), ids[index]), beside.id)
        return VaultRef(self, ids[index])

    def delete(self, ref: "VaultRef") -> None:
        book = editing.without(self.book, ref.vault.index)
        ids = [id_ for id_ in self.state.indexes if id_ != ref.id]
        self._commit_book(BookState(book, _indexes(ids)), ref.id)

    def _commit_book(self, after: BookState, edited: int | None, group: object = None) -> None:
        if after.book != self.book:
            self.commit(after, group, self.state._replace(edited=edited, square=after.square))


class VaultRef(NamedTuple):
    """Names one vault for as long as its file is open, whatever is edited, added or deleted."""

    document: VaultDocument
    id: int

    @property
    def exists(self) -> bool:
        return self.id in self.document.state.indexes

    @property
    def vault(self) -> Vault:
        book, indexes, _, _ = self.document.state
        return book.vaults[indexes[self.id]]

    @property
    def is_dirty(self) -> bool:
        """Tell whether this vault differs from the one in the saved file."""
        saved = self.document.saved_state
        if saved is None or self.id not in saved.indexes:
            return True
        old = saved.book.vaults[saved.indexes[self.id]]
        return old is not self.vault and _body(old) != _body(self.vault)


def first_with_map(refs: Sequence[VaultRef]) -> VaultRef:
    return next((ref for ref in refs if ref.vault.width), refs[0])
