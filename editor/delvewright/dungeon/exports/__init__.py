"""A floor in the formats that other tools read."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from delvewright.core.errors import InputError
from delvewright.dungeon.exports import drawn_sheet, record, rexpaint, svg, tiled
from delvewright.dungeon.exports.export_input import ExportInput


class Format(NamedTuple):
    label: str
    write: Callable[[ExportInput], bytes]


FORMATS = {
    ".toml": Format("A drawn sheet", drawn_sheet.write),
    ".txt": Format("Text", lambda subject: "".join(f"{r}\n" for r in subject.floor.rows).encode()),
    ".json": Format("JSON", record.write),
    ".tmj": Format("Tiled", tiled.write),
    ".xp": Format("REXPaint", rexpaint.write),
    ".svg": Format("SVG", svg.write),
}


def format_of(path: Path) -> Format:
    if found := FORMATS.get(path.suffix.lower()):
        return found
    raise InputError(f"its ending tells the format, and must be one of {' '.join(FORMATS)}", path)


def exported(subject: ExportInput, path: Path) -> Iterator[tuple[Path, bytes]]:
    """Each file to write. Tiled needs a picture of its tiles beside the map."""
    yield path, format_of(path).write(subject)
    if path.suffix.lower() == ".tmj":
        yield path.with_name(tiled.TILES_FILE), tiled.tiles_png()
