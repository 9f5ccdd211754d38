"""Gathers all that decides a dungeon: a sheet, its constants and its vaults."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from delvewright.analysis.input_files import (
    FileKind,
    is_same_file,
    open_vault_path,
    problems_of,
    refuse_other_kind,
)
from delvewright.analysis.projects import sheet_in
from delvewright.analysis.settings import is_stat, parse_setting, with_stats
from delvewright.core import limits, terrain
from delvewright.core.constants import file as constants_file
from delvewright.core.constants.generator import Generator, given_generator
from delvewright.core.constants.table import CONSTANT_TABLE, DEFAULTS, Constants, Stage
from delvewright.core.errors import InputError, Problem
from delvewright.core.text import pluralise
from delvewright.core.toml.reader import Location
from delvewright.dungeon.bestiary import Bestiary
from delvewright.dungeon.build import NO_VAULTS, Dungeon, build_floors
from delvewright.dungeon.floor_cache import FloorCache
from delvewright.dungeon.sheet.model import PartyPlan, Sheet
from delvewright.dungeon.sheet.reader import load_sheet
from delvewright.dungeon.stamping.placement import VaultPool
from delvewright.dungeon.stamping.trial import TriedRoll
from delvewright.sim.creation import create_world
from delvewright.sim.state.world import World
from delvewright.vault.model import Vault
from delvewright.vault.rolling.context import lua_enabled

_STAND_IN = "rooms"
"""The layout that takes the place of a generator that is not to be run."""


@dataclass(frozen=True)
class Recipe:
    """Holds what a dungeon is built from. It needs no file, so it can go to another machine."""

    sheet: Sheet
    constants: Constants
    pool: VaultPool = NO_VAULTS
    dice_seed: int | None = None
    warnings: tuple[str, ...] = field(default=(), compare=False)
    """What was amiss in the files that it was read from."""
    cache: FloorCache | None = field(default=None, compare=False)
    last_floor: int | None = None
    """The deepest floor to build, if not all are. The others still decide where uniques go."""

    def build(self, cache: FloorCache | None = None) -> Dungeon:
        """Build every floor. Raises InputError."""
        cache = cache or self.cache
        floors = build_floors(self.sheet, self.constants, self.pool, cache, self.last_floor)
        return Dungeon(self.sheet, self.constants, floors, self.pool, self.warnings)

    def create_world(self, dice_seed: int | None = None, cache: FloorCache | None = None) -> World:
        """Build every floor, and set out its packs and the party. Raises InputError."""
        return create_world(self.build(cache), self.dice_seed if dice_seed is None else dice_seed)

    def differs_only_in_rules(self, other: "Recipe") -> bool:
        """Return whether the two differ only in stats, colours and constants of behaviour."""
        return self._without_rules() == other._without_rules()

    def _without_rules(self) -> "Recipe":
        constants = self.constants.for_stages(Stage.WALLS, Stage.STOCKING)
        plans = []
        for plan in self.sheet.floors:
            built_in = plan.built_in_settings(self.constants)
            rules = {name for name in built_in if CONSTANT_TABLE[name].stage is Stage.BEHAVIOUR}
            kept = (pair for pair in plan.settings if pair[0] not in rules)
            packs = tuple(each._replace(place=Location()) for each in plan.packs)
            marks = tuple(each._replace(place=Location()) for each in plan.marks)
            plans.append(
                replace(plan, settings=tuple(kept), packs=packs, marks=marks, place=Location())
            )
        party = self.sheet.party and PartyPlan(floor=self.sheet.party.floor, at=self.sheet.party.at)
        sheet = Sheet(
            seed=self.sheet.seed, floors=tuple(plans), party=party, scene=self.sheet.scene
        )
        return replace(self, sheet=sheet, constants=constants)

    def with_cache(self) -> "Recipe":
        """Return a recipe that shares the floors it builds with every recipe made from it."""
        return replace(self, cache=self.cache or FloorCache())

    def with_tried_roll(self, roll: TriedRoll) -> "Recipe":
        """Return a recipe that stamps this roll. The sheet's own monster of a name is preferred."""
        own = self.sheet.bestiary
        guests = [guest for guest in roll.guests if guest.name not in own]
        sheet = replace(self.sheet, bestiary=Bestiary([*own, *guests])) if guests else self.sheet
        return replace(self, sheet=sheet, pool=replace(self.pool, tried=roll))

    def with_seed(self, seed: int) -> "Recipe":
        return replace(self, sheet=replace(self.sheet, seed=seed))

    def with_values(self, values: Mapping[str, object]) -> "Recipe":
        """Return a recipe with these stats, and these constants whatever a floor says itself."""
        stats = {name: value for name, value in values.items() if is_stat(name)}
        others = {name: value for name, value in values.items() if name not in stats}
        constants = self.constants.with_values(others)
        sheet = with_stats(self.sheet.without_floor_settings(others), stats)
        return replace(self, constants=constants, sheet=sheet)

    def with_floor_values(self, number: int, values: Mapping[str, object]) -> "Recipe":
        """Return a recipe with these stats, and with these constants on one floor alone."""
        stats = {name: value for name, value in values.items() if is_stat(name)}
        plans = list(self.sheet.floors)
        known = self.constants_on(number)
        settings = dict(plans[number - 1].settings)
        for name in (name for name in values if name not in stats):
            constant = known.require(name)
            settings[constant.name] = constant.checked(values[name])
        plans[number - 1] = replace(plans[number - 1], settings=tuple(settings.items()))
        return replace(self, sheet=with_stats(replace(self.sheet, floors=tuple(plans)), stats))

    def constants_on(self, number: int) -> Constants:
        """Return the constants in force on a floor."""
        return self.sheet.floors[number - 1].constants_over(self.constants)

    def with_delving_party(self) -> "Recipe":
        """Return a recipe whose party delves. With no party, a plain one is added."""
        if self.sheet.scene:
            cause = "is a saved scene, where play has begun: use the sheet that it was saved from"
            raise InputError(cause, self.sheet.path)
        first = self.sheet.floors[0]
        has_stairs = not first.is_drawn or terrain.UP_STAIRS in "".join(first.rows or ())
        if not (self.sheet.party or has_stairs):
            advice = "draw stairs up (<) on floor 1, or add a [party] with an `at`"
            raise InputError(f"a party has nowhere to start: {advice}", self.sheet.path)
        party = replace(self.sheet.party or PartyPlan(), orders="delve")
        return replace(self, sheet=replace(self.sheet, party=party))

    @property
    def floor_numbers(self) -> range:
        return range(1, len(self.sheet.floors) + 1)

    @property
    def factions(self) -> list[str]:
        """Return every faction that its floors may hold."""
        return list(self.sheet.colours())

    @property
    def generators(self) -> list[Generator]:
        return self.sheet.generators_under(self.constants)

    def with_generators(self, change: Callable[[Generator], Generator | None]) -> "Recipe":
        """Return a recipe with each generator changed. For None, a built-in layout stands in."""
        if not (self.constants.generator or any(plan.generator for plan in self.sheet.floors)):
            return self
        generator = self.constants.generator and change(self.constants.generator)
        plans = []
        for plan in self.sheet.floors:
            was = plan.with_own_generator(self.constants).generator
            now = change(plan.generator) if plan.generator else generator
            settings = dict(plan.settings)
            if was and not now:
                settings = {"layout": _STAND_IN, **plan.built_in_settings(self.constants)}
            own = now if plan.generator else None
            plans.append(replace(plan, generator=own, settings=tuple(settings.items())))
        sheet = replace(self.sheet, floors=tuple(plans), generator=None)
        return replace(self, sheet=sheet, constants=self.constants.with_generator(generator))

    def with_size(self, size: tuple[int, int]) -> "Recipe":
        plans = tuple(replace(plan, size=size) for plan in self.sheet.floors)
        return replace(self, sheet=replace(self.sheet, floors=plans))

    def with_floor(self, number: int, argument: str = "floor") -> "Recipe":
        """Make sure that a floor exists: a sheet must have it, and with no sheet it is added."""
        plans = self.sheet.floors
        if number <= len(plans):
            return self
        if self.sheet.path:
            cause = f"has {pluralise(len(plans), 'floor')}, so there is no {argument} {number}"
            raise InputError(cause, self.sheet.path)
        return replace(self, sheet=replace(self.sheet, floors=plans[:1] * number))

    def down_to(self, number: int) -> "Recipe":
        """Return the floors down to that one, which decide its packs' ids, with no party."""
        sheet = replace(self.sheet, party=None, scene=None)
        return replace(self, sheet=sheet, last_floor=number)

    def check_not_an_input(self, out: Path, constants_path: Path | None = None) -> None:
        """Raise InputError if writing to `out` would replace a file that this was read from."""
        inputs = {self.sheet.path, self.sheet.bestiary_path, self.sheet.constants, constants_path}
        inputs.update(plan.constants for plan in self.sheet.floors)
        inputs.update(path for each in self.generators for path in each.sources)
        inputs.update(vault.source.path for vault in self.pool.all_vaults)
        if any(is_same_file(out, path) for path in inputs if path):
            cause = "is one of the files that are read, and would be lost: name another"
            raise InputError(cause, out)


