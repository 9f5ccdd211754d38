"""A vault format of our own: `== Name ==`, then a line for each row, which begins with `|`."""

import re

import delvewright as dw

HEADING = re.compile(r"== (.+) ==\s*")
GLYPHS = dw.glyph_table(
    (".", "floor"),
    ("W", "wall", dw.Terrain.WALL),
    ("D", "door", dw.Terrain.DOOR),
    ("~", "pool", dw.Terrain.DEEP_WATER),
    ("m", "monster", dw.Tile(monster="any")),
)


@dw.register_dialect
class Rooms(dw.Dialect):
    name = "rooms"
    suffixes = (".rooms",)
    row_prefix = "|"

    @classmethod
    def recognises(cls, lines):
        return any(map(HEADING.fullmatch, lines)) and any(line.startswith("|") for line in lines)

    def record_starts(self, lines):
        return [number for number, line in enumerate(lines) if HEADING.fullmatch(line)]

    def read_record(self, lines):
        spans = [dw.RowSpan(n, 1, len(line)) for n, line in enumerate(lines) if line[:1] == "|"]
        return dw.Record(HEADING.fullmatch(lines[0])[1], tuple(spans))

    def script(self, lines):
        return dw.Script(GLYPHS)

    def write_record(self, draft):
        return [f"== {draft.name} ==", *self.map_lines(draft.text_rows), ""]
