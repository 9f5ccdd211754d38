"""Connects a floor, and gives its rooms purposes by their depth: stairs, boss, locks and keys.

Ties go to the room that the layout listed first.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from delvewright.core import terrain
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.dice import Dice, key
from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.core.grid import UNREACHED
from delvewright.core.text import pluralise
from delvewright.dungeon import room_finding
from delvewright.dungeon.chambers import CHAMBER, find_chambers
from delvewright.dungeon.floor import Room
from delvewright.dungeon.layouts.locks import lock_rooms
from delvewright.dungeon.layouts.registry import LAYOUTS
from delvewright.dungeon.layouts.site import RoomPlan, Site
from delvewright.dungeon.layouts.tunnels import dug, plan_tunnels

_SMALLEST_BOSS_ROOM = 45


def finish_rooms(
    site: Site, plans: Sequence[RoomPlan] | None, authored: Sequence[Room]
) -> tuple[tuple[Room, ...], dict[Square, Square]]:
    """Place the stairs, locks and keys. Return the rooms, the authored last, and each door's key.

    The authored rooms are vaults and drawn rooms. They keep their stairs, and get no locks.
    """
    if site.is_repaired and _connect(site) and plans:
        plans = [plan._replace(mouths=()) for plan in plans]  # A tunnel may make a new mouth.
    passable = site.mask(terrain.PASSABLE)
    rooms, areas = _rooms_of(plans, site)
    authored = [replace(room, id=id_) for id_, room in enumerate(authored, len(rooms) + 1)]
    up = _given_stairs(site, terrain.UP_STAIRS, "start", authored) or _stairs_up(site, rooms)
    walk = passable.distances([up] if up else [])

    def depth_of(square: Square) -> int:
        return walk[passable.index(square)]

    depths = {room.id: depth_of(room.middle) for room in rooms}
    start = _room_at(up, (*rooms, *authored))
    others = [room for room in rooms if depths[room.id] > 0 and room is not start]
    down = _given_stairs(site, terrain.DOWN_STAIRS, "goal", authored)
    if not down:
        wanted = max(depths.values(), default=0) * site.constants.stairsDownDepth / 100
        chosen = min(others, key=lambda room: abs(depths[room.id] - wanted), default=None)
        down = chosen.middle if chosen else _farthest(site, rooms, depth_of)
    goal = _room_at(down, (*rooms, *authored))
    for square, glyph in ((up, terrain.UP_STAIRS), (down, terrain.DOWN_STAIRS)):
        if square:
            site.overwrite(square, glyph)

    boss = None
    has_boss = any("boss" in room.kinds for room in authored)
    if down and not has_boss and Dice(site.identity, "boss").percent(site.constants.bossProb):
        deep = (room for room in others if 2 * depths[room.id] >= depth_of(down))
        large = (r for r in deep if r is not goal and areas[r.id] >= _SMALLEST_BOSS_ROOM)
        boss = max(large, key=lambda room: areas[room.id], default=None)

    locked: set[int] = set()
    key_of_door: dict[Square, Square] = {}
    if up and site.is_repaired:
        own_start = start if start and start.id in depths else None
        locked, key_of_door = lock_rooms(site, rooms, depths, up, own_start, goal)
    purposes = {"start": start, "goal": goal, "boss": boss}
    finished = []
    for room in (*rooms, *authored):
        kinds = [*room.kinds, *(kind for kind, chosen in purposes.items() if room is chosen)]
        if room.id in locked:
            kinds.append("locked")
        mouths = tuple(
            mouth._replace(glyph=terrain.LOCKED_DOOR) if mouth.middle in key_of_door else mouth
            for mouth in room.mouths
        )
        walks = map(depth_of, room.anchors)
        depth = min((steps for steps in walks if steps != UNREACHED), default=None)
        finished.append(
            replace(room, kinds=tuple(dict.fromkeys(kinds)), mouths=mouths, depth=depth)
        )
    if site.fixed and up and (cut_off := walk.count(UNREACHED) - passable.open.count(0)):
        column, row = passable.square(next(at for at in passable.indices() if walk[at] < 0))
        squares = pluralise(cut_off, "open square")
        site.warnings.append(f"no way leads from the stairs to {squares}, such as {column},{row}")
    return tuple(finished), key_of_door


def _room_at(square: Square | None, rooms: Sequence[Room]) -> Room | None:
    return next((room for room in rooms if square in room.squares), None)


def _given_stairs(site: Site, glyph: str, kind: str, authored: Sequence[Room]) -> Square | None:
    """Return the stairs that the map has already, or their place in a vault of that kind."""
    stairs = site.mask(glyph)
    if (index := stairs.open.find(1)) >= 0:
        return stairs.square(index)
    for room in authored:
        if kind in room.kinds:
            if not (bare := [at for at in room.squares if site.glyph_at(at) in terrain.GROUND]):
                raise InputError(f"the {kind} vault has no floor that can be reached, for stairs")
            return room_finding.middle_of(bare)
    return None


def _stairs_up(site: Site, rooms: Sequence[Room]) -> Square | None:
    """Choose their square. In a map that is in pieces, it lies in the largest."""
    if site.is_repaired and not site.fixed:
        start = _start_room(site, rooms)
        return start.middle if start else next(iter(_hall_squares(site, rooms)), None)
    passable = site.mask(terrain.PASSABLE)
    pieces = sorted(passable.areas(), key=len)
    largest = passable.only(pieces[-1] if pieces else ())
    start = _start_room(site, [room for room in rooms if largest.is_open(room.middle)])
    return start.middle if start else next(filter(largest.is_open, _hall_squares(site, [])), None)


def _start_room(site: Site, rooms: Sequence[Room]) -> Room | None:
    """Return the room nearest to the place that `stairsUp` names."""
    where = site.constants.stairsUp
    if where == "usual":
        where = "edge" if site.constants.generator else LAYOUTS[site.constants.layout].stairs_up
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


def _farthest(
    site: Site, rooms: Sequence[Room], depth_of: Callable[[Square], int]
) -> Square | None:
    """Return a square for the stairs down, on a floor with no room to spare for them."""
    for avoided in (rooms, []):
        square = max(_hall_squares(site, avoided), key=depth_of, default=None)
        if square and depth_of(square) > 0:
            return square
    return None


def _authored_squares(site: Site) -> list[Square]:
    return [*site.fixed, *(square for vault in site.vaults for square in vault.squares())]


def _connect(site: Site) -> bool:
    """Dig the shortest tunnels that join all the floor's parts. Return whether any was dug.

    No way through a vault or a drawn part counts, so each opening of those is joined.
    """
    ground = site.mask(terrain.PASSABLE).closed(_authored_squares(site))
    if ground.count_areas() < 2:
        return False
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

    def glyph_at(square: Square) -> str:
        is_on_floor = 0 <= square[0] < site.width and 0 <= square[1] < site.height
        return site.glyph_at(square) if is_on_floor else terrain.OUTSIDE

    if plans is None:
        chambers = find_chambers(rows, without=site.reserved)
        plans = [RoomPlan(squares, CHAMBER, mouths) for squares, mouths in chambers]
    rooms: list[Room] = []
    areas = {}
    for plan in plans:
        raise_if_cancelled()
        if squares := frozenset([at for at in plan.squares if rows[at[1]][at[0]] in terrain.OPEN]):
            middle = room_finding.middle_of(squares)
            mouths = plan.mouths or room_finding.mouths_of(plan.squares, glyph_at)
            identity = plan.identity or key(site.identity, "room", *middle)
            room = Room(len(rooms) + 1, middle, (plan.kind,), squares, mouths, identity=identity)
            rooms.append(room)
            areas[room.id] = len(plan.squares)
    return rooms, areas


def _hall_squares(site: Site, rooms: Sequence[Room]) -> list[Square]:
    """Return the ground outside every room and vault, or if there is none, that inside rooms."""
    ground = site.mask(terrain.GROUND).closed(_authored_squares(site))
    floor = ground.squares(ground.indices())
    in_rooms = {square for room in rooms for square in room.squares}
    return [at for at in floor if at not in in_rooms] or floor
