"""Writes a floor in the formats that other tools read."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from delvewright.core.errors import InputError
from delvewright.dungeon.exports import rexpaint, svg, tiled
from delvewright.dungeon.exports.export_input import ExportInput
from delvewright.dungeon.measures import measure
from delvewright.dungeon.sheet.writer import sheet_text

SHEET_SUFFIX = ".toml"
_ROOM_FIELDS = ("id", "middle", "kinds", "exits", "depth", "faction")
_PACK_FIELDS = ("id", "at", "room", "members", "role", "faction", "route", "facing")


class Format(NamedTuple):
    label: str
    write: Callable[[ExportInput], bytes]


def _write_text(source: ExportInput) -> bytes:
    return "".join(f"{row}\n" for row in source.floor.rows).encode()


def floor_record(source: ExportInput) -> dict[str, object]:
    """Return the floor's JSON, in the fields that scripts rely on."""
    floor = source.floor
    return {
        "seed": floor.seed,
        "floor": floor.number,
        "width": floor.width,
        "height": floor.height,
        "rows": floor.rows,
        "factions": floor.factions,
        "rooms": [{field: getattr(room, field) for field in _ROOM_FIELDS} for room in floor.rooms],
        "packs": [{field: getattr(pack, field) for field in _PACK_FIELDS} for pack in floor.packs],
        "vaults": [vault._asdict() for vault in floor.vaults],
        "aborted": floor.aborted._asdict(),
        "stats": measure(floor),
        "warnings": source.warnings,
    }


def _write_json(source: ExportInput) -> bytes:
    return (json.dumps(floor_record(source)) + "\n").encode()


def _write_sheet(source: ExportInput) -> bytes:
    """Return the floor as a drawn sheet that needs no other file."""
    party = None
    if (plan := source.sheet.party) and plan.floor == source.floor.number:
        # Orders name monsters and squares of a whole dungeon, so they may not outlast that.
        keeps_orders = plan.orders == "delve" or len(source.sheet.floors) == 1
        party = replace(plan, floor=1, orders=plan.orders if keeps_orders else ())
    sheet = replace(source.sheet, name=source.sheet.name or source.title, party=party, scene=None)
    return sheet_text(sheet, source.constants, [source.floor]).encode()


FORMATS = {
    SHEET_SUFFIX: Format("A drawn sheet", _write_sheet),
    ".txt": Format("Text", _write_text),
    ".json": Format("JSON", _write_json),
    ".tmj": Format("Tiled", tiled.write),
    ".xp": Format("REXPaint", rexpaint.write),
    ".svg": Format("SVG", svg.write),
}


def format_of(path: Path) -> Format:
    if found := FORMATS.get(path.suffix.lower()):
        return found
    raise InputError(f"its ending tells the format, and must be one of {' '.join(FORMATS)}", path)


def is_export(path: Path) -> bool:
    """Return whether what is written there is only for other tools. A sheet is the user's work."""
    return path.suffix.lower() != SHEET_SUFFIX


def export_files(source: ExportInput, path: Path) -> Iterator[tuple[Path, bytes]]:
    """Yield each file to write. Tiled needs a picture of its tiles beside the map."""
    yield path, format_of(path).write(source)
    if path.suffix.lower() == ".tmj":
        yield path.with_name(tiled.TILE_PICTURE.name), tiled.TILE_PICTURE.read_bytes()
