"""Predicts a figure at values that were never tried, from those that were.

The model is a Gaussian process: a smooth curve through noisy measurements, with an uncertainty
that grows away from them. Every measurement is the mean over the seeds 1 to n, so any two share
some of their luck, and the model allows for that.
"""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np
from numpy.typing import NDArray

from delvewright.analysis.wants import Want

Array = NDArray[np.float64]
_SHARED_LUCK = 0.3
"""The share of a value's variance that is taken to come from its seed, whatever is adjusted."""
_NEAR_LUCK = 0.6
_NEAR = 0.1
"""Values as near as this give nearly the same floor, and so share more of their luck."""
_REACHES = (0.15, 0.35, 0.8)
"""How far along a range one measurement may tell about another. The likeliest is used."""
_SIZES = (0.5, 1, 2)
_LOGISTIC_LIKE_NORMAL = 1.702
_SUREST_RATE = 0.995
_POOLED_WEIGHT = 6
"""A few values say little of their spread, so the spread of all counts as so many more."""


class FigureModel:
    """Works on a scale where the figure is nearly straight: log odds, or else a square root."""

    def __init__(self, want: Want, points: Array, samples: Sequence[Sequence[float]]) -> None:
        """Fit the model. Each row of `points` holds positions from 0 to 1, and has its samples."""
        self._want = want
        self._points = points
        counts = np.array([len(each) for each in samples])
        measure = _log_odds if want.figure.is_yes_or_no else _roots
        means, spreads = measure(samples)
        self._low, self._high = self._scaled_bounds()
        self._centre = float(np.average(means, weights=counts))
        self.spread = float(np.average(spreads, weights=counts))
        """The standard deviation of one value, on the model's scale."""
        distances = np.linalg.norm(points[:, None, :] - points[None, :, :], axis=2)
        luck = _SHARED_LUCK + _NEAR_LUCK * _matern(distances / _NEAR)
        np.fill_diagonal(luck, 1)
        noise = luck * np.outer(spreads, spreads) / np.maximum.outer(counts, counts)
        self._fit(means - self._centre, noise)

    def _scaled_bounds(self) -> tuple[float, float]:
        want = self._want
        is_bounded_below = want.low > 0 or (want.figure.stat.layout and math.isfinite(want.low))
        is_bounded_above = want.high < (1 if want.figure.stat.is_share else math.inf)
        low = self._scaled(want.low) if is_bounded_below else -math.inf
        high = self._scaled(want.high) if is_bounded_above else math.inf
        return low, high

    def _scaled(self, value: float) -> float:
        if not self._want.figure.is_yes_or_no:
            return math.copysign(math.sqrt(abs(value)), value)
        rate = max(1 - _SUREST_RATE, min(_SUREST_RATE, value))
        return math.log(rate / (1 - rate))

    def _fit(self, means: Array, noise: Array) -> None:
        """Choose the likeliest curve. It is assumed able to bend as far as the want."""
        to_want = max(self._low - self._centre, self._centre - self._high, 0)
        usual_size = max(to_want, float(np.abs(means).max()), self.spread)
        best = -math.inf
        for reach, factor in product(_REACHES, _SIZES):
            size = usual_size * factor
            covariance = size**2 * _likeness(self._points, self._points, reach) + noise
            inverse = np.linalg.inv(covariance + 1e-9 * size**2 * np.eye(len(means)))
            likelihood = np.linalg.slogdet(inverse)[1] - means @ inverse @ means
            # With few points, a long reach and the usual size are the better guess.
            likelihood += math.log(reach) - abs(math.log(factor))
            if likelihood > best:
                best = likelihood
                self._reach = reach
                self._size = size
                self._inverse = inverse
        self._weights = self._inverse @ means

    def predict(self, points: Array) -> tuple[Array, Array]:
        """Return the likeliest value at each point, and its standard deviation."""
        shared = self._size**2 * _likeness(points, self._points, self._reach)
        own = self._size**2 * _likeness_to_itself(points)
        variance = own - np.sum(shared @ self._inverse * shared, axis=1)
        return self._centre + shared @ self._weights, np.sqrt(np.maximum(variance, 1e-12))

    def log_chance(self, points: Array) -> Array:
        """Return the logarithm of the chance that each point meets the want."""
        mean, deviation = self.predict(points)
        above = _LOGISTIC_LIKE_NORMAL * (mean - self._low) / deviation
        below = _LOGISTIC_LIKE_NORMAL * (self._high - mean) / deviation
        width = np.maximum(above + below, 1e-9)
        chance: Array = (
            np.log(-np.expm1(-width)) - np.logaddexp(0, -above) - np.logaddexp(0, -below)
        )
        return chance

    def miss(self, points: Array) -> Array:
        """Return how far each point is from the want, in standard deviations of one value."""
        mean, _ = self.predict(points)
        return np.maximum(0, np.maximum(self._low - mean, mean - self._high)) / self.spread


def _log_odds(samples: Sequence[Sequence[float]]) -> tuple[Array, Array]:
    """Return each rate as log odds, with the standard deviation of one value on that scale."""
    counts = np.array([len(each) for each in samples])
    yes = np.array([sum(each) for each in samples]) + 0.5
    no = counts + 1 - yes
    return np.log(yes / no), np.sqrt(counts * (1 / yes + 1 / no))


def _roots(samples: Sequence[Sequence[float]]) -> tuple[Array, Array]:
    """Return the square root of each mean, with the standard deviation of one value's."""
    counts = np.array([len(each) for each in samples])
    means = np.array([np.mean(each) for each in samples])
    squares = np.array([np.var(each) for each in samples]) * counts
    smallest = max(float(np.abs(means).max()), 1e-3) / 100
    squares = squares / (4 * np.maximum(np.abs(means), smallest))
    pooled = max(squares.sum() / max(1, (counts - 1).sum()), smallest / 100)
    variances = (squares + _POOLED_WEIGHT * pooled) / (counts - 1 + _POOLED_WEIGHT)
    return np.sign(means) * np.sqrt(np.abs(means)), np.sqrt(variances)


def _likeness(these: Array, those: Array, reach: float) -> Array:
    """Return how alike the figure is at each pair of points.

    It is a level, a slope along each axis, a bend along each axis, and a bend along all at once.
    """
    apart = np.abs(these[:, None, :] - those[None, :, :]) / reach
    slopes = 4 * (these - 0.5) @ (those - 0.5).T
    together = _matern(np.sqrt(np.sum(apart**2, axis=2)))
    likeness: Array = 1 + slopes + np.mean(_matern(apart), axis=2) + together / 2
    return likeness


def _likeness_to_itself(points: Array) -> Array:
    likeness: Array = 2.5 + 4 * np.sum((points - 0.5) ** 2, axis=1)
    return likeness


def _matern(distance: Array) -> Array:
    scaled = math.sqrt(3) * distance
    return (1 + scaled) * np.exp(-scaled)
