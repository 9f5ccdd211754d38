"""Reads typed values from a TOML file, and gives every error its line and its cause."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from delvewright.core import limits
from delvewright.core.arguments import quoted
from delvewright.core.errors import InputError, Problem, did_you_mean, nearest_word
from delvewright.core.geometry import COMPASS, Square
from delvewright.core.text import CURLY_QUOTE, bare_lines
from delvewright.core.toml.sections import STRING_OR_COMMENT, Keys, find_sections, outside_strings

T = TypeVar("T")

_LONG_DOTTED_KEY = re.compile(rf"(?<![\w-])(?:[\w-]++\s*+\.\s*+){{{limits.NESTING.most}}}")
_NEEDS_NO_QUOTES = re.compile(r"[-+]?\d+([.,]\d+)*\.?|true|false")
_MOST_WARNINGS = 200
_TOO_DEEP = f"is nested too deeply: it {limits.NESTING.exceeded()}"
_POSITION_IN_ERROR = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)")
_INVISIBLE = "[\xa0\u202f\u200b\ufeff\x00-\x08\x0b\x0c\x0e-\x1f]"
_HINTS = {
    CURLY_QUOTE.pattern: "this line has curly quotes, and TOML needs straight ones",
    _INVISIBLE: "this line has an invisible character that is no plain space",
    r"=\s*[-+]?\d+,\d": "write decimals with a point, and thousands with no comma",
    r"=\s*(True|False|TRUE|FALSE)\b": "write true and false in small letters",
    r'"[^"]*\\[^"\\]': "in double quotes a backslash is an escape: use single quotes, or /",
    "^```": "remove the Markdown fence",
}


@dataclass(frozen=True)
class Location:
    """Records where something was written, for an error that shows only later."""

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
        """Return the line, from 1, of each header and key."""
        found: dict[Keys, int] = {}
        for section in find_sections(self.lines):
            found[section.keys] = section.body
            for key, lines in section.assignments.items():
                found[*section.keys, key] = lines.start + 1
        return found


def parse_toml(text: str, path: Path | None) -> Table:
    """Read TOML, and return its top table. Raises InputError."""
    limits.TOML_CHARACTERS.check(len(text), path)
    lines = bare_lines(text)
    # On a dotted key, tomllib spends memory by the square of its parts.
    for number, line in outside_strings(lines):
        has_many_dots = line.count(".") >= limits.NESTING.most
        if has_many_dots and _LONG_DOTTED_KEY.search(STRING_OR_COMMENT.sub("x", line)):
            raise InputError(_TOO_DEEP, path, number)
    try:
        values = tomllib.loads("\n".join(lines) + "\n")
    except RecursionError:
        raise InputError(_TOO_DEEP, path) from None
    except ValueError as error:
        raise InputError(_syntax_problem(error, lines, path)) from None
    if _is_too_deep(values):
        raise InputError(_TOO_DEEP, path)
    return Table(values, (), _File(path, lines))


def _syntax_problem(error: ValueError, lines: Sequence[str], path: Path | None) -> Problem:
    # Before Python 3.14, tomllib gives the position only in its message.
    position = _POSITION_IN_ERROR.search(str(error))
    line = int(position[1]) if position and position[1] else len(lines)
    column = int(position[2]) if position and position[2] else None
    cause = _POSITION_IN_ERROR.sub("", str(error))
    written = "".join(lines[line - 1 : line])[:1000]
    hint = next((f" ({_HINTS[pattern]})" for pattern in _HINTS if re.search(pattern, written)), "")
    return Problem(f"not valid TOML: {cause}{hint}", path, line, column)


def _is_too_deep(values: dict[str, Any]) -> bool:
    level: list[Any] = [values]
    for _ in range(limits.NESTING.most + 1):
        inside = (value.values() if isinstance(value, dict) else value for value in level)
        level = [item for items in inside for item in items if isinstance(item, dict | list)]
        if not level:
            return False
    return True


@dataclass(eq=False)
class Table:
    """Reads one table. A getter returns its default for an absent key, and refuses a bad value."""

    values: dict[str, Any]
    _keys: Keys
    _file: _File
    _unnamed: int = 0
    """How many of its keys a message leaves out."""

    def __contains__(self, key: str) -> bool:
        return key in self.values

    @property
    def warnings(self) -> list[Problem]:
        """Return the warnings of the whole file."""
        return self._file.warnings

    def location(self, key: str = "") -> Location:
        """Return where a key is written, or else the nearest table round it."""
        keys = (*self._keys, key)
        known = self._file.line_of
        prefixes = (keys[:length] for length in range(len(keys), 0, -1))
        line = next((known[prefix] for prefix in prefixes if prefix in known), None)
        named = self._keys[self._unnamed :]
        label = "".join(f" {part + 1}" if isinstance(part, int) else f", {part}" for part in named)
        return Location(self._file.path, line, label.removeprefix(", "))

    def unlabelled(self) -> Table:
        """Return the same table, for messages that name only what lies inside it."""
        return Table(self.values, self._keys, self._file, len(self._keys))

    def inline(self, key: str, values: dict[str, Any], *index: int) -> Table:
        """Return a table for values that were written under that key."""
        return Table(values, (*self._keys, key, *index), self._file, self._unnamed)

    def value_error(self, key: str, wanted: str) -> InputError:
        """Return the error for a value that is not what was wanted."""
        value = self.values[key]
        found = "a single table" if isinstance(value, dict) else quoted(value)
        if isinstance(value, list) and any(isinstance(item, dict) for item in value):
            found = "a list of tables"
        if isinstance(value, str) and _NEEDS_NO_QUOTES.fullmatch(value):
            found += ", which its quotes make text"
        return self.location(key).error(f"{key} must be {wanted}, not {found}")

    def check_limit(self, key: str, count: int, limit: limits.Limit) -> None:
        if count > limit.most:
            raise self.location(key).error(f"{key} {limit.exceeded(count)}")

    def check_keys(self, *known: str, required: Collection[str] = ()) -> None:
        """Warn of other keys, which a later version may know, and refuse a missing one."""
        spellings = {key.casefold(): key for key in (*known, *required)}
        for key in self.values:
            if (meant := spellings.get(key.casefold(), key)) != key:
                cause = f"letter case counts in a key: {key} must be {meant}"
                raise self.location(key).error(cause)
        for key in required:
            if key not in self:
                nearest = nearest_word(key, self.values.keys() - {*known, *required})
                hint = f" (is it misspelt as {nearest}?)" if nearest else ""
                raise self.location().error(f"{key} is missing{hint}")
        for key in self.values:
            if key.casefold() not in spellings and len(self.warnings) < _MOST_WARNINGS:
                cause = f"the unknown key {key!r} is ignored{did_you_mean(key, known)}"
                self.warnings.append(self.location(key).warning(cause))

    def _typed(self, key: str, default: T, kind: type, wanted: str) -> T:
        value: T = self.values.get(key, default)
        if key in self and type(value) is not kind:
            raise self.value_error(key, wanted)
        return value

    def text(self, key: str, default: T) -> str | T:
        return self._typed(key, default, str, "text in quotes")

    def flag(self, key: str, default: bool) -> bool:
        return self._typed(key, default, bool, "true or false")

    def number(self, key: str, default: float, low: float, high: float) -> float:
        value = self.values.get(key, default)
        if type(value) not in (int, float) or not low <= value <= high:
            raise self.value_error(key, f"a number from {low:g} to {high:g}")
        return float(value)

    def whole(self, key: str, default: T, low: int, high: int) -> int | T:
        if key not in self:
            return default
        if not _is_whole(value := self.values[key]) or not low <= value <= high:
            raise self.value_error(key, f"a whole number from {low} to {high}")
        return int(value)

    def whole_range(self, key: str, default: int, low: int, high: int) -> tuple[int, int]:
        """Read a range, which may be written as one number for both its ends."""
        value = self.values.get(key, default)
        ends = value if isinstance(value, list) else [value, value]
        if not _is_pair(ends) or not low <= ends[0] <= ends[1] <= high:
            raise self.value_error(key, f"a whole number from {low} to {high}, or [least, most]")
        return int(ends[0]), int(ends[1])

    def choice(self, key: str, default: T, choices: Sequence[str]) -> str | T:
        if key not in self:
            return default
        word = self.text(key, "").strip().lower()
        if word not in choices:
            raise self.value_error(key, "one of " + ", ".join(choices))
        return word

    def facing(self) -> float:
        """Read `facing` in degrees, which may be written as a point of the compass."""
        if isinstance(self.values.get("facing"), int | float):
            return self.number("facing", 0, -360, 360) % 360
        return 45.0 * COMPASS.index(self.choice("facing", "east", COMPASS))

    def texts(self, key: str, default: tuple[str, ...] = ()) -> tuple[str, ...]:
        value = self.values.get(key, default)
        items = value if isinstance(value, list | tuple) else [value]
        if not all(isinstance(item, str) for item in items):
            raise self.value_error(key, "a list of texts in quotes")
        return tuple(items)

    def pair(self, key: str, wanted: str = "a square, [column, row]") -> Square:
        if not _is_pair(self.values[key]):
            raise self.value_error(key, wanted)
        return int(self.values[key][0]), int(self.values[key][1])

    def squares(self, key: str) -> tuple[Square, ...]:
        value = self.values.get(key, [])
        if not isinstance(value, list) or not all(map(_is_pair, value)):
            raise self.value_error(key, "a list of squares, [[column, row], ...]")
        return tuple((int(column), int(row)) for column, row in value)

    def table(self, key: str) -> Table:
        return self.inline(key, self._typed(key, {}, dict, f"a table, [{key}]"))

    def tables(self, key: str) -> list[Table]:
        items = self.values.get(key, [])
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            header = ".".join(name for name in (*self._keys, key) if isinstance(name, str))
            raise self.value_error(key, f"a list of tables, each headed [[{header}]] or in braces")
        return [self.inline(key, item, index) for index, item in enumerate(items)]


def _is_whole(value: object) -> bool:
    """Return whether a value is a whole number. As in JSON Schema, 2.0 is one."""
    return type(value) is int or (type(value) is float and value.is_integer())


def _is_pair(value: object) -> bool:
    items = value if isinstance(value, list) else []
    return len(items) == 2 and all(_is_whole(item) and abs(item) < 2**63 for item in items)
