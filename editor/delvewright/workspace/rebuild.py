"""A recipe made ready to show: what the app has built for it beside the user's typing."""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from delvewright.analysis.recipe import Recipe
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.dungeon.floor import Floor
from delvewright.dungeon.measures import Measures, measure
from delvewright.dungeon.sheet.model import Order
from delvewright.sim.clock import stamp
from delvewright.sim.history.timeline import Timeline
from delvewright.workspace.difference import describe_change

_LARGE, _LULL = 40_000, 0.3
"""A dungeon of more squares waits so many seconds for the next key, rather than slow its echo."""


@dataclass(frozen=True)
class BuiltFloor:
    """One floor, and what it was made from."""

    recipe: Recipe
    floor: Floor

    @cached_property
    def measures(self) -> Measures:
        return measure(self.floor)


class BuildResult:
    def __init__(self, recipe: Recipe, timeline: Timeline) -> None:
        self.recipe, self.timeline, self.dungeon = recipe, timeline, timeline.world.dungeon
        self.specimens = [BuiltFloor(recipe, floor) for floor in self.dungeon.floors]
        self.change = ""
        self.before: BuiltFloor | None = None


class Moment(NamedTuple):
    """Where play stood, to be played up to again under other rules."""

    clock: int
    commands: Mapping[int, Sequence[Order]]


def restage(
    recipe: Recipe, earlier: BuildResult, number: int, moment: Moment | None, is_typed: bool
) -> BuildResult:
    """Raises InputError. All that is slow about the floor in view is done here."""
    if (
        is_typed
        and not moment
        and sum(math.prod(plan.size) for plan in recipe.sheet.floors if not plan.rows) > _LARGE
    ):
        time.sleep(_LULL)
        raise_if_cancelled()
    staged = BuildResult(recipe, Timeline(recipe.stage()))
    if moment:
        staged.timeline.world.commands.update(moment.commands)
        staged.timeline.seek(moment.clock)
    staged.change = describe_change(earlier.dungeon, staged.dungeon, number)
    if moment and staged.timeline.has_begun:
        staged.change = f"Played again to {stamp(moment.clock)}"
    staged.before = next(iter(earlier.specimens[number - 1 :]), None)
    in_view = staged.specimens[min(number, len(staged.specimens)) - 1]
    _ = in_view.measures, in_view.floor.room_at((0, 0))
    return staged
