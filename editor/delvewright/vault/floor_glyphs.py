"""What the glyphs of a floor mean in a vault, for the dialects that are drawn with them."""

from delvewright.core import terrain
from delvewright.vault.tiles import TRAP, Glyphs, Part, T, define, item, monster, odds

DEEPEST = 20
"""The level that no monster of such a vault exceeds."""


def _defined(parts: dict[str, Part]) -> Glyphs:
    return {glyph: define(terrain.NAMES[glyph], part) for glyph, part in parts.items()}


BASIC_GLYPHS = _defined(
    {
        terrain.WALL: T.HARD_WALL,
        terrain.DIGGABLE: T.WALL,
        terrain.DOOR: T.DOOR,
        terrain.FLOOR: T.FLOOR,
        terrain.TREASURE: item(),
        terrain.TRAP: TRAP,
        terrain.TREASURE_OR_TRAP: odds(
            (item()._replace(glyph=terrain.TREASURE), 50), (TRAP._replace(glyph=terrain.TRAP), 50)
        ),
        **{digit: monster(int(digit)) for digit in terrain.DIGITS},
    }
)
FLOOR_GLYPHS = BASIC_GLYPHS | _defined(
    {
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
)
