"""Runs a map's Lua for the rules: as the game loads it, and on each level where it acts anew."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.vault.dialects.crawl.directives import TRANSPORT
from delvewright.vault.dialects.crawl.glyphs import is_empty_slot, is_pad
from delvewright.vault.dialects.crawl.lua.chunks import blocks_of, marker_code, syntax_errors
from delvewright.vault.dialects.crawl.lua.trace import LuaVariant
from delvewright.vault.dialects.crawl.places import BranchLevel
from delvewright.vault.dialects.crawl.rolling.roller import roller_of
from delvewright.vault.dialects.crawl.rules.reporting import game_of
from delvewright.vault.dialects.crawl.syntax import Lua, own_tokens, scan, written_header
from delvewright.vault.games.game import UnreadableGameFile
from delvewright.vault.lint.rule import LevelRolls, VaultCheck
from delvewright.vault.model import Vault
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.rolling.roll import Outcome

_PROBES = 12
"""So many seeds are run on each level, to tell the levels apart."""
_MAX_LEVELS = 30
_LATER_SHARE = 4
"""The levels after the first get one in so many of the rolls."""
_MAX_VARIANTS = 32
"""Each is checked by itself. The rolls after the one that would make more are left out."""
_MAX_WORK = 300_000_000
"""Squares passed over. A short loop can make a very long script."""


class LevelRun(NamedTuple):
    level_name: str | None
    """None if the Lua never asked where it was."""
    outcomes: Sequence[Outcome]

    @property
    def variants(self) -> list[LuaVariant]:
        return [variant for _, variant, _ in self.outcomes if isinstance(variant, LuaVariant)]


@dataclass
class Runs:
    syntax_errors: list[tuple[int, str]] = field(default_factory=list)
    loaded: LuaVariant | None = None
    """The run that the game makes as it starts. There is none if no Lua ran."""
    probes: list[LevelRun] = field(default_factory=list)
    """A few rolls on every level that was tried."""
    full: list[LevelRun] = field(default_factory=list)
    """All the rolls, on one level for each way in which the Lua acts."""
    levels_left_out: list[str] = field(default_factory=list)
    failure: UnreadableGameFile | None = None
    """If the game could not be read, no Lua ran."""

    @property
    def variants(self) -> list[LuaVariant]:
        found = (variant for run in (*self.full, *self.probes) for variant in run.variants)
        distinct = {id(variant): variant for variant in found}
        return [*distinct.values(), *filter(None, [self.loaded])]


_RUNS: WeakKeyDictionary[VaultCheck, Runs] = WeakKeyDictionary()


def runs_of(check: VaultCheck) -> Runs:
    """Return the runs of a map's Lua, which are made once for all the rules."""
    if check not in _RUNS:
        try:
            _RUNS[check] = _run(check)
        except UnreadableGameFile as failure:
            _RUNS[check] = Runs(failure=failure)
    return _RUNS[check]


def can_compile(lines: Sequence[str], context: RollContext) -> bool:
    # Where an unclosed block ends is a guess, and it has its finding already.
    blocks = (token.text for token in scan(lines) if isinstance(token, Lua) and token.is_block)
    return context.run_lua and all(block.rstrip().endswith("}}") for block in blocks)


def has_lua_markers(vault: Vault) -> bool:
    """Return whether a marker has Lua that is more than one end of a transporter."""
    codes = map(marker_code, written_header(vault.text))
    return any(code and not TRANSPORT.fullmatch(code.strip()) for code in codes)


