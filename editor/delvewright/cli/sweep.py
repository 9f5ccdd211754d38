import math
from collections.abc import Iterator
from typing import Annotated

from typer import Option

from delvewright import api
from delvewright.analysis.recipe import load_recipe
from delvewright.analysis.sweep import SweepGroup
from delvewright.analysis.variations import format_varied, label_of, parse_seeds
from delvewright.cli import options, output
from delvewright.core.text import pluralise
from delvewright.dungeon.measures import STATS


def sweep(
    sheet: options.OptionalSheetPath = None,
    seeds: Annotated[str, Option(metavar="A-B", help="Such as 1-200, or 3,7,10-12.")] = "1-200",
    variations: options.Variations = None,
    size: options.Size = None,
    floor: options.FloorNumber = 1,
    vaults: options.VaultPaths = None,
    constants: options.ConstantsFile = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    no_lua: options.NoLua = False,
    as_csv: options.AsCsv = False,
    as_json: options.AsJson = False,
) -> None:
    """Print the statistics of many floors."""
    options.check_one_format(as_csv, as_json)
    jobs = options.read_jobs(jobs, scheduler)
    chosen = options.read_flag("--seeds", seeds, parse_seeds)
    vary = options.read_variations(variations, len(chosen))
    recipe, problems = load_recipe(
        sheet, None, constants, settings or (), vaults or (), run_lua=not no_lua
    )
    recipe, warnings = options.apply_floor_flags(recipe, size, floor, bool(vaults))
    if recipe.sheet.floors[floor - 1].rows:
        warnings.append(f"{sheet}: floor {floor} is drawn, so a seed changes little")
    output.warn([*problems, *warnings])
    total = len(chosen) * math.prod(map(len, vary.values()))
    with output.progress_bar(f"building {pluralise(total, 'floor')}") as bar:
        groups = api.sweep(
            recipe, chosen, vary=vary, floor=floor, jobs=jobs, scheduler=scheduler, progress=bar
        )
    if as_json:
        described = output.to_plain(groups)
        for summary in (summary for group in described for summary in group["stats"].values()):
            if summary["change"] is None:
                del summary["change"]
        output.print_json({"groups": described})
    elif as_csv:
        output.print_csv([row for group in groups for row in _csv_rows(group, len(groups) > 1)])
    else:
        _print_group(groups[0])
        for group in groups[1:]:
            print()
            _print_group(group, baseline=groups[0])


def _csv_rows(group: SweepGroup, has_changes: bool) -> Iterator[dict[str, object]]:
    values = {name: format_varied(value) for name, value in group.set.items()}
    for name, summary in group.stats.items():
        row = {**values, "floors": group.floors, "stat": name, **output.to_plain(summary)}
        del row["change"]
        if has_changes:
            row["change"], row["changeLow"], row["changeHigh"] = summary.change or ("", "", "")
        yield row


def _print_group(group: SweepGroup, baseline: SweepGroup | None = None) -> None:
    output.print_line(f"{label_of(group.set) or 'As set'}: {pluralise(group.floors, 'floor')}")
    has_spread = group.floors > 1
    rows = [["", "mean", "95% interval", "least (seed)", "most (seed)"]]
    if baseline and has_spread:
        rows[0].append("change")
    for name, summary in group.stats.items():
        show = STATS[name].format
        interval = f"{show(summary.low, 1)} to {show(summary.high, 1)}" if has_spread else ""
        least = f"{show(summary.min)} ({summary.minSeed})"
        most = f"{show(summary.max)} ({summary.maxSeed})"
        rows.append([name, show(summary.mean, 1), interval, least, most])
        if summary.change:
            mark = " *" if summary.change_is_real else "  "
            rows[-1].append(show(summary.change.mean, 2, signed=True) + mark)
    output.print_table(rows)
    if baseline and has_spread:
        first = label_of(baseline.set)
        output.print_line(f"* differs from {first}, seed by seed, with 95% confidence")
