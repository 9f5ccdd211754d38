"""Holds the roll of a vault that its author is trying in a floor, with its own monsters."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.geometry import ahead
from delvewright.dungeon.bestiary import Species
from delvewright.dungeon.floor import MAX_LEVEL, Floor
from delvewright.dungeon.keys import is_glyph
from delvewright.vault.guide import MonsterFacts
from delvewright.vault.tiles import ANY, Tile

_USUAL_HIT_DICE = 4
_MOST_HIT_DICE = 100


class TriedRoll(NamedTuple):
    tiles: tuple[tuple[Tile, ...], ...] = ()
    """Each monster is "any", or the name of one of the guests. Empty until the vault is rolled."""
    guests: tuple[Species, ...] = ()


def tried_roll(
    tiles: Sequence[Sequence[Tile]], facts_of: Callable[[str], MonsterFacts | None]
) -> TriedRoll:
    texts = dict.fromkeys(tile.monster for row in tiles for tile in row if tile.monster)
    guests = {text: _guest(facts) for text in texts if (facts := facts_of(text))}

    def renamed(tile: Tile) -> Tile:
        guest = guests.get(tile.monster or "")
        return tile._replace(monster=guest.name if guest else tile.monster and ANY)

    return TriedRoll(tuple(tuple(map(renamed, row)) for row in tiles), tuple(guests.values()))


def _guest(facts: MonsterFacts) -> Species:
    """Make a monster with the name and the glyph of a game's, and numbers of our own."""
    dice = max(1, min(_MOST_HIT_DICE, facts.hit_dice or _USUAL_HIT_DICE))
    return Species(
        facts.name,
        level=min(MAX_LEVEL, dice),
        health=(4 * dice, 6 * dice),
        strength=(1 + dice // 2, 2 + dice),
        glyph=facts.glyph if facts.glyph and is_glyph(facts.glyph) else None,
        is_guest=True,
    )


def with_start_at_vault(floor: Floor) -> Floor:
    """Move the stairs up to just outside the first vault's way in, if it has one."""
    mouths = (mouth for room in floor.rooms if "vault" in room.kinds for mouth in room.mouths)
    outside = (ahead(mouth.middle, mouth.outward) for mouth in mouths if mouth.is_way_in)
    start = next((square for square in outside if floor.glyph_at(square) == terrain.FLOOR), None)
    if not start:
        return floor
    rows = [row.replace(terrain.UP_STAIRS, terrain.FLOOR) for row in floor.rows]
    column, row = start
    rows[row] = rows[row][:column] + terrain.UP_STAIRS + rows[row][column + 1 :]
    return replace(floor, rows=tuple(rows))
