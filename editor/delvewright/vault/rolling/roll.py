"""Defines a roll, the variant that it came from, and the level that it was on."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from delvewright.core.geometry import Square
from delvewright.vault.records import Facts, Size
from delvewright.vault.script import Script
from delvewright.vault.tiles import TRANSPARENT, WALKABLE, Definition, Terrain, Tile

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Variant:
    """Holds one way that a vault's header can come out. A vault with no Lua has only one."""

    rows: tuple[str, ...]
    script: Script
    facts: Facts
    is_complete: bool = True
    """Whether all its Lua ran, and knew all that it asked."""
    knows_squares: bool = True
    """Whether all its Lua ran, and nothing that is unknown can have changed a square."""
    unknown: tuple[str, ...] = ()
    assumed: tuple[str, ...] = ()
    is_capped: bool = False
    is_vetoed: bool = False
    asks: frozenset[str] = frozenset()
    """Which of "dice", "branch" and "depth" its Lua asked about."""

    @property
    def size(self) -> Size:
        return len(self.rows[0]) if self.rows else 0, len(self.rows)


class Outcome(NamedTuple):
    seed: int
    variant: Variant
    script_seed: int
    """It differs from the roll's seed if the map's own check refused the first tries."""


@dataclass(frozen=True)
class Level:
    """Says where a vault is rolled. A game with branches has a subclass, with a name."""

    depth: int

    @property
    def name(self) -> str | None:
        return None

    @property
    def absolute_depth(self) -> int:
        return self.depth


class LevelChoice(NamedTuple):
    name: str
    title: str
    branch: str
    depth: int
    is_allowed: bool


@dataclass(frozen=True)
class Listing:
    """Holds what the game notes of a map when it loads it, to pick it as a subvault later."""

    size: Size
    facts: Facts
    is_capped: bool = False

    def weight_on(self, level: Level) -> int:
        return self.facts.weight

    def chance_on(self, level: Level) -> float | None:
        """Return its own chance of being picked, if it has one in place of a weight."""
        return None

    def belongs_on(self, level: Level) -> bool:
        return True

    def claims(self, name: str) -> set[str]:
        """Return what the map uses up. No two subvaults of one roll may claim the same."""
        return set()


RolledSquare = tuple[str, Tile, Definition]
"""A square's final glyph, tile and definition."""


class Placement(NamedTuple):
    """Holds a rolled map after the game has put it on a level."""

    cells: list[list[RolledSquare]]
    skipped: tuple[str, ...] = ()


class RolledMonster(NamedTuple):
    at: Square
    name: str
    """The game's own text, or "any"."""
    level: int


@dataclass(frozen=True)
class Roll:
    """Holds one roll of a vault, neither turned nor mirrored."""

    name: str
    seed: int
    rows: tuple[str, ...]
    tiles: tuple[tuple[Tile, ...], ...] = field(repr=False)
    """The terrain and what is on it, by [row][column]."""
    skipped: tuple[str, ...] = ()
    depth: int = 1
    deepest: int | None = field(default=None, repr=False)
    place: str | None = None
    """The level that a Crawl map was rolled on, such as "Lair:3"."""
    unknown: tuple[str, ...] = ()
    """The names that its Lua used, and nothing defines."""
    assumptions: tuple[str, ...] = ()
    """What it takes for granted about the game so far, such as a new character."""

    @property
    def exact(self) -> bool:
        """Return whether all that the game does to this vault was done, given its `assumptions`."""
        return not self.skipped

    @property
    def walkable(self) -> NDArray[np.bool_]:
        """Return where a walker can go, doors included, by [row, column]."""
        return self._made_of(WALKABLE)

    @property
    def transparent(self) -> NDArray[np.bool_]:
        """Return what sight passes through, with the doors shut, by [row, column]."""
        return self._made_of(TRANSPARENT)

    @property
    def monsters(self) -> tuple[RolledMonster, ...]:
        monsters = []
        for at, tile in self.squares():
            if tile.monster:
                level = self.depth * tile.monster_depths + tile.monster_levels
                monsters.append(RolledMonster(at, tile.monster, min(level, self.deepest or level)))
        return tuple(monsters)

    def squares(self) -> Iterator[tuple[Square, Tile]]:
        for row, tiles in enumerate(self.tiles):
            for column, tile in enumerate(tiles):
                yield (column, row), tile

    def _made_of(self, terrains: Collection[Terrain]) -> NDArray[np.bool_]:
        import numpy as np  # Slow to load, and the app starts without it.

        flags = [[tile.terrain in terrains for tile in tiles] for tiles in self.tiles]
        return np.array(flags, np.bool_).reshape(len(flags), len(flags[0]) if flags else 0)
