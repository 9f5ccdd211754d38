"""Says what the glyphs of a floor mean in a vault, for the dialects that are drawn with them."""

from delvewright.core import terrain
from delvewright.vault.tiles import TRAP, Part, T, define, item, monster, odds

DEEPEST = 20
"""The level that no monster of such a vault exceeds."""
_TREASURE = item()._replace(glyph=terrain.TREASURE)
_TRAP = TRAP._replace(glyph=terrain.TRAP)
_BASIC: dict[str, Part] = {
    terrain.WALL: T.HARD_WALL,
    terrain.DIGGABLE: T.WALL,
    terrain.DOOR: T.DOOR,
    terrain.FLOOR: T.FLOOR,
    terrain.TREASURE: item(),
    terrain.TRAP: TRAP,
    terrain.TREASURE_OR_TRAP: odds((_TREASURE, 50), (_TRAP, 50)),
    **{digit: monster(int(digit)) for digit in terrain.DIGITS},
}
_ALL: dict[str, Part] = _BASIC | {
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
FLOOR_GLYPHS = {glyph: define(terrain.NAMES[glyph], part) for glyph, part in _ALL.items()}
BASIC_GLYPHS = {glyph: FLOOR_GLYPHS[glyph] for glyph in _BASIC}
