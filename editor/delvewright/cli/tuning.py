"""The commands `tune` and `influence`, which find the values that give wanted figures."""

import shlex
from collections.abc import Iterator
from typing import Annotated

from typer import Exit

import delvewright as dw
from delvewright.analysis import variations
from delvewright.analysis.figures import floor_figures
from delvewright.analysis.tuning.adjustments import parse_adjustment
from delvewright.analysis.tuning.influence import USUAL_SEEDS, Effect, Influence
from delvewright.analysis.tuning.request import LEAST_BUDGET, USUAL_BUDGET
from delvewright.analysis.tuning.tune import TuneResult
from delvewright.cli import options, output
from delvewright.cli.batches import BatchFlags, Seeds, read_wants, varied_columns
from delvewright.cli.options import flag

_ADJUST = "A constant or a stat to change, such as roomCount or Ghoul.health=10..40. Repeatable."
_WANT = "The range of a figure's mean, such as rooms=14..16 or Undead.wins=45..55%. Repeatable."
_SECONDS = "Game seconds to play each run. Default: as in sweep, balance or difficulty."
_BUDGET = "The most floors or runs to search with. Choosing what to adjust takes more."
_SEED = "The seed of the floors on which wins and survival are measured. Default: the sheet's."
_NOT_MET = 1
Adjust = Annotated[list[str] | None, flag("NAME[=LOW..HIGH]", _ADJUST)]


def tune(
    sheet: options.OptionalSheetPath = None,
    *,
    want: Annotated[list[str] | None, flag("FIGURE=LOW..HIGH", _WANT)] = None,
    adjust: Adjust = None,
    budget: Annotated[
        int, flag("N", _BUDGET, min=LEAST_BUDGET, max=variations.MOST_RUNS)
    ] = USUAL_BUDGET,
    seconds: Annotated[float | None, flag("S", _SECONDS, callback=options.check_seconds)] = None,
    seed: Annotated[int | None, flag("N", _SEED, callback=options.check_seed)] = None,
    floor: options.FloorNumber = 1,
    dungeon: options.FloorFlags,
    batch: BatchFlags,
) -> None:
    """Search for constants or stats that give the figures you want.

    It needs one --want at least. With no --adjust, it chooses what to change. It changes no file.
    The exit status is 1 if it finds no values that meet the wants.
    """
    recipe = dungeon.load_floor(sheet, floor, seed)
    wants = read_wants(want, recipe)
    names = _read_adjust(adjust)
    output.warn(recipe.warnings)
    with batch.running("searching") as how:
        result = dw.tune(
            recipe, want=wants, adjust=names, floor=floor, seconds=seconds, budget=budget, **how
        )
    output.warn(result.warnings)
    if batch.as_json:
        output.print_json(output.to_plain(result))
    elif batch.as_csv:
        output.print_csv(list(_tuned_rows(result)))
    else:
        _print_tuned(result)
    if not result.met:
        raise Exit(_NOT_MET)


def _read_adjust(texts: list[str] | None) -> list[str]:
    for text in texts or ():
        options.read_flag("--adjust", text, parse_adjustment)
    return texts or []


def _tuned_rows(result: TuneResult) -> Iterator[dict[str, object]]:
    for want in result.wants:
        row: dict[str, object] = {**varied_columns(result.set), "figure": want.name}
        row |= {"want": want.range_text, "met": result.meets(want)}
        for when, estimates in (("before", result.before), ("after", result.after)):
            columns = when, f"{when}Low", f"{when}High"
            row |= zip(columns, estimates[want.name] or ("", "", ""), strict=True)
        yield row


def _print_tuned(result: TuneResult) -> None:
    output.print_line(result.verdict)
    for table in (result.value_rows(), result.figure_rows()):
        print()
        output.print_table(table)
    print()
    output.print_line(result.method)
    if changes := result.changes:
        settings = (variations.label_of({name: value}) for name, value in changes.items())
        flags = " ".join(f"--set {shlex.quote(setting)}" for setting in settings)
        output.print_line(f"No file was changed. To try them, add these flags: {flags}")


def influence(
    sheet: options.OptionalSheetPath = None,
    *,
    adjust: Adjust = None,
    seeds: Seeds = USUAL_SEEDS,
    floor: options.FloorNumber = 1,
    dungeon: options.FloorFlags,
    batch: BatchFlags,
) -> None:
    """Tell which constants move which figures.

    It builds the same seeds with a lower and a higher value of each constant.
    With no --adjust, it tries every number that shapes or stocks the floor.
    """
    chosen = options.read_flag("--seeds", seeds, variations.parse_seeds)
    recipe = dungeon.load_floor(sheet, floor)
    names = _read_adjust(adjust)
    output.warn(recipe.warnings)
    with batch.running("building floors") as how:
        result = dw.influence(recipe, chosen, adjust=names, floor=floor, **how)
    output.warn(result.warnings)
    if batch.as_json:
        output.print_json(output.to_plain(result))
    elif batch.as_csv:
        output.print_csv(list(_effect_rows(result)))
    else:
        rows = [[row.name, row.values_text, row.summary()] for row in result.constants]
        output.print_table([["constant", "from, to", "moves the mean of"], *rows], words=2)
        output.print_line(result.method)


def _effect_rows(result: Influence) -> Iterator[dict[str, object]]:
    for row in result.constants:
        ends = varied_columns({"lower": row.lower, "higher": row.higher})
        for figure in floor_figures():
            effect = row.effects.get(figure.name, Effect(0, 0, 0, 0))
            yield {"name": row.name, **ends, "figure": figure.name, **effect._asdict()}
