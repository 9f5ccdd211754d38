"""Reads the seeds of a batch, and the constants that it varies, as people type them."""

import math
import re
from collections.abc import Iterable, Mapping
from itertools import product

from delvewright.analysis.settings import full_name, parse_setting
from delvewright.core import limits
from delvewright.core.arguments import SEED_RANGE, whole
from delvewright.core.constants.table import DEFAULTS, Constants, Value, format_value
from delvewright.core.errors import InputError
from delvewright.core.toml.writer import format_toml

Combination = dict[str, Value]
"""One value for each of the constants and stats that a batch varies."""
MOST_RUNS = limits.RUNS.most
_RANGE = re.compile(r"(-?\d{1,20})(?:(?:-|\.\.|\u2013)(-?\d{1,20}))?")
_LISTED = re.compile(r"\[[^\[\]]*\]|\{[^{}]*\}|[^,;]+")


def parse_seeds(text: str) -> list[int]:
    """Read seeds such as 1-200, or 3,7,10-12. A seed that is named twice counts once."""
    seeds: dict[int, None] = {}
    count = 0
    for part in "".join(text.split()).strip(",").split(","):
        if not (found := _RANGE.fullmatch(part)):
            raise InputError(f"expected seeds such as 1-200 or 3,7,10-12, not {part[:40]!r}")
        first, last = (whole("a seed", int(end or found[1]), *SEED_RANGE) for end in found.groups())
        if last < first:
            raise InputError(f"{part} runs backward")
        count += last - first + 1
        limits.RUNS.check(count)
        seeds |= dict.fromkeys(range(first, last + 1))
    return list(seeds)


def parse_variation(text: str, known: Constants = DEFAULTS) -> tuple[str, list[Value]]:
    """Read `joinDist=3,13,26`. A value for each generation goes in brackets: `maxAge=[9,4],[5]`."""
    name, equals, listed = text.partition("=")
    if not equals:
        raise InputError(f"expected a name and values, such as joinDist=3,13,26, not {text[:40]!r}")
    name = full_name(name.strip(), known)
    listed = re.sub(r"(?<!\s)\s++\[", "[", listed)  # A space must not hide an opening bracket.
    words = [word for word in _LISTED.findall(listed) if word.strip()]
    values = (parse_setting(f"{name} = {word}", known)[1] for word in words or [""])
    return name, distinct(values)


def distinct(values: Iterable[Value]) -> list[Value]:
    """Return each value once. A stat's may be a table, which has no hash."""
    return list({repr(value): value for value in values}.values())


def combinations(
    variations: Iterable[tuple[str, list[Value]]], runs_each: int
) -> list[Combination]:
    """Return every combination of the values. With nothing varied, there is one, and empty."""
    varied: dict[str, list[Value]] = {}
    for name, values in variations:
        if name in varied:
            raise InputError(f"{name} is varied twice: give all its values at once")
        varied[name] = values
    groups = math.prod(map(len, varied.values()))
    limits.COMBINATIONS.check(groups, "--vary")
    limits.RUNS.check(groups * runs_each, "--vary")
    return [dict(zip(varied, values, strict=True)) for values in product(*varied.values())]


def format_varied(value: Value) -> str:
    """Write a value as `parse_variation` reads it."""
    if isinstance(value, Mapping):
        return format_toml(value)
    text = format_value(value)
    return f"[{text.replace(' ', '')}]" if isinstance(value, tuple) else text


def labelled(combination: Combination, warnings: Iterable[str]) -> list[str]:
    """Return warnings that each say which combination they are about."""
    prefix = f"with {label_of(combination)}: " if combination else ""
    return [prefix + warning for warning in warnings]


def label_of(combination: Mapping[str, Value]) -> str:
    return " ".join(f"{name}={format_varied(value)}" for name, value in combination.items())
