"""Locks some of a floor's rooms, and hides each key where it can be reached with no other."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from delvewright.core import terrain
from delvewright.core.dice import Dice
from delvewright.core.geometry import Square, ahead
from delvewright.core.grid import UNREACHED
from delvewright.dungeon.chambers import CHAMBER
from delvewright.dungeon.floor import Room
from delvewright.dungeon.layouts.site import Site
from delvewright.dungeon.room_finding import reading_order

_WIDEST_GATE = 2


def lock_rooms(
    site: Site,
    rooms: Sequence[Room],
    depths: Mapping[int, int],
    up: Square,
    start: Room | None,
    goal: Room | None,
) -> tuple[set[int], dict[Square, Square]]:
    """Lock rooms and hide their keys. Return the ids of those rooms, and each door's key."""
    # A drawn lock is left shut, since its key may lie behind one of these.
    passable = site.mask(terrain.OPEN + terrain.DOOR)
    in_chambers = {square for room in rooms if CHAMBER in room.kinds for square in room.squares}
    to_lock = [
        room
        for room in rooms
        if room is not start
        and site.fixed.isdisjoint(_doors([room]))
        and (_has_only_doors(room) or _takes_gate(site, room, in_chambers))
        and (room is goal or Dice(room.identity, "lock").percent(site.constants.lockProb))
    ]
    if not to_lock:
        return set(), {}
    keyless_walk = passable.closed(_doors(to_lock)).distances([up])

    def needs_no_key(square: Square) -> bool:
        return keyless_walk[passable.index(square)] != UNREACHED

    def is_behind_a_lock(room: Room) -> bool:
        outside = (ahead(mouth.middle, mouth.outward) for mouth in room.mouths)
        return not any(map(needs_no_key, (room.middle, *outside)))

    if any(map(is_behind_a_lock, rooms)):
        # The way on leads through rooms. Locking those would crowd every key round the start.
        to_lock = [room for room in to_lock if room is goal or len(room.mouths) == 1]
        keyless_walk = passable.closed(_doors(to_lock)).distances([up])
    spare = (room for room in rooms if depths[room.id] > 0 and room is not goal)
    unlocked = [room for room in spare if needs_no_key(room.middle)]
    locked = set()
    key_of_door: dict[Square, Square] = {}
    for room in to_lock:
        depth = depths[room.id]
        shallower = [other for other in unlocked if depths[other.id] < depth]
        hiding_places = [shallower, unlocked, [start] if start else []]
        if key_square := _key_square(site, room, hiding_places, needs_no_key):
            site.overwrite(key_square, terrain.KEY)
            for door in _doors([room]):
                site.overwrite(door, terrain.LOCKED_DOOR)
                key_of_door[door] = key_square
            locked.add(room.id)
    return locked, key_of_door


def _doors(rooms: Iterable[Room]) -> list[Square]:
    return [square for room in rooms for mouth in room.mouths for square in mouth.squares]


def _has_only_doors(room: Room) -> bool:
    return bool(room.mouths) and all(mouth.glyph == terrain.DOOR for mouth in room.mouths)


def _takes_gate(site: Site, room: Room, in_chambers: set[Square]) -> bool:
    """Return whether a room is a chamber whose only mouth is a narrow passage."""
    if not (site.constants.gates and CHAMBER in room.kinds and len(room.mouths) == 1):
        return False
    squares = room.mouths[0].squares
    is_free = in_chambers.isdisjoint(squares) and site.reserved.isdisjoint(squares)
    is_bare = all(site.glyph_at(square) in terrain.GROUND for square in squares)
    return len(squares) <= _WIDEST_GATE and is_free and is_bare


def _key_square(
    site: Site,
    room: Room,
    hiding_places: Sequence[Sequence[Room]],
    needs_no_key: Callable[[Square], bool],
) -> Square | None:
    """Return a square for a room's key, in the first group of rooms that has a free one."""
    dice = Dice(room.identity, "key")
    for group in hiding_places:
        first = dice.below(len(group))
        for offset in range(len(group)):
            squares = reading_order(group[(first + offset) % len(group)].squares)
            bare = (square for square in squares if site.glyph_at(square) in terrain.GROUND)
            if free := list(filter(needs_no_key, bare)):
                return dice.pick(free)
    return None
