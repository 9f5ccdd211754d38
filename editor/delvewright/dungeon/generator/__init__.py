"""Lays out a floor, after the method of Peter Henningsen's DungeonMaker.

The floor starts open. Vaults and rooms are set down first. Crawlers then walk out from the walls
and lay more wall behind them, always keeping their distance, and Jumpers lay rows of columns.
Backfill turns the narrow dead ends into rock. Last, the room graph decides stairs and locks.
"""

from collections.abc import Sequence

from delvewright.core.constants import Constants
from delvewright.core.dice import key
from delvewright.core.problems import refusal
from delvewright.dungeon.floor import MAX_SIZE, MIN_SIZE, Floor
from delvewright.dungeon.generator.backfill import backfill
from delvewright.dungeon.generator.crawlers import Crew
from delvewright.dungeon.generator.graph import finish_rooms
from delvewright.dungeon.generator.rooms import build_rooms
from delvewright.dungeon.generator.site import Site
from delvewright.dungeon.generator.stamping import stamp_vaults
from delvewright.vault.model import Vault


def check_size(width: int, height: int) -> None:
    if not (MIN_SIZE[0] <= width <= MAX_SIZE[0] and MIN_SIZE[1] <= height <= MAX_SIZE[1]):
        least, most = ("{}x{}".format(*size) for size in (MIN_SIZE, MAX_SIZE))
        raise refusal(f"a generated floor's size is {least} to {most}, not {width}x{height}")


def lay_out(
    seed: int, number: int, size: tuple[int, int], constants: Constants, vaults: Sequence[Vault]
) -> Floor:
    """A floor with no packs yet. Reads only the constants of the walls stage."""
    check_size(*size)
    site = Site(*size, identity=key(seed, "floor", number))
    stamps = stamp_vaults(site, vaults, constants.minCorrWidth)
    shells = build_rooms(site, constants, [stamp.rect for stamp in stamps])
    crew = Crew(site, constants)
    crew.run(shells)
    backfill(site, constants)
    rooms, key_of_door = finish_rooms(site, shells, stamps, constants)
    return Floor(
        seed,
        number,
        site.rows(),
        rooms,
        vaults=tuple(stamp.summary for stamp in stamps),
        spawns=tuple(spawn for stamp in stamps for spawn in stamp.spawns),
        key_of_door=key_of_door,
        aborted=crew.aborted,
        warnings=tuple(site.warnings),
    )
