"""Stocks a generated floor: factions, then packs, then roles (rules S1 to S5).

Each room rolls its own dice, and roles are rolled last, so tuning one thing moves little else.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice
from typing import NamedTuple

from delvewright.core import terrain
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.constants.table import Constants
from delvewright.core.dice import Dice
from delvewright.core.geometry import Square, ahead
from delvewright.core.grid import Mask
from delvewright.core.space import bearing
from delvewright.dungeon.bestiary import Bestiary, Species, folded
from delvewright.dungeon.chambers import CHAMBER
from delvewright.dungeon.floor import GUARD, LAIR, PATROL, Floor, Pack, Room, area_share
from delvewright.dungeon.layouts.registry import LAYOUTS
from delvewright.dungeon.routes import footing, nearest_other_room
from delvewright.dungeon.sheet.model import Sheet
from delvewright.dungeon.stocking.rosters import Rosters, pick, uniques_due
from delvewright.dungeon.stocking.territories import (
    choose_factions,
    with_room_for_each,
    with_territories,
)

_SHORTEST_PATROL = 8
"""Squares. The next chamber may begin a step away, and a file would have no room to walk there."""
_DEN_LEVELS = 2
"""How much deeper than its floor a lair's room is stocked."""


class _Turn(NamedTuple):
    """A pack that is yet to be rolled."""

    room: Room
    faction: str | None


class _Roster(NamedTuple):
    faction: str | None
    members: tuple[str, ...]


def stock(floor: Floor, constants: Constants, sheet: Sheet, met: Collection[str] = ()) -> Floor:
    """Return a floor with its factions and packs. `met` names the uniques of the floors above."""
    rosters = Rosters(sheet, floor.depth)
    chosen = choose_factions(sheet, constants.twoFactionRate)
    factions = tuple(name for name in chosen if rosters.candidates(name, floor.depth))
    if not factions and (chosen or not rosters.candidates(None, floor.depth)):
        whose = f" of {' or '.join(chosen)}" if chosen else ""
        floor = floor.with_warnings([f"no monster{whose} can be stocked at depth {floor.depth}"])
    floor = with_territories(_with_known_members(floor, sheet.bestiary), factions or chosen[:1])
    floor = _with_vault_packs_fitted(floor, sheet, met)
    floor = with_room_for_each(floor, _rooms_to_stock(floor, None), _den_of(floor))
    return replace(floor, packs=tuple(_Stocker(floor, constants, sheet, met).packs()))


def _with_vault_packs_fitted(floor: Floor, sheet: Sheet, met: Collection[str]) -> Floor:
    """Keep the vaults from bringing a unique again, or a faction that the seed has left out."""
    bestiary = sheet.bestiary
    spellings = {folded(name): name for name in sheet.stocked_factions}
    written = (each.pack for plan in sheet.floors for each in plan.packs)
    seen = {*met, *(name for pack in written for name in pack.members)}
    packs = []
    for pack in floor.packs:
        faction = spellings.get(folded(pack.faction or ""), pack.faction)
        room = floor.room_at(pack.at)
        is_left_out = faction in sheet.stocked_factions and faction not in floor.factions
        if is_left_out and len(spellings) > 2 and room:
            faction = room.faction
            dice = Dice(floor.seed, floor.number, "vault pack", *pack.at)
            kinds = Rosters(sheet, floor.depth).candidates(
                faction, floor.depth, _fits_on(floor, pack.at)
            )
            pack = replace(
                pack, members=tuple(pick(dice, kinds).name for _ in pack.members if kinds)
            )
        members = []
        for name in pack.members:
            if not (bestiary[name].unique and name in seen):
                members.append(name)
            seen.add(name)
        if members:
            packs.append(replace(pack, members=tuple(members), faction=faction))
    return replace(floor, packs=tuple(packs))


def _fits_on(floor: Floor, at: Square) -> Callable[[Species], object]:
    return lambda kind: footing(floor, at, kind.size)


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


