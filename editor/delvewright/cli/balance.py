"""The commands `balance` and `arena`, which play a feud many times."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument

import delvewright as dw
from delvewright.analysis import variations
from delvewright.analysis.arena import arena_recipe
from delvewright.analysis.balance import USUAL_SECONDS, BalanceGroup
from delvewright.analysis.heat import Layer
from delvewright.analysis.recipe import Recipe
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

_SECONDS = "Game seconds after which a run is a draw."
_BESTIARY = "Take the monsters from this bestiary, sheet or project. Default: the built-in ones."
_FIRST = 'The monsters of one side, such as "3 Line Recruit, Line Archer".'
Seconds = Annotated[float, flag("S", _SECONDS, callback=options.check_seconds)]


def balance(
    sheet: options.SheetPath,
    *,
    runs: Runs = 200,
    seconds: Seconds = USUAL_SECONDS,
    varied: Variations = None,
    heat: HeatLayer = None,
    seed: options.Seed = None,
    dungeon: options.DungeonFlags,
    batch: BatchFlags,
) -> None:
    """Tell how often each faction of a dungeon wins its fight.

    A faction wins a run when only it has living members.
    """
    _report_balance(dungeon.load(sheet, seed), runs, seconds, varied, heat, batch)


def arena(
    first: Annotated[str, Argument(metavar="PACK", help=_FIRST)],
    second: Annotated[str, Argument(metavar="PACK", help="Those of the other side.")],
    *,
    bestiary: Annotated[Path | None, flag("FILE", _BESTIARY)] = None,
    runs: Runs = 200,
    seconds: Seconds = USUAL_SECONDS,
    varied: Variations = None,
    heat: HeatLayer = None,
    constants: options.ConstantsFile = None,
    settings: options.Settings = None,
    encoding: options.EncodingName = None,
    batch: BatchFlags,
) -> None:
    """Tell who wins when two packs meet in a plain hall."""
    recipe = arena_recipe((first, second), bestiary, constants, settings, encoding)
    _report_balance(recipe, runs, seconds, varied, heat, batch)


def _report_balance(
    recipe: Recipe,
    runs: int,
    seconds: float,
    varied: list[str] | None,
    heat: Layer | None,
    batch: BatchFlags,
) -> None:
    vary, total = read_variations(varied, runs, recipe)
    recipe = recipe.with_cache()  # The runs then reuse what is built here for its warnings.
    first = recipe.with_values({name: values[0] for name, values in vary.items()})
    said = first.create_world().warnings
    output.warn([*recipe.warnings, *said])
    with batch.running(f"playing {pluralise(total, 'run')}") as how:
        groups = dw.balance(recipe, runs, seconds=seconds, vary=vary, heat=bool(heat), **how)
    for group in groups:
        output.warn(variations.labelled(group.set, (w for w in group.warnings if w not in said)))
    if batch.as_json:
        output.print_json(describe_groups(groups, heat))
    elif batch.as_csv:
        output.print_csv([row for group in groups for row in _balance_rows(group)])
    else:
        print_groups(groups, partial(_print_balance, heat))


def _balance_rows(group: BalanceGroup) -> Iterator[dict[str, object]]:
    for faction, result in group.factions.items():
        yield {
            **varied_columns(group.set),
            **output.pick(group, "runs", "draws"),
            "faction": faction,
            **result._asdict(),
            "survivors": result.survivors and result.survivors.mean,
            "fightSeconds": group.fightSeconds and group.fightSeconds.mean,
            "damage": sum(kind.damage.mean for kind in group.monsters if kind.faction == faction),
        }


def _print_balance(heat: Layer | None, group: BalanceGroup) -> None:
    counts = f"{pluralise(group.runs, 'run')}, {pluralise(group.draws, 'draw')}"
    seconds = group.fightSeconds
    length = f"a fight lasts {seconds.format(' s')}" if seconds else "no blow falls"
    output.print_line(f"{variations.label_of(group.set) or 'As set'}: {counts}; {length}")
    rows = [["", "wins", "rate (95% interval)", "survivors of a win", "dice seed"]]
    for faction, result in group.factions.items():
        left = f"{result.survivors.mean:.1f} of {result.members}" if result.survivors else ""
        rate = result.estimate.format_rate()
        rows.append([faction, str(result.wins), rate, left, str(result.exampleSeed or "")])
    output.print_table(rows)
    for remark in group.remarks():
        output.print_line(remark)
    rows = [["", "faction", "damage a run", "kills a run"]]
    for kind in group.monsters:
        label = f"{kind.members} {kind.name}"
        rows.append([label, kind.faction or "", kind.damage.format(), f"{kind.kills:.2f}"])
    output.print_table(rows)
    print_heat(group.heat, heat)
