"""Starts, asks and kills the processes that hold Lua, from any thread and after a fork."""

import atexit
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import IO

from delvewright.vault.dialects.crawl.places import BRANCHES

CAPS = {
    "instructions": 10_000_000,
    "memory": 64 << 20,
    "seconds": 1,
    "records": 2_000,
    "text": 8_000,
    "trace": 400_000,
}
"""These bound one run of one map. The last three bound what it hands back to be rolled."""
REASONS = {
    "instructions": f"it passed the cap of {CAPS['instructions']:,} instructions",
    "memory": f"it passed the cap of {CAPS['memory'] >> 20} MB of memory",
    "time": f"it passed the cap of {CAPS['seconds']} s of time",
    "output": "it passed the cap on the number and length of its directives",
}
_TIMEOUT = 20
"""Seconds on the clock, for systems on which a process cannot time itself."""


class Halted(Exception):
    """The process gave no answer. Its arguments are "cap" or "unsupported", and the reason."""


class _Worker(Popen[bytes]):
    stdin: IO[bytes]
    stdout: IO[bytes]

    def __init__(self) -> None:
        # -P, or a file beside the script could pose as a module. Its own session spares it ctrl+c.
        script = Path(__file__).with_name("worker.py")
        branches = [branch._asdict() for branch in BRANCHES]
        command = [sys.executable, "-P", str(script), json.dumps(CAPS), json.dumps(branches)]
        super().__init__(
            command,
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),  # Windows' session.
        )
        _all.add(self)

    def ask(self, request: Mapping[str, object]) -> list[str] | None:
        deadline = time.monotonic() + _TIMEOUT
        timer = threading.Timer(_TIMEOUT, self.kill)
        timer.daemon = True
        timer.start()
        try:
            self.stdin.write(json.dumps(request).encode() + b"\n")
            self.stdin.flush()
            answer: list[str] | None = json.loads(self.stdout.readline())
        except (OSError, ValueError):
            status = self.wait()
            if time.monotonic() >= deadline or -status == getattr(signal, "SIGPROF", None):
                raise Halted("cap", REASONS["time"]) from None
            reason = f"its process ended with status {status}; is lupa installed?"
            raise Halted("unsupported", reason) from None
        finally:
            timer.cancel()
        return answer

    def close(self) -> None:
        self.kill()
        self.wait()
        _all.discard(self)
        for pipe in (self.stdin, self.stdout):
            with suppress(OSError):
                pipe.close()


_all: set[_Worker] = set()
_idle: list[_Worker] = []
_disowned: list[_Worker] = []
"""These stay open: closing a pipe waits for a lock that a thread of the parent may have held."""


def _take() -> _Worker:
    """Give the caller a worker to itself, so that a runaway map holds up no other."""
    with suppress(IndexError):
        while (worker := _idle.pop()).poll() is not None:
            worker.close()
        return worker
    try:
        return _Worker()
    except OSError as error:
        raise Halted("unsupported", f"its process could not start: {error.strerror}") from None


def ask(request: Mapping[str, object]) -> list[str]:
    """Send a request to a worker, and return its answer. Raises Halted."""
    worker = _take()
    try:
        answer = worker.ask(request)
    except BaseException:
        worker.close()
        raise
    _idle.append(worker)
    if answer is None:
        raise Halted("cap", REASONS["memory"])
    return answer


@atexit.register
def _kill_all() -> None:
    for worker in list(_all):
        worker.kill()
        worker.wait()


def _after_fork() -> None:
    """Drop the child's copies of the pipes, which would keep the parent's workers alive."""
    for worker in _all:
        for pipe in (worker.stdin, worker.stdout):
            with Path(os.devnull).open("r+b", buffering=0) as nowhere, suppress(ValueError):
                os.dup2(nowhere.fileno(), pipe.fileno(), inheritable=False)
    _disowned.extend(_all)
    _all.clear()
    _idle.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
