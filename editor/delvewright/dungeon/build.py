"""Builds finished floors from a sheet and its constants."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Any

from delvewright.core import limits, terrain
from delvewright.core.arguments import argument_error, integer, whole
from delvewright.core.constants.table import DEFAULTS, Constants, Stage
from delvewright.core.errors import InputError, Problem, did_you_mean
from delvewright.core.geometry import Square
from delvewright.core.grid import Mask
from delvewright.core.text import pluralise
from delvewright.core.toml.reader import Location
from delvewright.dungeon.floor import DEFAULT_SIZE, MAX_LEVEL, Floor
from delvewright.dungeon.floor_cache import FloorCache
from delvewright.dungeon.layouts.pipeline import WallsPlan, lay_out
from delvewright.dungeon.roles import ROLES, walks_route
from delvewright.dungeon.room_finding import read_drawn
from delvewright.dungeon.routes import footing
from delvewright.dungeon.sheet.model import DEFAULT_SEED, FloorPlan, PackPlan, Sheet
from delvewright.dungeon.sheet.size_limits import check_floors
from delvewright.dungeon.stamping.placement import VaultPool
from delvewright.dungeon.stamping.trial import with_start_at_vault
from delvewright.dungeon.stocking.furnishing import furnish
from delvewright.dungeon.stocking.packs import spawned_packs, stock
from delvewright.dungeon.stocking.raids import with_raids
from delvewright.vault.model import Vault

NO_VAULTS = VaultPool()
_FEWER_MONSTERS = "lower packsPerFloor or vaultsPerFloor, or use smaller floors"


@dataclass(frozen=True)
class Dungeon:
    """A sheet's finished `floors`, with all that they were built from. Immutable."""

    sheet: Sheet
    constants: Constants
    floors: tuple[Floor, ...]
    pool: VaultPool = NO_VAULTS
    warnings: tuple[str, ...] = ()
    """What was amiss in the files that it was read from."""

    def constants_of(self, number: int) -> Constants:
        """Return the constants in force on a floor: its own, laid over the sheet's."""
        return self.sheet.floors[number - 1].constants_over(self.constants)


def build_floors(
    sheet: Sheet,
    constants: Constants,
    pool: VaultPool,
    cache: FloorCache | None,
    last: int | None = None,
) -> tuple[Floor, ...]:
    """Build the floors, down to the `last` or all. Raises InputError if they cannot be."""
    check_floors(sheet.floors, sheet.path)
    floors: list[Floor] = []
    for number in range(1, (last or len(sheet.floors)) + 1):
        first_pack = 1 + sum(len(floor.packs) for floor in floors)
        met = _uniques_on(floors, sheet)
        floors.append(build_floor(sheet, number, constants, pool, first_pack, cache, met))
        # A generator may return a larger map than its floor's plan asked for.
        limits.DUNGEON_SQUARES.check(sum(each.width * each.height for each in floors), sheet.path)
        monsters = sum(len(pack.members) for floor in floors for pack in floor.packs)
        limits.MONSTERS.check(monsters, sheet.path, advice=_FEWER_MONSTERS)
    if last is None:
        _check_pack_counts(sheet, sum(len(floor.packs) for floor in floors))
    return tuple(floors)


def _check_pack_counts(sheet: Sheet, packs: int) -> None:
    for id_, _ in sheet.pack_counts:
        if not 1 <= id_ <= packs:
            cause = f"there is no pack {id_}: the dungeon has {pluralise(packs, 'pack')}"
            raise InputError(cause, f"pack{id_}.count")


def _uniques_on(floors: Iterable[Floor], sheet: Sheet) -> frozenset[str]:
    names = {name for floor in floors for pack in floor.packs for name in pack.members}
    return frozenset(name for name in names if sheet.bestiary[name].unique)


def build_floor(
    sheet: Sheet,
    number: int,
    constants: Constants,
    pool: VaultPool,
    first_pack: int = 1,
    cache: FloorCache | None = None,
    met: frozenset[str] = frozenset(),
) -> Floor:
    """Build one floor, or return the cache's if that differs only in behaviour constants.

    `met` names the unique monsters that the floors above hold.
    """
    cache = cache or FloorCache()
    plan = sheet.floors[number - 1]
    constants = plan.constants_over(constants).for_stages(Stage.WALLS, Stage.STOCKING)
    pool = pool.for_floor(plan)

    def build() -> Floor:
        if plan.is_drawn:
            floor = _with_written_packs(_drawn_floor(sheet, number), plan, sheet, first_pack)
        else:
            floor = _generated_floor(sheet, number, constants, pool, cache, met)
            floor = _with_written_packs(*_with_packs_moved(floor, plan, sheet), sheet, first_pack)
        return with_raids(
            floor, constants, sheet, len(floor.packs if plan.is_drawn else plan.packs)
        )

    return cache.get((sheet, number, constants, pool, first_pack, met), build)


