"""From a sheet and its constants to finished floors."""

import operator
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from delvewright.core import limits, terrain
from delvewright.core.arguments import argument_error, integer, whole
from delvewright.core.constants.table import DEFAULTS, Constants, Stage, changed, only
from delvewright.core.geometry import Square
from delvewright.core.grid import Mask
from delvewright.core.toml.reader import Location
from delvewright.dungeon.drawn import read_drawn
from delvewright.dungeon.floor import DEFAULT_SIZE, MAX_LEVEL, PATROL, Floor
from delvewright.dungeon.floor_cache import FloorCache
from delvewright.dungeon.layouts.crawlers.layout import lay_out
from delvewright.dungeon.layouts.journal import Journal
from delvewright.dungeon.routes import footing
from delvewright.dungeon.sheet.model import DEFAULT_SEED, FloorPlan, PackPlan, Sheet
from delvewright.dungeon.sheet.size_limits import check_floors, check_routeless_patrols
from delvewright.dungeon.stamping.placement import VaultPool
from delvewright.dungeon.stocking.furnishing import furnish
from delvewright.dungeon.stocking.packs import spawned_packs, stock
from delvewright.vault.model import Vault

NO_VAULTS = VaultPool()
_FEWER_MONSTERS = "lower packsPerFloor or vaultsPerFloor, or use smaller floors"

# An edit of a stocking constant finds the walls here.
_lay_out_once = FloorCache(lay_out)


@dataclass(frozen=True)
class Dungeon:
    sheet: Sheet
    constants: Constants
    floors: tuple[Floor, ...]


def build_dungeon(sheet: Sheet, constants: Constants, pool: VaultPool = NO_VAULTS) -> Dungeon:
    """Raises InputError if the sheet asks for what its floors cannot hold."""
    check_floors(sheet.floors, sheet.path)
    floors: list[Floor] = []
    for number in range(1, len(sheet.floors) + 1):
        first_pack = 1 + sum(len(floor.packs) for floor in floors)
        floors.append(build_floor(sheet, number, constants, pool, first_pack))
        monsters = sum(len(pack.members) for floor in floors for pack in floor.packs)
        limits.MONSTERS.check(monsters, sheet.path, advice=_FEWER_MONSTERS)
    return Dungeon(sheet, constants, tuple(floors))


def build_floor(
    sheet: Sheet, number: int, constants: Constants, pool: VaultPool, first_pack: int = 1
) -> Floor:
    """One that differs only in behaviour constants from a recent one is that very floor."""
    return _build(sheet, number, only(constants, Stage.WALLS, Stage.STOCKING), pool, first_pack)


def forget_floors() -> None:
    _build.cache_clear()
    _lay_out_once.cache_clear()


def record_building(sheet: Sheet, number: int, constants: Constants, pool: VaultPool) -> Journal:
    """Of a generated floor."""
    plan, journal = sheet.floors[number - 1], Journal()
    lay_out(sheet.seed, number, plan.size, plan.depth or number, constants, pool, journal)
    return journal


@FloorCache
def _build(
    sheet: Sheet, number: int, constants: Constants, pool: VaultPool, first_pack: int
) -> Floor:
    plan = sheet.floors[number - 1]
    depth = plan.depth or number
    if plan.rows is None:
        walls = only(constants, Stage.WALLS)
        floor = _marked(_lay_out_once(sheet.seed, number, plan.size, depth, walls, pool), plan)
        of_vaults = len(floor.spawns) + sum(len(pack.members) for pack in floor.packs)
        limits.MONSTERS.check(of_vaults, sheet.path, advice=_FEWER_MONSTERS)
        floor = furnish(stock(floor, constants, sheet.bestiary), constants)
        floor, plan = _with_packs_out_of_walls(floor, plan, sheet)
    else:
        floor = _marked(read_drawn(sheet.seed, number, plan.rows), plan)
        for door, key in plan.locks:
            if floor.glyph_at(door) + floor.glyph_at(key) != terrain.LOCKED_DOOR + terrain.KEY:
                where = "{},{} and {},{}".format(*door, *key)
                raise plan.place.error(
                    f"locks names {where}, which are not a locked door and a key"
                )
        floor = replace(floor, depth=depth, key_of_door=dict(plan.locks))
        floor = replace(floor, packs=tuple(spawned_packs(floor, sheet.bestiary, None)))
    for written in plan.packs:
        _check_pack(floor, sheet, written)
    check_routeless_patrols(floor, plan, sheet.path)
    floor = _with_two_factions_at_most(floor, plan)
    packs = []
    for id_, pack in enumerate([*(each.pack for each in plan.packs), *floor.packs], first_pack):
        room = floor.room_at(pack.at)
        packs.append(replace(pack, id=id_, room=room.id if room else None))
    idle_routes = (
        str(each.place.problem("its route is unused, since its role is not patrol"))
        for each in plan.packs
        if each.pack.route and each.pack.role != PATROL
    )
    warnings = (*floor.warnings, *idle_routes)
    return replace(floor, packs=tuple(packs), warnings=warnings)


