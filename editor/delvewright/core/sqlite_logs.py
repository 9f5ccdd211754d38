"""Reads an SQLite database together with the logs that lie beside it.

A write-ahead log holds committed changes that the main file lacks. A hot journal holds what undoes
a change that the main file has only in part. SQLite applies both by writing, so it gets copies.
"""

import os
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path

from delvewright.core import limits
from delvewright.core.errors import InputError

MAGIC = b"SQLite format 3\0"
_JOURNAL_MAGIC = bytes.fromhex("d9d505f920a163d7")
_MAGIC_OF_LOG = {"-wal": bytes.fromhex("377f06"), "-journal": _JOURNAL_MAGIC}
_MOST_TRIES = 5


def logs_of(path: Path) -> dict[str, Path]:
    """Return the logs that SQLite would apply to a database at this path, by their suffixes."""
    beside = {suffix: Path(os.path.realpath(path) + suffix) for suffix in _MAGIC_OF_LOG}
    return {suffix: log for suffix, log in beside.items() if _begins(log, _MAGIC_OF_LOG[suffix])}


def _begins(path: Path, magic: bytes) -> bool:
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        return False
    try:
        with path.open("rb") as file:
            return file.read(len(magic)) == magic
    except OSError:
        return True  # Reading it will say why it cannot be read.


def read_with_logs(path: Path, read: Callable[[Path], bytes]) -> bytes:
    """Return the one file that a database and its logs come to. Raises InputError."""
    for _ in range(_MOST_TRIES):
        data = read(path)
        logs = {suffix: read(log) for suffix, log in logs_of(path).items()}
        if read(path) == data:  # Or else a running game has moved a log into it meanwhile.
            return _with_logs_applied(data, logs, path) if logs else data
    raise InputError("keeps changing as it is read: close the program that is writing it", path)


def _with_logs_applied(data: bytes, logs: Mapping[str, bytes], path: Path) -> bytes:
    import sqlite3  # These are slow to load.
    from tempfile import TemporaryDirectory

    # Such a journal names a file elsewhere, which SQLite would go on to delete.
    if logs.get("-journal", b"").endswith(_JOURNAL_MAGIC):
        cause = "was left amid a change to several databases: open it once with its own program"
        raise InputError(cause, path)
    try:
        with TemporaryDirectory() as folder:
            for suffix, content in {"": data, **logs}.items():
                Path(folder, f"copy{suffix}").write_bytes(content)
            with closing(sqlite3.connect(Path(folder, "copy"))) as database:
                [pages] = database.execute("PRAGMA page_count").fetchone()
                [page_size] = database.execute("PRAGMA page_size").fetchone()
                if pages * page_size > limits.FILE_MEGABYTES.most * 2**20:
                    raise InputError(limits.FILE_MEGABYTES.exceeded(), path)
                return database.serialize()
    except (sqlite3.Error, OSError, UnicodeError) as error:
        names = " and ".join(path.name + suffix for suffix in logs)
        raise InputError(f"cannot be read together with {names}: {error}", path) from None
