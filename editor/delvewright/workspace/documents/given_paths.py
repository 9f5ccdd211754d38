"""Sorts the paths that the user has given by what they hold, and names the job that they make."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from delvewright.analysis.input_files import FileKind, kind_of
from delvewright.core.errors import InputError
from delvewright.workspace.pane_layout import Job


class GivenPaths(NamedTuple):
    vaults: list[Path]
    constants: Path | None
    sheet: Path | None
    job: Job
    first_kind: FileKind
    """What the app shows first."""


def sort_paths(paths: Sequence[Path], encoding: str | None, has_generator: bool) -> GivenPaths:
    """Tell the paths apart. Raises InputError if two are sheets, or two are constants files."""
    kinds = {path: _kind_to_open(path, encoding) for path in paths}
    return GivenPaths(
        [path for path in kinds if kinds[path] is FileKind.VAULTS],
        _only_path(kinds, FileKind.CONSTANTS, "constants file"),
        _only_path(kinds, FileKind.SHEET, "sheet"),
        _job_for(set(kinds.values())) if paths or has_generator else Job.TOUR,
        next(iter(kinds.values()), FileKind.CONSTANTS if has_generator else FileKind.SHEET),
    )


def _job_for(kinds: set[FileKind]) -> Job:
    if FileKind.SHEET in kinds or kinds >= {FileKind.VAULTS, FileKind.CONSTANTS}:
        return Job.DUNGEON
    return Job.VAULTS if FileKind.VAULTS in kinds else Job.CONSTANTS


def _kind_to_open(path: Path, encoding: str | None) -> FileKind:
    """Return a file's kind. A bestiary goes to the sheet's reader, which opens or refuses it."""
    kind = kind_of(path, encoding)
    return FileKind.SHEET if kind is FileKind.BESTIARY else kind


def _only_path(kinds: dict[Path, FileKind], kind: FileKind, name: str) -> Path | None:
    paths = [path for path in kinds if kinds[path] is kind]
    if len(paths) > 1:
        raise InputError(f"is a second {name}, after {paths[0]}: open one", paths[1])
    return paths[0] if paths else None
