"""Notices what other programs do to the files that the open dungeon depends on."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from typing import Any

from delvewright.core import sqlite_logs
from delvewright.core.errors import InputError
from delvewright.core.files import Stamp, read_bytes, stamp_of
from delvewright.workspace.documents.constants import ConstantsDocument
from delvewright.workspace.documents.document import Document, names_of
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.documents.vault import VaultDocument
from delvewright.workspace.editors.vault_editor import VaultEditor
from delvewright.workspace.events import EventBus, FileConflict

_FEW_FILES = 40
_POLLS_TO_SEE_ALL = 4
"""Of a checkout's hundreds of files, each poll looks at a share."""


class FileWatcher:
    """Reloads what has changed, and counts what is gone as unsaved. It says each thing once."""

    def __init__(
        self, files: OpenFiles, editor: VaultEditor, events: EventBus, follow: Callable[[], object]
    ) -> None:
        """`follow` brings the floor and the panes up to the files."""
        self._files = files
        self._editor = editor
        self._events = events
        self._follow = follow
        self._polls = cycle(range(_POLLS_TO_SEE_ALL))
        self._stamps: dict[Document[Any], list[Stamp | None]] = {}
        self._absent: list[Document[Any]] = []
        """Those whose files the last poll did not find. An editor may be replacing them."""

    @property
    def _watched(self) -> list[Document[Any]]:
        return [each for each in self._files.documents if each.has_own_file]

    def poll(self) -> None:
        self._report_missing(self._absent)
        documents = self._watched
        if len(documents) > _FEW_FILES:
            documents = documents[next(self._polls) :: _POLLS_TO_SEE_ALL]
        stamps = {each: _stamps_of(each) for each in documents}
        self._absent = [each for each in documents if not stamps[each][0]]
        changed = []
        for document in documents:
            if document in self._absent or not self._has_changed(document, stamps[document]):
                continue
            if document.is_dirty:
                self._events.publish(FileConflict(document))
                break  # One question at a time. The next poll finds the others.
            changed.append(document)
        self.reload(changed)
        self._follow_paths()

    def find_missing(self) -> None:
        """Count every file that is gone as unsaved now, since the user is saving or leaving."""
        self._report_missing(self._watched)

    def _report_missing(self, documents: Sequence[Document[Any]]) -> None:
        gone = [each for each in documents if each.is_on_disk and not stamp_of(each.path)]
        if not gone:
            return
        for document in gone:
            document.mark_missing()
        self._follow()
        if len(gone) > 1:
            text = f"{names_of(gone)} were deleted or renamed. ctrl+s writes them back."
        elif new_path := self._new_name_of(gone[0]):
            text = f"{gone[0].name} was renamed to {new_path.name}. ctrl+s writes it back."
        else:
            text = f"{gone[0].name} was deleted or renamed. ctrl+s writes it back."
        self._events.notify(text, "warning")

    def _new_name_of(self, document: Document[Any]) -> Path | None:
        """Find the file under another name in its folder."""
        with suppress(OSError):
            if stamp := self._stamps.get(document, [None])[0]:
                beside = document.path.parent.iterdir()
                return next((path for path in beside if stamp_of(path) == stamp), None)
        return None

    def _has_changed(self, document: Document[Any], stamps: list[Stamp | None]) -> bool:
        """Tell whether its file has come to differ from what was read, or is worth another try."""
        if document.is_missing:
            document.mark_found()
            self._stamps.pop(document, None)
            self._follow()
        if stamps == self._stamps.get(document):  # That is quicker than reading it.
            # A sheet and its bestiary are read together, so the other one may have been mended.
            is_retried = not isinstance(document, VaultDocument) and not document.is_dirty
            return is_retried and document.read_error is not None
        self._stamps[document] = stamps
        if document.is_contested and document.is_dirty:
            return False
        try:
            if read_bytes(document.path) != document.saved_bytes():
                return True
        except InputError:
            return not document.is_dirty
        if document.read_error:
            document.read_error = None
            self._follow()
        return False

    def reload(self, documents: Sequence[Document[Any]]) -> None:
        """Take on what another program has written to the files, and say so."""
        shown = self._editor.ref
        name = shown.vault.name
        reloaded = list(filter(self._try_to_reload, documents))
        if not reloaded:
            return
        self._follow()
        text = f"Reloaded {names_of(reloaded)}, which another program changed."
        errors = [each.errors for each in reloaded if isinstance(each, ConstantsDocument)]
        if not shown.exists:
            self._events.notify(f"{text} It no longer holds {name}.", "warning")
        elif bad := next(filter(None, errors), None):
            self._events.notify(f"{text} Line {bad[0].line} is bad: {bad[0].message}", "warning")
        else:
            self._events.notify(text)

    def _try_to_reload(self, document: Document[Any]) -> bool:
        try:
            document.reload()
        except InputError as error:
            if stamp_of(document.path) and str(error) != str(document.read_error):
                document.read_error = error
                self._follow()
                self._events.notify(
                    f"Changed by another program, and not reloaded: {error}", "error"
                )
            return False
        return True

    def _follow_paths(self) -> None:
        """Open the files that have come into a folder, or that the sheet was waiting for."""
        before = set(self._files.documents)
        if self._files.poll_paths():
            self._follow()
        if opened := [each for each in self._files.documents if each not in before]:
            self._events.notify(f"Opened {names_of(opened)}, which another program added.")


def _stamps_of(document: Document[Any]) -> list[Stamp | None]:
    """Stamp its file. A game that has a database open writes only to the logs beside it."""
    is_binary = isinstance(document, VaultDocument) and document.book.source.image
    logs = sqlite_logs.logs_of(document.path).values() if is_binary else ()
    return [stamp_of(path) for path in (document.path, *logs)]
