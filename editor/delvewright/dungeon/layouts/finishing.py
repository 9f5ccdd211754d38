"""Connects a floor, and gives its rooms purposes by their depth: stairs, boss, locks and keys.

Ties go to the room that the layout listed first.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from delvewright.core import terrain
from delvewright.core.dice import Dice, key
from delvewright.core.geometry import Square
from delvewright.core.grid import UNREACHED, Mask
from delvewright.dungeon import room_finding
from delvewright.dungeon.chambers import CHAMBER, find_chambers
from delvewright.dungeon.floor import Room
from delvewright.dungeon.layouts.locks import lock_rooms
from delvewright.dungeon.layouts.registry import LAYOUTS
from delvewright.dungeon.layouts.site import RoomPlan, Site
from delvewright.dungeon.layouts.tunnels import dug, plan_tunnels

_SMALLEST_BOSS_ROOM = 45


def finish_rooms(
    site: Site, plans: Sequence[RoomPlan] | None, vault_rooms: Sequence[Room]
) -> tuple[tuple[Room, ...], dict[Square, Square]]:
    """Place the stairs, locks and keys. Return the rooms, vaults last, and each door's key."""
    passable = Mask(site.rows(), terrain.PASSABLE)
    rooms, areas = _rooms_of(plans, site)
    start = _start_room(site, rooms)
    up = start.middle if start else _hall_squares(site, rooms)[0]
    walk = passable.distances([up])
    if walk.count(UNREACHED) > passable.open.count(0) and _connect(site):
        # The tunnels change the walk, and may give any room a new mouth.
        plans = plans and [plan._replace(mouths=()) for plan in plans]
        return finish_rooms(site, plans, vault_rooms)

    def depth_of(square: Square) -> int:
        return walk[passable.index(square)]

    depths = {room.id: depth_of(room.middle) for room in rooms}
    others = [room for room in rooms if depths[room.id] > 0]
    wanted = max(depths.values(), default=0) * site.constants.stairsDownDepth / 100
    goal = min(others, key=lambda room: abs(depths[room.id] - wanted), default=None)
    others = [room for room in others if room is not goal]
    down = goal.middle if goal else _farthest(site, rooms, depth_of)
    site.overwrite(up, terrain.UP_STAIRS)
    site.overwrite(down, terrain.DOWN_STAIRS)

    boss = None
    if Dice(site.identity, "boss").percent(site.constants.bossProb):
        deep = (room for room in others if 2 * depths[room.id] >= depth_of(down))
        large = (room for room in deep if areas[room.id] >= _SMALLEST_BOSS_ROOM)
        boss = max(large, key=lambda room: areas[room.id], default=None)

    locked, key_of_door = lock_rooms(site, rooms, depths, up, start, goal)
    purposes = {"start": start, "goal": goal, "boss": boss}
    finished = []
    for room in rooms:
        kinds = (*room.kinds, *(kind for kind, chosen in purposes.items() if room is chosen))
        if room.id in locked:
            kinds += ("locked",)
        mouths = tuple(
            mouth._replace(glyph=terrain.LOCKED_DOOR) if mouth.middle in key_of_door else mouth
            for mouth in room.mouths
        )
        finished.append(replace(room, kinds=kinds, mouths=mouths, depth=depths[room.id]))
    for room in vault_rooms:
        depth = min((depth_of(mouth.middle) for mouth in room.mouths), default=None)
        finished.append(replace(room, id=len(finished) + 1, depth=depth))
    return tuple(finished), key_of_door


def _start_room(site: Site, rooms: Sequence[Room]) -> Room | None:
    """Return the room nearest to the place that `stairsUp` names."""
    where = site.constants.stairsUp
    if where == "usual":
        where = LAYOUTS[site.constants.layout].stairs_up
    dice = Dice(site.identity, "stairs up")
    column = dice.below(site.width)
    row = dice.below(site.height)
    x, y = {
        "northwest": (0, 0),
        "northeast": (site.width, 0),
        "southwest": (0, site.height),
        "southeast": (site.width, site.height),
        "middle": site.bounds.middle,
        "edge": dice.pick([(column, 0), (column, site.height), (0, row), (site.width, row)]),
        "anywhere": (column, row),
    }[where]
    return min(rooms, key=lambda r: abs(r.middle[0] - x) + abs(r.middle[1] - y), default=None)


def _farthest(site: Site, rooms: Sequence[Room], depth_of: Callable[[Square], int]) -> Square:
    """Return a square for the stairs down, on a floor with no room to spare for them."""
    square = max(_hall_squares(site, rooms), key=depth_of)
    return square if depth_of(square) else max(_hall_squares(site, []), key=depth_of)


def _connect(site: Site) -> bool:
    """Dig the shortest tunnels that join all the floor's parts. Return whether any was dug."""
    in_vaults = [square for vault in site.vaults for square in vault.squares()]
    ground = Mask(site.rows(), terrain.PASSABLE).closed(in_vaults)
    tunnels = plan_tunnels(list(ground.areas()), site.free_squares() - ground)
    squares = [ground.square(at) for each in tunnels if each.is_needed for at in each.indices]
    for square in squares:
        site.put(square, dug(site.glyph_at(square)))
    if squares:
        site.end_step("Tunnels join the parts that were cut off")
    return bool(squares)


def _rooms_of(plans: Sequence[RoomPlan] | None, site: Site) -> tuple[list[Room], dict[int, int]]:
    """Return a room for each plan that has open ground, and by id their areas, columns and all."""
    rows = site.rows()
    if plans is None:
        chambers = find_chambers(rows, without=site.reserved)
        plans = [RoomPlan(squares, CHAMBER, mouths) for squares, mouths in chambers]
    rooms: list[Room] = []
    areas = {}
    for plan in plans:
        if squares := frozenset([at for at in plan.squares if rows[at[1]][at[0]] in terrain.OPEN]):
            middle = room_finding.middle_of(squares)
            mouths = plan.mouths or room_finding.mouths_of(plan.squares, site.glyph_at)
            identity = plan.identity or key(site.identity, "room", *middle)
            room = Room(len(rooms) + 1, middle, (plan.kind,), squares, mouths, identity=identity)
            rooms.append(room)
            areas[room.id] = len(plan.squares)
    return rooms, areas


def _hall_squares(site: Site, rooms: Sequence[Room]) -> list[Square]:
    """Return the ground outside every room and vault, or if there is none, that inside rooms."""
    in_vaults = {square for vault in site.vaults for square in vault.squares()}
    squares = (at for at in site.bounds.squares() if at not in in_vaults)
    floor = [at for at in squares if site.glyph_at(at) in terrain.GROUND]
    return [at for at in floor if not any(at in room.squares for room in rooms)] or floor
