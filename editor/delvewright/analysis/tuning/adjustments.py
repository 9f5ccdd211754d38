"""Turns a name and a range, such as `Ghoul.health=10..40`, into the values that may be tried."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any

from delvewright.analysis.recipe import Recipe
from delvewright.analysis.settings import PARTY, StatName, is_stat, species_of
from delvewright.analysis.wants import parse_bounds
from delvewright.core.constants.table import Constant, Constants, format_value
from delvewright.core.errors import InputError
from delvewright.core.text import pluralise
from delvewright.dungeon.keys import Kind

Bounds = tuple[float | None, float | None]
"""The least and the most that the user allows. None leaves an end to us."""
_LEVELS = 200
_WIDEST_USUAL_RANGE = 100
"""A wider range is a limit rather than a guide, so the search stays near the present value."""
_USUAL_FACTOR = 4
_RATIO_OF_LOG_SCALE = 8


@dataclass(frozen=True)
class Adjustment:
    """Holds the values that one constant or stat may take."""

    name: str
    present: Any
    """Its value now. None for a generator's parameter that is not set."""
    values: Sequence[Any]
    positions: Sequence[float] | None
    """Where each value lies, from 0 to 1. None for choices, which have no order."""
    start: int
    """The index of the present value, or of the nearest one that is allowed."""

    def index_near(self, position: float) -> int:
        positions = self.positions or [0]
        return min(range(len(positions)), key=lambda index: abs(positions[index] - position))


def parse_adjustment(text: str) -> tuple[str, Bounds]:
    """Read `roomCount` or `roomCount=8..30`. Raises InputError."""
    name, equals, bounds = text.partition("=")
    if equals and ".." not in bounds:
        raise InputError(f"expected a range such as {name.strip()[:40]}=8..30, or only the name")
    # A constant that is a percentage runs from 0 to 100.
    return name.strip(), parse_bounds(bounds.replace("%", "")) if equals else (None, None)


def parse_adjustments(text: str) -> list[tuple[str, Bounds]]:
    """Read a line of them, with commas between. Raises InputError."""
    return [parse_adjustment(part) for part in re.split(r"[,;]", text) if part.strip()]


def make_adjustment(name: str, bounds: Bounds, recipe: Recipe, known: Constants) -> Adjustment:
    """List the values to try. Raises InputError if the name or the bounds make no sense."""
    if is_stat(name):
        return _of_stat(StatName.parse(name), bounds, recipe)
    return _of_constant(known.require(name), bounds, known)


def _of_constant(constant: Constant, bounds: Bounds, known: Constants) -> Adjustment:
    is_set = constant.has_default or constant.name in known.arguments
    present = known.value_of(constant) if is_set else None
    if constant.choices or isinstance(present, bool):
        choices = list(constant.choices()) if constant.choices else [False, True]
        return _of_choices(constant.name, present, choices, bounds)
    if isinstance(present, str):
        raise InputError(f"{constant.name} is text, which cannot be adjusted")
    given = [end for end in bounds if end is not None]
    if present is None and len(given) < 2:
        raise InputError(
            f"{constant.name} has no value yet, so give its range: {constant.name}=1..9"
        )
    is_whole = all(float(end).is_integer() for end in given)
    if present is not None:
        is_whole &= all(isinstance(each, int) for each in _numbers_in(present))
    for end in given:
        constant.checked(end)
    low, high = _range(constant.name, present, bounds, (constant.low, constant.high))
    value_at = partial(_shifted, present, low, high, is_whole)
    return _of_numbers(constant.name, present, low, high, value_at)


def _of_stat(stat: StatName, bounds: Bounds, recipe: Recipe) -> Adjustment:
    if stat.pack_id is None and stat.owner != PARTY:
        stat = stat._replace(owner=species_of(stat, recipe.sheet.bestiary).name)
    key = stat.key
    present = _value_of(stat, recipe)
    if key.kind is Kind.FLAG:
        return _of_choices(str(stat), present, [False, True], bounds)
    if key.kind not in (Kind.WHOLE, Kind.NUMBER, Kind.RANGE):
        raise InputError(f"{stat} is not a number, so it cannot be adjusted")
    is_whole = key.kind is not Kind.NUMBER
    given = [end for end in bounds if end is not None]
    for end in given:
        stat.checked(int(end) if is_whole and float(end).is_integer() else end)
    if present is None and len(given) < 2:
        raise InputError(f"{stat} has no value yet, so give its range: {stat}=1..9")
    low, high = _range(str(stat), present, bounds, (key.low, key.high))
    value_at = partial(_scaled, present, low, high, is_whole)
    return _of_numbers(str(stat), present, low, high, value_at)


