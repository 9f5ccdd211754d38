"""Results go to standard output, and all else to standard error."""

import io
import json
import sys
from collections.abc import Iterable, Mapping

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
