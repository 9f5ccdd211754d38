"""The commands `generate` and `simulate`, which build one dungeon and print or play it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Option

import delvewright as dw  # Its calls load only when they are used.
from delvewright.analysis.export import check_scene_path, prepare_export, write_export
from delvewright.cli import options, output
from delvewright.cli.options import check_seconds, check_seed, flag
from delvewright.core import limits
from delvewright.core.backups import write_file
from delvewright.core.errors import InputError
from delvewright.core.text import pluralise
from delvewright.dungeon.exports import FORMATS, format_of
from delvewright.dungeon.exports.records import floor_record
from delvewright.dungeon.floor import MAX_LEVEL, Floor
from delvewright.dungeon.sheet.scene import LONGEST_PLAY
from delvewright.sim import clock
from delvewright.sim.creation import create_world
from delvewright.sim.history.timeline import Timeline
from delvewright.sim.state.world import Event, EventKind, World
from delvewright.sim.step import step

_OUTPUT = f"Write it to this file, in the format of its suffix: {' '.join(FORMATS)}"
_FLOOR = "Which floor to build. Default: the first, or all of them in JSON."
_ALL_FLOORS = "Build every floor. If a format holds only one, each gets a numbered file."
_SAVE = "Save the last moment as a .toml sheet, from which play can go on."
_RECORD = "Record the play as a clip: a .gif, or a .cast for asciinema."
_CLIP_FLOOR = "The floor that the clip shows. Default: the party's, or the first."
_DELVE = "Send the party down to the last floor's goal, whatever its orders."
_EVERY = "Also report where everyone is, at the start and every S seconds."
_FROM = "Begin the clip after so many seconds."
_DICE_SEED = "Play the same floors with other luck. Default: the value of --seed."


def generate(
    sheet: options.OptionalSheetPath = None,
    *,
    floor: Annotated[int | None, flag("N", _FLOOR, min=1, max=MAX_LEVEL)] = None,
    all_floors: Annotated[bool, Option("--all-floors", help=_ALL_FLOORS)] = False,
    out: Annotated[Path | None, flag("OUT", _OUTPUT, "-o", "--output")] = None,
    seed: options.Seed = None,
    dungeon: options.FloorFlags,
    as_json: options.AsJson = False,
) -> None:
    """Print a floor, or write it to a file."""
    if all_floors and floor:
        raise InputError("--floor and --all-floors both say which to build: choose one")
    recipe = dungeon.load_floor(sheet, floor or 1, seed)
    if out:
        format_of(out)  # An unknown suffix is refused before the floor is built.
        recipe.check_not_an_input(out, dungeon.constants)
    is_json = out.suffix.lower() == ".json" if out else as_json
    all_floors |= is_json and not floor and len(recipe.sheet.floors) > 1
    subject = prepare_export(recipe, None if all_floors else floor or 1)
    output.warn(subject.warnings)
    if out:
        for file in write_export(subject, out):
            output.note_backup(*file)
            output.print_note(f"wrote {file.path}")
    if as_json:
        output.print_json(floor_record(subject))
        return
    for built in subject.all_floors or [subject.floor]:
        if not out:
            for row in built.rows:
                output.print_line(row)
        output.print_note(_summary(built))


def _summary(floor: Floor) -> str:
    counts = f"{pluralise(len(floor.rooms), 'room')}, {pluralise(len(floor.packs), 'pack')}"
    factions = f" of {' and '.join(floor.factions)}" if floor.factions else ""
    aborted = "; births aborted: C {} J {}".format(*floor.aborted) if any(floor.aborted) else ""
    which = f"seed {floor.seed}, floor {floor.number}, {floor.width}x{floor.height}"
    return f"{which}: {counts}{factions}{aborted}"


def simulate(
    sheet: options.SheetPath,
    *,
    seconds: Annotated[float, flag("S", "Game seconds to play.", callback=check_seconds)] = 60,
    every: Annotated[float | None, flag("S", _EVERY)] = None,
    save: Annotated[Path | None, flag("OUT", _SAVE)] = None,
    record: Annotated[Path | None, flag("OUT", _RECORD)] = None,
    start: Annotated[float | None, flag("S", _FROM, "--from")] = None,
    floor: Annotated[int | None, flag("N", _CLIP_FLOOR, min=1, max=MAX_LEVEL)] = None,
    seed: options.Seed = None,
    dice_seed: Annotated[int | None, flag("N", _DICE_SEED, callback=check_seed)] = None,
    delve: Annotated[bool, Option("--delve", help=_DELVE)] = False,
    dungeon: options.DungeonFlags,
    as_json: options.AsJson = False,
) -> None:
    """Play a dungeon with no screen, and print what happens."""
    if every is not None and not 0 < every <= LONGEST_PLAY:
        raise InputError(f"must be above 0 and at most {LONGEST_PLAY}, not {every:g}", "--every")
    recipe = dungeon.load(sheet, seed)
    if delve:
        recipe = recipe.with_delving_party()
    if save:  # Before the run, which may be long.
        if not recipe.sheet.scene:
            recipe.check_not_an_input(save, dungeon.constants)
        check_scene_path(save)
    if not record and (start is not None or floor):
        raise InputError("--from and --floor say what a clip shows, so they need --record")
    simulation = dw.Simulation(recipe.build(), dice_seed)
    output.warn(simulation.warnings)
    if record:
        recipe.check_not_an_input(record, dungeon.constants)
        recipe.with_floor(floor or 1, "--floor")
        _write_clip(simulation.world, record, start or 0, seconds, floor)
    steps = clock.steps(seconds)
    every = every and max(every, clock.seconds(1))
    if as_json:
        result = _play_for_json(simulation, seconds, every)
    else:
        _print_log(simulation.world, steps, every)
    if save:
        output.note_backup(*simulation.save(save))
        output.print_note(f"wrote {save}")
    if as_json:
        output.print_json({"seconds": seconds, "steps": steps, **result})


def _write_clip(world: World, out: Path, start: float, end: float, floor: int | None) -> None:
    """Record a world's play in a copy of it, between two times that count from its start."""
    from delvewright.ui.clips.files import clip_bytes  # These load Textual.
    from delvewright.ui.clips.frames import Take
    from delvewright.ui.map.moment import MomentPainter

    if not end:
        raise InputError("must be above 0, or the clip would be empty", "--seconds")
    if not 0 <= start < end:
        raise InputError(
            f"must be 0 or more, and under --seconds ({end:g}), not {start:g}", "--from"
        )
    timeline = Timeline(create_world(world.dungeon, world.dice_seed))
    stretch = range(world.clock + clock.steps(start), world.clock + clock.steps(end) + 1)
    take = Take(timeline, stretch, MomentPainter(world.dungeon.sheet.overlays), floor)
    output.note_backup(*write_file(out, clip_bytes(take, out), is_export=True))
    output.print_note(f"wrote {out}")


