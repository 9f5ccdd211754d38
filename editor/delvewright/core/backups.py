"""Writes outputs, and keeps a copy of each file that they replace.

Content cannot tell an export from a user's work: a floor as text is also a plain grid, and a Tiled
map may have been edited in Tiled. So the fingerprints of recent exports are kept in the state
folder, and any other file is taken for the user's. If that list is lost, the cost is a spare copy.
"""

import hashlib
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from delvewright.core.errors import InputError, Problem
from delvewright.core.files import read_bytes, write_atomically
from delvewright.core.state_folder import state_path

_EXPORTS = "exports.txt"
_MOST_EXPORTS = 2000


class WrittenFile(NamedTuple):
    path: Path
    backup: Path | None = None
    """Where the file that it replaced is kept."""


def backup_notes(files: Iterable[WrittenFile]) -> list[str]:
    return [f"the earlier {path} is kept as {backup}" for path, backup in files if backup]


def write_files(files: Iterable[tuple[Path, bytes]], is_export: bool = False) -> list[WrittenFile]:
    """Write each file as `write_file` does. If one fails, the error names the copies so far."""
    written: list[WrittenFile] = []
    try:
        for path, data in files:
            written.append(write_file(path, data, is_export))
    except InputError as error:
        raise InputError(*error.problems, *map(Problem, backup_notes(written))) from None
    return written


def write_file(
    path: Path, data: bytes, is_export: bool = False, *, even_if_read_only: bool = False
) -> WrittenFile:
    """Write a file, and keep what it replaces as `name.~1~` or the next free number.

    An export, which can be made again, is later replaced with no copy, unless it has been changed.
    """
    backup = None
    is_new_backup = False
    try:
        if old := _digest_if_worth_keeping(path, data):
            backup = _backup_path(path, old)
            is_new_backup = not os.path.lexists(backup)
            if is_new_backup:
                _copy(path, backup)
    except OSError as error:
        cause = f"is not replaced, since no copy of it could be kept: {error.strerror or error}"
        raise InputError(cause, path) from None
    try:
        write_atomically(path, data, even_if_read_only=even_if_read_only)
    except InputError:
        if backup and is_new_backup:
            with suppress(OSError):
                backup.chmod(0o600)  # Windows deletes no read-only file.
            with suppress(OSError):
                backup.unlink()
        raise
    if is_export:
        _remember_export(_fingerprint(path, hashlib.sha256(data).digest()))
    return WrittenFile(path, backup)


def _digest_if_worth_keeping(path: Path, new: bytes) -> bytes | None:
    """Return the digest of the file, unless replacing it would lose nothing."""
    if not os.path.isfile(path) or not path.stat().st_size:  # noqa: PTH113
        return None
    old = _digest_of(path)
    if old == hashlib.sha256(new).digest() or _fingerprint(path, old) in _recent_exports():
        return None
    return old


def _backup_path(path: Path, digest: bytes) -> Path:
    """Return the first name that is free, or that holds these contents already."""
    names = (path.with_name(f"{path.name}.~{number}~") for number in count(1))
    return next(name for name in names if not os.path.lexists(name) or _holds(name, digest))


def _holds(path: Path, digest: bytes) -> bool:
    # A link may lead to the very file that is about to be replaced.
    with suppress(OSError):
        is_separate = not path.is_symlink() and path.stat().st_nlink == 1
        return is_separate and path.is_file() and _digest_of(path) == digest
    return False


def _copy(path: Path, backup: Path) -> None:
    """Copy a file with its time and permissions, and see that the copy reaches the disk."""
    with path.open("rb") as old, backup.open("xb") as copy:
        try:
            shutil.copyfileobj(old, copy)
            copy.flush()
            os.fsync(copy.fileno())
        except OSError:
            with suppress(OSError):
                copy.close()
            backup.unlink()
            raise
    with suppress(OSError):  # Some file systems have no permissions.
        shutil.copystat(path, backup)


def _digest_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _fingerprint(path: Path, digest: bytes) -> bytes:
    return hashlib.sha256(digest + os.fsencode(os.path.realpath(path))).hexdigest().encode()


def _recent_exports() -> list[bytes]:
    with suppress(InputError):
        return read_bytes(state_path(_EXPORTS)).split()
    return []


def _remember_export(fingerprint: bytes) -> None:
    others = [known for known in _recent_exports() if known != fingerprint]
    with suppress(InputError, OSError):
        state_path().mkdir(parents=True, exist_ok=True)
        write_atomically(state_path(_EXPORTS), b"\n".join([*others[-_MOST_EXPORTS:], fingerprint]))
