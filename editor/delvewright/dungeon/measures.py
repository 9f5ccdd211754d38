"""Measures a floor: the statistics that the plan shows and that a sweep compares."""

import re
from collections import Counter
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.grid import Mask
from delvewright.core.registry import Registry
from delvewright.dungeon.floor import GUARD, LAIR, PATROL, Floor

Measures = dict[str, float]


class Stat(NamedTuple):
    label: str
    meaning: str
    is_share: bool = False
    layout: str = ""
    """The layout that counts it, if it is not measured on every floor."""

    def format(self, value: float, decimals: int = 0, signed: bool = False) -> str:
        sign = "+" if signed else ""
        if self.is_share:
            return f"{value:{sign}.1%}" if decimals or value % 1 else f"{value:{sign}.0%}"
        return f"{value:{sign},.{decimals}f}"


STATS: Registry[Stat] = Registry(
    "statistic", "delvewright.dungeon.layouts", sort_key=lambda stat: stat.layout
)
_OF_EVERY_FLOOR = {
    "openShare": Stat("open", "The share of all squares that can be walked on.", is_share=True),
    "rooms": Stat("rooms", "Rooms, vaults among them."),
    "deadEnds": Stat("dead ends", "Rooms with one way in, and blind alleys up to 5 wide."),
    "loops": Stat("loops", "Masses of wall that can be walked round. Columns do not count."),
    "pathLength": Stat("path", "The walk from the stairs up to the stairs down, in squares."),
    "columns": Stat("columns", "Columns, in halls and in rooms."),
    "lockedRooms": Stat("locked", "Rooms behind locked doors."),
    "vaults": Stat("vaults", "Vaults that were set into the floor."),
    "packs": Stat("packs", "Packs of every role."),
    "guards": Stat("guards", "Packs that guard."),
    "patrols": Stat("patrols", "Packs that patrol."),
    "lairs": Stat("lairs", "Packs that sleep."),
    "monsters": Stat("monsters", "The members of all packs."),
    "twoFactions": Stat("2 factions", "Whether the floor has two factions.", is_share=True),
    "treasure": Stat("treasure", "Squares with treasure."),
    "traps": Stat("traps", "Squares with a trap."),
}
for _name, _stat in _OF_EVERY_FLOOR.items():
    STATS.add(_name, _stat)

_OPEN_OR_COLUMN = terrain.PASSABLE + terrain.COLUMN
_ALLEY_WIDTH = re.compile(rb"(?<=\0)\x01{1,5}(?=\0)")


def measure(floor: Floor) -> Measures:
    """Return each of STATS, in order. One that another layout counts is 0."""
    squares = "".join(floor.rows)
    roles = Counter(pack.role for pack in floor.packs)
    without_columns = Mask(floor.rows, _OPEN_OR_COLUMN)
    if terrain.TREE in squares:  # A lone tree is like a column.
        without_columns |= without_columns.crowded(7) & Mask(floor.rows, terrain.TREE)
    one_way_in = sum(sum(mouth.is_way_in for mouth in room.mouths) == 1 for room in floor.rooms)
    return {
        "openShare": floor.passable.open.count(1) / len(squares),
        "rooms": len(floor.rooms),
        "deadEnds": one_way_in + _blind_alleys(floor, without_columns),
        "loops": _loops(without_columns),
        "pathLength": _path_length(floor),
        "columns": squares.count(terrain.COLUMN),
        "lockedRooms": sum("locked" in room.kinds for room in floor.rooms),
        "vaults": len(floor.vaults),
        "packs": len(floor.packs),
        "guards": roles[GUARD],
        "patrols": roles[PATROL],
        "lairs": roles[LAIR],
        "monsters": sum(len(pack.members) for pack in floor.packs),
        "twoFactions": int(len(floor.factions) == 2),
        "treasure": squares.count(terrain.TREASURE),
        "traps": squares.count(terrain.TRAP),
        **{name: floor.counts.get(name, 0) for name, stat in STATS.items() if stat.layout},
    }


def _path_length(floor: Floor) -> int:
    """Return the walk between the stairs, or 0 if there is none."""
    up = floor.find(terrain.UP_STAIRS)
    down = floor.find(terrain.DOWN_STAIRS)
    if not (up and down):
        return 0
    goal = floor.passable.index(down)
    rings = enumerate(floor.passable.index_rings([up]))
    return next((steps for steps, ring in rings if goal in ring), 0)


def _loops(mask: Mask) -> int:
    """Count the holes by Euler's formula: areas - squares + shared edges - 2x2 blocks."""
    squares = int.from_bytes(mask.open, "little")
    edges = sum((squares & squares >> 8 * move).bit_count() for move in (1, mask.stride))
    return mask.count_areas() - mask.open.count(1) + edges - mask.blocks(2).open.count(1)


def _blind_alleys(floor: Floor, mask: Mask) -> int:
    """Count the narrow runs outside rooms with wall along one side, and their twin on the other."""
    columns = Mask(["".join(column) for column in zip(*floor.rows, strict=True)], _OPEN_OR_COLUMN)
    count = 0
    for grid, is_turned in ((mask, False), (columns, True)):
        for run in _ALLEY_WIDTH.finditer(grid.open):
            start, end = run.span()
            for back in (-grid.stride, grid.stride):
                walled = grid.open.find(1, start + back, end + back) < 0
                if walled and grid.open[start - back - 1 : end - back + 1] == b"\0%b\0" % run[0]:
                    column, row = grid.square(start)
                    count += not floor.room_at((row, column) if is_turned else (column, row))
    return count