def _generated_floor(
    sheet: Sheet,
    number: int,
    constants: Constants,
    pool: VaultPool,
    cache: FloorCache,
    met: frozenset[str],
) -> Floor:
    walls = WallsPlan.of(sheet, number, constants)
    _check_required(sheet.floors[number - 1], pool)
    floor = cache.get((walls, pool), lambda: lay_out(walls, pool))
    plan = sheet.floors[number - 1]
    floor = _with_locks(_with_room_marks(floor, plan), plan if plan.rows else FloorPlan())
    if pool.tried and number == 1:
        floor = with_start_at_vault(floor)
    vault_monsters = len(floor.spawns) + sum(len(pack.members) for pack in floor.packs)
    limits.MONSTERS.check(vault_monsters, sheet.path, advice=_FEWER_MONSTERS)
    return furnish(stock(floor, constants, sheet, met), constants)


def _check_required(plan: FloorPlan, pool: VaultPool) -> None:
    for required in plan.required:
        if not (pool.insisted or pool.named(required.name)):
            guess = did_you_mean(required.name, (vault.name for vault in pool.vaults))
            cause = f"none of this floor's vaults is called {required.name[:60]!r}{guess}"
            if any(vault.name == required.name for vault in pool.vaults):
                cause = f"the vault {required.name[:60]!r} cannot be read: check says why"
            raise plan.place.error(cause)


def _drawn_floor(sheet: Sheet, number: int) -> Floor:
    plan = sheet.floors[number - 1]
    floor = _with_room_marks(
        read_drawn(sheet.seed, number, plan.rows or (), plan.has_chambers), plan
    )
    floor = replace(_with_locks(floor, plan), depth=plan.depth or number)
    return replace(floor, packs=tuple(spawned_packs(floor, sheet, None)))


def _with_locks(floor: Floor, plan: FloorPlan) -> Floor:
    for door, key in plan.locks:
        if floor.glyph_at(door) != terrain.LOCKED_DOOR or floor.glyph_at(key) != terrain.KEY:
            where = "{},{} and {},{}".format(*door, *key)
            raise plan.place.error(f"locks names {where}, which are not a locked door and a key")
    if not plan.locks:
        return floor
    return replace(floor, key_of_door={**floor.key_of_door, **dict(plan.locks)})


def _with_written_packs(floor: Floor, plan: FloorPlan, sheet: Sheet, first_pack: int) -> Floor:
    """Check the sheet's packs, put them before the floor's own, and number them all."""
    warnings = []
    for written in plan.packs:
        _check_pack(floor, sheet, written)
        if written.pack.route and not walks_route(written.pack.role):
            walkers = " or ".join(filter(walks_route, ROLES))
            cause = f"its route is unused, since its role is not {walkers}"
            warnings.append(written.place.problem(cause))
    floor = _with_two_factions_at_most(floor, plan)
    packs = [written.pack for written in plan.packs] + list(floor.packs)
    counts = dict(sheet.pack_counts)
    for index, pack in enumerate(packs):
        room = floor.room_at(pack.at)
        id_ = first_pack + index
        members = tuple(islice(cycle(pack.members), counts.get(id_, len(pack.members))))
        packs[index] = replace(pack, members=members, id=id_, room=room.id if room else None)
    colours = sheet.colours(*floor.factions)
    return replace(floor, packs=tuple(packs), colours=colours).with_warnings(warnings)


def _with_two_factions_at_most(floor: Floor, plan: FloorPlan) -> Floor:
    """Refuse a third faction in the sheet. A vault's gives way, since it was only drawn by lot."""
    factions = list(floor.factions)
    for written in plan.packs:
        if (faction := written.pack.faction) and faction not in factions:
            if len(factions) == 2:
                names = f"{factions[0]}, {factions[1]} and {faction}"
                raise written.place.error(f"a floor holds two factions at most, not {names}")
            factions.append(faction)
    packs = []
    warnings = []
    for pack in floor.packs:
        if pack.faction and pack.faction not in factions:
            if len(factions) < 2:
                factions.append(pack.faction)
            elif room := floor.room_at(pack.at):
                cause = f"joins {room.faction}: {pack.faction} would be a third faction"
                warnings.append("the vault's pack at {},{} {}".format(*pack.at, cause))
                pack = replace(pack, faction=room.faction)
        packs.append(pack)
    return replace(floor, packs=tuple(packs), factions=tuple(factions)).with_warnings(warnings)


