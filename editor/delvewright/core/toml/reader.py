"""Typed reading of a TOML file, with every fault given its line and its cause."""

from __future__ import annotations

import re
import tomllib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from delvewright.core import limits
from delvewright.core.arguments import quoted
from delvewright.core.errors import InputError, Problem, did_you_mean
from delvewright.core.geometry import Square
from delvewright.core.text import chomp, split_lines

T = TypeVar("T")
Keys = tuple[str | int, ...]

_HEADER = re.compile(r"""\s*+(\[\[?)\s*+([\w.\- \t'"]++)\]\]?\s*+(#.*)?""")
_KEY = re.compile(r"""\s*(?:([\w-]+)|"([^"]*)"|'([^']*)')\s*=""")
_OPENING = re.compile(r"""'{3}|"{3}|'[^']*+'?|"(?:[^"\\]|\\.)*+"?|#.*""")
_CLOSING = {"'''": re.compile("'{3,5}"), '"""': re.compile(r'\\.|"{3,5}')}
_LONG_DOTTED_KEY = re.compile(rf"(?<![\w-])(?:[\w-]++\s*+\.\s*+){{{limits.NESTING.most}}}")
_NEEDS_NO_QUOTES = re.compile(r"[-+]?\d[\d.,]*|true|false")
_MOST_WARNINGS = 200
_TOO_DEEP = f"is nested too deeply: it {limits.NESTING.passed()}"
_PLACE_IN_ERROR = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)")
_HINTS = (
    (
        "[\u2018\u2019\u201c\u201d\u201e]",
        "this line has curly quotes, and TOML needs straight ones",
    ),
    (
        "[\xa0\u202f\u200b\ufeff\x00-\x08\x0b\x0c\x0e-\x1f]",
        "this line has an invisible character that is no plain space",
    ),
    (r"=\s*[-+]?\d+,\d", "write decimals with a point, and thousands with no comma"),
    (r"=\s*(True|False|TRUE|FALSE)\b", "write true and false in small letters"),
    (r'"[^"]*\\[^"\\]', "in double quotes a backslash is an escape: use single quotes, or /"),
    ("^```", "remove the Markdown fence"),
)


@dataclass(frozen=True)
class Location:
    """Where something was written, kept for a fault that shows only later."""

    path: Path | None = None
    line: int | None = None
    label: str = ""

    def problem(self, cause: str) -> Problem:
        return Problem(f"{self.label}: {cause}" if self.label else cause, self.path, self.line)

    def error(self, cause: str) -> InputError:
        return InputError(self.problem(cause))

    def warning(self, cause: str) -> Problem:
        return replace(self.problem(cause), severity="warning")


@dataclass
class _File:
    path: Path | None
    lines: Sequence[str]
    warnings: list[Problem] = field(default_factory=list)

    @cached_property
    def line_of(self) -> dict[Keys, int]:
        """tomllib keeps no places, so headers and keys are looked up again."""
        found: dict[Keys, int] = {}
        counts: Counter[Keys] = Counter()
        table: Keys = ()
        for number, line in _statements(self.lines):
            if header := _HEADER.fullmatch(line):
                table = ()
                names = _names_in(header)
                for depth, name in enumerate(names, 1):
                    table += (name,)
                    counts[table] += depth == len(names) and header[1] == "[["
                    table += (counts[table] - 1,) if counts[table] else ()
                found.setdefault(table, number)
            elif key := _KEY.match(line):
                found.setdefault((*table, key[key.lastindex or 0]), number)
        return found


def _names_in(header: re.Match[str]) -> list[str]:
    return [name.strip().strip("'\"") for name in header[2].split(".")]


def _scanned(lines: Sequence[str]) -> Iterator[tuple[int, str, int]]:
    """Each line that begins outside a string, with how many brackets are open before it."""
    quote, depth = None, 0
    for number, line in enumerate(lines, 1):
        if quote is None:
            yield number, line, depth
        place = 0
        while True:
            found = (_CLOSING[quote] if quote else _OPENING).search(line, place)
            if not quote:
                end = found.start() if found else len(line)
                depth += line.count("[", place, end) - line.count("]", place, end)
            if not found:
                break
            place = found.end()
            if found[0] in _CLOSING or (quote and found[0].startswith(quote)):
                quote = None if quote else found[0]


