"""Cuts any map into chambers with mouths, whether or not it has doors.

Doors, arches and ledges part chambers, and so do narrow places, which a watershed finds:

1. A square's clearance is its distance from the nearest obstacle. Ground that no open 3x3 covers
   is a passage, and belongs to no chamber.
2. A chamber starts at each peak of clearance. All grow downhill together, and so meet at narrows.
3. One that is too large to guard, such as an open field, is cut into several.
4. Two that meet along a wide front, or of which one is tiny, become one.
5. A nook that opens on only one chamber joins it.

Squares are a mask's flat indices throughout, and a chamber is known by a label above 0.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count
from math import isqrt
from operator import ne
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.disjoint_sets import DisjointSets
from delvewright.core.geometry import HEADINGS, Square
from delvewright.core.grid import Mask
from delvewright.dungeon.floor import Mouth

CHAMBER = "chamber"
"""The kind of a room that was found in this way."""

_INSIDE = terrain.OPEN.replace(terrain.ARCH, "")
_MOST_CLEARANCE = 6
_TINY = 24
_MOST_MERGED = 320
_MOST_UNCUT = 500
_CUT_SIDE = 16
_LARGEST_NOOK = 8

Members = dict[int, list[int]]
"""The squares of each chamber, by its label."""


class Chamber(NamedTuple):
    squares: list[Square]
    """They include any lone column or tree that stands in it."""
    mouths: tuple[Mouth, ...]
    """One with no door is an arch, even where the map shows plain ground."""


def find_chambers(rows: Sequence[str], without: Iterable[Square] = ()) -> list[Chamber]:
    """Return a map's chambers in reading order. None of them holds a square of `without`."""
    walkable = Mask(rows, _INSIDE).closed(without)
    gaps = Mask(rows, terrain.GAPS)
    ground = walkable | (walkable.crowded(8) - gaps)  # A lone column makes no narrow place.
    clearance = _clearance(ground)
    labels = [0] * len(clearance)
    _grow_from_peaks(bytearray(clearance), labels, ground.moves)
    raise_if_cancelled()
    members: Members = defaultdict(list)
    for index in compress(range(len(labels)), labels):
        members[labels[index]].append(index)
    _cut_large(members, labels, ground)
    _merge(members, labels, ground.stride)
    _add_nooks(members, labels, ground - ground.like(bytes(map(bool, clearance))))
    raise_if_cancelled()
    return [
        Chamber(ground.squares(indices), tuple(_mouths(indices, gaps, rows)))
        for indices in sorted(members.values(), key=min)
    ]


def _clearance(ground: Mask) -> bytes:
    """Return each square's distance from an obstacle, up to a limit, or 0 if it is a passage."""
    inner = ground.crowded(9)
    total = int(inner.crowded(1))
    for _ in range(1, _MOST_CLEARANCE):
        total += int(inner)
        inner = inner.crowded(9)
    return total.to_bytes(len(ground.open), "little")


def _grow_from_peaks(unclaimed: bytearray, labels: list[int], moves: Sequence[int]) -> None:
    """Label each square that has clearance. A square's byte in `unclaimed` is 0 once it has one."""
    waiting: list[list[int]] = [[] for _ in range(_MOST_CLEARANCE + 1)]
    for level in range(_MOST_CLEARANCE, 0, -1):
        peak = 0
        while True:
            for index in waiting[level]:
                for move in moves:
                    if clearance := unclaimed[beside := index + move]:
                        unclaimed[beside] = 0
                        labels[beside] = labels[index]
                        waiting[clearance].append(beside)
            peak = unclaimed.find(level, peak)
            if peak < 0:
                break
            unclaimed[peak] = 0
            labels[peak] = peak
            waiting[level] = [peak]


def _cut_large(members: Members, labels: list[int], ground: Mask) -> None:
    """Share out each large chamber among the middles of the plots that it lies on."""
    for label in [label for label, indices in members.items() if len(indices) > _MOST_UNCUT]:
        indices = members.pop(label)
        plots = defaultdict(list)
        for index in indices:
            row, column = divmod(index, ground.stride)
            plots[row // _CUT_SIDE, column // _CUT_SIDE].append(index)
        claimed = [_central(plot, ground.stride) for plot in plots.values()]
        unclaimed = set(indices).difference(claimed)
        for middle in claimed:
            labels[middle] = middle
        moves = ground.moves
        for index in claimed:
            members[labels[index]].append(index)
            for move in moves:
                if (beside := index + move) in unclaimed:
                    unclaimed.remove(beside)
                    labels[beside] = labels[index]
                    claimed.append(beside)


def _central(indices: Sequence[int], stride: int) -> int:
    """Return the middle square of the middle row of some squares in reading order."""
    row = indices[len(indices) // 2] // stride
    in_row = [index for index in indices if index // stride == row]
    return in_row[len(in_row) // 2]


def _merge(members: Members, labels: list[int], stride: int) -> None:
    """Join chambers whose shared front is no narrow place, widest first."""
    fronts: Counter[tuple[int, int]] = Counter()
    for move in (1, stride):
        for index in compress(count(), map(ne, labels, labels[move:])):
            if (one := labels[index]) and (other := labels[index + move]):
                fronts[min(one, other), max(one, other)] += 1
    merged = DisjointSets()
    for (one, other), length in fronts.most_common():
        small, large = sorted(map(merged.find, (one, other)), key=lambda label: len(members[label]))
        size = len(members[small])
        is_wide = length >= isqrt(size) and size + len(members[large]) <= _MOST_MERGED
        if (is_wide or size < _TINY) and merged.unite(small, large):
            for index in members[small]:
                labels[index] = large
            members[large] += members.pop(small)


def _add_nooks(members: Members, labels: list[int], passages: Mask) -> None:
    moves = passages.moves
    for area in passages.areas():
        if len(area) <= _LARGEST_NOOK:
            touched = {labels[index + move] for index in area for move in moves} - {0}
            if len(touched) == 1:
                members[touched.pop()] += area


def _mouths(indices: Sequence[int], gaps: Mask, rows: Sequence[str]) -> Iterator[Mouth]:
    """Yield each unbroken stretch of one kind of gap beside a chamber. It need not be straight."""
    own = set(indices)
    moves = gaps.moves
    is_gap = gaps.open
    kinds = {}
    beside = [at for move in moves for index in indices if (at := index + move) not in own]
    for index in filter(is_gap.__getitem__, beside):
        column, row = gaps.square(index)
        kinds[index] = terrain.ARCH if rows[row][column] in terrain.OPEN else rows[row][column]
    around = (*moves, *(down + across for down in moves[::2] for across in moves[1::2]))
    for first in sorted(kinds):
        if not (glyph := kinds.pop(first, None)):
            continue
        stretch = [first]
        for index in stretch:
            for move in around:
                if kinds.get(index + move) == glyph:
                    del kinds[index + move]
                    stretch.append(index + move)
        crossings = [sum(index - move in own for index in stretch) for move in moves]
        outward = HEADINGS[crossings.index(max(crossings))]
        squares = map(gaps.square, sorted(stretch))
        yield Mouth(glyph, tuple(squares if outward[0] else sorted(squares)), outward)
