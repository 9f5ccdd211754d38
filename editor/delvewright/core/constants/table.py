"""Keeps the one table of constants, which the parser, the editor, `--set` and the docs all read."""

from __future__ import annotations

import keyword
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from numbers import Real
from typing import Any

from delvewright.core import limits
from delvewright.core.arguments import argument_error, quoted
from delvewright.core.errors import InputError, did_you_mean
from delvewright.core.registry import Registry

PerGeneration = tuple[int, ...]
"""A value for generation 0, 1 and so on. The last serves every later generation."""
Value = bool | int | float | str | PerGeneration
_LARGEST = 2**63 - 1
"""The most that TOML holds, for a constant with no bound of its own."""


class Stage(StrEnum):
    """Names the first thing that has to be made again when a constant changes."""

    WALLS = "walls"
    STOCKING = "stocking"
    BEHAVIOUR = "behaviour"


@dataclass(frozen=True, slots=True)
class Constant:
    """Describes one constant. Its values have the type of its default."""

    name: str
    default: Value
    low: float
    high: float
    unit: str
    meaning: str
    stage: Stage = Stage.BEHAVIOUR
    topic: str = ""
    """What it belongs to, such as a role or a layout."""
    order: int = 0
    choices: Callable[[], Iterable[str]] | None = None
    """Gives the names that it may be. It is a function, since plug-ins may add to them later."""

    @classmethod
    def choice(
        cls, name: str, default: str, choices: Callable[[], Iterable[str]], meaning: str
    ) -> Constant:
        """Make a constant whose value is one of some names."""
        return cls(name, default, 0, 0, "", meaning, choices=choices)

    @property
    def range_text(self) -> str:
        """Return the values that it may have, in words."""
        if self.choices:
            return f"one of {', '.join(self.choices())}"
        if isinstance(self.default, bool):
            return "true or false"
        low = format_value(self.low)
        text = f"{low} or more" if self.high == math.inf else f"{low} to {format_value(self.high)}"
        text = f"{text} {self.unit}".strip().replace(" %", "%")
        return f"{text}, one for each generation" if isinstance(self.default, tuple) else text

    def checked(self, value: object) -> Value:
        """Return the value in this constant's own type. Raises InputError if it does not fit."""
        if self.choices:
            return self._checked_choice(value, list(self.choices()))
        if isinstance(self.default, bool):
            if not isinstance(value, Real) or value not in (True, False):
                raise argument_error(self.name, "true or false", value)
            return bool(value)
        if isinstance(self.default, tuple):
            values = value if isinstance(value, list | tuple) and value else [value]
            if len(values) > limits.GENERATIONS.most:
                raise InputError(f"{self.name} {limits.GENERATIONS.exceeded(len(values))}")
            return tuple(int(self._checked_number(number)) for number in values)
        number = self._checked_number(value)
        return float(number) if isinstance(self.default, float) else int(number)

    def _checked_choice(self, value: object, choices: list[str]) -> str:
        word = value.casefold() if isinstance(value, str) else ""
        for choice in choices:
            if choice.casefold() == word:
                return choice
        error = argument_error(self.name, self.range_text, value)
        raise InputError(f"{error}{did_you_mean(word, choices)}")

    def _checked_number(self, value: Any) -> Any:
        if isinstance(value, bool) or not isinstance(value, Real):
            raise argument_error(self.name, f"a number ({self.range_text})", value)
        number: Any = value
        if not self.low <= number <= min(self.high, _LARGEST):
            has_own_bound = number <= _LARGEST or self.high < math.inf
            wanted = self.range_text if has_own_bound else f"{_LARGEST} at most"
            found = quoted(value).removesuffix(".0")
            raise InputError(f"{self.name} must be {wanted}, not {found}")
        if not isinstance(self.default, float) and number != int(number):
            raise argument_error(self.name, "a whole number", value)
        return number


