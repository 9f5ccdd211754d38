"""The command `difficulty`, which tells how a delving party fares on each floor."""

import math
from collections.abc import Iterator
from functools import partial
from typing import Annotated

import delvewright as dw
from delvewright.analysis import variations
from delvewright.analysis.delving import SECONDS_A_FLOOR
from delvewright.analysis.difficulty import FLOOR_HEADINGS, USUAL_RUNS, DifficultyGroup
from delvewright.analysis.heat import Layer
from delvewright.cli import options, output
from delvewright.cli.batches import (
    BatchFlags,
    HeatLayer,
    Runs,
    Variations,
    describe_groups,
    print_groups,
    print_heat,
    read_variations,
    varied_columns,
)
from delvewright.cli.options import flag
from delvewright.core.text import pluralise

_SECONDS = f"Game seconds after which a run is called off. Default: {SECONDS_A_FLOOR} a floor."
_MOST_PLACES = 5


def difficulty(
    sheet: options.SheetPath,
    *,
    runs: Runs = USUAL_RUNS,
    seconds: Annotated[float | None, flag("S", _SECONDS, callback=options.check_seconds)] = None,
    varied: Variations = None,
    heat: HeatLayer = None,
    seed: options.Seed = None,
    dungeon: options.DungeonFlags,
    batch: BatchFlags,
) -> None:
    """Tell where the party dies, over many trips down a dungeon.

    In each run, the party finds its own way down until it reaches the last goal or dies.
    """
    recipe = dungeon.load(sheet, seed)
    vary, total = read_variations(varied, runs, recipe)
    output.warn(recipe.warnings)
    with batch.running(f"playing {pluralise(total, 'run')}") as how:
        groups = dw.difficulty(recipe, runs, seconds=seconds, vary=vary, heat=bool(heat), **how)
    for group in groups:
        output.warn(variations.labelled(group.set, group.warnings))
    if batch.as_json:
        output.print_json(describe_groups(groups, heat))
    elif batch.as_csv:
        output.print_csv([row for group in groups for row in _rows(group)])
    else:
        print_groups(groups, partial(_print_group, heat))


def _rows(group: DifficultyGroup) -> Iterator[dict[str, object]]:
    for floor in group.floors:
        estimates = output.pick(floor, "healthLost", "heals", "seconds")
        yield {
            **varied_columns(group.set),
            "runs": group.runs,
            "survives": group.survives.rate,
            **output.pick(floor, "floor", "reached", "died", "unfinished"),
            **{name: getattr(estimate, "mean", None) for name, estimate in estimates.items()},
            "killer": floor.killers[0].name if floor.killers else None,
        }


def _print_group(heat: Layer | None, group: DifficultyGroup) -> None:
    output.print_line(f"{variations.label_of(group.set) or 'As set'}: {group.headline}")
    output.print_table([FLOOR_HEADINGS, *(floor.cells() for floor in group.floors)], words=1)
    rows = [["deadliest", "at", "died", "health lost", "its packs"]]
    for floor, place in group.places()[:_MOST_PLACES]:
        at = "{},{}".format(*place.at) if place.at else ""
        label = f"floor {floor}, {place.label}"
        packs = "; ".join(map(str, place.packs))
        rows.append([label, at, str(place.died), f"{place.healthLost:.1f}", packs])
    if rows[1:]:
        print()
        output.print_table(rows, words=1)
    if example := next((delve for delve in group.delves if delve.death), None):
        flags = f"--delve --dice-seed {example.dice_seed} --seconds {math.ceil(example.seconds)}"
        output.print_line(f"To see a death on floor {example.last_floor}, simulate with {flags}.")
    print_heat(group.heat, heat)
