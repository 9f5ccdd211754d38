"""Reads and edits any grid of text. No game stands behind it, so no glyph is ever wrong."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Self

from delvewright.core.errors import InputError
from delvewright.vault.assumed_glyphs import assumed_script
from delvewright.vault.bare_rows import COMMENT_MARK, is_comment, lines_set_aside, runs
from delvewright.vault.convert.draft import Draft
from delvewright.vault.dialects.base import Dialect, Lines, register_dialect
from delvewright.vault.dialects.plain.grids import Grid, find_grids
from delvewright.vault.records import Record
from delvewright.vault.script import Script
from delvewright.vault.tiles import TRAP, Glyphs, T, Tile, define, describe, item, monster

_CUSTOMS = {
    ".": Tile(),
    "#": Tile(T.HARD_WALL),
    " ": Tile(T.OUTSIDE),
    "+": Tile(T.DOOR),
    "~": Tile(T.DEEP_WATER),
    "<": Tile(T.STAIRS_UP),
    ">": Tile(T.STAIRS_DOWN),
    "^": TRAP,
    "$": item(),
    "M": monster(),
}
"""What most roguelikes mean by these. A converted vault is drawn with them."""
_WALLS = re.compile("[-|\u2500-\u2590\u2592-\u259f\u25a0]")
"""Lines, box drawing and blocks."""
_ESCAPE = re.compile(r"\\(.)")


def _rows(lines: Lines, grid: Grid) -> list[str]:
    return [lines[line][start:end] for line, start, end in grid.spans]


def _signs_of_a_map(rows: Sequence[str]) -> int:
    """Count which of two things hold: that the rows are even, and mostly of a few glyphs."""
    glyphs = Counter("".join(rows).replace(" ", ""))
    if len(rows) < 2 or glyphs.total() < 4:
        return 0
    usual_rows = max(Counter(map(len, rows)).values())
    commonest = sum(count for _, count in glyphs.most_common(3))
    return (2 * usual_rows > len(rows)) + (2 * commonest > glyphs.total())


def _is_mostly_maps(lines: Lines, grids: Sequence[Grid]) -> bool:
    drawn = sum(len(grid.spans) for grid in grids if _signs_of_a_map(_rows(lines, grid)))
    return 2 * drawn >= sum(bool(line.strip()) for line in lines) > 0


def _is_plainly_a_map(rows: Sequence[str]) -> bool:
    """Return whether rows would be a map even among prose or code, whose tables come close."""
    return len(rows) > 2 and _signs_of_a_map(rows) == 2


@register_dialect
class Plain(Dialect):
    name = "plain"
    title = "a plain grid"
    order = 70
    has_header = False
    comment_prefixes = ("//", ";")
    is_tried_on_opening = True
    unchecked_reason = "not checked: a plain grid's glyphs have no known meanings"

    @classmethod
    def recognises(cls, lines: Lines) -> bool:
        grids = find_grids(lines)
        has_map = any(_is_plainly_a_map(_rows(lines, grid)) for grid in grids)
        return has_map or _is_mostly_maps(lines, grids)

    @classmethod
    def for_file(cls, lines: Lines, variant: str | None) -> Self:
        dialect = cls()
        grids = find_grids(lines)
        rows = {span.line for grid in grids for span in grid.spans}
        comments = {number for number, line in enumerate(lines) if is_comment(line)}
        dialect.caveats = lines_set_aside(lines, rows | comments)
        dialect.is_worth_finding = _is_mostly_maps(lines, grids)
        return dialect

    def record_starts(self, lines: Lines) -> list[int]:
        return [grid.start for grid in find_grids(lines)]

    def read_record(self, lines: Lines) -> Record:
        if not (grids := find_grids(lines)):
            return Record(None, ())
        grid = grids[0]
        rows = _rows(lines, grid)
        has_escapes = grid.is_quoted and "\\" in "".join(rows)
        unescaped = tuple(_ESCAPE.sub(r"\1", row) for row in rows) if has_escapes else None
        return Record(grid.name, tuple(grid.spans), rows=unescaped)

    def script(self, lines: Lines) -> Script:
        rows = [row for grid in find_grids(lines)[:1] for row in _rows(lines, grid)]
        drawn = "".join(rows)
        customs = _CUSTOMS | dict.fromkeys(_WALLS.findall(drawn), Tile(T.HARD_WALL))
        if "." not in drawn:
            customs[" "] = Tile()
        return assumed_script(rows, customs, T.HARD_WALL)

    def with_name(self, lines: Lines, old: str, new: str) -> Lines:
        grid = find_grids(lines)[0]
        if grid.name is None:
            return [COMMENT_MARK + new, *lines]
        return [lines[0].replace(old, new, 1), *lines[1:]]

    def with_map(self, lines: Lines, rows: Lines) -> Lines | None:
        """Put the rows between the same quotes. The first and the last keep their own code."""
        record = self.read_record(lines)
        frames = [(lines[line][:start], lines[line][end:]) for line, start, end in record.spans]
        is_quoted = any(before.strip() or after for before, after in frames)
        if not is_quoted or len(runs([span.line for span in record.spans])) > 1:
            return None
        if record.rows:
            raise InputError("its rows are written with escapes: edit its text")
        added = frames[-1][0], frames[0][1]
        frames = [*frames[:-1], *[added] * len(rows)][: len(rows) - 1] + frames[-1:]
        framed = (before + row + after for (before, after), row in zip(frames, rows, strict=True))
        return [*lines[: record.spans[0].line], *framed, *lines[record.spans[-1].line + 1 :]]

    def palette(self) -> Glyphs:
        return {glyph: define(describe(tile), tile) for glyph, tile in _CUSTOMS.items()}

    def write_record(self, draft: Draft) -> list[str]:
        return [COMMENT_MARK + " ".join(draft.name.split()), *draft.text_rows, ""]
