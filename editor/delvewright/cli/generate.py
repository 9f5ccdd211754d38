from pathlib import Path
from typing import Annotated

from typer import Option

from delvewright.analysis.export import prepare_export, write_export
from delvewright.analysis.recipe import load_recipe
from delvewright.cli import options, output
from delvewright.core.text import pluralise
from delvewright.dungeon.exports import FORMATS, format_of
from delvewright.dungeon.exports.record import floor_record
from delvewright.dungeon.floor import Floor


def generate(
    sheet: options.OptionalSheetPath = None,
    size: options.Size = None,
    floor: options.FloorNumber = 1,
    vaults: options.VaultPaths = None,
    out: Annotated[
        Path | None, Option("-o", "--output", metavar="OUT", help=f"Write {' '.join(FORMATS)}.")
    ] = None,
    seed: options.Seed = None,
    constants: options.ConstantsFile = None,
    settings: options.Settings = None,
    no_lua: options.NoLua = False,
    as_json: options.AsJson = False,
) -> None:
    """Print a floor, or write it to a file."""
    recipe, problems = load_recipe(
        sheet, seed, constants, settings or (), vaults or (), run_lua=not no_lua
    )
    if out:
        format_of(out)  # An unknown suffix is refused before the floor is built.
        recipe.check_not_an_input(out, constants)
    recipe, warnings = options.apply_floor_flags(recipe, size, floor, bool(vaults))
    subject = prepare_export(recipe, floor, [*map(str, problems), *warnings])
    output.warn(subject.warnings)
    if out:
        for file in write_export(subject, out):
            output.note_backup(*file)
            output.print_note(f"wrote {file.path}")
    if as_json:
        output.print_json(floor_record(subject))
        return
    if not out:
        for row in subject.floor.rows:
            output.print_line(row)
    output.print_note(_summary(subject.floor))


def _summary(floor: Floor) -> str:
    counts = f"{pluralise(len(floor.rooms), 'room')}, {pluralise(len(floor.packs), 'pack')}"
    factions = f" of {' and '.join(floor.factions)}" if floor.factions else ""
    aborted = "; births aborted: C {} J {}".format(*floor.aborted) if any(floor.aborted) else ""
    which = f"seed {floor.seed}, floor {floor.number}, {floor.width}x{floor.height}"
    return f"{which}: {counts}{factions}{aborted}"
