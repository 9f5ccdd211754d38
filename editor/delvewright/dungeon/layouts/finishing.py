"""Connects a floor, and gives its rooms purposes by their depth: stairs, boss, locks and keys.

Ties go to the room that the layout listed first.
"""

from collections.abc import Sequence
from dataclasses import replace

from delvewright.core import terrain
from delvewright.core.dice import Dice, key
from delvewright.core.geometry import Square
from delvewright.core.grid import UNREACHED, Mask
from delvewright.dungeon import room_finding
from delvewright.dungeon.floor import Room
from delvewright.dungeon.layouts.site import RoomPlan, Site

_SMALLEST_BOSS_ROOM = 45


def finish_rooms(
    site: Site, plans: Sequence[RoomPlan] | None, vault_rooms: Sequence[Room]
) -> tuple[tuple[Room, ...], dict[Square, Square]]:
    """Place the stairs, locks and keys. Return the rooms, vaults last, and each door's key."""
    passable = Mask(site.rows(), terrain.PASSABLE)
    rooms, areas = _rooms_of(plans, site)
    start = min(rooms, key=lambda room: sum(room.middle), default=None)
    up = start.middle if start else _hall_squares(site, rooms)[0]
    walk = passable.distances([up])
    if walk.count(UNREACHED) > passable.open.count(0) and _connect(site):
        return finish_rooms(site, plans, vault_rooms)  # The tunnels change the rooms and the walk.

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
    keyless_walk = passable.closed(doors).distances([up])
    unlocked = [room for room in others if keyless_walk[passable.index(room.middle)] != UNREACHED]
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


def _connect(site: Site) -> bool:
    """Dig the shortest way from each cut-off part to the largest. Return whether any was."""
    in_vaults = [square for vault in site.vaults for square in vault.squares()]
    ground = Mask(site.rows(), terrain.PASSABLE).closed(in_vaults)
    *cut_off, largest = sorted(ground.areas(), key=len)
    if not cut_off:
        return False
    diggable = ground.opened(site.bounds.grown(-1).squares()).closed(in_vaults)
    steps = diggable.distances(map(ground.square, largest))
    for area in cut_off:
        index = min(area, key=steps.__getitem__)
        while steps[index]:
            index += next(move for move in ground.moves if steps[index + move] == steps[index] - 1)
            if not ground.open[index]:
                site.put(ground.square(index), terrain.FLOOR)
    site.end_step("Tunnels join the parts that were cut off")
    return True


def _rooms_of(plans: Sequence[RoomPlan] | None, site: Site) -> tuple[list[Room], dict[int, int]]:
    """Return a room for each plan that has open ground, and by id their areas, columns and all."""
    rows = site.rows()
    if plans is None:
        plans = list(map(RoomPlan, room_finding.closed_areas(rows, without=site.reserved)))
    rooms: list[Room] = []
    areas = {}
    for plan in plans:
        ordered = room_finding.reading_order(plan.squares)
        if squares := frozenset(at for at in ordered if rows[at[1]][at[0]] in terrain.OPEN):
            middle = room_finding.middle_of(squares)
            mouths = plan.mouths or room_finding.mouths_of(plan.squares, site.glyph_at)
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
            squares = room_finding.reading_order(other.squares)
            if free := [at for at in squares if site.glyph_at(at) == terrain.FLOOR]:
                key_square = dice.pick(free)
                site.overwrite(key_square, terrain.KEY)
                for door in doors:
                    site.overwrite(door, terrain.LOCKED_DOOR)
                return dict.fromkeys(doors, key_square)
    return {}
