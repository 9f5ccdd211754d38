"""Holds Lua in a process of its own, and answers each line of JSON with another.

It is run as a script, and imports nothing of the package, so that it starts quickly.
"""

import json
import os
import queue
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any

from lupa import lua54  # type: ignore[import-untyped]

_SANDBOX = Path(__file__).with_name("sandbox")
_ROLLS_OF_WORK = 4
"""A batch ends early once it has cost what this many rolls may."""


class _Sandbox:
    def __init__(self, caps: dict[str, int], branches: list[Any]) -> None:
        self._caps = caps
        self._lua = lua54.LuaRuntime(
            encoding=None, register_eval=False, register_builtins=False, max_memory=0
        )
        files = _SANDBOX.glob("*.lua")
        parts = {f.stem.encode(): self._lua.compile(f.read_bytes(), f"={f.name}") for f in files}
        runner = parts.pop(b"runner")
        builders = self._lua.table_from({name: part() for name, part in parts.items()})
        self._roll, self._syntax_error = runner(builders, self._value(caps), self._value(branches))

    def _value(self, value: Any) -> Any:
        """Convert to Lua's own strings and tables, so that no object of Python's ever gets in."""
        if isinstance(value, str):
            return value.encode("utf-8", "replace")
        if isinstance(value, list):
            return self._lua.table_from([self._value(item) for item in value])
        if isinstance(value, dict):
            return self._lua.table_from({k.encode(): self._value(v) for k, v in value.items()})
        return value

    def _capped(self, function: Any, *arguments: Any) -> Any:
        """Call Lua under the caps. The processor timer ends the process, even inside a pattern."""
        self._lua.set_max_memory(self._lua.get_memory_used() + self._caps["memory"])
        if hasattr(signal, "setitimer"):
            signal.setitimer(signal.ITIMER_PROF, self._caps["seconds"])
        try:
            return function(*arguments)
        finally:
            if hasattr(signal, "setitimer"):
                signal.setitimer(signal.ITIMER_PROF, 0)
            self._lua.set_max_memory(0)

    @property
    def needs_collecting(self) -> bool:
        return bool(self._lua.get_memory_used() > self._caps["memory"] // 4)

    def answer(self, request: dict[str, Any]) -> list[bytes]:
        if "compile" in request:
            chunks = map(self._value, request["compile"])
            return [self._capped(self._syntax_error, chunk) or b"" for chunk in chunks]
        job = self._value(request["job"])
        traces = []
        spent = {"instructions": 0, "trace": 0, "seconds": 0.0}
        began = time.process_time()
        for seed, grids in request["rolls"]:
            trace, instructions = self._capped(self._roll, job, seed, self._value(grids))
            traces.append(trace)
            if self.needs_collecting:
                self._lua.gccollect()
            spent["instructions"] += instructions
            spent["trace"] += len(trace)
            spent["seconds"] = time.process_time() - began
            if any(spent[cap] > _ROLLS_OF_WORK * self._caps[cap] for cap in spent):
                break
        return traces


def _listen(requests: queue.SimpleQueue[bytes]) -> None:
    """Queue the requests, and exit when the pipe closes, as it does however the program ends."""
    for line in sys.stdin.buffer:
        requests.put(line)
    os._exit(0)


def main() -> None:
    if hasattr(signal, "setitimer"):
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGPROF])
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    caps, branches = map(json.loads, sys.argv[1:])
    sandbox = _Sandbox(caps, branches)
    while True:
        request = json.loads(requests.get())
        try:
            answer = [text.decode("utf-8", "replace") for text in sandbox.answer(request)]
        except MemoryError:
            answer = None
        print(json.dumps(answer), flush=True)
        if answer is None or sandbox.needs_collecting:
            sandbox = _Sandbox(caps, branches)


if __name__ == "__main__":
    try:
        main()
    finally:
        os._exit(1)
