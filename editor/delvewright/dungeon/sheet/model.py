"""The model of a sheet: the description of a dungeon, before anything is rolled."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from delvewright.core.constants.table import Value
from delvewright.core.errors import Problem
from delvewright.core.geometry import Square
from delvewright.core.toml.reader import Location
from delvewright.dungeon.bestiary import Bestiary, Species, built_in_bestiary
from delvewright.dungeon.floor import DEFAULT_SIZE, Pack
from delvewright.dungeon.sheet.scene import Scene

DEFAULT_SEED = 1
VERBS = ("go", "put", "hit", "strike", "raise", "heal", "stairs", "delve", "fights")
ROOM_MARKS = ("lair", "boss", "goal")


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
    species: Species
    floor: int = 1
    at: Square | None = None
    fights: bool = True
    orders: tuple[Order, ...] | Literal["delve"] = ()
    place: Location = field(default_factory=Location)


class PackPlan(NamedTuple):
    pack: Pack
    place: Location


class RoomMark(NamedTuple):
    at: Square
    kind: str
    place: Location


@dataclass(frozen=True)
class FloorPlan:
    rows: tuple[str, ...] | None = None
    """None if the floor is generated."""
    size: tuple[int, int] = DEFAULT_SIZE
    depth: int | None = None
    """Its number in the dungeon, if None."""
    marks: tuple[RoomMark, ...] = ()
    packs: tuple[PackPlan, ...] = ()
    locks: tuple[tuple[Square, Square], ...] = ()
    """Doors of a drawn floor that only one key opens, each with that key."""
    place: Location = field(default_factory=Location)


@dataclass(frozen=True)
class Sheet:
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
