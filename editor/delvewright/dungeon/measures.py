"""What can be counted on a floor."""

import re
from collections import Counter
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.grid import UNREACHED, Mask
from delvewright.dungeon.floor import GUARD, LAIR, PATROL, Floor

Measures = dict[str, float]


class Stat(NamedTuple):
    label: str
    meaning: str
    is_share: bool = False

    def format(self, value: float, decimals: int = 0, signed: bool = False) -> str:
        sign = "+" * signed
        if self.is_share:
            return f"{value:{sign}.1%}" if decimals or value % 1 else f"{value:{sign}.0%}"
        return f"{value:{sign},.{decimals}f}"


STATS = {
    "openShare": Stat("open", "The share of all squares that can be walked on.", is_share=True),
    "rooms": Stat("rooms", "Rooms, vaults among them."),
    "deadEnds": Stat("dead ends", "Rooms with one way in, and blind alleys up to 5 wide."),
    "loops": Stat("loops", "Masses of wall that can be walked round. Columns do not count."),
    "pathLength": Stat("path", "The walk from the stairs up to the stairs down, in squares."),
    "columns": Stat("columns", "Columns, in halls and in rooms."),
    "lockedRooms": Stat("locked", "Rooms behind locked doors."),
    "vaults": Stat("vaults", "Vaults that were stamped."),
    "packs": Stat("packs", "Packs of every role."),
    "guards": Stat("guards", "Packs that guard."),
    "patrols": Stat("patrols", "Packs that patrol."),
    "lairs": Stat("lairs", "Packs that sleep."),
    "monsters": Stat("monsters", "The members of all packs."),
    "twoFactions": Stat("2 factions", "Whether the floor has two factions.", is_share=True),
    "treasure": Stat("treasure", "Squares with treasure."),
    "traps": Stat("traps", "Squares with a trap."),
    "abortedCrawlers": Stat("aborted C", "Births of crawlers that maxCrawlers refused."),
    "abortedJumpers": Stat("aborted J", "Births of jumpers that maxCrawlers refused."),
}
_ALLEY_WIDTH = re.compile(rb"(?<=\0)\x01{1,5}(?=\0)")


def measure(floor: Floor) -> Measures:
    squares, roles = "".join(floor.rows), Counter(pack.role for pack in floor.packs)
    without_columns = Mask(floor.rows, terrain.PASSABLE + terrain.COLUMN)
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
        "abortedCrawlers": floor.aborted.crawlers,
        "abortedJumpers": floor.aborted.jumpers,
    }


def _path_length(floor: Floor) -> int:
    """0 if there is no such walk."""
    up, down = floor.find(terrain.UP_STAIRS), floor.find(terrain.DOWN_STAIRS)
    goal = floor.room_of_kind("goal")
    if goal and goal.middle == down and goal.depth is not None:
        return goal.depth
    walk = floor.passable.distances([up])[floor.passable.index(down)] if up and down else UNREACHED
    return max(0, walk)


def _loops(mask: Mask) -> int:
    """By Euler: holes = areas - squares + shared edges - 2x2 blocks."""
    squares = int.from_bytes(mask.open, "little")
    across, down = squares & squares >> 8, squares & squares >> 8 * mask.stride
    blocks = across & across >> 8 * mask.stride
    edges = across.bit_count() + down.bit_count()
    return _areas(mask) - squares.bit_count() + edges - blocks.bit_count()


def _areas(mask: Mask) -> int:
    """Floods a whole run of a row at a time."""
    unvisited, areas, index = mask.open[:], 0, 0
    while (index := unvisited.find(1, index)) >= 0:
        areas, seeds = areas + 1, [index]
        while seeds:
            if unvisited[seed := seeds.pop()]:
                start, end = unvisited.rfind(0, 0, seed) + 1, unvisited.find(0, seed)
                unvisited[start:end] = bytes(end - start)
                for shift in (-mask.stride, mask.stride):
                    beside = start + shift
                    while (beside := unvisited.find(1, beside, end + shift)) >= 0:
                        seeds.append(beside)
                        beside = unvisited.find(0, beside)
    return areas


def _blind_alleys(floor: Floor, mask: Mask) -> int:
    """Outside rooms: a narrow run with wall all along one side, and its twin on the other."""
    columns = Mask(["".join(each) for each in zip(*floor.rows, strict=True)], "")
    columns.open = bytearray().join(mask.open[x :: mask.stride] for x in range(mask.stride))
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
