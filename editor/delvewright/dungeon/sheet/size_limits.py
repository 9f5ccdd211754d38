"""Refuses a dungeon that is too much, from its plans, before the slow work is done."""

import math
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from delvewright.core import limits, terrain
from delvewright.dungeon.floor import PATROL, Floor
from delvewright.dungeon.sheet.model import FloorPlan


def check_floors(plans: Sequence[FloorPlan], path: Path | None) -> None:
    limits.DUNGEON_SQUARES.check(sum(map(_squares, plans)), path)
    limits.MONSTERS.check(sum(map(_monsters, plans)), path)
    for plan in plans:
        advice = "use fewer stops, or nearer ones"
        limits.ROUTE_SEARCH.check(_route_search(plan), path, plan.place.line, advice)


def check_routeless_patrols(floor: Floor, plan: FloorPlan, path: Path | None) -> None:
    """Each may search the whole of its room for the way to another."""
    packs = (each.pack for each in plan.packs)
    rooms = (floor.room_at(pack.at) for pack in packs if pack.role == PATROL and not pack.route)
    search = _route_search(plan) + sum(len(room.squares) for room in rooms if room)
    limits.ROUTE_SEARCH.check(search, path, plan.place.line, "give its patrols routes")


def _squares(plan: FloorPlan) -> int:
    return len(plan.rows[0]) * len(plan.rows) if plan.rows else math.prod(plan.size)


def _monsters(plan: FloorPlan) -> int:
    drawn = "".join(plan.rows or ())
    return sum(map(drawn.count, terrain.DIGITS)) + sum(
        len(each.pack.members) for each in plan.packs
    )


def _route_search(plan: FloorPlan) -> int:
    """On open ground, the search for a stop covers a diamond that reaches it."""
    legs = (leg for each in plan.packs for leg in pairwise((each.pack.at, *each.pack.route)))
    walks = (abs(start[0] - end[0]) + abs(start[1] - end[1]) for start, end in legs)
    return sum(min(_squares(plan), 2 * walk**2) for walk in walks)
