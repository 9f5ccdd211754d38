"""Finds vaults among thousands, by name, file, tag, monster, size and findings."""

import re
from collections.abc import Callable
from pathlib import Path

from delvewright.core.errors import format_error
from delvewright.workspace.analyser import VaultAnalyser
from delvewright.workspace.background import Worker
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.documents.vault import VaultDocument, VaultRef
from delvewright.workspace.events import EventBus, Notice, SearchChanged, VaultAnalysed

_SIZE = re.compile(r"(?:size:)?([<>]?)=?(\d+)x(\d+)|size:([<>]?)=?(\d+)")
_FINDINGS = "has:f"
"""As much of has:findings as tells it from has:lua."""


class VaultSearch:
    """Keeps the listed vaults that match a query, and knows which of them have findings."""

    def __init__(self, worker: Worker, events: EventBus, analyser: VaultAnalyser) -> None:
        self._worker = worker
        self._events = events
        self._analyser = analyser
        events.subscribe(VaultAnalysed, self._note_analysis)

    def reset(self, files: OpenFiles) -> None:
        self._worker.cancel()
        self._files = files
        self.progress = 1.0
        """The share of the saved files that has been checked for findings."""
        self._flagged: set[tuple[Path, str]] = set()
        self._checked: list[object] = []
        """The saved states of the files that `_flagged` tells of."""
        self._analysed: dict[VaultRef, bool] = {}
        """What the editor has seen for itself, which outranks the saved files."""
        self.clear()

    def clear(self) -> None:
        self.query = ""
        self.refresh(is_cleared=True)

    def find(self, query: str) -> None:
        self.query = query
        self.refresh()

    def follow(self, document: VaultDocument) -> None:
        """Search again if vaults of that file have come or gone. Painting leaves the list alone."""
        if self._listed_ids.get(document) is not document.state.indexes:
            self.refresh()

    def refresh(self, is_cleared: bool = False) -> None:
        """List the vaults that match every word. Those whose names match come first."""
        words = self.query.casefold().split()
        if any(word.startswith(_FINDINGS) for word in words):
            self._check_saved_files()
        found = self._files.refs
        for word in words:
            found = list(filter(self._test_for(word), found))
        if words:
            found.sort(key=lambda ref: not all(word in ref.vault.name.casefold() for word in words))
        self.matches = found
        self._listed_ids = {each: each.state.indexes for each in self._files.listed}
        self._events.publish(SearchChanged(is_cleared))

    def has_findings(self, ref: VaultRef) -> bool | None:
        """Tell whether a vault has findings, or return None if none is known."""
        is_flagged = (ref.document.path, ref.vault.name) in self._flagged
        return self._analysed.get(ref, is_flagged or None)

    def _note_analysis(self, _: VaultAnalysed) -> None:
        if self._analyser.result:
            self._analysed[self._analyser.ref] = bool(self._analyser.result.findings)

    def _check_saved_files(self) -> None:
        saved = [document for document in self._files.listed if document.saved_state]
        states = [document.saved_state for document in saved]
        if list(map(id, states)) == list(map(id, self._checked)):
            return
        self._checked = list(states)
        self._flagged = set()
        self.progress = 0
        paths = [document.path for document in saved]
        dialect = self._files.dialect
        context = self._analyser.context

        def check() -> None:
            from delvewright.analysis.check import find_flagged  # NumPy loads off the keys.

            for progress in find_flagged(paths, dialect, context.books or (), context.run_lua):
                self._worker.report(self._receive, *progress)

        self._worker.submit(check, lambda _: self._receive(1, set()), self._fail)

    def _receive(self, share: float, flagged: set[tuple[Path, str]]) -> None:
        self._flagged |= flagged
        self.progress = share
        self.refresh()

    def _fail(self, error: Exception) -> None:
        self._receive(1, set())
        self._events.publish(Notice(f"The files were not checked: {format_error(error)}", "error"))

    def _test_for(self, word: str) -> Callable[[VaultRef], object]:
        kind, _, text = word.partition(":")
        if size := _SIZE.fullmatch(word):
            return _size_test(size)
        if word.startswith(_FINDINGS):
            return self.has_findings
        if word.startswith("has:"):
            return lambda ref: not text or ("lua".startswith(text) and ref.vault.has_lua)
        if word.startswith("is:"):
            return lambda ref: ref.is_dirty
        if word.startswith("tag:"):
            return lambda ref: text in ref.vault.keywords[0]
        if kind in ("mons", "monster") and word != kind:
            return lambda ref: text in ref.vault.keywords[1]
        if word.startswith(("size:", "<", ">")):  # It is only half typed.
            return lambda _: True
        if "/" in word:
            return lambda ref: word in f"{ref.vault.name} {ref.document.path.as_posix()}".casefold()
        return lambda ref: (
            word in f"{ref.vault.name} {ref.document.path.name}".casefold()
            or any(word in keywords for keywords in ref.vault.keywords)
        )


def _size_test(size: re.Match[str]) -> Callable[[VaultRef], bool]:
    sign = size[1] or size[4]
    width = int((size[2] or size[5])[:9])
    height = int((size[3] or size[5])[:9])
    if sign == "<":
        return lambda ref: 0 < ref.vault.width <= width and ref.vault.height <= height
    if sign == ">":
        return lambda ref: ref.vault.width >= width and ref.vault.height >= height
    return lambda ref: (ref.vault.width, ref.vault.height) == (width, height)
