"""Histograms and confidence intervals, drawn in block glyphs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from delvewright.analysis.statistics import Estimate

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_WIDEST_BAR = 6


class Axis(NamedTuple):
    """Bins of equal width, the first beginning at `start`."""

    start: float
    step: float
    bins: int
    bar: int
    """Cells to a bin."""

    @classmethod
    def over(cls, values: Sequence[float], width: int) -> "Axis":
        """Whole numbers get whole bins, or some bins would be tall for holding more of them."""
        least, spread, most_bins = min(values), max(values) - min(values), max(1, width // 2)
        most_bins = min(most_bins, 30)
        if all(float(value).is_integer() for value in values):
            step = math.ceil((spread + 1) / most_bins)
            start, bins = least - 0.5, math.ceil((spread + 1) / step)
            return cls(start, step, bins, max(1, min(_WIDEST_BAR, width // bins)))
        bins = most_bins if spread else 1
        return cls(least, spread / bins or 1, bins, max(1, min(_WIDEST_BAR, width // bins)))

    @property
    def width(self) -> int:
        return self.bins * self.bar

    def column_of(self, value: float) -> int:
        return max(0, min(self.width - 1, int((value - self.start) / self.step * self.bar)))

    def bin_of(self, value: float) -> int:
        return self.column_of(value) // self.bar

    def counts(self, values: Sequence[float]) -> list[int]:
        counts = [0] * self.bins
        for value in values:
            counts[self.bin_of(value)] += 1
        return counts


def histogram(counts: Sequence[int], tallest: int, axis: Axis, height: int) -> list[str]:
    """From the top down. A single outlier still shows."""
    eighths = [math.ceil(8 * height * count / tallest) for count in counts]
    gap = axis.bar > 2
    return [
        "".join(
            _EIGHTHS[max(0, min(8, each - 8 * row))] * (axis.bar - gap) + " " * gap
            for each in eighths
        )
        for row in reversed(range(height))
    ]


def interval(estimate: Estimate, axis: Axis) -> tuple[str, str, str]:
    """The axis before the interval, the interval with its mean, and the axis after it."""
    mean, low, high = map(axis.column_of, estimate)
    left = "├".ljust(mean - low, "─") if low < mean else ""
    right = "┤".rjust(high - mean, "─") if high > mean else ""
    return "┄" * low, f"{left}●{right}", "┄" * (axis.width - 1 - high)
