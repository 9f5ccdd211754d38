"""Writes a floor in the formats that other tools read."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from delvewright.core.errors import InputError
from delvewright.dungeon.exports import record, rexpaint, svg, tiled
from delvewright.dungeon.exports.export_input import ExportInput
from delvewright.dungeon.sheet.writer import sheet_text


class Format(NamedTuple):
    label: str
    write: Callable[[ExportInput], bytes]


def _write_text(source: ExportInput) -> bytes:
    return "".join(f"{row}\n" for row in source.floor.rows).encode()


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
    ".toml": Format("A drawn sheet", _write_sheet),
    ".txt": Format("Text", _write_text),
    ".json": Format("JSON", record.write),
    ".tmj": Format("Tiled", tiled.write),
    ".xp": Format("REXPaint", rexpaint.write),
    ".svg": Format("SVG", svg.write),
}


def format_of(path: Path) -> Format:
    if found := FORMATS.get(path.suffix.lower()):
        return found
    raise InputError(f"its ending tells the format, and must be one of {' '.join(FORMATS)}", path)


def export_files(source: ExportInput, path: Path) -> Iterator[tuple[Path, bytes]]:
    """Yield each file to write. Tiled needs a picture of its tiles beside the map."""
    yield path, format_of(path).write(source)
    if path.suffix.lower() == ".tmj":
        yield path.with_name(tiled.TILE_PICTURE.name), tiled.TILE_PICTURE.read_bytes()
