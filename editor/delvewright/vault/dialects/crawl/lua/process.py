"""Starts, asks and kills the processes that hold Lua. Safe from any thread, and after a fork."""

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

from delvewright.vault.dialects.crawl.places import BRANCHES

CAPS = {
    "instructions": 10_000_000,
    "memory": 64 << 20,
    "seconds": 1,
    "records": 2_000,
    "text": 8_000,
    "trace": 400_000,
}
"""Of one run of one map. The last three bound what it hands back to be rolled."""
REASONS = {
    "instructions": f"it passed the cap of {CAPS['instructions']:,} instructions",
    "memory": f"it passed the cap of {CAPS['memory'] >> 20} MB of memory",
    "time": f"it passed the cap of {CAPS['seconds']} s of time",
    "output": "it passed the cap on the number and length of its directives",
}
_PATIENCE = 20
"""Seconds on the clock, for where a process cannot time itself."""


class Halted(Exception):
    """The process gave no answer. The text says why."""

    @property
    def is_cap(self) -> bool:
        return str(self) in REASONS.values()


class _Worker:
    def __init__(self) -> None:
        # -P, or a file beside the script could pose as a module. Its own session spares it ctrl+c.
        script = Path(__file__).with_name("worker.py")
        branches = [
            each._asdict() | {"entrance": each.entrance and each.entrance._asdict()}
            for each in BRANCHES
        ]
        self._process = subprocess.Popen(
            [sys.executable, "-P", str(script), json.dumps(CAPS), json.dumps(branches)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self._answers = self._process.stdin, self._process.stdout
        _all.add(self)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def ask(self, request: Mapping[str, object]) -> list[str] | None:
        overdue = threading.Event()

        def give_up() -> None:
            overdue.set()
            self._process.kill()

        timer = threading.Timer(_PATIENCE, give_up)
        timer.daemon = True
        timer.start()
        try:
            self._requests.write(json.dumps(request).encode() + b"\n")
            self._requests.flush()
            answer: list[str] | None = json.loads(self._answers.readline())
        except (OSError, ValueError):
            status = self._process.wait()
            if overdue.is_set() or -status == getattr(signal, "SIGPROF", None):
                raise Halted(REASONS["time"]) from None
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
        """In a forked child, whose copy of the pipes would keep the parent's worker alive."""
        nowhere = os.open(os.devnull, os.O_RDWR)
        for pipe in (self._requests, self._answers):
            with suppress(ValueError):
                os.dup2(nowhere, pipe.fileno(), inheritable=False)
        os.close(nowhere)
        _disowned.append(self)


_all: set[_Worker] = set()
_idle: list[_Worker] = []
_disowned: list[_Worker] = []
"""Kept, since closing a pipe waits for a lock that a thread of the parent may have held."""


def _take() -> _Worker:
    """Each caller has a worker to itself, so a runaway map holds up no other."""
    with suppress(IndexError):
        while not (worker := _idle.pop()).is_alive:
            worker.close()
        return worker
    try:
        return _Worker()
    except OSError as error:
        raise Halted(f"its process could not start: {error.strerror}") from None


def ask(request: Mapping[str, object]) -> list[str]:
    """Raises Halted."""
    worker = _take()
    try:
        answer = worker.ask(request)
    except BaseException:
        worker.close()
        raise
    _idle.append(worker)
    if answer is None:
        raise Halted(REASONS["memory"])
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
