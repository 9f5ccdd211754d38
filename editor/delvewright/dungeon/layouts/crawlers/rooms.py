"""Cuts the floor into cells and builds a room in most of them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.dice import Dice, key
from delvewright.core.geometry import EAST, HEADINGS, SOUTH, Heading, Rect, Square, ahead
from delvewright.dungeon.floor import Mouth
from delvewright.dungeon.layouts.crawlers.ground import BORDER_PIECE, Ground
from delvewright.dungeon.layouts.site import RoomPlan, Site

Rooms = dict[Rect, RoomPlan]
"""Each room, under the rectangle that its walls stand on."""


class _Style(NamedTuple):
    kind: str
    half_width: tuple[int, int]
    half_height: tuple[int, int]
    mouths: tuple[tuple[str, int], ...]
    """Sets of mouths, as their glyphs, with weights."""

    def scaled(self, percent: int) -> "_Style":
        def scale(halves: tuple[int, int]) -> tuple[int, int]:
            least, most = ((half * percent + 50) // 100 for half in halves)
            return least, most

        return self._replace(half_width=scale(self.half_width), half_height=scale(self.half_height))


_THROUGH = _Style("through", (3, 6), (2, 4), (("::", 50), (":::", 15), ("::+", 15), ("::_", 20)))
_SIDE = _Style("side", (1, 4), (1, 3), (("+", 50), ("++", 15), (":+", 15), (":_", 20)))


def cell_lines(site: Site) -> tuple[list[int], list[int]]:
    """Return the columns and the rows at which cells begin, and the floor's far edges."""

    def cuts(length: int, cell: int) -> list[int]:
        count = max(1, (length + cell // 2) // cell)
        return [index * length // count for index in range(count + 1)]

    return cuts(site.width, site.constants.cellWidth), cuts(site.height, site.constants.cellHeight)


def build_rooms(ground: Ground) -> Rooms:
    site = ground.site
    gap = site.constants.minCorrWidth
    columns, rows = cell_lines(site)
    through = _THROUGH.scaled(site.constants.throughRoomScale)
    side = _SIDE.scaled(site.constants.sideRoomScale)
    rooms = {}
    for j, down in enumerate(pairwise(rows)):
        raise_if_cancelled()
        for i, across in enumerate(pairwise(columns)):
            identity = key(site.identity, "room", i, j)
            style = side if (i + j) % 2 else through
            if style is side and not Dice(identity, "exists").percent(site.constants.roomProb):
                continue
            least = (_arch_width(gap) + 1) // 2 if style is through else 1
            xs = _span(Dice(identity, "across"), style.half_width, least, across, site.width, gap)
            ys = _span(Dice(identity, "down"), style.half_height, least, down, site.height, gap)
            rect = Rect(xs.start, ys.start, len(xs), len(ys))
            if not xs or not ys or any(map(rect.grown(gap).overlaps, site.vaults)):
                continue
            if site.fixed and not site.fixed.isdisjoint(rect.grown(gap).squares()):
                continue
            narrowest = min(rect.width, rect.height) - 2
            if narrowest < site.constants.smallestRoomWidth:
                site.warnings.append(
                    f"room at {rect.middle[0]},{rect.middle[1]} is {narrowest} wide,"
                    f" below smallestRoomWidth = {site.constants.smallestRoomWidth}: not built"
                )
                site.end_step(f"The {site.warnings[-1]}")
                continue
            rooms[rect] = _build(ground, identity, style, rect)
            site.end_step(f"A {style.kind} room is built")
    return rooms


def _arch_width(gap: int) -> int:
    return max(gap | 1, 3)


def _span(
    dice: Dice, half_sizes: tuple[int, int], least: int, cell: tuple[int, int], floor: int, gap: int
) -> range:
    """Return where a room lies along one axis, walls included. It is empty if none can fit."""
    first = 1 + gap if cell[0] == 0 else cell[0] + (gap + 1) // 2
    end = floor - 1 - gap if cell[1] == floor else cell[1] - gap // 2
    half = min(max(dice.between(*half_sizes), least), (end - first - 3) // 2)
    if half < least:
        return range(0)
    length = 2 * half + 3
    start = dice.between(first, end - length)
    # A sliver between a room and the border would be a pointless passage.
    if cell[0] == 0 and start - 1 < gap + 3:
        start = 0
    elif cell[1] == floor and floor - 1 - (start + length) < gap + 3:
        start = floor - length
    return range(start, start + length)


def _build(ground: Ground, identity: int, style: _Style, rect: Rect) -> RoomPlan:
    site = ground.site
    gap = site.constants.minCorrWidth
    inside = rect.grown(-1)
    sides = [side for side in HEADINGS if site.bounds.holds(_beyond(rect, side, 1))]
    piece = ground.new_piece() if len(sides) == len(HEADINGS) else BORDER_PIECE
    glyphs = Dice(identity, "mouths").weighted(style.mouths)
    if min(inside.width, inside.height) < _arch_width(gap) + 2:
        glyphs = terrain.DOOR * len(glyphs)
    order = [side for side in Dice(identity, "sides").shuffled(HEADINGS) if side in sides]
    mouths = tuple(_mouth(rect, *pair, gap) for pair in zip(glyphs, order, strict=False))
    gaps = {square: mouth.glyph for mouth in mouths for square in mouth.squares}
    ground.clear_for_room(inside)
    for square, _ in rect.edge():
        if square in gaps:
            ground.put(square, gaps[square])
        else:
            ground.lay_wall(square, piece)
    if style.kind == _THROUGH.kind:
        for square in _columns(inside, gap, site.constants.jumperLife):
            ground.put(square, terrain.COLUMN)
    return RoomPlan(list(inside.squares()), style.kind, mouths, identity)


def _beyond(rect: Rect, side: Heading, distance: int) -> Square:
    """Return the square so far out from the middle of a side."""
    return ahead(rect.middle, side, (rect.width if side[0] else rect.height) // 2 + distance)


def _mouth(rect: Rect, glyph: str, side: Heading, gap: int) -> Mouth:
    half = 0 if glyph == terrain.DOOR else _arch_width(gap) // 2
    along = SOUTH if side[0] else EAST
    middle = _beyond(rect, side, 0)
    return Mouth(glyph, tuple(ahead(middle, along, n) for n in range(-half, half + 1)), side)


def _columns(inside: Rect, gap: int, most: int) -> Iterator[Square]:
    breadth, length = sorted((inside.width, inside.height))
    if breadth < 3 * gap + 2:
        return
    count = min(most, (length - gap) // (gap + 1))
    first = (length - (count * (gap + 1) - gap)) // 2
    for along in range(first, first + count * (gap + 1), gap + 1):
        for across in (gap, breadth - 1 - gap):
            column, row = (along, across) if inside.width == length else (across, along)
            yield inside.left + column, inside.top + row
