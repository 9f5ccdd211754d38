"""Prints results to standard output, and all else to standard error."""

import csv
import dataclasses
import io
import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from delvewright.core.text import printable


def prepare_streams() -> None:
    """Make files and pipes UTF-8. Windows would use a code page that lacks most characters."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # The shell closed it.
            setattr(sys, name, io.StringIO())
        elif isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def silence_streams() -> None:
    """Discard what is still buffered, which would fail again as Python exits, and be reported."""
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def print_line(line: str) -> None:
    print(printable(line))


def print_note(line: str) -> None:
    """Print to standard error, after whatever has gone to standard output."""
    sys.stdout.flush()
    print(printable(line), file=sys.stderr)


def warn(warnings: Iterable[object]) -> None:
    for warning in warnings:
        print_note(f"warning: {warning}")


def note_backup(path: object, backup: object) -> None:
    if backup:
        print_note(f"the earlier {path} is kept as {backup}")


def to_plain(result: Any) -> Any:
    """Turn result objects into dicts and lists. A field that a repr hides is left out too."""
    if dataclasses.is_dataclass(result):
        names = (field.name for field in dataclasses.fields(result) if field.repr)
        return {name: to_plain(getattr(result, name)) for name in names}
    if hasattr(result, "_asdict"):
        return to_plain(result._asdict())
    if isinstance(result, dict):
        return {name: to_plain(value) for name, value in result.items()}
    return list(map(to_plain, result)) if isinstance(result, list | tuple) else result


def pick(source: object, *names: str) -> dict[str, object]:
    return {name: getattr(source, name) for name in names}


def print_json(result: object) -> None:
    print(json.dumps(result, default=vars))


def print_csv(rows: Sequence[Mapping[str, object]]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(rows[0])
    writer.writerows(map(_escape_formula, row.values()) for row in rows)


def _escape_formula(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would otherwise run as a formula."""
    if not isinstance(cell, str) or re.fullmatch(r"-?[\d.]+", cell):
        return cell
    text = printable(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def print_table(rows: Sequence[Sequence[str]], words: int = 0) -> None:
    """Print rows. The first column is aligned to the left, as are the last `words` columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    numbers = range(1, len(widths) - words)
    for row in rows:
        cells = (
            cell.rjust(width) if index in numbers else cell.ljust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        print_line("  ".join(cells).rstrip())


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Show a bar on a terminal. In a log, print a line now and then, once the work proves slow."""
    on_terminal = sys.stderr.isatty()
    shown_at = time.monotonic()
    line = ""

    def show(share: float) -> None:
        nonlocal shown_at, line
        if share < 1 and time.monotonic() - shown_at >= (0.1 if on_terminal else 2):
            shown_at = time.monotonic()
            line = f"{label}: [{'#' * round(30 * share):.<30}] {share:.0%}"
            print(line, end="\r" if on_terminal else "\n", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if on_terminal and line:
            # Spaces, since an old Windows console would print an escape sequence as it is.
            print(" " * len(line), end="\r", file=sys.stderr, flush=True)
