"""Finds vaults among thousands, by name, file, tag, monster, size and findings."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from delvewright.core.errors import Problem, format_error
from delvewright.core.text import pluralise
from delvewright.workspace.analyser import VaultAnalyser
from delvewright.workspace.background import Worker
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.documents.vault import VaultDocument, VaultRef
from delvewright.workspace.events import EventBus, Notice, SearchChanged, VaultAnalysed

_SIZE = re.compile(r"(?:size:)?([<>]?)=?(\d+)x(\d+)|size:([<>]?)=?(\d+)")
_FINDINGS = "has:f"
"""As much of has:findings as tells it from has:lua."""


class _Verdict(NamedTuple):
    """Holds how the editor's own analysis of a vault with these lines came out."""

    lines: tuple[str, ...]
    has_findings: bool
    failure: str = ""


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
        """The saved states of the files that `_flagged` tells of, and the game that was named."""
        self._failures: dict[Path, str] = {}
        """Why each of those files that could not be checked was not."""
        self._analysed: dict[VaultRef, _Verdict] = {}
        """What the editor has seen for itself, which outranks the saved files."""
        self.clear()

    def clear(self) -> None:
        self.query = ""
        self.refresh(is_cleared=True)

    def find(self, query: str) -> None:
        self.query = query
        if self._failures:
            self._checked = []  # Try again.
        self.refresh()

    def follow(self, document: VaultDocument) -> None:
        """Search again if vaults of that file have come or gone. Painting leaves the list alone."""
        if self._listed_ids.get(document) is not document.state.indexes:
            self.refresh()

    def refresh(self, is_cleared: bool = False) -> None:
        """List the vaults that match every word. Those whose names match come first."""
        words = self.query.casefold().split()
        found = self._files.refs
        for word in words:
            if not word.startswith(_FINDINGS):
                found = list(filter(self._test_for(word), found))
        self.unchecked = ""
        """Says which vaults may be missing from the matches, because they were not checked."""
        if any(word.startswith(_FINDINGS) for word in words):
            self._check_saved_files()
            self.unchecked = self._describe_unchecked(found)
            found = list(filter(self.has_findings, found))
        if words:
            found.sort(key=lambda ref: not all(word in ref.vault.name.casefold() for word in words))
        self.matches = found
        self._listed_ids = {each: each.state.indexes for each in self._files.listed}
        self._events.publish(SearchChanged(is_cleared))

    def has_findings(self, ref: VaultRef) -> bool | None:
        """Tell whether a vault has findings, or return None if none is known."""
        if verdict := self._verdict_on(ref):
            return verdict.has_findings
        return (ref.document.path, ref.vault.name) in self._flagged or None

    def _verdict_on(self, ref: VaultRef) -> _Verdict | None:
        verdict = self._analysed.get(ref)
        return verdict if verdict and verdict.lines == ref.vault.lines else None

    def _note_analysis(self, _: VaultAnalysed) -> None:
        ref = self._analyser.ref
        if result := self._analyser.result:
            self._analysed[ref] = _Verdict(result.vault.lines, bool(result.findings))
        elif (error := self._analyser.error) and ref.exists:
            self._analysed[ref] = _Verdict(ref.vault.lines, False, format_error(error))
        if self.unchecked or (self._analyser.error and _FINDINGS in self.query.casefold()):
            self.refresh()

    def _describe_unchecked(self, refs: Iterable[VaultRef]) -> str:
        causes = list(filter(None, map(self._why_unchecked, refs)))
        return f"{pluralise(len(causes), 'vault')} not checked: {causes[0]}" if causes else ""

    def _why_unchecked(self, ref: VaultRef) -> str:
        if reason := ref.vault.source.dialect.unchecked_reason:
            return reason.removeprefix("not checked: ")
        if ref.draft:
            return f"the text of {ref.vault.name} is not applied"
        if verdict := self._verdict_on(ref):
            return verdict.failure
        if ref.is_dirty or not ref.document.has_own_file:
            return f"{ref.vault.name} is not saved; save it, or open it"
        return self._failures.get(ref.document.path, "")

    def _check_saved_files(self) -> None:
        saved = [
            document
            for document in self._files.listed
            if document.saved_state and document.has_own_file
        ]
        states = [document.saved_state for document in saved]
        basis: list[object] = [*states, self._analyser.game]
        if list(map(id, basis)) == list(map(id, self._checked)):
            return
        self._checked = basis
        self._flagged = set()
        self._failures = {}
        self.progress = 0
        paths = [document.path for document in saved]
        dialect = self._files.dialect
        encoding = self._files.encoding
        context = self._analyser.context

        def check() -> None:
            from delvewright.analysis.check import find_flagged  # NumPy loads off the keys.

            for progress in find_flagged(paths, dialect, context, encoding):
                self._worker.report(self._receive, *progress)

        self._worker.submit(check, lambda _: self._receive(1, set()), partial(self._fail, paths))

    def _receive(
        self, share: float, flagged: set[tuple[Path, str]], errors: Iterable[Problem] = ()
    ) -> None:
        self._flagged |= flagged
        self._failures |= {Path(error.path or ""): str(error) for error in errors}
        self.progress = share
        self.refresh()

    def _fail(self, paths: Sequence[Path], error: Exception) -> None:
        left = paths[round(self.progress * len(paths)) :]
        self._failures |= dict.fromkeys(left, format_error(error))
        self._receive(1, set())
        self._events.publish(Notice(f"The files were not checked: {format_error(error)}", "error"))

    def _test_for(self, word: str) -> Callable[[VaultRef], object]:
        kind, _, text = word.partition(":")
        if size := _SIZE.fullmatch(word):
            return _size_test(size)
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
