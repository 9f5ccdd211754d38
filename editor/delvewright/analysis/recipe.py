"""All that decides a dungeon, gathered from files and flags."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from delvewright.analysis.file_kinds import FileKind, kind_of
from delvewright.core import limits
from delvewright.core.constants import file as constants_file
from delvewright.core.constants.table import DEFAULTS, TABLE, Constants, Stage, changed, differences
from delvewright.core.errors import InputError, Problem
from delvewright.dungeon.build import NO_VAULTS, Dungeon, build_dungeon
from delvewright.dungeon.sheet.model import Sheet
from delvewright.dungeon.sheet.reader import load_sheet
from delvewright.dungeon.stamping.placement import VaultPool
from delvewright.sim.state.world import World
from delvewright.vault.library import Library, open_library
from delvewright.vault.model import Vault


@dataclass(frozen=True)
class Recipe:
    sheet: Sheet
    constants: Constants
    pool: VaultPool = NO_VAULTS
    dice_seed: int | None = None

    def build(self) -> Dungeon:
        """Raises InputError."""
        return build_dungeon(self.sheet, self.constants, self.pool)

    def stage(self, dice_seed: int | None = None) -> World:
        """Raises InputError."""
        return World(self.build(), self.dice_seed if dice_seed is None else dice_seed)

    def differs_only_in_rules(self, other: "Recipe") -> bool:
        changed_stages = {
            TABLE[name].stage for name in differences(self.constants, other.constants)
        }
        return (
            changed_stages <= {Stage.BEHAVIOUR}
            and replace(self, constants=other.constants) == other
        )

    def with_seed(self, seed: int) -> "Recipe":
        return replace(self, sheet=replace(self.sheet, seed=seed))

    def with_values(self, values: Mapping[str, object]) -> "Recipe":
        return replace(self, constants=changed(self.constants, values))


def open_vault_path(path: Path, dialect: str | None = None) -> Library:
    """Refuses the other kinds of file, since a sheet's map would pass for a Kharne grid."""
    if not dialect and (kind := kind_of(path)) is not FileKind.VAULTS:
        what = "a sheet" if kind is FileKind.SHEET else "a constants file"
        raise InputError(f"is {what}, where a vault file is needed", path)
    return open_library(path, dialect)


def problems_of(library: Library) -> list[Problem]:
    return [*library.problems, *(problem for book in library.books for problem in book.problems)]


@contextmanager
def _unless(path: Path, mistaken: FileKind, cause: str) -> Iterator[None]:
    """A file of the other kind gets one refusal that says so, and not one for each line."""
    try:
        yield
    except InputError:
        if os.path.isfile(path) and kind_of(path) is mistaken:  # noqa: PTH113
            raise InputError(cause, path) from None
        raise


def load_recipe(
    sheet_path: Path | None,
    seed: int | None = None,
    constants_path: Path | None = None,
    settings: Sequence[str] = (),
    vault_paths: Iterable[Path] = (),
) -> tuple[Recipe, list[Problem]]:
    """With its warnings. A setting wins over the constants file, and that over the sheet's."""
    sheet = Sheet()
    if sheet_path:
        with _unless(sheet_path, FileKind.CONSTANTS, "is not a sheet: name it with --constants"):
            sheet = load_sheet(sheet_path)
    warnings, values = list(sheet.warnings), dict(() if constants_path else sheet.settings)
    if path := constants_path or sheet.constants:
        with _unless(path, FileKind.SHEET, "is a sheet, where a constants file is needed"):
            reading = constants_file.load(path)
        values.update(reading.values)
        warnings += reading.problems
    for setting in settings:
        try:
            values.update([constants_file.parse_setting(setting)])
        except InputError as error:
            raise InputError(str(error), f"--set {setting}") from None
    vaults: list[Vault] = []
    for library in map(open_vault_path, (*sheet.vaults, *vault_paths)):
        vaults += library.vaults
        limits.VAULTS.check(len(vaults), sheet.path or "--vault")
        warnings += problems_of(library)
    sheet = sheet if seed is None else replace(sheet, seed=seed)
    return Recipe(sheet, changed(DEFAULTS, values), VaultPool(tuple(vaults))), warnings
