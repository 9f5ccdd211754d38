"""Saving, closing and recovering, with the questions that keep anything from being lost."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from delvewright.core import backups
from delvewright.core.errors import InputError
from delvewright.core.files import expand_home, is_folder, is_read_only
from delvewright.core.text import pluralise
from delvewright.ui.widgets.dialogs import Prompt, Prompter, Question
from delvewright.workspace.documents.document import Document
from delvewright.workspace.recovery import RecoveryFile, recovery_files
from delvewright.workspace.workspace import Workspace

Then = Callable[[], object]
Files = Iterable[tuple[Path, bytes]]
_MOST_NAMES = 5


class SavePrompts:
    """Each method calls `then` only if all went well and the user did not back out."""

    def __init__(self, workspace: Workspace, prompter: Prompter) -> None:
        self._workspace = workspace
        self._prompter = prompter
        self._notify = workspace.notify

    def save(self, documents: Sequence[Document[Any]], then: Then = lambda: None) -> None:
        for done, document in enumerate(documents, 1):
            save_the_rest = partial(self.save, documents[done:], then)
            if document.needs_new_path:
                self.save_as(document, save_the_rest)
                return
            if hazard := _hazard_of_saving(document):
                self._confirm(hazard, document, document.path, save_the_rest)
                return
            self._write(document, document.path)
        then()

    def save_as(self, document: Document[Any], then: Then = lambda: None) -> None:
        def save_to(typed: str) -> None:
            path = expand_home(typed)
            if is_folder(path):
                path /= document.path.name
            if self._workspace.files.document_at(path) not in (None, document):
                raise InputError(f"{path} is open here as another file: choose another name.")
            if os.path.lexists(path):
                self._confirm(f"{path} exists already.", document, path, then)
            else:
                self._write(document, path)
                then()

        name = document.path.name
        if document.is_untitled:
            prompt = Prompt("Save this sheet as:", "Save", str(document.path))
        elif document.needs_new_path:
            prompt = Prompt(f"{name} is a shipped example. Save your copy as:", "Save", name)
        else:
            prompt = Prompt(f"Save {name}, in the same format, as:", "Save", str(document.path))
        self._prompter.ask(prompt, save_to)

    def _confirm(self, question: str, document: Document[Any], path: Path, then: Then) -> None:
        def obey(answer: str) -> None:
            if answer == "Overwrite":
                self._write(document, path, even_if_read_only=True)
                then()
            else:
                self.save_as(document, then)

        self._prompter.ask(Question(question, "Save elsewhere", "Overwrite"), obey)

    def _write(self, document: Document[Any], path: Path, even_if_read_only: bool = False) -> None:
        try:
            self._workspace.save(document, path, even_if_read_only)
        except InputError as error:
            raise InputError(f"{error}. To save it elsewhere: ctrl+p, Save as.") from None
        self._notify(f"Saved {path}")

    def _announce(self, verb: str, written: Sequence[backups.WrittenFile]) -> None:
        names = " and ".join(str(file.path) for file in written)
        self._notify("; ".join([f"{verb} {names}", *backups.backup_notes(written)]))

    def before_closing(self, then: Then) -> None:
        """Have every unsaved change saved or given up."""
        unsaved = self._workspace.files.unsaved
        if not unsaved:
            then()
            return
        names = ", ".join(document.path.name for document in unsaved[:_MOST_NAMES])
        more = f" and {len(unsaved) - _MOST_NAMES} more" if len(unsaved) > _MOST_NAMES else ""
        question = Question(f"There are unsaved changes in {names}{more}.", "Save", "Discard")
        self._prompter.ask(
            question, lambda said: self.save(unsaved if said == "Save" else (), then)
        )

    def write_new(self, question: str, make: Callable[[Path], Files], suggestion: str) -> None:
        """Ask where to write something that is no open document, and write it there."""
        from delvewright.dungeon.exports import is_export  # The app starts sooner without it.

        def check_path(typed: str) -> None:
            path = expand_home(typed if Path(typed).suffix else typed + Path(suggestion).suffix)
            if os.path.lexists(path) and not self._workspace.files.is_open(path):
                warning = Question(f"{path} exists already.", "Overwrite")
                self._prompter.ask(warning, lambda _: make_files(path))
            else:
                make_files(path)

        def make_files(path: Path) -> None:
            self._prompter.wait_for("Writing", lambda: list(make(path)), partial(write, path))

        def write(path: Path, files: Future[Files]) -> None:
            try:
                if self._workspace.files.is_open(path):
                    raise InputError("is open here, and would be lost: choose another name", path)
                written = backups.write_files(files.result(), is_export(path))
            except InputError:
                self._prompter.ask(Prompt(question, "Write", str(path)), check_path)
                raise
            self._announce("Wrote", written)

        self._prompter.ask(Prompt(question, "Write", suggestion), check_path)

    def ask_to_reload(self, document: Document[Any]) -> None:
        def obey(answer: str) -> None:
            if answer == "Reload":
                self._workspace.reload(document)

        question = (
            f"Another program has changed {document.path}, and you have unsaved changes."
            " Reload it (undo brings yours back), or keep yours (a save will ask again)?"
        )
        self._prompter.ask(Question(question, "Keep mine", "Reload"), obey)

    def offer_recovery(self, of_all_files: bool, show: Callable[[Document[Any]], object]) -> None:
        """Offer the unsaved work of earlier runs. Work on other files is only mentioned."""
        files = self._workspace.files
        found = list(recovery_files())
        offered = found
        if files.paths and not of_all_files:
            offered = [old for old in found if files.document_at(old.path) and not old.is_example]
        if others := len(found) - len(offered):
            count = pluralise(others, "other file")
            self._notify(f"Unsaved work on {count} can be recovered: ctrl+p, Recover.")
        if of_all_files and not found:
            self._notify("There is no unsaved work to recover.")
        self._offer(offered, show)

    def _offer(self, found: list[RecoveryFile], show: Callable[[Document[Any]], object]) -> None:
        def obey(answer: str) -> None:
            try:
                if answer == "Recover":
                    show(self._workspace.recover(found[0]))
                else:
                    found[0].discard()
            except InputError as error:
                self._notify(f"{error}. The work stays in {found[0].file}", "error")
            self._offer(found[1:], show)

        if found:
            question = f"Unsaved changes to {found[0].path} were left when delvewright last ended."
            self._prompter.ask(Question(question, "Recover", "Discard"), obey)


def _hazard_of_saving(document: Document[Any]) -> str | None:
    if document.changed_on_disk():
        return f"Another program has changed {document.path} since it was opened."
    return f"{document.path} is read-only." if is_read_only(document.path) else None
