"""An open vault file, whose vaults keep their identities through every change."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.text import chomp, split_lines
from delvewright.vault import editing
from delvewright.vault.excerpts import Excerpt, definition_length, excerpt_at, excerpt_of
from delvewright.vault.library import read_book
from delvewright.vault.model import Book, Vault
from delvewright.vault.retyping import TextDraft, retyped, with_drafts
from delvewright.workspace.documents.document import Document

_new_ids = count(1)
_SMALLEST_ROOM = 3


def _body(vault: Vault) -> tuple[str, ...]:
    """Return its lines but for those after it, which change when its neighbours come and go."""
    return vault.text[: definition_length(vault)]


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
    drafts: Mapping[int, TextDraft] = {}
    """The typed text that is not in the book yet, by the id of its vault."""
    last_typed: Mapping[int, Excerpt] = {}
    """The text that was last typed. It stays whole, even if it ends with the next one's comment."""

    def excerpt(self, id_: int) -> Excerpt:
        """Return the lines of the book that a vault's text stands for."""
        index = self.indexes[id_]
        typed = self.drafts[id_].replaces if id_ in self.drafts else self.last_typed.get(id_)
        if typed and typed == excerpt_at(self.book, index, typed.above, typed.length):
            return typed
        return excerpt_of(self.book, index)

    def drafts_without(self, id_: int) -> dict[int, TextDraft]:
        return {other: draft for other, draft in self.drafts.items() if other != id_}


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
        if saved is None or self.state.drafts:
            return True
        return self.book is not saved.book and self.book != saved.book

    @property
    def refs_with_drafts(self) -> list["VaultRef"]:
        return [ref for ref in self.refs if ref.draft]

    def encode(self, state: BookState) -> bytes:
        return state.book.to_bytes()

    def refreshed(self, state: BookState) -> BookState:
        if state.book.path in (None, self.path):
            return state
        codec = state.book.source.encoding.codec
        book = read_book(state.book.to_bytes(), self.path, self.format_name, codec)
        return state._replace(book=book)

    def save(self, *arguments: Any, **options: Any) -> None:
        """Write the file, but never without text that has been typed for it."""
        for ref in self.refs_with_drafts:
            ref.require_no_draft()
        super().save(*arguments, **options)

    def load(self, data: bytes, dialect: str | None = None, codec: str | None = None) -> None:
        book = read_book(data, self.path, dialect or self.dialect, codec or self.encoding)
        if not book.vaults and self.book.vaults:
            raise InputError("holds no vault now", self.path)
        self._replace_book(book)

    def retype_file(self, lines: Sequence[str]) -> None:
        """Take on new text for the whole file. Raises InputError if it could not be read again."""
        source = self.book.source
        self.load(source.encode("".join(lines)), self.format_name, source.encoding.codec)

    def _replace_book(self, book: Book) -> None:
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
        VaultRef(self, id_).require_no_draft()
        book = self.book.replace(vault)
        if len(book.vaults) != len(self.book.vaults):
            raise vault.error("that would change how many vaults the file has")
        self._commit_book(self.state._replace(book=book, edited=id_, square=square), id_, group)

    def retype(
        self, id_: int, lines: Sequence[str], square: Square | None = None, group: object = None
    ) -> None:
        """Take on the text typed for a vault. If the book cannot take it, keep it as a draft."""
        self._commit_book(_retyped(self.state, id_, lines)._replace(square=square), id_, group)

    def book_as_typed(self) -> Book:
        """Return the book that the file would be with its drafts. Raises InputError."""
        state = self.state
        drafts = {
            state.indexes[id_]: draft._replace(replaces=state.excerpt(id_))
            for id_, draft in state.drafts.items()
        }
        return with_drafts(self.book, drafts)

    def apply_drafts(self) -> None:
        """Put the drafts in the book, whatever they do to it. Raises InputError."""
        self._replace_book(self.book_as_typed())

    def discard_drafts(self) -> None:
        """Drop the drafts, as an edit that can be undone."""
        self._commit_book(self.state._replace(drafts={}), next(iter(self.state.drafts), None))

    def stored_drafts(self) -> list[Any]:
        return [
            {
                "vault": self.state.indexes[id_],
                "above": draft.replaces.above,
                "length": draft.replaces.length,
                "text": "".join(draft.lines),
            }
            for id_, draft in self.state.drafts.items()
        ]

    def restore_drafts(self, stored: list[Any]) -> None:
        ids = dict(enumerate(self.state.indexes))
        for item in stored:
            match item:
                case {"vault": int(n), "above": int(above), "length": int(size), "text": str(text)}:
                    if n in ids:
                        replaces = {ids[n]: excerpt_at(self.book, n, above, size)}
                        state = self.state._replace(last_typed=replaces)
                        self._commit_book(_retyped(state, ids[n], split_lines(text)), ids[n])

    def insert(self, book: Book, index: int, beside: "VaultRef") -> "VaultRef":
        """Take on a book that has one more vault, at that index, and return the new one."""
        ids = list(self.state.indexes)
        ids.insert(index, next(_new_ids))
        after = BookState(book, _indexes(ids), ids[index], drafts=self.state.drafts)
        self._commit_book(after, beside.id)
        return VaultRef(self, ids[index])

    def delete(self, ref: "VaultRef") -> None:
        book = editing.without(self.book, ref.vault.index, ref.excerpt)
        ids = [id_ for id_ in self.state.indexes if id_ != ref.id]
        after = BookState(book, _indexes(ids), drafts=self.state.drafts_without(ref.id))
        self._commit_book(after, ref.id)

    def _commit_book(self, after: BookState, edited: int | None, group: object = None) -> None:
        if after.drafts != self.state.drafts or after.book != self.book:
            self.commit(after, group, self.state._replace(edited=edited, square=after.square))


