"""Reads files and writes them atomically. Every failure is an InputError."""

import contextlib
import os
import stat
from itertools import count
from pathlib import Path

from delvewright.core import limits
from delvewright.core.errors import InputError

MAX_FILE_BYTES = limits.FILE_MEGABYTES.most * 2**20


def read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError("no such file", path) from None
    except IsADirectoryError:
        raise InputError("is a folder, where a file is needed", path) from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read: {_describe(error)}", path) from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(limits.FILE_MEGABYTES.exceeded(), path)
    return data


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on a name that is too long)


def expand_home(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (Path.expanduser raises on ~nobody)


def is_read_only(path: Path) -> bool:
    try:
        return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))
    except (OSError, ValueError):
        return False


def write_atomically(path: Path, data: bytes, *, even_if_read_only: bool = False) -> None:
    """Write so that the old file or the new is left, never a part. Keep permissions and links."""
    # A rename needs no permission to write the file itself, so check for that here.
    if is_read_only(path) and not even_if_read_only:
        raise InputError("cannot be saved: it is read-only", path)
    try:
        _replace(Path(os.path.realpath(path)), data)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be saved: {_describe(error)}", path) from None


def write_with_backup(path: Path, data: bytes) -> Path | None:
    """Write a file, and keep different old contents as `name.~1~` and so on. Return that path."""
    backup = None
    is_replaceable = os.path.isfile(path) and not is_read_only(path)  # noqa: PTH113
    if is_replaceable and (old := read_bytes(path)) not in (b"", data):
        names = (path.with_name(f"{path.name}.~{number}~") for number in count(1))
        backup = next(name for name in names if not os.path.lexists(name))
        write_atomically(backup, old)
    write_atomically(path, data)
    return backup


def _replace(target: Path, data: bytes) -> None:
    old = target.stat() if target.exists() else None
    if old and not stat.S_ISREG(old.st_mode):
        raise OSError("it is not an ordinary file")
    temporary = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            if old:
                # Only root may give a file away, and Windows has no chown.
                with contextlib.suppress(OSError, AttributeError):
                    os.chown(temporary, old.st_uid, old.st_gid)
                temporary.chmod(stat.S_IMODE(old.st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def _describe(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error).lower()