def _run(check: VaultCheck) -> Runs:
    vault = check.vault
    if not ((vault.has_lua or has_lua_markers(vault)) and can_compile(vault.text, check.context)):
        return Runs()
    roller = roller_of(check.context)
    chunks = blocks_of(own_tokens(vault.text)).values()
    setup = roller.surroundings_of(vault.source).setup
    runs = Runs(list(syntax_errors(setup, chunks, vault.first_line)))
    if runs.syntax_errors or not (vault.has_lua or game_of(check)):
        return runs
    runs.loaded = roller.loaded(vault)
    if not vault.has_lua:
        return runs
    if not vault.width and (layout := _run_of_layout(check)):
        runs.probes = runs.full = [layout]
        return runs
    seen: set[Hashable] = set()
    asked_of: dict[str, set[str]] = {}
    for level in roller.levels_of(vault):
        raise_if_cancelled()
        if not _may_differ(level, asked_of):
            continue
        probes = roller.outcomes(vault, min(_PROBES, check.rolls), level, "probe")
        rolled = None
        if (behaviour := _behaviour(probes)) not in seen:
            seen.add(behaviour)
            if len(runs.full) < _MAX_LEVELS:
                rolled = roller.outcomes(vault, _rolls_for_next_level(check, runs), level)
            else:
                runs.levels_left_out.append(level.name)
        asks = {ask for _, variant, _ in (*probes, *(rolled or ())) for ask in variant.asks}
        asked_of.setdefault(level.branch.code, set()).update(asks)
        name = level.name if asks & {"branch", "depth"} else None
        runs.probes.append(LevelRun(name, probes))
        if rolled:
            runs.full.append(LevelRun(name, rolled))
        if any(variant.is_capped for _, variant, _ in probes):
            break
    return runs


def _run_of_layout(check: VaultCheck) -> LevelRun | None:
    """Run a map once if it calls on the level builder. More of its long runs would tell no more."""
    roller = roller_of(check.context)
    outcomes = roller.outcomes(check.vault, 1, roller.level_of(check.vault), "probe")
    return None if outcomes[0].variant.knows_squares else LevelRun(None, outcomes)


def _rolls_for_next_level(check: VaultCheck, runs: Runs) -> int:
    return max(1, check.rolls // _LATER_SHARE) if runs.full else check.rolls


def _may_differ(level: BranchLevel, asked_of: dict[str, set[str]]) -> bool:
    """Return whether the Lua could tell a level from those that it has been run on."""
    if level.branch.code in asked_of:
        return "depth" in asked_of[level.branch.code]
    return not asked_of or any(asks & {"branch", "depth"} for asks in asked_of.values())


def _behaviour(probes: Sequence[Outcome]) -> Hashable:
    variants = (variant for _, variant, _ in probes if isinstance(variant, LuaVariant))
    distinct = {id(variant): variant for variant in variants}.values()
    return frozenset((_signature(each), each.rows, each.dice, each.faults) for each in distinct)


def for_rules_of_the_map(run: LevelRun) -> LevelRolls:
    return LevelRolls(run.level_name, list(_merged(run.outcomes, run.variants)))


def _merged(outcomes: Sequence[Outcome], variants: Sequence[LuaVariant]) -> Iterator[Outcome]:
    """Join the variants that differ only in what no rule looks at, such as a monster's name."""
    by_signature: dict[Hashable, LuaVariant] = {}
    stand_ins: dict[int, LuaVariant] = {}
    work = 0
    for outcome, variant in zip(outcomes, variants, strict=True):
        if id(variant) not in stand_ins:
            stand_ins[id(variant)] = by_signature.setdefault(_signature(variant), variant)
        if len(by_signature) > _MAX_VARIANTS or work > _MAX_WORK:
            return
        yield outcome._replace(variant=stand_ins[id(variant)])
        work += variant.script.passes * len(variant.rows) * len(variant.rows[0])


def _signature(variant: LuaVariant) -> Hashable:
    """Return all of a variant that the rules of the map look at."""
    script = variant.script
    meanings = []
    for glyph in script.alphabet(variant.rows):
        if definition := script.glyphs.get(glyph):
            terrain = definition.layers if len(definition.terrains) > 1 else definition.terrains[0]
            meanings.append((glyph, terrain, is_empty_slot(script, glyph), is_pad(script, glyph)))
    header = (directive for directive in variant.header if directive.word in ("ORIENT", "KMASK"))
    return script.steps, tuple(meanings), variant.facts.tags, tuple(header)
