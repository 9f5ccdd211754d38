"""Holds the flags and the printing that the commands for batches share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, TypeVar

from typer import Option

from delvewright.analysis import variations
from delvewright.analysis.balance import BalanceGroup
from delvewright.analysis.difficulty import DifficultyGroup
from delvewright.analysis.heat import SHADES, HeatMaps, Layer, shades
from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import count_cores
from delvewright.analysis.variations import Combination
from delvewright.analysis.wants import parse_want
from delvewright.cli import options, output
from delvewright.cli.options import flag
from delvewright.core.constants.table import Value
from delvewright.core.errors import InputError
from delvewright.core.text import pluralise

G = TypeVar("G")
_HEAT = "Also draw each floor, with where creatures walk, fight or die."
_VARY = "Do it all for each of these values of a constant or a stat. Repeatable."
_SCHEDULER = "Run on the workers of this Dask scheduler. Needs the extra 'cluster'."
Seeds = Annotated[str, flag("A-B", "The seeds to build, such as 1-50 or 3,7,10-12.")]
Variations = Annotated[list[str] | None, flag("NAME=A,B,C", _VARY, "--vary")]
HeatLayer = Annotated[Layer | None, flag("walk|fight|die", _HEAT, case_sensitive=False)]
Runs = Annotated[
    int, flag("N", "How many runs to play, each with other luck.", min=1, max=variations.MOST_RUNS)
]


@dataclass
class BatchFlags:
    """Holds the flags that say where a batch runs, and how its result is printed."""

    jobs: options.Jobs = None
    scheduler: Annotated[str | None, flag("ADDRESS", _SCHEDULER)] = None
    as_csv: Annotated[bool, Option("--csv", help="Print the result as CSV.")] = False
    as_json: options.AsJson = False

    def __post_init__(self) -> None:
        if self.as_csv and self.as_json:
            raise InputError("--csv and --json both print the result: choose one")
        if self.jobs is not None and self.scheduler is not None:
            cause = "--jobs counts processes here, and --scheduler uses its workers"
            raise InputError(f"{cause}: choose one")

    @contextmanager
    def running(self, label: str) -> Iterator[dict[str, Any]]:
        """Show a progress bar, and provide the arguments that every call for a batch takes."""
        jobs = (self.jobs or count_cores()) if self.scheduler is None else 1
        with output.progress_bar(label) as bar:
            yield {"jobs": jobs, "scheduler": self.scheduler, "progress": bar}


def read_variations(
    texts: list[str] | None, runs: int, recipe: Recipe
) -> tuple[dict[str, list[Value]], int]:
    """Read each `--vary`, and count all the runs. Too many are refused."""
    parse = partial(variations.parse_variation, known=recipe.constants)
    varied = [options.read_flag("--vary", text, parse) for text in texts or ()]
    return dict(varied), runs * len(variations.combinations(varied, runs))


def read_wants(texts: list[str] | None, recipe: Recipe) -> list[str]:
    """Check each `--want`, so that an error names the one at fault."""
    for text in texts or ():
        options.read_flag("--want", text, partial(parse_want, factions=recipe.factions))
    return texts or []


def varied_columns(combination: Combination) -> dict[str, str]:
    """Return the first cells of a row of CSV: the values that were varied."""
    return {name: variations.format_varied(value) for name, value in combination.items()}


def print_groups(groups: Sequence[G], print_group: Callable[[G], object]) -> None:
    for index, group in enumerate(groups):
        if index:
            print()
        print_group(group)


def describe_groups(
    groups: Sequence[BalanceGroup | DifficultyGroup], layer: Layer | None
) -> dict[str, Any]:
    """Return the JSON of some groups. With a layer, each has that heat map of every floor."""
    described = output.to_plain(groups)
    for group, plain in zip(groups, described, strict=True):
        if layer and (heat := group.heat):
            counts = {floor.number: heat.counts(layer, floor.number) for floor in heat.floors}
            floors = [
                {"floor": number, "squares": sorted([*at, count] for at, count in own.items())}
                for number, own in counts.items()
            ]
            plain["heat"] = {"layer": layer, "runs": heat.runs, "floors": floors}
    return {"groups": described}


def print_heat(heat: HeatMaps | None, layer: Layer | None) -> None:
    """Draw each floor, with a digit on every square where that happened."""
    if not (heat and layer):
        return
    for floor in heat.floors:
        counts = heat.counts(layer, floor.number)
        where = f"Floor {floor.number}: where creatures {layer}"
        busiest = max(counts.values(), default=0)
        most = f"A {SHADES} marks {busiest:,} in {pluralise(heat.runs, 'run')}"
        print()
        output.print_line(f"{where}. {most}." if counts else f"{where}. None did.")
        graded = shades(counts)
        for row, text in enumerate(floor.rows if counts else ()):
            glyphs = (str(graded.get((column, row), glyph)) for column, glyph in enumerate(text))
            output.print_line("".join(glyphs))
