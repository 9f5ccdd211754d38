"""A sweep: the statistics of many floors, for each setting of some constants."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import Progress, Runner
from delvewright.analysis.statistics import Estimate, mean_of, rate_of
from delvewright.analysis.variations import Setting, name_of
from delvewright.core.errors import InputError, Problem
from delvewright.dungeon.build import build_floor
from delvewright.dungeon.measures import STATS, measure


class Summary(NamedTuple):
    estimate: Estimate
    least: tuple[float, int]
    most: tuple[float, int]
    """Each a value, and the first seed that has it."""
    change: Estimate | None
    """From the first group, seed by seed, which takes the luck of the seeds out of it."""

    @property
    def change_is_real(self) -> bool:
        change = self.change
        return change is not None and (change.low > 0 or change.high < 0)


@dataclass(frozen=True)
class Group:
    setting: Setting
    seeds: Sequence[int]
    values: dict[str, Sequence[float]]
    """Of each statistic, by seed."""
    baseline: "Group | None"

    @cached_property
    def summaries(self) -> dict[str, Summary]:
        return {name: self._summary(name, values) for name, values in self.values.items()}

    def _summary(self, name: str, values: Sequence[float]) -> Summary:
        is_rate = name == "twoFactions"
        estimate = rate_of(int(sum(values)), len(values)) if is_rate else mean_of(values)
        least, most = (
            (value, self.seeds[values.index(value)]) for value in (min(values), max(values))
        )
        change = None
        if self.baseline and len(values) > 1:
            pairs = zip(values, self.baseline.values[name], strict=True)
            change = mean_of([new - old for new, old in pairs])
        return Summary(estimate, least, most, change)


def sweep(
    recipe: Recipe,
    number: int,
    seeds: Sequence[int],
    settings: Sequence[Setting],
    runner: Runner,
    progress: Progress,
) -> list[Group]:
    """Of the floor with that number."""
    # A seed's settings lie together, so that those which move no wall share one layout.
    tasks = [(seed, setting) for seed in seeds for setting in settings]
    rows = runner.map(_measure_floor, (recipe, number), tasks, progress)
    groups: list[Group] = []
    for place, setting in enumerate(settings):
        columns = zip(*rows[place :: len(settings)], strict=True)
        values: dict[str, Sequence[float]] = dict(zip(STATS, columns, strict=True))
        groups.append(Group(setting, seeds, values, groups[0] if groups else None))
    return groups


def _measure_floor(shared: tuple[Recipe, int], task: tuple[int, Setting]) -> list[float]:
    (recipe, number), (seed, setting) = shared, task
    recipe = recipe.with_seed(seed).with_values(setting)
    try:
        measures = measure(build_floor(recipe.sheet, number, recipe.constants, recipe.pool))
    except InputError as error:
        which = Problem(f"that is on seed {seed} {name_of(setting)}".strip())
        raise InputError(*error.problems, which) from None
    return [measures[name] for name in STATS]
