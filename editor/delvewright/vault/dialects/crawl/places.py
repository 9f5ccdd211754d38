"""Crawl's branches and levels, and the ranges by which a map names them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from delvewright.core.errors import InputError, did_you_mean
from delvewright.core.text import pluralise
from delvewright.vault.rolling.context import MAX_DEPTH
from delvewright.vault.rolling.roll import Level


class Branch(NamedTuple):
    code: str
    title: str
    depth: int | None = None
    """How many levels it has."""
    top: int | None = None
    """The absolute depth of its first level."""
    entrance: tuple[str, int, int] | None = None
    """The branch that it is entered from, and the first and last level that may have the stairs."""
    long_title: str | None = None

    @property
    def names(self) -> list[str]:
        """Return all that Lua may call it."""
        return [name for name in (self.code, self.title, self.long_title) if name]


_RECENT = (
    Branch("D", "Dungeon", 15, 1),
    Branch("Temple", "Temple", 1, 6, ("D", 4, 7)),
    Branch("Lair", "Lair", 5, 11, ("D", 8, 11)),
    Branch("Swamp", "Swamp", 4, 16, ("Lair", 2, 3)),
    Branch("Shoals", "Shoals", 4, 16, ("Lair", 2, 3)),
    Branch("Snake", "Snake Pit", 4, 16, ("Lair", 2, 3)),
    Branch("Spider", "Spider Nest", 4, 16, ("Lair", 2, 3)),
    Branch("Slime", "Slime Pits", 5, 18, ("Lair", 4, 5)),
    Branch("Orc", "Orcish Mines", 2, 11, ("D", 9, 12)),
    Branch("Elf", "Elven Halls", 3, 16, ("Orc", 2, 2)),
    Branch("Vaults", "Vaults", 5, 20, ("D", 13, 14)),
    Branch("Crypt", "Crypt", 3, 20, ("Vaults", 2, 3)),
    Branch("Tomb", "Tomb", 3, 22, ("Crypt", 3, 3)),
    Branch("Depths", "Depths", 4, 23, ("D", 15, 15)),
    Branch("Zot", "Zot", 5, 28, ("Depths", 4, 4)),
    Branch("Hell", "Hell", 1, 28),
    Branch("Dis", "Dis", 7, 29, ("Hell", 1, 1)),
    Branch("Geh", "Gehenna", 7, 29, ("Hell", 1, 1)),
    Branch("Coc", "Cocytus", 7, 29, ("Hell", 1, 1)),
    Branch("Tar", "Tartarus", 7, 29, ("Hell", 1, 1)),
    Branch("Abyss", "Abyss", 7, 25),
    Branch("Pan", "Pandemonium", 1, 25),
    Branch("Zig", "Ziggurat", 27, 28),
    Branch("Sewer", "Sewer", 1, 5),
    Branch("Ossuary", "Ossuary", 1, 7),
    Branch("Bailey", "Bailey", 1, 12),
    Branch("Volcano", "Volcano", 1, 15),
    Branch("IceCv", "Ice Cave", 1, 16),
    Branch("Gauntlet", "Gauntlet", 1, 16),
    Branch("Bazaar", "Bazaar", 1, 19),
    Branch("Trove", "Trove", 1, 19),
    Branch("Desolation", "Desolation", 1, 21),
    Branch("WizLab", "Wizlab", 1, 25),
    Branch("Arena", "Arena", 1, 1),
    Branch("Crucible", "Crucible", 1, 1),
    Branch("Necropolis", "Necropolis", 1),
    Branch("Gulch", "Gulch", 1),
)
DUNGEON = _RECENT[0]
LEVEL_SIZE = (80, 70)
FLOATING_SIZE = (53, 46)
"""The largest map that floats in a level."""
_RANGE = re.compile(
    r"(!?)\s*+(?:([A-Za-z]\w*)\s*+:?)?\s*+(\*|\$|\d{1,3})?(?:\s*+(-)\s*+(\$|\d{1,3})?)?"
)


@dataclass(frozen=True)
class BranchLevel(Level):
    branch: Branch = DUNGEON

    @classmethod
    def of(cls, level: Level) -> "BranchLevel":
        """Take a level of another game, whose vault has a Crawl subvault, for one of Dungeon."""
        return level if isinstance(level, BranchLevel) else cls(level.depth or 1)

    @property
    def name(self) -> str:
        is_whole = self.branch.depth == self.depth == 1
        return self.branch.code if is_whole else f"{self.branch.code}:{self.depth}"

    @property
    def absolute_depth(self) -> int:
        return (self.branch.top or 1) + self.depth - 1


class Range(NamedTuple):
    branch: Branch | None
    """If there is none, the levels are absolute depths."""
    first: int
    last: int
    denies: bool

    def holds(self, level: BranchLevel) -> bool:
        depth = level.depth if self.branch else level.absolute_depth
        return self.branch in (None, level.branch) and self.first <= depth <= self.last


class Branches(tuple[Branch, ...]):
    """Holds the branches of one game, the main dungeon first."""

    def called(self, name: str) -> Branch:
        """Look a branch up. Of one that the game does not have, only the name is known."""
        return self._by_name.get(name.strip().casefold()) or Branch(name.strip(), name.strip())

    @cached_property
    def _by_name(self) -> dict[str, Branch]:
        return {name.casefold(): branch for branch in self for name in branch.names}

    def ranges_in(self, text: str) -> list[Range]:
        found = (_RANGE.fullmatch(" ".join(entry.split())) for entry in text.split(","))
        return [self._range(*match.groups()) for match in found if match and (match[2] or match[3])]

    def _range(self, denial: str, name: str, first: str, dash: str, last: str) -> Range:
        branch = self.called(name) if name and name.casefold() != "any" else None
        if first in (None, "*"):
            return Range(branch, 1, MAX_DEPTH, bool(denial))
        bottom = (branch or self[0]).depth or 1
        start = bottom if first == "$" else int(first)
        end = MAX_DEPTH if last in (None, "$") else int(last)
        return Range(branch, start, end if dash else start, bool(denial))

    def allowed_levels(self, ranges: Sequence[Range]) -> list[BranchLevel]:
        branches = dict.fromkeys([*self, *(span.branch for span in ranges if span.branch)])
        return [level for level in levels_of(branches) if allows(ranges, level)]

    def first_level(
        self, ranges: Sequence[Range], branch: Branch | None = None, depth: int | None = None
    ) -> BranchLevel | None:
        """Return the first level that the ranges allow, of those with this branch and depth."""
        for span in ranges:
            within = branch or span.branch or self[0]
            last = max(within.depth or 1, span.first if span.branch == within else 1)
            for number in range(depth or 1, (depth or last) + 1):
                if allows(ranges, level := BranchLevel(number, within)):
                    return level
        if branch or depth or not ranges:
            return None
        return next(iter(self.allowed_levels(ranges)), None)


RECENT = Branches(_RECENT)
"""The branches of recent releases, for a file that belongs to no game."""


def check_level(branch: str | None, depth: int | None, texts: Iterable[str]) -> None:
    """Raise InputError for a bad level. An unknown branch passes if one of the texts names it."""
    if depth is not None and not 1 <= depth <= MAX_DEPTH:
        raise InputError(f"a depth is from 1 to {MAX_DEPTH}, not {depth}")
    if branch is None or RECENT.called(branch) in RECENT:
        return
    named = re.compile(rf"(?:DEPTH|PLACE|depth|place|branch)\W.*\b{re.escape(branch)}\b")
    if not (branch.isidentifier() and any(map(named.search, set(texts)))):
        codes = [known.code for known in RECENT]
        guess = did_you_mean(branch, codes) or f"; the branches are {', '.join(codes)}"
        raise InputError(f"no branch is called {branch!r}{guess}")


def level_warnings(branch: str, depth: int) -> list[str]:
    levels = RECENT.called(branch).depth or depth
    warning = f"{branch} has {pluralise(levels, 'level')} in recent releases, and no level {depth}"
    return [warning] if depth > levels else []


def allows(ranges: Sequence[Range], level: BranchLevel) -> bool:
    return {span.denies for span in ranges if span.holds(level)} == {False}


def levels_of(branches: Iterable[Branch]) -> Iterator[BranchLevel]:
    return (BranchLevel(n + 1, branch) for branch in branches for n in range(branch.depth or 1))
