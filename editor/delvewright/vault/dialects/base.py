"""What a dialect, one game's vault format, has to provide."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from delvewright.core.errors import Problem
from delvewright.vault.legend import Kind, Meaning, meaning_of
from delvewright.vault.script import Script, glyphs_read_by
from delvewright.vault.tiles import ANY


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
    rows: tuple[str, ...] | None = None
    """The map, if it is not written out square for square. It cannot be painted then."""
    is_too_large: bool = False


@dataclass(frozen=True, slots=True)
class Facts:
    """A vault's metadata, as far as games share it."""

    author: str | None = None
    tags: tuple[str, ...] = ()
    shallowest: int | None = None
    deepest: int | None = None
    weight: int = 10
    turns: bool = True
    mirrors_across: bool = True
    mirrors_down: bool = True


class Dialect(ABC):
    """Every `lines` is without line endings."""

    name: ClassVar[str]
    variants: ClassVar[Sequence[str]] = ()
    """The games or releases that differ within it. The first is the usual one."""
    tab_stop: int | None = None
    """The game expands tabs to multiples of this."""

    def __init__(self, variant: str | None = None) -> None:
        self.variant = variant or next(iter(self.variants), None)

    @property
    def full_name(self) -> str:
        return f"{self.name}:{self.variant}" if self.variant else self.name

    @classmethod
    @abstractmethod
    def recognises(cls, lines: Sequence[str]) -> bool:
        """Whether a whole file is in this dialect."""

    @classmethod
    def for_file(cls, lines: Sequence[str], variant: str | None) -> "Dialect":
        """The reader of a whole file. Raises InputError, with no path, if there can be none."""
        return cls(variant or cls.guess_variant(lines))

    @classmethod
    def guess_variant(cls, lines: Sequence[str]) -> str | None:
        return None

    @abstractmethod
    def record_starts(self, lines: Sequence[str]) -> list[int]:
        """The line on which each vault of a file begins. It runs to the next."""

    def read_preamble(self, lines: Sequence[str]) -> list[Problem]:
        """What is wrong with the lines before the first vault."""
        return []

    @abstractmethod
    def read_record(self, lines: Sequence[str]) -> Record:
        """One vault."""

    @abstractmethod
    def script(self, lines: Sequence[str]) -> Script:
        """What the glyphs of one vault mean, and what is rolled."""

    def facts(self, lines: Sequence[str]) -> Facts:
        return Facts()

    def has_lua(self, lines: Sequence[str]) -> bool:
        return False

    def keywords(self, lines: Sequence[str]) -> tuple[str, str]:
        """Its tags, and the monsters that it names."""
        glyphs, text = self.script(lines).glyphs, "\n".join(lines)
        named = {tile.monster for each in glyphs.values() for tile in each.tiles if tile.monster}
        members = [line for line in lines if line.lstrip().startswith("members")]
        own = sorted(name for name in named if name in text and name != ANY)
        return " ".join(self.facts(lines).tags), " ".join([*own, *members])

    def own_fields(self, lines: Sequence[str]) -> list[str]:
        """What a vault's header says that neither its facts nor its script do."""
        return []

    def legend(self, lines: Sequence[str]) -> dict[str, Meaning]:
        script = self.script(lines)
        legend = {glyph: meaning_of(each) for glyph, each in script.glyphs.items()}
        for glyph in "".join(map(glyphs_read_by, script.steps)):
            legend.setdefault(glyph, Meaning(Kind.RANDOM, "replaced by a step"))
        return legend

    def objection_to(self, glyph: str) -> str | None:
        """Why this format cannot hold a glyph, if it cannot."""
        return None
