"""Kharne's grid: one vault, rows only, perhaps with prose above or below."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from delvewright.core import terrain
from delvewright.core.errors import Problem
from delvewright.core.text import without_entities
from delvewright.vault.bare_rows import is_comment, lines_set_aside, paragraphs, rows_among, runs
from delvewright.vault.convert.draft import Draft
from delvewright.vault.dialects.base import Dialect, Lines, register_dialect
from delvewright.vault.floor_glyphs import BASIC_GLYPHS, DEEPEST
from delvewright.vault.records import Record, RowSpan
from delvewright.vault.script import Script
from delvewright.vault.tiles import Terrain

_NOT_A_GLYPH = re.compile(f"[^{re.escape(''.join(BASIC_GLYPHS))}]")
_OWN_GLYPHS = (re.compile("[0-9]"), re.compile("[%,^*]"))


def _is_damaged_row(text: str) -> bool:
    """Return whether a line is mostly glyphs, and so a row with a slip in it and not prose."""
    return 2 * sum(map(text.count, BASIC_GLYPHS)) > len(text)


def _row_lines(lines: Lines) -> list[int]:
    """Return the lines of the grid, or none if the text is not one grid."""
    filled = [number for number, line in enumerate(lines) if line.strip()]
    texts = [lines[number].strip() for number in filled]
    clean = [index for index, text in enumerate(texts) if not _NOT_A_GLYPH.search(text)]
    if not clean:
        return []
    start = clean[0]
    end = clean[-1] + 1
    if not all(_is_damaged_row(texts[index]) for index in set(range(start, end)) - set(clean)):
        return []
    widths = {len(texts[index]) for index in clean}
    while start > 0 and len(texts[start - 1]) in widths and _is_damaged_row(texts[start - 1]):
        start -= 1
    while end < len(texts) and len(texts[end]) in widths and _is_damaged_row(texts[end]):
        end += 1
    return filled[start:end]


def _has_one_slip_at_most(rows: Sequence[str]) -> bool:
    """Return whether rows are Kharne's but for a slip. With more, they are a plain grid's."""
    drawn = without_entities("".join(rows))
    strays = sum(map(str.isprintable, _NOT_A_GLYPH.findall(drawn)))
    if strays and not all(own.search(drawn) for own in _OWN_GLYPHS):
        return False  # Any game has # + and a dot, and the stray may be its goblin.
    odd_rows = len(rows) - max(Counter(map(len, rows)).values())
    return strays <= 1 and odd_rows <= 1


def _is_several_grids(lines: Lines, numbers: Sequence[int]) -> bool:
    """Return whether a blank line parts two grids, and is not just a gap between two rows."""

    def is_wall(number: int) -> bool:
        return 2 * sum(map(lines[number].count, "#%")) > len(lines[number].strip())

    for above, below in pairwise(runs(numbers)):
        is_as_wide = len(lines[above[-1]].strip()) == len(lines[below[0]].strip())
        is_inside = is_wall(numbers[0]) and not (is_wall(above[-1]) and is_wall(below[0]))
        if len(above) > 1 and len(below) > 1 and not (is_as_wide and is_inside):
            return True
    return False


def _is_all_that_is_drawn(lines: Lines, numbers: Sequence[int]) -> bool:
    """Return whether the other lines are prose. A `//` is a plain grid's title, or source code."""
    rows = {number for paragraph in paragraphs(lines) for number in rows_among(lines, paragraph)}
    others = (lines[number] for number in rows.difference(numbers))
    is_titled = any(map(is_comment, lines[: numbers[0]]))
    return not is_titled and not "".join(others).strip()


@register_dialect
class Kharne(Dialect):
    name = "kharne"
    title = "Kharne"
    order = 60
    suffixes = (".txt", ".kharne", ".grid")
    has_header = False
    holds_one_vault = True
    new_wall_and_door = (Terrain.HARD_WALL, Terrain.DOOR)
    uses_floor_glyphs = True
    is_tried_on_opening = True
    rules_package = f"{__package__}.rules"

    @classmethod
    def recognises(cls, lines: Lines) -> bool:
        numbers = _row_lines(lines)
        rows = [lines[number].strip() for number in numbers]
        drawn = set("".join(rows))
        if not drawn - set(terrain.DIGITS) or not _has_one_slip_at_most(rows):
            return False
        if _is_several_grids(lines, numbers) or not _is_all_that_is_drawn(lines, numbers):
            return False
        alone = len(rows) == sum(bool(line.strip()) for line in lines)
        # Among prose, a lone ##### or two is a rule under a heading.
        return alone or (len(rows) > 1 and len(drawn) > 1)

    @classmethod
    def for_file(cls, lines: Lines, variant: str | None) -> "Kharne":
        dialect = cls()
        dialect.caveats = lines_set_aside(lines, set(_row_lines(lines)))
        return dialect

    def record_starts(self, lines: Lines) -> list[int]:
        return _row_lines(lines)[:1]

    def read_record(self, lines: Lines) -> Record:
        rows = {number: lines[number].rstrip() for number in _row_lines(lines)}
        spans = [RowSpan(n, len(row) - len(row.lstrip()), len(row)) for n, row in rows.items()]
        if len({end - start for _, start, end in spans}) > 1:
            # Rows of a round vault: their indents are part of the drawing.
            indent = min(span.start for span in spans)
            spans = [span._replace(start=indent) for span in spans]
        return Record(None, tuple(spans), tuple(_problems(lines, spans)))

    def script(self, lines: Lines) -> Script:
        return Script(BASIC_GLYPHS, deepest=DEEPEST)

    def glyph_error(self, glyph: str) -> str | None:
        own = "it uses # % + . , ^ * and digits. For your own, open it with --dialect plain"
        cause = f"a Kharne grid has no glyph {glyph!r}: {own}"
        return None if glyph in BASIC_GLYPHS else cause

    def write_record(self, draft: Draft) -> list[str]:
        return draft.text_rows


def _problems(lines: Lines, spans: Sequence[RowSpan]) -> Iterator[Problem]:
    widths = Counter(end - start for _, start, end in spans)
    usual = max(widths, key=widths.__getitem__, default=0)
    for number, start, end in spans:
        if end - start != usual:
            message = f"this row is {end - start} wide, and most are {usual}: make them all equal"
            yield Problem(message, None, number + 1, end, "size-mismatch")
        for stray in _NOT_A_GLYPH.finditer(lines[number], start, end):
            if stray[0].isprintable():
                message = f"{stray[0]!r} is not a Kharne glyph, and is taken for floor: replace it"
                yield Problem(message, None, number + 1, stray.end(), "undefined-glyph", "warning")
                break
