import math
from collections.abc import Iterator
from typing import Annotated

from typer import Option

from delvewright import api
from delvewright.analysis.balance import USUAL_SECONDS, BalanceGroup
from delvewright.analysis.recipe import load_recipe
from delvewright.analysis.variations import MOST_RUNS, format_varied, label_of
from delvewright.cli import options, output
from delvewright.core.text import pluralise


def balance(
    sheet: options.SheetPath,
    runs: Annotated[
        int, Option(metavar="N", min=1, max=MOST_RUNS, help="Dice seeds 1 to N.")
    ] = 200,
    seconds: Annotated[
        float, Option(metavar="S", help="Game seconds after which a run is a draw.")
    ] = USUAL_SECONDS,
    variations: options.Variations = None,
    seed: options.Seed = None,
    constants: options.ConstantsFile = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    no_lua: options.NoLua = False,
    as_csv: options.AsCsv = False,
    as_json: options.AsJson = False,
) -> None:
    """Tell who wins a sheet's feud, and how surely."""
    options.check_one_format(as_csv, as_json)
    jobs = options.read_jobs(jobs, scheduler)
    options.check_seconds(seconds)
    vary = options.read_variations(variations, runs)
    recipe, problems = load_recipe(sheet, seed, constants, settings or (), run_lua=not no_lua)
    first = recipe.with_values({name: values[0] for name, values in vary.items()})
    output.warn([*problems, *first.create_world().warnings])
    total = runs * math.prod(map(len, vary.values()))
    with output.progress_bar(f"playing {pluralise(total, 'run')}") as bar:
        groups = api.balance(
            recipe, runs, seconds=seconds, vary=vary, jobs=jobs, scheduler=scheduler, progress=bar
        )
    if as_json:
        output.print_json({"groups": output.to_plain(groups)})
    elif as_csv:
        output.print_csv([row for group in groups for row in _csv_rows(group)])
    else:
        for group in groups:
            if group is not groups[0]:
                print()
            _print_group(group)


def _csv_rows(group: BalanceGroup) -> Iterator[dict[str, object]]:
    for faction, result in group.factions.items():
        yield {
            **{name: format_varied(value) for name, value in group.set.items()},
            **output.pick(group, "runs", "draws"),
            "faction": faction,
            **result._asdict(),
            "survivors": result.survivors and result.survivors.mean,
            "fightSeconds": group.fightSeconds and group.fightSeconds.mean,
            "damage": sum(kind.damage.mean for kind in group.monsters if kind.faction == faction),
        }


def _print_group(group: BalanceGroup) -> None:
    counts = f"{pluralise(group.runs, 'run')}, {pluralise(group.draws, 'draw')}"
    seconds = group.fightSeconds
    length = f"a fight lasts {seconds.format(' s')}" if seconds else "no blow falls"
    output.print_line(f"{label_of(group.set) or 'As set'}: {counts}; {length}")
    rows = [["", "wins", "rate (95% interval)", "survivors of a win", "dice seed"]]
    for faction, result in group.factions.items():
        left = f"{result.survivors.mean:.1f} of {result.members}" if result.survivors else ""
        rate = result.estimate.format_rate()
        rows.append([faction, str(result.wins), rate, left, str(result.exampleSeed or "")])
    output.print_table(rows)
    rows = [["", "faction", "damage a run", "kills a run"]]
    for kind in group.monsters:
        label = f"{kind.members} {kind.name}"
        rows.append([label, kind.faction or "", kind.damage.format(), f"{kind.kills:.2f}"])
    output.print_table(rows)
