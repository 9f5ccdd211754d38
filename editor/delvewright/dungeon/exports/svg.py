"""Draws a floor as SVG. Each pack names its members in a tooltip."""

import re
from collections.abc import Iterator
from html import escape

from delvewright.core import terrain
from delvewright.core.text import printable
from delvewright.dungeon.exports.export_input import COLOURS, ROCK, ExportInput
from delvewright.dungeon.floor import Floor
from delvewright.dungeon.room_finding import reading_order

_SIZE = 12
_HALF = _SIZE // 2
_CRISP = f'transform="scale({_SIZE})" shape-rendering="crispEdges"'


def _sign(column: int, row: int, sign: str, colour: str) -> str:
    position = f'x="{column * _SIZE + _HALF}" y="{row * _SIZE + _SIZE - 2}"'
    return f'<text {position} fill="{colour}">{escape(printable(sign))}</text>'


def _circle(column: int, row: int, radius: int, colour: str) -> str:
    centre = f'cx="{column * _SIZE + _HALF}" cy="{row * _SIZE + _HALF}"'
    return f'<circle {centre} r="{radius}" fill="{colour}"/>'


def _grounds(floor: Floor) -> Iterator[str]:
    for ground in dict.fromkeys(ground for _, ground in COLOURS.values() if ground != ROCK):
        glyphs = "".join(glyph for glyph, colours in COLOURS.items() if colours[1] == ground)
        runs = re.compile(f"[{re.escape(glyphs)}]+")
        found = ((row, run) for row, text in enumerate(floor.rows) for run in runs.finditer(text))
        if outline := "".join(_strip(run.start(), row, len(run[0])) for row, run in found):
            yield f'<path fill="{ground}" {_CRISP} d="{outline}"/>'


def _rooms(floor: Floor) -> Iterator[str]:
    for room in floor.rooms:
        tint = "#b98af0" if "vault" in room.kinds else "#ffe9c0"
        squares = reading_order(room.squares)
        starts = [(x, y) for x, y in squares if (x - 1, y) not in room.squares]
        ends = [x + 1 for x, y in squares if (x + 1, y) not in room.squares]
        outline = "".join(_strip(x, y, end - x) for (x, y), end in zip(starts, ends, strict=True))
        yield f'<path fill="{tint}" fill-opacity="0.14" {_CRISP} d="{outline}"/>'


def _strip(column: int, row: int, length: int) -> str:
    return f"M{column} {row}h{length}v1h-{length}z"


def _features(floor: Floor) -> Iterator[str]:
    for glyph, (colour, _) in COLOURS.items():
        if glyph in (terrain.WALL, terrain.FLOOR):
            continue
        for column, row in floor.find_all(glyph):
            if glyph == terrain.COLUMN:
                yield _circle(column, row, _HALF - 1, colour)
            else:
                yield _sign(column, row, "$" if glyph == terrain.TREASURE else glyph, colour)


def _packs(source: ExportInput) -> Iterator[str]:
    for pack in source.floor.packs:
        if points := " ".join(f"{x:g},{y:g}" for x, y in source.walk_of(pack, _SIZE)):
            stroke = f'stroke="{source.floor.colour_of(pack.faction)}" stroke-dasharray="2 3"'
            yield f'<polyline points="{points}" fill="none" {stroke}/>'
    for pack in source.floor.packs:
        who = " ".join(filter(None, (pack.faction, pack.role or "pack")))
        title = escape(printable(f"{who}: {', '.join(pack.members)}"))
        circle = _circle(*pack.at, _HALF + 1, source.floor.colour_of(pack.faction))
        letter = _sign(*pack.at, source.floor.letter_of(pack), ROCK)
        yield f"<g><title>{title}</title>{circle}{letter}</g>"


def write(source: ExportInput) -> bytes:
    floor = source.floor
    width = floor.width * _SIZE
    height = floor.height * _SIZE
    lines = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="monospace" font-size="{_SIZE - 1}"'
        ' font-weight="bold" text-anchor="middle">',
        f"<title>{escape(printable(source.title))}</title>",
        f'<rect width="{width}" height="{height}" fill="{ROCK}"/>',
        *_grounds(floor),
        *_rooms(floor),
        *_features(floor),
        *_packs(source),
        "</svg>\n",
    )
    return "\n".join(lines).encode()
