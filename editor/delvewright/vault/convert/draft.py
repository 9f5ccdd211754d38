"""A vault redrawn for another game to write, and the palette of glyphs that it is drawn with."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from delvewright.core.geometry import HEADINGS, Square, ahead
from delvewright.vault.records import Facts, Size
from delvewright.vault.script import Replace, Step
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
    chances = chance("monster"), chance("items"), chance("trap")
    means = sum(levels) / max(1, len(levels)), sum(item_levels) / max(1, len(item_levels))
    particular = frozenset(name for name in names if name and name != ANY)
    return Gist(*chances, *means, definition.terrains[0], particular)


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
        self.glyphs: Glyphs = {}
        for glyph, definition in glyphs.items():
            if all(layer.group is None for layer in definition.layers):
                self.glyphs[glyph] = definition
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


def claim_name(name: str, taken: set[str], ascii_only: bool = True) -> str:
    """Return a name as one word that is not yet taken, and add it to those taken."""
    unfit = re.compile(r"[^\w-]+", re.ASCII if ascii_only else re.UNICODE)
    word = stem = unfit.sub("_", name).strip("_") or "vault"
    number = 1
    while word.casefold() in taken:
        number += 1
        word = f"{stem}_{number}"
    taken.add(word.casefold())
    return word


@dataclass
class Draft:
    name: str
    facts: Facts
    palette: Palette
    losses: list[str] = field(default_factory=list)
    taken_names: set[str] = field(default_factory=set)
    """Those of the earlier vaults of the file, case-folded."""
    rows: list[list[str]] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    """Lines of the header that define glyphs, in the words of the game."""
    kind: str | None = None
    stand_ins: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How many squares of each meaning got a glyph that means something else."""

    @property
    def size(self) -> Size:
        return len(self.rows[0]), len(self.rows)

    @property
    def text_rows(self) -> list[str]:
        return ["".join(row) for row in self.rows]

    def glyph_for(self, definition: Definition, squares: int) -> str:
        """Return the nearest glyph to a meaning, and count the squares if it is not the same."""
        glyph, is_same = self.palette.nearest(definition)
        if not is_same:
            self.stand_ins[definition.text, glyph] += squares
        return glyph

    def fits(self, limit: Size) -> bool:
        return self.size[0] <= limit[0] and self.size[1] <= limit[1]

    def check_size(self, limit: Size) -> None:
        if not self.fits(limit):
            message = "at {}x{} it is over the game's limit of {}x{}: shrink it"
            self.losses.append(message.format(*self.size, *limit))

    def terrain_at(self, square: Square) -> Terrain:
        column, row = square
        if not (0 <= column < self.size[0] and 0 <= row < self.size[1]):
            return Terrain.OUTSIDE
        glyph = self.rows[row][column]
        for step in self.steps:  # A placeholder is taken for the first thing that it can become.
            if isinstance(step, Replace) and glyph in step.keys:
                glyph = step.choices[0][0]
        known = self.palette.glyphs.get(glyph)
        return known.terrains[0] if known else Terrain.FLOOR

    def edge(self) -> Mapping[Square, tuple[Terrain, set[Terrain]]]:
        """Return each square of the outline, with its terrain and that of its four neighbours."""
        width, height = self.size
        squares = ((column, row) for row in range(height) for column in range(width))
        terrains = {square: self.terrain_at(square) for square in squares}
        edge = {}
        for square, terrain in terrains.items():
            around = {terrains.get(ahead(square, way), Terrain.OUTSIDE) for way in HEADINGS}
            if terrain is not Terrain.OUTSIDE and Terrain.OUTSIDE in around:
                edge[square] = terrain, around
        return edge
