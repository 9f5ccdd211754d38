"""Watches over open files: copies unsaved work aside, and notices other programs' changes."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from textual.app import App
from textual.notifications import SeverityLevel

from delvewright.core.errors import InputError
from delvewright.core.text import pluralise, printable
from delvewright.ui.widgets.dialogs import Question
from delvewright.workspace.documents.document import Document
from delvewright.workspace.documents.open_files import Desk
from delvewright.workspace.recovery import Recovery, RecoveryFile, leftovers

SECONDS_BETWEEN_ROUNDS = 0.5
_FEW_FILES, _ROUNDS_TO_SEE_ALL = 40, 4
"""Of a checkout's hundreds of files, each round looks at a share."""


class Keeper:
    def __init__(
        self, app: App[None], desk: Callable[[], Desk], on_change: Callable[[Document], None]
    ) -> None:
        self._app, self._desk, self._on_change = app, desk, on_change
        self._recovery, self._rounds = Recovery(), 0
        self._has_complained = self._has_left = False

    def _say(self, text: str, alarming: bool = False) -> None:
        severity: SeverityLevel = "error" if alarming else "information"
        self._app.notify(
            printable(text), severity=severity, timeout=10 if alarming else 4, markup=False
        )

    def make_round(self) -> None:
        if self._has_left:
            return
        self._copy_aside()
        documents, self._rounds = self._desk().documents, self._rounds + 1
        shares = _ROUNDS_TO_SEE_ALL if len(documents) > _FEW_FILES else 1
        for document in documents[self._rounds % shares :: shares]:
            if len(self._app.screen_stack) == 1 and document.has_just_changed_on_disk():
                self._changed_elsewhere(document)

    def _copy_aside(self) -> bool:
        try:
            self._recovery.keep(self._desk().unsaved)
        except InputError as error:
            if not self._has_complained:
                self._say(f"Unsaved work has no recovery copy. {error}", alarming=True)
            self._has_complained = True
            return False
        return True

    def _changed_elsewhere(self, document: Document) -> None:
        def answered(answer: str | None) -> None:
            if answer == "Reload":
                self._reload(document)

        if not document.is_dirty:
            self._reload(document)
            return
        question = (
            f"Another program has changed {document.path}, and you have unsaved changes."
            " Reload it (undo brings yours back), or keep yours (a save will ask again)?"
        )
        self._app.push_screen(Question(question, "Keep mine", "Reload"), answered)

    def _reload(self, document: Document) -> None:
        try:
            document.reload()
        except InputError as error:
            self._say(f"Changed by another program, and not reloaded: {error}", alarming=True)
        else:
            self._on_change(document)
            self._say(f"Reloaded {document.path.name}, which another program changed.")

    def greet(self) -> None:
        """Work on other files than those named is only mentioned."""
        desk, found = self._desk(), list(leftovers())
        own = [
            each
            for each in found
            if not desk.paths or (desk.document_at(each.path) and not each.is_example)
        ]
        if len(own) < len(found):
            count = pluralise(len(found) - len(own), "other file")
            self._say(f"Unsaved work on {count} can be recovered: ctrl+p, Recover.")
        self._offer(own)

    def offer_all(self) -> None:
        if not (found := list(leftovers())):
            self._say("There is no unsaved work to recover.")
        self._offer(found)

    def _offer(self, found: Sequence[RecoveryFile]) -> None:
        if found:
            question = f"Unsaved changes to {found[0].path} were left when delvewright last ended."
            self._app.push_screen(
                Question(question, "Recover", "Discard"), partial(self._answered, found)
            )

    def _answered(self, found: Sequence[RecoveryFile], answer: str | None) -> None:
        if answer == "Discard" or (answer == "Recover" and self._recover(found[0])):
            found[0].discard()
        if answer:
            self._offer(found[1:])

    def _recover(self, leftover: RecoveryFile) -> bool:
        try:
            document = self._desk().recover(leftover)
        except InputError as error:
            self._say(f"{error}. The work stays in {leftover.file}", alarming=True)
            return False
        self._on_change(document)
        return self._copy_aside()

    def leave(self) -> None:
        """The user has saved or discarded everything."""
        self._has_left = True
        self._recovery.keep([])
        self._recovery.close()

    def last_words(self) -> Iterator[str]:
        try:
            self._recovery.keep(unsaved := self._desk().unsaved)
        except InputError as error:
            yield f"your unsaved changes could not be kept: {error}"
        else:
            yield from (
                f"{each.path}: open it again to recover your unsaved changes" for each in unsaved
            )
