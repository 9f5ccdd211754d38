"""Stocks a generated floor: factions, then packs, then roles (rules S1 to S5).

Each room rolls its own dice, and roles are rolled last, so tuning one thing moves little else.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from delvewright.core import terrain
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.constants.table import Constants
from delvewright.core.dice import Dice
from delvewright.core.geometry import Square, ahead
from delvewright.core.space import bearing
from delvewright.dungeon.bestiary import Bestiary, Species
from delvewright.dungeon.factions import default_factions
from delvewright.dungeon.floor import (
    GUARD,
    LAIR,
    MAX_LEVEL,
    PATROL,
    Floor,
    Pack,
    Room,
    area_share,
)
from delvewright.dungeon.room_graph import RoomGraph
from delvewright.dungeon.routes import footing, nearest_other_room

_PACK_SIZES = ((2, 3), (3, 4), (4, 2))
"""Members, with weights."""
_KINDS_TO_PICK_FROM = 3


def factions_of(seed: int, constants: Constants) -> tuple[str, ...]:
    """Keyed by the dungeon's seed alone, so that all its floors agree."""
    dice = Dice(seed, "factions")
    factions = default_factions()
    return factions if dice.chance(constants.twoFactionRate) else (dice.pick(factions),)


def stock(floor: Floor, constants: Constants, bestiary: Bestiary) -> Floor:
    floor = _with_known_members(floor, bestiary)
    floor = _with_territories(floor, factions_of(floor.seed, constants))
    return replace(floor, packs=tuple(_Stocker(floor, constants, bestiary).packs()))


def _with_known_members(floor: Floor, bestiary: Bestiary) -> Floor:
    """A vault's packs were written with no bestiary in mind."""
    packs = []
    warnings = []
    for pack in floor.packs:
        if unknown := [name for name in pack.members if name not in bestiary]:
            cause = f"no monster is called {unknown[0]!r}"
        elif not footing(floor, pack.at, bestiary.biggest(pack.members)):
            cause = "it needs an open 2x2 block"
        else:
            packs.append(replace(pack, members=tuple(bestiary[each].name for each in pack.members)))
            continue
        vault = next(vault for vault in floor.vaults if vault.rect.holds(pack.at))
        warnings.append(f"vault {vault.name}: a pack is left out, since {cause}")
    return replace(floor, packs=tuple(packs)).with_warnings(warnings)


def spawned_packs(floor: Floor, bestiary: Bestiary, role: str | None) -> Iterator[Pack]:
    """A pack of one for each digit that the floor's map or vaults had."""
    for number, (at, levels) in enumerate(floor.spawns):
        room = floor.room_at(at)
        faction = room.faction if room else None
        fitting = [each for each in bestiary if footing(floor, at, each.size)]
        if candidates := _near_level(fitting, faction, floor.depth + levels):
            species = Dice(floor.seed, floor.number, "spawn", number).pick(candidates)
            mouths = [mouth.middle for mouth in room.mouths] if room else []
            door = min(mouths, key=lambda m: abs(m[0] - at[0]) + abs(m[1] - at[1]), default=at)
            facing = bearing(door[0] - at[0], door[1] - at[1])
            yield Pack((species.name,), at, facing, role, faction)


def _near_level(species: Sequence[Species], faction: str | None, level: int) -> list[Species]:
    """Those of the faction that suit a level best. Too weak suits better than too strong."""
    level = min(level, MAX_LEVEL)
    own = [each for each in species if faction is None or each.faction in (None, faction)]
    walkers = [each for each in own or species if each.mind == "chase"] or own or species
    ranked = sorted(walkers, key=lambda each: max(2 * (each.level - level), level - each.level))
    return ranked[:_KINDS_TO_PICK_FROM]


def _with_territories(floor: Floor, factions: tuple[str, ...]) -> Floor:
    owners = dict.fromkeys((room.id for room in floor.rooms), factions[0])
    reached = [room for room in floor.rooms if room.depth is not None]
    if len(factions) > 1 and reached:
        deepest = max(reached, key=lambda room: room.depth or 0)
        from_deepest = _walks(floor, deepest, reached)
        from_farthest = _walks(floor, max(reached, key=lambda r: from_deepest[r.id]), reached)
        deep, far = Dice(floor.seed, floor.number, "territory").shuffled(factions)
        owners |= {
            id_: deep if walk <= from_farthest[id_] else far for id_, walk in from_deepest.items()
        }
    rooms = tuple(replace(room, faction=owners[room.id]) for room in floor.rooms)
    return replace(floor, rooms=rooms, factions=factions)


