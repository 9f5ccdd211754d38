"""Finds which constants move which figures, by moving each down and up on the same seeds."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean, pstdev
from typing import Any, NamedTuple

from delvewright.analysis.figures import Figure, Source, floor_figures, stat_called
from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import Progress, RunBatch, Runner
from delvewright.analysis.statistics import change_of
from delvewright.analysis.tuning.adjustments import Adjustment, Bounds, make_adjustment
from delvewright.analysis.tuning.experiment import Experiment, Sample, Task
from delvewright.analysis.tuning.request import why_it_is_useless
from delvewright.analysis.variations import format_varied, label_of
from delvewright.core import limits
from delvewright.core.constants.generator import GENERATOR
from delvewright.core.constants.table import Stage
from delvewright.core.errors import InputError
from delvewright.dungeon.layouts.registry import constants_for

USUAL_SEEDS = "1-20"
_STEP = 0.2
"""How far a value is moved each way, as a share of its range."""


class Effect(NamedTuple):
    """Says how a figure's mean moves when a constant goes from its lower value to its higher."""

    change: float
    low: float
    high: float
    strength: float
    """The change, in standard deviations of the figure from seed to seed."""

    @property
    def is_real(self) -> bool:
        return self.low > 0 or self.high < 0


class ConstantEffects(NamedTuple):
    name: str
    lower: Any
    higher: Any
    effects: dict[str, Effect]
    """By figure. One that never moves is left out."""

    @property
    def values_text(self) -> str:
        return f"{format_varied(self.lower)} → {format_varied(self.higher)}"

    def summary(self) -> str:
        """List its real effects, the strongest first."""
        real = [pair for pair in self.effects.items() if pair[1].is_real]
        real.sort(key=lambda pair: -abs(pair[1].strength))
        moves = (f"{name} {stat_called(name).format(each.change, 1, True)}" for name, each in real)
        return ", ".join(moves) or "nothing that stands out from luck"

    @property
    def strength(self) -> float:
        return max(
            (abs(each.strength) for each in self.effects.values() if each.is_real), default=0
        )


@dataclass(frozen=True)
class Influence:
    """Holds the fields of `influence --json`."""

    floors: int
    """The seeds on which each pair of values was compared."""
    constants: list[ConstantEffects]
    """The strongest comes first."""
    warnings: Sequence[str] = ()

    @property
    def method(self) -> str:
        return f"Compared on {self.floors:,} seeds. Only effects that are 95% sure are shown."

    @property
    def moved_figures(self) -> list[Figure]:
        """Return the figures that some constant really moves."""
        effects = (pair for each in self.constants for pair in each.effects.items())
        moved = {name for name, effect in effects if effect.is_real}
        return [figure for figure in floor_figures() if figure.name in moved]


def usual_adjustments(experiment: Experiment) -> list[Adjustment]:
    """List the numbers that shape or stock the floor, and those of behaviour if it is played."""
    known = experiment.constants
    stages = {Stage.STOCKING}
    if not experiment.recipe.sheet.floors[experiment.floor - 1].is_drawn:
        stages.add(Stage.WALLS)
    if Source.PLAYED_FLOOR in experiment.sources:
        stages.add(Stage.BEHAVIOUR)
    return [
        make_adjustment(constant.name, (None, None), experiment.recipe, known)
        for constant in constants_for(known)
        if constant.stage in stages
        and constant.topic != GENERATOR
        and (constant.has_default or constant.name in known.arguments)
        and not isinstance(known.value_of(constant), str)
    ]


def run_influence(
    recipe: Recipe,
    number: int,
    seeds: Sequence[int],
    asked: Sequence[tuple[str, Bounds]],
    runner: Runner,
    progress: Progress,
) -> Influence:
    """Compare the names that are `asked` for, or else every constant that the floor uses."""
    if len(seeds) < 2:
        raise InputError("two seeds at least are needed, to tell an effect from luck")
    experiment = Experiment(recipe.with_cache(), number, floor_figures())
    adjustments = [make_adjustment(*each, recipe, experiment.constants) for each in asked]
    names = [each.name for each in adjustments]
    for name in names:
        if cause := why_it_is_useless(name, names, experiment):
            raise InputError(f"{name} cannot move a floor's figures: {cause}")
    adjustments = adjustments or usual_adjustments(experiment)
    pairs = zip(names, asked, strict=True)
    ranged = {name for name, (_, bounds) in pairs if bounds != (None, None)}
    limits.RUNS.check(2 * len(adjustments) * len(seeds))
    with runner.started(experiment) as run_batch:
        return measure_influence(experiment, adjustments, seeds, run_batch, progress, ranged)


def measure_influence(
    experiment: Experiment,
    adjustments: Sequence[Adjustment],
    seeds: Sequence[int],
    run_batch: RunBatch[Task, Sample],
    progress: Progress,
    ranged: Collection[str] = (),
) -> Influence:
    """Compare two values of each adjustment. For the `ranged`, they are the ends of the range."""
    pairs = {each.name: _two_values(each, each.name in ranged) for each in adjustments}
    settings = [{name: value} for name, pair in pairs.items() for value in pair]
    # A seed's settings lie together, so that those which move no wall share one layout.
    samples = run_batch([(values, seed) for seed in seeds for values in settings], progress)
    columns = [samples[index :: len(settings)] for index in range(len(settings))]
    errors = [next((each.error for each in column if each.error), None) for column in columns]
    if errors and all(errors) and errors[0]:
        raise errors[0]
    warnings = [
        f"with {label_of(values)}: {error}"
        for values, error in zip(settings, errors, strict=True)
        if error
    ]
    comparisons = len(pairs) * len(experiment.figures)
    rows = []
    for index, (name, pair) in enumerate(pairs.items()):
        lower, higher = columns[2 * index : 2 * index + 2]
        effects = {
            figure.name: effect
            for column, figure in enumerate(experiment.figures)
            if (effect := _effect(lower, higher, column, comparisons))
        }
        rows.append(ConstantEffects(name, *pair, effects))
    return Influence(len(seeds), sorted(rows, key=lambda row: -row.strength), warnings)


def _two_values(adjustment: Adjustment, takes_ends: bool) -> tuple[Any, Any]:
    values = adjustment.values
    start = adjustment.start
    if adjustment.positions is None or takes_ends:
        return values[0], values[-1]
    position = adjustment.positions[start]
    lower = min(adjustment.index_near(position - _STEP), max(0, start - 1))
    higher = max(adjustment.index_near(position + _STEP), min(len(values) - 1, start + 1))
    return values[lower], values[higher]


def _effect(
    lower: Sequence[Sample], higher: Sequence[Sample], column: int, comparisons: int
) -> Effect | None:
    both = (
        (low.values[column], high.values[column]) for low, high in zip(lower, higher, strict=True)
    )
    pairs = [(low, high) for low, high in both if low is not None and high is not None]
    differences = [high - low for low, high in pairs]
    if len(pairs) < 2 or not any(differences):
        return None
    change = change_of(differences, comparisons)
    spread = fmean(map(pstdev, zip(*pairs, strict=True)))
    return Effect(*change, change.mean / max(spread, abs(change.mean) / 10, 1e-9))
