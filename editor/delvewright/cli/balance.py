from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from delvewright.analysis import balance as balancing
from delvewright.analysis.balance import USUAL_SECONDS, Side, Tally
from delvewright.analysis.recipe import load_recipe
from delvewright.analysis.statistics import Estimate
from delvewright.analysis.variations import MOST_RUNS, name_of, typed_value
from delvewright.cli.lua_options import NoLua
from delvewright.cli.options import (
    AsCsv,
    AsJson,
    ConstantsFile,
    Jobs,
    Scheduler,
    Seed,
    Settings,
    Variations,
    check_one_format,
    check_seconds,
    runner_for,
    settings_of,
)
from delvewright.cli.output import Progress, say, say_csv, say_json, say_table, warn
from delvewright.core.text import pluralise


def balance(
    sheet: Annotated[Path, Argument(metavar="SHEET")],
    runs: Annotated[
        int, Option(metavar="N", min=1, max=MOST_RUNS, help="Dice seeds 1 to N.")
    ] = 200,
    seconds: Annotated[
        float, Option(metavar="S", help="Game seconds after which a run is a draw.")
    ] = USUAL_SECONDS,
    vary: Variations = None,
    seed: Seed = None,
    constants: ConstantsFile = None,
    settings: Settings = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    no_lua: NoLua = False,
    as_csv: AsCsv = False,
    as_json: AsJson = False,
) -> None:
    """Tell who wins a sheet's feud, and how surely."""
    check_one_format(as_csv, as_json)
    runner = runner_for(jobs, scheduler)
    check_seconds(seconds)
    varied = settings_of(vary, runs)
    recipe, problems = load_recipe(sheet, seed, constants, settings or ())
    warn([*problems, *recipe.with_values(varied[0]).stage().warnings])
    with Progress(f"playing {pluralise(runs * len(varied), 'run')}") as progress:
        tallies = balancing.balance(recipe, runs, seconds, varied, runner, progress)
    if as_json:
        say_json({"groups": list(map(_described, tallies))})
    elif as_csv:
        say_csv(list(_csv_rows(tallies)))
    else:
        for tally in tallies:
            _tell(tally, is_first=tally is tallies[0])


def _fields(side: Side) -> dict[str, object]:
    rate = dict(zip(("rate", "low", "high"), side.rate, strict=True))
    return {"wins": side.wins, **rate, "exampleSeed": side.example_seed, "members": side.members}


def _plain(estimate: Estimate | None) -> dict[str, float] | None:
    return estimate._asdict() if estimate else None


def _described(tally: Tally) -> dict[str, object]:
    return {
        "set": tally.setting,
        "runs": len(tally.runs),
        "draws": len(tally.draws),
        "drawSeed": next((run.dice_seed for run in tally.draws), None),
        "factions": {
            name: _fields(side) | {"survivors": _plain(side.survivors)}
            for name, side in tally.sides.items()
        },
        "fightSeconds": _plain(tally.length),
        "monsters": [each._asdict() | {"damage": _plain(each.damage)} for each in tally.dealers],
    }


def _csv_rows(tallies: Sequence[Tally]) -> Iterator[dict[str, object]]:
    for tally in tallies:
        setting = {name: typed_value(value) for name, value in tally.setting.items()}
        for name, side in tally.sides.items():
            yield {
                **setting,
                "runs": len(tally.runs),
                "draws": len(tally.draws),
                "faction": name,
                **_fields(side),
                "survivors": side.survivors and side.survivors.mean,
                "fightSeconds": tally.length and tally.length.mean,
                "damage": sum(each.damage.mean for each in tally.dealers if each.faction == name),
            }


def _tell(tally: Tally, is_first: bool) -> None:
    if not is_first:
        say("")
    length = f"a fight lasts {tally.length.told(' s')}" if tally.length else "no blow falls"
    counts = f"{pluralise(len(tally.runs), 'run')}, {pluralise(len(tally.draws), 'draw')}"
    say(f"{name_of(tally.setting) or 'As set'}: {counts}; {length}")
    rows = [["", "wins", "rate (95% interval)", "survivors of a win", "dice seed"]]
    for name, side in tally.sides.items():
        left = f"{side.survivors.mean:.1f} of {side.members}" if side.survivors else ""
        rows.append(
            [name, str(side.wins), side.rate.told_as_rate(), left, str(side.example_seed or "")]
        )
    say_table(rows)
    rows = [["", "faction", "damage a run", "kills a run"]]
    for each in tally.dealers:
        rows.append(
            [
                f"{each.members} {each.name}",
                each.faction or "",
                each.damage.told(),
                f"{each.kills:.2f}",
            ]
        )
    say_table(rows)
