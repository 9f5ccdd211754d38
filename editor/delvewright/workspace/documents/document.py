"""What every open file has: a place on disk, a state with its history, and a safe save."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, Generic, TypeVar

from delvewright.core import shipped
from delvewright.core.backups import write_file
from delvewright.core.errors import InputError
from delvewright.core.files import is_same_path, read_bytes, write_atomically

S = TypeVar("S")
_MOST_NAMES = 5
_ticks = count(1)


@dataclass(eq=False)
class _Edit(Generic[S]):
    before: S
    after: S
    is_reload: bool = False
    partners: Sequence["Document[Any]"] = ()
    """All the documents of a joint edit. Each one's part of it holds this very sequence."""
    tick: int = field(default_factory=_ticks.__next__)
    """When it was last made, undone or redone, in an order that all documents share."""


class Document(ABC, Generic[S]):
    """An open file. Its content is an immutable state, so the undo history shares its memory."""

    def __init__(self, path: Path, named_by_user: bool, state: S, encoding: str | None) -> None:
        self.path = path
        self.encoding = encoding
        """The encoding that the user named for the file, if any."""
        self.state = state
        self.saved_state: S | None = state
        """What the file held when it was last read or saved. None if it is not on disk yet."""
        self.forget_history()
        self.on_change: Callable[[Document[Any]], object] = lambda _: None
        """Called after each change of the state. The workspace sets it."""
        is_protected = shipped.is_installed if named_by_user else shipped.is_shipped
        self.needs_new_path = is_protected(path)
        """A shipped example is saved as a copy."""
        self.is_contested = False
        """Whether it holds recovered work that began from another version of the file."""
        self.is_untitled = False
        """Whether its path is only a suggestion."""
        self.read_error: InputError | None = None
        """Why what another program has written to the file could not be reloaded."""
        self.backup: Path | None = None
        """Where the last save kept the file that it replaced."""
        self._lost_state: S | None = None
        """What the file held, if it has since been deleted or renamed."""
        self._undone_reloads: list[_Edit[S]] = []

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def has_own_file(self) -> bool:
        """Tell whether its path is that of a file which holds this document and no more."""
        return not self.is_untitled

    @property
    @abstractmethod
    def format_name(self) -> str | None:
        """Return what a recovery file calls this kind of document."""

    @property
    @abstractmethod
    def is_dirty(self) -> bool:
        """Tell whether it has unsaved changes."""

    @abstractmethod
    def encode(self, state: S) -> bytes:
        """Return a state as the bytes of a file. Raises InputError if they cannot hold it."""

    @abstractmethod
    def load(self, data: bytes) -> None:
        """Replace the content with these bytes, as an edit. Raises InputError."""

    def stored_drafts(self) -> list[Any]:
        """Return, as JSON values, typed text that `to_bytes` leaves out."""
        return []

    def restore_drafts(self, stored: list[Any]) -> None:
        """Take back what `stored_drafts` gave, after `load`."""

    def refreshed(self, state: S) -> S:
        """Return an earlier state as it reads now, such as under a new path. Raises InputError."""
        return state

    def to_bytes(self) -> bytes:
        return self.encode(self.state)

    def saved_bytes(self) -> bytes:
        return b"" if self.saved_state is None else self.encode(self.saved_state)

    def recovery_bytes(self) -> bytes:
        """Return bytes that `load` turns into this content, even if its file cannot hold that."""
        return self.to_bytes()

    def began_from(self) -> bytes:
        """Return what tells the version that the edits began from apart from any other."""
        return b"" if self.is_untitled else self.saved_bytes()

    def forget_history(self) -> None:
        self._done: list[_Edit[S]] = []
        self._undone: list[_Edit[S]] = []
        self._group: object = None

    def commit(self, state: S, group: object = None, before: S | None = None) -> None:
        """Make an edit. Edits in a row that have the same `group` undo as one.

        Undoing it returns to `before`, which is the present state by default.
        """
        if group is not None and group == self._group:
            before = self._done.pop().before
            if before == state:  # The edits have cancelled out, so there is nothing to undo.
                self._move_to(before)
                return
        self._done.append(_Edit(before or self.state, state))
        self._undone.clear()
        self._move_to(state, group)

    @property
    def last_done(self) -> int:
        """Return when the edit that `undo` would take back was made, or 0 if there is none."""
        return self._done[-1].tick if self._done else 0

    @property
    def last_undone(self) -> int:
        """Return when the edit that `redo` would make was undone, or 0 if there is none."""
        return self._undone[-1].tick if self._undone else 0

    def undo(self) -> bool:
        """Take back the last edit, in every document that it changed. Raises InputError."""
        if not self._done:
            return False
        partners = self._done[-1].partners
        if others := [each for each in partners if not _ends_with(each._done, partners)]:
            raise InputError(f"that edit changed {names_of(others)} too: undo there first")
        with _all_or_none(partners):
            for document in partners or [self]:
                document._undo_own()
        return True

    def redo(self) -> bool:
        """Make the last undone edit again, in every document that it changed. Raises InputError."""
        if not self._undone:
            return False
        partners = self._undone[-1].partners
        if others := [each for each in partners if not _ends_with(each._undone, partners)]:
            raise InputError(f"that edit cannot be redone while {names_of(others)} has changed")
        with _all_or_none(partners):
            for document in partners or [self]:
                document._redo_own()
        return True

    def _undo_own(self) -> None:
        edit = self._done[-1]
        state = self.refreshed(edit.before)
        edit.tick = next(_ticks)
        self._undone.append(self._done.pop())
        if edit.is_reload:
            self._undone_reloads.append(edit)
        self._move_to(state)

    def _redo_own(self) -> None:
        edit = self._undone[-1]
        state = self.refreshed(edit.after)
        edit.tick = next(_ticks)
        self._done.append(self._undone.pop())
        self._undone_reloads = [each for each in self._undone_reloads if each is not edit]
        self._move_to(state)

    def revert_to(self, state: S) -> None:
        """Undo every edit since that state, so that none of them can be redone."""
        partners = dict.fromkeys(each for edit in self._done for each in edit.partners)
        with _all_or_none(list(partners)):
            while self._done:
                edit = self._done.pop()
                for partner in edit.partners:
                    if _ends_with(partner._done, edit.partners):
                        partner._move_to(partner._done.pop().before)
                if edit.before is state:
                    break
            self._undone.clear()
            self._move_to(state)

    def _move_to(self, state: S, group: object = None) -> None:
        self.state = state
        self._group = group
        self.on_change(self)

    @property
    def is_on_disk(self) -> bool:
        return self.saved_state is not None

    @property
    def is_missing(self) -> bool:
        """Tell whether its file has been deleted or renamed. It then counts as unsaved."""
        return self._lost_state is not None

    def mark_missing(self) -> None:
        self._lost_state = self.saved_state
        self.saved_state = None
        self.read_error = None

    def mark_found(self) -> None:
        self.saved_state = self._lost_state
        self._lost_state = None

    @property
    def has_undone_a_reload(self) -> bool:
        return bool(self._undone_reloads)

    def changed_on_disk(self) -> bool:
        """Tell whether a save would wipe out what another program wrote."""
        if not self.has_own_file:
            return False
        try:
            is_changed = read_bytes(self.path) != self.saved_bytes()
        except InputError:
            return False
        return is_changed or self.is_contested or self.has_undone_a_reload

    def reload(self) -> None:
        """Read the file again, as an edit that can be undone. Raises InputError."""
        edits = len(self._done)
        self.load(read_bytes(self.path))
        if len(self._done) > edits:
            self._done[-1].is_reload = True
        self._mark_saved()

    def save(self, path: Path | None = None, *, even_if_read_only: bool = False) -> None:
        """Write the file, and keep a copy if that replaces anything but its own last version.

        Raises InputError, and leaves the file and the document as they were.
        """
        path = path or self.path
        data = self.to_bytes()
        if self.has_own_file and is_same_path(path, self.path) and not self.changed_on_disk():
            write_atomically(path, data, even_if_read_only=even_if_read_only)
            self.backup = None
        else:
            self.backup = write_file(path, data, even_if_read_only=even_if_read_only).backup
        self.path = path
        self.needs_new_path = False
        self.is_untitled = False
        with suppress(InputError):  # It is saved, even if a file that it names is broken now.
            self.state = self.refreshed(self.state)
        self._mark_saved()

    def _mark_saved(self) -> None:
        self.saved_state = self.state
        self.is_contested = False
        self.read_error = None
        self._lost_state = None
        self._undone_reloads = []
        self._group = None


