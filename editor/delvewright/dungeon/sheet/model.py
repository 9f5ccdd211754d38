"""Models a sheet, which describes a dungeon before anything is rolled."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from delvewright.core import terrain
from delvewright.core.constants.generator import Generator
from delvewright.core.constants.table import (
    CONSTANT_TABLE,
    DEFAULTS,
    Constants,
    Parameter,
    Value,
    fold_name,
)
from delvewright.core.errors import Problem
from delvewright.core.geometry import Square
from delvewright.core.pickling import SafeToPickle
from delvewright.core.toml.reader import Location
from delvewright.dungeon.bestiary import (
    Bestiary,
    Species,
    built_in_bestiary,
    default_factions,
    faction_colour,
)
from delvewright.dungeon.colours import colour_code, distinct_colours
from delvewright.dungeon.floor import DEFAULT_SIZE, Pack
from delvewright.dungeon.keys import PARTY_KEYS, Key, checked_fields
from delvewright.dungeon.sheet.scene import Scene

DEFAULT_SEED = 1
VERBS = ("go", "put", "hit", "strike", "raise", "heal", "stairs", "delve", "fights")
VAULT_PARTS = ("start", "goal", "boss")
ROOM_MARKS = ("lair", "boss", "goal")
PARTY_SPECIES = Species(
    "Party", health=(100, 100), strength=(8, 8), verbs=("slashes", "stabs", "whacks"), pace=4.0
)
_KEYS_OF_PLAN = ("heals", "fights")
"""The party's keys that are no attribute of its species."""


@dataclass(frozen=True)
class Order:
    t: float
    verb: str
    """One of VERBS."""
    square: Square | None = None
    word: str = ""
    """A monster's id, up or down, or true or false."""
    place: Location = field(default_factory=Location)


@dataclass(frozen=True)
class PartyPlan:
    species: Species = PARTY_SPECIES
    floor: int = 1
    at: Square | None = None
    fights: bool = True
    orders: tuple[Order, ...] | Literal["delve"] = ()
    place: Location = field(default_factory=Location)
    heals: int = 0

    def values(self) -> dict[str, object]:
        """Return the value of each of `PARTY_KEYS`, as a file holds it."""
        return {name: key.written(self.value_of(key)) for name, key in PARTY_KEYS.items()}

    def value_of(self, key: Key) -> Any:
        return getattr(self if key.name in _KEYS_OF_PLAN else self.species, key.field)

    def with_values(self, values: Mapping[str, object]) -> "PartyPlan":
        """Return a copy with these values, given by key. Raises InputError for a bad one."""
        return self.with_fields(checked_fields(PARTY_KEYS, values))

    def with_fields(self, fields: Mapping[str, Any]) -> "PartyPlan":
        """Return a copy with these attributes, whether its own or its species'."""
        own = {name: value for name, value in fields.items() if name in _KEYS_OF_PLAN}
        stats = {name: value for name, value in fields.items() if name not in own}
        return replace(self, species=replace(self.species, **stats), **own)


class PackPlan(NamedTuple):
    pack: Pack
    place: Location


class RoomMark(NamedTuple):
    at: Square
    kind: str
    place: Location


class RequiredVault(NamedTuple):
    name: str
    kind: str = ""
    """One of VAULT_PARTS, if it is that room of the floor."""


@dataclass(frozen=True)
class FloorPlan:
    rows: tuple[str, ...] | None = None
    """Its map, if it has one. The layout fills any square that is `terrain.UNDRAWN`."""
    size: tuple[int, int] = DEFAULT_SIZE
    depth: int | None = None
    """How deep it counts as. With None, that is its number in the dungeon."""
    marks: tuple[RoomMark, ...] = ()
    packs: tuple[PackPlan, ...] = ()
    locks: tuple[tuple[Square, Square], ...] = ()
    """Doors of a drawn floor that only one key opens, each with that key."""
    place: Location = field(default_factory=Location)
    constants: Path | None = None
    """The file that its `settings` were read from, if they are not a table of its own."""
    settings: tuple[tuple[str, Value], ...] = ()
    """The constants that it lays over the sheet's."""
    vaults: tuple[Path, ...] | None = None
    """What it draws vaults from in place of the sheet's, if not None."""
    required: tuple[RequiredVault, ...] = ()
    has_chambers: bool = False
    """Whether narrow places part the rooms of its map, as in a cave, and not doors alone."""
    generator: Generator | None = None
    """The user's own generator, if this floor names one itself."""

    @property
    def squares(self) -> int:
        return len(self.rows[0]) * len(self.rows) if self.rows else self.size[0] * self.size[1]

    @property
    def is_drawn(self) -> bool:
        """Tell whether its map leaves nothing to the layout."""
        return self.rows is not None and not any(terrain.UNDRAWN in row for row in self.rows)

    def with_own_generator(self, constants: Constants) -> Constants:
        """Return the sheet's constants with this floor's generator. Its own layout means none."""
        has_own = self.generator or "layout" in dict(self.settings)
        return constants.with_generator(self.generator) if has_own else constants

    def constants_over(self, constants: Constants) -> Constants:
        """Return the constants in force on this floor, given the sheet's."""
        constants = self.with_own_generator(constants)
        return constants.with_values(dict(self.settings)) if self.settings else constants

    def built_in_settings(self, constants: Constants) -> dict[str, Value]:
        """Return its settings, but for those that go to a generator."""
        known = self.with_own_generator(constants)
        own = (pair for pair in self.settings if pair[0] in CONSTANT_TABLE)
        return {name: value for name, value in own if not isinstance(known.find(name), Parameter)}


