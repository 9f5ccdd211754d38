from collections.abc import Iterable, Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from delvewright.analysis.recipe import load_recipe
from delvewright.cli.lua_options import NoLua
from delvewright.cli.options import (
    AsJson,
    ConstantsFile,
    Seed,
    Settings,
    check_not_an_input,
    check_seconds,
    known_seed,
)
from delvewright.cli.output import complain, say, say_json, warn, write_source
from delvewright.core import limits
from delvewright.core.errors import InputError
from delvewright.dungeon.sheet.scene import LONGEST_PLAY
from delvewright.sim import clock, records
from delvewright.sim.history.scene_saving import scene_text
from delvewright.sim.state.events import Event, EventKind
from delvewright.sim.state.world import World


def simulate(
    sheet: Annotated[Path, Argument(metavar="SHEET")],
    seconds: Annotated[float, Option(metavar="S", help="Game seconds to run.")] = 60,
    every: Annotated[
        float | None, Option(metavar="S", help="Record everyone at 0 and each S seconds.")
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="OUT", help="Write the last moment as a sheet that plays on.")
    ] = None,
    seed: Seed = None,
    dice_seed: Annotated[
        int | None,
        Option(
            metavar="N",
            callback=known_seed,
            help="Decides what is rolled in play. The seed otherwise.",
        ),
    ] = None,
    constants: ConstantsFile = None,
    settings: Settings = None,
    no_lua: NoLua = False,
    as_json: AsJson = False,
) -> None:
    """Run a sheet with no screen, and print the log."""
    check_seconds(seconds)
    if every is not None and not 0 < every <= LONGEST_PLAY:
        raise InputError(f"must be above 0 and at most {LONGEST_PLAY}, not {every:g}", "--every")
    recipe, problems = load_recipe(sheet, seed, constants, settings or ())
    if save and not recipe.sheet.scene:
        check_not_an_input(save, recipe, constants)
    world = recipe.stage(dice_seed)
    warn(warnings := [*map(str, problems), *world.warnings])
    first, last = world.clock, world.clock + clock.steps(seconds)
    frame_steps = _frame_steps(first, last, every) if every else None
    if as_json:
        frames = 1 + int(seconds / max(every, clock.seconds(1))) if every else 1
        advice = "record less often, or leave out --json"
        limits.RECORDS.check(frames * (len(world.monsters) + 1), "--every", advice=advice)
        result = _recorded(world, frame_steps or [last], last, warnings)
    else:
        _narrate(world, frame_steps or (), last)
    if save:
        write_source(save, scene_text(world).encode())
        complain(f"wrote {save}")
    if as_json:
        say_json({"seconds": seconds, "steps": last - first, **result})


def _recorded(
    world: World, frame_steps: Iterable[int], last: int, warnings: list[str]
) -> dict[str, object]:
    def run_to(step: int) -> None:
        while world.clock < step:
            world.step()
            if len(world.events) > limits.EVENTS.most:
                advice = (
                    f"it got there at {clock.stamp(world.clock)}; stop sooner, or leave out --json"
                )
                raise InputError(limits.EVENTS.passed(advice=advice), "--seconds")

    frames = []
    for step in frame_steps:
        run_to(step)
        frames.append(records.frame(world))
    run_to(last)
    blocked = [_line(event) for event in world.events if event.kind is EventKind.BLOCKED]
    warn(blocked)
    return {
        "warnings": warnings + blocked,
        "routes": records.routes(world),
        "events": [records.event(event) for event in world.events],
        "frames": frames,
    }


def _frame_steps(first: int, last: int, every: float) -> Iterator[int]:
    interval = max(every, clock.seconds(1))
    return takewhile(last.__ge__, (first + clock.steps(number * interval) for number in count()))


def _line(event: Event) -> str:
    return f"{clock.stamp(event.step, 2)}  {event.text}{event.damage_told}"


def _narrate(world: World, frame_steps: Iterable[int], last: int) -> None:
    def tell_until(step: int) -> None:
        while world.clock < step:
            world.step()
            for event in world.events:
                say(_line(event))
            world.events.clear()

    for step in frame_steps:
        tell_until(step)
        for monster in world.monsters:
            place = "{:.1f},{:.1f} m".format(*monster.at)
            say(f"{clock.stamp(step, 2)}    {monster.label}: {monster.state} at {place}")
    tell_until(last)
    living = sum(monster.alive for monster in world.monsters)
    complain(f"after {clock.stamp(last)}, {living} of {len(world.monsters)} monsters live")
