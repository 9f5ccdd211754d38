"""Writes a floor's export, without losing the file that it replaces."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from delvewright.analysis.recipe import Recipe
from delvewright.core.files import write_atomically, write_with_backup
from delvewright.dungeon.build import build_floor
from delvewright.dungeon.exports import export_files
from delvewright.dungeon.exports.export_input import ExportInput

if TYPE_CHECKING:
    pass


class WrittenFile(NamedTuple):
    path: Path
    backup: Path | None = None
    """Where the file that it replaced is kept."""


def prepare_export(recipe: Recipe, number: int) -> ExportInput:
    """Build the floor with that number, and add its warnings to the recipe's."""
    sheet = recipe.sheet
    if not sheet.path:
        floor = build_floor(sheet, number, recipe.constants, recipe.pool)
        return ExportInput(sheet, recipe.constants, floor, [*recipe.warnings, *floor.warnings])
    # The floors above decide its packs' ids, and setting the packs out tries their routes.
    down_to_it = replace(sheet, floors=sheet.floors[:number], party=None, scene=None)
    level = replace(recipe, sheet=down_to_it).create_world().levels[-1]
    return ExportInput(sheet, recipe.constants, level.floor, [*recipe.warnings, *level.warnings])


def write_export(subject: ExportInput, out: Path) -> list[WrittenFile]:
    """Write the format that the suffix names. People edit sheets, so an older sheet is kept."""
    write = write_with_backup if out.suffix.lower() == ".toml" else write_atomically
    return [WrittenFile(path, write(path, data)) for path, data in export_files(subject, out)]