@dataclass(frozen=True)
class Sheet(SafeToPickle):
    """Describes a dungeon. The default is one generated floor with no party."""

    path: Path | None = None
    name: str = ""
    about: str = ""
    seed: int = DEFAULT_SEED
    constants: Path | None = None
    settings: tuple[tuple[str, Value], ...] = ()
    """Constants that it holds itself, in place of a file's."""
    vaults: tuple[Path, ...] = ()
    bestiary: Bestiary = field(default_factory=built_in_bestiary)
    bestiary_path: Path | None = None
    friends: frozenset[frozenset[str]] = frozenset()
    party: PartyPlan | None = None
    floors: tuple[FloorPlan, ...] = (FloorPlan(),)
    overlays: tuple[str, ...] = ("routes", "lairs")
    scene: Scene | None = None
    warnings: tuple[Problem, ...] = ()
    factions: tuple[str, ...] | None = None
    """The factions that it lists, or that its own monsters imply. See `stocked_factions`."""
    faction_colours: tuple[tuple[str, str], ...] = ()
    """The colours that it gives, as written. See `colours`."""
    stock_all_minds: bool = False
    """Whether flyers and simple minds are stocked too."""
    pack_counts: tuple[tuple[int, int], ...] = ()
    """Packs whose size is overridden, as ids and counts. No file holds these."""
    generator: Generator | None = None
    """The user's own generator, if the sheet names one for all its floors."""

    @cached_property
    def own_constants(self) -> Constants:
        """Return the defaults, with its generator and the values of its own table."""
        return DEFAULTS.with_generator(self.generator).with_values(dict(self.settings))

    @property
    def stocked_factions(self) -> tuple[str, ...]:
        """Return the factions that its generated floors choose from (rule N1)."""
        return self.bestiary.factions if self.factions is None else self.factions

    @property
    def floor_vaults(self) -> tuple[Path, ...]:
        """Return each path that some floor names as its own vaults, once."""
        return tuple(dict.fromkeys(path for plan in self.floors for path in plan.vaults or ()))

    def generators_under(self, constants: Constants) -> list[Generator]:
        """Return the user's own generators that building it with these constants would run."""
        plans = (plan for plan in self.floors if not plan.is_drawn)
        in_use = (plan.with_own_generator(constants).generator for plan in plans)
        return list(dict.fromkeys(filter(None, in_use)))

    def colours(self, *others: str) -> dict[str, str]:
        """Return a distinct `#rrggbb` for each faction that it may hold, and for any others."""
        stocked = self.stocked_factions
        if self.factions is None and all(plan.is_drawn for plan in self.floors):
            stocked = tuple(name for name in stocked if name not in default_factions())
        written = (each.pack.faction for plan in self.floors for each in plan.packs)
        names = [*stocked, *filter(None, written), *others]
        given = dict(self.faction_colours)
        taken = set(map(colour_code, given.values()))
        usual = {name: faction_colour(name) for name in default_factions() if name in names}
        kept = {name: code for name, code in usual.items() if code not in taken}
        return distinct_colours(names, kept | given)

    def without_floor_settings(self, names: Collection[str]) -> "Sheet":
        """Return a sheet whose floors leave these constants alone, so that an override wins."""
        folded = set(map(fold_name, names))
        plans = []
        for plan in self.floors:
            kept = tuple(pair for pair in plan.settings if fold_name(pair[0]) not in folded)
            plans.append(replace(plan, settings=kept))
        return replace(self, floors=tuple(plans))
