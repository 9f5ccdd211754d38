"""Writes a floor in the formats that other tools read."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from delvewright.core.errors import InputError
from delvewright.dungeon.exports import rexpaint, svg, tiled
from delvewright.dungeon.exports.export_input import ExportInput
from delvewright.dungeon.exports.records import floor_record
from delvewright.dungeon.sheet.writer import sheet_text

SHEET_SUFFIX = ".toml"


class Format(NamedTuple):
    label: str
    write: Callable[[ExportInput], bytes]
    holds_all_floors: bool = False


def _write_text(source: ExportInput) -> bytes:
    return "".join(f"{row}\n" for row in source.floor.rows).encode()


def _write_json(source: ExportInput) -> bytes:
    return (json.dumps(floor_record(source)) + "\n").encode()


def _write_sheet(source: ExportInput) -> bytes:
    """Return the floor as a drawn sheet that needs no other file."""
    if source.all_floors:
        whole = replace(source.sheet, scene=None)
        return sheet_text(whole, source.constants, source.all_floors).encode()
    party = None
    if (plan := source.sheet.party) and plan.floor == source.floor.number:
        # Orders name monsters and squares of a whole dungeon, so they may not outlast that.
        keeps_orders = plan.orders == "delve" or len(source.sheet.floors) == 1
        party = replace(plan, floor=1, orders=plan.orders if keeps_orders else ())
    sheet = replace(source.sheet, name=source.sheet.name or source.title, party=party, scene=None)
    return sheet_text(sheet, source.constants, [source.floor]).encode()


FORMATS = {
    SHEET_SUFFIX: Format("A drawn sheet", _write_sheet, holds_all_floors=True),
    ".txt": Format("Text", _write_text),
    ".json": Format("JSON", _write_json, holds_all_floors=True),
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
    kind = format_of(path)
    if source.all_floors and not kind.holds_all_floors:
        for each in source.of_each_floor():
            yield path.with_stem(f"{path.stem}-{each.floor.number}"), kind.write(each)
    else:
        yield path, kind.write(source)
    if path.suffix.lower() == ".tmj":
        yield path.with_name(tiled.TILE_PICTURE.name), tiled.TILE_PICTURE.read_bytes()
