"""Keeps copies of unsaved work, and finds those that earlier runs left.

Each run has a folder of recovery files, with a lock in it that the run holds until it ends.
"""

import base64
import hashlib
import json
import os
import secrets
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from delvewright.core.errors import InputError, Problem, format_error
from delvewright.core.files import is_same_path, write_atomically
from delvewright.core.state_folder import state_path
from delvewright.core.text import check_encoding
from delvewright.workspace.documents.document import Document
from delvewright.workspace.user_state import DAMAGE

_FORMAT = 1
_LOCK = "lock"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class RecoveryFile(NamedTuple):
    """The unsaved work on one document."""

    file: Path
    path: Path
    format_name: str | None
    """The `format_name` of its document."""
    data: bytes
    began_from: str
    """The digest of the file as it was when it was opened."""
    is_example: bool
    drafts: Sequence[Any] = ()
    encoding: str | None = None
    sheet: Path | None = None
    """The user's own sheet that was being played, if any."""
    time: float = 0
    """When the work was last changed."""

    @property
    def when(self) -> str:
        return time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(self.time))

    def belongs_to(self, path: Path) -> bool:
        """Tell whether it is work on that file, in that folder, or for that sheet."""
        is_within = Path(os.path.realpath(self.path)).is_relative_to(os.path.realpath(path))
        return is_within or is_same_path(self.sheet, path)

    def discard(self) -> None:
        with suppress(OSError):
            self.file.unlink()
        _remove_if_empty(self.file.parent)


class WaitingWork(NamedTuple):
    copies: list[RecoveryFile]
    """The newest comes first."""
    damaged: list[Problem]
    """Why each other recovery file cannot be read. It is left where it is."""


def waiting_work() -> WaitingWork:
    """Find the unsaved work of every run that has ended."""
    work = WaitingWork([], [])
    for file in _files_of_ended_runs():
        try:
            work.copies.append(_read(file))
        except InputError as error:
            work.damaged.extend(error.problems)
    work.copies.sort(key=lambda copy: copy.time, reverse=True)
    return work


def recovery_files() -> list[RecoveryFile]:
    return waiting_work().copies


def _files_of_ended_runs() -> Iterator[Path]:
    for run in _entries(state_path("recovery")):
        if not _is_running(run):
            _remove_if_empty(run)
            yield from (file for file in _entries(run) if file.suffix == ".json")


