from collections.abc import Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from delvewright.cli.options import AsJson, ConstantsFile, Seed, Settings
from delvewright.cli.output import complain, say, say_json, warn
from delvewright.core.problems import refusal
from delvewright.sim import clock, records
from delvewright.sim.events import Event, EventKind
from delvewright.sim.world import World
from delvewright.workspace.recipe import load_recipe

_LONGEST = 7 * 24 * 3600


def simulate(
    sheet: Annotated[Path, Argument(metavar="SHEET")],
    seconds: Annotated[float, Option(metavar="S", help="Game seconds to run.")] = 60,
    every: Annotated[
        float | None, Option(metavar="S", help="Record everyone at 0 and each S seconds.")
    ] = None,
    seed: Seed = None,
    dice_seed: Annotated[
        int | None, Option(metavar="N", help="Decides what is rolled in play. The seed otherwise.")
    ] = None,
    constants: ConstantsFile = None,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Run a sheet with no screen, and print the log."""
    if not 0 <= seconds <= _LONGEST:
        raise refusal(f"must be 0 to {_LONGEST}, not {seconds:g}", "--seconds")
    if every is not None and not 0 < every <= _LONGEST:
        raise refusal(f"must be above 0 and at most {_LONGEST}, not {every:g}", "--every")
    recipe, problems = load_recipe(sheet, seed, constants, settings or ())
    world = recipe.stage(dice_seed)
    warn(warnings := [*map(str, problems), *world.warnings])
    last = clock.steps(seconds)
    if not as_json:
        _narrate(world, last, every)
        return
    frames = []
    for step in _frame_steps(last, every) if every else [last]:
        world.run_to(step)
        frames.append(records.frame(world))
    world.run_to(last)
    blocked = [_line(event) for event in world.events if event.kind is EventKind.BLOCKED]
    warn(blocked)
    say_json(
        {
            "seconds": seconds,
            "steps": last,
            "warnings": warnings + blocked,
            "routes": records.routes(world),
            "events": [records.event(event) for event in world.events],
            "frames": frames,
        }
    )


def _frame_steps(last: int, every: float) -> Iterator[int]:
    interval = max(every, clock.seconds(1))
    return takewhile(last.__ge__, (clock.steps(number * interval) for number in count()))


def _line(event: Event) -> str:
    damage = f" ({event.details['damage']})" if event.kind is EventKind.HIT else ""
    return f"{clock.stamp(event.step, 2)}  {event.text}{damage}"


def _narrate(world: World, last: int, every: float | None) -> None:
    def tell_until(step: int) -> None:
        while world.clock < step:
            world.step()
            for event in world.events:
                say(_line(event))
            world.events.clear()

    for step in _frame_steps(last, every) if every else ():
        tell_until(step)
        for monster in world.monsters:
            place = "{:.1f},{:.1f} m".format(*monster.at)
            say(f"{clock.stamp(step, 2)}    {monster.label}: {monster.state} at {place}")
    tell_until(last)
    living = sum(monster.alive for monster in world.monsters)
    complain(f"after {clock.stamp(last)}, {living} of {len(world.monsters)} monsters live")
