"""Refuses a floor or a dungeon that is too large, from its plans, before any slow work."""

import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from delvewright.core import limits, terrain
from delvewright.core.errors import InputError
from delvewright.dungeon.floor import MAX_SIZE, MIN_SIZE
from delvewright.dungeon.sheet.model import FloorPlan


def check_size(width: int, height: int) -> None:
    if not (MIN_SIZE[0] <= width <= MAX_SIZE[0] and MIN_SIZE[1] <= height <= MAX_SIZE[1]):
        allowed = "{}x{} to {}x{}".format(*MIN_SIZE, *MAX_SIZE)
        raise InputError(f"a generated floor's size is {allowed}, not {width}x{height}")


def parse_size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7]\s*(\d{1,9})\s*", text)):
        raise InputError("expected a width and a height, such as 80x50")
    check_size(int(match[1]), int(match[2]))
    return int(match[1]), int(match[2])


def check_floors(plans: Sequence[FloorPlan], path: Path | None) -> None:
    limits.DUNGEON_SQUARES.check(sum(plan.squares for plan in plans), path)
    limits.MONSTERS.check(sum(map(_monsters, plans)), path)
    for plan in plans:
        advice = "use fewer stops, or nearer ones"
        limits.ROUTE_SEARCH.check(_route_search(plan), path, plan.place.line, advice)


def _monsters(plan: FloorPlan) -> int:
    drawn = "".join(plan.rows or ())
    members = sum(len(written.pack.members) for written in plan.packs)
    return members + sum(map(drawn.count, terrain.DIGITS))


def _route_search(plan: FloorPlan) -> int:
    """Estimate the squares searched: on open ground, a diamond that reaches each stop."""
    packs = (written.pack for written in plan.packs)
    legs = (leg for pack in packs for leg in pairwise((pack.at, *pack.route)))
    walks = (abs(start[0] - end[0]) + abs(start[1] - end[1]) for start, end in legs)
    return sum(min(plan.squares, 2 * walk**2) for walk in walks)
