"""One roll of a vault of any dialect, in the glyphs of a floor."""

from delvewright.core import terrain
from delvewright.core.dice import Dice
from delvewright.core.geometry import HEADINGS, ahead
from delvewright.vault.dialects.kharne import GLYPHS, Kharne
from delvewright.vault.model import Vault
from delvewright.vault.tiles import DOORS, GAPS, WALKABLE, T, Terrain, Tile

_SOLID = {
    **dict.fromkeys((T.WALL, T.OUTER_WALL, T.VEIN, T.RUBBLE), terrain.DIGGABLE),
    **dict.fromkeys((T.COLUMN, T.STATUE, T.TREE), terrain.COLUMN),
}
_DOORS_IN_OUTER_WALL = 3


def glyph_of(ground: Terrain) -> str:
    """A vault's stairs and locks are not the floor's own, so they are floor and doors."""
    if ground in WALKABLE:
        return terrain.DOOR if ground in DOORS else terrain.FLOOR
    if ground in GAPS:
        return terrain.LEDGE if ground is T.LEDGE else terrain.WATER
    return terrain.OUTSIDE if ground is T.OUTSIDE else _SOLID.get(ground, terrain.WALL)


def _with_contents(tile: Tile) -> str:
    if (glyph := glyph_of(tile.terrain)) not in terrain.FLOOR + terrain.OUTSIDE:
        return glyph
    if tile.monster:
        return str(max(0, min(9, tile.monster_levels)))
    return terrain.TREASURE if tile.items else terrain.TRAP if tile.trap else terrain.FLOOR


def floor_rows(vault: Vault, identity: int) -> list[str]:
    if vault.dialect == Kharne.name:  # Its glyphs are a floor's, and this needs no NumPy.
        return ["".join(g if g in GLYPHS else terrain.FLOOR for g in row) for row in vault.rows]
    roll = vault.roll(identity)
    rows = [list(map(_with_contents, tiles)) for tiles in roll.tiles]
    ground = {square: tile.terrain for square, tile in roll.squares()}
    piercable = [
        square
        for square, kind in ground.items()
        if kind is T.OUTER_WALL
        for way in HEADINGS
        if ground.get(ahead(square, way)) in WALKABLE
        if ground.get(ahead(square, way, -1), T.OUTSIDE) is T.OUTSIDE
    ]
    for column, row in Dice(identity, "doors").shuffled(piercable)[:_DOORS_IN_OUTER_WALL]:
        rows[row][column] = terrain.DOOR
    return list(map("".join, rows))
