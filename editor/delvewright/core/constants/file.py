"""Reads a constants file, which has one `name = value` a line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from delvewright.core import limits
from delvewright.core.constants.table import CONSTANT_TABLE, Constant, Value, require_constant
from delvewright.core.errors import InputError, Problem, only_errors
from delvewright.core.files import read_bytes
from delvewright.core.text import decode, split_lines

COMMENT = re.compile(r"#|;|//")
_CURLY_QUOTE = re.compile("[\u2018\u2019\u201c\u201d\u201e]")
_NUMBER = re.compile(r"[-+]?(\d{1,30}(\.\d*)?|\.\d+)(e[-+]?\d{1,3})?", re.IGNORECASE)
_LIKE_A_SETTING = re.compile(r"\w+\s*=[\s\d.,]*")
_MOST_BAD_LINES = 200
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True, slots=True)
class ParsedConstants:
    """Holds the values of the good lines, and a problem for each other line."""

    values: dict[str, Value]
    problems: tuple[Problem, ...]


def without_comment(line: str) -> str:
    return COMMENT.split(line, maxsplit=1)[0].strip()


def constant_on(line: str) -> Constant | None:
    """Return the constant that a line is about, even if its value is bad."""
    return CONSTANT_TABLE.find(without_comment(line).partition("=")[0])


def parse_setting(setting: str) -> tuple[str, Value]:
    """Read `name = value`. Raises InputError, with no file or line."""
    name, equals, text = (part.strip() for part in setting.partition("="))
    if _CURLY_QUOTE.search(setting):
        raise InputError(f"{setting[:40]!r} has curly quotes: a constant needs no quotes at all")
    if not equals or not name:
        raise InputError(f"expected name = value, found {setting[:40]!r}")
    constant = require_constant(name)
    if not text:
        raise InputError(f"{constant.name} needs a value: {constant.range_text}")
    if constant.choices:
        return constant.name, constant.checked(text.strip("\"'"))
    if isinstance(constant.default, tuple):
        words = text.strip("[](){}").replace(",", " ").split()
        return constant.name, constant.checked([_literal(word, constant) for word in words])
    if re.match(r"[-+]?\d*,\d", text):
        raise InputError(
            f"{constant.name} has a comma in {text[:40]!r}: write decimals with a point"
        )
    return constant.name, constant.checked(_literal(text, constant))


def _literal(word: str, constant: Constant) -> object:
    """Read a number or a boolean. Anything else stays text, for the table to refuse by name."""
    number = word.removesuffix(constant.unit).strip()
    if _NUMBER.fullmatch(number):
        return int(number) if number.lstrip("+-").isdecimal() else float(number)
    return _BOOLEANS.get(word.lower(), word[:40])


def parse(lines: Sequence[str], path: Path | None = None) -> ParsedConstants:
    """Read every good line. A bad line becomes a problem, and hides no other."""
    values: dict[str, Value] = {}
    set_on: dict[str, int] = {}
    problems: list[Problem] = []
    if len(lines) > limits.CONSTANTS_LINES.most:
        cause = limits.CONSTANTS_LINES.exceeded(len(lines))
        return ParsedConstants({}, (Problem(cause, path, 1, rule="bad-constant"),))
    bad_lines = 0
    for number, line in enumerate(lines, 1):
        if not (setting := without_comment(line)):
            continue
        if bad_lines == _MOST_BAD_LINES:
            cause = f"not read from here on, after {_MOST_BAD_LINES} bad lines"
            problems.append(Problem(cause, path, number, rule="bad-constant"))
            break
        try:
            name, value = parse_setting(setting)
        except InputError as error:
            problems.append(Problem(str(error), path, number, rule="bad-constant"))
            bad_lines += 1
            continue
        if name in set_on:
            message = f"{name} is set again on line {number}, which wins"
            problems.append(Problem(message, path, set_on[name], None, "repeated", "warning"))
        values[name] = value
        set_on[name] = number
    return ParsedConstants(values, tuple(problems))


def load(path: Path) -> ParsedConstants:
    """Read a file that has to be right. Raises InputError with every bad line."""
    text, _ = decode(read_bytes(path), path)
    reading = parse(split_lines(text), path)
    if errors := only_errors(reading.problems):
        raise InputError(*errors)
    return reading


def looks_like_constants(lines: Sequence[str]) -> bool:
    """Return whether a line sets a known constant, or every line has the form of a setting."""
    settings = [setting for line in lines if (setting := without_comment(line))]
    if any("=" in setting and constant_on(setting) for setting in settings):
        return True
    return bool(settings) and all(map(_LIKE_A_SETTING.fullmatch, settings))
