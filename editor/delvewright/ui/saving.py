"""Saving and leaving, with the questions that keep anything from being lost."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from textual.app import App

from delvewright.core.errors import InputError
from delvewright.core.files import is_folder, is_read_only, typed_path, write_atomically
from delvewright.core.text import printable
from delvewright.ui.widgets.dialogs import Prompt, Question
from delvewright.workspace.documents.document import Document
from delvewright.workspace.documents.open_files import Desk

_MOST_NAMES = 5


class Saver:
    """Each method calls `then` only if all went well and the user did not back out."""

    def __init__(
        self, app: App[None], desk: Callable[[], Desk], on_saved: Callable[[], None]
    ) -> None:
        self._app, self._desk, self._on_saved = app, desk, on_saved

    def save(self, documents: Sequence[Document], then: Callable[[], object] = bool) -> None:
        for done, document in enumerate(documents, 1):

            def rest(done: int = done) -> None:
                self.save(documents[done:], then)

            if document.needs_new_path:
                self.save_as(document, rest)
                return
            if question := _hazard(document):
                self._ask_to_overwrite(question, document, document.path, rest)
                return
            if not self._write(document, document.path):
                return
        then()

    def save_as(self, document: Document, then: Callable[[], object] = bool) -> None:
        def chosen(typed: str | None) -> None:
            if typed is None:
                return
            path = typed_path(typed)
            if is_folder(path):
                path /= document.path.name
            if self._desk().document_at(path) not in (None, document):
                refused = printable(f"{path} is open here as another file: choose another name.")
                self._app.notify(refused, severity="error", markup=False)
            elif os.path.lexists(path):
                self._ask_to_overwrite(f"{path} exists already.", document, path, then)
            elif self._write(document, path):
                then()

        name = document.path.name
        question, suggestion = f"Save {name}, in the same format, as:", str(document.path)
        if document.is_untitled:
            question = "Save this sheet as:"
        elif document.needs_new_path:
            question, suggestion = f"{name} is a shipped example. Save your copy as:", name
        self._app.push_screen(Prompt(question, "Save", suggestion), chosen)

    def write_new(
        self, question: str, files: Callable[[Path], Iterable[tuple[Path, bytes]]], suggestion: str
    ) -> None:
        """Asks where to write something that is no open document."""

        def chosen(typed: str | None) -> None:
            if typed is None:
                return
            path = typed_path(typed if Path(typed).suffix else typed + Path(suggestion).suffix)
            if os.path.lexists(path) and not self._desk().has_open(path):
                asking = Question(f"{path} exists already.", "Overwrite")
                self._app.push_screen(asking, lambda answer: write(path) if answer else None)
            else:
                write(path)

        def write(path: Path) -> None:
            try:
                if self._desk().has_open(path):
                    raise InputError("is open here, and would be lost: choose another name", path)
                made = list(files(path))
                for each in made:
                    write_atomically(*each)
            except InputError as error:
                self._app.notify(printable(str(error)), severity="error", timeout=10, markup=False)
                self._app.push_screen(Prompt(question, "Write", str(path)), chosen)
            else:
                names = " and ".join(str(each) for each, _ in made)
                self._app.notify(printable(f"Wrote {names}"), timeout=4, markup=False)

        self._app.push_screen(Prompt(question, "Write", suggestion), chosen)

    def settle(self, unsaved: Sequence[Document], then: Callable[[], object]) -> None:
        """Before these documents are closed."""
        if not unsaved:
            then()
            return

        def answered(answer: str | None) -> None:
            if answer:
                self.save(unsaved if answer == "Save" else (), then)

        names = ", ".join(document.path.name for document in unsaved[:_MOST_NAMES])
        more = f" and {len(unsaved) - _MOST_NAMES} more" if len(unsaved) > _MOST_NAMES else ""
        question = Question(f"There are unsaved changes in {names}{more}.", "Save", "Discard")
        self._app.push_screen(question, answered)

    def _ask_to_overwrite(
        self, question: str, document: Document, path: Path, then: Callable[[], object]
    ) -> None:
        def answered(answer: str | None) -> None:
            if answer == "Save elsewhere":
                self.save_as(document, then)
            elif answer and self._write(document, path, insist=True):
                then()

        self._app.push_screen(Question(question, "Save elsewhere", "Overwrite"), answered)

    def _write(self, document: Document, path: Path, insist: bool = False) -> bool:
        try:
            document.save(path, even_if_read_only=insist)
        except InputError as error:
            advice = f"{printable(str(error))}. To save it elsewhere: ctrl+p, Save as."
            self._app.notify(advice, severity="error", timeout=12, markup=False)
            return False
        self._app.notify(printable(f"Saved {path}"), timeout=2.5, markup=False)
        self._on_saved()
        return True


def _hazard(document: Document) -> str | None:
    if document.changed_on_disk():
        return f"Another program has changed {document.path} since it was opened."
    return f"{document.path} is read-only." if is_read_only(document.path) else None
