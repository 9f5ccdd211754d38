"""Lays out a floor: stamps its vaults, runs its layout, and finishes its rooms."""

import traceback
from collections.abc import Iterator, Sequence
from inspect import getfile
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.cancellation import Cancelled, raise_if_cancelled
from delvewright.core.constants.table import Constants, Stage
from delvewright.core.dice import key
from delvewright.core.errors import InputError
from delvewright.core.geometry import Rect, Square
from delvewright.dungeon.floor import Aborted, Floor, Room, Spawn
from delvewright.dungeon.layouts.finishing import finish_rooms
from delvewright.dungeon.layouts.registry import LAYOUTS
from delvewright.dungeon.layouts.site import Replay, RoomPlan, Site
from delvewright.dungeon.room_finding import closed_areas, middle_of, mouths_of
from delvewright.dungeon.sheet.model import RequiredVault, Sheet
from delvewright.dungeon.sheet.size_limits import check_size
from delvewright.dungeon.stamping.placement import Stamp, VaultPool, stamp_vaults
from delvewright.dungeon.stocking.furnishing import roll_glyphs


class WallsPlan(NamedTuple):
    """All that decides a floor's walls, but for its vaults."""

    seed: int
    number: int
    size: tuple[int, int]
    depth: int
    constants: Constants
    drawn: tuple[str, ...] = ()
    """The sheet's map, if the layout fills only a part of it."""
    required: tuple[RequiredVault, ...] = ()

    @classmethod
    def of(cls, sheet: Sheet, number: int, constants: Constants) -> "WallsPlan":
        plan = sheet.floors[number - 1]
        depth = plan.depth or number
        in_force = plan.constants_over(constants).for_stages(Stage.WALLS)
        size = (len(plan.rows[0]), len(plan.rows)) if plan.rows else plan.size
        return cls(sheet.seed, number, size, depth, in_force, plan.rows or (), plan.required)


def lay_out(plan: WallsPlan, pool: VaultPool) -> Floor:
    """Return a floor that has no packs yet but its vaults'."""
    return _lay_out(plan, pool, is_recording=False)[0]


def record(plan: WallsPlan, pool: VaultPool) -> Replay:
    """Lay out a floor again, keeping every step."""
    _, site = _lay_out(plan, pool, is_recording=True)
    marker_key = "" if plan.constants.generator else LAYOUTS[plan.constants.layout].marker_key
    return Replay(site.steps, (site.width, site.height), marker_key)


def _lay_out(plan: WallsPlan, pool: VaultPool, is_recording: bool) -> tuple[Floor, Site]:
    if not plan.drawn:
        check_size(*plan.size)
    identity = key(plan.seed, "floor", plan.number)
    drawn, spawns = roll_glyphs(plan.drawn, identity)
    stamps: list[Stamp] = []
    room_plans = None
    if plan.constants.generator:
        site, own_spawns = _generated_site(plan, identity, is_recording)
        spawns += (each for each in own_spawns if _is_undrawn(drawn, each.at))
        if drawn:
            site.fix(drawn)
    else:
        site = Site(Rect(0, 0, *plan.size), identity, plan.constants, is_recording)
        if drawn:
            site.fix(drawn)
        stamps = stamp_vaults(site, pool, plan.depth, plan.required)
        room_plans = _run_layout(site, plan)
    raise_if_cancelled()
    authored = [*(stamp.room for stamp in stamps), *_drawn_rooms(site, drawn)]
    rooms, key_of_door = finish_rooms(site, room_plans, authored)
    site.end_step("The room graph places the stairs, the locks and the keys")
    if plan.constants.generator and not rooms:
        site.warnings.append("the map has no open 3x3 squares, and so no rooms and no packs")
    floor = Floor(
        plan.seed,
        plan.number,
        site.rows(),
        rooms,
        packs=tuple(pack for stamp in stamps for pack in stamp.packs),
        vaults=tuple(stamp.summary for stamp in stamps),
        spawns=(*spawns, *(spawn for stamp in stamps for spawn in stamp.spawns)),
        key_of_door=key_of_door,
        aborted=Aborted(site.counts["abortedCrawlers"], site.counts["abortedJumpers"]),
        depth=plan.depth,
        counts=dict(site.counts),
        scenery={at: glyph for stamp in stamps for at, glyph in stamp.scenery.items()},
        drawn=plan.drawn,
    )
    return floor.with_warnings(site.warnings), site


