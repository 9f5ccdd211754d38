"""Finds the lines on which a TOML text's tables and keys are written, which tomllib forgets."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

Keys = tuple[str | int, ...]
"""The way to a value from the top: ("floor", 0, "pack", 2) is the first floor's third pack."""

STRING_OR_COMMENT = re.compile(r"""'{3}|"{3}|'[^']*+'?|"(?:[^"\\]|\\.)*+"?|#.*""")
"""Of a multi-line string, it matches only the opening quotes."""
_CLOSING = {"'''": re.compile("'{3,5}"), '"""': re.compile(r'\\.|"{3,5}')}
_NAME = re.compile(r"""[\w-]++|'[^']*+'|"(?:[^"\\]|\\.)*+\"""")
_HEADER = re.compile(rf"\s*+(\[\[?)((?:[\s.]*+(?:{_NAME.pattern}))++)")
_KEY = re.compile(rf"\s*+({_NAME.pattern})\s*=")


@dataclass
class Section:
    """A header and its assignments. The comments below the last are about what comes next."""

    keys: Keys
    """They are empty for the top of the file, which has no header."""
    body: int
    """The index of the line after the header."""
    end: int
    assignments: dict[str, range] = field(default_factory=dict)
    """The indices of the lines of each assignment, but for those with dotted keys."""


def find_sections(lines: Sequence[str]) -> list[Section]:
    """Divide valid TOML into sections. The first is the top of the file."""
    sections = [Section((), 0, 0)]
    array_lengths: Counter[Keys] = Counter()
    for statement in _statements(lines):
        line = lines[statement.start]
        if header := _HEADER.match(line):
            keys = _header_keys(header, array_lengths)
            sections.append(Section(keys, statement.stop, statement.stop))
        elif key := _KEY.match(line):
            sections[-1].assignments[_unquoted(key[1])] = statement
        sections[-1].end = statement.stop
    return sections


def outside_strings(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield each line that does not begin inside a multi-line string, with its number from 1."""
    return ((index + 1, lines[index]) for index, _ in _scan(lines))


def _header_keys(header: re.Match[str], array_lengths: Counter[Keys]) -> Keys:
    """Return the keys of a header's table, and count it if it is an item of an array."""
    names = _NAME.findall(header[2])
    keys: Keys = ()
    for depth, name in enumerate(names, 1):
        keys += (_unquoted(name),)
        if depth == len(names) and header[1] == "[[":
            array_lengths[keys] += 1
        if keys in array_lengths:
            keys += (array_lengths[keys] - 1,)
    return keys


def _unquoted(name: str) -> str:
    return next(iter(tomllib.loads(f"{name} = 0"))) if name[0] in "'\"" else name


def _statements(lines: Sequence[str]) -> Iterator[range]:
    """Yield the lines of each header and assignment. In an array, ["a"] is no header."""
    starts = [index for index, depth in _scan(lines) if not depth]
    for start, end in pairwise([*starts, len(lines)]):
        if lines[start].strip()[:1] not in ("", "#"):
            yield range(start, end)


def _scan(lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """Yield the index of each line that begins outside a string, and how many arrays are open."""
    quote = None
    depth = 0
    for index, line in enumerate(lines):
        if quote is None:
            yield index, depth
        column = 0
        while True:
            found = (_CLOSING[quote] if quote else STRING_OR_COMMENT).search(line, column)
            if not quote:
                end = found.start() if found else len(line)
                depth += line.count("[", column, end) - line.count("]", column, end)
            if not found:
                break
            column = found.end()
            if found[0] in _CLOSING or (quote and found[0].startswith(quote)):
                quote = None if quote else found[0]
