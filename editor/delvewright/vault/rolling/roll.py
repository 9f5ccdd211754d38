"""One roll of a vault."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from delvewright.core.geometry import Square
from delvewright.vault.tiles import TRANSPARENT, WALKABLE, Terrain, Tile

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class RolledMonster(NamedTuple):
    at: Square
    name: str
    """The game's own text, or "any"."""
    level: int


@dataclass(frozen=True)
class Roll:
    """Neither turned nor mirrored."""

    name: str
    seed: int
    rows: tuple[str, ...]
    tiles: tuple[tuple[Tile, ...], ...] = field(repr=False)
    """[row][column]: the terrain, and what is on it."""
    skipped: tuple[str, ...] = ()
    depth: int = 1
    deepest: int | None = field(default=None, repr=False)
    place: str | None = None
    """For a Crawl map, the level that it was rolled on, such as "Lair:3"."""
    unknown: tuple[str, ...] = ()
    """The names that its Lua used, and nothing defines."""

    @property
    def exact(self) -> bool:
        """Whether all that the game does to this vault was done."""
        return not self.skipped

    @property
    def walkable(self) -> NDArray[np.bool_]:
        """[row, column]: where a walker can go, doors included."""
        return self._made_of(WALKABLE)

    @property
    def transparent(self) -> NDArray[np.bool_]:
        """[row, column]: what sight passes through, with the doors shut."""
        return self._made_of(TRANSPARENT)

    @property
    def monsters(self) -> tuple[RolledMonster, ...]:
        return tuple(
            RolledMonster(at, tile.monster, min(level, self.deepest or level))
            for at, tile in self.squares()
            if tile.monster
            for level in [self.depth * tile.monster_depths + tile.monster_levels]
        )

    def squares(self) -> Iterator[tuple[Square, Tile]]:
        for row, tiles in enumerate(self.tiles):
            for column, tile in enumerate(tiles):
                yield (column, row), tile

    def _made_of(self, terrains: Collection[Terrain]) -> NDArray[np.bool_]:
        import numpy as np  # Slow to load, and the app starts without it.

        flags = [[tile.terrain in terrains for tile in tiles] for tiles in self.tiles]
        return np.array(flags, np.bool_).reshape(len(flags), len(flags[0]) if flags else 0)
