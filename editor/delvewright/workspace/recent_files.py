"""The files that were opened lately, kept in the user's state folder."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from delvewright.core import shipped
from delvewright.core.errors import InputError
from delvewright.core.files import write_atomically
from delvewright.workspace.recovery import DAMAGE, state_path

FORMAT = 1
_MOST = 12


def recent_files() -> list[Path]:
    """Return those that still exist, the newest first."""
    with suppress(*DAMAGE):
        listed = json.loads(state_path("recent.json").read_bytes())["paths"][:_MOST]
        if isinstance(listed, list):
            return [path for path in map(Path, listed) if os.path.exists(path)]  # noqa: PTH110 (never raises)
    return []


def remember(paths: Iterable[Path]) -> None:
    """Put paths at the top of the list. It is a convenience, so a failure troubles nobody."""
    with suppress(OSError, InputError):
        listed = dict.fromkeys([*(path.resolve() for path in paths), *recent_files()])
        state_path().mkdir(parents=True, exist_ok=True)
        text = json.dumps({"format": FORMAT, "paths": list(map(str, listed))[:_MOST]})
        write_atomically(state_path("recent.json"), text.encode())


def constants_files_near(opened: list[Path]) -> list[Path]:
    """Return the open constants files, those beside them, the shipped ones and the recent ones."""
    folders = dict.fromkeys((*(path.parent for path in opened), Path(), shipped.DUNGEONS))
    beside = (path for folder in folders for path in sorted(folder.glob("*.constants")))
    recent = (path for path in recent_files() if path.suffix == ".constants")
    return list(map(Path, dict.fromkeys(map(os.path.realpath, (*opened, *beside, *recent)))))
