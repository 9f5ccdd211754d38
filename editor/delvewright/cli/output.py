"""Results go to standard output, and all else to standard error."""

import io
import json
import sys
import time
from collections.abc import Iterable, Mapping
from typing import Self

from delvewright.core.text import printable


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def say(line: str) -> None:
    print(printable(line))


def complain(line: str) -> None:
    print(printable(line), file=sys.stderr)


def warn(warnings: Iterable[object]) -> None:
    for warning in warnings:
        complain(f"warning: {warning}")


def say_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result))


class Progress:
    """A bar on a terminal. In a log, a line now and then, once the work has proved slow."""

    def __init__(self, label: str) -> None:
        self._label, self._last, self._drawn = label, time.monotonic(), False

    def __enter__(self) -> Self:
        return self

    def __call__(self, share: float) -> None:
        on_terminal = sys.stderr.isatty()
        if time.monotonic() - self._last < (0.1 if on_terminal else 2) or share >= 1:
            return
        self._last, self._drawn = time.monotonic(), on_terminal
        line = f"{self._label}: [{'#' * round(30 * share):.<30}] {share:.0%}"
        print(line, end="\r" if on_terminal else "\n", file=sys.stderr, flush=True)

    def __exit__(self, *_: object) -> None:
        if self._drawn:
            print("\x1b[K", end="", file=sys.stderr, flush=True)
