"""Reads and edits a constants file, which has one `name = value` a line.

An edit leaves the comments and the spacing alone.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from delvewright.core import limits
from delvewright.core.constants import table
from delvewright.core.constants.generator import GENERATOR, Generator
from delvewright.core.constants.table import (
    COMMENT,
    DEFAULTS,
    Constant,
    Constants,
    Parameter,
    Value,
    format_value,
)
from delvewright.core.errors import InputError, Problem, only_errors
from delvewright.core.files import read_bytes
from delvewright.core.text import CURLY_QUOTE, decode, split_lines

_QUOTED_VALUE = re.compile(r"""[\w\s]*=\s*("[^"]*"|'[^']*')""")
_NUMBER = re.compile(r"[-+]?(\d{1,30}(\.\d*)?|\.\d+)(e[-+]?\d{1,3})?", re.IGNORECASE)
_QUOTED = re.compile(r"""(["'])((?:(?!\1).)*)\1""")
_DIGITS = re.compile(r"[\d.]+")
_LIKE_A_SETTING = re.compile(r"\w+\s*=[\s\d.,]*")
_MOST_BAD_LINES = 200
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class ParsedConstants(NamedTuple):
    """Holds the values of the good lines, and a problem for each other line."""

    values: dict[str, Value]
    problems: tuple[Problem, ...]
    generator: Generator | None = None


def find_comment(line: str) -> re.Match[str] | None:
    """Return the sign that begins a line's comment. One inside a quoted value begins none."""
    quoted = _QUOTED_VALUE.match(line)
    return COMMENT.search(line, quoted.end() if quoted else 0)


def without_comment(line: str) -> str:
    comment = find_comment(line)
    return (line[: comment.start()] if comment else line).strip()


def constant_on(line: str, known: Constants = DEFAULTS) -> Constant | None:
    """Return the constant that a line is about, even if its value is bad."""
    name = without_comment(line).partition("=")[0]
    return known.find(name) if name and not names_generator(line) else None


def names_generator(line: str) -> bool:
    return table.fold_name(without_comment(line).partition("=")[0]) == GENERATOR


def parse_setting(setting: str, known: Constants = DEFAULTS) -> tuple[str, Value]:
    """Read `name = value`, where `known` has the names. Raises InputError, with no file or line."""
    name, equals, text = (part.strip() for part in setting.partition("="))
    if CURLY_QUOTE.search(setting):
        raise InputError(f"{setting[:40]!r} has curly quotes: a constant needs no quotes at all")
    if not equals or not name:
        raise InputError(f"expected name = value, found {setting[:40]!r}")
    constant = known.require(name)
    if not text and constant.default != "":
        raise InputError(f"{constant.name} needs a value: {constant.range_text}")
    if isinstance(constant.default, str):
        return constant.name, constant.checked(_unquoted(text))
    if isinstance(constant, Parameter):
        return constant.name, constant.checked(_any_literal(text, constant))
    if isinstance(constant.default, tuple):
        words = text.strip("[](){}").replace(",", " ").split()
        return constant.name, constant.checked([_literal(word, constant) for word in words])
    if re.match(r"[-+]?\d*,\d", text):
        advice = "write decimals with a point"
        raise InputError(f"{constant.name} has a comma in {text[:40]!r}: {advice}")
    return constant.name, constant.checked(_literal(text, constant))


def _unquoted(text: str) -> str:
    return quoted[2] if (quoted := _QUOTED.fullmatch(text)) else text


def _any_literal(text: str, parameter: Parameter) -> object:
    """Read a number, a boolean or a list of numbers. Anything else is text."""
    words = text.strip("[]()").replace(",", " ").split()
    values = [_literal(word, parameter) for word in words]
    if not values or any(isinstance(value, str) for value in values):
        return _unquoted(text)
    return values[0] if words == [text] else values


def _literal(word: str, constant: Constant) -> object:
    """Read a number or a boolean. Anything else stays text, for the table to refuse by name."""
    number = word.removesuffix(constant.unit).strip()
    if _NUMBER.fullmatch(number):
        return int(number) if number.lstrip("+-").isdecimal() else float(number)
    return _BOOLEANS.get(word.lower(), word[:40])


