"""Writes REXPaint's .xp: the squares on one layer, and the packs on another."""

import gzip
import struct
from itertools import product

from delvewright.dungeon.exports.export_input import COLOURS, ROCK, ExportInput

_VERSION = -1
_TRANSPARENT = "#ff00ff"


def _cell(glyph: str, colour: str, ground: str) -> bytes:
    return struct.pack("<I", ord(glyph)) + bytes.fromhex(colour[1:] + ground[1:])


def write(source: ExportInput) -> bytes:
    floor = source.floor
    blank = _cell(" ", "#000000", _TRANSPARENT)
    of_glyph = {glyph: _cell(glyph, *colours) for glyph, colours in COLOURS.items()}
    of_pack = {
        pack.at: _cell(floor.letter_of(pack), floor.colour_of(pack.faction), ROCK)
        for pack in floor.packs
    }
    # A layer is its size, then its cells down each column in turn.
    size = struct.pack("<ii", floor.width, floor.height)
    columns = zip(*floor.rows, strict=True)
    ground = b"".join(of_glyph.get(glyph, blank) for column in columns for glyph in column)
    squares = product(range(floor.width), range(floor.height))
    packs = b"".join(of_pack.get(square, blank) for square in squares)
    return gzip.compress(struct.pack("<ii", _VERSION, 2) + size + ground + size + packs, 6, mtime=0)
