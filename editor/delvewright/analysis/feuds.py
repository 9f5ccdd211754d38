"""Finds out whether the rivals on a floor come to blows, and looks for a seed on which they do."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from delvewright.analysis.recipe import Recipe
from delvewright.core.arguments import SEED_RANGE
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.dungeon.build import build_floor
from delvewright.dungeon.measures import Stat
from delvewright.sim import clock
from delvewright.sim.creation import create_world
from delvewright.sim.state.world import Event, EventKind, Level, World
from delvewright.sim.step import step

if TYPE_CHECKING:  # The app starts sooner without multiprocessing.
    from delvewright.analysis.runners.processes import Progress

FEUD_SECONDS = 90
USUAL_TRIES = 100
FEUD_STATS = {
    "feuds": Stat("feuds", "Whether rivals trade blows in time, with no party.", is_share=True),
    "firstBlow": Stat("first blow", "Seconds until the first blow, on the floors with a feud."),
}
"""What a sweep adds to its statistics if it plays its floors."""


class Feud(NamedTuple):
    """Says on which seed rivals come to blows, and when."""

    seed: int
    firstBlow: float
    """In game seconds."""


def is_feud_blow(world: World, event: Event) -> bool:
    """Return whether an event is an attack between monsters, of which neither serves the party."""
    if event.kind not in (EventKind.HIT, EventKind.EVADE):
        return False
    sides = (world.by_id.get(id_ or "") for id_ in (event.actor, event.target))
    return all(monster and not monster.is_ally for monster in sides)


def unaided_first_blow(recipe: Recipe, number: int, seconds: float) -> float | None:
    """Play one floor with no party. Return when its rivals first trade blows, if they do."""
    dungeon = recipe.down_to(number).build()
    world = create_world(replace(dungeon, floors=dungeon.floors[-1:]), recipe.dice_seed)
    return _first_blow(world, world.levels[0], seconds)


def find_feud(
    recipe: Recipe,
    number: int = 1,
    seconds: float = FEUD_SECONDS,
    tries: int = USUAL_TRIES,
    progress: "Progress" = lambda _: None,
) -> Feud | None:
    """Find the first seed after the recipe's on which rivals trade blows on that floor in time.

    The party plays too, so that whoever opens the seed sees that blow at that time.
    """
    recipe = replace(recipe, dice_seed=None).with_cache()
    first = recipe.sheet.seed + 1
    for seed in range(first, min(first + tries, SEED_RANGE[1] + 1)):
        raise_if_cancelled()
        if (time := _watched_first_blow(recipe.with_seed(seed), number, seconds)) is not None:
            return Feud(seed, time)
        progress((seed + 1 - first) / tries)
    return None


def _watched_first_blow(recipe: Recipe, number: int, seconds: float) -> float | None:
    floor = build_floor(recipe.sheet, number, recipe.constants, recipe.pool, cache=recipe.cache)
    if len(floor.factions) < 2:  # The other floors need not be built.
        return None
    world = recipe.create_world()
    return _first_blow(world, world.levels[number - 1], seconds)


def _first_blow(world: World, level: Level, seconds: float) -> float | None:
    end = world.clock + clock.steps(seconds)
    while level.hostile and world.clock < end:
        step(world)
        raise_if_cancelled()
        for event in world.events:
            if event.floor == level.floor.number and is_feud_blow(world, event):
                return round(clock.seconds(event.step), 4)
        world.events.clear()
    return None
