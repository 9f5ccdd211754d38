"""Holds what Crawl notes of a map as it loads it: where it may be, and how often it is picked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from delvewright.vault.dialects.crawl import syntax
from delvewright.vault.dialects.crawl.lua.chunks import default_depth_of
from delvewright.vault.dialects.crawl.places import Branches, BranchLevel, Range, allows
from delvewright.vault.model import Vault
from delvewright.vault.rolling.roll import Level, Listing

_ODDS = re.compile(r"(\d{1,9}\.?\d{0,9}|\.\d{1,9})\s*(%?)\s*(?:\(([^()]*)\))?")
_ONCE_PREFIXES = ("uniq_", "luniq_", "buniq_")


class Odds(NamedTuple):
    """Holds one entry of a WEIGHT or a CHANCE. With no ranges, it is for any level."""

    number: int
    ranges: Sequence[Range]


@dataclass(frozen=True)
class CrawlListing(Listing):
    ranges: Sequence[Range] = ()
    """Those of `PLACE`, and then those of `DEPTH`."""
    weights: Sequence[Odds] = ()
    chances: Sequence[Odds] = ()
    stop: str = ""
    """Why its Lua did not run to the end, if it did not."""

    def weight_on(self, level: Level) -> int:
        weight = _number_on(self.weights, level)
        return syntax.DEFAULT_WEIGHT if weight is None else weight

    def chance_on(self, level: Level) -> float | None:
        chance = _number_on(self.chances, level)
        return None if chance is None else chance / syntax.CERTAIN

    def belongs_on(self, level: Level) -> bool:
        return not self.ranges or allows(self.ranges, BranchLevel.of(level))

    def claims(self, name: str) -> set[str]:
        tags = self.facts.tags
        claims = {tag for tag in tags if tag.startswith(_ONCE_PREFIXES)}
        return claims if "allow_dup" in tags and "luniq" not in tags else {*claims, name}


def _number_on(entries: Sequence[Odds], level: Level) -> int | None:
    """Return the number of the first range that holds the level, or else the last bare one."""
    bare = None
    for number, ranges in entries:
        if not ranges:
            bare = number
        elif allows(ranges, BranchLevel.of(level)):
            return number
    return bare


def ranges_of(header: syntax.Header, branches: Branches) -> list[Range]:
    values = syntax.values_of(header, "PLACE") + syntax.values_of(header, "DEPTH")
    return branches.ranges_in(",".join(values))


def listing_of(
    vault: Vault, header: syntax.Header, plain: Listing, branches: Branches
) -> CrawlListing:
    def odds(word: str) -> list[Odds]:
        found = _ODDS.findall(", ".join(syntax.values_of(header, word)))
        return [
            Odds(int(float(number) * (100 if percent else 1)), branches.ranges_in(where))
            for number, percent, where in found
        ]

    ranges = ranges_of(header, branches)
    if not syntax.values_of(header, "DEPTH"):
        ranges += branches.ranges_in(default_depth_of(vault))
    weights = odds("WEIGHT") or [Odds(plain.facts.weight, ())]
    chances = [] if vault.variant == "0.4" else odds("CHANCE")  # It was the weight then.
    return CrawlListing(plain.size, plain.facts, plain.is_capped, ranges, weights, chances)
