from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from delvewright.analysis.recipe import load_recipe
from delvewright.api import Simulation
from delvewright.cli import options, output
from delvewright.core import limits
from delvewright.core.errors import InputError
from delvewright.dungeon.sheet.scene import LONGEST_PLAY
from delvewright.sim import clock
from delvewright.sim.state.events import Event, EventKind
from delvewright.sim.state.world import World
from delvewright.sim.step import step

_DICE_SEED = "Decides what is rolled in play. The seed otherwise."


def simulate(
    sheet: options.SheetPath,
    seconds: Annotated[float, Option(metavar="S", help="Game seconds to run.")] = 60,
    every: Annotated[
        float | None, Option(metavar="S", help="Record everyone at 0 and each S seconds.")
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="OUT", help="Write the last moment as a sheet that plays on.")
    ] = None,
    seed: options.Seed = None,
    dice_seed: Annotated[
        int | None, Option(metavar="N", callback=options.check_seed, help=_DICE_SEED)
    ] = None,
    constants: options.ConstantsFile = None,
    settings: options.Settings = None,
    no_lua: options.NoLua = False,
    as_json: options.AsJson = False,
) -> None:
    """Run a sheet with no screen, and print the log."""
    options.check_seconds(seconds)
    if every is not None and not 0 < every <= LONGEST_PLAY:
        raise InputError(f"must be above 0 and at most {LONGEST_PLAY}, not {every:g}", "--every")
    recipe, problems = load_recipe(sheet, seed, constants, settings or (), run_lua=not no_lua)
    if save and not recipe.sheet.scene:  # Before the run, which may be long.
        recipe.check_not_an_input(save, constants)
    simulation = Simulation(replace(recipe.build(), warnings=tuple(map(str, problems))), dice_seed)
    output.warn(simulation.warnings)
    steps = clock.steps(seconds)
    every = every and max(every, clock.seconds(1))
    if as_json:
        result = _record(simulation, seconds, every)
    else:
        _print_log(simulation.world, steps, every)
    if save:
        output.note_backup(*simulation.save(save))
        output.print_note(f"wrote {save}")
    if as_json:
        output.print_json({"seconds": seconds, "steps": steps, **result})


def _play(
    world: World, steps: int, every: float | None, after_step: Callable[[World], None]
) -> Iterator[None]:
    """Play that many steps, and pause whenever a frame is due."""
    frames = 0
    for played in range(steps + 1):
        if played:
            step(world)
            after_step(world)
        if every and played >= clock.steps(frames * every):
            frames += 1
            yield


def _record(simulation: Simulation, seconds: float, every: float | None) -> dict[str, object]:
    world = simulation.world
    count = 1 + int(seconds / every) if every else 1
    advice = "record less often, or leave out --json"
    limits.RECORDS.check(count * (len(world.monsters) + 1), "--every", advice=advice)
    frames = [simulation.frame for _ in _play(world, clock.steps(seconds), every, _limit_events)]
    blocked = [_log_line(event) for event in world.events if event.kind is EventKind.BLOCKED]
    output.warn(blocked)
    played = output.pick(simulation, "routes", "events")
    warnings = simulation.warnings + blocked
    return {"warnings": warnings, **played, "frames": frames or [simulation.frame]}


def _limit_events(world: World) -> None:
    if len(world.events) > limits.EVENTS.most:
        advice = f"it got there at {clock.stamp(world.clock)}; stop sooner, or leave out --json"
        raise InputError(limits.EVENTS.exceeded(advice=advice), "--seconds")


def _print_log(world: World, steps: int, every: float | None) -> None:
    for _ in _play(world, steps, every, _print_events):
        for monster in world.monsters:
            state = "{} at {:.1f},{:.1f} m".format(monster.state, *monster.at)
            output.print_line(f"{clock.stamp(world.clock, 2)}    {monster.label}: {state}")
    living = f"{sum(monster.alive for monster in world.monsters)} of {len(world.monsters)}"
    output.print_note(f"after {clock.stamp(world.clock)}, {living} monsters live")


def _print_events(world: World) -> None:
    for event in world.events:
        output.print_line(_log_line(event))
    world.events.clear()


def _log_line(event: Event) -> str:
    return f"{clock.stamp(event.step, 2)}  {event.text}{event.damage_suffix}"
