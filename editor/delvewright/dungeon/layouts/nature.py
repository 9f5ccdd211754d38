"""Adds lakes, grass and trees to a layout's open ground."""

import math
from itertools import product

from delvewright.core import terrain
from delvewright.core.constants.table import Constant, Stage, register_constants
from delvewright.core.dice import Dice
from delvewright.core.grid import Mask
from delvewright.dungeon.layouts.site import Site

NATURE = "nature"
_LIQUIDS = {"water": terrain.WATER, "lava": terrain.LAVA}
_PLOT = 16
"""Each plot of this many squares a side rolls for its own patch, so that a change stays local."""
_DISCS = 4
_MEADOW_RADIUS = 7

# fmt: off
register_constants(Stage.WALLS, NATURE,
    Constant("lakeProb", 0, 0, 100, "%",
        "The chance of a lake in each 16x16 squares. One that cuts the floor gets a ford."),
    Constant("lakeSize", 4, 2, 12, "squares",
        "The radius of the pools that a lake is made of."),
    Constant.choice("lakeKind", "water", _LIQUIDS.keys,
        "What lakes hold. Water has shallows round it."),
    Constant("grassProb", 0, 0, 100, "%",
        "The chance of a meadow in each 16x16 squares."),
    Constant("treeProb", 0, 0, 50, "%",
        "The chance of a lone tree on each square of open ground."),
    order=60,
)
# fmt: on


def add_nature(site: Site, land: Mask) -> None:
    """Add what the constants ask for. Only squares of `land` change."""
    constants = site.constants
    if constants.grassProb:
        meadows = _patches(site, "meadow", constants.grassProb, _MEADOW_RADIUS)
        site.fill(meadows & land & site.mask(terrain.FLOOR), terrain.GRASS)
        site.end_step("Grass grows")
    if constants.lakeProb:
        lakes = _patches(site, "lake", constants.lakeProb, constants.lakeSize) & land
        shore = terrain.SHALLOWS if constants.lakeKind == "water" else terrain.FLOOR
        site.fill(lakes, shore)
        site.fill(lakes.crowded(9), _LIQUIDS[constants.lakeKind])
        site.end_step(f"Lakes of {constants.lakeKind} fill")
    if constants.treeProb:
        glades = site.mask(terrain.FLOOR + terrain.GRASS).crowded(9) & land
        site.fill(glades & site.scattered(constants.treeProb, "trees"), terrain.TREE)
        site.end_step("Lone trees grow")


def _patches(site: Site, purpose: str, percent: int, radius: int) -> Mask:
    """Return ragged patches, each a short chain of discs."""
    free = site.free_squares()
    patches = free - free
    for left, top in product(range(0, site.width, _PLOT), range(0, site.height, _PLOT)):
        dice = site.dice(purpose, left, top)
        if dice.percent(percent):
            _add_patch(patches, dice, left + dice.below(_PLOT), top + dice.below(_PLOT), radius)
    frayed = patches.crowded(9) | (patches.crowded(1) & site.scattered(60, purpose))
    return frayed.crowded(5).crowded(5) & free


def _add_patch(patches: Mask, dice: Dice, column: int, row: int, radius: int) -> None:
    for _ in range(_DISCS):
        own = dice.between(radius // 2 + 1, radius)
        # Or the border would cut it off in a straight line.
        column = max(own + 1, min(patches.width - own - 2, column))
        row = max(own + 1, min(patches.height - own - 2, row))
        for y in range(max(0, row - own), min(patches.height, row + own + 1)):
            half = math.isqrt(own * own - (y - row) ** 2)
            first = max(0, column - half)
            length = max(0, min(patches.width, column + half + 1) - first)
            start = patches.index((first, y))
            patches.open[start : start + length] = b"\1" * length
        column += dice.between(-radius, radius)
        row += dice.between(-radius, radius)
