"""From a vault, a seed and a place in the game to the variant that is rolled."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from delvewright.vault.dialects.crawl import lua, places
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.lua.chunks import Helpers, default_depth_of
from delvewright.vault.dialects.crawl.lua.runner import LuaRunner
from delvewright.vault.dialects.crawl.places import BranchLevel, Range
from delvewright.vault.dialects.crawl.program import one_way_through
from delvewright.vault.dialects.crawl.syntax import Directive, own_tokens
from delvewright.vault.model import Vault
from delvewright.vault.rolling.variant import Outcome, Variant

_ANYWHERE = BranchLevel(places.DUNGEON, 1)
_MAPS_OF_A_CHECKOUT = 16_384


@dataclass(frozen=True)
class RollContext:
    """What a roll may ask about. A branch or a depth that is not chosen is the map's own."""

    helpers: Helpers = field(default_factory=Helpers)
    branch: str | None = None
    depth: int | None = None


class Listing(NamedTuple):
    """What the game notes of a map when it loads it, to pick it by later."""

    size: tuple[int, int]
    tags: frozenset[str]
    levels: tuple[Range, ...] = ()
    """From `PLACE`, and then `DEPTH`."""
    weights: str = ""
    turns: bool = True
    is_capped: bool = False


def as_written(vault: Vault) -> Variant:
    """With no Lua run."""
    return Variant(vault.rows, vault.script, vault.facts, is_complete=not vault.has_lua)


def outcome_of(vault: Vault, seed: int, place: BranchLevel | None, helpers: Helpers) -> Outcome:
    """With no `place`, Lua is not run."""
    if not vault.has_lua or (place is None and lua.is_on()):
        return Outcome(seed, as_written(vault), seed)
    if place is None or not lua.is_on():
        script = replace(vault.script, skipped=("Lua is turned off", *vault.script.skipped))
        return Outcome(seed, as_written(vault)._replace(script=script), seed)
    return _run_once(vault, seed, place, helpers)


def _runner(vault: Vault, place: BranchLevel, helpers: Helpers) -> LuaRunner:
    assert isinstance(vault.source.reader, Crawl)
    return LuaRunner(vault, vault.source.reader, place, helpers)


def _run_once(vault: Vault, seed: int, place: BranchLevel, helpers: Helpers) -> Outcome:
    return _remembered_run(vault, vault.source.text, seed, place, helpers)


@lru_cache(maxsize=32)
def _remembered_run(
    vault: Vault, _file: str, seed: int, place: BranchLevel, helpers: Helpers
) -> Outcome:
    """The editor asks for one roll several times. Equal vaults may differ in their files' Lua."""
    return _runner(vault, place, helpers).outcomes([seed])[0]


def outcomes_of(vault: Vault, rolls: int, place: BranchLevel, helpers: Helpers) -> list[Outcome]:
    """Of seeds from 1. There are fewer than `rolls` if its Lua takes long."""
    first = outcome_of(vault, 1, place, helpers)
    if "dice" not in first.variant.asks:
        return [Outcome(seed, first.variant, seed) for seed in range(1, rolls + 1)]
    return _runner(vault, place, helpers).outcomes(range(1, rolls + 1))


def _values(header: Sequence[Directive], word: str) -> str:
    return ", ".join(each.value for each in header if each.word == word)


def _levels(header: Sequence[Directive]) -> list[Range]:
    return places.ranges_in(f"{_values(header, 'PLACE')}, {_values(header, 'DEPTH')}")


def listing_of(vault: Vault, helpers: Helpers | None) -> Listing:
    """With no `helpers`, Lua is not run."""
    return _listing(vault, vault.source.text, helpers if vault.has_lua and lua.is_on() else None)


@lru_cache(maxsize=_MAPS_OF_A_CHECKOUT)
def _listing(vault: Vault, _file: str, helpers: Helpers | None) -> Listing:
    if not isinstance(vault.source.reader, Crawl):
        facts = vault.facts
        return Listing(
            (vault.width, vault.height), frozenset(facts.tags), (), str(facts.weight), facts.turns
        )
    header: Sequence[Directive] = list(one_way_through(own_tokens(vault.text)))
    variant = None
    if helpers is not None:
        place = places.first_place(_levels(header), None, None) or _ANYWHERE
        variant = _run_once(vault, 1, place, helpers).variant
        header = variant.header
    facts = variant.facts if variant else vault.facts
    has_depth = any(each.word == "DEPTH" for each in header)
    rows = variant.rows if variant else vault.rows
    return Listing(
        (len(rows[0]) if rows else 0, len(rows)),
        frozenset(facts.tags),
        (*_levels(header), *(() if has_depth else places.ranges_in(default_depth_of(vault)))),
        _values(header, "WEIGHT") or str(facts.weight),
        facts.turns,
        variant is not None and variant.is_capped,
    )


def levels_of(vault: Vault, helpers: Helpers) -> Sequence[Range]:
    written = [token for token in own_tokens(vault.text) if isinstance(token, Directive)]
    return _levels(written) or listing_of(vault, helpers).levels


def place_of(vault: Vault, context: RollContext) -> BranchLevel:
    branch, depth = context.branch, context.depth
    if branch is not None and depth is not None:
        return BranchLevel(places.branch_called(branch), depth)
    levels = levels_of(vault, context.helpers)
    if place := places.first_place(levels, branch, depth):
        return place
    if branch is not None:
        return BranchLevel(places.branch_called(branch), 1)
    home = places.first_place(levels, None, None)
    hinted = BranchLevel(home.branch, 1) if home else _hinted_place(vault, context.helpers)
    return BranchLevel(hinted.branch, depth or hinted.depth)


def _hinted_place(vault: Vault, helpers: Helpers) -> BranchLevel:
    """A map that is picked by tag is usually tagged or filed under its branch: `vaults_room`."""
    path = vault.source.path
    names = [*sorted(listing_of(vault, helpers).tags), path.stem if path else ""]
    branches = {name: places.branch_called(name.partition("_")[0]) for name in names}
    hinted = {name: branch for name, branch in branches.items() if branch in places.BRANCHES}
    for name, branch in hinted.items():
        if name.partition("_")[2] == "entry" and (way_in := branch.entrance):  # It lies outside.
            return BranchLevel(places.branch_called(way_in.parent), way_in.first)
    return BranchLevel(next(iter(hinted.values()), places.DUNGEON), 1)
