"""Results go to standard output, and all else to standard error."""

import csv
import io
import json
import os
import re
import sys
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Self

from delvewright.core.files import write_keeping_old
from delvewright.core.text import printable


def prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # The shell closed it.
            setattr(sys, name, io.StringIO())
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def silence_streams() -> None:
    """What is still buffered would fail once more as Python exits, and be reported."""
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say(line: str) -> None:
    print(printable(line))


def complain(line: str) -> None:
    print(printable(line), file=sys.stderr)


def warn(warnings: Iterable[object]) -> None:
    for warning in warnings:
        complain(f"warning: {warning}")


def say_json(result: Mapping[str, object]) -> None:
    print(json.dumps(result))


def say_csv(rows: Sequence[Mapping[str, object]]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(rows[0])
    writer.writerows(map(_inert, row.values()) for row in rows)


def _inert(cell: object) -> object:
    """A spreadsheet would run text that begins like a formula, unless an apostrophe leads."""
    if not isinstance(cell, str) or re.fullmatch(r"-?[\d.]+", cell):
        return cell
    text = printable(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def say_table(rows: Sequence[Sequence[str]]) -> None:
    """The first column to the left, and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *others in rows:
        say("  ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]).rstrip())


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


def write_source(path: Path, data: bytes) -> None:
    """A file of a kind that people also write themselves, so the one that it replaces is kept."""
    if kept := write_keeping_old(path, data):
        complain(f"the earlier {path} is kept as {kept}")