def generate(
    seed: int = DEFAULT_SEED,
    size: tuple[int, int] = DEFAULT_SIZE,
    constants: Mapping[str, object] | None = None,
    *,
    floor: int = 1,
    vaults: Sequence[Vault] = (),
) -> Floor:
    """Generate and stock one floor. Constants that are left out have their defaults.

    Raises InputError for an unknown constant, or an argument of the wrong type or range.
    """
    seed = integer("seed", seed)
    floor = whole("floor", floor, 1, MAX_LEVEL)
    plan = FloorPlan(size=size_argument(size))
    values = DEFAULTS.with_values(constants_argument(constants))
    pool = tuple(vaults) if isinstance(vaults, Iterable) else None
    if pool is None or not all(isinstance(vault, Vault) for vault in pool):
        raise argument_error("vaults", "a list of vaults, such as book.vaults", vaults)
    return build_floor(Sheet(seed=seed, floors=(plan,) * floor), floor, values, VaultPool(pool))


def size_argument(size: Any) -> tuple[int, int]:
    try:
        width, height = map(operator.index, size)
    except (TypeError, ValueError):
        raise argument_error("size", "two whole numbers, (width, height)", size) from None
    return width, height


def constants_argument(constants: object) -> Mapping[str, object]:
    if not isinstance(constants, Mapping | None):
        raise argument_error("constants", "a mapping of names to values", constants)
    return constants or {}


def check_square(floor: Floor, square: Square, allowed: str, what: str, place: Location) -> None:
    """Raise InputError unless the square is on the map and holds one of the allowed glyphs."""
    column, row = square
    if not (0 <= column < floor.width and 0 <= row < floor.height):
        size = f"{floor.width}x{floor.height}"
        raise place.error(f"{what} {column},{row} is off the {size} map (squares count from 0)")
    if (glyph := floor.glyph_at(square)) not in allowed:
        raise place.error(f"{what} {column},{row} is not open floor but {terrain.NAMES[glyph]}")


def _with_packs_moved(floor: Floor, plan: FloorPlan, sheet: Sheet) -> tuple[Floor, FloorPlan]:
    """Move written packs to open ground, since tuning moves walls and must not be stopped."""
    if not plan.packs:
        return floor, plan
    warnings: list[Problem] = []
    everywhere = Mask(floor.rows, "".join(terrain.NAMES))

    def nearest_open(square: Square, written: PackPlan) -> Square:
        size = sheet.bestiary.biggest(written.pack.members)
        if floor.glyph_at(square) == terrain.OUTSIDE:
            return square
        fitting = (at for at in everywhere.reachable_from(square) if footing(floor, at, size))
        nearest = next(fitting, square)
        if nearest != square:
            cause = "{},{} is not open on this generated floor: {},{} is used"
            warnings.append(written.place.problem(cause.format(*square, *nearest)))
        return nearest

    packs = []
    for written in plan.packs:
        at = nearest_open(written.pack.at, written)
        route = tuple(nearest_open(stop, written) for stop in written.pack.route)
        packs.append(PackPlan(replace(written.pack, at=at, route=route), written.place))
    return floor.with_warnings(warnings), replace(plan, packs=tuple(packs))


def _check_pack(floor: Floor, sheet: Sheet, written: PackPlan) -> None:
    at = written.pack.at
    species = [sheet.bestiary[name] for name in written.pack.members]
    all_fly = all(kind.mind == "flyer" for kind in species)
    check_square(floor, at, terrain.CLEAR if all_fly else terrain.OPEN, "at", written.place)
    if not all_fly and species[0].size > 1 and not footing(floor, at, species[0].size):
        cause = f"{species[0].name} needs an open 2x2 block, and {at[0]},{at[1]} is in none"
        raise written.place.error(cause)


def _with_room_marks(floor: Floor, plan: FloorPlan) -> Floor:
    rooms = {room.id: room for room in floor.rooms}
    for mark in plan.marks:
        if not (found := floor.room_at(mark.at)):
            room = "a room (a closed-off area with at least 3x3 open squares)"
            raise mark.place.error(f"{mark.at[0]},{mark.at[1]} is not an open square of {room}")
        kinds = dict.fromkeys((*rooms[found.id].kinds, mark.kind))
        rooms[found.id] = replace(found, kinds=tuple(kinds))
    return replace(floor, rooms=tuple(rooms.values()))
