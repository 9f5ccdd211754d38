"""The one table of constants. The parser, the editor's help, `--set` and the docs all read it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from numbers import Real
from typing import TYPE_CHECKING, Any

from delvewright.core import limits
from delvewright.core.arguments import argument_error, quoted
from delvewright.core.errors import InputError, did_you_mean
from delvewright.core.registry import Registry

PerGeneration = tuple[int, ...]
"""A value for generation 0, 1 and so on. The last serves every later generation."""
Value = bool | int | float | PerGeneration
_LARGEST = 2**63 - 1
"""The most that TOML holds, for a constant with no bound of its own."""


class Stage(StrEnum):
    """The first thing that has to be made again when a constant changes."""

    WALLS = "walls"
    STOCKING = "stocking"
    BEHAVIOUR = "behaviour"


@dataclass(frozen=True, slots=True)
class Constant:
    """One row of the table."""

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

    @property
    def span(self) -> str:
        """What it may be, in words."""
        if isinstance(self.default, bool):
            return "true or false"
        low = format_value(self.low)
        span = f"{low} or more" if self.high == math.inf else f"{low} to {format_value(self.high)}"
        span = f"{span} {self.unit}".strip().replace(" %", "%")
        return f"{span}, one for each generation" if isinstance(self.default, tuple) else span

    def checked(self, value: object) -> Value:
        """The value in this constant's own type. Raises InputError if it does not fit."""
        if isinstance(self.default, bool):
            if not isinstance(value, Real) or value not in (True, False):
                raise argument_error(self.name, "true or false", value)
            return bool(value)
        if isinstance(self.default, tuple):
            values = value if isinstance(value, list | tuple) and value else [value]
            if len(values) > limits.GENERATIONS.most:
                raise InputError(f"{self.name} {limits.GENERATIONS.passed(len(values))}")
            return tuple(int(self._number(each)) for each in values)
        number = self._number(value)
        return float(number) if isinstance(self.default, float) else int(number)

    def _number(self, value: Any) -> Any:
        if isinstance(value, bool) or not isinstance(value, Real):
            raise argument_error(self.name, f"a number ({self.span})", value)
        number: Any = value
        if not self.low <= number <= min(self.high, _LARGEST):
            span = (
                self.span if number <= _LARGEST or self.high < math.inf else f"{_LARGEST} at most"
            )
            raise InputError(f"{self.name} must be {span}, not {quoted(value).removesuffix('.0')}")
        if not isinstance(self.default, float) and number != int(number):
            raise argument_error(self.name, "a whole number", value)
        return number


class Constants:
    """A value for every registered constant, as an attribute of its name. Immutable.

    The defaults are attributes of the class, so an instance holds only what differs from them.
    """

    def __init__(self, **values: Value) -> None:
        vars(self).update(
            (name, value) for name, value in values.items() if value != TABLE[name].default
        )

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"constants are immutable, so {name} cannot be set")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constants) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(frozenset(vars(self).items()))

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...


DEFAULTS = Constants()
TABLE: Registry[Constant] = Registry(
    "constant",
    "delvewright.dungeon.layouts",
    "delvewright.dungeon.stocking",
    "delvewright.sim.state",
    "delvewright.sim.roles",
    sort_key=lambda constant: (list(Stage).index(constant.stage), constant.order, constant.topic),
)


def register_constants(stage: Stage, topic: str, *constants: Constant, order: int = 100) -> None:
    """Add constants to the table, and so to constants files, `--set`, `--vary` and the app.

    Within a stage, groups are listed, and written to files, by their `order`.
    """
    for constant in constants:
        TABLE.add(constant.name, replace(constant, stage=stage, topic=topic, order=order))
        setattr(Constants, constant.name, constant.default)


def format_value(value: Value) -> str:
    """A value as a constants file writes it."""
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    return str(value).lower().removesuffix(".0")


def find(name: str) -> Constant | None:
    """Letter case, spaces and underscores do not matter."""
    folded = "".join(name.split()).replace("_", "").casefold()
    return next((TABLE[known] for known in TABLE if known.casefold() == folded), None)


def named(name: str) -> Constant:
    if constant := find(name):
        return constant
    raise InputError(f"no constant is called {name[:60]!r}{did_you_mean(name, TABLE, cutoff=0)}")


def changed(base: Constants, values: Mapping[str, object]) -> Constants:
    """`base` with these values, each checked."""
    checked: dict[str, Any] = {}
    for name, value in values.items():
        if not isinstance(name, str):
            raise argument_error("a constant's name", "text", name)
        constant = named(name)
        checked[constant.name] = constant.checked(value)
    return Constants(**vars(base) | checked)


def differences(constants: Constants, base: Constants = DEFAULTS) -> dict[str, Value]:
    pairs = ((name, getattr(constants, name)) for name in TABLE)
    return {name: value for name, value in pairs if value != getattr(base, name)}


def only(constants: Constants, *stages: Stage) -> Constants:
    """The defaults but for these stages: equal whenever those stages would come out equal."""
    names = (name for name, constant in TABLE.items() if constant.stage in stages)
    return Constants(**{name: getattr(constants, name) for name in names})
