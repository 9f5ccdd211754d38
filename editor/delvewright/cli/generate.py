from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

from delvewright.analysis.recipe import load_recipe
from delvewright.cli.lua_options import NoLua
from delvewright.cli.options import (
    AsJson,
    ConstantsFile,
    FloorNumber,
    OptionalSheet,
    Seed,
    Settings,
    Size,
    Vaults,
    check_not_an_input,
    shaped,
)
from delvewright.cli.output import complain, say, say_json, warn, write_source
from delvewright.core.files import write_atomically
from delvewright.core.text import pluralise
from delvewright.dungeon.build import build_floor
from delvewright.dungeon.exports import FORMATS, exported, format_of
from delvewright.dungeon.exports.export_input import ExportInput
from delvewright.dungeon.exports.record import described
from delvewright.dungeon.floor import Floor


def generate(
    sheet: OptionalSheet = None,
    size: Size = None,
    floor: FloorNumber = 1,
    vault: Vaults = None,
    out: Annotated[
        Path | None, Option("-o", "--output", metavar="OUT", help=f"Write {' '.join(FORMATS)}.")
    ] = None,
    seed: Seed = None,
    constants: ConstantsFile = None,
    settings: Settings = None,
    no_lua: NoLua = False,
    as_json: AsJson = False,
) -> None:
    """Print a floor, or write it to a file."""
    recipe, problems = load_recipe(sheet, seed, constants, settings or (), vault or ())
    if out:
        format_of(out)
        check_not_an_input(out, recipe, constants)
    recipe, warnings = shaped(recipe, size, floor, bool(vault))
    warnings[:0] = map(str, problems)
    if sheet:  # The floors above decide its packs' ids, and setting them out tries their routes.
        down_to_it = replace(
            recipe.sheet, floors=recipe.sheet.floors[:floor], party=None, scene=None
        )
        level = replace(recipe, sheet=down_to_it).stage().levels[-1]
        built = level.floor
        warnings += level.warnings
    else:
        built = build_floor(recipe.sheet, floor, recipe.constants, recipe.pool)
        warnings += built.warnings
    warn(warnings)
    subject = ExportInput(recipe.sheet, recipe.constants, built, warnings)
    for path, data in exported(subject, out) if out else ():
        (write_source if path.suffix.lower() == ".toml" else write_atomically)(path, data)
        complain(f"wrote {path}")
    if as_json:
        say_json(described(subject))
        return
    for row in () if out else built.rows:
        say(row)
    complain(_summary(built))


def _summary(floor: Floor) -> str:
    counts = f"{pluralise(len(floor.rooms), 'room')}, {pluralise(len(floor.packs), 'pack')}"
    factions = f" of {' and '.join(floor.factions)}" if floor.factions else ""
    aborted = "; births aborted: C {} J {}".format(*floor.aborted) if any(floor.aborted) else ""
    place = f"seed {floor.seed}, floor {floor.number}, {floor.width}x{floor.height}"
    return f"{place}: {counts}{factions}{aborted}"
