"""A glyph's meaning as a reader wants it: a few words, and a kind to colour it by."""

from enum import Enum, auto
from typing import NamedTuple

from delvewright.vault.tiles import DOORS, WAYS_OFF_THE_LEVEL, Definition, T


class Kind(Enum):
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


_KIND_OF_TERRAIN = {
    terrain: kind
    for kind, terrains in {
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
    }.items()
    for terrain in terrains
}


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
