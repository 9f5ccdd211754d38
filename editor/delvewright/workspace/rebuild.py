"""Builds the dungeon again whenever its recipe changes, and says what that changed."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from operator import ne
from typing import NamedTuple, TypeVar

from delvewright.analysis.recipe import Recipe
from delvewright.core import terrain
from delvewright.core.text import pluralise
from delvewright.dungeon.build import Dungeon
from delvewright.dungeon.floor import Floor, Pack
from delvewright.dungeon.floor_cache import FloorCache
from delvewright.dungeon.measures import Measures, measure
from delvewright.dungeon.sheet.model import FloorPlan, Order, Sheet
from delvewright.sim.clock import stamp
from delvewright.sim.creation import create_world
from delvewright.sim.history.timeline import Timeline
from delvewright.sim.state.world import World
from delvewright.workspace.background import Worker

T = TypeVar("T")

_LARGE_SQUARES = 40_000
_LARGE_DELAY = 0.3
"""A large dungeon waits so many seconds for the next key, rather than slow its echo."""
_OPENING_DELAY = 0.7
"""Its first build waits so long, for the app to draw its panes."""
_TYPING_SECONDS = 1.5


@dataclass(frozen=True)
class BuiltFloor:
    """One floor, and what it was made from."""

    recipe: Recipe
    floor: Floor

    @cached_property
    def measures(self) -> Measures:
        return measure(self.floor)


class BuildResult(NamedTuple):
    recipe: Recipe
    timeline: Timeline
    floors: Sequence[BuiltFloor]
    summary: str = ""
    """What the build changed, in a few words."""
    previous: BuiltFloor | None = None
    """The floor in view as it was before."""
    is_stand_in: bool = False


Moment = tuple[int, Mapping[int, Sequence[Order]]]
"""Where play stood, to be played up to again: its clock and the user's orders."""


class NewFloors(NamedTuple):
    """A dungeon's floors as soon as they are built, before anybody is set out on them."""

    recipe: Recipe
    dungeon: Dungeon
    in_view: BuiltFloor
    previous: BuiltFloor | None
    """The floor in view as it was before, if that is anything to compare with."""


def build(recipe: Recipe, cache: FloorCache) -> BuildResult:
    """Build a dungeon that has no earlier one to be compared with. Raises InputError."""
    timeline = Timeline(recipe.create_world(cache=cache))
    floors = [BuiltFloor(recipe, floor) for floor in timeline.world.dungeon.floors]
    return BuildResult(recipe, timeline, floors)


def prepare_floors(
    recipe: Recipe, cache: FloorCache, number: int, earlier: BuildResult
) -> NewFloors:
    """Do what is slow about drawing floor `number` of a recipe. Raises InputError."""
    dungeon = recipe.build(cache)
    in_view = BuiltFloor(recipe, dungeon.floors[min(number, len(dungeon.floors)) - 1])
    in_view.floor.room_at((0, 0))  # Its index of rooms is worked out on first use.
    # Neither solid rock nor a layout that stood in for a generator is anything to compare with.
    stood_in = earlier.is_stand_in or bool(recipe.generators) != bool(earlier.recipe.generators)
    has_previous = not stood_in and number <= len(earlier.floors)
    return NewFloors(recipe, dungeon, in_view, earlier.floors[number - 1] if has_previous else None)


def prepare_play(new: NewFloors, earlier: BuildResult, moment: Moment | None) -> BuildResult:
    """Set out the monsters, play up to the moment, and say what has changed. Raises InputError."""
    recipe, dungeon, in_view, previous = new
    timeline = Timeline(create_world(dungeon, recipe.dice_seed))
    floors = [
        in_view if floor is in_view.floor else BuiltFloor(recipe, floor) for floor in dungeon.floors
    ]
    _ = in_view.measures  # They are worked out on first use.
    if earlier.is_stand_in:
        return BuildResult(recipe, timeline, floors, "The dungeon is built")
    if moment and _have_same_monsters(earlier.floors, floors):
        clock, commands = moment
        timeline.world.commands.update(commands)
        timeline.seek(clock)
    if timeline.has_begun:
        summary = f"Played again to {stamp(timeline.world.clock)}"
        if previous and _comparable_packs(previous.floor) != _comparable_packs(in_view.floor):
            summary += ", with other packs"
    elif len(floors) != len(earlier.floors):
        summary = f"Now {pluralise(len(floors), 'floor')}"
    else:
        summary = _describe_change(previous, in_view) if previous else "Another floor"
    return BuildResult(recipe, timeline, floors, summary, previous)


def is_large(sheet: Sheet) -> bool:
    """Tell whether building the dungeon takes so long that the app should open without it."""
    return sum(plan.squares for plan in sheet.floors) > _LARGE_SQUARES


