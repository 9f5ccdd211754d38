"""Chooses each room's place, size and shape. Each has its own dice, so a new one moves no other."""

from collections.abc import Iterator
from typing import NamedTuple

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.dice import Dice, key
from delvewright.core.geometry import Rect, Square
from delvewright.core.shapes import between, ellipse
from delvewright.dungeon.layouts.rooms.lattice import Lattice
from delvewright.dungeon.layouts.site import Site

_TRIES = 24
_SMALLEST_SHAPED = 7
_ROOMS_ON_THE_AXIS = 2
_LAST_RESORT = 3


class PlacedRoom(NamedTuple):
    identity: int
    shape: str
    box: Rect
    """It holds the whole room. Its corners are odd squares."""
    core: Rect
    """The first of two overlapping rooms, whose middle row and column its ways in lie on."""
    squares: set[Square]
    columns: list[Square]


def place_rooms(site: Site, lattice: Lattice) -> Iterator[PlacedRoom]:
    wanted = max(1, round(site.constants.roomCount * site.area_share))
    placed = 0
    number = 0
    while number < wanted:
        raise_if_cancelled()
        identity = key(site.identity, "room", number)
        is_on_axis = bool(lattice.axis) and number < _ROOMS_ON_THE_AXIS
        number += 2 if lattice.axis and not is_on_axis else 1
        if core := _find_place(site, lattice, identity, is_on_axis):
            placed += 1
            yield _build(site, lattice, identity, core)
    if not placed:
        boxes = (Rect(x, y, _LAST_RESORT, _LAST_RESORT) for x, y in site.bounds.squares())
        odd = (box for box in boxes if box.left % 2 and box.top % 2)
        if core := next(filter(lattice.has_room_for, odd), None):
            yield _build(site, lattice, site.identity, core)


def _size(site: Site, dice: Dice) -> tuple[int, int]:
    least, most = sorted((site.constants.roomLeastSide, site.constants.roomMostSide))
    return dice.between(least, most) | 1, dice.between(least, max(least, most * 3 // 4)) | 1


def _find_place(site: Site, lattice: Lattice, identity: int, is_on_axis: bool) -> Rect | None:
    """Throw a room down until it fits. The last throws are of the smallest size."""
    width, height = _size(site, Dice(identity, "size"))
    if is_on_axis:  # Only every other odd width has odd sides about the axis.
        width = (site.constants.roomMostSide + 2) // 4 * 4 + 1
        height += 2
    dice = Dice(identity, "place")
    east = lattice.axis - 1 if lattice.axis else site.width - 1
    for attempt in range(_TRIES):
        if attempt == _TRIES // 2 and not is_on_axis:
            width = height = min(site.constants.roomLeastSide, site.constants.roomMostSide) | 1
        left = dice.below(max(1, east - width)) | 1
        top = dice.below(max(1, site.height - 1 - height)) | 1
        box = Rect(lattice.axis - width // 2 if is_on_axis else left, top, width, height)
        if lattice.has_room_for(box) and (is_on_axis or box.right < east):
            return box
    return None


def _build(site: Site, lattice: Lattice, identity: int, core: Rect) -> PlacedRoom:
    constants = site.constants
    shape, squares = _shaped(site, Dice(identity, "shape"), core)
    box = core
    dice = Dice(identity, "overlap")
    if dice.percent(constants.roomOverlapProb):
        width, height = _size(site, dice)
        left = dice.between(core.middle[0] - width + 2, core.middle[0] - 1) | 1
        top = dice.between(core.middle[1] - height + 2, core.middle[1] - 1) | 1
        second = Rect(left, top, width, height)
        both = between(
            (min(core.left, left), min(core.top, top)),
            (max(core.right, second.right), max(core.bottom, second.bottom)),
        )
        if lattice.has_room_for(both) and not (lattice.axis and both.right >= lattice.axis):
            box = both
            squares |= set(second.squares())
    lattice.take(box, constants.shortestCorridor)
    has_columns = box == core and Dice(identity, "columns").percent(constants.roomColumnProb)
    return PlacedRoom(
        identity, shape, box, core, squares, _columns(core, squares) if has_columns else []
    )


def _shaped(site: Site, dice: Dice, box: Rect) -> tuple[str, set[Square]]:
    is_cross = dice.percent(site.constants.crossRoomProb)
    is_round = dice.percent(site.constants.roundRoomProb)
    if min(box.width, box.height) < _SMALLEST_SHAPED or not (is_cross or is_round):
        return "rectangular", set(box.squares())
    if not is_cross:
        return "round", ellipse(box)
    column, row = box.middle
    across = max(1, box.width // 5)
    down = max(1, box.height // 5)
    return "cross", {
        (x, y) for x, y in box.squares() if abs(x - column) <= across or abs(y - row) <= down
    }


def _columns(box: Rect, squares: set[Square]) -> list[Square]:
    """Return rows of columns that leave the middle row and column free, and a way round each."""
    column, row = box.middle
    spaced = (at for at in sorted(squares) if abs(at[0] - column) % 3 == abs(at[1] - row) % 3 == 2)
    return [at for at in spaced if squares.issuperset(Rect(*at, 1, 1).grown(1).squares())]
