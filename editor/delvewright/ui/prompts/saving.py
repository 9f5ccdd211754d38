"""Saving and closing, with the questions that keep anything from being lost."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any

from delvewright.core import backups
from delvewright.core.errors import InputError
from delvewright.core.files import expand_home, is_folder, is_read_only, is_same_path, make_folder
from delvewright.ui.prompts.drafts import ask_about_drafts
from delvewright.ui.widgets.dialogs import Prompt, Prompter, Question
from delvewright.workspace.documents.constants import ConstantsDocument
from delvewright.workspace.documents.document import Document, names_of
from delvewright.workspace.documents.sheet_constants import SheetConstants
from delvewright.workspace.documents.vault import VaultDocument
from delvewright.workspace.workspace import Workspace

Then = Callable[[], object]
Files = Iterable[tuple[Path, bytes]]
_MOST_PATHS = 4
_ELSEWHERE = "To save it elsewhere: ctrl+p, Save as."


class SavePrompts:
    """Each method calls `then` only if all went well and the user did not back out."""

    def __init__(self, workspace: Workspace, prompter: Prompter) -> None:
        self._workspace = workspace
        self._prompter = prompter
        self._notify = workspace.notify
        self._kept_apart: set[tuple[Document[Any], Document[Any]]] = set()
        """Each sheet and constants file that the user has chosen not to join."""
        self._saved: list[backups.WrittenFile] = []
        """What this save has written. Each notice replaces the last, so it names them all."""

    def save(self, documents: Sequence[Document[Any]], then: Then = lambda: None) -> None:
        """Save those that have changes, one after another."""
        self._saved = []
        self._save_each(documents, then)

    def _save_each(self, documents: Sequence[Document[Any]], then: Then) -> None:
        for done, document in enumerate(documents, 1):
            if not document.is_dirty:
                continue
            save_again = partial(self._save_each, documents[done - 1 :], then)
            if ask_about_drafts(self._workspace, self._prompter, document, save_again):
                return
            if self._needs_no_question(document):
                self._write(document, document.path)
            else:
                self._save_one(document, partial(self._save_each, documents[done:], then))
                return
        then()

    def _needs_no_question(self, document: Document[Any]) -> bool:
        is_plain = isinstance(document, VaultDocument) and not document.needs_new_path
        return is_plain and is_folder(document.path.parent) and not _hazard_of_saving(document)

    def _save_one(self, document: Document[Any], then: Then) -> None:
        if isinstance(document, SheetConstants):
            self._save_in_sheet(document, then)
        elif document.needs_new_path:
            self.save_as(document, then)
        elif not is_folder(document.path.parent):
            self._confirm_folder(document, then)
        elif hazard := _hazard_of_saving(document):
            self._confirm(hazard, document, document.path, then)
        else:
            self._write(document, document.path, then)

    def _save_in_sheet(self, constants: SheetConstants, then: Then) -> None:
        if constants.is_replaced:
            self.save_as(constants, then)
            return
        try:
            self._workspace.move_into_sheet(constants)
        except InputError as error:
            raise InputError(f"{error}. {_ELSEWHERE}") from None
        self._save_one(constants.sheet_document, then)

    def save_as(self, document: Document[Any], then: Then = lambda: None) -> None:
        self._saved = []
        save_again = partial(self.save_as, document, then)
        if ask_about_drafts(self._workspace, self._prompter, document, save_again):
            return
        name = document.name
        if isinstance(document, SheetConstants):
            question = f"Save these as a constants file, for {document.path.name} to name:"
            prompt = Prompt(question, "Save", str(_constants_path_for(document.sheet_document)))
        elif document.is_untitled:
            kind = "vault file" if isinstance(document, VaultDocument) else "sheet"
            prompt = Prompt(f"Save this {kind} as:", "Save", str(document.path))
        elif document.needs_new_path:
            prompt = Prompt(f"{name} is a shipped example. Save your copy as:", "Save", name)
        else:
            prompt = Prompt(f"Save {name}, in the same format, as:", "Save", str(document.path))
        self._prompter.ask(prompt, partial(self._save_to, document, then))

    def _save_to(self, document: Document[Any], then: Then, typed: str) -> None:
        path = expand_home(typed)
        if is_folder(path):
            is_part = isinstance(document, SheetConstants)
            path /= f"{document.path.stem}.constants" if is_part else document.path.name
        if self._workspace.files.document_at(path) not in (None, document):
            raise InputError(f"{path} is open here as another file: choose another name.")
        if os.path.lexists(path):
            self._confirm(f"{path} exists already.", document, path, then)
        else:
            self._write(document, path, then)

    def _confirm(self, question: str, document: Document[Any], path: Path, then: Then) -> None:
        def obey(answer: str) -> None:
            if answer == "Overwrite":
                self._write(document, path, then, even_if_read_only=True)
            else:
                self.save_as(document, then)

        self._prompter.ask(Question(question, "Save elsewhere", "Overwrite"), obey)

    def _confirm_folder(self, document: Document[Any], then: Then) -> None:
        def obey(answer: str) -> None:
            if answer == "Save elsewhere":
                self.save_as(document, then)
            else:
                make_folder(document.path.parent)
                self._write(document, document.path, then)

        question = f"{document.name} cannot be saved: its folder, {document.path.parent}, is gone."
        self._prompter.ask(Question(question, "Make the folder", "Save elsewhere"), obey)

    def _write(
        self,
        document: Document[Any],
        path: Path,
        then: Then = lambda: None,
        even_if_read_only: bool = False,
    ) -> None:
        files = self._workspace.files
        old_path = document.path
        is_tuning = document is files.constants_document
        was_in_floor = document in files.sheets_vault_files
        try:
            written = self._workspace.save(document, path, even_if_read_only)
        except InputError as error:
            raise InputError(f"{error}. {_ELSEWHERE}") from None
        self._saved.append(written)
        self._announce("Saved", self._saved)
        if isinstance(document, ConstantsDocument) and document.errors:
            text = f"Line {document.errors[0].line} is bad, so commands will refuse {path.name}."
            self._notify(text, "warning")
        if was_in_floor and document not in files.sheets_vault_files:
            text = f"{files.sheet_document.name} still names the old file. ctrl+t tries this one."
            self._notify(text, "warning")
        if is_tuning and not files.sheet_document.is_untitled and not files.sheet_uses_constants:
            self._join_to_sheet(not is_same_path(path, old_path), then)
        else:
            then()

    def _join_to_sheet(self, has_new_name: bool, then: Then) -> None:
        """Have the sheet that is being played name the constants that were just saved."""
        sheet = self._workspace.files.sheet_document
        constants = self._workspace.files.constants_document
        fact = f"{sheet.name} does not use {constants.name}."

        def save_copy(typed: str) -> None:
            self._workspace.name_constants_in_sheet()
            self._save_to(sheet, then, typed)

        def obey(answer: str) -> None:
            if answer == "Use it":
                self._workspace.name_constants_in_sheet()
                self._save_one(sheet, then)
            else:
                self._kept_apart.add((sheet, constants))
                then()

        if has_new_name and sheet.needs_new_path:
            question = f"{fact} It is a shipped example. Save a copy that does as:"
            suggestion = constants.path.with_name(sheet.name)
            self._prompter.ask(Prompt(question, "Save", str(suggestion)), save_copy)
        elif has_new_name:
            obey("Use it")
        elif sheet.needs_new_path or (sheet, constants) in self._kept_apart:
            self._notify(fact, "warning")
            then()
        else:
            question = f"{fact} Should it from now on? That saves the sheet too."
            self._prompter.ask(Question(question, "Use it", "Leave the sheet"), obey)

    def _announce(self, verb: str, written: Sequence[backups.WrittenFile]) -> None:
        paths = list(dict.fromkeys(str(file.path) for file in written))
        names = " and ".join(paths) if len(paths) <= _MOST_PATHS else f"{len(paths)} files"
        self._notify("; ".join([f"{verb} {names}", *backups.backup_notes(written)]))

    def before_closing(self, then: Then) -> None:
        """Have every unsaved change saved or given up."""
        self._workspace.find_missing_files()
        unsaved = self._workspace.files.unsaved
        if not unsaved:
            then()
            return
        question = Question(f"There are unsaved changes in {names_of(unsaved)}.", "Save", "Discard")
        self._prompter.ask(
            question, lambda said: self.save(unsaved if said == "Save" else (), then)
        )

    def write_new(self, question: str, make: Callable[[Path], Files], suggestion: str) -> None:
        """Ask where to write something that is no open document, and write it there."""
        from delvewright.dungeon.exports import is_export  # The app starts sooner without it.

        def check_path(typed: str) -> None:
            path = expand_home(typed if Path(typed).suffix else typed + Path(suggestion).suffix)
            if os.path.lexists(path) and not self._workspace.files.document_at(path):
                warning = Question(f"{path} exists already.", "Overwrite")
                self._prompter.ask(warning, lambda _: make_files(path))
            else:
                make_files(path)

        def make_files(path: Path) -> None:
            self._prompter.wait_for("Writing", lambda: list(make(path)), partial(write, path))

        def write(path: Path, files: Future[Files]) -> None:
            try:
                for file, _ in files.result():
                    self._workspace.files.check_not_open(file)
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


def _constants_path_for(sheet: Document[Any]) -> Path:
    path = sheet.path.with_suffix(".constants")
    return Path(path.name) if sheet.needs_new_path else path


def _hazard_of_saving(document: Document[Any]) -> str | None:
    if not document.changed_on_disk():
        return f"{document.path} is read-only." if is_read_only(document.path) else None
    if document.has_undone_a_reload:
        fact = f"Another program changed {document.path}, and you have undone that change."
    else:
        fact = f"Another program has changed {document.path} since it was opened."
    return f"{fact} If you save over it, a copy is kept."
