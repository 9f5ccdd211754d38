"""REXPaint's .xp: the squares on one layer, and the packs on another."""

import gzip
import struct
from collections.abc import Iterable

from delvewright.core.geometry import Rect
from delvewright.dungeon.exports.export_input import COLOURS, ROCK, ExportInput, rgb

_VERSION = -1
_TRANSPARENT = "#ff00ff"


def _cell(glyph: str, colour: str, ground: str) -> bytes:
    return struct.pack("<I", ord(glyph)) + rgb(colour) + rgb(ground)


def write(subject: ExportInput) -> bytes:
    floor, blank = subject.floor, _cell(" ", "#000000", _TRANSPARENT)

    def layer(cells: Iterable[bytes]) -> bytes:
        """The cells run down each column in turn."""
        return struct.pack("<ii", floor.width, floor.height) + b"".join(cells)

    of_glyph = {glyph: _cell(glyph, *colours) for glyph, colours in COLOURS.items()}
    of_pack = {
        pack.at: _cell(subject.floor.letter_of(pack), subject.floor.colour_of(pack.faction), ROCK)
        for pack in floor.packs
    }
    columns = zip(*floor.rows, strict=True)
    squares = layer(of_glyph.get(glyph, blank) for column in columns for glyph in column)
    by_column = Rect(0, 0, floor.height, floor.width).squares()
    packs = layer(of_pack.get((column, row), blank) for row, column in by_column)
    return gzip.compress(struct.pack("<ii", _VERSION, 2) + squares + packs, 6, mtime=0)