def _walks(floor: Floor, origin: Room, rooms: Sequence[Room]) -> dict[int, int]:
    """By room id: the walk from the origin to its middle, or to a vault's nearest mouth."""

    def anchors(room: Room) -> list[Square]:
        return [mouth.middle for mouth in room.mouths] if "vault" in room.kinds else [room.middle]

    walk = floor.passable.distances(anchors(origin))
    return {room.id: min(walk[floor.passable.index(at)] for at in anchors(room)) for room in rooms}


class _Stocker:
    def __init__(self, floor: Floor, constants: Constants, bestiary: Bestiary) -> None:
        self.floor, self.constants, self.bestiary = floor, constants, bestiary
        self.halls = RoomGraph(floor)
        self.of_vaults = [*floor.packs, *spawned_packs(floor, bestiary, GUARD)]
        habitable = [room for room in floor.rooms if room.mouths and room.squares]
        self.den = next(
            (room for kind in (LAIR, "boss", "goal") for room in habitable if kind in room.kinds),
            None,
        )
        self.in_den = [each for each in self.of_vaults if self.den and each.at in self.den.squares]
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
            rosters = [self._roster(room, place) for place in range(counts.get(room.id, 0))]
            sleeper = None
            if room is self.den:
                sleeper = max(range(len(rosters)), key=lambda place: self._might(rosters[place]))
            taken: list[Square] = []
            for place, members in enumerate(rosters):
                at, facing = self._post(room, place, members, taken, asleep=place == sleeper)
                taken.append(at)
                pack = Pack(members, at, facing, LAIR, room.faction)
                yield pack if place == sleeper else self._with_role(pack, room, place)

    def _counts(self) -> dict[int, int]:
        """How many packs each room gets, by id."""
        floor, second_rate = self.floor, self.constants.secondPackRate
        share = area_share(floor.width, floor.height)
        whole, part = divmod(self.constants.packsPerFloor * share, 1)
        wanted = int(whole) + Dice(floor.seed, floor.number, "packs").chance(part)
        order = sorted(
            self.rooms, key=lambda r: (r is not self.den, Dice(r.identity, "turn").bits())
        )
        first: list[int] = []
        spare: list[int] = []
        for room in order:
            first.append(room.id)
            shared = Dice(room.identity, "second pack").chance(second_rate)
            (first if shared else spare).append(room.id)
        counts: dict[int, int] = {}
        # Only when every room has a pack do the rooms that rolled no second one get it after all.
        for id_ in islice(
            first + (spare if second_rate else []), max(wanted, self.den in self.rooms)
        ):
            counts[id_] = counts.get(id_, 0) + 1
        return counts

    def _roster(self, room: Room, place: int) -> tuple[str, ...]:
        dice = Dice(room.identity, "members", place)
        level = self.floor.depth + (2 if room is self.den else 0)
        candidates = _near_level(list(self.bestiary), room.faction, level)
        members = [dice.pick(candidates) for _ in range(dice.weighted(_PACK_SIZES))]
        return tuple(each.name for each in sorted(members, key=lambda each: -each.might))

    def _might(self, members: Sequence[str]) -> float:
        return sum(self.bestiary[name].might for name in members)

    def _post(
        self, room: Room, place: int, members: Sequence[str], taken: Sequence[Square], asleep: bool
    ) -> tuple[Square, float]:
        """Every waking pack stands by a way in, so that its role can change without moving it."""
        ways_in = Dice(room.identity, "posts").shuffled(m for m in room.mouths if m.is_way_in)
        mouth = ways_in[place % len(ways_in)]
        wanted = room.middle if asleep else ahead(mouth.middle, mouth.outward, -1)
        size = self.bestiary.biggest(members)
        by_distance = sorted(
            room.squares, key=lambda at: (abs(at[0] - wanted[0]) + abs(at[1] - wanted[1]), at)
        )

        def is_free(square: Square) -> bool:
            return self.floor.glyph_at(square) == terrain.FLOOR and square not in taken

        first_free = next(filter(is_free, by_distance), None)
        spots = filter(is_free, by_distance) if first_free else by_distance
        fitting = (square for square in spots if footing(self.floor, square, size))
        at = next(fitting, first_free or by_distance[0])
        return at, bearing(mouth.middle[0] - at[0], mouth.middle[1] - at[1])

    def _with_role(self, pack: Pack, room: Room, place: int) -> Pack:
        constants = self.constants
        wanders = room.exits >= 2 and Dice(room.identity, "role").chance(constants.patrolRate)
        if (
            (place == 1 or wanders)
            and not {"goal", "locked"} & set(room.kinds)
            and not self.halls.has_choke_near(room, constants.chokeRange, constants.minCorrWidth)
        ):
            size = self.bestiary.biggest(pack.members)
            if destination := nearest_other_room(self.floor, pack.at, size):
                return replace(pack, role=PATROL, route=(destination,))
        return replace(pack, role=GUARD)
