"""Holds what the benchmarks share: their crowded floors, and the lines of their table."""

import math
import os
import sys
import time
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from delvewright.analysis.recipe import Recipe
from delvewright.core.constants.table import DEFAULTS
from delvewright.dungeon.sheet.reader import parse_sheet
from delvewright.dungeon.sheet.writer import sheet_text

APP = [Path(sys.executable).with_name("delvewright")]


class Line(NamedTuple):
    work: str
    ours: str
    peer: str
    ratio: float
    target: float | None = None
    is_least: bool = False

    def __str__(self):
        bound = verdict = ""
        if self.target:
            bound = f"{'at least' if self.is_least else 'at most'} {self.target:g}"
            holds = self.ratio >= self.target if self.is_least else self.ratio <= self.target
            verdict = "yes" if holds else "**no**"
        cells = self.work, self.ours, self.peer, f"{self.ratio:.3g}", bound, verdict
        return f"| {' | '.join(cells)} |"


def ms(seconds):
    return f"{seconds * 1000:.{1 if seconds < 0.1 else 0}f} ms"


def timed(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def crawl():
    if not (shared := os.environ.get("DELVEWRIGHT_SHARED")):
        sys.exit("bench: this needs Crawl's vaults, in $DELVEWRIGHT_SHARED/corpus/crawl")
    return Path(shared, "corpus", "crawl")


def crowd_text(monsters, mingled=True):
    """Return a sheet of just so many monsters, stocked as usual on a floor that fits them.

    Mingled, a pack in three is of the other faction, so that feuds break out all over it.
    """
    side = round(math.sqrt(monsters * 4000 / 17 / 2.4))
    party = '[party]\nhealth = 1000000\norders = "delve"'
    text = f"format = 1\n{party}\n[[floor]]\nsize = [{side}, {side}]"
    constants = DEFAULTS.with_values({"packsPerFloor": 17, "twoFactionRate": 1})
    dungeon = Recipe(parse_sheet(text), constants).build()
    floor = dungeon.floors[0]
    packs = []
    for pack in floor.packs:
        other = "Meat" if pack.faction == "Line" else "Line"
        if members := pack.members[: monsters - sum(len(kept.members) for kept in packs)]:
            faction = other if mingled and pack.id % 3 == 0 else pack.faction
            packs.append(replace(pack, members=members, faction=faction))
    assert sum(len(pack.members) for pack in packs) == monsters
    return sheet_text(dungeon.sheet, DEFAULTS, [replace(floor, packs=tuple(packs))])


def crowd(monsters, mingled=True):
    return Recipe(parse_sheet(crowd_text(monsters, mingled)), DEFAULTS).create_world()
