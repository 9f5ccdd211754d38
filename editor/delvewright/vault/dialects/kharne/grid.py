"""Kharne's plain grid: one vault, rows only, perhaps with prose above or below."""

import re
from collections import Counter
from collections.abc import Sequence

from delvewright.core import terrain
from delvewright.core.errors import Problem
from delvewright.vault.dialects.base import Dialect, Record, RowSpan
from delvewright.vault.script import Script
from delvewright.vault.tiles import TRAP, Part, T, define, item, monster, odds

_EITHER = odds(
    (item()._replace(glyph=terrain.TREASURE), 50), (TRAP._replace(glyph=terrain.TRAP), 50)
)
_PARTS: dict[str, Part] = {
    terrain.WALL: T.HARD_WALL,
    terrain.DIGGABLE: T.WALL,
    terrain.DOOR: T.DOOR,
    terrain.FLOOR: T.FLOOR,
    terrain.TREASURE: item(),
    terrain.TRAP: TRAP,
    terrain.TREASURE_OR_TRAP: _EITHER,
    **{digit: monster(int(digit)) for digit in terrain.DIGITS},
}
GLYPHS = {glyph: define(terrain.NAMES[glyph], part) for glyph, part in _PARTS.items()}
DEEPEST = 20
_ROW = re.compile(f"[{re.escape(''.join(GLYPHS))}]+")


def _is_row(text: str) -> bool:
    return _ROW.fullmatch(text) is not None


def _is_damaged_row(text: str) -> bool:
    """Mostly glyphs, so a row with a slip in it and not prose."""
    return 2 * sum(map(text.count, GLYPHS)) > len(text)


def _row_lines(lines: Sequence[str]) -> list[int]:
    """The lines of the grid, or none if the text is not one grid."""
    filled = [(number, line.strip()) for number, line in enumerate(lines) if line.strip()]
    texts = [text for _, text in filled]
    clean = [place for place, text in enumerate(texts) if _is_row(text)]
    if not clean:
        return []
    first, last = clean[0], clean[-1]
    if not all(_is_damaged_row(texts[place]) for place in set(range(first, last)) - set(clean)):
        return []
    widths = {len(texts[place]) for place in clean}

    def belongs(place: int) -> bool:
        inside = 0 <= place < len(texts)
        return inside and len(texts[place]) in widths and _is_damaged_row(texts[place])

    while belongs(first - 1):
        first -= 1
    while belongs(last + 1):
        last += 1
    return [number for number, _ in filled[first : last + 1]]


class Kharne(Dialect):
    name = "kharne"

    @classmethod
    def recognises(cls, lines: Sequence[str]) -> bool:
        rows = [lines[number].strip() for number in _row_lines(lines)]
        drawn = set("".join(rows))
        if not drawn - set(terrain.DIGITS):
            return False
        alone = len(rows) == sum(bool(line.strip()) for line in lines)
        # Among prose, a lone ##### or two is a rule under a heading.
        return alone or (len(rows) > 1 and len(drawn) > 1)

    def record_starts(self, lines: Sequence[str]) -> list[int]:
        return _row_lines(lines)[:1]

    def read_record(self, lines: Sequence[str]) -> Record:
        spans = [
            RowSpan(number, len(line) - len(line.lstrip()), len(line.rstrip()))
            for number in _row_lines(lines)
            for line in [lines[number]]
        ]
        widths = Counter(end - start for _, start, end in spans)
        if len(widths) > 1:
            # Rows of a round vault: their indents are part of the drawing.
            indent = min(span.start for span in spans)
            spans = [span._replace(start=indent) for span in spans]
        return Record(None, tuple(spans), tuple(_problems(lines, spans)))

    def script(self, lines: Sequence[str]) -> Script:
        return Script(GLYPHS, deepest=DEEPEST)

    def objection_to(self, glyph: str) -> str | None:
        if glyph in GLYPHS:
            return None
        return f"a Kharne grid has no glyph {glyph!r}: it uses # % + . , ^ * and digits"


def _problems(lines: Sequence[str], spans: Sequence[RowSpan]) -> list[Problem]:
    problems = []
    widths = Counter(end - start for _, start, end in spans)
    usual = max(widths, key=widths.__getitem__, default=0)
    for number, start, end in spans:
        if end - start != usual:
            message = f"this row is {end - start} wide, and most are {usual}: make them all equal"
            problems.append(Problem(message, None, number + 1, end, "size-mismatch"))
        if _is_row(lines[number][start:end]):
            continue
        for column, glyph in enumerate(lines[number][start:end], start + 1):
            if glyph not in GLYPHS and glyph.isprintable():
                message = f"{glyph!r} is not a Kharne glyph, and is taken for floor: replace it"
                problems.append(
                    Problem(message, None, number + 1, column, "undefined-glyph", "warning")
                )
                break
    return problems
