"""One roll of a vault of any dialect, in the glyphs of a floor."""

from delvewright.core import terrain
from delvewright.core.dice import Dice
from delvewright.core.geometry import HEADINGS, Rect, Square, ahead
from delvewright.vault.dialects.kharne import GLYPHS, Kharne
from delvewright.vault.model import Vault
from delvewright.vault.tiles import DOORS, GAPS, WALKABLE, T, Terrain, Tile

_SOLID = {
    **dict.fromkeys((T.WALL, T.OUTER_WALL, T.VEIN, T.RUBBLE), terrain.DIGGABLE),
    **dict.fromkeys((T.COLUMN, T.STATUE, T.TREE), terrain.COLUMN),
}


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
    if any(tile.terrain is T.OUTER_WALL for _, tile in roll.squares()):
        _dig_doors(rows, Dice(identity, "doors"))
    return list(map("".join, rows))


def _dig_doors(rows: list[list[str]], dice: Dice) -> None:
    """Angband's corridors pierce the outer wall, and its players dig. Here doors stand for both."""
    bounds = Rect(0, 0, len(rows[0]), len(rows))
    unreached = {(c, r) for c, r in bounds.squares() if rows[r][c] in terrain.PASSABLE}
    walls: list[Square] = []

    def spread(squares: list[Square]) -> None:
        for square in squares:
            for beside in (ahead(square, way) for way in HEADINGS):
                if beside in unreached:
                    unreached.remove(beside)
                    squares.append(beside)
                elif bounds.holds(beside) and rows[beside[1]][beside[0]] == terrain.DIGGABLE:
                    walls.append(beside)

    spread([ahead(square, way) for square, way in bounds.edge()])
    while walls:
        nearest, walls[:] = dice.shuffled(walls), []
        for column, row in nearest:
            if any(ahead((column, row), way) in unreached for way in HEADINGS):
                rows[row][column] = terrain.DOOR
                spread([(column, row)])
