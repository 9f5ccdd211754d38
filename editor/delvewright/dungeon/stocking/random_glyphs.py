"""Rolls the glyphs of a map that stand for chance: `*` and the digits."""

from collections.abc import Sequence

from delvewright.core import terrain
from delvewright.core.dice import Dice
from delvewright.dungeon.floor import Spawn


def roll_glyphs(rows: Sequence[str], identity: int) -> tuple[list[str], list[Spawn]]:
    """Return the rows with only terrain left in them, and the monsters that they asked for."""
    grid = [list(text) for text in rows]
    spawns = []
    for row, glyphs in enumerate(grid):
        for column, glyph in enumerate(glyphs):
            if glyph == terrain.TREASURE_OR_TRAP:
                glyphs[column] = Dice(identity, column, row).pick((terrain.TREASURE, terrain.TRAP))
            elif glyph in terrain.DIGITS:
                spawns.append(Spawn((column, row), int(glyph)))
                glyphs[column] = terrain.FLOOR
    return list(map("".join, grid)), spawns
