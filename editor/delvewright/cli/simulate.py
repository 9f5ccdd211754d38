from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, takewhile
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
    start = simulation.world.clock
    end = start + clock.steps(seconds)
    every = every and max(every, clock.seconds(1))
    frame_steps = _frame_steps(start, end, every) if every else None
    if as_json:
        frames = 1 + int(seconds / every) if every else 1
        creatures = len(simulation.world.monsters) + 1
        advice = "record less often, or leave out --json"
        limits.RECORDS.check(frames * creatures, "--every", advice=advice)
        result = _record(simulation, frame_steps or [end], end)
    else:
        _print_log(simulation.world, frame_steps or (), end)
    if save:
        output.note_backup(*simulation.save(save))
        output.complain(f"wrote {save}")
    if as_json:
        output.print_json({"seconds": seconds, "steps": end - start, **result})


def _frame_steps(start: int, end: int, every: float) -> Iterator[int]:
    steps = (start + clock.steps(number * every) for number in count())
    return takewhile(lambda frame_step: frame_step <= end, steps)


def _log_line(event: Event) -> str:
    return f"{clock.stamp(event.step, 2)}  {event.text}{event.damage_told}"


def _record(simulation: Simulation, frame_steps: Iterable[int], end: int) -> dict[str, object]:
    world = simulation.world

    def play_until(target: int) -> None:
        while world.clock < target:
            step(world)
            if len(world.events) > limits.EVENTS.most:
                when = clock.stamp(world.clock)
                advice = f"it got there at {when}; stop sooner, or leave out --json"
                raise InputError(limits.EVENTS.passed(advice=advice), "--seconds")

    frames = []
    for frame_step in frame_steps:
        play_until(frame_step)
        frames.append(simulation.frame)
    play_until(end)
    blocked = [_log_line(event) for event in world.events if event.kind is EventKind.BLOCKED]
    output.warn(blocked)
    warnings = simulation.warnings + blocked
    return {"warnings": warnings, **output.pick(simulation, "routes", "events"), "frames": frames}


def _print_log(world: World, frame_steps: Iterable[int], end: int) -> None:
    def play_until(target: int) -> None:
        while world.clock < target:
            step(world)
            for event in world.events:
                output.print_line(_log_line(event))
            world.events.clear()

    for frame_step in frame_steps:
        play_until(frame_step)
        for monster in world.monsters:
            state = "{} at {:.1f},{:.1f} m".format(monster.state, *monster.at)
            output.print_line(f"{clock.stamp(frame_step, 2)}    {monster.label}: {state}")
    play_until(end)
    living = sum(monster.alive for monster in world.monsters)
    output.complain(f"after {clock.stamp(end)}, {living} of {len(world.monsters)} monsters live")
