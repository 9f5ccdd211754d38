"""Measures many floors, for each combination of some constants' values."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import Progress, Runner
from delvewright.analysis.statistics import Estimate, mean_of, rate_of
from delvewright.analysis.variations import Combination, label_of
from delvewright.core.errors import InputError, Problem
from delvewright.dungeon.build import build_floor
from delvewright.dungeon.measures import STATS, measure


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
    """From the first group, seed by seed, which takes the luck of the seeds out of it."""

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
    groups: list[SweepGroup] = []
    for index, combination in enumerate(combinations):
        columns = zip(*rows[index :: len(combinations)], strict=True)
        values: dict[str, Sequence[float]] = dict(zip(STATS, columns, strict=True))
        baseline = groups[0].values if groups else {}
        stats = {name: _summarise(name, seeds, values[name], baseline.get(name)) for name in STATS}
        groups.append(SweepGroup(combination, len(seeds), stats, seeds, values))
    return groups


def _measure_floor(recipe: Recipe, number: int, task: tuple[int, Combination]) -> list[float]:
    seed, combination = task
    recipe = recipe.with_seed(seed).with_values(combination)
    try:
        floor = build_floor(recipe.sheet, number, recipe.constants, recipe.pool, cache=recipe.cache)
    except InputError as error:
        which = Problem(f"that is on seed {seed} {label_of(combination)}".strip())
        raise InputError(*error.problems, which) from None
    return list(measure(floor).values())


def _summarise(
    name: str, seeds: Sequence[int], values: Sequence[float], baseline: Sequence[float] | None
) -> Summary:
    is_rate = name == "twoFactions"
    estimate = rate_of(int(sum(values)), len(values)) if is_rate else mean_of(values)
    change = None
    if baseline and len(values) > 1:
        change = mean_of([new - old for new, old in zip(values, baseline, strict=True)])
    least = values.index(min(values))
    most = values.index(max(values))
    return Summary(*estimate, values[least], values[most], seeds[least], seeds[most], change)