def _ends_with(edits: Sequence[_Edit[Any]], partners: Sequence[Document[Any]]) -> bool:
    return bool(edits) and edits[-1].partners is partners


@contextmanager
def _all_or_none(documents: Sequence[Document[Any]]) -> Iterator[None]:
    """Announce the changes of some documents only when all are made, and keep none on a failure."""
    before = {each: (each.state, list(each._done), list(each._undone)) for each in documents}
    listeners = {each: each.on_change for each in documents}
    for document in documents:
        document.on_change = lambda _: None
    try:
        yield
    except BaseException:
        for document in documents:
            document.state, document._done, document._undone = before[document]
        raise
    finally:
        for document in documents:
            document.on_change = listeners[document]
    for document in [each for each in documents if each.state is not before[each][0]]:
        document.on_change(document)


@contextmanager
def joint_edit(documents: Sequence[Document[Any]]) -> Iterator[None]:
    """Make all that is done to these documents one edit, which is undone from any of them.

    They are undone and redone in the order given, so one that another is read with comes first.
    """
    lengths = {document: len(document._done) for document in documents}
    with _all_or_none(documents):
        for document in documents:
            document._group = None
        yield
        partners = [each for each in documents if len(each._done) > lengths[each]]
        for document in partners:
            edits = document._done[lengths[document] :]
            joint = _Edit(edits[0].before, edits[-1].after, partners=partners)
            document._done[lengths[document] :] = [joint]


def undo_latest(documents: Sequence[Document[Any]]) -> bool:
    """Undo the latest edit of any of the documents. Raises InputError."""
    return max(documents, key=lambda document: document.last_done).undo()


def redo_latest(documents: Sequence[Document[Any]]) -> bool:
    """Redo the edit that was undone last, in any of the documents. Raises InputError."""
    return max(documents, key=lambda document: document.last_undone).redo()


def names_of(documents: Sequence[Document[Any]]) -> str:
    names = ", ".join(document.name for document in documents[:_MOST_NAMES])
    more = len(documents) - _MOST_NAMES
    return f"{names} and {more} more" if more > 0 else names
