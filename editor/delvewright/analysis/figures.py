"""Names the figures that a designer can ask for: of a floor, of a feud, and of the party."""

import math
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from delvewright.analysis.feuds import FEUD_STATS, unaided_first_blow
from delvewright.analysis.recipe import Recipe
from delvewright.analysis.statistics import Estimate, mean_of, rate_of
from delvewright.core.constants.table import fold_name
from delvewright.core.errors import InputError, did_you_mean
from delvewright.dungeon.build import build_floor
from delvewright.dungeon.floor import Floor
from delvewright.dungeon.measures import STATS, Stat, measure

SURVIVES = "party.survives"
WINS = ".wins"
_YES_OR_NO = ("twoFactions", "feuds")
FloorFigures = dict[str, float | None]
"""A floor's figures by name. A floor with no feud has no `firstBlow`."""


class Source(Enum):
    """Says what has to be done to get one value of a figure."""

    FLOOR = auto()
    """Build a floor, from a seed."""
    PLAYED_FLOOR = auto()
    """Build a floor, and play it with no party."""
    FIGHT = auto()
    """Play the dungeon's feud to its end, from a dice seed."""
    DELVE = auto()
    """Send the party down the dungeon, from a dice seed."""


class Figure(NamedTuple):
    name: str
    stat: Stat
    source: Source

    @property
    def is_yes_or_no(self) -> bool:
        """Tell whether each of its values is 0 or 1, so that their mean is a rate."""
        return self.name in _YES_OR_NO or not self.is_of_floor

    @property
    def is_of_floor(self) -> bool:
        return self.source in (Source.FLOOR, Source.PLAYED_FLOOR)

    def format(self, estimate: Estimate | None) -> str:
        """Write a mean with its interval."""
        if estimate is None:
            return "none"
        if self.is_yes_or_no:
            return estimate.format_rate()
        mean, low, high = (self.stat.format(value, 1) for value in estimate)
        return f"{mean} ({low} to {high})"

    def estimate(self, values: Sequence[float]) -> Estimate:
        """Estimate its mean from one value or more."""
        if self.is_yes_or_no:
            return rate_of(int(sum(values)), len(values))
        if min(values) < 0:  # A plug-in's statistic may be negative.
            return mean_of(values)
        return mean_of(values).within(0, 1 if self.stat.is_share else math.inf)


def figure_called(name: str, factions: Iterable[str] = ()) -> Figure:
    """Return the figure of a name, however it is spelt. Raises InputError if there is none."""
    figures = all_figures(factions)
    by_label = {fold_name(figure.stat.label): figure for figure in figures}
    by_name = {fold_name(figure.name): figure for figure in figures}
    if figure := by_name.get(fold_name(name)) or by_label.get(fold_name(name)):
        return figure
    guess = did_you_mean(name, (figure.name for figure in figures))
    examples = f"; there are {', '.join(figure.name for figure in figures)}"
    raise InputError(f"no figure is called {name[:60]!r}{guess or examples}")


def stat_called(name: str) -> Stat:
    """Return the description of one of a floor's figures, by its exact name."""
    return FEUD_STATS.get(name) or STATS[name]


def floor_figures() -> list[Figure]:
    """Return the figures that a floor has as soon as it is built."""
    return [Figure(name, stat, Source.FLOOR) for name, stat in STATS.items()]


def all_figures(factions: Iterable[str]) -> list[Figure]:
    figures = floor_figures()
    figures += (Figure(name, stat, Source.PLAYED_FLOOR) for name, stat in FEUD_STATS.items())
    for faction in factions:
        wins = Stat(faction + WINS, f"The share of fights that {faction} wins.", is_share=True)
        figures.append(Figure(wins.label, wins, Source.FIGHT))
    survives = Stat(SURVIVES, "The share of runs that the party survives.", is_share=True)
    return [*figures, Figure(SURVIVES, survives, Source.DELVE)]


def measure_floor(
    recipe: Recipe, number: int, feud_seconds: float | None = None
) -> tuple[Floor, FloorFigures]:
    """Build a floor and measure it. With `feud_seconds`, also play it for that long."""
    floor = build_floor(recipe.sheet, number, recipe.constants, recipe.pool, cache=recipe.cache)
    figures: FloorFigures = dict(measure(floor))
    if feud_seconds is not None:
        first_blow = unaided_first_blow(recipe, number, feud_seconds)
        figures |= {"feuds": int(first_blow is not None), "firstBlow": first_blow}
    return floor, figures
