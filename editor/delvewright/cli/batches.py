"""The commands `sweep` and `balance`, which run a batch for each combination of values."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from delvewright import api
from delvewright.analysis import variations
from delvewright.analysis.arena import arena_recipe
from delvewright.analysis.balance import USUAL_SECONDS, BalanceGroup
from delvewright.analysis.feuds import FEUD_SECONDS
from delvewright.analysis.recipe import Recipe, load_recipe
from delvewright.analysis.runners.processes import count_cores
from delvewright.analysis.sweep import SweepGroup, count_comparisons, stat_called
from delvewright.cli import options, output
from delvewright.cli.options import flag
from delvewright.core.constants.table import Value
from delvewright.core.errors import InputError
from delvewright.core.text import pluralise

_SECONDS = "Game seconds after which a run is a draw."
_FEUDS = "Also play each floor with no party, and report its feuds."
_FEUD_SECONDS = f"Game seconds to wait for a feud: {FEUD_SECONDS} otherwise. Implies --feuds."
_BESTIARY = "A bestiary, a sheet or a project. The built-in monsters otherwise."
Runs = Annotated[int, flag("N", "Dice seeds 1 to N.", min=1, max=variations.MOST_RUNS)]


def sweep(
    sheet: options.OptionalSheetPath = None,
    seeds: Annotated[str, flag("A-B", "Such as 1-200, or 3,7,10-12.")] = "1-200",
    varied: options.Variations = None,
    size: options.Size = None,
    floor: options.FloorNumber = 1,
    feuds: Annotated[bool, Option("--feuds", help=_FEUDS)] = False,
    seconds: Annotated[float | None, flag("S", _FEUD_SECONDS)] = None,
    vaults: options.VaultPaths = None,
    constants: options.ConstantsFile = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    generator: options.GeneratorText = None,
    trust: options.Trust = False,
    no_lua: options.NoLua = False,
    encoding: options.EncodingName = None,
    as_csv: options.AsCsv = False,
    as_json: options.AsJson = False,
) -> None:
    """Print the statistics of many floors."""
    _check_one_format(as_csv, as_json)
    jobs = _read_jobs(jobs, scheduler)
    feuds = feuds or seconds is not None
    seconds = FEUD_SECONDS if seconds is None else seconds
    options.check_seconds(seconds)
    chosen = options.read_flag("--seeds", seeds, variations.parse_seeds)
    recipe, _ = load_recipe(
        sheet,
        None,
        constants,
        settings,
        vaults,
        run_lua=not no_lua,
        encoding=encoding,
        generator=generator,
        trust=trust,
    )
    vary, total = _read_variations(varied, len(chosen), recipe)
    recipe = options.apply_floor_flags(recipe, size, floor, bool(vaults))
    output.warn(recipe.warnings)
    if recipe.sheet.floors[floor - 1].is_drawn:
        output.warn([f"{sheet}: floor {floor} is drawn, so a seed changes little"])
    with output.progress_bar(f"building {pluralise(total, 'floor')}") as bar:
        groups = api.sweep(
            recipe,
            chosen,
            vary=vary,
            floor=floor,
            feuds=feuds,
            seconds=seconds,
            jobs=jobs,
            scheduler=scheduler,
            progress=bar,
        )
    for group in groups:
        output.warn(variations.labelled(group.set, group.warnings))
    if as_json:
        described = output.to_plain(groups)
        for summary in (summary for group in described for summary in group["stats"].values()):
            if summary["change"] is None:
                del summary["change"]
        output.print_json({"groups": described})
    elif as_csv:
        output.print_csv([row for group in groups for row in _sweep_rows(group, len(groups) > 1)])
    else:
        _print_sweep(groups[0])
        for group in groups[1:]:
            print()
            _print_sweep(group, baseline=groups[0])
        if len(groups) > 1 and len(chosen) > 1:
            first = variations.label_of(groups[0].set)
            comparisons = count_comparisons(len(groups), len(groups[0].values))
            confidence = f"95% confidence over all {comparisons:,} comparisons"
            output.print_line(f"* differs from {first}, seed by seed, with {confidence}")


def _sweep_rows(group: SweepGroup, has_changes: bool) -> Iterator[dict[str, object]]:
    values = {name: variations.format_varied(value) for name, value in group.set.items()}
    for name, summary in group.stats.items():
        row = {**values, "floors": group.floors, "stat": name, **output.to_plain(summary)}
        del row["change"]
        if has_changes:
            row["change"], row["changeLow"], row["changeHigh"] = summary.change or ("", "", "")
        yield row


def _print_sweep(group: SweepGroup, baseline: SweepGroup | None = None) -> None:
    floors = pluralise(group.floors, "floor")
    output.print_line(f"{variations.label_of(group.set) or 'As set'}: {floors}")
    has_spread = group.floors > 1
    rows = [["", "mean", "95% interval", "least (seed)", "most (seed)"]]
    if baseline and has_spread:
        rows[0].append("change")
    for name, summary in group.stats.items():
        show = stat_called(name).format
        interval = f"{show(summary.low, 1)} to {show(summary.high, 1)}" if has_spread else ""
        least = f"{show(summary.min)} ({summary.minSeed})"
        most = f"{show(summary.max)} ({summary.maxSeed})"
        rows.append([name, show(summary.mean, 1), interval, least, most])
        if summary.change:
            mark = " *" if summary.change_is_real else "  "
            rows[-1].append(show(summary.change.mean, 2, signed=True) + mark)
        elif baseline and has_spread:
            rows[-1].append("")
    output.print_table(rows)


def balance(
    sheet: options.SheetPath,
    runs: Runs = 200,
    seconds: Annotated[float, flag("S", _SECONDS)] = USUAL_SECONDS,
    varied: options.Variations = None,
    seed: options.Seed = None,
    constants: options.ConstantsFile = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    generator: options.GeneratorText = None,
    trust: options.Trust = False,
    no_lua: options.NoLua = False,
    encoding: options.EncodingName = None,
    as_csv: options.AsCsv = False,
    as_json: options.AsJson = False,
) -> None:
    """Tell who wins a sheet's feud, and how surely."""
    _check_one_format(as_csv, as_json)
    jobs = _read_jobs(jobs, scheduler)
    options.check_seconds(seconds)
    recipe, _ = load_recipe(
        sheet,
        seed,
        constants,
        settings,
        run_lua=not no_lua,
        encoding=encoding,
        generator=generator,
        trust=trust,
    )
    _report_balance(recipe, runs, seconds, varied, jobs, scheduler, as_csv, as_json)