def _value_of(stat: StatName, recipe: Recipe) -> Any:
    """Return a stat's present value. Raises InputError if the dungeon has no such owner."""
    if stat.pack_id is not None:
        packs = [pack for floor in recipe.build().floors for pack in floor.packs]
        if not 1 <= stat.pack_id <= len(packs):
            has = pluralise(len(packs), "pack")
            raise InputError(f"there is no pack {stat.pack_id}: the dungeon has {has}")
        return len(packs[stat.pack_id - 1].members)
    if stat.owner != PARTY:
        value = getattr(recipe.sheet.bestiary[stat.owner], stat.key.field)
    elif recipe.sheet.party:
        value = recipe.sheet.party.value_of(stat.key)
    else:
        raise InputError(f"the dungeon has no party, so {stat} cannot be adjusted")
    return stat.key.written(value)


def _of_choices(name: str, present: Any, choices: list[Any], bounds: Bounds) -> Adjustment:
    if bounds != (None, None):
        listed = ", ".join(map(format_value, choices))
        raise InputError(f"{name} is one of {listed}, so it takes no range")
    return Adjustment(name, present, choices, None, choices.index(present))


def _numbers_in(value: Any) -> Sequence[float]:
    return value if isinstance(value, tuple) else (value,)


def _range(
    name: str, present: Any, bounds: Bounds, limits: tuple[float, float]
) -> tuple[float, float]:
    """Fill in the ends that the user has left out."""
    low, high = limits
    if high - low > _WIDEST_USUAL_RANGE:
        given = [end for end in bounds if end is not None]
        numbers = [*given, *(() if present is None else _numbers_in(present))]
        least = min(numbers)
        most = max(numbers)
        low = max(low, least * _USUAL_FACTOR if least < 0 else least / _USUAL_FACTOR)
        high = min(high, most * _USUAL_FACTOR if most > 0 else 10)
    low = low if bounds[0] is None else bounds[0]
    high = high if bounds[1] is None else bounds[1]
    if low >= high:
        raise InputError(f"the range of {name} must run from a lower value to a higher one")
    return low, high


def _rounded(number: float, low: float, high: float, is_whole: bool) -> float:
    """Return a number within the range, and with no more digits than a designer would type."""
    spacing = number / 20 if _is_logarithmic(low, high) else (high - low) / 50
    digits = -math.floor(math.log10(max(spacing, 1e-9)))
    if is_whole:
        return max(math.ceil(low), min(math.floor(high), int(round(number, min(0, digits)))))
    return float(max(low, min(high, round(number, digits))))


def _shifted(present: Any, low: float, high: float, is_whole: bool, level: float) -> Any:
    """Return a constant's value at a level. Those of all the generations move together."""
    if not isinstance(present, tuple):
        return _rounded(level, low, high, is_whole)
    shift = round(level - fmean(present)) if is_whole else level - fmean(present)
    return tuple(_rounded(each + shift, low, high, is_whole) for each in present)


def _scaled(present: Any, low: float, high: float, is_whole: bool, level: float) -> Any:
    """Return a stat's value at a level. A range such as [8, 12] keeps its proportions."""
    if not isinstance(present, tuple):
        return _rounded(level, low, high, is_whole)
    least, most = (_rounded(end * level / fmean(present), low, high, True) for end in present)
    return least if least == most else (least, most)


def _is_logarithmic(low: float, high: float) -> bool:
    return 0 < low * _RATIO_OF_LOG_SCALE <= high


def _of_numbers(
    name: str, present: Any, low: float, high: float, value_at: Callable[[float], Any]
) -> Adjustment:
    is_logarithmic = _is_logarithmic(low, high)

    def level_at(position: float) -> float:
        return low * (high / low) ** position if is_logarithmic else low + (high - low) * position

    def position_of(value: Any) -> float:
        level = fmean(_numbers_in(value))
        if is_logarithmic:
            return math.log(max(low, level) / low) / math.log(high / low)
        return (level - low) / (high - low)

    found = {value_at(level_at(step / _LEVELS)) for step in range(_LEVELS + 1)}
    is_allowed = present is not None and all(low <= each <= high for each in _numbers_in(present))
    if is_allowed:
        found.add(present)
    values = sorted(found, key=lambda value: (position_of(value), _numbers_in(value)))
    positions = list(map(position_of, values))
    aim = 0.5 if present is None else position_of(present)
    nearest = min(range(len(values)), key=lambda index: abs(positions[index] - aim))
    return Adjustment(
        name, present, values, positions, values.index(present) if is_allowed else nearest
    )
