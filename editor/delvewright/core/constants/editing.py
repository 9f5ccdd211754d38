"""Changes the lines of a constants file, and leaves its comments and spacing alone."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from delvewright.core.constants.file import constant_on, parse_setting, without_comment
from delvewright.core.constants.table import (
    CONSTANT_TABLE,
    Constant,
    Value,
    fold_name,
    format_value,
)
from delvewright.core.errors import InputError

_NUMBER = re.compile(r"[\d.]+")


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
    numbers = list(_NUMBER.finditer(line, span.start, span.stop))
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
    found = [name for name in CONSTANT_TABLE if word and word in fold_name(name)]
    found.sort(key=lambda name: (not fold_name(name).startswith(word), name in present))
    return [CONSTANT_TABLE[name] for name in found]
