"""Places treasure and traps, and rolls a map's glyphs of chance. None moves a wall or a pack."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from heapq import nsmallest
from itertools import product

from delvewright.core import terrain
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.constants.table import Constants
from delvewright.core.dice import Dice, key
from delvewright.core.geometry import Square
from delvewright.dungeon.floor import Floor, Room, Spawn, area_share

_HOARD = {"boss": 3, "locked": 2, "goal": 1}
"""Heaps that such a room holds beyond the first, if treasure is on at all."""
_PLOT = 5
"""Each plot of this many squares a side rolls for its own trap, so that a change stays local."""
_TRIES = 4


def furnish(floor: Floor, constants: Constants) -> Floor:
    rows = [bytearray(row, "ascii") for row in floor.rows]
    for column, row in _traps(floor, constants.trapsPerFloor):
        rows[row][column] = ord(terrain.TRAP)
    for room in floor.rooms:
        raise_if_cancelled()
        for column, row in _treasure(floor, room, constants.treasureRate):
            rows[row][column] = ord(terrain.TREASURE)
    return replace(floor, rows=tuple(row.decode() for row in rows))


def _treasure(floor: Floor, room: Room, rate: float) -> Iterator[Square]:
    """Yield squares along the walls, as far from the ways in as may be."""
    dice = Dice(room.identity, "treasure")
    hoard = sum(_HOARD.get(kind, 0) for kind in room.kinds)
    if room.is_spared or not (dice.chance(rate) or (hoard and rate)):
        return
    bare = [(x, y) for x, y in room.squares if floor.rows[y][x] in terrain.GROUND]
    ways = (mouth.middle for mouth in room.mouths)
    walks = [[abs(x - column) + abs(y - row) for column, row in bare] for x, y in ways]
    seclusions = [-min(steps) for steps in zip(*walks, strict=True)]
    farthest = nsmallest(2 * (hoard + 2), zip(seclusions, bare, strict=True))
    chosen = dice.shuffled(square for _, square in farthest)
    yield from chosen[: min(1 + hoard, len(bare) // 3)]


def _traps(floor: Floor, per_floor: float) -> Iterator[Square]:
    plots = list(product(range(0, floor.width, _PLOT), range(0, floor.height, _PLOT)))
    rate = per_floor * area_share(floor.width, floor.height) / len(plots)
    start = floor.room_of_kind("start")
    of_floor = key(floor.seed, floor.number, "trap")
    of_column = {left: key(left, stem=of_floor) for left in range(0, floor.width, _PLOT)}
    for left, top in plots:
        dice = Dice(top, stem=of_column[left])
        if not dice.chance(rate):
            continue
        for _ in range(_TRIES):
            square = left + dice.below(_PLOT), top + dice.below(_PLOT)
            spared = floor.is_authored(square) or (start and square in start.squares)
            if floor.glyph_at(square) in terrain.GROUND and not spared:
                yield square
                break


def roll_glyphs(rows: Sequence[str], identity: int) -> tuple[list[str], list[Spawn]]:
    """Roll `*` and the digits. Return rows of terrain only, and the monsters asked for."""
    grid = [list(text) for text in rows]
    spawns: list[Spawn] = []
    for row, glyphs in enumerate(grid):
        for column, glyph in enumerate(glyphs):
            if glyph == terrain.TREASURE_OR_TRAP:
                glyphs[column] = Dice(identity, column, row).pick((terrain.TREASURE, terrain.TRAP))
            elif glyph in terrain.DIGITS:
                spawns.append(Spawn((column, row), int(glyph)))
                glyphs[column] = terrain.FLOOR
    return list(map("".join, grid)), spawns
