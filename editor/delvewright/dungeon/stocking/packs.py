"""Stocks a generated floor: factions, then packs, then roles (rules S1 to S5).

Each room rolls its own dice, and roles are rolled last, so tuning one thing moves little else.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from delvewright.core import terrain
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.constants.table import Constants
from delvewright.core.dice import Dice
from delvewright.core.geometry import Square, ahead
from delvewright.core.grid import Mask
from delvewright.core.space import bearing
from delvewright.dungeon.bestiary import Bestiary, Species
from delvewright.dungeon.floor import GUARD, LAIR, MAX_LEVEL, PATROL, Floor, Pack, Room, area_share
from delvewright.dungeon.routes import footing, nearest_other_room
from delvewright.dungeon.sheet.model import Sheet

_PACK_SIZES = ((2, 3), (3, 4), (4, 2))
"""Members, with weights."""
_KINDS_TO_PICK_FROM = 3


def stock(floor: Floor, constants: Constants, sheet: Sheet) -> Floor:
    bestiary = sheet.bestiary
    dice = Dice(floor.seed, "factions")  # The dungeon's seed alone, so that all its floors agree.
    factions = sheet.stocked_factions[:2]
    if not dice.chance(constants.twoFactionRate):
        factions = (dice.pick(factions),)
    floor = _with_territories(_with_known_members(floor, bestiary), factions)
    return replace(floor, packs=tuple(_Stocker(floor, constants, bestiary).packs()))


def _with_known_members(floor: Floor, bestiary: Bestiary) -> Floor:
    """Leave out the vaults' packs that cannot be used: they were written for no one bestiary."""
    packs = []
    warnings = []
    for pack in floor.packs:
        if unknown := [name for name in pack.members if name not in bestiary]:
            cause = f"no monster is called {unknown[0]!r}"
        elif not footing(floor, pack.at, bestiary.biggest(pack.members)):
            cause = "it needs an open 2x2 block"
        else:
            packs.append(replace(pack, members=tuple(bestiary[name].name for name in pack.members)))
            continue
        vault = next(vault for vault in floor.vaults if vault.rect.holds(pack.at))
        warnings.append(f"vault {vault.name}: a pack is left out, since {cause}")
    return replace(floor, packs=tuple(packs)).with_warnings(warnings)


def spawned_packs(floor: Floor, bestiary: Bestiary, role: str | None) -> Iterator[Pack]:
    """Yield a pack of one for each digit that the floor's map or vaults had."""
    for number, (at, levels) in enumerate(floor.spawns):
        room = floor.room_at(at)
        faction = room.faction if room else None
        fitting = [kind for kind in bestiary if footing(floor, at, kind.size)]
        if candidates := _near_level(fitting, faction, floor.depth + levels):
            species = Dice(floor.seed, floor.number, "spawn", number).pick(candidates)
            mouths = [mouth.middle for mouth in room.mouths] if room else []
            door = min(mouths, key=partial(_steps_between, at), default=at)
            yield Pack((species.name,), at, _facing(at, door), role, faction)


def _steps_between(one: Square, other: Square) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def _facing(at: Square, target: Square) -> float:
    return bearing(target[0] - at[0], target[1] - at[1])


def _near_level(species: Sequence[Species], faction: str | None, level: int) -> list[Species]:
    """Return those of a faction that suit a level best. Too weak is better than too strong."""
    level = min(level, MAX_LEVEL)
    own = [kind for kind in species if faction is None or kind.faction in (None, faction)]
    walkers = [kind for kind in own or species if kind.mind == "chase"] or own or species
    ranked = sorted(walkers, key=lambda kind: max(2 * (kind.level - level), level - kind.level))
    return ranked[:_KINDS_TO_PICK_FROM]


def _with_territories(floor: Floor, factions: tuple[str, ...]) -> Floor:
    owners = dict.fromkeys((room.id for room in floor.rooms), factions[0])
    reached = [room for room in floor.rooms if room.depth is not None]
    if len(factions) > 1 and reached:
        deepest = max(reached, key=lambda room: room.depth or 0)
        from_deepest = _walks(floor, deepest, reached)
        from_farthest = _walks(floor, max(reached, key=lambda r: from_deepest[r.id]), reached)
        deep, far = Dice(floor.seed, floor.number, "territory").shuffled(factions)
        for room in reached:
            owners[room.id] = deep if from_deepest[room.id] <= from_farthest[room.id] else far
    rooms = tuple(replace(room, faction=owners[room.id]) for room in floor.rooms)
    return replace(floor, rooms=rooms, factions=factions)


def _walks(floor: Floor, origin: Room, rooms: Sequence[Room]) -> dict[int, int]:
    """Return by room id the walk from the origin to its middle, or to a vault's nearest mouth."""

    def anchors(room: Room) -> list[Square]:
        return [mouth.middle for mouth in room.mouths] if "vault" in room.kinds else [room.middle]

    walk = floor.passable.distances(anchors(origin))
    return {room.id: min(walk[floor.passable.index(at)] for at in anchors(room)) for room in rooms}


