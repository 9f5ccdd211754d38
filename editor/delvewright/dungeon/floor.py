"""A finished floor: its squares, rooms and packs."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from delvewright.core import terrain
from delvewright.core.errors import Problem
from delvewright.core.geometry import Heading, Rect, Square
from delvewright.core.grid import Mask
from delvewright.core.pickling import SafeToPickle
from delvewright.core.shapes import between
from delvewright.dungeon.bestiary import faction_colour, faction_side
from delvewright.dungeon.roles import ROLES

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

# The roles that stocking hands out.
GUARD = "guard"
PATROL = "patrol"
LAIR = "lair"

MAX_LEVEL = 20
DEFAULT_SIZE = (80, 50)
MIN_SIZE = (20, 15)
MAX_SIZE = (1000, 1000)


def area_share(width: int, height: int) -> float:
    """Return an area as a share of the default floor's, for which constants give counts."""
    return width * height / (DEFAULT_SIZE[0] * DEFAULT_SIZE[1])


class Mouth(NamedTuple):
    """A gap in a room's wall."""

    glyph: str
    squares: tuple[Square, ...]
    outward: Heading

    @property
    def middle(self) -> Square:
        return self.squares[len(self.squares) // 2]

    @property
    def is_way_in(self) -> bool:
        return self.glyph != terrain.LEDGE


@dataclass(frozen=True)
class Room:
    id: int
    middle: Square
    kinds: tuple[str, ...]
    """Vault, drawn or its layout's word for it; then any of start, goal, boss, lair and locked."""
    squares: frozenset[Square] = field(repr=False)
    mouths: tuple[Mouth, ...] = field(default=(), repr=False)
    depth: int | None = None
    """The walk from the up stairs, in squares. None if there is no such walk."""
    faction: str | None = None
    identity: int = field(default=0, repr=False)
    """What its dice are keyed by. Unlike `id`, it stays when other rooms come and go."""

    @property
    def bounds(self) -> Rect | None:
        """Return the smallest rectangle that holds its squares, if it has any."""
        if not self.squares:
            return None
        columns, rows = zip(*self.squares, strict=True)
        return between((min(columns), min(rows)), (max(columns), max(rows)))

    @property
    def anchors(self) -> list[Square]:
        """Return the squares to which a walk to it is measured: its middle, or a vault's mouths."""
        return [mouth.middle for mouth in self.mouths] if "vault" in self.kinds else [self.middle]

    @property
    def is_spared(self) -> bool:
        """Tell whether stocking leaves it alone: it is the start, was drawn, or is out of reach."""
        return self.depth is None or not {"start", "vault", "drawn"}.isdisjoint(self.kinds)

    @property
    def exits(self) -> int:
        """Count its arches, which are the ways out that a patrol can use."""
        return sum(mouth.glyph == terrain.ARCH for mouth in self.mouths)


@dataclass(frozen=True)
class Pack:
    members: tuple[str, ...]
    at: Square
    facing: float = 0.0
    role: str | None = None
    faction: str | None = None
    route: tuple[Square, ...] = ()
    room: int | None = None
    id: int = 0
    raids: str | None = None
    """The faction into whose ground its route leads, if it is a raid."""


class Spawn(NamedTuple):
    """A digit on a map: a monster so many levels out of depth."""

    at: Square
    levels: int
    name: str | None = None
    """The very monster, in a vault that is being tried."""


class StampedVault(NamedTuple):
    name: str
    at: Square
    width: int
    height: int
    turned: tuple[str, ...] = ()
    """Any of left-right, top-bottom and turned."""

    @property
    def rect(self) -> Rect:
        return Rect(*self.at, self.width, self.height)


class Aborted(NamedTuple):
    """The births that maxCrawlers refused, which are none in any layout but the crawlers."""

    crawlers: int = 0
    jumpers: int = 0


@dataclass(frozen=True, repr=False)
class Floor(SafeToPickle):
    """One floor of a dungeon. Immutable."""

    seed: int
    number: int
    rows: tuple[str, ...]
    rooms: tuple[Room, ...]
    packs: tuple[Pack, ...] = ()
    factions: tuple[str, ...] = ()
    vaults: tuple[StampedVault, ...] = ()
    spawns: tuple[Spawn, ...] = ()
    key_of_door: Mapping[Square, Square] = field(default_factory=dict)
    """Where each locked door's key lies. Any key opens a door that is not listed."""
    aborted: Aborted = field(default_factory=Aborted)
    warnings: tuple[str, ...] = ()
    depth: int = 1
    """The level that it is stocked for."""
    problems: tuple[Problem, ...] = ()
    """Its warnings as data, each with the file and line that caused it, if one did."""
    counts: Mapping[str, int] = field(default_factory=dict)
    """The statistics that its layout counted."""
    colours: Mapping[str, str] = field(default_factory=dict)
    """The colour of each faction of its dungeon, as `#rrggbb`."""
    scenery: Mapping[Square, str] = field(default_factory=dict)
    """The vaults' trees and lava. `rows` has columns and water there, which play the same."""

    drawn: tuple[str, ...] = ()
    """The sheet's map, if the layout filled only a part of it."""

    def __repr__(self) -> str:
        return f"<Floor {self.number}, seed {self.seed}, {self.width}x{self.height}>"

    def with_warnings(self, warnings: Iterable[Problem | str]) -> Floor:
        """Return the floor with these added to its `problems`, and so to its `warnings`."""
        problems = list(self.problems)
        for warning in warnings:
            problem = warning if isinstance(warning, Problem) else Problem(str(warning))
            problems.append(replace(problem, rule="floor", severity="warning"))
        return replace(self, problems=tuple(problems), warnings=tuple(map(str, problems)))

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def walkable(self) -> NDArray[np.bool_]:
        """Return where the party can go, doors included, indexed [row, column]."""
        return self.passable.to_array()

    @property
    def transparent(self) -> NDArray[np.bool_]:
        """Return what sight passes through with the doors shut, indexed [row, column]."""
        return Mask(self.rows, terrain.CLEAR).to_array()

    @cached_property
    def passable(self) -> Mask:
        return Mask(self.rows, terrain.PASSABLE)

    @cached_property
    def _doorless(self) -> dict[int, Mask]:
        squares = Mask(self.rows, terrain.OPEN)
        return {1: squares, 2: squares.blocks(2)}

    def doorless(self, size: int = 1) -> Mask:
        """Return where a body of that size can stand with the doors shut, by its top left."""
        return self._doorless[size]

    @cached_property
    def planned_routes(self) -> dict[Hashable, Any]:
        """Hold what `RoutePlanner` has found, for the next world that is played on this floor."""
        return {}

    @cached_property
    def _room_of_square(self) -> dict[Square, Room]:
        rooms: dict[Square, Room] = {}
        for room in self.rooms:
            rooms |= dict.fromkeys(room.squares, room)
        return rooms

    def room_at(self, square: Square) -> Room | None:
        return self._room_of_square.get(square)

    def side_of(self, faction: str | None) -> int | None:
        """Return 0 or 1. In a dungeon of two factions, each keeps its side on every floor."""
        return faction_side(faction, self.colours if len(self.colours) == 2 else self.factions)

    def colour_of(self, faction: str | None) -> str:
        return self.colours.get(faction or "") or faction_colour(faction, self.factions)

    def letter_of(self, pack: Pack) -> str:
        """Return the letter of a pack's role, in the letter case of its side."""
        letter = ROLES[pack.role].letter.lower() if pack.role else "m"
        return letter if self.side_of(pack.faction) == 1 else letter.upper()

    def is_authored(self, square: Square) -> bool:
        """Tell whether a square of a generated floor was drawn, in a vault or in the sheet."""
        if self.drawn and self.glyph_at(square) != terrain.OUTSIDE:
            column, row = square
            if self.drawn[row][column] != terrain.UNDRAWN:
                return True
        return any(vault.rect.holds(square) for vault in self.vaults)

    def room_of_kind(self, kind: str) -> Room | None:
        return next((room for room in self.rooms if kind in room.kinds), None)

    def glyph_at(self, square: Square) -> str:
        column, row = square
        inside = 0 <= row < len(self.rows) and 0 <= column < len(self.rows[row])
        return self.rows[row][column] if inside else terrain.OUTSIDE

    def look_at(self, square: Square) -> str:
        """Return the glyph that a square is drawn as."""
        return self.scenery.get(square) or self.glyph_at(square)

    def find(self, glyph: str) -> Square | None:
        """Return the first square with that glyph, in reading order."""
        return next(self.find_all(glyph), None)

    def find_all(self, glyph: str) -> Iterator[Square]:
        for row, text in enumerate(self.rows):
            column = -1
            while (column := text.find(glyph, column + 1)) >= 0:
                yield column, row
