"""What the app keeps between runs: recent files, and unsaved work."""

import base64
import hashlib
import json
import os
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from platformdirs import user_state_path

from delvewright.core.errors import InputError
from delvewright.core.files import write_atomically
from delvewright.workspace.documents.document import Document
from delvewright.workspace.documents.sheet import DIALECT as SHEET
from delvewright.workspace.documents.sheet import SheetDocument
from delvewright.workspace.documents.vault import VaultDocument

FORMAT = 1
_MOST_RECENT = 12
_DAMAGE = (OSError, ValueError, KeyError, TypeError, RecursionError)


def _folder(*parts: str) -> Path:
    return user_state_path("delvewright", appauthor=False).joinpath(*parts)


def recent_files() -> list[Path]:
    with suppress(*_DAMAGE):
        listed = json.loads(_folder("recent.json").read_bytes())["paths"][:_MOST_RECENT]
        if isinstance(listed, list):
            return [path for path in map(Path, listed) if os.path.exists(path)]  # noqa: PTH110 (never raises)
    return []


def remember(paths: Iterable[Path]) -> None:
    """A convenience, so a failure is no reason to trouble the user."""
    with suppress(OSError, InputError):
        listed = dict.fromkeys([*(path.resolve() for path in paths), *recent_files()])
        _folder().mkdir(parents=True, exist_ok=True)
        text = json.dumps({"format": FORMAT, "paths": list(map(str, listed))[:_MOST_RECENT]})
        write_atomically(_folder("recent.json"), text.encode())


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


@dataclass(frozen=True)
class RecoveryFile:
    """Unsaved work of a run that ended without asking."""

    file: Path
    path: Path
    dialect: str | None
    """None for a constants file, and "sheet" for a sheet."""
    data: bytes
    began_from: str
    """The digest of the file as it was when it was opened."""
    is_example: bool

    def discard(self) -> None:
        with suppress(OSError):
            self.file.unlink()


def _try_lock(file: IO[bytes]) -> bool:
    """The system lets go of a lock when its process dies, however it dies."""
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


def leftovers() -> Iterator[RecoveryFile]:
    for run in sorted(_folder("recovery").glob("*/")):
        with suppress(OSError), (run / "lock").open("ab") as lock:
            if not _try_lock(lock):
                continue
            files = sorted(run.glob("*.json"))
            yield from filter(None, map(_read, files))
            if not files:
                (run / "lock").unlink()
                run.rmdir()


def _read(file: Path) -> RecoveryFile | None:
    """One that is damaged, or of a later format, is left where it is."""
    with suppress(*_DAMAGE):
        match json.loads(file.read_bytes()):
            case {
                "format": int(version),
                "path": str(path),
                "dialect": str() | None as dialect,
                "data": str(data),
                "beganFrom": str(began_from),
                "example": bool(is_example),
            } if version == FORMAT and b"\0" not in os.fsencode(path):
                work = base64.b64decode(data, validate=True)
                return RecoveryFile(file, Path(path), dialect, work, began_from, is_example)
    return None


class Recovery:
    """This run's copies of unsaved work."""

    def __init__(self) -> None:
        self.folder = _folder("recovery", secrets.token_hex(8))
        self._lock: IO[bytes] | None = None
        self._kept: dict[Document, tuple[Path, int]] = {}

    def keep(self, unsaved: Iterable[Document]) -> None:
        """Keeps these and no others. Raises InputError if it cannot."""
        wanted = list(unsaved)
        for document in [each for each in self._kept if each not in wanted]:
            with suppress(OSError):
                self._kept.pop(document)[0].unlink()
        for document in wanted:
            file, revision = self._kept.get(
                document, (self.folder / f"{secrets.token_hex(4)}.json", -1)
            )
            if revision != document.revision:
                self._open()
                write_atomically(file, _described(document))
                self._kept[document] = file, document.revision

    def _open(self) -> None:
        with suppress(OSError):  # The write that follows says what is wrong.
            if self._lock is None:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._lock = (self.folder / "lock").open("ab")
                _try_lock(self._lock)

    def close(self) -> None:
        if self._lock:
            self._lock.close()
            self._lock = None


def _described(document: Document) -> bytes:
    dialect = document.book.source.reader.full_name if isinstance(document, VaultDocument) else None
    dialect = SHEET if isinstance(document, SheetDocument) else dialect
    began_from = digest(b"" if document.is_untitled else document.saved_bytes())
    saved = {
        "format": FORMAT,
        "path": str(document.path.absolute()),
        "dialect": dialect,
        "beganFrom": "" if document.is_contested else began_from,
        "example": document.needs_new_path,
        "data": base64.b64encode(document.to_bytes()).decode(),
    }
    return json.dumps(saved).encode()