def _play(world: World, steps: int, every: float | None) -> Iterator[bool]:
    """Play that many steps. At the start and after each step, yield whether a frame is due."""
    frames = 0
    for played in range(steps + 1):
        if played:
            step(world)
        is_due = every is not None and played >= clock.steps(frames * every)
        frames += is_due
        yield is_due


def _play_for_json(
    simulation: "dw.Simulation", seconds: float, every: float | None
) -> dict[str, object]:
    world = simulation.world
    count = 1 + int(seconds / every) if every else 1
    advice = "record less often, or leave out --json"
    limits.RECORDS.check(count * (len(world.monsters) + 1), "--every", advice=advice)
    frames = []
    for frame_is_due in _play(world, clock.steps(seconds), every):
        if len(world.events) > limits.EVENTS.most:
            advice = f"it got there at {clock.stamp(world.clock)}; stop sooner, or leave out --json"
            raise InputError(limits.EVENTS.exceeded(advice=advice), "--seconds")
        if frame_is_due:
            frames.append(simulation.frame)
    blocked = [_log_line(event) for event in world.events if event.kind is EventKind.BLOCKED]
    output.warn(blocked)
    played = output.pick(simulation, "routes", "events")
    warnings = simulation.warnings + blocked
    return {"warnings": warnings, **played, "frames": frames or [simulation.frame]}


def _print_log(world: World, steps: int, every: float | None) -> None:
    for frame_is_due in _play(world, steps, every):
        for event in world.events:
            output.print_line(_log_line(event))
        world.events.clear()
        if frame_is_due:
            for monster in world.monsters:
                state = "{} at {:.1f},{:.1f} m".format(monster.state, *monster.at)
                output.print_line(f"{clock.stamp(world.clock, 2)}    {monster.label}: {state}")
    living = f"{sum(monster.alive for monster in world.monsters)} of {len(world.monsters)}"
    output.print_note(f"after {clock.stamp(world.clock)}, {living} monsters live")


def _log_line(event: Event) -> str:
    return f"{clock.stamp(event.step, 2)}  {event.text}{event.damage_suffix}"
