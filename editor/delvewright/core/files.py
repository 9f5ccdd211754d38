"""Reads files and writes them atomically. Every failure is an InputError."""

import contextlib
import os
import stat
from pathlib import Path
from typing import NamedTuple

from delvewright.core import limits, sqlite_logs
from delvewright.core.errors import InputError

MAX_FILE_BYTES = limits.FILE_MEGABYTES.most * 2**20


def read_bytes(path: Path) -> bytes:
    """Return a file's contents. Those of an SQLite database include what its logs hold."""
    data = _read_alone(path)
    if data.startswith(sqlite_logs.MAGIC) and sqlite_logs.logs_of(path):
        return sqlite_logs.read_with_logs(path, _read_alone)
    return data


def _read_alone(path: Path) -> bytes:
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


class Stamp(NamedTuple):
    """What tells quickly that a file has changed. A rename keeps it."""

    time: int
    size: int
    inode: int
    mode: int


def stamp_of(path: Path) -> Stamp | None:
    """Return a file's stamp, or None if it is not there."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return Stamp(status.st_mtime_ns, status.st_size, status.st_ino, status.st_mode)


def is_same_path(first: Path | None, second: Path | None) -> bool:
    """Tell whether two paths lead to one place, where there need be no file."""
    if first is None or second is None:
        return first is second
    return os.path.realpath(first) == os.path.realpath(second)


def is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises on a name that is too long)


def expand_home(typed: str) -> Path:
    return Path(os.path.expanduser(typed))  # noqa: PTH111 (Path.expanduser raises on ~nobody)


def is_read_only(path: Path) -> bool:
    try:
        return not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))
    except (OSError, ValueError):
        return False


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be made: {_describe(error)}", path) from None


def write_atomically(path: Path, data: bytes, *, even_if_read_only: bool = False) -> None:
    """Write so that the old text or the new is left whole. Keep permissions and links."""
    # A rename needs no permission to write the file itself, so check for that here.
    if is_read_only(path) and not even_if_read_only:
        raise InputError("cannot be saved: it is read-only", path)
    try:
        _replace(Path(os.path.realpath(path)), data)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be saved: {_describe(error)}", path) from None


def _replace(target: Path, data: bytes) -> None:
    old = target.stat() if target.exists() else None
    if old and not stat.S_ISREG(old.st_mode):
        raise OSError("it is not an ordinary file")
    if logs := " and ".join(sqlite_logs.logs_of(target)):
        raise OSError(f"the {logs} file beside it would override what is saved")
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
        if old and old.st_nlink > 1:
            _write_through_links(target, data, temporary)
        else:
            temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def _write_through_links(target: Path, data: bytes, temporary: Path) -> None:
    """Write into a file that has several names, which a rename would part from each other.

    The temporary file has shown that there is room. It stays if the file is left half written.
    """
    with contextlib.ExitStack() as stack:
        if is_read_only(target):
            mode = stat.S_IMODE(target.stat().st_mode)
            target.chmod(mode | stat.S_IWUSR)
            stack.callback(target.chmod, mode)
        temporary.chmod(temporary.stat().st_mode | stat.S_IWUSR)  # Or Windows would not delete it.
        file = stack.enter_context(target.open("r+b"))
        try:
            file.write(data)
            file.truncate()
            file.flush()
            os.fsync(file.fileno())
        except OSError as error:
            whole = temporary.replace(temporary.with_suffix(".whole"))
            raise OSError(f"{_describe(error)}; the whole text is in {whole.name}") from None


def _describe(error: Exception) -> str:
    cause = str(getattr(error, "strerror", None) or error)
    return cause[:1].lower() + cause[1:]


def path_from(folder: Path, path: Path) -> str:
    """Spell a path as a file in that folder names it: relative, if it is near."""
    try:
        relative = Path(os.path.relpath(path.resolve(), folder.resolve()))
    except ValueError:  # It is on another drive.
        return path.resolve().as_posix()
    return (path.resolve() if relative.parts.count("..") > 1 else relative).as_posix()