class _Stocker:
    def __init__(self, floor: Floor, constants: Constants, bestiary: Bestiary) -> None:
        self.floor = floor
        self.constants = constants
        self.bestiary = bestiary
        self.halls = halls_of(floor)
        self.of_vaults = [*floor.packs, *spawned_packs(floor, bestiary, GUARD)]
        habitable = [room for room in floor.rooms if room.mouths and room.squares]
        dens = (room for kind in (LAIR, "boss", "goal") for room in habitable if kind in room.kinds)
        self.den = next(dens, None)
        """The room of the floor's lair."""
        self.in_den = [pack for pack in self.of_vaults if self.den and pack.at in self.den.squares]
        self.rooms = [
            room
            for room in habitable
            if not {"start", "vault"} & set(room.kinds) or (room is self.den and not self.in_den)
        ]

    def packs(self) -> Iterator[Pack]:
        yield from self._of_rooms()
        sleeper = None
        if not any(pack.role == LAIR for pack in self.in_den):
            sleeper = max(self.in_den, key=lambda pack: self._might(pack.members), default=None)
        for pack in self.of_vaults:
            yield replace(pack, role=LAIR, route=()) if pack is sleeper else pack

    def _of_rooms(self) -> Iterator[Pack]:
        counts = self._counts()
        for room in self.rooms:
            raise_if_cancelled()
            rosters = [self._roster(room, index) for index in range(counts[room.id])]
            sleeper = None
            if room is self.den:
                sleeper = max(range(len(rosters)), key=lambda index: self._might(rosters[index]))
            taken: list[Square] = []
            for index, members in enumerate(rosters):
                at, facing = self._post(room, index, members, taken, asleep=index == sleeper)
                taken.append(at)
                pack = Pack(members, at, facing, LAIR, room.faction)
                yield pack if index == sleeper else self._with_role(pack, room, index)

    def _counts(self) -> Counter[int]:
        """Return how many packs each room gets, by id."""
        floor = self.floor
        second_rate = self.constants.secondPackRate
        share = area_share(floor.width, floor.height)
        whole, part = divmod(self.constants.packsPerFloor * share, 1)
        wanted = int(whole) + Dice(floor.seed, floor.number, "packs").chance(part)
        order = sorted(self.rooms, key=lambda room: Dice(room.identity, "turn").bits())
        order.sort(key=lambda room: room is not self.den)
        first: list[int] = []
        spare: list[int] = []
        for room in order:
            first.append(room.id)
            shared = Dice(room.identity, "second pack").chance(second_rate)
            (first if shared else spare).append(room.id)
        # Only when every room has a pack do the rooms that rolled no second one get it after all.
        turns = first + spare if second_rate else first
        least = 1 if self.den in self.rooms else 0
        return Counter(turns[: max(wanted, least)])

    def _roster(self, room: Room, index: int) -> tuple[str, ...]:
        dice = Dice(room.identity, "members", index)
        level = self.floor.depth + (2 if room is self.den else 0)
        candidates = _near_level(list(self.bestiary), room.faction, level)
        members = [dice.pick(candidates) for _ in range(dice.weighted(_PACK_SIZES))]
        return tuple(kind.name for kind in sorted(members, key=lambda kind: -kind.might))

    def _might(self, members: Sequence[str]) -> float:
        return sum(self.bestiary[name].might for name in members)

    def _post(
        self, room: Room, index: int, members: Sequence[str], taken: Sequence[Square], asleep: bool
    ) -> tuple[Square, float]:
        """Return where a pack stands and faces: if awake, by a way in, whatever its role.

        So its role can change without moving it.
        """
        ways_in = Dice(room.identity, "posts").shuffled(m for m in room.mouths if m.is_way_in)
        mouth = ways_in[index % len(ways_in)]
        wanted = room.middle if asleep else ahead(mouth.middle, mouth.outward, -1)
        size = self.bestiary.biggest(members)
        nearest = sorted(room.squares, key=lambda at: (_steps_between(at, wanted), at))
        bare = ((x, y) for x, y in nearest if self.floor.rows[y][x] == terrain.FLOOR)
        spots = [at for at in bare if at not in taken] or nearest
        at = next((at for at in spots if footing(self.floor, at, size)), spots[0])
        return at, _facing(at, mouth.middle)

    def _with_role(self, pack: Pack, room: Room, index: int) -> Pack:
        constants = self.constants
        wanders = room.exits >= 2 and Dice(room.identity, "role").chance(constants.patrolRate)
        may_leave = (index == 1 or wanders) and not {"goal", "locked"} & set(room.kinds)
        if may_leave and not _has_choke_near(self.floor, self.halls, room, constants):
            size = self.bestiary.biggest(pack.members)
            if destination := nearest_other_room(self.floor, pack.at, size):
                return replace(pack, role=PATROL, route=(destination,))
        return replace(pack, role=GUARD)


def halls_of(floor: Floor) -> Mask:
    """Return the open squares outside every room, mouth and vault."""
    taken = [square for vault in floor.vaults for square in vault.rect.squares()]
    for room in floor.rooms:
        taken += room.squares
        taken += (square for mouth in room.mouths for square in mouth.squares)
    return floor.passable.closed(taken)


def _has_choke_near(floor: Floor, halls: Mask, room: Room, constants: Constants) -> bool:
    """Return whether a narrow passage lies near a room, which makes its packs guards."""
    narrow = constants.minCorrWidth
    ways_in = [square for mouth in room.mouths if mouth.is_way_in for square in mouth.squares]
    near = chain.from_iterable(islice(halls.index_rings(ways_in), 1, constants.chokeRange + 1))
    return any(_is_choke(floor, at, along, narrow) for at in near for along in (1, halls.stride))


def _is_choke(floor: Floor, index: int, along: int, narrow: int) -> bool:
    """Return whether the open run through a square is at most `narrow`, and ends at no column."""
    span = (narrow + 1) * along
    first = index - along
    last = index + along
    while floor.passable.open[first] and last - first <= span:
        first -= along
    while floor.passable.open[last] and last - first <= span:
        last += along
    ends = (floor.glyph_at(floor.passable.square(end)) for end in (first, last))
    return last - first <= span and terrain.COLUMN not in ends
