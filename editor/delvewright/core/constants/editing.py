"""Changes to the lines of a constants file that leave its comments and spacing alone."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache

from delvewright.core.constants.file import constant_on, parse_setting, without_comment
from delvewright.core.constants.table import TABLE, Constant, Value, format_value, named
from delvewright.core.errors import InputError

_NUMBER = re.compile(r"[\d.]+")
_LARGE = 100


@lru_cache(maxsize=512)
def value_on(line: str) -> Value | None:
    try:
        return parse_setting(without_comment(line))[1]
    except InputError:
        return None


def value_span(line: str) -> range:
    """The columns of what follows the equals sign, less the spaces round it."""
    before, equals, _ = line.partition("=")
    written = without_comment(line).partition("=")[2].strip()
    if not equals or "=" not in without_comment(line):
        return range(0)
    start = line.index(written, len(before) + 1)
    return range(start, start + len(written))


def with_value(line: str, value: Value) -> str:
    if "=" not in (setting := without_comment(line)):
        return line.replace(setting, f"{setting} = {format_value(value)}", 1)
    span = value_span(line)
    return line[: span.start] + " " * (not span) + format_value(value) + line[span.stop :]


def with_values(text: str, values: Mapping[str, Value]) -> str:
    """A constant that the text leaves out is added at its end."""
    lines, missing = text.split("\n"), dict(values)
    for row in reversed(range(len(lines))):
        constant = constant_on(lines[row])
        if constant and constant.name in missing:
            value = missing.pop(constant.name)
            lines[row] = (
                lines[row] if value == value_on(lines[row]) else with_value(lines[row], value)
            )
    if added := [f"{name} = {format_value(value)}" for name, value in missing.items()]:
        lines[len(lines) - (not lines[-1]) :] = [*added, ""]
    return "\n".join(lines)


def nudged(line: str, notches: int, column: int = 0) -> str:
    """The line with its value a notch up or down, within range. A bad line stays as it is.

    Of a value for each generation, only the number at that column moves, if there is one.
    """
    constant, value = constant_on(line), value_on(line)
    if constant is None or value is None:
        return line
    if isinstance(value, bool):
        return with_value(line, notches > 0)
    if not isinstance(value, tuple):
        return with_value(line, _moved(constant, value, notches))
    span = value_span(line)
    numbers = list(_NUMBER.finditer(line, span.start, span.stop))
    for number in reversed([n for n in numbers if n.start() <= column <= n.end()] or numbers):
        moved = format_value(_moved(constant, float(number[0]), notches))
        line = line[: number.start()] + moved + line[number.end() :]
    return line


def _moved(constant: Constant, number: float, notches: int) -> float:
    notch = 5 if constant.unit == "%" else 0.05 if constant.high <= 2 else 1
    if constant.unit != "%" and number + notches > _LARGE:
        notch = 10
    return round(max(constant.low, min(constant.high, number + notches * notch)), 6)


def completions(typed: str, present: Collection[str]) -> list[Constant]:
    """For a line that has no equals sign yet: names that begin so, then names that hold it."""
    word = typed.strip().replace("_", "").casefold()
    found = [name for name in TABLE if word and word in name.casefold()]
    found.sort(key=lambda name: (not name.casefold().startswith(word), name in present))
    return list(map(named, found))
