"""Offers the unsaved work that earlier runs left."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from delvewright.core.backups import backup_notes
from delvewright.core.errors import InputError
from delvewright.core.files import expand_home
from delvewright.core.text import pluralise
from delvewright.ui.widgets.dialogs import Prompt, Prompter, Question
from delvewright.workspace import restoring
from delvewright.workspace.documents.bestiary import BestiaryDocument
from delvewright.workspace.documents.document import Document
from delvewright.workspace.documents.sheet_constants import SheetConstants
from delvewright.workspace.recovery import RecoveryFile, waiting_work
from delvewright.workspace.workspace import Workspace

Then = Callable[[], object]
_MOST_LISTED = 5


class RecoveryPrompts:
    """Asks about one copy at a time, the newest first. Cancel leaves the rest for later."""

    def __init__(
        self, workspace: Workspace, prompter: Prompter, show: Callable[[Document[Any]], object]
    ) -> None:
        self._workspace = workspace
        self._prompter = prompter
        self._notify = workspace.notify
        self._show = show

    def offer(self, of_all_files: bool) -> None:
        """Offer the work on the open files, or on all. Any other is only mentioned."""
        copies, damaged = waiting_work()
        offered = copies
        if self._workspace.files.paths and not of_all_files:
            offered = list(filter(self._is_of_open_file, copies))
        if damaged:
            more = f" (1 of {len(damaged)})" if len(damaged) > 1 else ""
            self._notify(f"{damaged[0]}{more}, and is left there.", "warning")
        if others := {copy.path for copy in copies} - {copy.path for copy in offered}:
            count = pluralise(len(others), "other file")
            self._notify(f"Unsaved work on {count} can be recovered: ctrl+p, Recover.")
        if of_all_files and not copies and not damaged:
            self._notify("There is no unsaved work to recover.")
        self._ask(offered)

    def _is_of_open_file(self, copy: RecoveryFile) -> bool:
        files = self._workspace.files
        is_open = files.document_at(copy.path) and not copy.is_example
        return bool(is_open) or any(map(copy.belongs_to, files.paths))

    def _ask(self, copies: Sequence[RecoveryFile]) -> None:
        if not copies:
            return
        copy, *rest = _bestiary_first(copies)
        ask_next = partial(self._ask, rest)
        is_older = self._workspace.has_newer_work(copy)
        spare_path = restoring.spare_path(copy)

        def obey(answer: str) -> None:
            if answer == "Later":
                ask_next()
            elif answer == "Discard":
                self._confirm_discard(copy, ask_next, partial(self._ask, copies))
            elif is_older:
                self._write_out(copy, spare_path, ask_next)
            else:
                self._recover(copy, ask_next)

        lines = [f"Unsaved changes to {_subject(copy, str(copy.path))}", f"Left at {copy.when}."]
        if is_older:
            lines.append(f"Newer work is open, and stays. Recover writes this as {spare_path.name}")
        if rest:
            lines.append("\nOlder work that is waiting too:")
        details = list(map(_label, rest))
        if len(rest) > _MOST_LISTED:
            details[_MOST_LISTED:] = [f"and {len(rest) - _MOST_LISTED} more"]
        question = Question("\n".join(lines), "Recover", "Later", "Discard", details=details)
        self._prompter.ask(question, obey)

    def _confirm_discard(self, copy: RecoveryFile, then: Then, go_back: Then) -> None:
        """Ask again, with another key for yes, so that no slip and no held key destroys work."""

        def obey(answer: str) -> None:
            if answer == "Keep":
                go_back()
            else:
                copy.discard()
                then()

        text = f"Delete this work for good?\n{_label(copy)}"
        self._prompter.ask(Question(text, "Keep", "Yes, delete"), obey)

    def _recover(self, copy: RecoveryFile, then: Then) -> None:
        try:
            self._show(self._workspace.recover(copy))
        except InputError as error:
            cause = f"The work cannot be opened here: {error.problems[0]}"
            self._ask_path(cause, copy, restoring.spare_path(copy), then)
        else:
            then()

    def _ask_path(self, cause: str, copy: RecoveryFile, suggestion: Path, then: Then) -> None:
        prompt = Prompt(f"{cause}\nWrite it to a file:", "Write", str(suggestion))
        self._prompter.ask(prompt, lambda typed: self._write_out(copy, expand_home(typed), then))

    def _write_out(self, copy: RecoveryFile, path: Path, then: Then) -> None:
        try:
            self._workspace.files.check_not_open(path)
            written = restoring.write_out(copy, path)
        except InputError as error:
            self._ask_path(str(error), copy, path, then)
        else:
            names = " and ".join(str(file.path) for file in written)
            self._notify("; ".join([f"Wrote {names}", *backup_notes(written)]), "warning")
            then()


def _bestiary_first(copies: Sequence[RecoveryFile]) -> list[RecoveryFile]:
    """Put a sheet's bestiary before it, since the sheet may name a monster that is new there."""
    first = copies[0]
    parts = (each for each in copies if each.format_name == BestiaryDocument.format_name)
    own = next((each for each in parts if each.belongs_to(first.path)), first)
    return [own, *(each for each in copies if each is not own)]


def _label(copy: RecoveryFile) -> str:
    return f"{copy.when}  {_subject(copy, copy.path.name)}"


def _subject(copy: RecoveryFile, name: str) -> str:
    return f"the constants in {name}" if copy.format_name == SheetConstants.format_name else name
