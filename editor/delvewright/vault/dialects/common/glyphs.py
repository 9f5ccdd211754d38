"""The common format's built-in glyphs, which are those of a floor."""

from delvewright.core import terrain
from delvewright.vault.dialects.kharne import grid as kharne
from delvewright.vault.tiles import Part, T, define, item

_MORE: dict[str, Part] = {
    terrain.LOCKED_DOOR: T.LOCKED_DOOR,
    terrain.KEY: item(0, "key"),
    terrain.ARCH: T.ARCH,
    terrain.LEDGE: T.LEDGE,
    terrain.WATER: T.DEEP_WATER,
    terrain.COLUMN: T.COLUMN,
    terrain.UP_STAIRS: T.STAIRS_UP,
    terrain.DOWN_STAIRS: T.STAIRS_DOWN,
    terrain.OUTSIDE: T.OUTSIDE,
}
BUILT_IN = kharne.GLYPHS | {
    glyph: define(terrain.NAMES[glyph], part) for glyph, part in _MORE.items()
}
