"""Reads and edits a constants file, which has one `name = value` a line.

An edit leaves the comments and the spacing alone.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from delvewright.core import limits
from delvewright.core.constants import table
from delvewright.core.constants.table import CONSTANT_TABLE, Constant, Value, format_value
from delvewright.core.errors import InputError, Problem, only_errors
from delvewright.core.files import read_bytes
from delvewright.core.text import CURLY_QUOTE, decode, split_lines

COMMENT = re.compile(r"#|;|//")
_NUMBER = re.compile(r"[-+]?(\d{1,30}(\.\d*)?|\.\d+)(e[-+]?\d{1,3})?", re.IGNORECASE)
_DIGITS = re.compile(r"[\d.]+")
_LIKE_A_SETTING = re.compile(r"\w+\s*=[\s\d.,]*")
_MOST_BAD_LINES = 200
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class ParsedConstants(NamedTuple):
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
    if CURLY_QUOTE.search(setting):
        raise InputError(f"{setting[:40]!r} has curly quotes: a constant needs no quotes at all")
    if not equals or not name:
        raise InputError(f"expected name = value, found {setting[:40]!r}")
    constant = table.require_constant(name)
    if not text:
        raise InputError(f"{constant.name} needs a value: {constant.range_text}")
    if constant.choices:
        return constant.name, constant.checked(text.strip("\"'"))
    if isinstance(constant.default, tuple):
        words = text.strip("[](){}").replace(",", " ").split()
        return constant.name, constant.checked([_literal(word, constant) for word in words])
    if re.match(r"[-+]?\d*,\d", text):
        advice = "write decimals with a point"
        raise InputError(f"{constant.name} has a comma in {text[:40]!r}: {advice}")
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


def load(path: Path, encoding: str | None = None) -> ParsedConstants:
    """Read a file that has to be right. Raises InputError with every bad line."""
    text, _ = decode(read_bytes(path), path, encoding)
    parsed = parse(split_lines(text), path)
    if errors := only_errors(parsed.problems):
        raise InputError(*errors)
    return parsed


def looks_like_constants(lines: Sequence[str]) -> bool:
    """Return whether a line sets a known constant, or every line has the form of a setting."""
    settings = [setting for line in lines if (setting := without_comment(line))]
    if any("=" in setting and constant_on(setting) for setting in settings):
        return True
    return bool(settings) and all(map(_LIKE_A_SETTING.fullmatch, settings))


@lru_cache(maxsize=512)
def value_on(line: str) -> Value | None:
    """Return the value that a line sets, or None if the line is bad."""
    try:
        return parse_setting(without_comment(line))[1]
    except InputError:
        return None


def value_span(line: str) -> range:
    """Return the columns of what follows the equals sign, less the spaces round it."""
    _, equals, written = without_comment(line).partition("=")
    if not equals:
        return range(0)
    written = written.strip()
    start = line.index(written, line.index("=") + 1)
    return range(start, start + len(written))


def with_value(line: str, value: Value) -> str:
    """Return the line with this value in place of its own."""
    setting = without_comment(line)
    text = format_value(value)
    if "=" not in setting:
        return line.replace(setting, f"{setting} = {text}", 1)
    span = value_span(line)
    return line[: span.start] + (text if span else f" {text}") + line[span.stop :]


def with_values(text: str, values: Mapping[str, Value]) -> str:
    """Return a file's text with these values set. A constant that it lacks is added at its end."""
    lines = text.split("\n")
    missing = dict(values)
    for row in reversed(range(len(lines))):
        constant = constant_on(lines[row])
        if constant and constant.name in missing:
            value = missing.pop(constant.name)
            if value != value_on(lines[row]):
                lines[row] = with_value(lines[row], value)
    text = "\n".join(lines)
    if missing and lines[-1]:
        text += "\n"
    return text + "".join(f"{name} = {format_value(value)}\n" for name, value in missing.items())


def nudged(line: str, notches: int, column: int = 0) -> str:
    """Return the line with its value moved up or down, within range. A bad line stays as it is.

    Of a value for each generation, only the number at that column moves, if there is one.
    """
    constant = constant_on(line)
    value = value_on(line)
    if constant is None or value is None:
        return line
    if isinstance(value, bool):
        return with_value(line, notches > 0)
    if isinstance(value, str):
        choices = list(constant.choices()) if constant.choices else [value]
        return with_value(line, choices[(choices.index(value) + notches) % len(choices)])
    if not isinstance(value, tuple):
        return with_value(line, _nudged_number(constant, value, notches))
    span = value_span(line)
    numbers = list(_DIGITS.finditer(line, span.start, span.stop))
    at_cursor = [number for number in numbers if number.start() <= column <= number.end()]
    for number in reversed(at_cursor or numbers):
        moved = format_value(_nudged_number(constant, float(number[0]), notches))
        line = line[: number.start()] + moved + line[number.end() :]
    return line


def _nudged_number(constant: Constant, number: float, notches: int) -> float:
    notch: float
    if constant.unit == "%":
        notch = 5
    elif number + notches > 100:
        notch = 10
    else:
        notch = 0.05 if constant.high <= 2 else 1
    return round(max(constant.low, min(constant.high, number + notches * notch)), 6)


def completions(typed: str, present: Collection[str]) -> list[Constant]:
    """Return the constants whose names begin with what is typed, then those that contain it."""
    word = typed.strip().replace("_", "").casefold()
    found = [name for name in CONSTANT_TABLE if word and word in table.fold_name(name)]
    found.sort(key=lambda name: (not table.fold_name(name).startswith(word), name in present))
    return [CONSTANT_TABLE[name] for name in found]
