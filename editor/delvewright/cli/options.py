"""Declares and reads the flags that several commands share.

Flags that go together are the fields of a dataclass, which a command takes as one parameter.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, TypeVar

from typer import Argument, BadParameter, Option

from delvewright.analysis.recipe import Recipe, load_recipe
from delvewright.analysis.runners.processes import MOST_JOBS
from delvewright.cli.output import warn
from delvewright.core.arguments import SEED_RANGE
from delvewright.core.errors import InputError
from delvewright.core.text import check_encoding
from delvewright.dungeon.floor import MAX_LEVEL
from delvewright.dungeon.sheet.scene import LONGEST_PLAY
from delvewright.dungeon.sheet.size_limits import parse_size
from delvewright.vault.dialects.base import find_dialect
from delvewright.vault.games.finding import check_game
from delvewright.vault.rolling.context import MAX_DEPTH, parse_level

T = TypeVar("T")


def flag(metavar: str, help: str, *names: str, **checks: Any) -> Any:
    """Declare a flag that takes a value. With no `names`, it is called as its parameter is."""
    return Option(*names, metavar=metavar, help=help, **checks)


def check_dialect(name: str | None) -> str | None:
    if name is not None:
        find_dialect(name)
    return name


def _check_game(path: Path | None) -> Path | None:
    return check_game(path, "--game")


def check_seed(seed: int | None) -> int | None:
    """Accept only a seed that a sheet can hold, so that what is saved opens again."""
    if seed is not None and not SEED_RANGE[0] <= seed <= SEED_RANGE[1]:
        raise BadParameter("must be from {} to {}".format(*SEED_RANGE))
    return seed


def check_seconds(seconds: float | None) -> float | None:
    if seconds is not None and not 0 <= seconds <= LONGEST_PLAY:
        raise InputError(f"must be 0 to {LONGEST_PLAY}, not {seconds:g}", "--seconds")
    return seconds


_SEED = "The seed that decides the floors and their packs. Default: the sheet's, or 1."
_SET = "Set a constant, or a stat such as Ghoul.health, party.health or pack1.count. Repeatable."
_DIALECT = "Read the files in this format, such as nxd:sil-q. Default: told from their content."
_ENCODING = "Read the files in this encoding, such as cp1251. Default: UTF-8 or Windows-1252."
_VAULT = "A file or folder of vaults to set into the floors. Repeatable."
_BRANCH = "Roll Crawl's maps in this branch. Default: each map's own."
_DEPTH = "Roll on this level of the branch. Default: each map's own."
_JOBS = "How many processes to use. Default: one for each core."
_SHEET = "A sheet, which is the TOML file that describes a dungeon, or a project's folder."
_NO_SHEET = " Default: one generated floor."
_CONSTANTS = "Use this constants file in place of the sheet's."
_LINE = "Of vaults that share a name, take the one on this line."
_NAME = "The vault's name, as `list` shows it. It is needed if there are several."
_GENERATOR = 'Lay the walls with your own generator: FILE.py:FUNCTION, or "COMMAND ARGUMENTS".'
_LIBRARY = "A file or folder that also supplies Lua helpers and subvaults. Repeatable."
_GAME = "The folder of your copy of the game. Default: the one that the files lie in."

Paths = Annotated[list[Path], Argument(metavar="PATH", help="Files, or folders of them.")]
VaultFile = Annotated[Path, Argument(metavar="FILE", help="A vault file, or a folder of them.")]
VaultName = Annotated[str | None, Argument(metavar="NAME", help=_NAME)]
VaultLine = Annotated[int | None, flag("N", _LINE)]
SheetPath = Annotated[Path, Argument(metavar="SHEET", help=_SHEET)]
OptionalSheetPath = Annotated[Path | None, Argument(metavar="SHEET", help=_SHEET + _NO_SHEET)]
AsJson = Annotated[bool, Option("--json", help="Print the result as JSON.")]
NoLua = Annotated[bool, Option("--no-lua", help="Run none of Crawl's Lua.")]
Seed = Annotated[int | None, flag("N", _SEED, callback=check_seed)]
ConstantsFile = Annotated[Path | None, flag("FILE", _CONSTANTS)]
Settings = Annotated[list[str] | None, flag("NAME=VALUE", _SET, "--set")]
DialectName = Annotated[str | None, flag("NAME[:VARIANT]", _DIALECT, callback=check_dialect)]
EncodingName = Annotated[str | None, flag("NAME", _ENCODING, callback=check_encoding)]
Size = Annotated[str | None, flag("WxH", "The floor's size in squares. Default: 80x50.")]
FloorNumber = Annotated[int, flag("N", "Which floor to measure.", min=1, max=MAX_LEVEL)]
VaultPaths = Annotated[list[Path] | None, flag("PATH", _VAULT, "--vault")]
Jobs = Annotated[int | None, flag("N", _JOBS, min=1, max=MOST_JOBS)]
BranchName = Annotated[str | None, flag("NAME", _BRANCH)]
Depth = Annotated[int | None, flag("N", _DEPTH, min=1, max=MAX_DEPTH)]
GeneratorText = Annotated[str | None, flag("CODE", _GENERATOR)]
Trust = Annotated[bool, Option("--trust", help="Allow a generator that a file names to run.")]
GamePath = Annotated[Path | None, flag("PATH", _GAME, callback=_check_game)]
LibraryPaths = Annotated[list[Path] | None, flag("PATH", _LIBRARY)]


@dataclass
class DungeonFlags:
    """Holds the flags that say how a sheet is read."""

    constants: ConstantsFile = None
    settings: Settings = None
    generator: GeneratorText = None
    trust: Trust = False
    no_lua: NoLua = False
    encoding: EncodingName = None

    def load(
        self, sheet: Path | None, seed: int | None = None, vaults: list[Path] | None = None
    ) -> Recipe:
        recipe, _ = load_recipe(
            sheet,
            seed,
            self.constants,
            self.settings,
            vaults,
            run_lua=not self.no_lua,
            encoding=self.encoding,
            generator=self.generator,
            trust=self.trust,
        )
        return recipe


@dataclass
class FloorFlags(DungeonFlags):
    """Adds the flags of a command that generates floors."""

    size: Size = None
    vaults: VaultPaths = None

    def load_floor(self, sheet: Path | None, floor: int, seed: int | None = None) -> Recipe:
        """Return a recipe that has that floor, with a warning if the floor ignores a flag."""
        recipe = self.load(sheet, seed, self.vaults).with_floor(floor, "--floor")
        plan = recipe.sheet.floors[floor - 1]
        if (plan.rows and self.size) or (plan.is_drawn and self.vaults):
            cause = f"floor {floor} is drawn, so --size and --vault do nothing"
            if not plan.is_drawn:
                cause = f"floor {floor} has a map, so --size does nothing"
            recipe = replace(recipe, warnings=(*recipe.warnings, f"{recipe.sheet.path}: {cause}"))
        if self.size is None:
            return recipe
        return recipe.with_size(read_flag("--size", self.size, parse_size))


def read_flag(name: str, text: str, parse: Callable[[str], T]) -> T:
    """Parse a flag's text, and name the flag in any error."""
    try:
        return parse(text)
    except InputError as error:
        raise InputError(str(error), f"{name} {text}") from None


def read_level(branch: str | None, depth: int | None) -> tuple[str | None, int | None]:
    branch, depth, warnings = parse_level(branch, depth)
    warn(warnings)
    return branch, depth