def arena(
    first: Annotated[str, Argument(metavar="PACK", help='Such as "3 Goblin, Hobgoblin".')],
    second: Annotated[str, Argument(metavar="PACK")],
    bestiary: Annotated[Path | None, flag("FILE", _BESTIARY)] = None,
    runs: Runs = 200,
    seconds: Annotated[float, flag("S", _SECONDS)] = USUAL_SECONDS,
    varied: options.Variations = None,
    constants: options.ConstantsFile = None,
    settings: options.Settings = None,
    jobs: options.Jobs = None,
    scheduler: options.Scheduler = None,
    encoding: options.EncodingName = None,
    as_csv: options.AsCsv = False,
    as_json: options.AsJson = False,
) -> None:
    """Tell who wins when two packs meet in a plain hall."""
    _check_one_format(as_csv, as_json)
    jobs = _read_jobs(jobs, scheduler)
    options.check_seconds(seconds)
    recipe = arena_recipe((first, second), bestiary, constants, settings, encoding)
    _report_balance(recipe, runs, seconds, varied, jobs, scheduler, as_csv, as_json)


def _report_balance(
    recipe: Recipe,
    runs: int,
    seconds: float,
    varied: list[str] | None,
    jobs: int,
    scheduler: str | None,
    as_csv: bool,
    as_json: bool,
) -> None:
    vary, total = _read_variations(varied, runs, recipe)
    recipe = recipe.with_cache()  # The runs then reuse what is built here for its warnings.
    first = recipe.with_values({name: values[0] for name, values in vary.items()})
    said = first.create_world().warnings
    output.warn([*recipe.warnings, *said])
    with output.progress_bar(f"playing {pluralise(total, 'run')}") as bar:
        groups = api.balance(
            recipe, runs, seconds=seconds, vary=vary, jobs=jobs, scheduler=scheduler, progress=bar
        )
    for group in groups:
        output.warn(variations.labelled(group.set, (w for w in group.warnings if w not in said)))
    if as_json:
        output.print_json({"groups": output.to_plain(groups)})
    elif as_csv:
        output.print_csv([row for group in groups for row in _balance_rows(group)])
    else:
        _print_balance(groups[0])
        for group in groups[1:]:
            print()
            _print_balance(group)


def _balance_rows(group: BalanceGroup) -> Iterator[dict[str, object]]:
    for faction, result in group.factions.items():
        yield {
            **{name: variations.format_varied(value) for name, value in group.set.items()},
            **output.pick(group, "runs", "draws"),
            "faction": faction,
            **result._asdict(),
            "survivors": result.survivors and result.survivors.mean,
            "fightSeconds": group.fightSeconds and group.fightSeconds.mean,
            "damage": sum(kind.damage.mean for kind in group.monsters if kind.faction == faction),
        }


def _print_balance(group: BalanceGroup) -> None:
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


def _check_one_format(as_csv: bool, as_json: bool) -> None:
    if as_csv and as_json:
        raise InputError("--csv and --json both print the result: choose one")


def _read_jobs(jobs: int | None, scheduler: str | None) -> int:
    if scheduler is None:
        return jobs or count_cores()
    if jobs is not None:
        cause = "--jobs counts processes here, and --scheduler uses its workers"
        raise InputError(f"{cause}: choose one")
    return 1


def _read_variations(
    texts: list[str] | None, runs: int, recipe: Recipe
) -> tuple[dict[str, list[Value]], int]:
    """Read each `--vary`, and count all the runs. Too many are refused."""
    parse = partial(variations.parse_variation, known=recipe.constants)
    varied = [options.read_flag("--vary", text, parse) for text in texts or ()]
    return dict(varied), runs * len(variations.combinations(varied, runs))
