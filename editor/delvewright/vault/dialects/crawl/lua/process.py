"""Starts and asks the processes that hold Lua."""

import json
import signal
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from delvewright.core.child_processes import Child, take_idle
from delvewright.core.disk_cache import digest
from delvewright.vault.dialects.crawl.places import RECENT, Branches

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


@dataclass(frozen=True)
class LuaSetup:
    """Holds what a worker is told once, as it starts: all that it knows of the user's game."""

    key: str
    message: str = field(compare=False, repr=False)
    names: frozenset[str] = field(compare=False, repr=False)
    """The functions and tables of the game's program and libraries."""

    @classmethod
    def of(
        cls,
        version: str,
        branches: Branches,
        libraries: Mapping[str, str],
        definers: Mapping[str, str],
        first_loaders: Mapping[str, str],
        functions: Sequence[str],
    ) -> "LuaSetup":
        """Describe a game. `definers` gives the library that defines each name.

        `first_loaders` gives, for a library that is loaded at the start, the one that leads to it.
        """
        tables = (name.partition(".")[0] for name in functions)
        game = {
            "libraries": libraries,
            "definers": definers,
            "first_loaders": first_loaders,
            "functions": dict.fromkeys(functions, True),
            "tables": dict.fromkeys(tables, True),
        }
        setup = {"version": version, "caps": CAPS, "game": game if libraries else None}
        message = json.dumps(setup | {"branches": [branch._asdict() for branch in branches]})
        return cls(digest([message]), message, frozenset([*functions, *definers]))


NO_GAME = LuaSetup.of("5.4", RECENT, {}, {}, {}, ())


class Halted(Exception):
    """The process gave no answer. Its arguments are "cap" or "unsupported", and the reason."""


def _start() -> Child:
    # -P, or a file beside the script could pose as a module.
    script = Path(__file__).with_name("worker.py")
    try:
        return Child([sys.executable, "-P", str(script)])
    except OSError as error:
        raise Halted("unsupported", f"its process could not start: {error.strerror}") from None


def _exchange(worker: Child, lines: Sequence[str]) -> list[str] | None:
    deadline = time.monotonic() + _TIMEOUT
    timer = threading.Timer(_TIMEOUT, worker.kill)
    timer.daemon = True
    timer.start()
    try:
        worker.stdin.write("".join(f"{line}\n" for line in lines).encode())
        worker.stdin.flush()
        answer: list[str] | None = json.loads(worker.stdout.readline())
    except (OSError, ValueError):
        status = worker.wait()
        if time.monotonic() >= deadline or -status == getattr(signal, "SIGPROF", None):
            raise Halted("cap", REASONS["time"]) from None
        reason = f"its process ended with status {status}; is lupa installed?"
        raise Halted("unsupported", reason) from None
    finally:
        timer.cancel()
    return answer


def ask(setup: LuaSetup, request: Mapping[str, object]) -> list[str]:
    """Send a request to a worker, and return its answer. Raises Halted."""
    lines = [json.dumps(request)]
    if not (worker := take_idle(setup)):
        worker = _start()
        lines.insert(0, setup.message)
    try:
        answer = _exchange(worker, lines)
    except BaseException:
        worker.close()
        raise
    worker.rest(setup)
    if answer is None:
        raise Halted("cap", REASONS["memory"])
    return answer
