"""Works out how much light falls on a square.

Each room has a torch in its middle, and stairs and lava shine too. Lights add in red, green and
blue, fade with distance, and stop at whatever stops sight. A grassy floor has daylight.
"""

import math
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.geometry import Rect, Square
from delvewright.core.grid import Mask
from delvewright.core.space import centre, is_clear
from delvewright.dungeon.floor import Floor

Light = tuple[float, float, float]
"""What a surface's red, green and blue are multiplied by."""

EVEN: Light = (1, 1, 1)
_AMBIENT = (0.62, 0.64, 0.76)
_OPEN_AIR = (1.35, 1.35, 1.15)
_TORCH = (0.95, 0.76, 0.42)
_DAYLIGHT = (0.4, 0.55, 0.7)
_LAVA_GLOW = (0.3, 0.08, 0.0)
_WIDEST = 10  # Squares.
_STEPS = 10
"""Light comes in so many steps, so that a row is a few runs of one style, and quick to draw."""


class _Source(NamedTuple):
    at: Square
    colour: Light
    radius: float


class Lighting:
    def __init__(self, floor: Floor, clear: Mask) -> None:
        self._floor = floor
        self._clear = clear
        grass = sum(row.count(terrain.GRASS) for row in floor.rows)
        is_outdoors = 2 * grass > floor.passable.open.count(1)
        self._ambient = _OPEN_AIR if is_outdoors else _AMBIENT
        self._has_lava = terrain.LAVA in floor.scenery.values() or bool(floor.find(terrain.LAVA))
        self._near: defaultdict[Square, list[_Source]] = defaultdict(list)
        """The sources that may reach each block of squares."""
        for room in floor.rooms:
            radius = min(_WIDEST, 2 + 0.8 * math.sqrt(len(room.squares)))
            self._add(_Source(room.middle, _TORCH, radius))
        for glyph in (terrain.UP_STAIRS, terrain.DOWN_STAIRS):
            if stairs := floor.find(glyph):
                self._add(_Source(stairs, _DAYLIGHT, 3))
        self.at = cache(self._at)

    def _add(self, source: _Source) -> None:
        column, row = source.at
        for block in Rect(column // _WIDEST, row // _WIDEST, 1, 1).grown(1).squares():
            self._near[block].append(source)

    def _at(self, square: Square) -> Light:
        """Return the light on a square. A solid one has that of its brightest open neighbour."""
        if not self._clear.is_open(square):
            around = filter(self._clear.is_open, Rect(*square, 1, 1).grown(1).squares())
            return max(map(self.at, around), key=sum, default=self._ambient)
        lights = [self._ambient]
        for at, colour, radius in self._near.get((square[0] // _WIDEST, square[1] // _WIDEST), ()):
            share = round(_STEPS * (1 - math.dist(at, square) / radius)) / _STEPS
            is_inside = not self._clear.is_open(at)  # A room's middle may be a column.
            if share > 0 and (is_inside or is_clear(self._clear, centre(at), centre(square))):
                lights.append((colour[0] * share, colour[1] * share, colour[2] * share))
        if self._has_lava:
            glyphs = list(map(self._floor.look_at, Rect(*square, 1, 1).grown(2).squares()))
            lights += [_LAVA_GLOW] * min(4, glyphs.count(terrain.LAVA))
        red, green, blue = map(sum, zip(*lights, strict=True))
        return red, green, blue


@cache
def lit(colour: str, light: Light) -> str:
    """Return a surface's colour under a light."""
    shares = zip(bytes.fromhex(colour[1:]), light, strict=True)
    return "#" + bytes(min(255, round(part * share)) for part, share in shares).hex()
