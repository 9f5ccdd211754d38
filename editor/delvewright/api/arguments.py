"""Checks the arguments that many calls share, and gives each its proper type."""

import os
from collections.abc import Callable, Iterable
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any, TypeVar

from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import Progress
from delvewright.core import limits
from delvewright.core.arguments import SEED_RANGE, argument_error, whole
from delvewright.core.text import check_encoding
from delvewright.dungeon.build import Dungeon
from delvewright.dungeon.sheet.scene import LONGEST_PLAY

T = TypeVar("T")
AnyPath = str | os.PathLike[str]


def optional(read: Callable[[str, object], T], name: str, value: object) -> T | None:
    return None if value is None else read(name, value)


def each_of(read: Callable[[str, object], T], name: str, values: object) -> list[T]:
    """Read an argument that may be one value or many. An endless iterable is refused."""
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        return [read(name, values)]
    items = [read(name, value) for value in islice(values, limits.RUNS.most + 1)]
    if len(items) > limits.RUNS.most:
        raise argument_error(name, f"{limits.RUNS.most:,} values at most", values)
    return items


def as_path(name: str, value: object) -> Path:
    if not isinstance(value, str | os.PathLike):
        raise argument_error(name, "a path", value)
    return Path(value)


def as_text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise argument_error(name, "text", value)
    return value


def as_encoding(value: object) -> str | None:
    return check_encoding(optional(as_text, "encoding", value))


def as_seed(name: str, value: object) -> int:
    return whole(name, value, *SEED_RANGE)


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def as_seconds(value: Any) -> float:
    if not is_number(value) or not 0 <= value <= LONGEST_PLAY:
        raise argument_error("seconds", f"a number from 0 to {LONGEST_PLAY}", value)
    return float(value)


def as_progress(progress: Progress | None) -> Progress:
    if progress is not None and not callable(progress):
        raise argument_error("progress", "a function of the share that is done", progress)
    return progress or (lambda _: None)


def recipe_of(dungeon: object) -> Recipe:
    if isinstance(dungeon, Recipe):
        return dungeon
    if not isinstance(dungeon, Dungeon):
        raise argument_error("dungeon", "what open_dungeon returns", dungeon)
    return Recipe(dungeon.sheet, dungeon.constants, dungeon.pool, warnings=dungeon.warnings)
