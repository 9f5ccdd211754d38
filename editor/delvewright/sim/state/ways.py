"""Finds the short ways round corners that allies and alerted monsters take."""

import math
from functools import lru_cache
from itertools import chain, islice

from delvewright.core.grid import Mask
from delvewright.core.space import (
    SQUARE_METRES,
    Point,
    blocks_over,
    centre,
    smoothed_path,
    square_at,
)
from delvewright.sim.state.bodies import Body

_DETOUR = 8
"""The squares by which the way to a sound may exceed twice the straight line."""

fitting_blocks = lru_cache(maxsize=8)(Mask.blocks)
"""Returns where a body of a size can stand on some ground, by its top left square."""


def way_to(monster: Body, goal: Point) -> list[Point]:
    """Return the points of the shortest walk to a point. It is empty if there is none."""
    is_goal = blocks_over(square_at(*goal), monster.size).__contains__
    blocks = fitting_blocks(monster.ground, monster.size)
    walk = blocks.path(square_at(*monster.at, monster.size), is_goal)
    points = [monster.at, *(centre(block, monster.size) for block in walk or ())]
    return smoothed_path(monster.ground, points, monster.radius)[1:]


def way_to_sound(monster: Body, source: Point) -> list[Point]:
    """Return the way to a point if it is not far round. A simple mind finds none."""
    if monster.is_simple or not monster.stride:
        return []
    blocks = fitting_blocks(monster.ground, monster.size)
    most = int(2 * math.dist(monster.at, source) / SQUARE_METRES) + _DETOUR
    rings = islice(blocks.index_rings([square_at(*monster.at, monster.size)]), most)
    goals = set(map(blocks.index, blocks_over(square_at(*source), monster.size)))
    return [] if goals.isdisjoint(chain.from_iterable(rings)) else way_to(monster, source)
