"""Names what keeps a monster from its quarry."""

import math
from itertools import product

from delvewright.core import terrain
from delvewright.core.space import Point, centre, is_clear, square_at, toward
from delvewright.sim.state.creature import Monster

_PROBE = 0.5  # Metres ahead of its body.


def obstacle_before(monster: Monster, goal: Point) -> str:
    """Return the square that stops its next step toward a point, in words, or "" if none does."""
    x, y = toward(monster.at, goal, monster.stride + _PROBE)
    left, top = square_at(x - monster.radius, y - monster.radius)
    right, bottom = square_at(x + monster.radius, y + monster.radius)
    touched = product(range(left, right + 1), range(top, bottom + 1))
    closed = [square for square in touched if not monster.ground.is_open(square)]
    if not closed:
        return ""
    ahead = toward(monster.at, goal, monster.radius + _PROBE)
    square = min(closed, key=lambda square: math.dist(centre(square), ahead))
    where = "at {},{}".format(*square)
    glyph = monster.level.floor.glyph_at(square)
    if monster.size > 1 and is_clear(monster.ground, monster.at, goal):
        return f"a gap too narrow for it {where}"
    if glyph == terrain.OUTSIDE:
        return "the edge of the map"
    return f"the {terrain.NAMES[glyph]} {where}"
