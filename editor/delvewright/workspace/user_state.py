"""Keeps the list of recent files in the user's state folder."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from delvewright.core.errors import InputError
from delvewright.core.files import write_atomically
from delvewright.core.state_folder import state_path

_RECENT_FORMAT = 1
_MOST_RECENT = 12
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
