"""Keeps copies of unsaved work, and finds those that earlier runs left."""

import base64
import hashlib
import json
import os
import secrets
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from delvewright.core.files import write_atomically
from delvewright.core.state_folder import state_path
from delvewright.workspace.documents.document import Document
from delvewright.workspace.user_state import DAMAGE

_RECOVERY_FORMAT = 1


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class RecoveryFile(NamedTuple):
    """The unsaved work on one document."""

    file: Path
    path: Path
    format_name: str | None
    """A vault file's dialect, "sheet" for a sheet, and None for a constants file."""
    data: bytes
    began_from: str
    """The digest of the file as it was when it was opened."""
    is_example: bool
    drafts: Sequence[Any] = ()

    def discard(self) -> None:
        with suppress(OSError):
            self.file.unlink()


def _try_lock(file: IO[bytes]) -> bool:
    """Lock a file if nobody has. The system unlocks it when the process dies, however it dies."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return False
    return True


def recovery_files() -> Iterator[RecoveryFile]:
    """Yield the unsaved work of every run that has ended."""
    for run in sorted(state_path("recovery").glob("*/")):
        with suppress(OSError), (run / "lock").open("ab") as lock:
            if not _try_lock(lock):
                continue
            files = sorted(run.glob("*.json"))
            yield from filter(None, map(_read, files))
            if not files:
                (run / "lock").unlink()
                run.rmdir()


def _read(file: Path) -> RecoveryFile | None:
    """Read a recovery file. One that is damaged, or of a later format, is left where it is."""
    with suppress(*DAMAGE):
        match saved := json.loads(file.read_bytes()):
            case {
                "format": int(version),
                "path": str(path),
                "dialect": str() | None as format_name,
                "data": str(data),
                "beganFrom": str(began_from),
                "example": bool(is_example),
            } if version == _RECOVERY_FORMAT and b"\0" not in os.fsencode(path):
                work = base64.b64decode(data, validate=True)
                drafts = saved.get("drafts") if isinstance(saved.get("drafts"), list) else []
                return RecoveryFile(
                    file, Path(path), format_name, work, began_from, is_example, drafts
                )
    return None


def _encode(document: Document[Any]) -> bytes:
    began_from = digest(b"" if document.is_untitled else document.saved_bytes())
    saved = {
        "format": _RECOVERY_FORMAT,
        "path": str(document.path.absolute()),
        "dialect": document.format_name,
        "beganFrom": "" if document.is_contested else began_from,
        "example": document.needs_new_path,
        "drafts": document.stored_drafts(),
        "data": base64.b64encode(document.to_bytes()).decode(),
    }
    return json.dumps(saved).encode()


class Autosave:
    """Writes this run's recovery files, in a folder that it keeps locked while it runs."""

    def __init__(self) -> None:
        self._folder = state_path("recovery", secrets.token_hex(8))
        self._lock: IO[bytes] | None = None
        self._copies: dict[Document[Any], tuple[Path, object]] = {}
        """The recovery file of each document, and the state that it holds."""

    def keep(self, unsaved: Sequence[Document[Any]]) -> None:
        """Keep copies of these documents and of no others. Raises InputError if it cannot."""
        for document in self._copies.keys() - unsaved:
            with suppress(OSError):
                self._copies.pop(document)[0].unlink()
        for document in unsaved:
            new_file = self._folder / f"{secrets.token_hex(4)}.json"
            file, state = self._copies.get(document, (new_file, None))
            if state is not document.state:
                self._lock_folder()
                write_atomically(file, _encode(document))
                self._copies[document] = file, document.state

    def _lock_folder(self) -> None:
        with suppress(OSError):  # The write that follows says what is wrong.
            if self._lock is None:
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._lock = (self._folder / "lock").open("ab")
                _try_lock(self._lock)

    def close(self) -> None:
        if self._lock:
            self._lock.close()
            self._lock = None
