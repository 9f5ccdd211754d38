"""Holds what a dialect finds in a record, which is the lines of one vault."""

from dataclasses import dataclass
from typing import NamedTuple

from delvewright.core.errors import InputError, Problem

Size = tuple[int, int]
"""Width, height."""


class UnknownFormat(InputError):
    """Raised for a file with no sign of any vault format."""


class RowSpan(NamedTuple):
    """Locates a row of the map: a line of its record, from 0, and a slice of that line."""

    line: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Record:
    """Holds a vault's name, where its rows are, and what could not be read."""

    name: str | None
    """None if the format has no names: the vault is then called after its file."""
    spans: tuple[RowSpan, ...]
    problems: tuple[Problem, ...] = ()
    """Their lines count from the record's first."""
    rows: tuple[str, ...] | None = None
    """The map, if it is not written out square for square. It cannot be painted then."""
    is_too_large: bool = False
    unclosed: str = ""
    """Names a block or a string that is left open, which a game would read on past the record."""
    file_text_start: int | None = None
    """The line, after the map, from which the text is the file's and not this vault's."""


@dataclass(frozen=True, slots=True)
class Facts:
    """Holds a vault's metadata, as far as games share it."""

    author: str | None = None
    tags: tuple[str, ...] = ()
    shallowest: int | None = None
    deepest: int | None = None
    weight: int = 10
    turns: bool = True
    mirrors_across: bool = True
    mirrors_down: bool = True
