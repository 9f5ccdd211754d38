"""Sends patrols into the rival's ground, so that feuds happen by themselves (rule N4).

Monsters open no doors, and on three default floors in ten doors part all the rivals. So the pack
nearest the border may have set out already: it starts on its way, past the last door.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

from delvewright.core.constants.table import Constants
from delvewright.core.dice import Dice
from delvewright.core.geometry import Square
from delvewright.core.grid import UNREACHED, Mask
from delvewright.core.space import bearing
from delvewright.dungeon.floor import LAIR, PATROL, Floor, Pack
from delvewright.dungeon.routes import footing
from delvewright.dungeon.sheet.model import Sheet

_LONGEST_RAID = 200
"""Squares. On a huge floor, only the patrols near the border raid."""
_SHORTEST_APPROACH = 8
"""Squares. A pack that has set out starts no nearer to its prey."""


def with_raids(floor: Floor, constants: Constants, sheet: Sheet, written: int) -> Floor:
    """Turn patrols into raids. The first packs are `written` in the sheet."""
    planner = _RaidPlanner(floor, sheet)
    packs = list(floor.packs)
    for index, pack in enumerate(packs):
        if pack.raids and not pack.route and (walk := planner.walk_to(pack.raids, pack)):
            packs[index] = replace(pack, route=(walk[-1],))
    are_rivals = len(floor.factions) == 2 and frozenset(floor.factions) not in sheet.friends
    if constants.raidRate and are_rivals:
        for index, raid in _possible_raids(floor, planner, constants.raidRange, written).items():
            if Dice(floor.seed, floor.number, "raid", *packs[index].at).chance(constants.raidRate):
                packs[index] = raid
    return replace(floor, packs=tuple(packs))


def _possible_raids(
    floor: Floor, planner: "_RaidPlanner", raid_range: int, written: int
) -> dict[int, Pack]:
    """Return by index each pack that would raid, as it would be then."""
    rival_of = dict(zip(floor.factions, reversed(floor.factions), strict=True))
    raids = {}
    is_any_near = False
    stocked = {}
    for index, pack in enumerate(floor.packs):
        if pack.faction not in rival_of or pack.role == LAIR:
            continue
        rival = rival_of[pack.faction]
        is_authored = index < written or floor.is_authored(pack.at)
        if not is_authored:
            stocked[index] = replace(pack, raids=rival)
        is_free_patrol = pack.role == PATROL and not (is_authored and pack.route)
        if is_free_patrol and (walk := planner.walk_to(rival, pack)):
            raids[index] = replace(pack, route=(walk[-1],), raids=rival)
            is_any_near |= len(walk) <= raid_range
    if not is_any_near:
        raids.update(_nearest_raid(floor, planner, raid_range, stocked))
    return raids


def _nearest_raid(
    floor: Floor, planner: "_RaidPlanner", raid_range: int, packs: Mapping[int, Pack]
) -> Iterator[tuple[int, Pack]]:
    """Yield the pack nearest the border, placed within range of its prey, if any can be."""
    by_nearness = sorted(packs, key=lambda index: planner.distance_past_doors(packs[index]))
    for index in by_nearness:
        pack = packs[index]
        if walk := planner.last_stretch(pack, raid_range):
            if walk[0] != pack.at:
                facing = bearing(walk[1][0] - walk[0][0], walk[1][1] - walk[0][1])
                room = floor.room_at(walk[0])
                pack = replace(pack, at=walk[0], facing=facing, room=room.id if room else None)
            yield index, replace(pack, role=PATROL, route=(walk[-1],))
            return


class _Prey:
    """Knows how far each square is from one faction's packs, for bodies of one size."""

    def __init__(self, floor: Floor, faction: str | None, size: int) -> None:
        self._floor = floor
        self._size = size
        self._packs = [pack for pack in floor.packs if pack.faction == faction]
        self._ground = floor.doorless(size)
        self._pack_at = {footing(floor, pack.at, size): pack.at for pack in self._packs}
        self._distances = self._ground.distances(filter(None, self._pack_at))

    def distance(self, square: Square) -> int:
        block = footing(self._floor, square, self._size)
        return self._distances[self._ground.index(block)] if block else UNREACHED

    def walk_from(self, square: Square) -> list[Square] | None:
        """Return the walk to the nearest pack, if one is near enough with no door on the way."""
        block = footing(self._floor, square, self._size)
        if not (block and 0 < self.distance(square) <= _LONGEST_RAID):
            return None
        blocks = list(_downhill(self._ground, self._distances, block))
        return [square, *blocks[1:-1], self._pack_at[blocks[-1]]]

    @cached_property
    def distances_past_doors(self) -> list[int]:
        """Measure the walks, doors or not, to those packs whose rooms lie open."""
        rooms = ((pack.at, self._floor.room_at(pack.at)) for pack in self._packs)
        return self._floor.passable.distances(at for at, room in rooms if not room or room.exits)


def _downhill(ground: Mask, distances: list[int], start: Square) -> Iterator[Square]:
    """Yield a shortest walk from a square to where the distance is 0."""
    index = ground.index(start)
    yield start
    for left in reversed(range(distances[index])):
        index = next(index + move for move in ground.moves if distances[index + move] == left)
        yield ground.square(index)


class _RaidPlanner:
    def __init__(self, floor: Floor, sheet: Sheet) -> None:
        self._floor = floor
        self._bestiary = sheet.bestiary
        self._prey: dict[tuple[str | None, int], _Prey] = {}

    def _prey_of(self, pack: Pack, rival: str | None) -> _Prey | None:
        """Return None for a pack that cannot march."""
        walkers = [name for name in pack.members if self._bestiary[name].mind == "chase"]
        if not walkers or not all(self._bestiary[name].pace for name in walkers):
            return None
        size = self._bestiary.biggest(walkers)
        if (rival, size) not in self._prey:
            self._prey[rival, size] = _Prey(self._floor, rival, size)
        return self._prey[rival, size]

    def walk_to(self, rival: str, pack: Pack) -> list[Square] | None:
        prey = self._prey_of(pack, rival)
        return prey.walk_from(pack.at) if prey else None

    def distance_past_doors(self, pack: Pack) -> int:
        prey = self._prey_of(pack, pack.raids)
        return prey.distances_past_doors[self._floor.passable.index(pack.at)] if prey else UNREACHED

    def last_stretch(self, pack: Pack, longest: int) -> list[Square] | None:
        """Return the end of a pack's walk to its prey: past the last door, and not too long."""
        if not (prey := self._prey_of(pack, pack.raids)):
            return None
        if 0 < prey.distance(pack.at) <= longest:
            return prey.walk_from(pack.at)
        for square in _downhill(self._floor.passable, prey.distances_past_doors, pack.at):
            room = self._floor.room_at(square)
            is_spared = room and room.is_spared
            if not is_spared and _SHORTEST_APPROACH <= prey.distance(square) <= longest:
                return prey.walk_from(square)
        return None
