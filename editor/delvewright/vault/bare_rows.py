"""Tells the rows of a map from the words round them, in a file that has no headers.

A doubtful line is a row, where it can be seen. Only what reads as words or as source code is set
aside, and even that is a row if it fits the row beside it.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from delvewright.core.errors import Problem

DECORATION = " \t#=*/;:[]<>~_-"
"""What people put round a title."""
COMMENT_MARK = "// "
_LETTERS = re.compile(r"[^\W\d_]{2,}")
_THREE_ALIKE = re.compile(r"(.)\1\1")
_VOWEL = re.compile(r"[aeiouy]|[^\x00-\x7f]", re.IGNORECASE)
_NOT_A_DRAWING = re.compile(
    r"""(//|;|--|/\*)\ +\w.*  # A comment
    | (?!.{5})[][{}()"'`;,]+ | "\#+; | /\* | \*/  # The punctuation round a block of code
    | [\w ]+(:[^=]{0,80})?\ =\ .*  # An assignment
    | \d+\ ?[x,\ ]\ ?\d+  # A size
    | [A-Za-z]{1,2}\d+  # A short label
    """,
    re.VERBOSE,
)
_FIELD = re.compile(r"[A-Za-z][\w-]*:([\w ?$-]|$)")
_HASH_COMMENT = re.compile(r"#+ [^#]*[^\W_]")
_RULE = re.compile(r"([-=~_*#/])\1{2,}")
_MOST_LINES_NAMED = 6


def _is_word(letters: str) -> bool:
    is_cased = letters[1:].islower() or letters.isupper() or not letters.isascii()
    is_varied = not _THREE_ALIKE.search(letters) and 2 * len(set(letters)) > min(len(letters), 6)
    return is_cased and is_varied and bool(_VOWEL.search(letters))


def _words(text: str) -> list[str]:
    return list(filter(_is_word, _LETTERS.findall(text)))


def _is_sentence(text: str) -> bool:
    return " " in text and sum(len(word) > 3 for word in _words(text)) > 1


def is_prose(line: str) -> bool:
    """Return whether a line, taken alone, reads as words or as source code."""
    if is_comment(line) or _NOT_A_DRAWING.fullmatch(line.strip()) or _FIELD.match(line):
        return True
    text = line.strip(DECORATION)
    letters = sum(map(len, _words(text)))
    is_long = letters > 2 or (letters == 2 and not text.isascii())
    return _is_sentence(text) or (is_long and 2 * letters >= len(text.replace(" ", "")))


def is_comment(line: str) -> bool:
    return line.startswith(COMMENT_MARK) and not line.rstrip().endswith("/")


def is_rule(line: str) -> bool:
    """Return whether a line is one mark repeated, as under a heading."""
    return bool(_RULE.fullmatch(line.strip()))


def runs(numbers: Collection[int]) -> list[list[int]]:
    """Split line numbers into runs that have no gap."""
    grouped = groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])
    return [[number for _, number in run] for _, run in grouped]


def paragraphs(lines: Sequence[str]) -> list[list[int]]:
    """Return each run of lines that are not blank. Spaces as wide as the line beside are a row."""
    filled = {number for number, line in enumerate(lines) if line.strip()}
    for number, beside in _both_ways(range(len(lines))):
        is_spaces = set(lines[number]) == {" "} and len(lines[number]) == len(lines[beside])
        if is_spaces and beside in filled:
            filled.add(number)
    return runs(filled)


def _both_ways(numbers: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Yield each line with the one above it, going down; then with the one below, going up."""
    yield from zip(numbers[1:], numbers, strict=False)
    yield from zip(numbers[-2::-1], numbers[::-1], strict=False)


def rows_among(lines: Sequence[str], paragraph: Sequence[int]) -> set[int]:
    """Return the lines of a paragraph that are rows."""
    texts = [lines[number] for number in paragraph]
    rows = {number for number in paragraph if not is_prose(lines[number])}
    if not rows and len(set(map(len, texts))) == 1:  # It may be drawn all in letters.
        least = 3 if " " in "".join(texts) else 2
        has_words = any(_FIELD.match(text) or _is_sentence(text) for text in texts)
        return set(paragraph) if len(paragraph) >= least and not has_words else set()
    glyphs = set("".join(lines[number] for number in rows))
    for number, beside in _both_ways(paragraph):
        line = lines[number]
        stands_out = glyphs.isdisjoint(line[0] + line[-1]) or _HASH_COMMENT.fullmatch(line)
        is_title = number == paragraph[0] and stands_out
        if beside in rows and _fits(line, lines[beside]) and not (is_title or is_comment(line)):
            rows.add(number)
    return rows - _rules(lines, paragraph, rows)


def _fits(line: str, row: str) -> bool:
    """Return whether a line has the width of a row, or the same glyphs at both ends."""
    line_ends, row_ends = (text.strip()[:1] + text.strip()[-1:] for text in (line, row))
    return len(line) == len(row) or line_ends == row_ends


def _rules(lines: Sequence[str], paragraph: Sequence[int], rows: Collection[int]) -> set[int]:
    """Return the lines that only underline words, or frame them."""
    if is_comment(lines[paragraph[0]]) and len(paragraph) == 2:
        return set()
    marks = {number for number in rows if is_rule(lines[number])}
    if len(rows) < len(paragraph) and len(marks) == len(rows) and len(runs(rows)) == len(rows):
        return marks
    return {
        number
        for number in marks
        if number > paragraph[0] and number - 1 not in rows and lines[number].strip()[0] in "-="
        if number + 1 not in rows or len(lines[number]) != len(lines[number + 1])
    }


def lines_set_aside(lines: Sequence[str], rows: Collection[int]) -> list[Problem]:
    """Return a warning that names the lines that are neither rows nor blank, if there are any."""
    aside = [number + 1 for number, line in enumerate(lines) if line.strip() and number not in rows]
    if not aside:
        return []
    spans = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs(aside)]
    named = ", ".join(spans[:_MOST_LINES_NAMED])
    if len(spans) > _MOST_LINES_NAMED:
        named += f" and more, {len(aside):,} in all,"
    subject = f"lines {named} are" if len(aside) > 1 else f"line {named} is"
    cause = f"{subject} kept as text, and not read as part of a map"
    return [Problem(cause, line=aside[0], severity="warning")]
