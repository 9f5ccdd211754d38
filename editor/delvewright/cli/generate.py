import re
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from delvewright.cli.options import AsJson, ConstantsFile, Seed, Settings
from delvewright.cli.output import complain, say, say_json, warn
from delvewright.core.problems import InputError, refusal
from delvewright.core.text import counted
from delvewright.dungeon.build import build_floor
from delvewright.dungeon.floor import MAX_LEVEL, Floor
from delvewright.dungeon.generator import check_size
from delvewright.workspace.recipe import load_recipe


def generate(
    sheet: Annotated[Path | None, Argument(metavar="SHEET")] = None,
    size: Annotated[str | None, Option(metavar="WxH", help="In squares; 80x50 otherwise.")] = None,
    floor: Annotated[int, Option(metavar="N", min=1, max=MAX_LEVEL, help="Which floor.")] = 1,
    vault: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Vaults to stamp in. Repeatable.")
    ] = None,
    seed: Seed = None,
    constants: ConstantsFile = None,
    settings: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Print a floor."""
    recipe, problems = load_recipe(sheet, seed, constants, settings or (), vault or ())
    warnings = list(map(str, problems))
    plans = recipe.sheet.floors if sheet else recipe.sheet.floors * floor
    if floor > len(plans):
        raise refusal(f"has {counted(len(plans), 'floor')}, so there is no --floor {floor}", sheet)
    if plans[floor - 1].rows and (size or vault):
        warnings.append(f"{sheet}: floor {floor} is drawn, so --size and --vault do nothing")
    if size:
        plans = tuple(replace(plan, size=_parse_size(size)) for plan in plans)
    recipe = replace(recipe, sheet=replace(recipe.sheet, floors=plans[:floor], party=None))
    if sheet:  # The floors above decide its packs' ids, and setting them out tries their routes.
        world = recipe.stage()
        built = world.dungeon.floors[-1]
        warnings += world.levels[-1].warnings
    else:
        built = build_floor(recipe.sheet, floor, recipe.constants, recipe.vaults)
        warnings += built.warnings
    warn(warnings)
    if as_json:
        say_json(_describe(built) | {"warnings": warnings})
        return
    for row in built.rows:
        say(row)
    complain(_summary(built))


def _parse_size(text: str) -> tuple[int, int]:
    try:
        if not (match := re.fullmatch(r"\s*(\d{1,9})\s*[xX\u00d7]\s*(\d{1,9})\s*", text)):
            raise refusal("expected a width and a height, such as 80x50")
        check_size(int(match[1]), int(match[2]))
    except InputError as error:
        raise refusal(str(error), f"--size {text}") from None
    return int(match[1]), int(match[2])


def _summary(floor: Floor) -> str:
    counts = f"{counted(len(floor.rooms), 'room')}, {counted(len(floor.packs), 'pack')}"
    factions = f" of {' and '.join(floor.factions)}" if floor.factions else ""
    return (
        f"seed {floor.seed}, floor {floor.number}, {floor.width}x{floor.height}: {counts}{factions}"
    )


def _describe(floor: Floor) -> dict[str, object]:
    room_fields = ("id", "middle", "kinds", "exits", "depth", "faction")
    pack_fields = ("id", "at", "room", "members", "role", "faction", "route")
    return {
        "seed": floor.seed,
        "floor": floor.number,
        "width": floor.width,
        "height": floor.height,
        "rows": floor.rows,
        "factions": floor.factions,
        "rooms": [{field: getattr(room, field) for field in room_fields} for room in floor.rooms],
        "packs": [{field: getattr(pack, field) for field in pack_fields} for pack in floor.packs],
        "vaults": [vault._asdict() for vault in floor.vaults],
        "aborted": floor.aborted._asdict(),
    }
