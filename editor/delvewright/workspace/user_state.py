"""Keeps the recent files, and how the screen was left, in the user's state folder."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from delvewright.core.errors import InputError
from delvewright.core.files import write_atomically
from delvewright.core.state_folder import state_path

_RECENT_FORMAT = 1
_MOST_RECENT = 12
_MOST_KEYS = 50
DAMAGE = (OSError, ValueError, KeyError, TypeError, RecursionError)
"""What reading a damaged JSON file can raise."""


def recent_files() -> list[Path]:
    """Return those that still exist, the newest first."""
    with suppress(*DAMAGE):
        listed = json.loads(state_path("recent.json").read_bytes())["paths"][:_MOST_RECENT]
        if isinstance(listed, list):
            return [path for path in map(Path, listed) if os.path.exists(path)]  # noqa: PTH110 (never raises)
    return []


def remember(paths: Iterable[Path]) -> None:
    """Put paths at the top of the list. It is a convenience, so a failure troubles nobody."""
    with suppress(OSError, InputError):
        listed = dict.fromkeys([*(path.resolve() for path in paths), *recent_files()])
        state_path().mkdir(parents=True, exist_ok=True)
        saved = {"format": _RECENT_FORMAT, "paths": list(map(str, listed))[:_MOST_RECENT]}
        write_atomically(state_path("recent.json"), json.dumps(saved).encode())


def _table(name: str) -> dict[str, Any]:
    with suppress(*DAMAGE):
        return dict(json.loads(state_path(f"{name}.json").read_bytes())["values"])
    return {}


def recall(table: str, key: str) -> Any:
    """Return what was stored under a key, or None. A damaged file may give anything."""
    return _table(table).get(key)


def store(table: str, key: str, value: object) -> None:
    """Keep a value for later runs. It is a convenience, so a failure troubles nobody."""
    others = [pair for pair in _table(table).items() if pair[0] != key]
    saved = {"format": 1, "values": dict([*others[-_MOST_KEYS:], (key, value)])}
    with suppress(OSError, InputError):
        state_path().mkdir(parents=True, exist_ok=True)
        write_atomically(state_path(f"{table}.json"), json.dumps(saved).encode())
