"""Declares and reads the flags that several commands share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Annotated, TypeVar

from typer import Argument, BadParameter, Option

from delvewright.analysis.recipe import Recipe
from delvewright.analysis.runners.processes import MOST_JOBS, count_cores
from delvewright.analysis.variations import combinations, parse_variation
from delvewright.cli.output import warn
from delvewright.core.arguments import SEED_RANGE
from delvewright.core.constants.table import Value
from delvewright.core.errors import InputError
from delvewright.dungeon.floor import MAX_LEVEL
from delvewright.dungeon.sheet.scene import LONGEST_PLAY
from delvewright.dungeon.sheet.size_limits import parse_size
from delvewright.vault.dialects.registry import find_dialect
from delvewright.vault.rolling.context import MAX_DEPTH, parse_level

T = TypeVar("T")


def check_dialect(name: str | None) -> str | None:
    if name is not None:
        find_dialect(name)
    return name


def check_seed(seed: int | None) -> int | None:
    """Accept only a seed that a sheet can hold, so that what is saved opens again."""
    if seed is not None and not SEED_RANGE[0] <= seed <= SEED_RANGE[1]:
        raise BadParameter("must be from {} to {}".format(*SEED_RANGE))
    return seed


_SEED = "Decides the floors and their packs. The sheet's otherwise, or 1."
_CONSTANTS = "A constants file, in place of the sheet's."
_SET = "Set a constant; wins over the file. Repeatable."
_DIALECT = "Read the files as this, such as nxd:sil-q. Told from their content otherwise."
_VAULT = "Vaults to draw from, by depth and weight. Repeatable."
_VARY = "Try each value of a constant. Repeatable."
_SCHEDULER = "Run on this Dask scheduler's workers. Needs the extra 'cluster'."
_BRANCH = "Roll Crawl's maps in this branch. Their own otherwise."
_DEPTH = "Roll on this level of the branch. A map's own otherwise."
_LIBRARY = "A file or folder that also supplies Lua helpers and subvaults. Repeatable."

Paths = Annotated[list[Path], Argument(metavar="PATH")]
SheetPath = Annotated[Path, Argument(metavar="SHEET")]
OptionalSheetPath = Annotated[Path | None, Argument(metavar="SHEET")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]
AsCsv = Annotated[bool, Option("--csv", help="Print CSV.")]
NoLua = Annotated[bool, Option("--no-lua", help="Run none of Crawl's Lua.")]
Seed = Annotated[int | None, Option(metavar="N", help=_SEED, callback=check_seed)]
ConstantsFile = Annotated[Path | None, Option(metavar="FILE", help=_CONSTANTS)]
Settings = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help=_SET)]
DialectName = Annotated[
    str | None, Option(metavar="NAME[:VARIANT]", help=_DIALECT, callback=check_dialect)
]
Size = Annotated[str | None, Option(metavar="WxH", help="In squares; 80x50 otherwise.")]
FloorNumber = Annotated[int, Option(metavar="N", help="Which floor.", min=1, max=MAX_LEVEL)]
VaultPaths = Annotated[list[Path] | None, Option("--vault", metavar="PATH", help=_VAULT)]
Variations = Annotated[list[str] | None, Option("--vary", metavar="NAME=A,B,C", help=_VARY)]
Jobs = Annotated[
    int | None, Option(metavar="N", help="Processes: one a core.", min=1, max=MOST_JOBS)
]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help=_SCHEDULER)]
BranchName = Annotated[str | None, Option(metavar="NAME", help=_BRANCH)]
Depth = Annotated[int | None, Option(metavar="N", help=_DEPTH, min=1, max=MAX_DEPTH)]
LibraryPaths = Annotated[list[Path] | None, Option(metavar="PATH", help=_LIBRARY)]


def read_flag(flag: str, text: str, parse: Callable[[str], T]) -> T:
    """Parse a flag's text, and name the flag in any error."""
    try:
        return parse(text)
    except InputError as error:
        raise InputError(str(error), f"{flag} {text}") from None


def read_level(branch: str | None, depth: int | None) -> tuple[str | None, int | None]:
    branch, depth, warnings = parse_level(branch, depth)
    warn(warnings)
    return branch, depth


def read_jobs(jobs: int | None, scheduler: str | None) -> int:
    if scheduler is None:
        return jobs or count_cores()
    if jobs is not None:
        cause = "--jobs counts processes here, and --scheduler uses its workers"
        raise InputError(f"{cause}: choose one")
    return 1


def read_variations(texts: Sequence[str] | None, runs: int) -> dict[str, list[Value]]:
    """Read each `--vary`. A batch that would be too large is refused before any file is read."""
    variations = [read_flag("--vary", text, parse_variation) for text in texts or ()]
    combinations(variations, runs)
    return dict(variations)


def check_one_format(as_csv: bool, as_json: bool) -> None:
    if as_csv and as_json:
        raise InputError("--csv and --json both print the result: choose one")


def check_seconds(seconds: float) -> None:
    if not 0 <= seconds <= LONGEST_PLAY:
        raise InputError(f"must be 0 to {LONGEST_PLAY}, not {seconds:g}", "--seconds")


def apply_floor_flags(
    recipe: Recipe, size: str | None, floor: int, has_vaults: bool
) -> tuple[Recipe, list[str]]:
    """Apply `--floor` and `--size`. Return the new recipe and any warnings."""
    recipe = recipe.with_floor(floor, "--floor")
    warnings = []
    if recipe.sheet.floors[floor - 1].rows and (size or has_vaults):
        path = recipe.sheet.path
        warnings.append(f"{path}: floor {floor} is drawn, so --size and --vault do nothing")
    if size is not None:
        recipe = recipe.with_size(read_flag("--size", size, parse_size))
    return recipe, warnings