def parse(
    lines: Sequence[str], path: Path | None = None, generator: Generator | None = None
) -> ParsedConstants:
    """Read every good line. A bad line becomes a problem, and hides no other.

    The `generator` is the sheet's, which the file's own replaces; or the user's, which it does not.
    """
    values: dict[str, Value] = {}
    set_on: dict[str, int] = {}
    problems: list[Problem] = []
    if len(lines) > limits.CONSTANTS_LINES.most:
        cause = limits.CONSTANTS_LINES.exceeded(len(lines))
        return ParsedConstants({}, (Problem(cause, path, 1, rule="bad-constant"),))
    own = _named_generator(lines, path, problems)
    if own and not (generator and generator.is_trusted):
        generator = own
    known = DEFAULTS.with_generator(generator)
    bad_lines = 0
    for number, line in enumerate(lines, 1):
        if not (setting := without_comment(line)) or names_generator(line):
            continue
        if bad_lines == _MOST_BAD_LINES:
            cause = f"not read from here on, after {_MOST_BAD_LINES} bad lines"
            problems.append(Problem(cause, path, number, rule="bad-constant"))
            break
        try:
            name, value = parse_setting(setting, known)
        except InputError as error:
            problems.append(Problem(str(error), path, number, rule="bad-constant"))
            bad_lines += 1
            continue
        if name in set_on:
            message = f"{name} is set again on line {number}, which wins"
            problems.append(Problem(message, path, set_on[name], None, "repeated", "warning"))
        values[name] = value
        set_on[name] = number
    return ParsedConstants(values, tuple(problems), generator)


def _named_generator(
    lines: Sequence[str], path: Path | None, problems: list[Problem]
) -> Generator | None:
    generator = None
    for number, line in enumerate(lines, 1):
        if names_generator(line):
            text = _unquoted(without_comment(line).partition("=")[2].strip())
            try:
                generator = Generator.named(text, path.parent if path else Path())
            except InputError as error:
                problems.append(Problem(str(error), path, number, rule="bad-constant"))
    return generator


def read(path: Path, encoding: str | None, generator: Generator | None) -> ParsedConstants:
    text, _ = decode(read_bytes(path), path, encoding)
    return parse(split_lines(text), path, generator)


def load(
    path: Path, encoding: str | None = None, generator: Generator | None = None
) -> ParsedConstants:
    """Read a file that has to be right. Raises InputError with every bad line."""
    parsed = read(path, encoding, generator)
    if errors := only_errors(parsed.problems):
        raise InputError(*errors)
    return parsed


def looks_like_constants(lines: Sequence[str]) -> bool:
    """Return whether a line sets a known constant, or every line has the form of a setting."""
    settings = [setting for line in lines if (setting := without_comment(line))]
    if any("=" in each and (constant_on(each) or names_generator(each)) for each in settings):
        return True
    return bool(settings) and all(map(_LIKE_A_SETTING.fullmatch, settings))


def value_on(line: str, known: Constants = DEFAULTS) -> Value | None:
    """Return the value that a line sets, or None if the line is bad."""
    try:
        return parse_setting(without_comment(line), known)[1]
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


def with_values(text: str, values: Mapping[str, Value], known: Constants = DEFAULTS) -> str:
    """Return a file's text with these values set. A constant that it lacks is added at its end."""
    lines = text.split("\n")
    missing = dict(values)
    for row in reversed(range(len(lines))):
        constant = constant_on(lines[row], known)
        if constant and constant.name in missing:
            value = missing.pop(constant.name)
            if value != value_on(lines[row], known):
                lines[row] = with_value(lines[row], value)
    text = "\n".join(lines)
    if missing and lines[-1]:
        text += "\n"
    return text + "".join(f"{name} = {format_value(value)}\n" for name, value in missing.items())


def nudged(line: str, notches: int, column: int = 0, known: Constants = DEFAULTS) -> str:
    """Return the line with its value moved up or down, within range. A bad line stays as it is.

    Of a value for each generation, only the number at that column moves, if there is one.
    """
    constant = constant_on(line, known)
    value = value_on(line, known)
    if constant is None or value is None:
        return line
    if isinstance(value, bool):
        return with_value(line, notches > 0)
    if isinstance(value, str):
        choices = list(constant.choices()) if constant.choices else [value]
        return with_value(line, choices[(choices.index(value) + notches) % len(choices)])
    if isinstance(constant, Parameter) and isinstance(value, float):
        notch = 0.5 if abs(value) > 2 else 0.05
        if abs(value) < 0.1:
            notch = 0.01
        return with_value(line, repr(round(value + notches * notch, 6)))  # 1.0 stays a fraction.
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


def completions(
    typed: str, present: Collection[str], offered: Iterable[Constant]
) -> list[Constant]:
    """Return the constants whose names begin with what is typed, then those that contain it."""
    word = table.fold_name(typed)
    found = [each for each in offered if word and word in table.fold_name(each.name)]
    found.sort(key=lambda c: (not table.fold_name(c.name).startswith(word), c.name in present))
    return found