def _entries(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(folder.iterdir())
    return []


def _is_running(run: Path) -> bool:
    with suppress(OSError), (run / _LOCK).open("rb") as lock:
        return not _try_lock(lock)
    return False


def _try_lock(file: IO[bytes]) -> bool:
    """Lock a file if nobody has. The system unlocks it when the process dies, however it dies."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:  # A file system that has no locks must not hide the work.
        is_taken = isinstance(error, BlockingIOError | PermissionError) or sys.platform == "win32"
        return not is_taken
    return True


def _remove_if_empty(run: Path) -> None:
    """Remove an ended run's folder if it holds no work. On Windows, its lock must be closed."""
    entries = _entries(run)
    if all(entry.name == _LOCK or entry.suffix == ".tmp" for entry in entries):
        with suppress(OSError):
            for entry in entries:
                entry.unlink()
            run.rmdir()
            state_path("recovery").rmdir()


def _read(file: Path) -> RecoveryFile:
    """Read a recovery file. Raises InputError if it is damaged, or of a later format."""
    cause = "is a damaged recovery file"
    with suppress(*DAMAGE):
        match saved := json.loads(file.read_bytes()):
            case {"format": int(version)} if version > _FORMAT:
                cause = "is a recovery file of a later version of delvewright"
            case {
                "format": int(),
                "path": str(path),
                "dialect": str() | None as format_name,
                "data": str(data),
                "beganFrom": str(began_from),
                "example": bool(is_example),
            }:
                work = base64.b64decode(data, validate=True)
                drafts = saved.get("drafts")
                return RecoveryFile(
                    *(file, _path(path), format_name, work, began_from, is_example),
                    drafts=drafts if isinstance(drafts, list) else [],
                    encoding=check_encoding(saved.get("encoding")),
                    sheet=_path(saved["sheet"]) if saved.get("sheet") else None,
                    time=file.stat().st_mtime,
                )
    raise InputError(cause, file)


def _path(text: str) -> Path:
    if b"\0" in os.fsencode(text) or not Path(text).name:
        raise ValueError(text)
    return Path(text)


def _encode(document: Document[Any], sheet: Path | None) -> bytes:
    # No digest is empty, so a save of this work will ask before it replaces the file.
    overrules_file = document.is_contested or document.has_undone_a_reload
    saved = {
        "format": _FORMAT,
        "path": str(document.path.absolute()),
        "dialect": document.format_name,
        "beganFrom": "" if overrules_file else digest(document.began_from()),
        "example": document.needs_new_path,
        "encoding": document.encoding,
        "sheet": str(sheet.absolute()) if sheet else None,
        "drafts": document.stored_drafts(),
        "data": base64.b64encode(document.recovery_bytes()).decode(),
    }
    return json.dumps(saved).encode()


def _new_folder() -> Path:
    return state_path("recovery", secrets.token_hex(8))


class _Copy(NamedTuple):
    file: Path
    state: object
    saved_state: object

    def is_of(self, document: Document[Any]) -> bool:
        is_current = self.state is document.state and self.saved_state is document.saved_state
        return is_current and os.path.lexists(self.file)


class Autosave:
    """Writes this run's recovery files."""

    def __init__(self) -> None:
        self._folder = _new_folder()
        self._lock: IO[bytes] | None = None
        self._copies: dict[Document[Any], _Copy] = {}

    def keep(self, unsaved: Sequence[Document[Any]], sheet: Path | None = None) -> None:
        """Keep copies of these documents and of no others. Raises InputError for any it cannot."""
        for document in self._copies.keys() - unsaved:
            with suppress(OSError):
                self._copies.pop(document).file.unlink()
        problems = []
        for document in unsaved:
            try:
                if not self.holds(document):
                    self._write(document, sheet)
            except Exception as error:  # Whatever it is, the other documents still get copies.
                problems.append(Problem(format_error(error), document.name))
        if not self._copies:
            self.close()
        if problems:
            raise InputError(*problems)

    def holds(self, document: Document[Any]) -> bool:
        """Tell whether it has a copy of the document as that is now."""
        return document in self._copies and self._copies[document].is_of(document)

    def _write(self, document: Document[Any], sheet: Path | None) -> None:
        earlier = self._copies.get(document)
        file = earlier.file if earlier else self._folder / f"{secrets.token_hex(4)}.json"
        self._lock_folder()
        write_atomically(file, _encode(document, sheet))
        self._copies[document] = _Copy(file, document.state, document.saved_state)

    def _lock_folder(self) -> None:
        if self._lock and os.path.lexists(self._folder / _LOCK):
            return
        self.close()
        with suppress(OSError):  # The write that follows says what is wrong.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = (self._folder / _LOCK).open("ab")
            _try_lock(self._lock)

    def time_of(self, document: Document[Any]) -> float:
        """Return when a document's unsaved work was last changed."""
        with suppress(OSError):
            if self.holds(document):
                return self._copies[document].file.stat().st_mtime
        return time.time()

    def take_over(self, recovered: RecoveryFile, document: Document[Any]) -> None:
        """Drop an earlier run's copy if this run has its own, which keeps the work's true time."""
        if self.holds(document):
            with suppress(OSError):
                os.utime(self._copies[document].file, (recovered.time, recovered.time))
        if self.holds(document) or not document.is_dirty:
            recovered.discard()

    def set_aside(self, document: Document[Any]) -> None:
        """Leave a document's copy to be recovered, as if its run had ended."""
        with suppress(OSError):
            if copy := self._copies.pop(document, None):
                folder = _new_folder()
                folder.mkdir(mode=0o700)
                copy.file.rename(folder / copy.file.name)

    def close(self) -> None:
        if self._lock:
            self._lock.close()
            self._lock = None
            _remove_if_empty(self._folder)
