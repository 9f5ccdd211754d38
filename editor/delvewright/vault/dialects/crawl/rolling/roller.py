"""Chooses the level of a Crawl map, and runs its Lua there."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from delvewright.vault.dialects.crawl import places, syntax
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.legend import legend_of
from delvewright.vault.dialects.crawl.lua.chunks import Preludes, default_depth_of, prelude_of
from delvewright.vault.dialects.crawl.lua.runner import LuaRunner
from delvewright.vault.dialects.crawl.lua.trace import LuaVariant, dialect_of
from delvewright.vault.dialects.crawl.places import DUNGEON, BranchLevel, Range, branch_called
from delvewright.vault.model import Vault
from delvewright.vault.rolling.context import ROLLERS, GameRoller, as_written
from delvewright.vault.rolling.roll import Level, LevelChoice, Listing, Outcome, Variant
from delvewright.vault.tiles import Meaning

_WEIGHT = re.compile(r"(\d{1,9})\s*(?:\(([^()]*)\))?")


@dataclass(frozen=True)
class CrawlListing(Listing):
    ranges: Sequence[Range] = ()
    """Those of `PLACE`, and then those of `DEPTH`."""
    weights: str = ""

    def weight_on(self, level: Level) -> int:
        """Read the `WEIGHT:`. The first range that matches wins, and else the last bare number."""
        bare = syntax.DEFAULT_WEIGHT
        for weight, where in _WEIGHT.findall(self.weights):
            if not where:
                bare = int(weight)
            elif places.allows(places.ranges_in(where), BranchLevel.of(level)):
                return int(weight)
        return bare

    def belongs_on(self, level: Level) -> bool:
        return not self.ranges or places.allows(self.ranges, BranchLevel.of(level))


class CrawlRoller(GameRoller):
    dialect = Crawl.name
    check_level = staticmethod(places.check_level)
    level_warnings = staticmethod(places.level_warnings)

    @cached_property
    def _helpers(self) -> Preludes:
        """Return the books' preludes. The game runs them all; a roll, those that it needs."""
        return tuple(dict.fromkeys(filter(None, map(prelude_of, self.context.sources))))

    def level_of(self, vault: Vault) -> BranchLevel:
        branch = None if self.context.branch is None else branch_called(self.context.branch)
        depth = self.context.depth
        if branch and depth is not None:
            return BranchLevel(depth, branch)
        ranges = self._ranges_of(vault)
        if level := places.first_level(ranges, branch, depth):
            return level
        if branch:
            return BranchLevel(1, branch)
        if home := places.first_level(ranges):
            return BranchLevel(depth or 1, home.branch)
        hinted = self._hinted_level(vault)
        return BranchLevel(depth or hinted.depth, hinted.branch)

    def _ranges_of(self, vault: Vault) -> Sequence[Range]:
        return _ranges(syntax.written_header(vault.text)) or self.listing(vault, True).ranges

    def _hinted_level(self, vault: Vault) -> BranchLevel:
        """Guess from a map's tags and file, which usually name its branch: `vaults_room`."""
        path = vault.source.path
        names = [*sorted(self.listing(vault, True).facts.tags), path.stem if path else ""]
        branches = {name: branch_called(name.partition("_")[0]) for name in names}
        hinted = {name: branch for name, branch in branches.items() if branch in places.BRANCHES}
        for name, branch in hinted.items():
            if name.partition("_")[2] == "entry" and branch.entrance:  # It lies outside.
                parent, first, _ = branch.entrance
                return BranchLevel(first, branch_called(parent))
        return BranchLevel(1, next(iter(hinted.values()), DUNGEON))

    def level_choices(self, vault: Vault) -> list[LevelChoice]:
        ranges = self._ranges_of(vault)
        branches = dict.fromkeys([*places.BRANCHES, *(at.branch for at in ranges if at.branch)])
        choices = []
        for at in places.levels_of(branches):
            allowed = places.allows(ranges, at)
            choices.append(LevelChoice(at.name, at.branch.title, at.branch.code, at.depth, allowed))
        return sorted(choices, key=lambda choice: not choice.is_allowed)

    def outcome(self, vault: Vault, seed: int, level: Level) -> Outcome:
        if vault.has_lua and self.context.run_lua:
            return _run_once(vault, seed, BranchLevel.of(level), self._helpers)
        variant = as_written(vault)
        if vault.has_lua:
            script = replace(vault.script, skipped=("Lua is turned off", *vault.script.skipped))
            variant = replace(variant, script=script)
        return Outcome(seed, variant, seed)

    def outcomes(self, vault: Vault, rolls: int, level: BranchLevel) -> list[Outcome]:
        """Run a map's Lua for the seeds from 1. There are fewer than `rolls` if it takes long."""
        variant = self.outcome(vault, 1, level).variant
        if "dice" in variant.asks:
            return LuaRunner(vault, level, self._helpers).outcomes(range(1, rolls + 1))
        return [Outcome(seed, variant, seed) for seed in range(1, rolls + 1)]

    def listing(self, vault: Vault, may_run_lua: bool) -> CrawlListing:
        runs_lua = may_run_lua and self.context.run_lua and vault.has_lua
        return _listing(vault, self._helpers if runs_lua else None)

    def changed_legend(self, vault: Vault, variant: Variant) -> dict[str, Meaning]:
        if not (isinstance(variant, LuaVariant) and variant.header):
            return {}
        legend = legend_of(variant.header, dialect_of(vault).defaults)
        return {glyph: new for glyph, new in legend.items() if vault.legend.get(glyph) != new}


ROLLERS.add(Crawl.name, CrawlRoller)


@lru_cache(maxsize=32)  # The editor asks for one roll several times.
def _run_once(vault: Vault, seed: int, level: BranchLevel, helpers: Preludes) -> Outcome:
    return LuaRunner(vault, level, helpers).outcomes([seed])[0]


def _ranges(header: syntax.Header) -> list[Range]:
    values = syntax.values_of(header, "PLACE") + syntax.values_of(header, "DEPTH")
    return places.ranges_in(",".join(values))


@lru_cache(maxsize=16_384)  # Enough for every map of a checkout.
def _listing(vault: Vault, helpers: Preludes | None) -> CrawlListing:
    """Load a map as the game does. With no `helpers`, its Lua is not run."""
    header = syntax.first_arm_header(vault.text)
    listing = Listing((vault.width, vault.height), vault.facts)
    if helpers is not None:
        level = places.first_level(_ranges(header)) or BranchLevel(1)
        variant = _run_once(vault, 1, level, helpers).variant
        assert isinstance(variant, LuaVariant)
        header = variant.header
        listing = Listing(variant.size, variant.facts, variant.is_capped)
    ranges = _ranges(header)
    if not syntax.values_of(header, "DEPTH"):
        ranges += places.ranges_in(default_depth_of(vault))
    weights = ", ".join(syntax.values_of(header, "WEIGHT")) or str(listing.facts.weight)
    return CrawlListing(listing.size, listing.facts, listing.is_capped, ranges, weights)
