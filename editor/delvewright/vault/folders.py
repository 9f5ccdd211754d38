"""Finds the files in a folder that are worth opening."""

import os
from collections.abc import Iterator
from pathlib import Path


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
            if is_wanted and (os.path.isfile(file) or not os.path.exists(file)):
                yield file
    yield from (Path(failure.filename) for failure in failures)