def outside_strings(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each line, with its number from 1, that does not begin inside a multi-line string."""
    return ((number, line) for number, line, _ in _scanned(lines))


def _statements(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Of valid TOML. Inside an array, a line such as ["Meat"] is no header."""
    return ((number, line) for number, line, depth in _scanned(lines) if not depth)


def headers_of(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each header's line, from 1, and its dotted name."""
    for number, line in _statements(lines):
        if header := _HEADER.fullmatch(line):
            yield number, ".".join(_names_in(header))


def _check_dotted_keys(lines: Sequence[str], path: Path | None) -> None:
    """Before tomllib sees one, since it takes memory by the square of a key's parts."""
    for number, line in outside_strings(lines):
        if line.count(".") >= limits.NESTING.most and _LONG_DOTTED_KEY.search(
            _OPENING.sub("x", line)
        ):
            raise InputError(_TOO_DEEP, path, number)


def _is_too_deep(values: dict[str, Any]) -> bool:
    level: list[Any] = [values]
    for _ in range(limits.NESTING.most + 1):
        inside = (each.values() if isinstance(each, dict) else each for each in level)
        level = [item for items in inside for item in items if isinstance(item, dict | list)]
        if not level:
            return False
    return True


def parse_toml(text: str, path: Path | None) -> Table:
    limits.TOML_CHARACTERS.check(len(text), path)
    lines = [chomp(line) for line in split_lines(text)]
    _check_dotted_keys(lines, path)
    try:
        values = tomllib.loads("\n".join(lines) + "\n")
    except RecursionError:
        raise InputError(_TOO_DEEP, path) from None
    except ValueError as error:
        place = _PLACE_IN_ERROR.search(str(error))
        line, column = map(int, place.groups()) if place and place[1] else (len(lines), None)
        cause = _PLACE_IN_ERROR.sub("", str(error))
        written = "".join(lines[line - 1 : line])[:1000]
        cause += next((f" ({hint})" for signs, hint in _HINTS if re.search(signs, written)), "")
        raise InputError(Problem(f"not valid TOML: {cause}", path, line, column)) from None
    if _is_too_deep(values):
        raise InputError(_TOO_DEEP, path)
    return Table(values, (), _File(path, lines))


class Table:
    """Each getter returns its default when the key is absent, and refuses a wrong value."""

    def __init__(self, values: dict[str, Any], keys: Keys, file: _File, unnamed: int = 0) -> None:
        self.values, self._keys, self._file = values, keys, file
        self._unnamed = unnamed
        """How many of its keys a message leaves out."""

    def __contains__(self, key: str) -> bool:
        return key in self.values

    @property
    def warnings(self) -> list[Problem]:
        """Those of the whole file."""
        return self._file.warnings

    def place(self, key: str = "") -> Location:
        keys, known = (*self._keys, key), self._file.line_of
        prefixes = (keys[:length] for length in range(len(keys), 0, -1))
        line = next((known[prefix] for prefix in prefixes if prefix in known), None)
        label = "".join(
            f" {k + 1}" if isinstance(k, int) else f", {k}" for k in self._keys[self._unnamed :]
        )
        return Location(self._file.path, line, label.removeprefix(", "))

    def unlabelled(self) -> Table:
        """The same table, for messages that name only what lies inside it."""
        return Table(self.values, self._keys, self._file, len(self._keys))

    def inline(self, key: str, values: dict[str, Any], *index: int) -> Table:
        """A table that was written under that key."""
        return Table(values, (*self._keys, key, *index), self._file, self._unnamed)

    def wrong(self, key: str, wanted: str) -> InputError:
        value = self.values[key]
        found = "a single table" if isinstance(value, dict) else quoted(value)
        if isinstance(value, list) and any(isinstance(item, dict) for item in value):
            found = "a list of tables"
        if isinstance(value, str) and _NEEDS_NO_QUOTES.fullmatch(value):
            found += ", which its quotes make text"
        return self.place(key).error(f"{key} must be {wanted}, not {found}")

    def limit(self, key: str, count: int, limit: limits.Limit) -> None:
        if count > limit.most:
            raise self.place(key).error(f"{key} {limit.passed(count)}")

    def expect(self, *known: str, required: Collection[str] = ()) -> None:
        """Warns of other keys, which a later version may know, and refuses a missing one."""
        spellings = {key.casefold(): key for key in (*known, *required)}
        for key in self.values:
            if (meant := spellings.get(key.casefold(), key)) != key:
                raise self.place(key).error(f"letter case counts in a key: {key} must be {meant}")
        for key in required:
            if key not in self:
                slip = did_you_mean(key, self.values.keys() - {*known, *required})
                found = slip.replace("; did you mean ", " (is it misspelt as ").replace("?", "?)")
                raise self.place().error(f"{key} is missing{found}")
        for key in self.values:
            if key.casefold() not in spellings and len(self.warnings) < _MOST_WARNINGS:
                cause = f"the unknown key {key!r} is ignored{did_you_mean(key, known)}"
                self.warnings.append(self.place(key).warning(cause))

    def _typed(self, key: str, default: T, kind: type, wanted: str) -> Any:
        if key in self and type(self.values[key]) is not kind:
            raise self.wrong(key, wanted)
        return self.values.get(key, default)

    def text(self, key: str, default: T) -> str | T:
        value: str | T = self._typed(key, default, str, "text in quotes")
        return value

    def flag(self, key: str, default: bool) -> bool:
        return bool(self._typed(key, default, bool, "true or false"))

    def number(self, key: str, default: float, low: float, high: float) -> float:
        value = self.values.get(key, default)
        if type(value) not in (int, float) or not low <= value <= high:
            raise self.wrong(key, f"a number from {low:g} to {high:g}")
        return float(value)

    def whole(self, key: str, default: T, low: int, high: int) -> int | T:
        if key not in self:
            return default
        value = self.values[key]
        if type(value) is not int or not low <= value <= high:
            raise self.wrong(key, f"a whole number from {low} to {high}")
        return value

    def span(self, key: str, default: int, low: int, high: int) -> tuple[int, int]:
        """A range, or one number for both its ends."""
        value = self.values.get(key, default)
        ends = value if isinstance(value, list) else [value, value]
        if not _is_pair(ends) or not low <= ends[0] <= ends[1] <= high:
            raise self.wrong(key, f"a whole number from {low} to {high}, or [least, most]")
        return ends[0], ends[1]

    def choice(self, key: str, default: T, choices: Sequence[str]) -> str | T:
        if key not in self:
            return default
        word = self.text(key, "").strip().lower()
        if word not in choices:
            raise self.wrong(key, "one of " + ", ".join(choices))
        return word

    def texts(self, key: str, default: tuple[str, ...] = ()) -> tuple[str, ...]:
        value = self.values.get(key, default)
        items = value if isinstance(value, list | tuple) else [value]
        if not all(isinstance(item, str) for item in items):
            raise self.wrong(key, "a list of texts in quotes")
        return tuple(items)

    def pair(self, key: str, wanted: str = "a square, [column, row]") -> Square:
        if not _is_pair(self.values[key]):
            raise self.wrong(key, wanted)
        return self.values[key][0], self.values[key][1]

    def squares(self, key: str) -> tuple[Square, ...]:
        value = self.values.get(key, [])
        if not isinstance(value, list) or not all(map(_is_pair, value)):
            raise self.wrong(key, "a list of squares, [[column, row], ...]")
        return tuple((column, row) for column, row in value)

    def table(self, key: str) -> Table:
        return self.inline(key, self._typed(key, {}, dict, f"a table, [{key}]"))

    def tables(self, key: str) -> list[Table]:
        items = self.values.get(key, [])
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            header = ".".join(name for name in (*self._keys, key) if isinstance(name, str))
            raise self.wrong(key, f"a list of tables, each headed [[{header}]] or in braces")
        return [self.inline(key, item, n) for n, item in enumerate(items)]


def _is_pair(value: object) -> bool:
    return (
        isinstance(value, list)
        and len(value) == 2
        and all(type(item) is int and abs(item) < 2**63 for item in value)
    )
