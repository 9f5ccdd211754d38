"""Finds vaults among thousands, by name, file, tag, monster, size and findings."""

import atexit
import json
import re
import subprocess
import sys
from collections.abc import Callable, Container, Iterator, Sequence
from pathlib import Path
from subprocess import DEVNULL, PIPE

from delvewright.workspace.documents.vault import Entry

_SIZE = re.compile(r"(?:size:)?([<>]?)=?(\d+)x(\d+)|size:([<>]?)=?(\d+)")
_FILES_AT_ONCE = 24
Flagged = set[tuple[Path, str]]
"""Files and names."""


def asks_for_findings(query: str) -> bool:
    return any(word.startswith("has:f") for word in query.casefold().split())


def search(
    entries: Sequence[Entry], query: str, flagged: Container[tuple[Path, str]]
) -> list[Entry]:
    """Every word must match. Those whose names match come first."""
    words = query.casefold().split()
    found = list(entries)
    for word in words:
        found = list(filter(_test(word, flagged), found))
    return sorted(
        found, key=lambda entry: not all(word in entry.vault.name.casefold() for word in words)
    )


def _test(word: str, flagged: Container[tuple[Path, str]]) -> Callable[[Entry], bool]:
    kind, _, text = word.partition(":")
    if size := _SIZE.fullmatch(word):
        sign = size[1] or size[4]
        width, height = (int((size[n] or size[5])[:9]) for n in (2, 3))
        if sign == "<":
            return lambda entry: 0 < entry.vault.width <= width and entry.vault.height <= height
        if sign == ">":
            return lambda entry: entry.vault.width >= width and entry.vault.height >= height
        return lambda entry: (entry.vault.width, entry.vault.height) == (width, height)
    if word.startswith("has:f"):
        return lambda entry: (entry.document.path, entry.vault.name) in flagged
    if word.startswith("has:"):
        return lambda entry: not text or ("lua".startswith(text) and entry.vault.has_lua)
    if word.startswith("is:"):
        return lambda entry: entry.document.has_changed(entry.place)
    if word.startswith("tag:"):
        return lambda entry: text in entry.vault.keywords[0]
    if kind in ("mons", "monster") and word != kind:
        return lambda entry: text in entry.vault.keywords[1]
    if word.startswith(("size:", "<", ">")):  # Half typed.
        return lambda _: True
    if "/" in word:
        return lambda entry: (
            word in f"{entry.vault.name} {entry.document.path.as_posix()}".casefold()
        )
    return lambda entry: (
        word in f"{entry.vault.name} {entry.document.path.name}".casefold()
        or any(word in keywords for keywords in entry.vault.keywords)
    )


def flag_files(
    paths: Sequence[Path], dialect: str | None, library: Sequence[Path] = ()
) -> Iterator[tuple[float, Flagged]]:
    """Lints the saved files, a few at a time, in other processes so that typing never waits."""
    for start in range(0, len(paths), _FILES_AT_ONCE):
        some = paths[start : start + _FILES_AT_ONCE]
        command = [sys.executable, "-P", "-m", "delvewright", "check", "--json"]
        command += (f"--library={path}" for path in library if path.is_file())
        command += [*(["--dialect", dialect] if dialect else []), "--", *map(str, some)]
        with subprocess.Popen(command, stdin=DEVNULL, stdout=PIPE, stderr=DEVNULL) as checker:
            atexit.register(checker.kill)
            printed = checker.communicate()[0]
            atexit.unregister(checker.kill)
        findings = json.loads(printed)["findings"] if printed else []
        yield (
            (start + len(some)) / len(paths),
            {(Path(each["path"]), each["vault"]) for each in findings},
        )
