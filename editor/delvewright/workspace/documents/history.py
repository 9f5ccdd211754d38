"""The undo history, of which every open document has one."""

from typing import Generic, TypeVar

S = TypeVar("S")


class History(Generic[S]):
    """Keeps the state before and after each edit. States are immutable, so they share memory."""

    def __init__(self) -> None:
        self._done: list[tuple[S, S]] = []
        self._undone: list[tuple[S, S]] = []
        self._group: object = None

    def record(self, before: S, after: S, group: object = None) -> None:
        """Add an edit. Edits in a row that have the same `group` undo as one."""
        if group is not None and group == self._group:
            before = self._done.pop()[0]
        self._done.append((before, after))
        self._group = group
        self.forget_undone()

    def undo(self) -> S | None:
        """Return the state before the last edit, or None if there was no edit."""
        self.end_group()
        if not self._done:
            return None
        self._undone.append(self._done.pop())
        return self._undone[-1][0]

    def redo(self) -> S | None:
        """Return the state after the edit that was last undone, or None if there is none."""
        if not self._undone:
            return None
        self._done.append(self._undone.pop())
        return self._done[-1][1]

    def end_group(self) -> None:
        self._group = None

    def forget_undone(self) -> None:
        self._undone.clear()
