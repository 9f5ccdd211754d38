"""Lays out a floor: stamps its vaults, runs its layout, and finishes its rooms."""

import traceback
from inspect import getfile
from itertools import islice
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.cancellation import Cancelled, raise_if_cancelled
from delvewright.core.constants.table import Constants, Stage
from delvewright.core.dice import key
from delvewright.core.errors import InputError
from delvewright.core.geometry import Rect
from delvewright.dungeon.floor import Aborted, Floor
from delvewright.dungeon.layouts.finishing import finish_rooms
from delvewright.dungeon.layouts.registry import LAYOUTS
from delvewright.dungeon.layouts.site import Replay, RoomPlan, Site
from delvewright.dungeon.sheet.model import Sheet
from delvewright.dungeon.sheet.size_limits import check_size
from delvewright.dungeon.stamping.placement import VaultPool, stamp_vaults


class WallsPlan(NamedTuple):
    """All that decides a floor's walls, but for its vaults."""

    seed: int
    number: int
    size: tuple[int, int]
    depth: int
    constants: Constants

    @classmethod
    def of(cls, sheet: Sheet, number: int, constants: Constants) -> "WallsPlan":
        plan = sheet.floors[number - 1]
        depth = plan.depth or number
        in_force = plan.constants_over(constants).for_stages(Stage.WALLS)
        return cls(sheet.seed, number, plan.size, depth, in_force)

    def new_site(self, is_recording: bool = False) -> Site:
        check_size(*self.size)
        identity = key(self.seed, "floor", self.number)
        return Site(Rect(0, 0, *self.size), identity, self.constants, is_recording)


def lay_out(plan: WallsPlan, pool: VaultPool, site: Site | None = None) -> Floor:
    """Return a floor that has no packs yet but its vaults'."""
    site = site or plan.new_site()
    stamps = stamp_vaults(site, pool, plan.depth)
    room_plans = _run_layout(site, plan)
    raise_if_cancelled()
    rooms, key_of_door = finish_rooms(site, room_plans, [stamp.room for stamp in stamps])
    site.end_step("The room graph places the stairs, the locks and the keys")
    return Floor(
        plan.seed,
        plan.number,
        site.rows(),
        rooms,
        packs=tuple(pack for stamp in stamps for pack in stamp.packs),
        vaults=tuple(stamp.summary for stamp in stamps),
        spawns=tuple(spawn for stamp in stamps for spawn in stamp.spawns),
        key_of_door=key_of_door,
        aborted=Aborted(site.counts["abortedCrawlers"], site.counts["abortedJumpers"]),
        depth=plan.depth,
        counts=dict(site.counts),
        scenery={at: glyph for stamp in stamps for at, glyph in stamp.scenery.items()},
    ).with_warnings(site.warnings)


def record(plan: WallsPlan, pool: VaultPool) -> Replay:
    """Lay out a floor again, keeping every step."""
    site = plan.new_site(is_recording=True)
    lay_out(plan, pool, site)
    return Replay(site.steps, plan.size, LAYOUTS[plan.constants.layout].marker_key)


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
    ground = (at for at in site.bounds.squares() if site.glyph_at(at) in terrain.GROUND)
    two_squares = list(islice((at for at in ground if at not in site.reserved), 2))
    if len(two_squares) < 2:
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
