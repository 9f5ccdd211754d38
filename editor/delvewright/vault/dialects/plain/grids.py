"""Finds the grids of a plain file: their titles, and their rows, which may be quoted."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from delvewright.vault.bare_rows import (
    COMMENT_MARK,
    DECORATION,
    is_comment,
    is_prose,
    is_rule,
    paragraphs,
    rows_among,
    runs,
)
from delvewright.vault.dialects.base import Lines
from delvewright.vault.records import RowSpan

_ROW_KEY = "D:"
"""What the rows of a town or a quest begin with, in the Angband family."""
_QUOTED_ROW = re.compile(
    r"""(?:[^"']{0,80}[\[({=+])?\s*+[rbuL@]?(["'])
    (?P<row>(?:\\.|(?!\1)[^\\])+?)(?:\\n)?\1
    [\s,;+.\\\])}]*+(?:(?://|\#|--)\ .*)?""",
    re.VERBOSE,
)
_OPENING = re.compile(r"""[\w ]+(?::[^=]{0,80})?\ =\ (?:r#*)?(?:\"""|'''|["`])(?=[^\\"'`]{2})""")
_CLOSING = re.compile(r"""(?:\"""|'''|["`](?=;));?\s*$""")
_WORDED = re.compile(r"[^\W\d_]|^[^\w\s]+ *\d")
_NAME_FIELD = re.compile(r"(?i)\W*(?:name|title) *[:=] *(.*\S)")
_VARIABLE = re.compile(r"\b(\w++)(?:\[\w*\])*\s*(?::[^=]{0,80})?=\s*(?:[\W\s]|r#*\"|vec!|new\b)")


class Grid(NamedTuple):
    start: int
    """Its first line: that of its title, or else of its first row."""
    name: str | None
    spans: Sequence[RowSpan]
    is_quoted: bool


def find_grids(lines: Lines) -> list[Grid]:
    grids: list[Grid] = []
    for spans, is_quoted in _without_spacing(lines, list(_blocks(lines))):
        first = spans[0].line
        if len(spans) == 1 and is_rule(lines[first]) and not is_comment(lines[max(0, first - 1)]):
            continue
        top = grids[-1].spans[-1].line + 1 if grids else 0
        variable = _VARIABLE.search(lines[first][: spans[0].start])
        start, name = (first, variable[1]) if variable else _title(lines, top, first)
        grids.append(Grid(start, name, spans, is_quoted))
    return grids


_Block = tuple[list[RowSpan], bool]
"""Rows on lines that follow each other, and whether they are quoted."""


def _blocks(lines: Lines) -> Iterator[_Block]:
    for paragraph in paragraphs(lines):
        matches = ((number, _QUOTED_ROW.fullmatch(lines[number])) for number in paragraph)
        quoted = {number: found.span("row") for number, found in matches if found}
        # A quotation mark is also a glyph, for grass. Then some rows do not begin with it.
        others = (lines[number] for number in paragraph if number not in quoted)
        if len(quoted) > 1 and all(map(is_prose, others)):
            for run in runs(quoted):
                yield [RowSpan(number, *quoted[number]) for number in run], True
            continue
        marked = [number for number in paragraph if lines[number].startswith(_ROW_KEY)]
        if len(marked) > 2 and len({len(lines[number]) for number in marked}) == 1:
            yield [RowSpan(number, len(_ROW_KEY), len(lines[number])) for number in marked], False
            continue
        rows = rows_among(lines, paragraph)
        rows |= {number for number in paragraph if number + 1 in rows and _opening(lines[number])}
        for run in runs(rows):
            yield _bare_spans(lines, run), False


def _opening(line: str) -> int:
    """Measure the code before a row that begins on the same line as its string."""
    return found.end() if (found := _OPENING.match(line)) else 0


def _bare_spans(lines: Lines, run: Sequence[int]) -> list[RowSpan]:
    tabs = min(len(lines[number]) - len(lines[number].lstrip("\t")) for number in run)
    spans = [RowSpan(number, tabs, len(lines[number])) for number in run]
    spans[0] = spans[0]._replace(start=_opening(lines[run[0]]) or tabs)
    closing = _CLOSING.search(lines[run[-1]])
    # Glyphs that only look like the end of a string leave the row no longer than the one above.
    if closing and len(run) > 1 and spans[-1].end - tabs > spans[-2].end - spans[-2].start:
        spans[-1] = spans[-1]._replace(end=closing.start())
    return spans


def _without_spacing(lines: Lines, blocks: Sequence[_Block]) -> list[_Block]:
    """Join single rows that only blank lines part, as a web page leaves them."""
    joined: list[_Block] = []
    last_single = None
    for spans, is_quoted in blocks:
        is_single = len(spans) == 1
        if is_single and last_single and not "".join(lines[last_single : spans[0].line]).strip():
            joined[-1][0].extend(spans)
        else:
            joined.append((spans, is_quoted))
        last_single = spans[0].line + 1 if is_single else None
    return joined


def _title(lines: Lines, top: int, first_row: int) -> tuple[int, str | None]:
    """Return the line that names a grid, and the name. It is looked for from `top` down."""
    above = runs([number for number in range(top, first_row) if lines[number].strip()])
    if not above:
        return first_row, None
    nearest = above[-1]
    touches_grid = nearest[-1] + 1 == first_row
    touches_last_grid = top > 0 and nearest[0] == top
    worded = [number for number in nearest if _WORDED.search(lines[number])]
    if not worded or (not touches_grid and (touches_last_grid or len(worded) > 1)):
        return first_row, None
    line = worded[-1] if touches_last_grid else worded[0]
    if is_comment(lines[line]):
        return line, lines[line].removeprefix(COMMENT_MARK).strip()
    named = _NAME_FIELD.match(lines[line]) or _VARIABLE.search(lines[line] + " ")
    return line, named[1] if named else lines[line].strip(DECORATION + "`")
