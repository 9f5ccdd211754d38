"""Estimates means and rates, with their 95% confidence intervals."""

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, stdev
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    mean: float
    low: float
    high: float

    def format(self, unit: str = "") -> str:
        return f"{self.mean:.1f}{unit} ({self.low:.1f} to {self.high:.1f})"

    def format_rate(self) -> str:
        return f"{self.mean:.0%} ({100 * self.low:.0f} to {100 * self.high:.0f})"


def mean_of(values: Sequence[float]) -> Estimate:
    """Estimate a mean by Student's t. One value has no spread, so its interval is a point."""
    mean = fmean(values)
    count = len(values)
    margin = _t_quantile(count - 1) * stdev(values) / math.sqrt(count) if count > 1 else 0.0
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


def _t_quantile(freedom: int) -> float:
    """Return the 97.5% point of Student's t, without SciPy's 35 MB.

    It is exact for 1 and 2 degrees of freedom. Above that, Fisher's series is within 0.2%.
    """
    if freedom <= 2:
        return math.tan(0.475 * math.pi) if freedom == 1 else 0.95 * math.sqrt(2 / (1 - 0.95**2))
    z = _Z
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + sum(term / freedom**power for power, term in enumerate(terms, 1))
