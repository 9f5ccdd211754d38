"""A picture of the floor. Each pack names its members in a tooltip."""

import re
from collections.abc import Iterator
from html import escape
from itertools import groupby

from delvewright.core import terrain
from delvewright.core.geometry import Square
from delvewright.core.text import printable
from delvewright.dungeon.exports.export_input import COLOURS, ROCK, ExportInput
from delvewright.dungeon.floor import Floor

_SIZE = 12
_HALF = _SIZE // 2
_CRISP = f'transform="scale({_SIZE})" shape-rendering="crispEdges"'
_PLAIN = terrain.WALL + terrain.FLOOR


def _text(words: str) -> str:
    return escape(printable(words))


def _sign(column: int, row: int, sign: str, colour: str) -> str:
    x, y = column * _SIZE + _HALF, row * _SIZE + _SIZE - 2
    return f'<text x="{x}" y="{y}" fill="{colour}">{_text(sign)}</text>'


def _grounds(floor: Floor) -> Iterator[str]:
    for ground in dict.fromkeys(ground for _, ground in COLOURS.values() if ground != ROCK):
        glyphs = "".join(glyph for glyph, colours in COLOURS.items() if colours[1] == ground)
        runs = re.compile(f"[{re.escape(glyphs)}]+")
        outline = "".join(
            _strip(run.start(), row, len(run[0]))
            for row, text in enumerate(floor.rows)
            for run in runs.finditer(text)
        )
        if outline:
            yield f'<path fill="{ground}" {_CRISP} d="{outline}"/>'


def _rooms(floor: Floor) -> Iterator[str]:
    for room in floor.rooms:
        tint = "#b98af0" if "vault" in room.kinds else "#ffe9c0"
        rows = groupby(sorted(room.squares, key=lambda at: at[::-1]), key=lambda at: at[1])
        runs = (list(run) for _, row in rows for _, run in groupby(enumerate(row), _run_of))
        outline = "".join(_strip(*run[0][1], len(run)) for run in runs)
        yield f'<path fill="{tint}" fill-opacity="0.14" {_CRISP} d="{outline}"/>'


def _run_of(numbered: tuple[int, Square]) -> int:
    return numbered[1][0] - numbered[0]


def _strip(column: int, row: int, length: int) -> str:
    return f"M{column} {row}h{length}v1h-{length}z"


def _features(floor: Floor) -> Iterator[str]:
    for glyph, (colour, _) in COLOURS.items():
        for column, row in () if glyph in _PLAIN else floor.find_all(glyph):
            if glyph == terrain.COLUMN:
                x, y = column * _SIZE + _HALF, row * _SIZE + _HALF
                yield f'<circle cx="{x}" cy="{y}" r="{_HALF - 1}" fill="{colour}"/>'
            else:
                yield _sign(column, row, "$" if glyph == terrain.TREASURE else glyph, colour)


def _packs(subject: ExportInput) -> Iterator[str]:
    for pack in subject.floor.packs:
        if points := " ".join(f"{x:g},{y:g}" for x, y in subject.walk_of(pack, _SIZE)):
            stroke = f'stroke="{subject.floor.colour_of(pack.faction)}" stroke-dasharray="2 3"'
            yield f'<polyline points="{points}" fill="none" {stroke}/>'
    for pack in subject.floor.packs:
        who = " ".join(filter(None, (pack.faction, pack.role or "pack")))
        x, y = (place * _SIZE + _HALF for place in pack.at)
        yield (
            f"<g><title>{_text(who + ': ' + ', '.join(pack.members))}</title>"
            f'<circle cx="{x}" cy="{y}" r="{_HALF + 1}" '
            f'fill="{subject.floor.colour_of(pack.faction)}"/>'
            f"{_sign(*pack.at, subject.floor.letter_of(pack), ROCK)}</g>"
        )


def write(subject: ExportInput) -> bytes:
    floor = subject.floor
    width, height = floor.width * _SIZE, floor.height * _SIZE
    lines = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        f' viewBox="0 0 {width} {height}" font-family="monospace" font-size="{_SIZE - 1}"'
        ' font-weight="bold" text-anchor="middle">',
        f"<title>{_text(subject.title)}</title>",
        f'<rect width="{width}" height="{height}" fill="{ROCK}"/>',
        *_grounds(floor),
        *_rooms(floor),
        *_features(floor),
        *_packs(subject),
        "</svg>\n",
    )
    return "\n".join(lines).encode()
