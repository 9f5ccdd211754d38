"""Draws bars, histograms and confidence intervals as text."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from delvewright.analysis.statistics import Estimate

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_WIDEST_BAR = 6
_MOST_BINS = 30


class Axis(NamedTuple):
    """Divides values into bins of equal width, the first beginning at `start`."""

    start: float
    step: float
    bins: int
    bar_width: int

    @classmethod
    def over(cls, values: Sequence[float], width: int) -> "Axis":
        """Fit an axis to some values, in a number of columns."""
        start = min(values)
        spread = max(values) - start
        most_bins = max(1, min(width // 2, _MOST_BINS))
        if all(float(value).is_integer() for value in values):
            # Whole numbers get whole bins, or some bins would be tall for holding more of them.
            step: float = math.ceil((spread + 1) / most_bins)
            bins = math.ceil((spread + 1) / step)
            start -= 0.5
        else:
            bins = most_bins if spread else 1
            step = spread / bins or 1
        return cls(start, step, bins, max(1, min(_WIDEST_BAR, width // bins)))

    @property
    def width(self) -> int:
        return self.bins * self.bar_width

    def holds(self, value: float) -> bool:
        return 0 <= round((value - self.start) / self.step, 6) <= self.bins

    def column_of(self, value: float) -> int:
        return max(0, min(self.width - 1, int((value - self.start) / self.step * self.bar_width)))

    def bin_of(self, value: float) -> int:
        return self.column_of(value) // self.bar_width

    def counts(self, values: Sequence[float]) -> list[int]:
        counts = Counter(map(self.bin_of, values))
        return [counts[index] for index in range(self.bins)]


def filled_bar(share: float, width: int) -> tuple[str, str]:
    """Return the full part of a bar, to the nearest half cell, and its empty part.

    Only none looks empty, and only all looks full.
    """
    halves = round(2 * width * share)
    if 0 < share < 1:
        halves = max(1, min(2 * width - 1, halves))
    full = "█" * (halves // 2) + "▌" * (halves % 2)
    return full, "┄" * (width - len(full))


def scale(axis: Axis, least: tuple[float, str], most: tuple[float, str]) -> str:
    """Return a line that has the labels of two values under their own columns."""
    line = " " * max(0, axis.column_of(least[0]) - len(least[1]) // 2) + least[1]
    if most[1] == least[1]:
        return line
    end = min(axis.width, axis.column_of(most[0]) + 1 + (len(most[1]) - 1) // 2)
    return line + f" {most[1]}".rjust(end - len(line))


def histogram(counts: Sequence[int], tallest: int, axis: Axis, height: int) -> Iterator[str]:
    """Yield the rows of a histogram, from the top down. A single outlier still shows."""
    bars = [math.ceil(8 * height * count / tallest) for count in counts]
    filled = axis.bar_width - 1 if axis.bar_width > 2 else axis.bar_width
    for row in reversed(range(height)):
        glyphs = (_EIGHTHS[max(0, min(8, eighths - 8 * row))] for eighths in bars)
        yield "".join((glyph * filled).ljust(axis.bar_width) for glyph in glyphs)


def interval(estimate: Estimate, axis: Axis) -> tuple[str, str, str]:
    """Return the axis before the interval, the interval with its mean, and the axis after it.

    An arrow ends an interval that runs on beyond the axis.
    """
    mean, low, high = map(axis.column_of, estimate)
    start = "├" if axis.holds(estimate.low) else "←"
    end = "┤" if axis.holds(estimate.high) else "→"
    left = start.ljust(mean - low, "─") if low < mean else ""
    right = end.rjust(high - mean, "─") if high > mean else ""
    return "┄" * low, f"{left}●{right}", "┄" * (axis.width - 1 - high)
