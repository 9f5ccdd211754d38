"""Rolls a random sample of Debian's Crawl maps here and in the game, and compares the terrain."""

import random
import sys
from collections import defaultdict
from pathlib import Path

import numpy

import delvewright as dw
from delvewright.vault.dialects.crawl.glyphs import feature_named
from delvewright.vault.dialects.crawl.program.asking import TOLD
from delvewright.vault.dialects.crawl.program.home import lua_of, lua_text, private_home
from delvewright.vault.dialects.crawl.program.unseen import run_unseen
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.rolling.roller import roll_cells, roll_vault
from delvewright.vault.tiles import T
from tests.benchmarks.scenes import Line
from tests.games import INSTALL

PROGRAM = Path("/usr/games/crawl")
PLAIN_MAPS = 260
MAPS_WITH_SUBVAULTS = 40
GAME_ROLLS = 24
OUR_ROLLS = 96
STANDARD_ERRORS = 5
"""A difference of so many is no chance, even among all the squares of all the maps."""
KINDS = [
    {T.WALL, T.HARD_WALL},
    {T.GLASS, T.HARD_GLASS},
    {T.DOOR, T.CLEAR_DOOR},
    {T.TREE},
    {T.STATUE},
    {T.DEEP_WATER},
    {T.SHALLOW_WATER},
    {T.LAVA},
]
OPEN = len(KINDS)
NOT_COMPARED = -1
"""For the level's own edge, and for a blank, which keeps whatever the level had there."""
KIND_OF = {terrain: kind for kind, terrains in enumerate(KINDS) for terrain in terrains}
KIND_OF[T.OUTSIDE] = NOT_COMPARED


def our_rolls(vault, context):
    """Return the kinds of terrain by [roll, row, column], or None unless each roll is exact."""
    grids = []
    for seed in range(OUR_ROLLS):
        roll = roll_vault(vault, seed, context)
        if not roll.exact or roll.assumptions:
            return None
        grids.append([[KIND_OF.get(tile.terrain, OPEN) for tile in row] for row in roll.tiles])
    return numpy.array(grids)


def sample(context):
    """Return the rolls of the maps without subvaults, and of those with."""
    vaults = [vault for book in context.books for vault in book.vaults if vault.width]
    random.Random(2).shuffle(vaults)
    plain = {}
    nested = {}
    for vault in vaults:
        has_holes = bool(roll_cells(vault, 0, context).holes)
        chosen, wanted = (nested, MAPS_WITH_SUBVAULTS) if has_holes else (plain, PLAIN_MAPS)
        if len(chosen) < wanted and (rolls := our_rolls(vault, context)) is not None:
            chosen[vault] = rolls
    return plain, nested


def game_rolls(vaults, context):
    """Return each map's rolls in the game, which is started again after a map that stops it."""
    script = lua_of("stage") + Path(__file__).with_name("terrain.lua").read_text()
    waiting = {vault.name: context.roller_for(vault).level_of(vault).name for vault in vaults}
    found = defaultdict(list)
    with private_home(PROGRAM) as home:
        while count := len(waiting):
            calls = (
                f"stage.roll({lua_text(name)}, {lua_text(level)}, {GAME_ROLLS})"
                for name, level in waiting.items()
            )
            for line in run_unseen(home, "\n".join([script, *calls])).lines:
                match line.removeprefix(TOLD).split("\t"):
                    case ["placing", name]:
                        del waiting[name]
                    case ["roll", name, width, legend, squares]:
                        kinds = numpy.array(list(map(kind_of_feature, legend.split())))
                        grid = kinds[list(map(int, squares.split()))]
                        found[name].append(grid.reshape(-1, int(width)))
            if len(waiting) == count:
                sys.exit("bench: the game does not start")
    return found


def kind_of_feature(name):
    return NOT_COMPARED if name == "edge" else KIND_OF.get(feature_named(name).terrain, OPEN)


def agrees(ours, theirs):
    """Return whether each square is each kind of terrain as often, as far as chance allows."""
    if any(grid.shape != ours.shape[1:] for grid in theirs):
        return False
    theirs = numpy.array(theirs)
    is_compared = (numpy.concatenate([ours, theirs]) != NOT_COMPARED).all(axis=0)
    for kind in range(OPEN + 1):
        here = (ours == kind)[:, is_compared]
        there = (theirs == kind)[:, is_compared]
        variance = numpy.concatenate([here, there]).var(axis=0)
        error = numpy.sqrt(variance * (1 / len(here) + 1 / len(there)))
        if (abs(here.mean(axis=0) - there.mean(axis=0)) > STANDARD_ERRORS * error).any():
            return False
    return True


def terrain():
    if not PROGRAM.exists():
        print("bench: terrain is left out, since Debian's crawl is not installed", file=sys.stderr)
        return
    context = RollContext(dw.open_library(INSTALL / "dat/des").books)
    plain, nested = sample(context)
    ours = plain | nested
    theirs = game_rolls(ours, context)
    placed = [vault for vault in ours if len(theirs[vault.name]) >= GAME_ROLLS / 2]
    same = {vault for vault in placed if agrees(ours[vault], theirs[vault.name])}
    mirrored = {vault for vault in placed if agrees(ours[vault][..., ::-1], theirs[vault.name])}
    for verdict, vaults in (("not placed", ours.keys() - placed), ("differ", set(placed) - same)):
        print(f"{verdict}:", *sorted(vault.name for vault in vaults), file=sys.stderr)

    def line(work, agreeing, among, target=None):
        count = len(agreeing.intersection(among))
        return Line(
            work, f"{count} agree", f"{len(among)} placed", count / len(among), target, True
        )

    yield line("Terrain of exact maps, beside the real Crawl", same, placed, 0.99)
    yield line("Those with subvaults", same, [vault for vault in placed if vault in nested])
    yield line("A control, with our rolls mirrored", mirrored, placed)
