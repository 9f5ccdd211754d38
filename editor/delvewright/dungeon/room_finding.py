"""Finds the areas and rooms of a map, and their middles and mouths. A room has any shape."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import product
from operator import add, itemgetter

from delvewright.core import terrain
from delvewright.core.dice import key
from delvewright.core.geometry import EAST, HEADINGS, SOUTH, Square, ahead
from delvewright.core.grid import UNREACHED, Mask
from delvewright.dungeon.chambers import CHAMBER, find_chambers
from delvewright.dungeon.floor import Floor, Mouth, Room
from delvewright.dungeon.stocking.furnishing import roll_glyphs

_INSIDE = terrain.OPEN.replace(terrain.ARCH, "") + terrain.WATER + terrain.LAVA
_SMALLEST_ROOM = 3


def read_drawn(seed: int, number: int, drawn: Sequence[str], chambers: bool = False) -> Floor:
    """Return the floor that a sheet's map shows, with its rooms but no packs yet.

    Rooms are parted at doors, arches and ledges. With `chambers`, narrow places part them too.
    """
    rows, spawns = roll_glyphs(drawn, key(seed, "floor", number))
    floor = Floor(seed, number, tuple(rows), (), spawns=tuple(spawns))
    up = floor.find(terrain.UP_STAIRS)
    walk = floor.passable.distances([up] if up else [])
    rooms: list[Room] = []
    found: Iterable[tuple[list[Square], tuple[Mouth, ...]]]
    if chambers:
        found = find_chambers(rows)
    else:
        found = ((area, mouths_of(area, floor.glyph_at)) for area in closed_areas(rows))
    for area, mouths in found:
        if not (squares := frozenset(filter(floor.passable.is_open, area))):
            continue
        middle = middle_of(squares)
        kinds = ["drawn", CHAMBER] if chambers else ["drawn"]
        if up in squares:
            kinds.append("start")
        if any(mouth.glyph == terrain.LOCKED_DOOR for mouth in mouths):
            kinds.append("locked")
        steps = walk[floor.passable.index(middle)]
        depth = None if steps == UNREACHED else steps
        rooms.append(Room(len(rooms) + 1, middle, tuple(kinds), squares, mouths, depth))
    return replace(floor, rooms=tuple(rooms))


def closed_areas(rows: Sequence[str]) -> Iterator[list[Square]]:
    """Yield each area that walls, doors, arches and ledges close off, if it has an open 3x3."""
    inside = Mask(rows, _INSIDE)
    unclaimed = inside.blocks(_SMALLEST_ROOM).open
    index = 0
    while (index := unclaimed.find(1, index)) >= 0:
        area = list(inside.reachable_from(inside.square(index)))
        for square in area:
            unclaimed[inside.index(square)] = 0
        yield area


def reading_order(squares: Iterable[Square]) -> list[Square]:
    return sorted(squares, key=itemgetter(1, 0))


def middle_of(squares: Collection[Square]) -> Square:
    """Return the square that is nearest to the middle of their bounding box."""
    columns, rows = zip(*squares, strict=True)
    x = (min(columns) + max(columns)) / 2
    y = (min(rows) + max(rows)) / 2
    nearest = product((math.floor(x), math.ceil(x)), (math.floor(y), math.ceil(y)))
    if found := next((square for square in nearest if square in squares), None):
        return found
    across = {column: (column - x) ** 2 for column in set(columns)}
    down = {row: (row - y) ** 2 for row in set(rows)}
    distances = map(add, map(across.get, columns), map(down.get, rows))
    middle: Square = min(zip(distances, squares, strict=True))[1]
    return middle


def mouths_of(area: Collection[Square], glyph_at: Callable[[Square], str]) -> tuple[Mouth, ...]:
    """Return the gaps round an area: each is a straight run of one glyph."""
    mouths = []
    inside = frozenset(area)
    for outward in HEADINGS:
        across, down = outward
        along = SOUTH if across else EAST
        beyond = [at for x, y in inside if (at := (x + across, y + down)) not in inside]
        gaps = {square for square in beyond if glyph_at(square) in terrain.GAPS}
        for square in sorted(gaps):
            glyph = glyph_at(square)
            run = []
            while square in gaps and glyph_at(square) == glyph:
                gaps.remove(square)
                run.append(square)
                square = ahead(square, along)
            if run:
                mouths.append(Mouth(glyph, tuple(run), outward))
    return tuple(mouths)
