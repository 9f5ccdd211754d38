"""Settles the glyphs of a map that stand for a roll: `*` and the digits."""

from collections.abc import Sequence

from delvewright.core import terrain
from delvewright.core.dice import Dice
from delvewright.dungeon.floor import Spawn


def rolled(rows: Sequence[str], identity: int) -> tuple[list[str], list[Spawn]]:
    """The rows with only terrain left in them, and the monsters that they asked for."""
    spawns = []

    def settle(glyph: str, column: int, row: int) -> str:
        if glyph == terrain.TREASURE_OR_TRAP:
            return Dice(identity, column, row).pick((terrain.TREASURE, terrain.TRAP))
        if glyph in terrain.DIGITS:
            spawns.append(Spawn((column, row), int(glyph)))
            return terrain.FLOOR
        return glyph if glyph in terrain.NAMES else terrain.FLOOR

    settled = [
        "".join(settle(glyph, column, row) for column, glyph in enumerate(text))
        for row, text in enumerate(rows)
    ]
    return settled, spawns
