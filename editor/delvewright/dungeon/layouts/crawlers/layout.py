"""Lays out a floor, after the method of Peter Henningsen's DungeonMaker.

The floor starts open. Vaults and rooms are set down first. Crawlers then walk out from the walls
and lay more wall behind them, always keeping their distance, and Jumpers lay rows of columns.
Backfill turns the narrow dead ends into rock. Last, the room graph decides stairs and locks.
"""

import re

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.constants.table import Constants
from delvewright.core.dice import key
from delvewright.core.errors import InputError
from delvewright.dungeon.floor import MAX_SIZE, MIN_SIZE, Floor
from delvewright.dungeon.layouts.crawlers.backfill import backfill
from delvewright.dungeon.layouts.crawlers.builders import Crew
from delvewright.dungeon.layouts.crawlers.rooms import build_rooms
from delvewright.dungeon.layouts.journal import Journal
from delvewright.dungeon.layouts.room_purposes import finish_rooms
from delvewright.dungeon.layouts.site import Site
from delvewright.dungeon.stamping.placement import VaultPool, stamp_vaults


def check_size(width: int, height: int) -> None:
    if not (MIN_SIZE[0] <= width <= MAX_SIZE[0] and MIN_SIZE[1] <= height <= MAX_SIZE[1]):
        least, most = ("{}x{}".format(*size) for size in (MIN_SIZE, MAX_SIZE))
        raise InputError(f"a generated floor's size is {least} to {most}, not {width}x{height}")


def parse_size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7]\s*(\d{1,9})\s*", text)):
        raise InputError("expected a width and a height, such as 80x50")
    check_size(int(match[1]), int(match[2]))
    return int(match[1]), int(match[2])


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
        warnings=tuple(site.warnings),
        depth=depth,
    )
