"""Turns narrow dead ends into rock. Without it a floor is a thin-walled maze."""

import re
from collections import deque

from delvewright.core import terrain
from delvewright.core.constants.table import Constants
from delvewright.dungeon.layouts.site import HALL, PLAIN_WALL, Site


def backfill(site: Site, constants: Constants) -> None:
    uses, width = site.uses, site.width
    corners = deque(_corners(uses, width))
    while corners:
        at = corners.popleft()
        if uses[at] != HALL:
            continue
        run = _dead_end(uses, at, 1, width, constants) or _dead_end(uses, at, width, 1, constants)
        for filled in run:
            site.put((filled % width, filled // width), terrain.WALL, PLAIN_WALL)
            corners += (filled - width, filled + 1, filled + width, filled - 1)
        if run:
            site.tell("Backfill turns the end of a blind alley into rock")


def _corners(uses: bytearray, width: int) -> list[int]:
    """Hall squares with a wall to one side, and one above or below. A byte is a square."""
    hall, wall = (
        int.from_bytes(uses.translate(bytes(code == use for code in range(256))), "little")
        for use in (HALL, PLAIN_WALL)
    )
    found = hall & (wall << 8 | wall >> 8) & (wall << 8 * width | wall >> 8 * width)
    return [each.start() for each in re.finditer(b"\x01", found.to_bytes(len(uses), "little"))]


def _dead_end(uses: bytearray, at: int, along: int, across: int, constants: Constants) -> range:
    """The run of hall squares through `at`, if it can be filled. Steps are in flat indices."""
    longest = constants.backfillWidth
    first = last = at
    while uses[first - along] == HALL and last - first < longest * along:
        first -= along
    while uses[last + along] == HALL and last - first < longest * along:
        last += along
    run = range(first, last + along, along)
    if len(run) > longest or not uses[first - along] == uses[last + along] == PLAIN_WALL:
        return range(0)
    for back in (across, -across):
        if all(uses[square + back] == PLAIN_WALL for square in run) and all(
            uses[square - back * depth] == HALL
            for depth in range(1, constants.minCorrWidth + 1)
            for square in run
        ):
            return run
    return range(0)
