"""Says what a square can be and what a glyph means, in terms that every game shares."""

import re
from collections.abc import Iterable
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple


class Terrain(StrEnum):
    OUTSIDE = "outside"
    FLOOR = "floor"
    EXIT = "exit"
    ARCH = "arch"
    FEATURE = "feature"
    SHALLOW_WATER = "shallow water"
    LOOSE_RUBBLE = "loose rubble"
    STAIRS_UP = "stairs up"
    STAIRS_DOWN = "stairs down"
    HATCH_UP = "hatch up"
    HATCH_DOWN = "hatch down"
    PORTAL = "portal"
    DOOR = "door"
    CLEAR_DOOR = "clear door"
    SECRET_DOOR = "secret door"
    LOCKED_DOOR = "locked door"
    DEEP_WATER = "deep water"
    LAVA = "lava"
    CHASM = "chasm"
    LEDGE = "ledge"
    WALL = "wall"
    OUTER_WALL = "outer wall"
    VEIN = "vein"
    RUBBLE = "rubble"
    HARD_WALL = "hard wall"
    GLASS = "glass"
    HARD_GLASS = "hard glass"
    TREE = "tree"
    STATUE = "statue"
    COLUMN = "column"


T = Terrain
STAIRS = frozenset({T.STAIRS_UP, T.STAIRS_DOWN})
WAYS_OFF_THE_LEVEL = STAIRS | {T.HATCH_UP, T.HATCH_DOWN, T.PORTAL}
DOORS = frozenset({T.DOOR, T.CLEAR_DOOR, T.SECRET_DOOR, T.LOCKED_DOOR})
GROUND = WAYS_OFF_THE_LEVEL | {T.FLOOR, T.EXIT, T.ARCH, T.FEATURE, T.SHALLOW_WATER, T.LOOSE_RUBBLE}
WALKABLE = GROUND | DOORS
GAPS = frozenset({T.DEEP_WATER, T.LAVA, T.CHASM, T.LEDGE})
"""What stops feet, but not wings."""
TRANSPARENT = (GROUND - {T.LOOSE_RUBBLE}) | GAPS | {T.CLEAR_DOOR, T.GLASS, T.HARD_GLASS, T.STATUE}
PERMANENT = frozenset({T.HARD_WALL, T.HARD_GLASS})

ANY = "any"
"""A monster or an item that the game picks."""


class Tile(NamedTuple):
    """A tile is one square after a roll."""

    terrain: Terrain = T.FLOOR
    feature: str | None = None
    """The game's name for the terrain, where that says more."""
    trap: bool = False
    monster: str | None = None
    monster_levels: int = 0
    """How far out of depth."""
    monster_depths: int = 1
    """What the depth is multiplied by first."""
    items: tuple[str, ...] = ()
    item_levels: int = 0
    glyph: str | None = None
    """What the roll shows here, if not the glyph that was drawn."""

    def under(self, layer: "Tile") -> "Tile":
        """Return this tile with whatever the layer adds."""
        fields = zip(Tile._fields, layer, BARE, strict=True)
        added: dict[str, Any] = {field: value for field, value, plain in fields if value != plain}
        return self._replace(**added)._replace(items=self.items + layer.items)


BARE = Tile()
TRAP = Tile(trap=True)


class Layer(NamedTuple):
    """A layer is one roll among weighted choices."""

    choices: tuple[tuple[Tile, int], ...]
    group: int | None = None
    """All the squares of the layers of one group share a roll. With none, each rolls its own."""


class Definition(NamedTuple):
    """Says what a glyph means: its layers are rolled, and laid over each other."""

    text: str
    layers: tuple[Layer, ...]
    fallbacks: tuple[Layer, ...] = ()
    """The monsters that are tried in turn if the first cannot be placed."""

    @property
    def tiles(self) -> list[Tile]:
        return [tile for layer in self.layers for tile, _ in layer.choices]

    @property
    def has_shared_roll(self) -> bool:
        return any(layer.group is not None and len(layer.choices) > 1 for layer in self.layers)

    @property
    def terrains(self) -> list[Terrain]:
        """All the terrains that it can be, in the order written."""
        layers = ([tile.terrain for tile, _ in layer.choices] for layer in self.layers)
        deciding = [terrains for terrains in layers if set(terrains) != {T.FLOOR}]
        return list(dict.fromkeys(deciding[-1])) if deciding else [T.FLOOR]


UNDEFINED = Definition("not defined here", ())
Glyphs = dict[str, Definition]


def monster(levels: int = 0, name: str = ANY) -> Tile:
    return Tile(monster=name, monster_levels=levels)


