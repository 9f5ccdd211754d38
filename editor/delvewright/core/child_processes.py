"""Keeps the helper processes that answer requests, for use from any thread and after a fork."""

import atexit
import os
import signal
import subprocess
import sys
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import IO

_MOST_IDLE = 8
_CLEAN_UP = """
import contextlib, os, shutil, signal, sys
sys.stdin.read()
with contextlib.suppress(OSError):
    os.kill(int(sys.argv[1]), getattr(signal, "SIGKILL", signal.SIGTERM))
shutil.rmtree(sys.argv[2], ignore_errors=True)
"""


class Child(Popen[bytes]):
    """A process with pipes to its input and its output. It never outlives this one's exit."""

    stdin: IO[bytes]
    stdout: IO[bytes]

    def __init__(
        self,
        command: Sequence[str],
        folder: Path | None = None,
        errors: IO[bytes] | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        # Its own session spares it ctrl+c, and lets its own children be killed with it.
        super().__init__(
            command,
            cwd=folder,
            env=environment,
            stdin=PIPE,
            stdout=PIPE,
            stderr=errors or DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # Windows' session.
        )
        _all.add(self)

    def kill(self) -> None:
        if sys.platform != "win32" and self.returncode is None:
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        super().kill()

    def close(self) -> None:
        self.kill()
        self.wait()
        _all.discard(self)
        for pipe in (self.stdin, self.stdout):
            with suppress(OSError):
                pipe.close()

    def rest(self, kind: Hashable) -> None:
        """Wait for the next request of this kind. The one that has waited longest may be closed."""
        _idle.append((kind, self))
        with suppress(IndexError):
            if len(_idle) > _MOST_IDLE:
                _idle.pop(0)[1].close()


_all: set[Child] = set()
_idle: list[tuple[Hashable, Child]] = []
_disowned: list[Child] = []
"""These stay open: closing a pipe waits for a lock that a thread of the parent may have held."""


def take_idle(kind: Hashable) -> Child | None:
    """Give the caller a resting child to itself, so that a slow request holds up no other."""
    for entry in reversed(_idle[:]):
        if entry[0] == kind:
            with suppress(ValueError):  # Another thread has taken it.
                _idle.remove(entry)
                if entry[1].poll() is None:
                    return entry[1]
                entry[1].close()
    return None


@contextmanager
def cleaned_up_after_us(process_id: int, folder: Path) -> Iterator[None]:
    """Have another program killed, and its temporary folder removed, if this one is killed.

    A helper waits for the end of its input, which comes however this process ends.
    """
    helper = Child([sys.executable, "-I", "-S", "-c", _CLEAN_UP, str(process_id), str(folder)])
    try:
        yield
    finally:
        helper.close()


@atexit.register
def kill_all() -> None:
    for child in list(_all):
        child.kill()
        child.wait()


def _after_fork() -> None:
    """Drop the child's copies of the pipes, which would keep the parent's children alive."""
    for child in _all:
        for pipe in (child.stdin, child.stdout):
            with Path(os.devnull).open("r+b", buffering=0) as nowhere, suppress(ValueError):
                os.dup2(nowhere.fileno(), pipe.fileno(), inheritable=False)
    _disowned.extend(_all)
    _all.clear()
    _idle.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
