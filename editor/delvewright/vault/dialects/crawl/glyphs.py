"""Crawl's default glyphs, and the terrain of each feature that `KFEAT` can name."""

import re

from delvewright.vault.script import Script
from delvewright.vault.tiles import TRAP, T, Tile, glyph_table, item, monster

MONSTER_SLOTS = "1234567"
ITEM_SLOTS = "defghijk"


def _features(terrain: T, **names: str) -> list[tuple[str, str, Tile]]:
    return [(glyph, name, Tile(terrain, name)) for glyph, name in names.items()]


MODERN = glyph_table(
    (".", "floor"),
    ("x", "rock wall", T.WALL),
    ("X", "permanent wall", T.HARD_WALL),
    ("m", "clear rock wall", T.GLASS),
    ("o", "clear permanent wall", T.HARD_GLASS),
    ("+", "closed door", T.DOOR),
    ("=", "runed door", T.CLEAR_DOOR),
    ("@", "exit, if on the edge", T.EXIT),
    (" ", "outside", T.OUTSIDE),
    ("t", "tree", T.TREE),
    ("w", "deep water", T.DEEP_WATER),
    ("W", "shallow water", T.SHALLOW_WATER),
    ("l", "lava", T.LAVA),
    ("G", "granite statue", T.STATUE),
    ("{([", "stairs up", T.STAIRS_UP),
    ("})]", "stairs down", T.STAIRS_DOWN),
    ("<", "escape hatch up", T.HATCH_UP),
    (">", "escape hatch down", T.HATCH_DOWN),
    ("A", "arch", T.ARCH),
    ("^", "random trap", TRAP),
    ("%", "item", item()),
    ("$", "gold", item(0, "gold")),
    ("*", "good item", item(5, "good item")),
    ("|", "superb item", item(20, "superb item")),
    ("0", "monster", monster()),
    ("9", "monster +5", monster(5)),
    ("8", "monster from twice the depth", monster(4)._replace(monster_depths=2)),
    (MONSTER_SLOTS, "empty MONS slot: any monster", monster()),
    (ITEM_SLOTS, "empty ITEM slot: nothing"),
    *_features(T.HARD_WALL, c="stone wall", v="metal wall", b="crystal wall"),
    *_features(T.HARD_GLASS, n="clear stone wall"),
    *_features(T.STATUE, I="orcish idol"),
    *_features(T.FEATURE, B="temple altar", C="random altar", T="fountain"),
    *_features(T.FEATURE, U="sparkling fountain", V="dry fountain", Y="blood fountain"),
)

OLD = {glyph: definition for glyph, definition in MODERN.items() if glyph != "t"} | glyph_table(
    ("=", "secret door", T.SECRET_DOOR),
    ("~", "trap", TRAP),
    *_features(T.PORTAL, O="rune or portal"),
    ("P", "rune, 50%", item(0, "rune, 50%")),
    ("R", "honeycomb or jelly", item(0, "honeycomb or jelly")),
    ("Z", "the Orb", item(0, "the Orb")),
    *_features(T.WALL, a="wax wall"),
    *_features(T.FEATURE, A="gateway"),
    *_features(T.STATUE, F="statue", H="hostile statue", S="hostile statue"),
)

_TERRAIN_OF_FEATURE = (
    (r".*\bshop\b.*|.*_shop", T.FEATURE),
    ("floor", T.FLOOR),
    ("(rock|slimy|wax)_wall", T.WALL),
    ("clear_rock_wall|iron_grate", T.GLASS),
    ("clear_.*_wall|open_sea|lava_sea|endless_.*", T.HARD_GLASS),
    (".*_wall", T.HARD_WALL),
    (".*tree|mangrove", T.TREE),
    (".*_statue|orcish_idol", T.STATUE),
    ("(closed|runed|sealed)_clear_door", T.CLEAR_DOOR),
    ("(closed|runed|sealed)_door", T.DOOR),
    ("secret_door", T.SECRET_DOOR),
    ("deep_water", T.DEEP_WATER),
    ("shallow_water", T.SHALLOW_WATER),
    ("lava", T.LAVA),
    ("stone_stairs_up.*", T.STAIRS_UP),
    ("stone_stairs_down.*", T.STAIRS_DOWN),
    ("escape_hatch_up|rock_stairs_up", T.HATCH_UP),
    ("escape_hatch_down|rock_stairs_down", T.HATCH_DOWN),
    ("(enter|exit|transit|return)_.*|abyssal_stair|trap_teleport_permanent", T.PORTAL),
    ("permanent teleport trap", T.PORTAL),
)
_IS_TRAP = re.compile(r"trap_.*|.*\btrap|web|shaft")


def feature_named(name: str) -> Tile:
    is_trap = bool(_IS_TRAP.fullmatch(name))
    matches = (terrain for names, terrain in _TERRAIN_OF_FEATURE if re.fullmatch(names, name))
    terrain = next(matches, T.FLOOR if is_trap else T.FEATURE)
    return Tile(terrain, None if name == "floor" else name, is_trap)


def is_empty_slot(script: Script, glyph: str) -> bool:
    return glyph in MONSTER_SLOTS + ITEM_SLOTS and script.glyphs[glyph] is MODERN[glyph]


def is_pad(script: Script, glyph: str) -> bool:
    """Return whether a glyph may be a transporter."""
    tiles = script.glyphs[glyph].tiles if glyph in script.glyphs else []
    return any(tile.feature == "transporter" for tile in tiles)
