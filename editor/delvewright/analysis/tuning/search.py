"""Searches for the smallest change that meets the wants, in as few floors or runs as it can.

Every candidate is measured on the same seeds, 1, 2, 3 and so on, and gets only a few at first.
After each measurement, a model of each figure says which candidate is now the best bet: the
likeliest to meet the wants, less a cost for its change. So a loser never gets more seeds, and a
winner gets more until it is sure. The search then looks for a smaller change that also does.
"""

import math
from collections.abc import Callable, Sequence
from statistics import fmean, pstdev

import numpy as np
from numpy.typing import NDArray

from delvewright.analysis.tuning.adjustments import Adjustment
from delvewright.analysis.tuning.experiment import Sample, values_in
from delvewright.analysis.tuning.model import Array, FigureModel
from delvewright.analysis.variations import Combination
from delvewright.analysis.wants import Want
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.errors import InputError

Candidate = tuple[int, ...]
"""For each adjustment, the index of one of its values."""
Candidates = NDArray[np.int64]
Measure = Callable[[Combination, range], list[Sample]]

_FIRST_SEEDS = 6
_FEWEST_TO_BE_SURE = 16
_SEEDS_TO_BE_SURE = (32, 600)
_SURE = math.log(0.9)
_SURE_ENOUGH = math.log(0.7)
"""This will do for a candidate that has had all the seeds that it should need."""
_HOPELESS = math.log(0.002)
_WORTH_A_SMALLER_CHANGE = math.log(0.6)
_SMALLER = 0.9
_COST_OF_CHANGE = 1.5
"""Moving a value over its whole range must be e to this power times as likely to work."""
_COST_ONCE_MET = 5
"""The same, once the wants are met and only a smaller change is of interest."""
_CHANGE_OF_TOUCHING = 0.1
_CHANGE_OF_CHOICE = 0.7
_LOYALTY = 0.25
"""A measured candidate is preferred by so much, since its seeds are paid for."""
_STALE = 0.7
"""Beside a candidate that has had all its seeds in vain, another is a worse bet by this share."""
_CANDIDATES_A_VALUE = 14
"""The search gives up only after it has tried so many for each value that it adjusts."""
_MOST_ROUNDS = 150
_MOST_FAILURES = 12
_RANDOM_CANDIDATES = 400


def seeds_to_be_sure(wants: Sequence[Want], samples: Sequence[Sample]) -> int:
    """Return how many seeds bring the error of each mean well inside its want."""
    needed = []
    for index, want in enumerate(wants):
        values = values_in(samples, index)
        spread = pstdev(values) if values else 0
        margin = (want.high - want.low) / 2
        if want.figure.is_yes_or_no:
            middle = (max(0, want.low) + min(1, want.high)) / 2
            spread = math.sqrt(middle * (1 - middle))
            margin = middle - max(0, want.low)
        needed.append((2.5 * spread / margin) ** 2 if margin else 0)
    fewest, most = _SEEDS_TO_BE_SURE
    return math.ceil(max(fewest, min(most, max(needed))))


def are_met(wants: Sequence[Want], samples: Sequence[Sample]) -> bool:
    """Tell whether every seed could be measured, and each figure's mean meets its want."""
    columns = (values_in(samples, index) for index in range(len(wants)))
    means = (fmean(values) if values else None for values in columns)
    return not any(each.error for each in samples) and all(map(Want.is_met_by, wants, means))


