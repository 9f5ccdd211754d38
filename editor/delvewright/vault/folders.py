"""Finds the files in a folder that are worth opening."""

import os
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path

from delvewright.core.errors import Problem
from delvewright.core.text import pluralise


def files_below(folder: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    """Yield the files with those suffixes in order, leaving out hidden files and folders.

    A broken link and a folder that cannot be listed are yielded too, so that opening them says why.
    """
    failures: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=failures.append):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            file = Path(parent, name)
            is_wanted = name.lower().endswith(suffixes) and not name.startswith(".")
            if is_wanted and not _is_special(file):
                yield file
    yield from (Path(failure.filename) for failure in failures)


def _is_special(file: Path) -> bool:
    """Return whether it is a pipe or a device, which might never end."""
    try:
        return not stat.S_ISREG(file.stat().st_mode)
    except OSError:
        return False


def first_for_all(problems: Sequence[Problem]) -> list[Problem]:
    """Return one warning for files that all have the same problem, or none if there are none."""
    if not problems:
        return []
    first, *others = problems
    more = f" (and {pluralise(len(others), 'other')} like it)" if others else ""
    return [Problem(first.message + more, first.path, severity="warning")]
