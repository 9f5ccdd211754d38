"""Finds vaults among thousands, as the user types."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from delvewright.analysis.vault_query import CHANGED, FINDINGS, UNSAVED, Match, Query, find_vaults
from delvewright.core.errors import Problem, format_error
from delvewright.core.text import pluralise
from delvewright.workspace.analyser import VaultAnalyser
from delvewright.workspace.background import Worker
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.documents.vault import VaultDocument, VaultRef
from delvewright.workspace.events import EventBus, Notice, SearchChanged, VaultAnalysed
from delvewright.workspace.reviewing import comparison_task

_DELAY = 0.25
"""Seconds. The full search shares the interpreter with the keys, and waits for a pause in them."""
Matches = dict[VaultRef, Match]


class _Verdict(NamedTuple):
    """Holds how the editor's own analysis of a vault with these lines came out."""

    lines: tuple[str, ...]
    has_findings: bool
    failure: str = ""


class VaultSearch:
    """Keeps the listed vaults that match a query, and knows which of them have findings."""

    def __init__(
        self, new_worker: Callable[[], Worker], events: EventBus, analyser: VaultAnalyser
    ) -> None:
        self._worker = new_worker()
        self._inside_worker = new_worker()
        self.revision = "HEAD"
        """What `is:changed` compares with."""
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
        """List the vaults that match at a glance, and look inside the others in the background."""
        self._inside_worker.cancel()
        self._failure = ""
        query = self._query = Query(self.query)
        refs = self._files.refs
        self._matches = {} if query.terms else dict.fromkeys(refs, Match())
        if query.terms and CHANGED not in query.states:
            quick = ((ref, query.match_quickly(ref.vault, ref.document.path)) for ref in refs)
            self._matches = {ref: match for ref, match in quick if match is not None}
        self._listed_ids = {each: each.state.indexes for each in self._files.listed}
        if query.looks_inside or CHANGED in query.states:
            self._look_inside(query)
        self._list_matches(is_cleared)

    @property
    def is_searching(self) -> bool:
        """Tell whether the matches so far are only those of a glance."""
        return self._inside_worker.is_busy

    def match_of(self, ref: VaultRef) -> Match | None:
        return self._matches.get(ref)

    def _look_inside(self, query: Query) -> None:
        documents = [document for document in self._files.listed if document.refs]
        books = [document.book for document in documents]
        refs = [document.refs for document in documents]
        context = self._analyser.context
        comparing = comparison_task(self._files, context, self.revision)

        def search() -> Matches:
            found = find_vaults(query, books, context, lambda _: None)
            if CHANGED in query.states:
                changed = {change.new for change in comparing().changes}
                found = {
                    at: it for at, it in found.items() if books[at[0]].vaults[at[1]] in changed
                }
            return {refs[book][index]: match for (book, index), match in found.items()}

        def receive(matches: Matches, failure: str = "") -> None:
            self._matches = matches
            self._failure = failure
            self._list_matches()

        def fail(error: Exception) -> None:
            receive(self._matches, format_error(error))

        self._inside_worker.submit(search, receive, fail, _DELAY)

    def _list_matches(self, is_cleared: bool = False) -> None:
        """Keep the matches that are in the states that are asked for, those by name first."""
        query = self._query
        found = [ref for ref in self._matches if ref.exists]
        if UNSAVED in query.states:
            found = [ref for ref in found if ref.is_dirty]
        self.unchecked = self._failure
        """Says why vaults may be missing from the matches."""
        if FINDINGS in query.states:
            self._check_saved_files()
            self.unchecked = self._failure or self._describe_unchecked(found)
            found = list(filter(self.has_findings, found))
        if query.terms:
            found.sort(key=lambda ref: not query.is_in_name(ref.vault))
        self.matches = found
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
        if self.unchecked or (self._analyser.error and FINDINGS in self._query.states):
            self._list_matches()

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
        self._list_matches()

    def _fail(self, paths: Sequence[Path], error: Exception) -> None:
        left = paths[round(self.progress * len(paths)) :]
        self._failures |= dict.fromkeys(left, format_error(error))
        self._receive(1, set())
        self._events.publish(Notice(f"The files were not checked: {format_error(error)}", "error"))
