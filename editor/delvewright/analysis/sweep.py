"""Measures many floors, for each combination of some constants' values."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import Progress, Runner
from delvewright.analysis.statistics import Estimate, change_of, mean_of, rate_of
from delvewright.analysis.variations import Combination, label_of
from delvewright.core.errors import InputError, Problem
from delvewright.core.text import pluralise
from delvewright.dungeon.build import build_floor
from delvewright.dungeon.measures import STATS, measure

_MOST_WARNINGS = 5


@dataclass(frozen=True)
class Summary:
    """Sums up one statistic of a group, in the fields of `sweep --json`."""

    mean: float
    low: float
    high: float
    min: float
    max: float
    minSeed: int
    maxSeed: int
    change: Estimate | None
    """From the first group, seed by seed, which takes the luck of the seeds out of it.

    Its interval is widened for the number of changes in the whole sweep.
    """

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.mean, self.low, self.high)

    @property
    def change_is_real(self) -> bool:
        return self.change is not None and (self.change.low > 0 or self.change.high < 0)


@dataclass(frozen=True)
class SweepGroup:
    """Sums up the floors of one combination, in the fields of `sweep --json`."""

    set: Combination
    floors: int
    stats: dict[str, Summary]
    seeds: Sequence[int] = field(repr=False)
    values: dict[str, Sequence[float]] = field(repr=False)
    """Each statistic's values, in the order of the seeds."""
    warnings: Sequence[str] = ()
    """What went amiss as the floors were built, such as a vault that found no place."""


class _MeasuredFloor(NamedTuple):
    values: list[float]
    warnings: tuple[str, ...]


def count_comparisons(groups: int) -> int:
    return (groups - 1) * len(STATS)


def run_sweep(
    recipe: Recipe,
    floor_number: int,
    seeds: Sequence[int],
    combinations: Sequence[Combination],
    runner: Runner,
    progress: Progress,
) -> list[SweepGroup]:
    """Build one floor for each seed and combination, and summarise their statistics."""
    # A seed's combinations lie together, so that those which move no wall share one layout.
    tasks = [(seed, combination) for seed in seeds for combination in combinations]
    rows = runner.map(partial(_measure_floor, recipe.with_cache(), floor_number), tasks, progress)
    comparisons = count_comparisons(len(combinations))
    groups: list[SweepGroup] = []
    for index, combination in enumerate(combinations):
        floors = rows[index :: len(combinations)]
        columns = zip(*(floor.values for floor in floors), strict=True)
        values: dict[str, Sequence[float]] = dict(zip(STATS, columns, strict=True))
        baseline = groups[0].values if groups else {}
        stats = {
            name: _summarise(name, seeds, values[name], baseline.get(name), comparisons)
            for name in STATS
        }
        warnings = _sum_up_warnings(seeds, floors)
        groups.append(SweepGroup(combination, len(seeds), stats, seeds, values, warnings))
    return groups


def _measure_floor(recipe: Recipe, number: int, task: tuple[int, Combination]) -> _MeasuredFloor:
    seed, combination = task
    recipe = recipe.with_seed(seed).with_values(combination)
    try:
        floor = build_floor(recipe.sheet, number, recipe.constants, recipe.pool, cache=recipe.cache)
    except InputError as error:
        which = Problem(f"that is on seed {seed} {label_of(combination)}".strip())
        raise InputError(*error.problems, which) from None
    return _MeasuredFloor(list(measure(floor).values()), floor.warnings)


def _sum_up_warnings(seeds: Sequence[int], floors: Sequence[_MeasuredFloor]) -> list[str]:
    """Say how many floors had each warning, the most common first."""
    seeds_of = defaultdict(list)
    for seed, floor in zip(seeds, floors, strict=True):
        for warning in dict.fromkeys(floor.warnings):
            seeds_of[warning].append(seed)
    of_all = pluralise(len(seeds), "floor")
    lines = [
        f"{warning} (on {len(own):,} of {of_all}, such as seed {own[0]})"
        for warning, own in sorted(seeds_of.items(), key=lambda pair: -len(pair[1]))
    ]
    if others := lines[_MOST_WARNINGS:]:
        lines[_MOST_WARNINGS:] = [f"and {pluralise(len(others), 'rarer warning')}"]
    return lines


def _summarise(
    name: str,
    seeds: Sequence[int],
    values: Sequence[float],
    baseline: Sequence[float] | None,
    comparisons: int,
) -> Summary:
    ceiling = 1 if STATS[name].is_share else math.inf
    is_rate = name == "twoFactions"
    estimate = rate_of(int(sum(values)), len(values)) if is_rate else mean_of(values)
    if min(values) >= 0:  # A plug-in's statistic may be negative.
        estimate = estimate.within(0, ceiling)
    change = None
    if baseline and len(values) > 1:
        differences = [new - old for new, old in zip(values, baseline, strict=True)]
        change = change_of(differences, comparisons).within(-ceiling, ceiling)
    least = values.index(min(values))
    most = values.index(max(values))
    return Summary(*estimate, values[least], values[most], seeds[least], seeds[most], change)
