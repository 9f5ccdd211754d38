"""Measures some figures once: for one set of values, on one seed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from delvewright.analysis.balance import USUAL_SECONDS, play_fight
from delvewright.analysis.delving import Ending, play_delve
from delvewright.analysis.feuds import FEUD_SECONDS
from delvewright.analysis.figures import SURVIVES, WINS, Figure, FloorFigures, Source, measure_floor
from delvewright.analysis.recipe import Recipe
from delvewright.analysis.variations import Combination
from delvewright.core.constants.table import Constants
from delvewright.core.errors import InputError

Task = tuple[Combination, int]
"""Some values, and a seed. It is the seed of a floor, and the dice seed of a fight or a delve."""


class Sample(NamedTuple):
    values: tuple[float | None, ...]
    """The value of each figure, in order."""
    warnings: tuple[str, ...] = ()
    error: InputError | None = None
    """Why nothing could be measured."""


def values_in(samples: Sequence[Sample], index: int) -> list[float]:
    """Return the values of one figure, from the samples that have it."""
    return [value for sample in samples if (value := sample.values[index]) is not None]


@dataclass(frozen=True)
class Experiment:
    """Is called with a task, on any worker, and returns its sample."""

    recipe: Recipe
    floor: int
    figures: Sequence[Figure]
    seconds: float | None = None
    """How long anything is played. With None, as long as `sweep`, `balance` or `difficulty` do."""

    @property
    def is_of_one_floor(self) -> bool:
        return all(figure.is_of_floor for figure in self.figures)

    @property
    def sources(self) -> set[Source]:
        return {figure.source for figure in self.figures}

    @property
    def constants(self) -> Constants:
        """Return the constants that the values are laid over."""
        return (
            self.recipe.constants_on(self.floor) if self.is_of_one_floor else self.recipe.constants
        )

    def __call__(self, task: Task) -> Sample:
        try:
            return self._measure(*task)
        except InputError as error:
            return Sample((None,) * len(self.figures), error=error)

    def _measure(self, values: Combination, seed: int) -> Sample:
        if self.is_of_one_floor:
            recipe = self.recipe.with_floor_values(self.floor, values)
        else:
            recipe = self.recipe.with_values(values)
        sources = self.sources
        found: FloorFigures = {}
        warnings: list[str] = []
        if Source.FLOOR in sources or Source.PLAYED_FLOOR in sources:
            played = self._seconds_or(FEUD_SECONDS) if Source.PLAYED_FLOOR in sources else None
            floor, found = measure_floor(recipe.with_seed(seed), self.floor, played)
            warnings += floor.warnings
        if Source.FIGHT in sources:
            fight = play_fight(recipe.create_world(seed), self._seconds_or(USUAL_SECONDS))
            for figure in self.figures:
                if figure.source is Source.FIGHT:
                    found[figure.name] = int(figure.name.removesuffix(WINS) == fight.winner)
            if fight.winner is None:
                warnings.append("the fight is a draw, which is nobody's win")
        if Source.DELVE in sources:
            delve = play_delve(recipe.with_delving_party().create_world(seed), self.seconds)
            found[SURVIVES] = int(delve.ending is not Ending.DIED)
            if delve.hindrance:
                cause = delve.hindrance.removesuffix(".")
                warnings.append(f"an unfinished delve counts as survived. {cause}")
        return Sample(tuple(found[figure.name] for figure in self.figures), tuple(warnings))

    def _seconds_or(self, usual: float) -> float:
        return usual if self.seconds is None else self.seconds
