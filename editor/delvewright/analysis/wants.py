"""Reads wants, such as `rooms=14..16`, and finds the floors that meet them."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from delvewright.analysis.feuds import FEUD_SECONDS
from delvewright.analysis.figures import Figure, Source, figure_called, measure_floor
from delvewright.analysis.recipe import Recipe
from delvewright.analysis.statistics import rate_of
from delvewright.core import limits
from delvewright.core.arguments import SEED_RANGE
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.errors import InputError

SEEDS_TO_TRY = 500
"""How far `next_seed_that_passes` looks."""
_NUMBER = r"[-+]?(?:\d{1,15}(?:\.\d{1,15})?|\.\d{1,15})"
_BOUNDS = re.compile(rf"({_NUMBER})?(%)?(\.\.)?({_NUMBER})?(%)?")
_EXAMPLES = "such as rooms=14..16, deadEnds=..3 or party.survives=40..80%"


@dataclass(frozen=True)
class Want:
    """A range for a figure. An end that is left out is infinite."""

    figure: Figure
    low: float = -math.inf
    high: float = math.inf

    @classmethod
    def of(cls, figure: Figure, low: float | None, high: float | None) -> "Want":
        """Make a want. Raises InputError if nothing could meet it, or if everything would."""
        if low is None and high is None:
            raise InputError(f"{figure.name} needs a least value, a most value or both")
        want = cls(figure, -math.inf if low is None else low, math.inf if high is None else high)
        if not want.low <= want.high:
            raise InputError(f"the range of {figure.name} runs backward: put the least first")
        given = [end for end in (low, high) if end is not None]
        if figure.stat.is_share and not all(0 <= end <= 1 for end in given):
            raise InputError(f"{figure.name} is a share: write it as 0.4..0.6, or as 40..60%")
        if want.high < 0 and not figure.stat.layout:  # A plug-in's statistic may be negative.
            raise InputError(f"{figure.name} is never below 0")
        return want

    @property
    def name(self) -> str:
        return self.figure.name

    def is_met_by(self, value: float | None) -> bool:
        return value is not None and self.low <= value <= self.high

    @property
    def range_text(self) -> str:
        """Return the range as it is typed."""
        scale, unit = (100, "%") if self.figure.stat.is_share else (1, "")
        ends = dict.fromkeys((self.low, self.high))
        return "..".join(_typed(end, scale) + unit if math.isfinite(end) else "" for end in ends)

    def __str__(self) -> str:
        return f"{self.name}={self.range_text}"


def _typed(number: float, scale: int) -> str:
    """Write a number as `parse_bounds` reads it: with no exponent, and to 15 places at most."""
    exact = Decimal(str(number)) * scale
    return f"{exact:.15f}".rstrip("0").removesuffix(".")


class WantFailures(NamedTuple):
    want: str
    floors: int


class WantResult(NamedTuple):
    """Says which floors meet every want, in the fields of `sweep --json`."""

    rate: float
    low: float
    high: float
    seeds: list[int]
    failures: list[WantFailures]
    """How many floors fail each want. The one that fails most comes first."""


def parse_bounds(text: str) -> tuple[float | None, float | None]:
    """Read `14..16`, `..3`, `8..`, `15` or `40..60%`. A percentage becomes a share."""
    found = _BOUNDS.fullmatch("".join(text.split()))
    if not found or (found[4] and not found[3]) or not (found[1] or found[4]):
        raise InputError(f"expected a range such as 14..16, ..3 or 40..60%, not {text[:40]!r}")
    power = "e-2" if found[2] or found[5] else ""
    low, high = (float(end + power) if end else None for end in (found[1], found[4]))
    return low, high if found[3] else low


def parse_want(text: str, factions: Iterable[str] = ()) -> Want:
    """Read `rooms=14..16`. Raises InputError."""
    name, equals, bounds = text.rpartition("=")
    if not equals or name.endswith(("<", ">")):
        raise InputError(f"a want is a figure and a range, {_EXAMPLES}, not {text[:40]!r}")
    figure = figure_called(name.strip(), factions)
    if "%" in bounds and not figure.stat.is_share:
        raise InputError(f"{figure.name} is a count, not a share: leave out the %")
    return Want.of(figure, *parse_bounds(bounds))


def parse_wants(text: str, factions: Sequence[str] = ()) -> list[Want]:
    """Read a line of wants, with commas or spaces between them. Raises InputError."""
    parts = re.split(r"[,;]|(?<=[\d%.])\s+(?=[^\W\d])", text)
    return check_wants([parse_want(part, factions) for part in parts if part.strip()])


def check_wants(wants: list[Want]) -> list[Want]:
    """Return the wants, unless there are too many, or two for one figure."""
    limits.WANTS.check(len(wants))
    names = [want.name for want in wants]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"{twice} is wanted twice: give one range, with both its ends")
    return wants


def check_floor_wants(wants: Sequence[Want]) -> None:
    """Raise InputError for a want that no single floor could meet."""
    for want in wants:
        if not want.figure.is_of_floor:
            raise InputError(f"{want.name} is a figure of many runs, not of one floor: use tune")
        is_count = not (want.figure.stat.is_share or want.figure.stat.layout)
        is_whole = want.figure.is_yes_or_no or (is_count and want.figure.source is Source.FLOOR)
        if is_whole and math.isfinite(want.low) and math.ceil(want.low) > want.high:
            raise InputError(f"one floor's {want.name} is a whole number, so none can meet {want}")


def needs_play(wants: Iterable[Want]) -> bool:
    """Tell whether a floor has to be played before it can be judged."""
    return any(want.figure.source is Source.PLAYED_FLOOR for want in wants)


def unmet(wants: Iterable[Want], figures: Mapping[str, float | None]) -> list[Want]:
    return [want for want in wants if not want.is_met_by(figures[want.name])]


def judge_floors(
    wants: Sequence[Want], figures_by_seed: Mapping[int, Mapping[str, float | None]]
) -> WantResult:
    """Count the floors that meet every want, and those that fail each."""
    failed = {seed: unmet(wants, figures) for seed, figures in figures_by_seed.items()}
    passing = [seed for seed, own in failed.items() if not own]
    failures = [
        WantFailures(str(want), sum(want in own for own in failed.values())) for want in wants
    ]
    failures.sort(key=lambda failure: -failure.floors)
    return WantResult(*rate_of(len(passing), len(failed)), passing, failures)


def next_seed_that_passes(recipe: Recipe, number: int, wants: Sequence[Want]) -> int | None:
    """Find the first seed after the recipe's whose floor meets every want."""
    first = recipe.sheet.seed + 1
    seconds = FEUD_SECONDS if needs_play(wants) else None
    for seed in range(first, min(first + SEEDS_TO_TRY, SEED_RANGE[1] + 1)):
        raise_if_cancelled()
        _, figures = measure_floor(recipe.with_seed(seed), number, seconds)
        if not unmet(wants, figures):
            return seed
    return None
