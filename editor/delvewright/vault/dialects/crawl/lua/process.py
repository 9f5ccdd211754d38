"""Starts and asks the processes that hold Lua."""

import json
import signal
import sys
import threading
import time
from collections.abc import Mapping
from pathlib import Path

from delvewright.core.child_processes import Child, take_idle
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


def _start() -> Child:
    # -P, or a file beside the script could pose as a module.
    script = Path(__file__).with_name("worker.py")
    branches = [branch._asdict() for branch in BRANCHES]
    try:
        return Child([sys.executable, "-P", str(script), json.dumps(CAPS), json.dumps(branches)])
    except OSError as error:
        raise Halted("unsupported", f"its process could not start: {error.strerror}") from None


def _exchange(worker: Child, request: Mapping[str, object]) -> list[str] | None:
    deadline = time.monotonic() + _TIMEOUT
    timer = threading.Timer(_TIMEOUT, worker.kill)
    timer.daemon = True
    timer.start()
    try:
        worker.stdin.write(json.dumps(request).encode() + b"\n")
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


def ask(request: Mapping[str, object]) -> list[str]:
    """Send a request to a worker, and return its answer. Raises Halted."""
    worker = take_idle(__name__) or _start()
    try:
        answer = _exchange(worker, request)
    except BaseException:
        worker.close()
        raise
    worker.rest(__name__)
    if answer is None:
        raise Halted("cap", REASONS["memory"])
    return answer
