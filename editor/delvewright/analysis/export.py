"""Writes a floor's export or a scene, without losing the file that it replaces."""

from dataclasses import replace
from pathlib import Path

from delvewright.analysis.recipe import Recipe
from delvewright.core.backups import WrittenFile, write_files
from delvewright.core.errors import InputError
from delvewright.dungeon.build import build_floor
from delvewright.dungeon.exports import SHEET_SUFFIX, export_files, is_export
from delvewright.dungeon.exports.export_input import ExportInput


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
    """Write the format that the suffix names."""
    return write_files(export_files(subject, out), is_export(out))


def check_scene_path(out: Path) -> None:
    """Raise InputError if the suffix promises something other than a sheet."""
    if out.suffix.lower() not in (SHEET_SUFFIX, ""):
        cause = f"a scene is saved only as a sheet, so it must end in {SHEET_SUFFIX}"
        raise InputError(f"{cause}, not {out.suffix}", out)