def spawned_packs(floor: Floor, sheet: Sheet, role: str | None) -> Iterator[Pack]:
    """Yield a pack of one for each digit that the floor's map or vaults had."""
    rosters = Rosters(sheet, floor.depth)
    for number, (at, levels, name) in enumerate(floor.spawns):
        room = floor.room_at(at)
        faction = room.faction if room else None
        candidates = rosters.candidates(faction, floor.depth + levels, _fits_on(floor, at))
        if name and _fits_on(floor, at)(sheet.bestiary[name]):
            candidates = [sheet.bestiary[name]]
        if candidates:
            species = pick(Dice(floor.seed, floor.number, "spawn", number), candidates)
            mouths = [mouth.middle for mouth in room.mouths] if room else []
            door = min(mouths, key=partial(_steps_between, at), default=at)
            yield Pack((species.name,), at, _facing(at, door), role, faction)


def _steps_between(one: Square, other: Square) -> int:
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def _facing(at: Square, target: Square) -> float:
    return bearing(target[0] - at[0], target[1] - at[1])


def _den_of(floor: Floor) -> Room | None:
    """Return the room of the floor's lair."""
    habitable = sorted(filter(_is_habitable, floor.rooms), key=lambda r: "drawn" not in r.kinds)
    dens = (room for kind in (LAIR, "boss", "goal") for room in habitable if kind in room.kinds)
    return next(dens, None)


def _rooms_to_stock(floor: Floor, empty_den: Room | None) -> list[Room]:
    """Return the rooms that may get packs. One that is spared does only as an empty den."""
    habitable = filter(_is_habitable, floor.rooms)
    return [room for room in habitable if room is empty_den or not room.is_spared]


def _is_habitable(room: Room) -> bool:
    return bool(room.squares) and any(mouth.is_way_in for mouth in room.mouths)


