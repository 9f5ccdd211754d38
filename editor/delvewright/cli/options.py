"""The flags that several commands share."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Argument, BadParameter, Option

from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import ProcessRunner, Runner
from delvewright.analysis.variations import Setting, combinations, parse_variation
from delvewright.core.arguments import SEED_RANGE
from delvewright.core.errors import InputError
from delvewright.core.text import pluralise
from delvewright.dungeon.floor import MAX_LEVEL
from delvewright.dungeon.layouts.crawlers.layout import parse_size
from delvewright.dungeon.sheet.scene import LONGEST_PLAY
from delvewright.vault.dialects.registry import named

T = TypeVar("T")


def known_dialect(name: str | None) -> str | None:
    if name is not None:
        named(name)
    return name


def known_seed(seed: int | None) -> int | None:
    """One that a sheet can hold, so that what is saved opens again."""
    if seed is not None and not SEED_RANGE[0] <= seed <= SEED_RANGE[1]:
        raise BadParameter("must be from {} to {}".format(*SEED_RANGE))
    return seed


AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
Seed = Annotated[
    int | None,
    Option(
        metavar="N",
        callback=known_seed,
        help="Decides the floors and their packs. The sheet's otherwise, or 1.",
    ),
]
ConstantsFile = Annotated[
    Path | None,
    Option("--constants", metavar="FILE", help="A constants file, in place of the sheet's."),
]
Settings = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=VALUE", help="Set a constant; wins over the file. Repeatable."),
]
DialectName = Annotated[
    str | None,
    Option(
        "--dialect",
        metavar="NAME[:VARIANT]",
        callback=known_dialect,
        help="Read the files as this, such as nxd:sil-q. Told from their content otherwise.",
    ),
]
OptionalSheet = Annotated[Path | None, Argument(metavar="SHEET")]
Size = Annotated[str | None, Option(metavar="WxH", help="In squares; 80x50 otherwise.")]
FloorNumber = Annotated[
    int, Option("--floor", metavar="N", min=1, max=MAX_LEVEL, help="Which floor.")
]
Vaults = Annotated[
    list[Path] | None,
    Option("--vault", metavar="PATH", help="Vaults to draw from, by depth and weight. Repeatable."),
]
Variations = Annotated[
    list[str] | None,
    Option("--vary", metavar="NAME=A,B,C", help="Try each value of a constant. Repeatable."),
]
Jobs = Annotated[int | None, Option(metavar="N", min=1, max=1024, help="Processes: one a core.")]
Scheduler = Annotated[
    str | None,
    Option(
        metavar="ADDRESS", help="Run on this Dask scheduler's workers. Needs the extra 'cluster'."
    ),
]
AsCsv = Annotated[bool, Option("--csv", help="Print CSV.")]


def read_flag(flag: str, text: str, parse: Callable[[str], T]) -> T:
    try:
        return parse(text)
    except InputError as error:
        raise InputError(str(error), f"{flag} {text}") from None


def runner_for(jobs: int | None, scheduler: str | None) -> Runner:
    if scheduler is None:
        return ProcessRunner(jobs)
    if jobs is not None:
        raise InputError(
            "--jobs counts processes here, and --scheduler uses its workers: choose one"
        )
    from delvewright.analysis.runners.cluster import (
        ClusterRunner,
    )  # Every other run starts faster without it.

    return ClusterRunner(scheduler)


def check_one_format(as_csv: bool, as_json: bool) -> None:
    if as_csv and as_json:
        raise InputError("--csv and --json both print the result: choose one")


def check_seconds(seconds: float) -> None:
    if not 0 <= seconds <= LONGEST_PLAY:
        raise InputError(f"must be 0 to {LONGEST_PLAY}, not {seconds:g}", "--seconds")


def check_not_an_input(out: Path, recipe: Recipe, constants: Path | None) -> None:
    sheet, vaults = recipe.sheet, (vault.source.path for vault in recipe.pool.vaults)
    inputs = filter(None, {sheet.path, sheet.bestiary_path, sheet.constants, constants, *vaults})
    if os.path.realpath(out) in map(os.path.realpath, inputs):
        raise InputError("is one of the files that are read, and would be lost: name another", out)


def settings_of(variations: Sequence[str] | None, runs_each: int) -> list[Setting]:
    parsed = (read_flag("--vary", text, parse_variation) for text in variations or ())
    return combinations(parsed, runs_each)


def shaped(
    recipe: Recipe, size: str | None, floor: int, has_vaults: bool
) -> tuple[Recipe, list[str]]:
    """With that floor in it, at that size; and the warnings."""
    path, plans, warnings = recipe.sheet.path, recipe.sheet.floors, []
    plans = plans if path else plans * floor
    if floor > len(plans):
        raise InputError(
            f"has {pluralise(len(plans), 'floor')}, so there is no --floor {floor}", path
        )
    if plans[floor - 1].rows and (size or has_vaults):
        warnings.append(f"{path}: floor {floor} is drawn, so --size and --vault do nothing")
    if size is not None:
        plans = tuple(replace(plan, size=read_flag("--size", size, parse_size)) for plan in plans)
    return replace(recipe, sheet=replace(recipe.sheet, floors=plans)), warnings
