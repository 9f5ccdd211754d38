"""Estimates means and rates, with their 95% confidence intervals."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

_RISK = 0.05
_Z = NormalDist().inv_cdf(1 - _RISK / 2)
_MOST_FREEDOM = 5000
"""Beyond this, Student's t moves by less than 0.1%."""
_SPREAD_OF_ROUNDING = math.sqrt(2 / 12)
"""The standard deviation that rounding alone gives the difference of two whole numbers."""


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    def within(self, least: float, most: float = math.inf) -> "Estimate":
        """Cut the interval off at values that the quantity cannot pass."""
        return Estimate(self.mean, max(self.low, float(least)), min(self.high, float(most)))

    def format(self, unit: str = "") -> str:
        return f"{self.mean:.1f}{unit} ({self.low:.1f} to {self.high:.1f})"

    def format_rate(self) -> str:
        rate = f"{self.mean:.0%}"
        if 0 < self.mean < 1:
            rate = {"0%": "<1%", "100%": ">99%"}.get(rate, rate)
        return f"{rate} ({100 * self.low:.0f} to {100 * self.high:.0f})"


class Rate(NamedTuple):
    """An estimate of a share of runs, under the names that JSON gives it."""

    rate: float
    low: float
    high: float

    def format(self) -> str:
        return Estimate(*self).format_rate()


def mean_of(values: Sequence[float]) -> Estimate:
    """Estimate a mean by Student's t. One value has no spread, so its interval is a point."""
    if len(values) == 1:
        return Estimate(*[fmean(values)] * 3)
    return _interval(values, stdev(values), _RISK)


def change_of(differences: Sequence[float], comparisons: int) -> Estimate:
    """Estimate the mean of two or more paired differences, as one of many comparisons.

    By Bonferroni's correction, all their intervals hold together with 95% confidence.
    """
    spread = stdev(differences)
    if not spread and differences[0] and float(differences[0]).is_integer():
        spread = _SPREAD_OF_ROUNDING  # A few counts can all move alike by luck.
    return _interval(differences, spread, _RISK / comparisons)


def _interval(values: Sequence[float], spread: float, risk: float) -> Estimate:
    mean = fmean(values)
    freedom = min(len(values) - 1, _MOST_FREEDOM)
    margin = _t_quantile(freedom, risk) * spread / math.sqrt(len(values))
    return Estimate(mean, mean - margin, mean + margin)


def rate_of(successes: int, trials: int) -> Estimate:
    """Estimate a rate by Wilson's score, which stays within 0 to 1 and is never a point."""
    rate = successes / trials
    pull = _Z**2 / trials
    middle = (rate + pull / 2) / (1 + pull)
    margin = math.sqrt(pull * (rate * (1 - rate) + pull / 4)) / (1 + pull)
    low = max(0.0, min(rate, middle - margin))
    high = min(1.0, max(rate, middle + margin))
    return Estimate(rate, low, high)


@cache
def _t_quantile(freedom: int, risk: float) -> float:
    """Return the size that Student's t exceeds with that risk, without SciPy's 35 MB."""
    low = 0.0
    high = math.pi / 2
    for _ in range(55):  # Each halving gives one bit of a float.
        angle = (low + high) / 2
        if _t_within(angle, freedom) < 1 - risk:
            low = angle
        else:
            high = angle
    return math.sqrt(freedom) * math.tan(angle)


def _t_within(angle: float, freedom: int) -> float:
    """Return the chance that the size of t is below `sqrt(freedom) * tan(angle)`.

    For whole degrees of freedom, it is a finite series in the cosine.
    """
    cosine = math.cos(angle)
    is_odd = freedom % 2
    term = cosine if is_odd else 1.0
    total = 0.0
    for power in range(is_odd, freedom - 1, 2):
        total += term
        term *= cosine**2 * (power + 1) / (power + 2)
    total *= math.sin(angle)
    return (angle + total) * 2 / math.pi if is_odd else total
