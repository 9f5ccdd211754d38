"""Turns one roll of a vault of any dialect into the glyphs of a floor."""

from collections.abc import Sequence

from delvewright.core import terrain
from delvewright.core.dice import Dice
from delvewright.core.geometry import Square
from delvewright.dungeon.stamping.doors import open_up
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.tiles import DOORS, GAPS, WALKABLE, T, Terrain, Tile

_SOLID = {
    **dict.fromkeys((T.WALL, T.OUTER_WALL, T.VEIN, T.RUBBLE), terrain.DIGGABLE),
    **dict.fromkeys((T.COLUMN, T.STATUE, T.TREE), terrain.COLUMN),
}
_SCENERY = {T.TREE: terrain.TREE, T.LAVA: terrain.LAVA}
STAND_INS = {terrain.TREE: terrain.COLUMN, terrain.LAVA: terrain.WATER}
"""What a floor's rows hold in place of a vault's scenery, as those of stored seeds do."""


def glyph_of(ground: Terrain) -> str:
    """Return a floor's glyph. A vault's stairs and locks are no floor's, so become plain."""
    if ground in WALKABLE:
        return terrain.DOOR if ground in DOORS else terrain.FLOOR
    if ground in GAPS:
        return terrain.LEDGE if ground is T.LEDGE else terrain.WATER
    return terrain.OUTSIDE if ground is T.OUTSIDE else _SOLID.get(ground, terrain.WALL)


def _with_contents(tile: Tile, depth: int) -> str:
    if tile.terrain in _SCENERY:
        return _SCENERY[tile.terrain]
    if (glyph := glyph_of(tile.terrain)) not in terrain.FLOOR + terrain.OUTSIDE:
        return glyph
    if tile.monster:
        return str(max(0, min(9, depth * (tile.monster_depths - 1) + tile.monster_levels)))
    if tile.items:
        return terrain.TREASURE
    return terrain.TRAP if tile.trap else glyph


def floor_rows(
    vault: Vault,
    identity: int,
    depth: int,
    others: tuple[Vault, ...],
    run_lua: bool,
    rolled: Sequence[Sequence[Tile]] = (),
) -> list[str]:
    """Roll a vault, unless it is `rolled` already. Subvaults come from `others`."""
    outer_wall: set[Square] = set()
    dialect = vault.source.dialect
    if dialect.uses_floor_glyphs:  # This needs no roll, and so no NumPy.
        known = {*vault.script.glyphs, terrain.OUTSIDE} & terrain.NAMES.keys()
        rows = [[g if g in known else terrain.FLOOR for g in row] for row in vault.rows]
    else:
        rolled = rolled or _roll(vault, identity, depth, others, run_lua)
        rows = [[_with_contents(tile, depth) for tile in tiles] for tiles in rolled]
        squares = (((c, r), tile) for r, tiles in enumerate(rolled) for c, tile in enumerate(tiles))
        outer_wall = {at for at, tile in squares if tile.terrain is T.OUTER_WALL}
    open_up(rows, outer_wall, Dice(identity, "doors"), diagonals=not dialect.is_native)
    return list(map("".join, rows))


def _roll(
    vault: Vault, identity: int, depth: int, others: tuple[Vault, ...], run_lua: bool
) -> Sequence[Sequence[Tile]]:
    from delvewright.vault.rolling.roller import roll_vault  # NumPy is slow to load.

    # A map with no depth of the main dungeon is rolled on a level of its own branch.
    level = depth if vault.facts.shallowest else None
    books = (Book(vault.source, (), others),)
    context = RollContext(books, depth=level, run_lua=run_lua, uses_game=False)
    return roll_vault(vault, identity, context).tiles
