"""A recipe made ready to show: what the app has built for it beside the user's typing."""

import math
import time
from dataclasses import dataclass
from functools import cached_property

from delvewright.core.abandoning import checkpoint
from delvewright.dungeon.floor import Floor
from delvewright.dungeon.measures import Measures, measure
from delvewright.sim.timeline import Timeline
from delvewright.workspace.difference import describe_change
from delvewright.workspace.recipe import Recipe

_LARGE, _LULL = 40_000, 0.3
"""A dungeon of more squares waits so many seconds for the next key, rather than slow its echo."""


@dataclass(frozen=True)
class Specimen:
    """One floor, and what it was made from."""

    recipe: Recipe
    floor: Floor

    @cached_property
    def measures(self) -> Measures:
        return measure(self.floor)


class Staged:
    def __init__(self, recipe: Recipe, timeline: Timeline) -> None:
        self.recipe, self.timeline, self.dungeon = recipe, timeline, timeline.world.dungeon
        self.specimens = [Specimen(recipe, floor) for floor in self.dungeon.floors]
        self.change = ""
        self.before: Specimen | None = None


def restage(recipe: Recipe, earlier: Staged, number: int) -> Staged:
    """Raises InputError. All that is slow about the floor in view is done here."""
    if sum(math.prod(plan.size) for plan in recipe.sheet.floors if not plan.rows) > _LARGE:
        time.sleep(_LULL)
        checkpoint()
    staged = Staged(recipe, Timeline(recipe.stage()))
    staged.change = describe_change(earlier.dungeon, staged.dungeon, number)
    staged.before = next(iter(earlier.specimens[number - 1 :]), None)
    in_view = staged.specimens[min(number, len(staged.specimens)) - 1]
    _ = in_view.measures, in_view.floor.room_at((0, 0))
    return staged