def item(levels: int = 0, name: str = ANY) -> Tile:
    return Tile(items=(name,), item_levels=levels)


def odds(*choices: tuple[Tile, float]) -> Layer:
    """Return a layer with those percentages. What is left over is bare floor."""
    weights = [(tile, round(percent * 100)) for tile, percent in choices]
    weights.append((BARE, 10_000 - sum(weight for _, weight in weights)))
    return Layer(tuple(choice for choice in weights if choice[1] > 0))


Part = Terrain | Tile | Layer


def define(text: str, *parts: Part) -> Definition:
    tiles = (Tile(part) if isinstance(part, Terrain) else part for part in parts)
    return Definition(text, tuple(t if isinstance(t, Layer) else Layer(((t, 1),)) for t in tiles))


def glyph_table(*rows: tuple[Iterable[str], str, *tuple[Part, ...]]) -> Glyphs:
    """Define glyphs from rows of glyphs, a text and parts. Of two alike, the first is preferred."""
    return {glyph: define(text, *parts) for glyphs, text, *parts in rows for glyph in glyphs}


def describe(tile: Tile) -> str:
    """Return what a tile holds, in a few words."""

    def thing(name: str, kind: str, levels: int) -> str:
        return f"{kind if name == ANY else name}{f' +{levels}' if levels else ''}"

    words = []
    if tile.feature or tile.terrain is not T.FLOOR:
        words.append(tile.feature or tile.terrain)
    if tile.trap and not tile.feature:
        words.append("trap")
    if tile.monster:
        words.append(thing(tile.monster, "monster", tile.monster_levels))
    words += (thing(name, "item", tile.item_levels) for name in tile.items)
    return ", ".join(words) or "floor"


TILE_KEYS = tuple(re.sub("_(.)", lambda found: found[1].upper(), name) for name in Tile._fields)
"""The fields of a tile as TOML and JSON name them, in camel case."""


def tile_table(tile: Tile) -> dict[str, object]:
    """Return the fields in which a tile differs from bare floor, for TOML or JSON."""
    fields = zip(TILE_KEYS, tile, BARE, strict=True)
    values: dict[str, object] = {key: value for key, value, plain in fields if value != plain}
    # A glyph alone would stand for the built-in one.
    return values if values.keys() - {"glyph"} else {"terrain": tile.terrain, **values}


class Kind(Enum):
    """Sorts glyphs by how they are coloured."""

    OUTSIDE = auto()
    FLOOR = auto()
    WALL = auto()
    HARD_WALL = auto()
    GLASS = auto()
    DOOR = auto()
    ENTRANCE = auto()
    STAIRS = auto()
    WATER = auto()
    LAVA = auto()
    PLANT = auto()
    FEATURE = auto()
    TRAP = auto()
    ITEM = auto()
    MONSTER = auto()
    RANDOM = auto()
    UNKNOWN = auto()


class Meaning(NamedTuple):
    kind: Kind
    text: str


_TERRAINS_OF_KIND = {
    Kind.OUTSIDE: [T.OUTSIDE],
    Kind.FLOOR: [T.FLOOR],
    Kind.WALL: [T.WALL, T.VEIN],
    Kind.HARD_WALL: [T.HARD_WALL, T.COLUMN],
    Kind.GLASS: [T.GLASS, T.HARD_GLASS],
    Kind.DOOR: DOORS,
    Kind.ENTRANCE: [T.EXIT, T.OUTER_WALL, T.ARCH],
    Kind.STAIRS: WAYS_OFF_THE_LEVEL,
    Kind.WATER: [T.SHALLOW_WATER, T.DEEP_WATER],
    Kind.LAVA: [T.LAVA],
    Kind.PLANT: [T.TREE],
}
_KIND_OF_TERRAIN = {terrain: kind for kind, group in _TERRAINS_OF_KIND.items() for terrain in group}


def meaning_of(definition: Definition) -> Meaning:
    tiles = definition.tiles
    kinds = {_KIND_OF_TERRAIN.get(terrain, Kind.FEATURE) for terrain in definition.terrains}
    kind = kinds.pop() if len(kinds) == 1 else Kind.RANDOM
    if any(tile.monster for tile in tiles):
        kind = Kind.MONSTER
    elif any(tile.glyph for tile in tiles):
        kind = Kind.RANDOM
    elif kind is Kind.FLOOR and any(tile.items for tile in tiles):
        kind = Kind.ITEM
    elif any(tile.trap for tile in tiles):
        kind = Kind.TRAP
    return Meaning(kind, definition.text)
