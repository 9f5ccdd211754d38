"""Turns any grid by quarters, and mirrors it."""

from collections.abc import Sequence
from typing import TypeVar

from delvewright.core.dice import Dice
from delvewright.vault.records import Facts

V = TypeVar("V")
Grid = Sequence[Sequence[V]]


def turned(grid: Grid[V], clockwise: bool = True) -> list[list[V]]:
    columns = [list(column) for column in zip(*grid, strict=True)]
    return [column[::-1] for column in columns] if clockwise else columns[::-1]


def mirrored(grid: Grid[V], across: bool) -> list[list[V]]:
    return [list(row)[::-1] for row in grid] if across else [list(row) for row in grid[::-1]]


def random_orientation(grid: Grid[V], facts: Facts, seed: int) -> tuple[Grid[V], list[str]]:
    """Return the grid mirrored and turned at random as `facts` allow, and what was done."""
    dice = Dice(seed, "orientation")
    done = []
    if dice.chance(0.5) and facts.mirrors_across:
        grid = mirrored(grid, across=True)
        done.append("left-right")
    if dice.chance(0.5) and facts.mirrors_down:
        grid = mirrored(grid, across=False)
        done.append("top-bottom")
    if dice.chance(0.5) and facts.turns:
        grid = turned(grid, dice.chance(0.5))
        done.append("turned")
    return grid, done
