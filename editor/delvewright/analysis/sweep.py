"""Measures many floors, for each combination of some constants' values."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from delvewright.analysis.figures import FloorFigures, figure_called, measure_floor
from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import Progress, Runner
from delvewright.analysis.statistics import Estimate, change_of
from delvewright.analysis.variations import Combination, label_of
from delvewright.analysis.wants import Want, WantResult, check_floor_wants, judge_floors
from delvewright.core.errors import InputError, Problem
from delvewright.core.text import pluralise

_MOST_WARNINGS = 5
Values = Sequence[float | None]
"""A statistic's values in the order of the seeds. A floor with no feud has no `firstBlow`."""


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
    values: dict[str, Values] = field(repr=False)
    warnings: Sequence[str] = ()
    """What went amiss as the floors were built, such as a vault that found no place."""
    want: WantResult | None = None

    def want_sentences(self) -> Iterator[str]:
        """Say how many floors meet the wants, and which wants the others fail."""
        if not (want := self.want):
            return
        rate = Estimate(want.rate, want.low, want.high).format_rate()
        floors = pluralise(self.floors, "floor")
        yield f"Every want is met on {len(want.seeds):,} of {floors}: {rate}."
        if failed := [f"{each.want} on {each.floors:,}" for each in want.failures if each.floors]:
            yield f"Fails most: {'; then '.join(failed)}."

    def samples(self, name: str) -> dict[int, float]:
        """Return a statistic's values by seed, for the floors that have one."""
        return _samples(self.seeds, self.values[name])


class _MeasuredFloor(NamedTuple):
    values: FloorFigures
    warnings: tuple[str, ...]


def count_comparisons(groups: int, stats: int) -> int:
    return (groups - 1) * stats


def run_sweep(
    recipe: Recipe,
    floor_number: int,
    seeds: Sequence[int],
    combinations: Sequence[Combination],
    runner: Runner,
    progress: Progress,
    feud_seconds: float | None = None,
    wants: Sequence[Want] = (),
) -> list[SweepGroup]:
    """Build one floor for each seed and combination, and summarise their statistics.

    With `feud_seconds`, each floor is also played for that long, to see whether it has a feud.
    """
    check_floor_wants(wants)
    # A seed's combinations lie together, so that those which move no wall share one layout.
    tasks = [(seed, combination) for seed in seeds for combination in combinations]
    work = partial(_measure_floor, recipe.with_cache(), floor_number, feud_seconds)
    rows = runner.map(work, tasks, progress)
    names = list(rows[0].values)
    comparisons = count_comparisons(len(combinations), len(names))
    groups: list[SweepGroup] = []
    for index, combination in enumerate(combinations):
        floors = rows[index :: len(combinations)]
        values: dict[str, Values] = {
            name: tuple(floor.values[name] for floor in floors) for name in names
        }
        stats = {}
        for name in names:
            if samples := _samples(seeds, values[name]):
                baseline = groups[0].samples(name) if groups else {}
                stats[name] = _summarise(name, samples, baseline, comparisons)
        warnings = _sum_up_warnings(seeds, floors)
        by_seed = {seed: floor.values for seed, floor in zip(seeds, floors, strict=True)}
        verdict = judge_floors(wants, by_seed) if wants else None
        groups.append(SweepGroup(combination, len(seeds), stats, seeds, values, warnings, verdict))
    return groups


def _measure_floor(
    recipe: Recipe, number: int, feud_seconds: float | None, task: tuple[int, Combination]
) -> _MeasuredFloor:
    seed, combination = task
    recipe = recipe.with_seed(seed).with_values(combination)
    try:
        floor, values = measure_floor(recipe, number, feud_seconds)
    except InputError as error:
        setting = f", with {label_of(combination)}" if combination else ""
        which = Problem(f"that is on seed {seed}{setting}")
        raise InputError(*error.problems, which) from None
    return _MeasuredFloor(values, floor.warnings)


def _samples(seeds: Sequence[int], values: Values) -> dict[int, float]:
    return {seed: value for seed, value in zip(seeds, values, strict=True) if value is not None}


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
    name: str, samples: dict[int, float], baseline: dict[int, float], comparisons: int
) -> Summary:
    values = list(samples.values())
    figure = figure_called(name)
    ceiling = 1 if figure.stat.is_share else math.inf
    estimate = figure.estimate(values)
    change = None
    differences = [value - baseline[seed] for seed, value in samples.items() if seed in baseline]
    if len(differences) > 1:
        change = change_of(differences, comparisons).within(-ceiling, ceiling)
    least = min(samples, key=samples.__getitem__)
    most = max(samples, key=samples.__getitem__)
    return Summary(*estimate, samples[least], samples[most], least, most, change)
