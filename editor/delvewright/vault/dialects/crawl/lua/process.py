"""Starts, asks and kills the processes that hold Lua, from any thread and after a fork."""

import atexit
import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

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
    """The process gave no answer. The text says why."""


class CapPassed(Halted):
    """The process was stopped because its Lua passed one of the CAPS."""


class _Worker:
    def __init__(self) -> None:
        # -P, or a file beside the script could pose as a module. Its own session spares it ctrl+c.
        script = Path(__file__).with_name("worker.py")
        branches = [
            branch._asdict() | {"entrance": branch.entrance and branch.entrance._asdict()}
            for branch in BRANCHES
        ]
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(script), json.dumps(CAPS), json.dumps(branches)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._answers = cast(IO[bytes], self._process.stdout)
        _all.add(self)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: Mapping[str, object]) -> list[str] | None:
        overdue = threading.Event()

        def give_up() -> None:
            overdue.set()
            self._process.kill()

        timer = threading.Timer(_TIMEOUT, give_up)
        timer.daemon = True
        timer.start()
        try:
            self._requests.write(json.dumps(request).encode() + b"\n")
            self._requests.flush()
            answer: list[str] | None = json.loads(self._answers.readline())
        except (OSError, ValueError):
            status = self._process.wait()
            if overdue.is_set() or -status == getattr(signal, "SIGPROF", None):
                raise CapPassed(REASONS["time"]) from None
            raise Halted(f"its process ended with status {status}; is lupa installed?") from None
        finally:
            timer.cancel()
        return answer

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        _all.discard(self)
        for pipe in (self._requests, self._answers):
            with suppress(OSError):
                pipe.close()

    def disown(self) -> None:
        """Drop a forked child's copy of the pipes, which would keep the parent's worker alive."""
        nowhere = os.open(os.devnull, os.O_RDWR)
        for pipe in (self._requests, self._answers):
            with suppress(ValueError):
                os.dup2(nowhere, pipe.fileno(), inheritable=False)
        os.close(nowhere)
        _disowned.append(self)


_all: set[_Worker] = set()
_idle: list[_Worker] = []
_disowned: list[_Worker] = []
"""These stay open: closing a pipe waits for a lock that a thread of the parent may have held."""


def _take() -> _Worker:
    """Give the caller a worker to itself, so that a runaway map holds up no other."""
    with suppress(IndexError):
        while not (worker := _idle.pop()).is_alive:
            worker.close()
        return worker
    try:
        return _Worker()
    except OSError as error:
        raise Halted(f"its process could not start: {error.strerror}") from None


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
        raise CapPassed(REASONS["memory"])
    return answer


@atexit.register
def _kill_all() -> None:
    for worker in list(_all):
        worker.kill()


def _after_fork() -> None:
    for worker in _all:
        worker.disown()
    _all.clear()
    _idle.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
