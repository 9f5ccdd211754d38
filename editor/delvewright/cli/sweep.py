from collections.abc import Iterator, Sequence
from typing import Annotated

from typer import Option

from delvewright.analysis import sweep as sweeping
from delvewright.analysis.recipe import load_recipe
from delvewright.analysis.sweep import Group, Summary
from delvewright.analysis.variations import name_of, parse_seeds, typed_value
from delvewright.cli.lua_options import NoLua
from delvewright.cli.options import (
    AsCsv,
    AsJson,
    ConstantsFile,
    FloorNumber,
    Jobs,
    OptionalSheet,
    Scheduler,
    Settings,
    Size,
    Variations,
    Vaults,
    check_one_format,
    read_flag,
    runner_for,
    settings_of,
    shaped,
)
from delvewright.cli.output import Progress, say, say_csv, say_json, say_table, warn
from delvewright.core.text import pluralise
from delvewright.dungeon.measures import STATS


def sweep(
    sheet: OptionalSheet = None,
    seeds: Annotated[str, Option(metavar="A-B", help="Such as 1-200, or 3,7,10-12.")] = "1-200",
    vary: Variations = None,
    size: Size = None,
    floor: FloorNumber = 1,
    vault: Vaults = None,
    constants: ConstantsFile = None,
    settings: Settings = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    no_lua: NoLua = False,
    as_csv: AsCsv = False,
    as_json: AsJson = False,
) -> None:
    """Print the statistics of many floors."""
    check_one_format(as_csv, as_json)
    runner = runner_for(jobs, scheduler)
    chosen = read_flag("--seeds", seeds, parse_seeds)
    varied = settings_of(vary, len(chosen))
    recipe, problems = load_recipe(sheet, None, constants, settings or (), vault or ())
    recipe, warnings = shaped(recipe, size, floor, bool(vault))
    if recipe.sheet.floors[floor - 1].rows:
        warnings.append(f"{sheet}: floor {floor} is drawn, so a seed changes little")
    warn([*problems, *warnings])
    with Progress(f"building {pluralise(len(chosen) * len(varied), 'floor')}") as progress:
        groups = sweeping.sweep(recipe, floor, chosen, varied, runner, progress)
    if as_json:
        say_json({"groups": list(map(_described, groups))})
    elif as_csv:
        say_csv(list(_csv_rows(groups)))
    else:
        for group in groups:
            _tell(group)


def _fields(summary: Summary) -> dict[str, object]:
    (least, least_seed), (most, most_seed) = summary.least, summary.most
    ends = {"min": least, "max": most, "minSeed": least_seed, "maxSeed": most_seed}
    return {**summary.estimate._asdict(), **ends}


def _described(group: Group) -> dict[str, object]:
    stats = {
        name: _fields(summary) | ({"change": summary.change._asdict()} if summary.change else {})
        for name, summary in group.summaries.items()
    }
    return {"set": group.setting, "floors": len(group.seeds), "stats": stats}


def _csv_rows(groups: Sequence[Group]) -> Iterator[dict[str, object]]:
    for group in groups:
        setting = {name: typed_value(value) for name, value in group.setting.items()}
        for name, summary in group.summaries.items():
            columns = ("change", "changeLow", "changeHigh") if len(groups) > 1 else ()
            change = dict(zip(columns, summary.change or ("", "", ""), strict=False))
            yield {
                **setting,
                "floors": len(group.seeds),
                "stat": name,
                **_fields(summary),
                **change,
            }


def _tell(group: Group) -> None:
    if group.baseline:
        say("")
    say(f"{name_of(group.setting) or 'As set'}: {pluralise(len(group.seeds), 'floor')}")
    compared = group.baseline is not None and len(group.seeds) > 1
    rows = [["", "mean", "95% interval", "least (seed)", "most (seed)", *["change"] * compared]]
    for name, summary in group.summaries.items():
        stat, (mean, low, high) = STATS[name], summary.estimate
        interval = f"{stat.format(low, 1)} to {stat.format(high, 1)}"
        ends = (f"{stat.format(value)} ({seed})" for value, seed in (summary.least, summary.most))
        rows.append([name, stat.format(mean, 1), interval if len(group.seeds) > 1 else "", *ends])
        if change := summary.change:
            mark = " *" if summary.change_is_real else "  "
            rows[-1].append(stat.format(change.mean, 2, signed=True) + mark)
    say_table(rows)
    if compared and group.baseline:
        say(f"* differs from {name_of(group.baseline.setting)}, seed by seed, with 95% confidence")