class Constants:
    """Holds a value for every registered constant, as an attribute of its name. It is immutable.

    Make one with `DEFAULTS.with_values`. It pickles as its changes from the defaults.
    """

    _overrides: dict[str, Value]

    def __init__(self, overrides: Mapping[str, Value]) -> None:
        vars(self).update(overrides, _overrides=dict(overrides))

    def __getattr__(self, name: str) -> Any:
        """Look up a default, and keep it so that the next read is an ordinary attribute's."""
        if name.startswith("_") or name not in CONSTANT_TABLE:
            raise AttributeError(f"no constant is called {name!r}")
        return vars(self).setdefault(name, CONSTANT_TABLE[name].default)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"constants are immutable, so {name} cannot be set")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constants) and self._overrides == other._overrides

    def __hash__(self) -> int:
        return hash(frozenset(self._overrides.items()))

    def __reduce__(self) -> tuple[object, ...]:
        return Constants, (self._overrides,)

    def with_values(self, values: Mapping[str, object]) -> Constants:
        """Return a copy with these values. Raises InputError for a bad name or value."""
        overrides = dict(self._overrides)
        for name, value in values.items():
            if not isinstance(name, str):
                raise argument_error("a constant's name", "text", name)
            constant = require_constant(name)
            overrides[constant.name] = constant.checked(value)
            if overrides[constant.name] == constant.default:
                del overrides[constant.name]
        return Constants(overrides)

    def changes_from(self, base: Constants) -> dict[str, Value]:
        """Return the values that differ from the base's, in the table's order."""
        pairs = ((name, getattr(self, name)) for name in CONSTANT_TABLE)
        return {name: value for name, value in pairs if value != getattr(base, name)}

    def for_stages(self, *stages: Stage) -> Constants:
        """Return a copy in which every other stage has its defaults, for use as a cache key."""
        kept = (name for name in self._overrides if CONSTANT_TABLE[name].stage in stages)
        return Constants({name: self._overrides[name] for name in kept})


def fold_name(name: str) -> str:
    """Return a name without its letter case, spaces and underscores, none of which matter."""
    return "".join(name.split()).replace("_", "").casefold()


DEFAULTS = Constants({})
CONSTANT_TABLE: Registry[Constant] = Registry(
    "constant",
    "delvewright.dungeon.layouts",
    "delvewright.dungeon.stocking",
    "delvewright.sim.state",
    "delvewright.sim.roles",
    sort_key=lambda constant: (list(Stage).index(constant.stage), constant.order, constant.topic),
    normalise=fold_name,
)


def register_constants(stage: Stage, topic: str, *constants: Constant, order: int = 100) -> None:
    """Add constants to the table, and so to constants files, `--set`, `--vary` and the app.

    Within a stage, groups are listed, and written to files, by their `order`. Raises InputError if
    a name is taken or could not be an attribute, or if a default is out of range.
    """
    if stage not in list(Stage):
        raise argument_error("a constant's stage", f"one of {', '.join(Stage)}", stage)
    for constant in constants:
        name = constant.name
        if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
            raise argument_error("a constant's name", "a letter, then letters, digits or _", name)
        if keyword.iskeyword(name) or hasattr(Constants, name):
            raise InputError(f"a constant cannot be called {name!r}, which is reserved")
        if not constant.choices:  # Its choices may not be registered yet.
            constant.checked(constant.default)
        CONSTANT_TABLE.add(name, replace(constant, stage=Stage(stage), topic=topic, order=order))


def require_constant(name: str) -> Constant:
    """Return the constant of that name, however spelt. Raises InputError if there is none."""
    if constant := CONSTANT_TABLE.find(name):
        return constant
    hint = did_you_mean(name, CONSTANT_TABLE, cutoff=0)
    raise InputError(f"no constant is called {name[:60]!r}{hint}")


def format_value(value: Value) -> str:
    """Return a value as a constants file writes it."""
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    return value if isinstance(value, str) else str(value).lower().removesuffix(".0")
