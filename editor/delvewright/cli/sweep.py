"""The command `sweep`, which measures many floors."""

from collections.abc import Iterator
from typing import Annotated

from typer import Option

import delvewright as dw
from delvewright.analysis import variations
from delvewright.analysis.feuds import FEUD_SECONDS
from delvewright.analysis.figures import stat_called
from delvewright.analysis.sweep import SweepGroup, count_comparisons
from delvewright.cli import options, output
from delvewright.cli.batches import (
    BatchFlags,
    Seeds,
    Variations,
    print_groups,
    read_variations,
    read_wants,
    varied_columns,
)
from delvewright.cli.options import flag
from delvewright.core.text import pluralise

_FEUDS = "Also play each floor with no party, to see whether its factions fight."
_SECONDS = f"Game seconds to wait for that fight. It implies --feuds. Default: {FEUD_SECONDS}."
_MOST_SEEDS = 40
_WANT = "Also say which seeds have this figure in this range, such as rooms=14..16. Repeatable."


def sweep(
    sheet: options.OptionalSheetPath = None,
    *,
    seeds: Seeds = "1-200",
    varied: Variations = None,
    want: Annotated[list[str] | None, flag("FIGURE=LOW..HIGH", _WANT)] = None,
    floor: options.FloorNumber = 1,
    feuds: Annotated[bool, Option("--feuds", help=_FEUDS)] = False,
    seconds: Annotated[float | None, flag("S", _SECONDS, callback=options.check_seconds)] = None,
    dungeon: options.FloorFlags,
    batch: BatchFlags,
) -> None:
    """Build a floor for each of many seeds, and sum up the figures."""
    feuds = feuds or seconds is not None
    seconds = FEUD_SECONDS if seconds is None else seconds
    chosen = options.read_flag("--seeds", seeds, variations.parse_seeds)
    recipe = dungeon.load_floor(sheet, floor)
    vary, total = read_variations(varied, len(chosen), recipe)
    wants = read_wants(want, recipe)
    output.warn(recipe.warnings)
    if recipe.sheet.floors[floor - 1].is_drawn:
        output.warn([f"{sheet}: floor {floor} is drawn, so a seed changes little"])
    with batch.running(f"building {pluralise(total, 'floor')}") as how:
        groups = dw.sweep(
            recipe, chosen, vary=vary, want=wants, floor=floor, feuds=feuds, seconds=seconds, **how
        )
    for group in groups:
        output.warn(variations.labelled(group.set, group.warnings))
    if batch.as_json:
        output.print_json({"groups": list(map(_describe, groups))})
    elif batch.as_csv:
        output.print_csv([row for group in groups for row in _sweep_rows(group, len(groups) > 1)])
    else:
        print_groups(groups, _print_sweep)
        if len(groups) > 1 and len(chosen) > 1:
            first = variations.label_of(groups[0].set)
            comparisons = count_comparisons(len(groups), len(groups[0].values))
            confidence = f"95% confidence over all {comparisons:,} comparisons"
            output.print_line(f"* differs from {first}, seed by seed, with {confidence}")


def _describe(group: SweepGroup) -> object:
    """Return the JSON of a group, which leaves out a `want` or a `change` that it lacks."""
    plain = output.to_plain(group)
    if plain["want"] is None:
        del plain["want"]
    for summary in plain["stats"].values():
        if summary["change"] is None:
            del summary["change"]
    return plain


def _sweep_rows(group: SweepGroup, has_changes: bool) -> Iterator[dict[str, object]]:
    values = varied_columns(group.set)
    for name, summary in group.stats.items():
        row = {**values, "floors": group.floors, "stat": name, **output.to_plain(summary)}
        del row["change"]
        if has_changes:
            row["change"], row["changeLow"], row["changeHigh"] = summary.change or ("", "", "")
        if group.want:
            row["wantRate"] = group.want.rate
        yield row


def _print_sweep(group: SweepGroup) -> None:
    floors = pluralise(group.floors, "floor")
    output.print_line(f"{variations.label_of(group.set) or 'As set'}: {floors}")
    has_spread = group.floors > 1
    rows = [["", "mean", "95% interval", "least (seed)", "most (seed)"]]
    has_changes = any(summary.change for summary in group.stats.values())
    if has_changes:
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
        elif has_changes:
            rows[-1].append("")
    output.print_table(rows)
    for sentence in group.want_sentences():
        output.print_line(sentence)
    if group.want and (seeds := group.want.seeds):
        more = f" and {len(seeds) - _MOST_SEEDS:,} more" if len(seeds) > _MOST_SEEDS else ""
        output.print_line(f"Seeds that pass: {', '.join(map(str, seeds[:_MOST_SEEDS]))}{more}.")
