"""Crawl's branches, and the ranges by which a map names levels."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from delvewright.core.errors import InputError, did_you_mean
from delvewright.vault.dialects.crawl.grammar import USUAL_WEIGHT


class Entrance(NamedTuple):
    parent: str
    first: int
    last: int


class Branch(NamedTuple):
    code: str
    title: str
    depth: int | None = None
    """How many levels it has."""
    top: int | None = None
    """The absolute depth of its first level."""
    entrance: Entrance | None = None


BRANCHES = (
    Branch("D", "Dungeon", 15, 1),
    Branch("Temple", "Temple", 1, 6, Entrance("D", 4, 7)),
    Branch("Lair", "Lair", 5, 11, Entrance("D", 8, 11)),
    Branch("Swamp", "Swamp", 4, 16, Entrance("Lair", 2, 3)),
    Branch("Shoals", "Shoals", 4, 16, Entrance("Lair", 2, 3)),
    Branch("Snake", "Snake Pit", 4, 16, Entrance("Lair", 2, 3)),
    Branch("Spider", "Spider Nest", 4, 16, Entrance("Lair", 2, 3)),
    Branch("Slime", "Slime Pits", 5, 18, Entrance("Lair", 4, 5)),
    Branch("Orc", "Orcish Mines", 2, 11, Entrance("D", 9, 12)),
    Branch("Elf", "Elven RoomGraph", 3, 16, Entrance("Orc", 2, 2)),
    Branch("Vaults", "Vaults", 5, 20, Entrance("D", 13, 14)),
    Branch("Crypt", "Crypt", 3, 20, Entrance("Vaults", 2, 3)),
    Branch("Tomb", "Tomb", 3, 22, Entrance("Crypt", 3, 3)),
    Branch("Depths", "Depths", 4, 23, Entrance("D", 15, 15)),
    Branch("Zot", "Zot", 5, 28, Entrance("Depths", 4, 4)),
    Branch("Hell", "Hell", 1, 28),
    Branch("Dis", "Dis", 7, 29, Entrance("Hell", 1, 1)),
    Branch("Geh", "Gehenna", 7, 29, Entrance("Hell", 1, 1)),
    Branch("Coc", "Cocytus", 7, 29, Entrance("Hell", 1, 1)),
    Branch("Tar", "Tartarus", 7, 29, Entrance("Hell", 1, 1)),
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
DUNGEON = BRANCHES[0]
DEEPEST = 100
_BY_NAME = {name.casefold(): each for each in BRANCHES for name in (each.title, each.code)}
_RANGE = re.compile(
    r"(!?)\s*+(?:([A-Za-z]\w*)\s*+:?)?\s*+(\*|\$|\d{1,3})?(?:\s*+(-)\s*+(\$|\d{1,3})?)?"
)
_WEIGHT = re.compile(r"(\d{1,9})\s*(?:\(([^()]*)\))?")


class BranchLevel(NamedTuple):
    branch: Branch
    depth: int

    def __str__(self) -> str:
        is_whole = self.branch.depth == self.depth == 1
        return self.branch.code if is_whole else f"{self.branch.code}:{self.depth}"

    @property
    def absolute_depth(self) -> int:
        return (self.branch.top or 1) + self.depth - 1


class Range(NamedTuple):
    branch: Branch | None
    """With none, the levels are absolute depths."""
    first: int
    last: int
    denies: bool

    def holds(self, place: BranchLevel) -> bool:
        depth = place.depth if self.branch else place.absolute_depth
        return self.branch in (None, place.branch) and self.first <= depth <= self.last


def branch_called(name: str) -> Branch:
    """Forks and older releases have branches of their own, of which only the name is known."""
    return _BY_NAME.get(name.strip().casefold()) or Branch(name.strip(), name.strip())


def check_choice(branch: str | None, depth: int | None, texts: Iterable[str] = ()) -> None:
    """Raises InputError. A branch that is not the game's passes if one of the files names it."""
    if depth is not None and not 1 <= depth <= DEEPEST:
        raise InputError(f"a depth is from 1 to {DEEPEST}, not {depth}")
    if branch is None or branch_called(branch) in BRANCHES:
        return
    named = re.compile(rf"(?:DEPTH|PLACE|depth|place|branch)\W.*\b{re.escape(branch)}\b")
    if not (branch.isidentifier() and any(map(named.search, set(texts)))):
        codes = [each.code for each in BRANCHES]
        guess = did_you_mean(branch, codes) or f"; the branches are {', '.join(codes)}"
        raise InputError(f"no branch is called {branch!r}{guess}")


def ranges_in(text: str) -> list[Range]:
    found = (_RANGE.fullmatch(" ".join(entry.split())) for entry in text.split(","))
    return [_range(*match.groups()) for match in found if match and (match[2] or match[3])]


def _range(denial: str, name: str, first: str, dash: str, last: str) -> Range:
    branch = branch_called(name) if name and name.casefold() != "any" else None
    bottom = (branch or DUNGEON).depth or 1
    if first in (None, "*"):
        return Range(branch, 1, DEEPEST, bool(denial))
    start = bottom if first == "$" else int(first)
    end = start if not dash else DEEPEST if last in (None, "$") else int(last)
    return Range(branch, start, end, bool(denial))


def allows(ranges: Sequence[Range], place: BranchLevel) -> bool:
    return {each.denies for each in ranges if each.holds(place)} == {False}


def _levels_of(branches: Iterable[Branch]) -> Iterator[BranchLevel]:
    return (BranchLevel(each, n) for each in branches for n in range(1, (each.depth or 1) + 1))


def first_place(
    ranges: Sequence[Range], branch: str | None, depth: int | None
) -> BranchLevel | None:
    """The first level that the ranges allow, of those that agree with what was chosen."""
    chosen = None if branch is None else branch_called(branch)

    def candidates() -> Iterator[BranchLevel]:
        for each in ranges:
            within = chosen or each.branch or DUNGEON
            last = max(within.depth or 1, each.first if each.branch == within else 1)
            yield from (BranchLevel(within, n) for n in ([depth] if depth else range(1, last + 1)))
        if ranges and not chosen and not depth:
            yield from _levels_of(BRANCHES)

    return next((place for place in candidates() if allows(ranges, place)), None)


def every_place(ranges: Sequence[Range]) -> list[tuple[BranchLevel, bool]]:
    """With whether the ranges allow it. Those that they do come first."""
    branches = dict.fromkeys([*BRANCHES, *(each.branch for each in ranges if each.branch)])
    found = _levels_of(branches)
    return sorted(((place, allows(ranges, place)) for place in found), key=lambda pair: not pair[1])


def weight_at(text: str, place: BranchLevel) -> int:
    """Of a `WEIGHT:`. The first range that matches wins, and else the last bare number."""
    found = _WEIGHT.findall(text)
    ranged = (int(weight) for weight, where in found if allows(ranges_in(where), place))
    bare = [int(weight) for weight, where in found if not where]
    return next(ranged, bare[-1] if bare else USUAL_WEIGHT)