class _Stocker:
    def __init__(
        self, floor: Floor, constants: Constants, sheet: Sheet, met: Collection[str]
    ) -> None:
        self.floor = floor
        self.constants = constants
        self.bestiary = sheet.bestiary
        self.rosters = Rosters(sheet, floor.depth)
        self.written = [each.pack for each in sheet.floors[floor.number - 1].packs]
        self.of_vaults = [*floor.packs, *spawned_packs(floor, sheet, GUARD)]
        self.den = _den_of(floor)
        self.in_den = [pack for pack in self.of_vaults if self.den and pack.at in self.den.squares]
        drawn_den = self.den.squares if self.den and "drawn" in self.den.kinds else ()
        is_den_taken = self.in_den or any(pack.at in drawn_den for pack in self.written)
        self.rooms = _rooms_to_stock(floor, None if is_den_taken else self.den)
        in_vaults = (name for pack in self.of_vaults for name in pack.members)
        self.uniques = uniques_due(sheet, floor.number, {*met, *in_vaults})

    @cached_property
    def halls(self) -> Mask:
        return halls_of(self.floor)

    def packs(self) -> Iterator[Pack]:
        yield from self._of_rooms()
        sleeper = None
        if not any(pack.role == LAIR for pack in self.in_den):
            sleeper = max(self.in_den, key=lambda pack: self._might(pack.members), default=None)
        for pack in self.of_vaults:
            yield replace(pack, role=LAIR, route=()) if pack is sleeper else pack

    def _of_rooms(self) -> Iterator[Pack]:
        rolled = self._rolled(self._with_each_faction(self._turns()))
        for room in self.rooms:
            raise_if_cancelled()
            rosters = rolled[room.id]
            sleeper = None
            if room is self.den and rosters:
                mights = [self._might(roster.members) for roster in rosters]
                sleeper = mights.index(max(mights))
            taken: list[Square] = []
            for index, (faction, members) in enumerate(rosters):
                at, facing = self._post(room, index, members, taken, asleep=index == sleeper)
                taken.append(at)
                pack = Pack(members, at, facing, LAIR, faction)
                yield pack if index == sleeper else self._with_role(pack, room, index)

    def _turns(self) -> list[_Turn]:
        """Return a turn for each pack that the rooms get, the lair's first."""
        floor = self.floor
        second_rate = self.constants.secondPackRate
        share = area_share(floor.width, floor.height)
        whole, part = divmod(self.constants.packsPerFloor * share, 1)
        wanted = int(whole) + Dice(floor.seed, floor.number, "packs").chance(part)
        first: list[Room] = []
        spare: list[Room] = []
        for room in self._rooms_in_turn():
            first.append(room)
            shared = Dice(room.identity, "second pack").chance(second_rate)
            (first if shared else spare).append(room)
        # Only when every room has a pack do the rooms that rolled no second one get it after all.
        rooms = first + spare if second_rate else first
        least = 1 if self.den in self.rooms else 0
        return [_Turn(room, room.faction) for room in rooms[: max(wanted, least)]]

    def _rooms_in_turn(self) -> list[Room]:
        order = sorted(self.rooms, key=lambda room: Dice(room.identity, "turn").bits())
        return sorted(order, key=lambda room: room is not self.den)

    def _with_each_faction(self, turns: list[_Turn]) -> list[_Turn]:
        """Give the last pack to a faction that would otherwise have none (rule N2)."""
        present = [turn.faction for turn in turns]
        present += (pack.faction for pack in (*self.of_vaults, *self.written))
        absent = [name for name in self.floor.factions if name not in present]
        if len(self.floor.factions) < 2 or len(present) < 2 or not absent:
            return turns
        kept = turns if len(turns) == 1 and turns[0].room is self.den else turns[:-1]
        rooms = self._rooms_in_turn()
        own = [room for room in rooms if room.faction == absent[0]] or rooms[-1:]
        return [*kept, *(_Turn(room, absent[0]) for room in own[:1])]

    def _rolled(self, turns: Sequence[_Turn]) -> defaultdict[int, list[_Roster]]:
        """Return by room id the faction and the members of each pack. A unique takes the first."""
        rolled: defaultdict[int, list[_Roster]] = defaultdict(list)
        for room, faction in turns:
            raise_if_cancelled()
            dice = Dice(room.identity, "members", len(rolled[room.id]))
            level = self.floor.depth + (_DEN_LEVELS if room is self.den else 0)
            if leader := next(
                (kind for kind in self.uniques if kind.faction in (None, faction)), None
            ):
                self.uniques.remove(leader)
                members = self.rosters.roll_escort(dice, leader, faction, level)
            else:
                members = self.rosters.roll(dice, faction, level)
            if members:
                rolled[room.id].append(_Roster(faction, members))
        return rolled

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
        # One chamber may open straight on the next, where a rival could stand a step away.
        beyond = self.floor.room_at(mouth.middle) or room
        stands_back = asleep or beyond.faction != room.faction
        wanted = room.middle if stands_back else ahead(mouth.middle, mouth.outward, -1)
        size = self.bestiary.biggest(members)
        at = self._nearest_spot(room, wanted, size, taken)
        return at, _facing(at, mouth.middle)

    def _nearest_spot(
        self, room: Room, wanted: Square, size: int, taken: Sequence[Square]
    ) -> Square:
        """Return the room's nearest square that is bare and free, and has footing, if any is."""

        def is_free(at: Square) -> bool:
            return self.floor.glyph_at(at) in terrain.GROUND and at not in taken

        if wanted in room.squares and is_free(wanted) and footing(self.floor, wanted, size):
            return wanted  # It usually is, and sorting a large room takes long.
        column, row = wanted
        by_steps = sorted([(abs(x - column) + abs(y - row), x, y) for x, y in room.squares])
        nearest = [(x, y) for _, x, y in by_steps]
        spots = list(filter(is_free, nearest)) or nearest
        return next((at for at in spots if footing(self.floor, at, size)), spots[0])

    def _is_at_a_choke(self, room: Room) -> bool:
        if self.constants.generator or not LAYOUTS[self.constants.layout].has_wide_halls:
            return False
        return _has_choke_near(self.floor, self.halls, room, self.constants)

    def _with_role(self, pack: Pack, room: Room, index: int) -> Pack:
        constants = self.constants
        wanders = room.exits >= 2 and Dice(room.identity, "role").chance(constants.patrolRate)
        may_leave = (index == 1 or wanders) and not {"goal", "locked"} & set(room.kinds)
        if may_leave and not self._is_at_a_choke(room):
            size = self.bestiary.biggest(pack.members)
            least = _SHORTEST_PATROL if CHAMBER in room.kinds else 0
            if destination := nearest_other_room(self.floor, pack.at, size, least=least):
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
