"""Holds Lua in a process of its own, and answers each line of JSON with another.

The first line tells it of the game. It is run as a script, and imports nothing of the package, so
that it starts quickly.
"""

import json
import os
import queue
import signal
import sys
import threading
import time
from importlib import import_module
from pathlib import Path
from typing import Any

_SANDBOX = Path(__file__).with_name("sandbox")
_ROLLS_OF_WORK = 4
"""A batch ends early once it has cost what this many rolls may."""
_MASK_64 = (1 << 64) - 1
_FRACTIONS = 1 << 53


class _Sandbox:
    def __init__(self, setup: dict[str, Any]) -> None:
        self._caps: dict[str, int] = setup["caps"]
        self._seed = 0
        self._lua = import_module(f"lupa.lua{setup['version'].replace('.', '')}").LuaRuntime(
            encoding=None, register_eval=False, register_builtins=False, max_memory=0
        )
        files = _SANDBOX.glob("*.lua")
        parts = {f.stem.encode(): self._lua.compile(f.read_bytes(), f"={f.name}") for f in files}
        runner = parts.pop(b"runner")
        builders = self._lua.table_from({name: part() for name, part in parts.items()})
        functions = runner(builders, self._value(setup), self._draw)
        self._roll, self._syntax_error, self._names = functions

    def _draw(self, stream: float, count: float, limit: float) -> int:
        """Return one draw of a SplitMix64 stream. Lua 5.1 has no numbers wide enough for that.

        Only the sandbox's own code holds this function: no map can reach it.
        """
        z = ((self._seed ^ int(stream)) + int(count) * 0x9E3779B97F4A7C15) & _MASK_64
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & _MASK_64
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _MASK_64
        return int(((z ^ (z >> 31)) >> 11) / _FRACTIONS * limit)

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
        if "rolls" not in request:
            return [self._capped(self._names, job)]
        traces = []
        spent = {"instructions": 0, "trace": 0, "seconds": 0.0}
        began = time.process_time()
        for seed, grids in request["rolls"]:
            self._seed = seed
            trace, instructions = self._capped(self._roll, job, self._value(grids))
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
    setup = json.loads(requests.get())
    sandbox = _Sandbox(setup)
    while True:
        request = json.loads(requests.get())
        try:
            answer = [text.decode("utf-8", "replace") for text in sandbox.answer(request)]
        except MemoryError:
            answer = None
        print(json.dumps(answer), flush=True)
        if answer is None or sandbox.needs_collecting:
            sandbox = _Sandbox(setup)


if __name__ == "__main__":
    try:
        main()
    finally:
        os._exit(1)
