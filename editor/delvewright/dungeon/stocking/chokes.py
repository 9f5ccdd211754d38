"""Finds whether a narrow passage lies near a room, which makes its packs guards."""

from itertools import chain, islice

from delvewright.core import terrain
from delvewright.core.constants.table import Constants
from delvewright.core.grid import Mask
from delvewright.dungeon.floor import Floor, Room


def halls_of(floor: Floor) -> Mask:
    """Return the open squares outside every room, mouth and vault."""
    taken = [square for vault in floor.vaults for square in vault.rect.squares()]
    for room in floor.rooms:
        taken += room.squares
        taken += (square for mouth in room.mouths for square in mouth.squares)
    return floor.passable.closed(taken)


def has_choke_near(floor: Floor, halls: Mask, room: Room, constants: Constants) -> bool:
    narrow = constants.minCorrWidth
    ways_in = [square for mouth in room.mouths if mouth.is_way_in for square in mouth.squares]
    near = chain.from_iterable(islice(halls.index_rings(ways_in), 1, constants.chokeRange + 1))
    return any(_is_choke(floor, at, along, narrow) for at in near for along in (1, halls.stride))


def _is_choke(floor: Floor, index: int, along: int, narrow: int) -> bool:
    """Return whether the open run through a square is at most `narrow`, and ends at no column."""
    span = (narrow + 1) * along
    first = index - along
    last = index + along
    while floor.passable.open[first] and last - first <= span:
        first -= along
    while floor.passable.open[last] and last - first <= span:
        last += along
    ends = (floor.glyph_at(floor.passable.square(end)) for end in (first, last))
    return last - first <= span and terrain.COLUMN not in ends