def _is_undrawn(drawn: Sequence[str], square: Square) -> bool:
    return not drawn or drawn[square[1]][square[0]] == terrain.UNDRAWN


def _generated_site(plan: WallsPlan, identity: int, is_recording: bool) -> tuple[Site, list[Spawn]]:
    """Return a site that holds the map of the user's own generator, and the monsters on it."""
    from delvewright.dungeon.generators.maps import generate_map  # Few floors need it.

    made = generate_map(plan.constants, plan.seed, plan.number, plan.size)
    rows, spawns = roll_glyphs(made.rows, identity)
    size = len(rows[0]), len(rows)
    if plan.drawn and size != plan.size:
        cause = "the generator's map is {}x{}, and the sheet's is {}x{}".format(*size, *plan.size)
        raise InputError(f"floor {plan.number}: {cause}")
    site = Site(Rect(0, 0, *size), identity, plan.constants, is_recording)
    site.is_repaired = False
    site.reserved.clear()
    site.replace_rows([bytearray(row, "ascii") for row in rows])
    site.end_step(f"The generator {plan.constants.generator} makes the map")
    site.warnings += made.warnings
    if plan.required:
        site.warnings.append("a generator's map is left as it is, so no required vault is stamped")
    return site, spawns


def _drawn_rooms(site: Site, drawn: Sequence[str]) -> Iterator[Room]:
    def glyph_at(square: Square) -> str:  # A drawn room may lie open to the edge of the map.
        return site.glyph_at(square) if site.bounds.holds(square) else terrain.OUTSIDE

    for area in closed_areas(drawn):
        if squares := frozenset(at for at in area if site.glyph_at(at) in terrain.PASSABLE):
            middle = middle_of(squares)
            identity = key(site.identity, "drawn room", *middle)
            mouths = mouths_of(area, glyph_at)
            yield Room(0, middle, ("drawn",), squares, mouths, identity=identity)


def _run_layout(site: Site, plan: WallsPlan) -> list[RoomPlan] | None:
    """Run the chosen layout. Whatever it does wrong becomes an InputError that names it."""
    name = plan.constants.layout
    failure = f"the layout {name} failed on seed {plan.seed}, floor {plan.number}"
    try:
        result = LAYOUTS[name].lay_out(site)
        rooms = None if result is None else [_checked(room, site) for room in result]
    except Cancelled:
        raise
    except InputError as error:
        raise InputError(f"{failure}: {error}") from error
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        frame = [frame for frame in frames if frame.filename != getfile(Site)][-1]
        raise InputError(f"{failure}: {error!r}", frame.filename, frame.lineno) from error
    ground = site.mask(terrain.GROUND)
    if not (plan.drawn or site.vaults) and ground.open.count(1) < 2:
        raise InputError(f"{failure}: it left no open ground for the stairs")
    if site.unrecorded:
        site.end_step(f"The layout {name} lays its walls")
    return rooms


def _checked(room: object, site: Site) -> RoomPlan:
    if not isinstance(room, RoomPlan):
        raise InputError(f"it must return None or RoomPlans, not {type(room).__name__}")
    squares = set(room.squares) - site.reserved
    if not all(0 < column < site.width and 0 < row < site.height for column, row in squares):
        raise InputError(f"a room of its lies off the {site.width}x{site.height} floor")
    return room._replace(squares=squares)