def stand_in_for(recipe: Recipe, cache: FloorCache) -> BuildResult:
    """Return floors of solid rock, to show until a large dungeon is built."""
    floors = (FloorPlan(rows=(terrain.WALL,)),) * len(recipe.sheet.floors)
    sheet = replace(recipe.sheet, floors=floors, party=None, scene=None)
    return build(Recipe(sheet, recipe.constants), cache)._replace(is_stand_in=True)


def _have_same_monsters(old: Sequence[BuiltFloor], new: Sequence[BuiltFloor]) -> bool:
    """Tell whether play can go on from the same moment. A monster's level may restock a floor."""

    def rosters(floors: Sequence[BuiltFloor]) -> list[int]:
        return [len(pack.members) for built in floors for pack in built.floor.packs]

    return rosters(old) == rosters(new)


def _comparable_packs(floor: Floor) -> list[Pack]:
    """Return its packs, less what freezing a floor renames."""
    return [replace(pack, room=None, facing=round(pack.facing)) for pack in floor.packs]


def are_comparable(old: Floor, new: Floor) -> bool:
    """Tell whether floors can be compared square by square. Two seeds differ everywhere."""
    is_same_floor = (old.seed, old.number) == (new.seed, new.number)
    return is_same_floor and (old.width, old.height) == (new.width, new.height)


def _describe_change(before: BuiltFloor, after: BuiltFloor) -> str:
    old = before.floor
    new = after.floor
    if not are_comparable(old, new):
        return "Another seed" if old.seed != new.seed else "Another floor"
    rows = (pair for pair in zip(old.rows, new.rows, strict=True) if pair[0] != pair[1])
    if squares := sum(sum(map(ne, *pair)) for pair in rows):
        return f"{pluralise(squares, 'square')} changed"
    if _comparable_packs(old) != _comparable_packs(new):
        return "Same walls, other packs"
    if after.recipe != before.recipe and after.recipe.differs_only_in_rules(before.recipe):
        return "Same floor, new rules"
    return "Nothing changed on this seed"


@dataclass
class Rebuilder:
    """Keeps the last good build, and builds each new recipe in the background."""

    worker: Worker
    cache: FloorCache
    on_floors: Callable[[NewFloors], object]
    """Called half way through a build, so that a plan need not wait for the monsters."""
    on_built: Callable[[], object]
    on_error: Callable[[Exception], object]
    last_seconds: float = 0
    """The processor time that the last build took."""

    def start_from(self, result: BuildResult) -> None:
        self.worker.cancel()
        self.result = result
        self.requested = result.recipe
        self._baseline = result
        self._group: object = None
        self._edited_at = -math.inf
        self._same_sheet = result.recipe.sheet
        """The newest sheet that describes the dungeon of the last good build."""

    def note_rewriting(self, before: Sheet, after: Sheet) -> None:
        """Learn that a save has changed how a sheet is written, and not its dungeon."""
        if before == self._same_sheet:
            self._same_sheet = after

    def request(self, recipe: Recipe, number: int, world: World | None, group: object) -> bool:
        """Start a build, and tell whether it plays up to the same moment.

        It does if only the rules have changed, and `world` gives the moment. Edits in quick
        succession that have the same `group` are reported as one change.
        """
        self.requested = recipe
        moment = None
        built = replace(self.result.recipe, sheet=self._same_sheet)
        if world and recipe.differs_only_in_rules(built):
            moment = world.clock, dict(world.commands)
        # On the way from 13 to 40 lie 1 and 4, and nobody wants those compared.
        now = time.monotonic()
        if group is None or group != self._group or now - self._edited_at > _TYPING_SECONDS:
            self._baseline = self.result
        self._group = group
        self._edited_at = now
        squares = sum(math.prod(plan.size) for plan in recipe.sheet.floors if not plan.is_drawn)
        delay = _LARGE_DELAY if squares > _LARGE_SQUARES and not moment else 0
        if self.result.is_stand_in:
            delay = _OPENING_DELAY
        baseline = self._baseline

        def go_on(new: NewFloors) -> None:
            self.on_floors(new)
            rest = partial(self._timed, prepare_play, new, baseline, moment)
            self.worker.submit(rest, self._receive, self.on_error)

        self._seconds = 0.0
        floors = partial(self._timed, prepare_floors, recipe, self.cache, number, baseline)
        self.worker.submit(floors, go_on, self.on_error, delay)
        return moment is not None

    def _timed(self, work: Callable[..., T], *arguments: object) -> T:
        began = time.thread_time()
        result = work(*arguments)
        self._seconds += time.thread_time() - began
        return result

    def _receive(self, result: BuildResult) -> None:
        self.result = result
        self.last_seconds = self._seconds
        self._same_sheet = result.recipe.sheet
        self.on_built()