def _with_two_factions_at_most(floor: Floor, plan: FloorPlan) -> Floor:
    """The sheet's third is refused. A vault's gives way, since it was only drawn by lot."""
    factions, packs, warnings = list(floor.factions), [], list(floor.warnings)
    for written in plan.packs:
        if (faction := written.pack.faction) and faction not in factions:
            if len(factions) == 2:
                names = f"{factions[0]}, {factions[1]} and {faction}"
                raise written.place.error(f"a floor holds two factions at most, not {names}")
            factions.append(faction)
    for pack in floor.packs:
        if pack.faction and pack.faction not in factions and len(factions) < 2:
            factions.append(pack.faction)
        elif pack.faction and pack.faction not in factions and (room := floor.room_at(pack.at)):
            warnings.append(
                "the vault's pack at {},{} ".format(*pack.at)
                + f"joins {room.faction}: {pack.faction} would be a third faction"
            )
            pack = replace(pack, faction=room.faction)
        packs.append(pack)
    return replace(floor, packs=tuple(packs), factions=tuple(factions), warnings=tuple(warnings))


def generate(
    seed: int = DEFAULT_SEED,
    size: tuple[int, int] = DEFAULT_SIZE,
    constants: Mapping[str, object] | None = None,
    *,
    floor: int = 1,
    vaults: Sequence[Vault] = (),
) -> Floor:
    """One generated, stocked floor. Constants that are left out have their defaults.

    Raises InputError for an unknown constant, or an argument of the wrong type or range.
    """
    seed, floor = integer("seed", seed), whole("floor", floor, 1, MAX_LEVEL)
    try:
        width, height = map(operator.index, size)
    except (TypeError, ValueError):
        raise argument_error("size", "two whole numbers, (width, height)", size) from None
    if not isinstance(constants, Mapping | None):
        raise argument_error("constants", "a mapping of names to values", constants)
    pool = tuple(vaults) if isinstance(vaults, Iterable) else None
    if pool is None or not all(isinstance(each, Vault) for each in pool):
        raise argument_error("vaults", "a list of vaults, such as book.vaults", vaults)
    sheet = Sheet(seed=seed, floors=(FloorPlan(size=(width, height)),) * floor)
    return build_floor(sheet, floor, changed(DEFAULTS, constants or {}), VaultPool(pool))


def check_square(floor: Floor, square: Square, allowed: str, what: str, place: Location) -> None:
    column, row = square
    if not (0 <= column < floor.width and 0 <= row < floor.height):
        size = f"{floor.width}x{floor.height}"
        raise place.error(f"{what} {column},{row} is off the {size} map (squares count from 0)")
    if (glyph := floor.glyph_at(square)) not in allowed:
        raise place.error(f"{what} {column},{row} is not open floor but {terrain.NAMES[glyph]}")


def _with_packs_out_of_walls(
    floor: Floor, plan: FloorPlan, sheet: Sheet
) -> tuple[Floor, FloorPlan]:
    """Tuning moves a generated floor's walls, and a written pack must not put a stop to that."""
    if not plan.packs:
        return floor, plan
    warnings, everywhere = list(floor.warnings), Mask(floor.rows, "".join(terrain.NAMES))

    def settled(square: Square, written: PackPlan) -> Square:
        size = sheet.bestiary.biggest(written.pack.members)
        if floor.glyph_at(square) == terrain.OUTSIDE:
            return square
        nearest = next((at for at in everywhere.spread(square) if footing(floor, at, size)), square)
        if nearest != square:
            cause = "{},{} is not open on this generated floor: {},{} is used"
            warnings.append(str(written.place.problem(cause.format(*square, *nearest))))
        return nearest

    packs = []
    for written in plan.packs:
        at, *route = (settled(square, written) for square in (written.pack.at, *written.pack.route))
        packs.append(replace(written, pack=replace(written.pack, at=at, route=tuple(route))))
    return replace(floor, warnings=tuple(warnings)), replace(plan, packs=tuple(packs))


def _check_pack(floor: Floor, sheet: Sheet, written: PackPlan) -> None:
    pack, species = written.pack, [sheet.bestiary[name] for name in written.pack.members]
    all_fly = all(each.mind == "flyer" for each in species)
    check_square(floor, pack.at, terrain.CLEAR if all_fly else terrain.OPEN, "at", written.place)
    if not all_fly and species[0].size > 1 and not footing(floor, pack.at, species[0].size):
        cause = (
            f"{species[0].name} needs an open 2x2 block, and {pack.at[0]},{pack.at[1]} is in none"
        )
        raise written.place.error(cause)


def _marked(floor: Floor, plan: FloorPlan) -> Floor:
    rooms = {room.id: room for room in floor.rooms}
    for mark in plan.marks:
        if not (found := floor.room_at(mark.at)):
            raise mark.place.error(
                f"{mark.at[0]},{mark.at[1]} is not an open square of a room"
                " (a closed-off area with at least 3x3 open squares)"
            )
        kinds = dict.fromkeys((*rooms[found.id].kinds, mark.kind))
        rooms[found.id] = replace(found, kinds=tuple(kinds))
    return replace(floor, rooms=tuple(rooms.values()))
