"""Chooses which rooms to join, and digs the corridors between them."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import pairwise, product
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.dice import Dice
from delvewright.core.disjoint_sets import DisjointSets
from delvewright.core.geometry import HEADINGS, Heading, Square, ahead, opposite
from delvewright.dungeon.layouts.rooms.lattice import Lattice
from delvewright.dungeon.layouts.rooms.placing import PlacedRoom
from delvewright.dungeon.layouts.site import Site

_NEIGHBOURS = 4
_MOST_SEARCHED = 1500
"""Nodes. A corridor that needs more is left to the tunnels that join any layout's parts."""
# These are the costs of a step from one node to the next.
_DUG = 2
_ROCK = 3
_HARD_ROCK = 24
_TURN = 4


class Link(NamedTuple):
    one: PlacedRoom
    other: PlacedRoom
    is_loop: bool


class _Port(NamedTuple):
    """A way into a room, from the node outside it."""

    node: int
    squares: list[Square]
    """From beside the node inward. The last is the room's mouth."""


def links_between(site: Site, rooms: Sequence[PlacedRoom]) -> Iterator[Link]:
    """Yield the shortest links that join the rooms, and then those that make loops."""
    joined = DisjointSets()
    loops = []
    for length, first, second in sorted(_near_pairs(site, rooms)):
        one = rooms[first]
        other = rooms[second]
        dice = Dice(one.identity, other.identity)
        if joined.unite(first, second):
            yield Link(one, other, is_loop=False)
        elif length <= site.constants.longestLoop and dice.percent(site.constants.corridorLoopProb):
            loops.append(Link(one, other, is_loop=True))
    yield from loops


def _near_pairs(site: Site, rooms: Sequence[PlacedRoom]) -> set[tuple[float, int, int]]:
    """Return each room with its nearest few, as the distance and their two indices."""
    side = 1.5 * math.sqrt(site.width * site.height / max(1, len(rooms)))
    middles = [room.box.middle for room in rooms]
    buckets = defaultdict(list)
    for index, (column, row) in enumerate(middles):
        buckets[column // side, row // side].append(index)
    pairs: set[tuple[float, int, int]] = set()
    for index, middle in enumerate(middles):
        around = product((-1, 0, 1), repeat=2)
        near = (buckets.get((middle[0] // side + x, middle[1] // side + y), ()) for x, y in around)
        others = sorted((math.dist(middle, middles[each]), each) for some in near for each in some)
        for length, other in others[1 : 1 + _NEIGHBOURS]:
            pairs.add((length, min(index, other), max(index, other)))
    return pairs


class Digger:
    def __init__(self, site: Site, lattice: Lattice) -> None:
        self._site = site
        self._lattice = lattice
        free = lattice.free
        winding = site.constants.corridorWinding
        hard = round(winding * 1.15)  # Of 256. More would leave no way round the hard rock.
        costs = bytes([_HARD_ROCK] * hard + [_ROCK] * (256 - hard))
        self._costs = bytearray(site.noise("corridors").translate(costs))
        self._turn_cost = max(-1, _TURN * (100 - 2 * winding) // 100)
        if lattice.axis:
            east = ((x, y) for x, y in site.bounds.squares() if x > lattice.axis)
            free = free.closed(east)
        self._free = free
        self._mouths: dict[Square, None] = {}
        self._middles: list[Square] = []

    def dig(self, link: Link) -> None:
        raise_if_cancelled()
        start = self._port(link.one, link.other.box.middle)
        end = self._port(link.other, link.one.box.middle)
        if not (start and end and (nodes := self._route(start.node, end.node))):
            return
        for node in nodes:
            self._costs[node] = _DUG
        halfway = [self._free.square((one + other) // 2) for one, other in pairwise(nodes)]
        squares = [*start.squares, *map(self._free.square, nodes), *halfway, *end.squares]
        self._lattice.put(squares, terrain.FLOOR)
        self._mouths |= dict.fromkeys((start.squares[-1], end.squares[-1]))
        self._middles += halfway[len(halfway) // 2 :][:1] if len(halfway) > 2 else []
        self._site.end_step(
            "A corridor makes a loop" if link.is_loop else "A corridor joins two rooms"
        )

    def hang_doors(self) -> None:
        site = self._site
        for mouth in self._mouths:
            has_door = site.dice("door", *mouth).percent(site.constants.endDoorProb)
            self._lattice.put([mouth], terrain.DOOR if has_door else terrain.ARCH)
        for middle in self._middles:
            if site.dice("door", *middle).percent(site.constants.midDoorProb):
                self._lattice.put([middle], terrain.DOOR)
        site.end_step("Doors and arches are set in")

    def _port(self, room: PlacedRoom, toward: Square) -> _Port | None:
        """Return the way in on the side that best faces a square. Each side has one at most."""
        column, row = room.box.middle

        def facing(side: Heading) -> int:
            return side[0] * (toward[0] - column) + side[1] * (toward[1] - row)

        for side in sorted(HEADINGS, key=facing, reverse=True):
            outside = self._outside(room, side)
            if self._free.is_open(outside):
                squares = [ahead(outside, opposite(side))]
                while (inward := ahead(squares[-1], opposite(side))) not in room.squares:
                    squares.append(inward)
                return _Port(self._free.index(outside), squares)
        return None

    def _outside(self, room: PlacedRoom, side: Heading) -> Square:
        """Return the node in front of one side of a room."""
        box = room.box
        core = room.core
        column, row = core.middle
        if room.shape == "rectangular" and not self._lattice.axis:
            dice = Dice(room.identity, "port", *side)
            column = dice.between(core.left, core.right)
            row = dice.between(core.top, core.bottom)
        if side[0]:
            return box.right + 2 if side[0] > 0 else box.left - 2, row | 1
        return column | 1, box.bottom + 2 if side[1] > 0 else box.top - 2

    def _route(self, start: int, goal: int) -> list[int] | None:
        """Return the nodes of a cheap way from one to another, by A*."""
        is_free = self._free.open
        costs = self._costs
        stride = self._free.stride
        moves = self._free.moves
        goal_row, goal_column = divmod(goal, stride)
        came_by: dict[int, int] = {}
        queue = [(0, 0, start, 0)]
        while queue and len(came_by) < _MOST_SEARCHED:
            _, spent, node, last_move = heappop(queue)
            if node in came_by:
                continue
            came_by[node] = last_move
            if node == goal:
                nodes = [goal]
                while move := came_by[nodes[-1]]:
                    nodes.append(nodes[-1] - 2 * move)
                return nodes
            for move in moves:
                if (
                    is_free[node + move]
                    and is_free[beside := node + 2 * move]
                    and beside not in came_by
                ):
                    cost = spent + costs[beside] + (self._turn_cost if move != last_move else 0)
                    row, column = divmod(beside, stride)
                    left = (abs(row - goal_row) + abs(column - goal_column)) * _ROCK // 2
                    heappush(queue, (cost + left, cost, beside, move))
        return None
