"""Picks a subvault for a hole, and turns it to fit, as Crawl does."""

from collections.abc import Collection, Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from delvewright.core.dice import Dice
from delvewright.vault.records import Facts, Size
from delvewright.vault.rolling.batch import Squares
from delvewright.vault.rolling.roll import Level, Listing, RolledSquare
from delvewright.vault.tiles import Terrain
from delvewright.vault.turning import mirrored, turned

RolledRows = list[list[RolledSquare]]


class Named(Protocol):
    """Is all that the choice of a subvault needs to know of a vault, beside its listing."""

    @property
    def name(self) -> str: ...


V = TypeVar("V", bound=Named)


class Candidate(NamedTuple, Generic[V]):
    vault: V
    listing: Listing


def turns_that_fit(size: Size, hole: Size, may_turn: bool) -> list[bool]:
    """List False if a map fits upright, and True if it fits sideways. An empty one never does."""
    turns = []
    if 0 < size[0] <= hole[0] and size[1] <= hole[1]:
        turns.append(False)
    if may_turn and 0 < size[0] <= hole[1] and size[1] <= hole[0]:
        turns.append(True)
    return turns


def eligible(
    tagged: Sequence[Candidate[V]], hole: Size, level: Level, claimed: Collection[str]
) -> tuple[list[Candidate[V]], str]:
    """Return the candidates that the game may pick; or none, and why."""
    if not tagged:
        return [], "no vault has that tag"
    left = [
        each for each in tagged if turns_that_fit(each.listing.size, hole, each.listing.facts.turns)
    ]
    if not left:
        return [], "no vault with that tag fits"
    left = [each for each in left if _may_be_on(each.listing, level)]
    if not left:
        return [], f"no vault with that tag may be on {level.name or 'this level'}"
    left = [each for each in left if each.listing.claims(each.vault.name).isdisjoint(claimed)]
    return left, "" if left else "each vault with that tag is used already, and has no allow_dup"


def _may_be_on(listing: Listing, level: Level) -> bool:
    return listing.belongs_on(level) and bool(listing.chance_on(level) or listing.weight_on(level))


def pick(candidates: Sequence[Candidate[V]], level: Level, dice: Dice) -> Candidate[V] | None:
    """Give each candidate that has a chance its own roll, and then pick from the rest by weight."""
    weighted = []
    for candidate in candidates:
        chance = candidate.listing.chance_on(level)
        if chance is None:
            weighted.append((candidate, candidate.listing.weight_on(level)))
        elif dice.chance(chance):
            return candidate
    return dice.weighted(weighted) if weighted else None


def fitted(cells: RolledRows, facts: Facts, hole: Squares, dice: Dice) -> RolledRows:
    """Return a subvault mirrored and turned for the bounding box of a hole that it fits in."""
    height, width = hole.shape
    turns = turns_that_fit((len(cells[0]), len(cells)), (width, height), facts.turns)
    if facts.mirrors_across and dice.chance(0.5):
        cells = mirrored(cells, across=True)
    if facts.mirrors_down and dice.chance(0.5):
        cells = mirrored(cells, across=False)
    if dice.pick(turns):
        cells = turned(cells, clockwise=dice.chance(0.5))
    if (len(cells), len(cells[0])) != (height, width):
        return cells
    # The game mirrors one of the box's own size so that least is cut off, whatever its tags say.
    across = mirrored(cells, across=True)
    ways = [cells, across, mirrored(across, across=False), mirrored(cells, across=False)]
    lost = [_squares_cut_off(way, hole) for way in ways]
    best = [way for way, count in zip(ways, lost, strict=True) if count == min(lost)]
    is_already_fair = len(best) == len(ways) and facts.mirrors_across and facts.mirrors_down
    return cells if is_already_fair else dice.pick(best)


def _squares_cut_off(cells: RolledRows, hole: Squares) -> int:
    drawn = [[tile.terrain is not Terrain.OUTSIDE for _, tile, _ in row] for row in cells]
    return int(np.count_nonzero(np.array(drawn) & ~hole))