class Search:
    """Holds the samples of every candidate that has been tried, and chooses the next."""

    def __init__(
        self,
        adjustments: Sequence[Adjustment],
        wants: Sequence[Want],
        measure: Measure,
        budget: int,
    ) -> None:
        """`budget` is the most floors or runs that it may use."""
        self.adjustments = adjustments
        self._wants = wants
        self._measure = measure
        self._budget = budget
        self._random = np.random.RandomState(1)  # Its numbers are the same in every NumPy.
        self._axes = [_axes_of(adjustment) for adjustment in adjustments]
        self._models: list[FigureModel] = []
        self._rounds = 0
        self._rejected: set[Candidate] = set()
        self.start = tuple(adjustment.start for adjustment in adjustments)
        self.samples: dict[Candidate, list[Sample]] = {}
        self.used = 0

    def values_of(self, candidate: Candidate) -> Combination:
        pairs = zip(self.adjustments, candidate, strict=True)
        return {adjustment.name: adjustment.values[index] for adjustment, index in pairs}

    def run(self) -> Candidate | None:
        """Return the smallest change found that meets the wants, or None. It can be run again."""
        if not self.samples:
            self._sample(self.start, _FIRST_SEEDS)
            if all(sample.error for sample in self.samples[self.start]):
                raise self.errors[self.start]
            self._settle_start()
        found = self._find(math.inf, self._budget)
        allowance = min(self._budget, self.used * 3 // 2 + 2 * _SEEDS_TO_BE_SURE[0])
        while found not in (None, self.start) and self.used < allowance:
            limit = _SMALLER * float(self._change(np.array([found]))[0])
            if not (smaller := self._find(limit, allowance)):
                break
            found = smaller
        return found

    def reject(self, candidate: Candidate, samples: Sequence[Sample]) -> None:
        """Learn that a candidate has missed on other seeds."""
        self.samples[candidate] += samples
        self.used += len(samples)
        self._rejected.add(candidate)
        self._fit()

    @property
    def budget_left(self) -> int:
        return self._budget - self.used

    @property
    def errors(self) -> dict[Candidate, InputError]:
        """Return the candidates that could not be built, each with a cause."""
        pairs = ((key, sample) for key, samples in self.samples.items() for sample in samples)
        return {candidate: sample.error for candidate, sample in pairs if sample.error}

    def nearest(self) -> Candidate:
        """Return the measured candidate that misses the wants by least."""
        if not self._models:
            return self.start
        measured = np.array(self._usable)
        points = self._points(measured)
        miss = np.sqrt(sum(model.miss(points) ** 2 for model in self._models))
        return _as_candidate(measured[np.argmin(miss + 0.2 * self._change(measured))])

    def _settle_start(self) -> None:
        """Measure the present values for as long as they seem to do, since no change is least."""
        while self._models and self.start in self._usable and self.used < self._budget:
            samples = self.samples[self.start]
            is_done = len(samples) >= seeds_to_be_sure(self._wants, samples)
            if is_done or self._is_sure(self.start) or not are_met(self._wants, samples):
                return
            self._sample(self.start, 2 * len(samples))

    def _find(self, most_change: float, allowance: int) -> Candidate | None:
        """Measure the best bets until one is sure, or until none is worth its seeds."""
        while True:
            raise_if_cancelled()
            sure = [each for each in self._usable if self._is_sure(each)]
            changes = {each: self._change(np.array([each]))[0] for each in sure}
            if allowed := [each for each in sure if changes[each] <= most_change]:
                return min(allowed, key=changes.__getitem__)
            is_spent = self.used >= allowance or self._rounds >= _MOST_ROUNDS
            if is_spent or len(self.samples) - len(self._usable) > _MOST_FAILURES:
                return None
            if not (bet := self._best_bet(most_change)):
                return None
            has_looked_round = len(self.samples) > 6 + 4 * len(self.adjustments)
            chance = self._log_chance(np.array([bet]))[0]
            if math.isfinite(most_change) and chance < _WORTH_A_SMALLER_CHANGE:
                return None
            if chance < _HOPELESS and has_looked_round:
                # The figure may jump where the model expects a slope, so try some at random too.
                if len(self.samples) > _CANDIDATES_A_VALUE * len(self.adjustments):
                    return None
                untried = (_as_candidate(row) for row in self._random_candidates())
                if not (bet := next((each for each in untried if each not in self.samples), None)):
                    return None
            affordable = len(self.samples.get(bet, ())) + allowance - self.used
            self._sample(bet, min(self._seeds_for(bet), max(_FIRST_SEEDS, affordable)))

    @property
    def _usable(self) -> list[Candidate]:
        """Return the measured candidates that never failed, and that have every figure."""
        return [
            candidate
            for candidate, samples in self.samples.items()
            if not any(sample.error for sample in samples)
            and all(values_in(samples, index) for index in range(len(self._wants)))
        ]

    def _sample(self, candidate: Candidate, seeds: int) -> None:
        samples = self.samples.setdefault(candidate, [])
        seeds = min(seeds, len(samples) + self.budget_left)
        self.used += seeds - len(samples)
        self._rounds += 1
        samples += self._measure(self.values_of(candidate), range(len(samples) + 1, seeds + 1))
        self._fit()

    def _fit(self) -> None:
        self._models = []
        if usable := self._usable:
            points = self._points(np.array(usable))
            for index, want in enumerate(self._wants):
                columns = [values_in(self.samples[candidate], index) for candidate in usable]
                self._models.append(FigureModel(want, points, columns))

    def _is_exhausted(self, candidate: Candidate) -> bool:
        """Tell whether more seeds would be wasted on it. One that looks right gets extra."""
        samples = self.samples[candidate]
        if are_met(self._wants, samples):
            return len(samples) >= self._most_seeds(samples)
        return len(samples) >= seeds_to_be_sure(self._wants, samples) / 2

    def _most_seeds(self, samples: Sequence[Sample]) -> int:
        return min(2 * seeds_to_be_sure(self._wants, samples), _SEEDS_TO_BE_SURE[1])

    def _is_sure(self, candidate: Candidate) -> bool:
        samples = self.samples[candidate]
        if len(samples) < _FEWEST_TO_BE_SURE or candidate in self._rejected:
            return False
        if not are_met(self._wants, samples):
            return False
        has_enough = len(samples) >= seeds_to_be_sure(self._wants, samples)
        chance = float(self._log_chance(np.array([candidate]))[0])
        return chance >= (_SURE_ENOUGH if has_enough else _SURE)

    def _seeds_for(self, candidate: Candidate) -> int:
        """Return how many seeds would halve the doubt about the figure that is least sure."""
        samples = self.samples.get(candidate, [])
        point = self._points(np.array([candidate]))
        wanted = 2.0 * len(samples)
        if self._models:
            model = min(self._models, key=lambda model: float(model.log_chance(point)[0]))
            wanted = max(wanted, (model.spread / model.predict(point)[1][0]) ** 2)
        if samples:
            wanted = min(wanted, 2 * len(samples), self._most_seeds(samples))
        else:  # Its first seeds may already show that it is a loser.
            wanted = min(wanted, seeds_to_be_sure(self._wants, self.samples[self.start]) / 3)
        return math.ceil(max(_FIRST_SEEDS, len(samples) + 1, min(wanted, _SEEDS_TO_BE_SURE[1])))

    def _best_bet(self, most_change: float) -> Candidate | None:
        """Score random candidates, and then improve the best, one value at a time."""
        usable = self._usable
        open_ = [each for each in usable if each not in self._rejected]
        open_ = [each for each in open_ if not self._is_exhausted(each)]
        spent = [each for each in usable if each not in open_] + self._twins()
        known = {each: _LOYALTY if each in open_ else -math.inf for each in self.samples}

        def best_of(candidates: Candidates) -> tuple[Candidate, float]:
            change = self._change(candidates)
            chance = self._log_chance(candidates) + self._repulsion(candidates, spent, _STALE)
            scores = chance - _COST_OF_CHANGE * change
            if math.isfinite(most_change):
                is_likely = chance >= _WORTH_A_SMALLER_CHANGE
                scores = np.where(is_likely, chance - _COST_ONCE_MET * change, scores - 100)
            scores += [known.get(tuple(row), 0) for row in candidates.tolist()]
            scores[change > most_change] = -math.inf
            return _as_candidate(candidates[np.argmax(scores)]), float(scores.max())

        best, score = best_of(np.array([*self.samples, *self._random_candidates()]))
        for _ in range(len(self.adjustments) + 1):
            best, score = best_of(self._lines_through(best))
        return best if math.isfinite(score) else None

    def _twins(self) -> list[Candidate]:
        """Return the candidates that gave just what an earlier one did, and taught nothing."""
        first_with: dict[object, Candidate] = {}
        if all(want.figure.is_yes_or_no for want in self._wants):
            return []  # A few wins and losses agree by chance.
        return [
            candidate
            for candidate, samples in self.samples.items()
            if first_with.setdefault(tuple(samples[:_FIRST_SEEDS]), candidate) != candidate
        ]

    def _random_candidates(self) -> Candidates:
        """Return candidates in which each value is the present one, or as often any other."""
        sizes = [len(adjustment.values) for adjustment in self.adjustments]
        shape = _RANDOM_CANDIDATES, len(sizes)
        anywhere = (self._random.random_sample(shape) * sizes).astype(np.int64)
        return np.where(self._random.random_sample(shape) < 0.5, self.start, anywhere)

    def _lines_through(self, candidate: Candidate) -> Candidates:
        lines = []
        for axis, adjustment in enumerate(self.adjustments):
            line = np.tile(candidate, (len(adjustment.values), 1))
            line[:, axis] = np.arange(len(adjustment.values))
            lines.append(line)
        return np.concatenate(lines)

    def _points(self, candidates: Candidates) -> Array:
        return np.hstack([axes[candidates[:, index]] for index, axes in enumerate(self._axes)])

    def _change(self, candidates: Candidates) -> Array:
        """Return how far each is from the present values. A whole range counts as 1."""
        change = np.zeros(len(candidates))
        for index, adjustment in enumerate(self.adjustments):
            is_moved = candidates[:, index] != adjustment.start
            if adjustment.positions is None:
                change += _CHANGE_OF_CHOICE * is_moved
            else:
                positions = self._axes[index][:, 0]
                change += np.abs(positions[candidates[:, index]] - positions[adjustment.start])
                change += _CHANGE_OF_TOUCHING * is_moved
        return change

    def _log_chance(self, candidates: Candidates) -> Array:
        """Return the log of each one's chance to meet every want. It is low near a failure."""
        points = self._points(candidates)
        chance = np.zeros(len(candidates))
        for model in self._models:
            chance += model.log_chance(points)
        usable = set(self._usable)
        failed = [each for each in self.samples if each not in usable]
        return chance + self._repulsion(candidates, failed, 1 - 1e-9)

    def _repulsion(
        self, candidates: Candidates, others: Sequence[Candidate], strength: float
    ) -> Array:
        """Return the log of a factor that falls to 1 - `strength` at each of the others."""
        points = self._points(candidates)
        factor = np.zeros(len(candidates))
        for other in others:
            distance = np.sum((points - self._points(np.array([other]))) ** 2, axis=1)
            factor += np.log1p(-strength * np.exp(-distance / 0.1**2))
        return factor


def _axes_of(adjustment: Adjustment) -> Array:
    """Return the coordinates of each value. Each of some choices gets an axis of its own."""
    if adjustment.positions is None:
        return np.eye(len(adjustment.values))
    return np.array(adjustment.positions)[:, None]


def _as_candidate(row: Candidates) -> Candidate:
    return tuple(map(int, row))
