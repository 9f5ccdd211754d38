"""What a dialect, one game's vault format, has to provide."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple, Protocol

from delvewright.core.problems import Problem


class Kind(Enum):
    """What a glyph is, in terms that every game shares."""

    OUTSIDE = auto()
    FLOOR = auto()
    WALL = auto()
    HARD_WALL = auto()
    GLASS = auto()
    DOOR = auto()
    ENTRANCE = auto()
    STAIRS = auto()
    WATER = auto()
    LAVA = auto()
    PLANT = auto()
    FEATURE = auto()
    TRAP = auto()
    ITEM = auto()
    MONSTER = auto()
    RANDOM = auto()
    UNKNOWN = auto()


class Meaning(NamedTuple):
    kind: Kind
    text: str


def glyph_table(*rows: tuple[str, Kind, str]) -> dict[str, Meaning]:
    """Each row gives one meaning to all of its glyphs."""
    return {glyph: Meaning(kind, text) for glyphs, kind, text in rows for glyph in glyphs}


class RowSpan(NamedTuple):
    """Where a row of the map lies: a line of its record, from 0, and a slice of that line."""

    line: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Record:
    """What a dialect finds in the lines of one vault."""

    name: str | None
    """None if the format has no names: the vault is then called after its file."""
    spans: tuple[RowSpan, ...]
    problems: tuple[Problem, ...] = ()
    """Their lines count from the record's first."""


class Dialect(Protocol):
    """Every `lines` is without line endings."""

    name: str

    def recognises(self, lines: Sequence[str]) -> bool:
        """Whether a whole file is in this dialect."""

    def record_starts(self, lines: Sequence[str]) -> list[int]:
        """The line on which each vault of a file begins. It runs to the next."""

    def read_preamble(self, lines: Sequence[str]) -> list[Problem]:
        """What is wrong with the lines before the first vault."""

    def read_record(self, lines: Sequence[str]) -> Record:
        """One vault."""

    def legend(self, lines: Sequence[str]) -> dict[str, Meaning]:
        """The meaning of each glyph in one vault."""

    def objection_to(self, glyph: str) -> str | None:
        """Why this format cannot hold a glyph, if it cannot."""
