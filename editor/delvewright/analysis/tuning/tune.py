"""Runs a search for values that meet the wants, and checks its answer on fresh seeds."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from delvewright.analysis.runners.processes import Progress, RunBatch, Runner, part_of
from delvewright.analysis.statistics import Estimate
from delvewright.analysis.tuning.adjustments import Adjustment
from delvewright.analysis.tuning.experiment import Sample, Task, values_in
from delvewright.analysis.tuning.influence import Effect, measure_influence, usual_adjustments
from delvewright.analysis.tuning.request import LEAST_BUDGET, TuneRequest
from delvewright.analysis.tuning.search import Candidate, Search, are_met, seeds_to_be_sure
from delvewright.analysis.variations import Combination, format_varied, label_of
from delvewright.analysis.wants import Want
from delvewright.core import limits
from delvewright.core.errors import InputError
from delvewright.core.text import pluralise

FRESH_SEEDS = 1_000_001
"""The first seed of the check. No search gets near it, since a budget is at most `limits.RUNS`."""
_FEWEST_FRESH = 100
_CHECKS = 3
_SCREENING_SEEDS = range(1, 7)
_CHOSEN_FOR_A_WANT = 3
_MOST_CHOSEN = 6
_MOST_WARNINGS = 3
_SHARE_OF_SEARCH = 0.7
_USUAL_SEARCH = 500
"""Floors or runs. The end of a search cannot be foreseen, so its progress slows from about here."""


@dataclass(frozen=True)
class TuneResult:
    """Holds the fields of `tune --json`."""

    met: bool
    """Whether the mean of every figure meets its want, on the fresh seeds."""
    set: Combination
    """The value of each adjusted name. If the wants are not met, these came nearest."""
    was: dict[str, Any]
    before: dict[str, Estimate | None]
    after: dict[str, Estimate | None]
    """None for a figure that no floor has, such as `firstBlow` with no feud."""
    want: dict[str, tuple[float | None, float | None]]
    freshSeeds: tuple[int, int]
    """The first and the last of the seeds that `before` and `after` were measured on."""
    candidates: int
    runs: int
    """The floors or runs that the search used."""
    warnings: Sequence[str]
    wants: Sequence[Want] = field(repr=False)

    @property
    def changes(self) -> Combination:
        return {name: value for name, value in self.set.items() if value != self.was[name]}

    def meets(self, want: Want) -> bool:
        after = self.after[want.name]
        return want.is_met_by(after.mean if after else None)

    @property
    def verdict(self) -> str:
        if not self.met:
            return "No values were found that meet the wants. These came nearest."
        return "These values meet the wants." if self.changes else "The wants are met as it is."

    def value_rows(self) -> list[list[str]]:
        """Return a table of what was adjusted, with its headings."""
        rows = [["", "was", "proposed"]]
        for name, value in self.set.items():
            was = "not set" if self.was[name] is None else format_varied(self.was[name])
            rows.append([name, was, format_varied(value) if name in self.changes else "the same"])
        return rows

    def figure_rows(self) -> list[list[str]]:
        """Return a table of the figures, with its headings."""
        rows = [["", "want", "before (95% interval)", "after", ""]]
        for want in self.wants:
            before, after = (
                want.figure.format(each[want.name]) for each in (self.before, self.after)
            )
            rows.append(
                [want.name, want.range_text, before, after, "✓" if self.meets(want) else "✗"]
            )
        return rows

    @property
    def method(self) -> str:
        first, last = self.freshSeeds
        noun = "floor" if all(want.figure.is_of_floor for want in self.wants) else "run"
        tried = f"{pluralise(self.candidates, 'candidate')} in {pluralise(self.runs, noun)}"
        return f"It tried {tried}. The figures are of {last - first + 1:,} fresh seeds."


def run_tune(request: TuneRequest, budget: int, runner: Runner, progress: Progress) -> TuneResult:
    """Search with at most `budget` floors or runs, and measure the answer. Raises InputError."""
    with runner.started(request.experiment) as run_batch:
        return _Tuning(request, run_batch, progress).run(budget)


class _Tuning:
    def __init__(
        self, request: TuneRequest, run_batch: RunBatch[Task, Sample], progress: Progress
    ) -> None:
        self._request = request
        self._run_batch = run_batch
        self._progress = progress
        self._share = 0.0
        self._measured = 0
        self._earlier_candidates = 0

    def run(self, budget: int) -> TuneResult:
        wants = self._request.wants
        search, found = self._search(budget)
        rejected_runs = 0
        seeds = range(FRESH_SEEDS, FRESH_SEEDS)
        for checks_left in reversed(range(_CHECKS)):
            candidate = found or search.nearest()
            count = max(_FEWEST_FRESH, seeds_to_be_sure(wants, search.samples[candidate]))
            seeds = range(seeds.stop, seeds.stop + count)
            values = search.values_of(candidate)
            after = self._check(values, seeds, 0.5)
            if not found or not checks_left or are_met(wants, after):
                break
            search.reject(found, after)
            rejected_runs += len(after)
            found = search.run()
        if error := next((sample.error for sample in after if sample.error), None):
            raise error
        was = {adjustment.name: adjustment.present for adjustment in search.adjustments}
        before = after if values == was else self._check({}, seeds, 1)
        warnings = [*self._request.warnings, *_warnings_of(after)]
        for failed, error in list(search.errors.items())[:1]:
            failures = pluralise(len(search.errors), "candidate")
            warnings.append(
                f"{failures} failed, such as {label_of(search.values_of(failed))}: {error}"
            )
        if not are_met(wants, after):
            warnings += _advice(search, values)
        return TuneResult(
            are_met(wants, after),
            values,
            was,
            _estimates(wants, before),
            _estimates(wants, after),
            {want.name: (_finite(want.low), _finite(want.high)) for want in wants},
            (seeds[0], seeds[-1]),
            self._earlier_candidates + len(search.samples),
            self._measured + rejected_runs,
            warnings,
            wants,
        )

    def _search(self, budget: int) -> tuple[Search, Candidate | None]:
        """Search once. If that fails with constants of our own choice, choose others and go on."""
        wants = self._request.wants
        adjustments = self._request.adjustments or self._choose_adjustments(wants, {})
        search = Search(adjustments, wants, self._measure, budget)
        found = search.run()
        if found or self._request.adjustments or search.budget_left < LEAST_BUDGET:
            return search, found
        if not (adjustments := self._choose_again(search)):
            return search, None
        self._earlier_candidates = len(search.samples)
        search = Search(adjustments, wants, self._measure, search.budget_left)
        return search, search.run()

    def _advance_to(self, share: float) -> Progress:
        """Return the progress of the next batch, which ends at that share of the whole."""
        start = self._share
        self._share = max(start, share)
        return part_of(self._progress, start, self._share)

    def _search_progress(self, tasks: int) -> Progress:
        self._measured += tasks
        return self._advance_to(-_SHARE_OF_SEARCH * math.expm1(-self._measured / _USUAL_SEARCH))

    def _measure(self, values: Combination, seeds: range) -> list[Sample]:
        tasks = [(values, seed) for seed in seeds]
        return self._run_batch(tasks, self._search_progress(len(tasks)))

    def _check(self, values: Combination, seeds: range, share_of_rest: float) -> list[Sample]:
        progress = self._advance_to(self._share + (1 - self._share) * share_of_rest)
        return self._run_batch([(values, seed) for seed in seeds], progress)

    def _choose_again(self, search: Search) -> list[Adjustment]:
        """Keep what brought a failed search nearer, and add what moves the figures still amiss.

        Return nothing if no other constant moves them.
        """
        nearest = search.nearest()
        values = search.values_of(nearest)
        moved = [each for each in search.adjustments if values[each.name] != each.present]
        wants = self._request.wants
        estimates = _estimates(wants, search.samples[nearest])
        means = {name: each.mean if each else None for name, each in estimates.items()}
        # The figure that gave way need not be the one that is amiss, so the others follow it.
        amiss_first = sorted(wants, key=lambda want: want.is_met_by(means[want.name]))
        try:
            others = self._choose_adjustments(amiss_first, values)
        except InputError:
            return []
        return [*moved, *others][: limits.ADJUSTED.most]

    def _choose_adjustments(self, wants: Sequence[Want], fixed: Combination) -> list[Adjustment]:
        """Try each constant that is not `fixed`, and keep those that move each figure most."""

        def run_batch(tasks: Sequence[Task], progress: Progress) -> list[Sample]:
            return self._run_batch([(fixed | values, seed) for values, seed in tasks], progress)

        experiment = self._request.experiment
        usual = {
            each.name: each for each in usual_adjustments(experiment) if each.name not in fixed
        }
        progress = self._search_progress(2 * len(usual) * len(_SCREENING_SEEDS))
        rows = measure_influence(
            experiment, list(usual.values()), _SCREENING_SEEDS, run_batch, progress
        ).constants
        rankings = []
        for want in wants:
            effects = {row.name: row.effects[want.name] for row in rows if want.name in row.effects}
            ranked = sorted(effects, key=lambda name: -_surely_moved_by(effects[name]))
            rankings.append(ranked[:_CHOSEN_FOR_A_WANT])
        in_turns = (name for names in zip_longest(*rankings) for name in names if name)
        if not (chosen := list(dict.fromkeys(in_turns))[:_MOST_CHOSEN]):
            names = " or ".join(want.name for want in wants)
            raise InputError(f"no constant was seen to move {names}: name what to adjust")
        return [usual[name] for name in chosen]


def _surely_moved_by(effect: Effect) -> float:
    """Return the size of an effect, less a part of its doubt."""
    return abs(effect.change) - (effect.high - effect.low) / 8


def _finite(bound: float) -> float | None:
    return bound if math.isfinite(bound) else None


def _estimates(wants: Sequence[Want], samples: Sequence[Sample]) -> dict[str, Estimate | None]:
    columns = (values_in(samples, index) for index in range(len(wants)))
    return {
        want.name: want.figure.estimate(values) if values else None
        for want, values in zip(wants, columns, strict=True)
    }


def _warnings_of(samples: Sequence[Sample]) -> Iterator[str]:
    counts = Counter(warning for sample in samples for warning in dict.fromkeys(sample.warnings))
    for warning, count in counts.most_common(_MOST_WARNINGS):
        yield f"{warning} (on {count:,} of {len(samples):,} fresh seeds)"


def _advice(search: Search, values: Combination) -> Iterator[str]:
    """Say what may have kept the search from the wants."""
    if search.budget_left <= 0:
        yield "the search used its whole budget, so a larger one may do better"
    for each in search.adjustments:
        value = values[each.name]
        if each.positions and value != each.present and value in (each.values[0], each.values[-1]):
            yield f"{label_of({each.name: value})} is at the end of the range that was searched"