def make_recipe(
    sheet: Sheet,
    constants: Constants,
    vaults: Iterable[Vault],
    *,
    seed: int | None = None,
    dice_seed: int | None = None,
    insisted: bool = False,
    run_lua: bool = True,
    floor_vaults: Mapping[Path, Iterable[Vault]] | None = None,
) -> Recipe:
    """Combine what has been read. The app and the commands both do it here, and so agree.

    `floor_vaults` holds the vaults at each path of `Sheet.floor_vaults`.
    """
    by_path = tuple((path, tuple(found)) for path, found in (floor_vaults or {}).items())
    pool = VaultPool(tuple(vaults), insisted, run_lua and lua_enabled(), by_path)
    recipe = Recipe(sheet, constants, pool, dice_seed)
    return recipe if seed is None else recipe.with_seed(seed)


def load_recipe(
    sheet_path: Path | Sheet | None,
    seed: int | None = None,
    constants_path: Path | None = None,
    settings: Sequence[str] | None = None,
    vault_paths: Iterable[Path] | None = None,
    *,
    run_lua: bool = True,
    encoding: str | None = None,
    generator: str | None = None,
    trust: bool = False,
) -> tuple[Recipe, list[Problem]]:
    """Read a sheet and the files that it names. Return the recipe, and its warnings as data.

    A setting, `name=value`, wins over the constants file, which replaces the sheet's constants.
    A `generator` may run, and those that the files name only with `trust`.
    """
    given = given_generator(generator)
    if isinstance(sheet_path, Path):
        sheet = _load_sheet(sheet_in(sheet_path), encoding, given)
    else:
        sheet = sheet_path or Sheet(generator=given)
    warnings = list(sheet.warnings)
    constants = sheet.own_constants
    if path := constants_path or sheet.constants:
        reading = _load_constants(path, encoding, sheet.generator)
        constants = DEFAULTS.with_generator(reading.generator).with_values(reading.values)
        warnings += reading.problems
    overrides: dict[str, object] = {}
    for setting in settings or ():
        try:
            overrides.update([parse_setting(setting, constants)])
        except InputError as error:
            raise InputError(str(error), f"--set {setting}") from None
    shared = (*sheet.vaults, *(vault_paths or ()))
    found: dict[Path, Sequence[Vault]] = {}
    count = 0
    for vault_path in (*shared, *sheet.floor_vaults):
        if vault_path not in found:
            library = open_vault_path(vault_path, encoding=encoding)
            found[vault_path] = library.vaults
            warnings += problems_of(library)
        count += len(found[vault_path])
        limits.VAULTS.check(count, sheet.path or "--vault")
    vaults = (vault for path in shared for vault in found[path])
    own = {path: found[path] for path in sheet.floor_vaults}
    recipe = make_recipe(sheet, constants, vaults, seed=seed, run_lua=run_lua, floor_vaults=own)
    recipe = recipe.with_generators(lambda each: each.trusted() if trust else each)
    return replace(recipe.with_values(overrides), warnings=tuple(map(str, warnings))), warnings


def _load_sheet(path: Path, encoding: str | None, generator: Generator | None) -> Sheet:
    """Read a sheet. If it or its bestiary is of another kind, one error says so."""
    try:
        return load_sheet(path, encoding, generator)
    except InputError as error:
        at_fault = Path(error.problems[0].path or path)
        wanted = FileKind.SHEET if at_fault == path else FileKind.BESTIARY
        refuse_other_kind(at_fault, wanted, encoding)
        raise


def _load_constants(
    path: Path, encoding: str | None, generator: Generator | None
) -> constants_file.ParsedConstants:
    """Read a constants file. If it is of another kind, one error says so, not one a line."""
    try:
        reading = constants_file.load(path, encoding, generator)
    except InputError:
        refuse_other_kind(path, FileKind.CONSTANTS, encoding)
        raise
    # The rows of a grid may all begin with #, as comments do.
    if not (reading.values or reading.generator):
        refuse_other_kind(path, FileKind.CONSTANTS, encoding)
    return reading
