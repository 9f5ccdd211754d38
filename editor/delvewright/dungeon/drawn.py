"""A floor drawn in a sheet: finds its rooms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from delvewright.core import terrain
from delvewright.core.dice import key
from delvewright.core.geometry import EAST, HEADINGS, SOUTH, Square, ahead
from delvewright.core.grid import UNREACHED, Mask
from delvewright.dungeon.floor import Floor, Mouth, Room
from delvewright.dungeon.stocking.random_glyphs import rolled

_MOUTHS = terrain.DOORS + terrain.ARCH + terrain.LEDGE
_INSIDE = terrain.OPEN.replace(terrain.ARCH, "") + terrain.WATER
_SMALLEST_ROOM = 3


def read_drawn(seed: int, number: int, drawn: Sequence[str]) -> Floor:
    """A floor with no packs yet."""
    rows, spawns = rolled(drawn, key(seed, "floor", number))
    floor = Floor(seed, number, tuple(rows), (), spawns=tuple(spawns))
    up = floor.find(terrain.UP_STAIRS)
    walk = floor.passable.distances([up] if up else [])
    openings = {square for glyph in _MOUTHS for square in floor.find_all(glyph)}
    rooms: list[Room] = []
    for area in _areas(floor):
        squares = frozenset(filter(floor.passable.is_open, area))
        if not squares:
            continue
        middle = _middle(squares)
        kinds = ["drawn", *(["start"] if up in squares else [])]
        mouths = tuple(_mouths(floor, area, openings))
        if any(mouth.glyph == terrain.LOCKED_DOOR for mouth in mouths):
            kinds.append("locked")
        depth = walk[floor.passable.index(middle)]
        known = None if depth == UNREACHED else depth
        rooms.append(Room(len(rooms) + 1, middle, tuple(kinds), squares, mouths, known))
    return replace(floor, rooms=tuple(rooms))


def _areas(floor: Floor) -> Iterator[list[Square]]:
    """Each closed-off area that holds an open block big enough for a room."""
    inside = Mask(floor.rows, _INSIDE)
    unclaimed = inside.blocks(_SMALLEST_ROOM).open
    index = 0
    while (index := unclaimed.find(1, index)) >= 0:
        area = list(inside.spread(inside.square(index)))
        for square in area:
            unclaimed[inside.index(square)] = 0
        yield area


def _middle(squares: frozenset[Square]) -> Square:
    columns, rows = zip(*squares, strict=True)
    across, down = (min(columns) + max(columns)) / 2, (min(rows) + max(rows)) / 2
    return min(squares, key=lambda at: ((at[0] - across) ** 2 + (at[1] - down) ** 2, at))


def _mouths(floor: Floor, area: Sequence[Square], openings: set[Square]) -> Iterator[Mouth]:
    for outward in HEADINGS:
        along = SOUTH if outward[0] else EAST
        gaps = openings.intersection(ahead(square, outward) for square in area)
        for first in sorted(gaps):
            glyph, run, square = floor.glyph_at(first), [], first
            while square in gaps and floor.glyph_at(square) == glyph:
                gaps.remove(square)
                run.append(square)
                square = ahead(square, along)
            if run:
                yield Mouth(glyph, tuple(run), outward)
