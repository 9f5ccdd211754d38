"""Plans the tunnels that join a floor's separate parts.

All parts flood into the rock together. Where two floods first meet lies the shortest tunnel between
those two parts, and the shortest of those tunnels that join everything are the needed ones.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.dice import key
from delvewright.core.disjoint_sets import DisjointSets
from delvewright.core.grid import Mask


class Tunnel(NamedTuple):
    indices: list[int]
    """The squares to dig, from one end to the other."""
    is_needed: bool
    """If not, shorter tunnels already join its ends, so it would make a loop."""


def plan_tunnels(parts: Sequence[Sequence[int]], diggable: Mask) -> Iterator[Tunnel]:
    """Yield a tunnel between each two neighbouring parts, shortest first, until all are joined.

    A part is a list of the mask's indices. One that no digging can reach gets no tunnel.
    """
    moves = diggable.moves
    owners = [0] * len(diggable.open)
    steps = [0] * len(owners)
    ring: list[int] = []
    for owner, part in enumerate(parts, 1):
        ring += part
        for index in part:
            owners[index] = owner
    ring = list(filter(diggable.crowded(1).open.__getitem__, ring))
    joined = DisjointSets()
    met: set[tuple[int, int]] = set()
    needed = len(parts) - 1
    while ring and needed > 0:
        raise_if_cancelled()
        next_ring = []
        for index in ring:
            owner = owners[index]
            for move in moves:
                other = owners[beside := index + move]
                if not other:
                    if diggable.open[beside]:
                        owners[beside] = owner
                        steps[beside] = steps[index] + 1
                        next_ring.append(beside)
                elif other != owner and (owner, other) not in met:
                    met |= {(owner, other), (other, owner)}
                    one, two = (_way_back(end, owners, steps, moves) for end in (index, beside))
                    is_needed = joined.unite(owner, other)
                    needed -= is_needed
                    yield Tunnel(one[::-1] + two, is_needed)
        ring = next_ring


def _way_back(index: int, owners: list[int], steps: list[int], moves: Sequence[int]) -> list[int]:
    """Return a shortest way from a square of rock to its part, with bends where it has a choice."""
    way = []
    while steps[index]:
        way.append(index)
        own = (index + move for move in moves if owners[index + move] == owners[index])
        nearer = [beside for beside in own if steps[beside] < steps[index]]
        index = min(nearer, key=key)
    return way


def dug(glyph: str) -> str:
    """Return what a tunnel makes of a square: a ford of deep water, and floor of any other bar."""
    if glyph in terrain.PASSABLE:
        return glyph
    return terrain.SHALLOWS if glyph == terrain.WATER else terrain.FLOOR