def _retyped(state: BookState, id_: int, lines: Sequence[str]) -> BookState:
    old = state.excerpt(id_)
    drafts = state.drafts_without(id_)
    try:
        book, new = retyped(state.book, state.indexes[id_], old, lines)
    except InputError as error:
        drafts[id_] = TextDraft(tuple(lines), old, error.problems[0].message)
        return state._replace(edited=id_, drafts=drafts)
    return state._replace(book=book, edited=id_, drafts=drafts, last_typed={id_: new})


class VaultRef(NamedTuple):
    """Names one vault for as long as its file is open, whatever is edited, added or deleted."""

    document: VaultDocument
    id: int

    @property
    def exists(self) -> bool:
        return self.id in self.document.state.indexes

    @property
    def vault(self) -> Vault:
        state = self.document.state
        return state.book.vaults[state.indexes[self.id]]

    @property
    def excerpt(self) -> Excerpt:
        return self.document.state.excerpt(self.id)

    @property
    def draft(self) -> TextDraft | None:
        return self.document.state.drafts.get(self.id)

    @property
    def lines(self) -> tuple[str, ...]:
        """Return the vault's text as its author last left it, whether applied or not."""
        return (self.draft or self.excerpt).lines

    def require_no_draft(self) -> None:
        """Raise InputError if the vault has a draft, which an edit or a copy would pass over."""
        if self.draft:
            cause = f"the text of {self.vault.name} is not applied: mend it first (F7), or undo it"
            raise self.vault.error(cause)

    @property
    def is_dirty(self) -> bool:
        """Tell whether this vault differs from the one in the saved file."""
        saved = self.document.saved_state
        if saved is None or self.id not in saved.indexes or self.draft:
            return True
        if saved.book is self.document.book:
            return False
        return _bare(saved.excerpt(self.id)) != _bare(self.excerpt)


def _bare(excerpt: Excerpt) -> list[str]:
    return list(map(chomp, excerpt.lines))


def first_with_map(refs: Sequence[VaultRef]) -> VaultRef:
    """Return the first vault worth looking at. A game's files often begin with test maps."""
    drawn = [ref for ref in refs if ref.vault.width]
    return next(filter(_is_real_room, drawn), None) or (drawn or refs)[0]


def _is_real_room(ref: VaultRef) -> bool:
    words = re.findall("[a-z]+", f"{ref.document.path.stem} {ref.vault.name}".lower())
    return min(ref.vault.width, ref.vault.height) >= _SMALLEST_ROOM and "test" not in words
