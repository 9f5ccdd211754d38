"""Asks git which files differ between two versions, and what they held."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from delvewright.core.errors import InputError
from delvewright.core.files import is_folder


class Span(NamedTuple):
    """Holds two versions of one repository."""

    root: Path
    old: str
    new: str | None
    """None stands for the files as they are now."""


class ChangedFile(NamedTuple):
    path: Path
    old_path: Path | None
    """None if the file is new. It differs from `path` if the file was moved."""
    exists: bool = True


def _git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    command = ["git", "--no-optional-locks", "--literal-pathspecs", "-C", str(folder), *arguments]
    try:
        return subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, check=False)
    except OSError as error:
        raise InputError(f"git cannot be run: {error.strerror}; is it installed?") from None


def _complaint(result: subprocess.CompletedProcess[bytes]) -> str:
    return result.stderr.decode(errors="replace").strip().partition("\n")[0]


def _output(folder: Path, *arguments: str) -> bytes:
    result = _git(folder, *arguments)
    if result.returncode:
        raise InputError(f"git failed: {_complaint(result)}", folder)
    return result.stdout


def root_of(path: Path) -> Path:
    """Return the top of the repository that a path lies in. Raises InputError if there is none."""
    real = Path(os.path.realpath(path))
    result = _git(next(filter(is_folder, (real, *real.parents))), "rev-parse", "--show-toplevel")
    if result.returncode:
        cause = _complaint(result)
        is_outside = "not a git repository" in cause
        raise InputError("is not in a git repository" if is_outside else f"git: {cause}", path)
    return Path(os.path.realpath(os.fsdecode(result.stdout.rstrip(b"\r\n"))))


def span_of(revision: str, root: Path) -> Span:
    """Read `REV`, `OLD..NEW`, `BASE...NEW` or one commit as `REV^!`. Raises InputError."""

    def commit(name: str) -> str:
        wanted = f"{name or 'HEAD'}^{{commit}}"
        found = _git(root, "rev-parse", "--verify", "--quiet", "--end-of-options", wanted)
        if found.returncode:
            raise InputError(f"git knows no revision called {name or 'HEAD'!r}", root)
        return found.stdout.decode().strip()

    if not revision.strip() or "\0" in revision:
        raise InputError("name a revision, such as HEAD")
    if revision.endswith("^!"):
        new = commit(revision.removesuffix("^!"))
        return Span(root, commit(revision.removesuffix("!")), new)
    if "..." in revision:
        base, new = map(commit, revision.split("...", 1))
        return Span(root, _output(root, "merge-base", base, new).decode().strip(), new)
    old, dots, new = revision.partition("..")
    return Span(root, commit(old), commit(new) if dots else None)


def changed_files(span: Span) -> list[ChangedFile]:
    """List the files that differ. A file that git does not track yet, nor ignores, is new."""
    versions = filter(None, (span.old, span.new))
    listed = _output(span.root, "diff", "--name-status", "-z", "--find-renames", *versions, "--")
    fields = iter(_fields(listed))
    files = []
    for status in fields:
        first = span.root / next(fields)
        path = span.root / next(fields) if status[0] in "RC" else first
        files.append(ChangedFile(path, None if status[0] in "AC" else first, status[0] != "D"))
    if span.new is None:
        untracked = _output(span.root, "ls-files", "--others", "--exclude-standard", "-z")
        files += (ChangedFile(span.root / name, None) for name in _fields(untracked))
    return files


def _fields(output: bytes) -> Sequence[str]:
    return [os.fsdecode(field) for field in output.split(b"\0") if field]


def contents(root: Path, commit: str, path: Path) -> bytes | None:
    """Return what a file held in a commit, or None if it was not there."""
    result = _git(root, "cat-file", "blob", f"{commit}:{path.relative_to(root).as_posix()}")
    return None if result.returncode else result.stdout
