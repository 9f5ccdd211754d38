"""Writes a floor's export or a scene, without losing the file that it replaces."""

from pathlib import Path

from delvewright.analysis.recipe import Recipe
from delvewright.core.backups import WrittenFile, write_files
from delvewright.core.errors import InputError
from delvewright.dungeon.build import build_floor
from delvewright.dungeon.exports import SHEET_SUFFIX, export_files, is_export
from delvewright.dungeon.exports.export_input import ExportInput


def prepare_export(recipe: Recipe, number: int | None) -> ExportInput:
    """Build the floor with that number, or with None all, and gather the warnings."""
    sheet = recipe.sheet
    if not sheet.path and number:
        floor = build_floor(sheet, number, recipe.constants, recipe.pool)
        return ExportInput(sheet, recipe.constants, floor, [*recipe.warnings, *floor.warnings])
    # The floors above decide its packs' ids, and setting the packs out tries their routes.
    world = recipe.down_to(number or len(sheet.floors)).create_world()
    level = world.levels[-1 if number else 0]
    warnings = [*recipe.warnings, *(level.warnings if number else world.warnings)]
    all_floors = () if number else world.dungeon.floors
    return ExportInput(sheet, recipe.constants, level.floor, warnings, all_floors)


def write_export(subject: ExportInput, out: Path) -> list[WrittenFile]:
    """Write the format that the suffix names."""
    return write_files(export_files(subject, out), is_export(out))


def check_scene_path(out: Path) -> None:
    """Raise InputError if the suffix promises something other than a sheet."""
    if out.suffix.lower() not in (SHEET_SUFFIX, ""):
        cause = f"a scene is saved only as a sheet, so it must end in {SHEET_SUFFIX}"
        raise InputError(f"{cause}, not {out.suffix}", out)
