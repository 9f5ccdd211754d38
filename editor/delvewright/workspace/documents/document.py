"""What every open file has: a place on disk, a state with its history, and a safe save."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from pathlib import Path
from typing import Any, Generic, TypeVar

from delvewright.core import shipped
from delvewright.core.errors import InputError
from delvewright.core.files import read_bytes, write_atomically

S = TypeVar("S")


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
        self._stamp: tuple[int, ...] = ()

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

    def forget_history(self) -> None:
        self._done: list[tuple[S, S]] = []
        """The state before and after each edit."""
        self._undone: list[tuple[S, S]] = []
        self._group: object = None

    def commit(self, state: S, group: object = None, before: S | None = None) -> None:
        """Make an edit. Edits in a row that have the same `group` undo as one.

        Undoing it returns to `before`, which is the present state by default.
        """
        if group is not None and group == self._group:
            before, _ = self._done.pop()
        self._done.append((before or self.state, state))
        self._undone.clear()
        self._move_to(state, group)

    def undo(self) -> bool:
        if not self._done:
            return False
        state = self.refreshed(self._done[-1][0])
        self._undone.append(self._done.pop())
        self._move_to(state)
        return True

    def redo(self) -> bool:
        if not self._undone:
            return False
        state = self.refreshed(self._undone[-1][1])
        self._done.append(self._undone.pop())
        self._move_to(state)
        return True

    def revert_to(self, state: S) -> None:
        """Undo every edit since that state, so that none of them can be redone."""
        while self.state is not state and self.undo():
            self._undone.clear()

    def _move_to(self, state: S, group: object = None) -> None:
        self.state = state
        self._group = group
        self.on_change(self)

    def changed_on_disk(self) -> bool:
        """Tell whether a save would wipe out what another program wrote."""
        if self.is_untitled:
            return False
        try:
            return read_bytes(self.path) != self.saved_bytes() or self.is_contested
        except InputError:
            return False

    def poll_disk(self) -> bool:
        """Tell whether another program has changed the file since the last poll."""
        try:
            status = self.path.stat()  # That is quicker than reading it.
        except (OSError, ValueError):
            return False
        earlier = self._stamp
        self._stamp = status.st_mtime_ns, status.st_size, status.st_ino
        return earlier != self._stamp and not self.is_contested and self.changed_on_disk()

    def reload(self) -> None:
        """Read the file again, as an edit that can be undone. Raises InputError."""
        self.load(read_bytes(self.path))
        self._mark_saved()

    def save(self, path: Path | None = None, *, even_if_read_only: bool = False) -> None:
        """Write the file. Raises InputError, and leaves the file and the document as they were."""
        write_atomically(path or self.path, self.to_bytes(), even_if_read_only=even_if_read_only)
        self.path = path or self.path
        self.needs_new_path = False
        self.is_untitled = False
        self.state = self.refreshed(self.state)
        self._mark_saved()

    def _mark_saved(self) -> None:
        self.saved_state = self.state
        self.is_contested = False
        self._group = None
