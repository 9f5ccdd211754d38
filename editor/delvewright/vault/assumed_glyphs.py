"""Assumes what glyphs mean where no game says so, so that such a map can be coloured and tried."""

from collections import Counter
from collections.abc import Mapping, Sequence

from delvewright.vault.script import Script
from delvewright.vault.tiles import Definition, Terrain, Tile, define, describe

ASSUMED = "the meanings of its glyphs, which are only assumed"
_NO_CUSTOM = Definition("unknown; floor assumed", ())


def assumed_script(rows: Sequence[str], customs: Mapping[str, Tile], wall: Terrain) -> Script:
    """Return a script that says of each glyph what it is taken for. Its rolls are never exact.

    The commonest glyph at the rows' ends is taken for that kind of `wall`, unless custom has it
    open. Any other glyph with no custom is taken for floor.
    """
    tiles = dict(customs)
    ends = Counter(glyph for row in map(str.strip, rows) for glyph in row[:1] + row[-1:])
    for glyph, count in ends.most_common(1):
        is_solid = glyph not in tiles or tiles[glyph].terrain is Terrain.WALL
        if is_solid and count > len(rows):
            tiles[glyph] = Tile(wall)
    glyphs = {glyph: define(f"taken for {describe(tile)}", tile) for glyph, tile in tiles.items()}
    others = sorted(set("".join(rows)) - glyphs.keys())
    return Script(glyphs | dict.fromkeys(others, _NO_CUSTOM), skipped=(ASSUMED,))
