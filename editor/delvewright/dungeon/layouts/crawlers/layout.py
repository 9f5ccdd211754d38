"""Lays out a floor, after the method of Peter Henningsen's DungeonMaker.

The floor starts open. Vaults and rooms are set down first. Crawlers then walk out from the walls
and lay more wall behind them, always keeping their distance, and Jumpers lay rows of columns.
Backfill turns the narrow dead ends into rock. Last, the room graph decides stairs and locks.
"""

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.constants.table import Constants
from delvewright.core.dice import key
from delvewright.dungeon.floor import Floor
from delvewright.dungeon.layouts.crawlers.backfill import backfill
from delvewright.dungeon.layouts.crawlers.builders import Crew
from delvewright.dungeon.layouts.crawlers.rooms import build_rooms
from delvewright.dungeon.layouts.journal import Journal
from delvewright.dungeon.layouts.room_purposes import finish_rooms
from delvewright.dungeon.layouts.site import Site
from delvewright.dungeon.sheet.size_limits import check_size  # TEMPORARY
from delvewright.dungeon.sheet.size_limits import parse_size as parse_size
from delvewright.dungeon.stamping.placement import VaultPool, stamp_vaults


def lay_out(
    seed: int,
    number: int,
    size: tuple[int, int],
    depth: int,
    constants: Constants,
    pool: VaultPool,
    journal: Journal | None = None,
) -> Floor:
    """A floor with no packs yet but its vaults'. Reads only the constants of the walls stage."""
    check_size(*size)
    site = Site(*size, key(seed, "floor", number), journal)
    stamps = stamp_vaults(site, pool, depth, constants)
    shells = build_rooms(site, constants, [stamp.rect for stamp in stamps])
    crew = Crew(site, constants)
    crew.run(shells)
    backfill(site, constants)
    raise_if_cancelled()
    rooms, key_of_door = finish_rooms(site, shells, stamps, constants)
    site.tell("The room graph places the stairs, the locks and the keys")
    return Floor(
        seed,
        number,
        site.rows(),
        rooms,
        packs=tuple(pack for stamp in stamps for pack in stamp.packs),
        vaults=tuple(stamp.summary for stamp in stamps),
        spawns=tuple(spawn for stamp in stamps for spawn in stamp.spawns),
        key_of_door=key_of_door,
        aborted=crew.aborted,
        depth=depth,
    ).with_warnings(site.warnings)
