"""Finds the glyph of one game that comes nearest to a meaning of another."""

from functools import lru_cache
from typing import NamedTuple

from delvewright.vault.tiles import ANY, Definition, Glyphs, T, Terrain, Tile, define

_SOLID = (T.WALL, T.HARD_WALL)
_DOOR = (T.DOOR, T.SECRET_DOOR, T.FLOOR)
_STAND_INS: dict[Terrain, tuple[Terrain, ...]] = {
    T.OUTSIDE: _SOLID[::-1],
    T.STAIRS_UP: (T.HATCH_UP, T.FLOOR),
    T.STAIRS_DOWN: (T.HATCH_DOWN, T.FLOOR),
    T.HATCH_UP: (T.STAIRS_UP, T.FLOOR),
    T.HATCH_DOWN: (T.STAIRS_DOWN, T.FLOOR),
    **dict.fromkeys((T.DOOR, T.CLEAR_DOOR, T.SECRET_DOOR, T.LOCKED_DOOR), _DOOR),
    **dict.fromkeys((T.DEEP_WATER, T.LEDGE), (T.DEEP_WATER, T.CHASM, *_SOLID)),
    T.LAVA: (T.CHASM, *_SOLID),
    T.CHASM: (T.DEEP_WATER, *_SOLID),
    **dict.fromkeys((*_SOLID, T.OUTER_WALL, T.VEIN, T.RUBBLE, T.TREE, T.GLASS), _SOLID),
    T.HARD_GLASS: (T.GLASS, *_SOLID[::-1]),
    **dict.fromkeys((T.STATUE, T.COLUMN), (T.STATUE, *_SOLID[::-1])),
}
"""In order of preference, and as passable as what they stand for. All else becomes floor."""
_DOUBLED_DEPTH = 10
"""What twice the depth adds, in the middle of a dungeon."""


class Gist(NamedTuple):
    """Sums up a definition in a few numbers. The first three are chances."""

    monster: float
    item: float
    trap: float
    monster_levels: float
    item_levels: float
    terrain: Terrain
    names: frozenset[str]


@lru_cache(maxsize=4096)
def gist_of(definition: Definition) -> Gist:
    def chance(field: str) -> float:
        missed = 1.0
        for layer in definition.layers:
            without = sum(weight for tile, weight in layer.choices if not getattr(tile, field))
            missed *= without / sum(weight for _, weight in layer.choices)
        return round(1 - missed, 4)

    tiles = definition.tiles
    monsters = [tile for tile in tiles if tile.monster]
    levels = [tile.monster_levels + _DOUBLED_DEPTH * (tile.monster_depths - 1) for tile in monsters]
    item_levels = [tile.item_levels for tile in tiles if tile.items]
    names = {name for tile in tiles for name in (tile.feature, tile.monster, *tile.items)}
    return Gist(
        chance("monster"),
        chance("items"),
        chance("trap"),
        sum(levels) / max(1, len(levels)),
        sum(item_levels) / max(1, len(item_levels)),
        definition.terrains[0],
        frozenset(name for name in names if name and name != ANY),
    )


def _distance(wanted: Gist, offered: Gist) -> float:
    ranks = (wanted.terrain, *_STAND_INS.get(wanted.terrain, (T.FLOOR,)))
    if offered.terrain not in ranks:
        return float("inf")
    cost = 1000.0 * ranks.index(offered.terrain)
    for want, have, worth in zip(wanted[:3], offered[:3], (120, 100, 80), strict=True):
        cost += (worth if bool(want) != bool(have) else 0) + worth / 4 * abs(want - have)
    if wanted.monster and offered.monster:
        cost += min(20, abs(wanted.monster_levels - offered.monster_levels) / 2)
    if wanted.item and offered.item:
        cost += min(20, abs(wanted.item_levels - offered.item_levels) / 2)
    # A wrong name is worse than none: an altar must not become a fountain.
    if offered.names - wanted.names:
        cost += 1500 if offered.terrain in (T.FEATURE, T.PORTAL) else 15
    return cost + 5 if wanted.names - offered.names else cost


class Palette:
    """Holds the glyphs that a converted map may be drawn with."""

    def __init__(self, glyphs: Glyphs) -> None:
        self.glyphs = {
            glyph: definition
            for glyph, definition in glyphs.items()
            if all(layer.group is None for layer in definition.layers)
        }
        self._nearest: dict[Gist, str] = {}

    def nearest(self, definition: Definition) -> tuple[str, bool]:
        """Return the nearest glyph to a definition, and whether it means the same."""
        wanted = gist_of(definition)
        if wanted not in self._nearest:
            costs = {glyph: _distance(wanted, gist_of(own)) for glyph, own in self.glyphs.items()}
            self._nearest[wanted] = min(costs, key=costs.__getitem__)
        glyph = self._nearest[wanted]
        return glyph, gist_of(self.glyphs[glyph]) == wanted

    def has_odds_like(self, definition: Definition) -> bool:
        """Return whether the nearest glyph has the same things always, sometimes and never."""
        wanted = gist_of(definition)[:3]
        offered = gist_of(self.glyphs[self.nearest(definition)[0]])[:3]
        pairs = zip(wanted, offered, strict=True)
        are_alike = all(want == have or (0 < want < 1 and 0 < have < 1) for want, have in pairs)
        return are_alike or set(wanted) <= {0, 1}

    def glyph_of(self, terrain: Terrain) -> str:
        return self.nearest(definition_of(Tile(terrain)))[0]


def definition_of(tile: Tile, text: str = "") -> Definition:
    return define(text, tile._replace(glyph=None))
