"""Gives a floor's rooms their purposes, by how deep each lies: stairs, the boss, locks and keys.

Ties go to the room that the layout listed first.
"""

from collections.abc import Sequence
from dataclasses import replace

from delvewright.core import terrain
from delvewright.core.dice import Dice, key
from delvewright.core.geometry import Square
from delvewright.core.grid import UNREACHED, Mask
from delvewright.dungeon.floor import Room
from delvewright.dungeon.layouts.site import RoomPlan, Site
from delvewright.dungeon.room_finding import middle_of, mouths_of, reading_order

_SMALLEST_BOSS_ROOM = 45


def finish_rooms(
    site: Site, plans: Sequence[RoomPlan], vault_rooms: Sequence[Room]
) -> tuple[tuple[Room, ...], dict[Square, Square]]:
    """Place the stairs, locks and keys. Return the rooms, vaults last, and each door's key."""
    passable = Mask(site.rows(), terrain.PASSABLE)
    rooms, areas = _rooms_of(plans, site)
    start = min(rooms, key=lambda room: sum(room.middle), default=None)
    up = start.middle if start else _hall_squares(site, rooms)[0]
    walk = passable.distances([up])

    def depth_of(square: Square) -> int:
        return walk[passable.index(square)]

    depths = {room.id: depth_of(room.middle) for room in rooms}
    others = [room for room in rooms if depths[room.id]]
    goal = max(others, key=lambda room: depths[room.id], default=None)
    others = [room for room in others if room is not goal]
    down = goal.middle if goal else max(_hall_squares(site, rooms), key=depth_of)
    site.overwrite(up, terrain.UP_STAIRS)
    site.overwrite(down, terrain.DOWN_STAIRS)

    boss = None
    if Dice(site.identity, "boss").percent(site.constants.bossProb):
        deep = (room for room in others if 2 * depths[room.id] >= depth_of(down))
        large = (room for room in deep if areas[room.id] >= _SMALLEST_BOSS_ROOM)
        boss = max(large, key=lambda room: areas[room.id], default=None)

    to_lock = [room for room in rooms if room is not start and _wants_lock(room, goal, site)]
    doors = [square for room in to_lock for mouth in room.mouths for square in mouth.squares]
    keyless = passable.closed(doors).distances([up]) if doors else walk
    unlocked = [room for room in others if keyless[passable.index(room.middle)] != UNREACHED]
    purposes = {"start": [start], "goal": [goal], "boss": [boss], "locked": []}
    key_of_door: dict[Square, Square] = {}
    for room in to_lock:
        shallower = [other for other in unlocked if depths[other.id] < depths[room.id]]
        if keys := _lock(site, room, [shallower, unlocked, [start] if start else []]):
            key_of_door |= keys
            purposes["locked"].append(room)

    finished = []
    for room in rooms:
        kinds = (*room.kinds, *(kind for kind, chosen in purposes.items() if room in chosen))
        mouths = tuple(mouth._replace(glyph=site.glyph_at(mouth.middle)) for mouth in room.mouths)
        finished.append(replace(room, kinds=kinds, mouths=mouths, depth=depths[room.id]))
    for room in vault_rooms:
        depth = min((depth_of(mouth.middle) for mouth in room.mouths), default=None)
        finished.append(replace(room, id=len(finished) + 1, depth=depth))
    return tuple(finished), key_of_door


def _rooms_of(plans: Sequence[RoomPlan], site: Site) -> tuple[list[Room], dict[int, int]]:
    """Return a room for each plan that has open ground, and by id their areas, columns and all."""
    open_ground = Mask(site.rows(), terrain.OPEN)
    rooms: list[Room] = []
    areas = {}
    for plan in plans:
        squares = frozenset(filter(open_ground.is_open, reading_order(plan.squares)))
        if squares:
            middle = middle_of(squares)
            mouths = plan.mouths or mouths_of(plan.squares, site.glyph_at)
            identity = plan.identity or key(site.identity, "room", *middle)
            room = Room(len(rooms) + 1, middle, (plan.kind,), squares, mouths, identity=identity)
            rooms.append(room)
            areas[room.id] = len(plan.squares)
    return rooms, areas


def _hall_squares(site: Site, rooms: Sequence[Room]) -> list[Square]:
    """Return the floor outside every room and vault, or if there is none, that inside rooms."""
    in_vaults = {square for vault in site.vaults for square in vault.squares()}
    squares = (at for at in site.bounds.squares() if at not in in_vaults)
    floor = [at for at in squares if site.glyph_at(at) == terrain.FLOOR]
    return [at for at in floor if not any(at in room.squares for room in rooms)] or floor


def _wants_lock(room: Room, goal: Room | None, site: Site) -> bool:
    if any(mouth.glyph != terrain.DOOR for mouth in room.mouths):
        return False
    return room is goal or Dice(room.identity, "lock").percent(site.constants.lockProb)


def _lock(site: Site, room: Room, hiding_places: Sequence[Sequence[Room]]) -> dict[Square, Square]:
    """Hide a key in the first group of rooms that has a free square, and lock the room's doors."""
    dice = Dice(room.identity, "key")
    doors = [square for mouth in room.mouths for square in mouth.squares]
    for group in hiding_places:
        first = dice.below(len(group))
        for other in (*group[first:], *group[:first]):
            free = [at for at in reading_order(other.squares) if site.glyph_at(at) == terrain.FLOOR]
            if free:
                key_square = dice.pick(free)
                site.overwrite(key_square, terrain.KEY)
                for door in doors:
                    site.overwrite(door, terrain.LOCKED_DOOR)
                return dict.fromkeys(doors, key_square)
    return {}
