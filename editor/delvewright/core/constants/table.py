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
from delvewright.core.constants.generator import Generator
from delvewright.core.errors import InputError, did_you_mean
from delvewright.core.registry import Registry

PerGeneration = tuple[int, ...]
"""A value for generation 0, 1 and so on. The last serves every later generation."""
Value = bool | int | float | str | PerGeneration
SHARED_TOPICS = ("floor", "generator")
"""The topics of the walls' constants that are no one layout's own."""
COMMENT = re.compile(r"#|;|//")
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
    has_default: bool = True
    """It is false only for a generator's parameter whose default is not known."""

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
        if isinstance(self.default, str):
            return "text"
        low = format_value(self.low)
        text = f"{low} or more" if self.high == math.inf else f"{low} to {format_value(self.high)}"
        text = f"{text} {self.unit}".strip().replace(" %", "%")
        return f"{text}, one for each generation" if isinstance(self.default, tuple) else text

    def checked(self, value: object) -> Value:
        """Return the value in this constant's own type. Raises InputError if it does not fit."""
        if self.choices:
            return self._checked_choice(value, list(self.choices()))
        if isinstance(self.default, str):
            if not isinstance(value, str):
                raise argument_error(self.name, "text", value)
            return value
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


@dataclass(frozen=True, slots=True)
class Parameter(Constant):
    """A constant of the user's own generator. At most its default is known."""

    @classmethod
    def of(cls, generator: Generator, name: str, default: Any) -> Parameter:
        default = tuple(default) if isinstance(default, list) else default
        meaning = f"It is passed to {generator}."
        is_known = _is_plain(default)
        return cls(
            name,
            default if is_known else 0,
            -math.inf,
            math.inf,
            "",
            meaning,
            stage=Stage.WALLS,
            has_default=is_known,
        )

    @property
    def range_text(self) -> str:
        if not self.has_default:
            return "any value"
        kinds = {bool: "true or false", str: "text", tuple: "numbers, with commas"}
        return kinds.get(type(self.default), "a number")

    def checked(self, value: Any) -> Any:
        value = tuple(value) if isinstance(value, list) else value
        if not _is_plain(value):
            raise argument_error(self.name, "a number, true or false, text or numbers", value)
        if not self.has_default:
            return value
        if isinstance(self.default, bool | str):
            return Constant.checked(self, value)
        if isinstance(value, bool | str):
            raise argument_error(self.name, self.range_text, value)
        if isinstance(self.default, tuple):
            return value if isinstance(value, tuple) else (value,)
        if isinstance(value, tuple):
            raise argument_error(self.name, "one number", value)
        return float(value) if isinstance(self.default, float) or value % 1 else int(value)


def _is_plain(value: object) -> bool:
    """Tell whether both a constants file and JSON can hold a value."""
    numbers = value if isinstance(value, tuple) and value else (value,)
    is_numeric = all(isinstance(each, int | float) and abs(each) <= _LARGEST for each in numbers)
    return is_numeric or isinstance(value, str)


class Constants:
    """Holds a value for every registered constant, as an attribute of its name. It is immutable.

    Make one with `DEFAULTS.with_values`. It pickles as its changes from the defaults.
    With a `generator`, it also holds the `arguments` that are set for that one's parameters.
    """

    _overrides: dict[str, Value]
    generator: Generator | None = None
    arguments: Mapping[str, Value] = {}

    def __init__(
        self,
        overrides: Mapping[str, Value],
        generator: Generator | None = None,
        arguments: Mapping[str, Value] | None = None,
    ) -> None:
        vars(self).update(overrides, _overrides=dict(overrides))
        vars(self).update(generator=generator, arguments=dict(arguments or {}))

    def __getattr__(self, name: str) -> Any:
        """Look up a default, and keep it so that the next read is an ordinary attribute's."""
        if name.startswith("_") or name not in CONSTANT_TABLE:
            raise AttributeError(f"no constant is called {name!r}")
        return vars(self).setdefault(name, CONSTANT_TABLE[name].default)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"constants are immutable, so {name} cannot be set")

    def _parts(self) -> tuple[dict[str, Value], Generator | None, Mapping[str, Value]]:
        return self._overrides, self.generator, self.arguments

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constants) and self._parts() == other._parts()

    def __hash__(self) -> int:
        return hash((frozenset(self._overrides.items()), frozenset(self.arguments.items())))

    def __reduce__(self) -> tuple[object, ...]:
        return Constants, self._parts()

    @property
    def parameters(self) -> list[Parameter]:
        """Return those of its generator: the function's own, or else those that are set."""
        if not (generator := self.generator):
            return []
        defaults = generator.parameters or dict.fromkeys(self.arguments)
        return [Parameter.of(generator, *each) for each in defaults.items()]

    def find(self, name: str) -> Constant | None:
        """Return the constant that a name means here, however it is spelt.

        A generator's parameter hides a built-in constant of its name. A program's are not known,
        so it gets every name but those of the constants that still have an effect.
        """
        name = name.strip()
        built_in = CONSTANT_TABLE.find(name)
        if not (generator := self.generator):
            return built_in
        if (defaults := generator.parameters) is not None:
            own = (each for each in (name, *defaults) if each in defaults)
            found = next((each for each in own if fold_name(each) == fold_name(name)), None)
            return Parameter.of(generator, found, defaults[found]) if found else built_in
        is_in_effect = built_in and (
            built_in.stage != Stage.WALLS or built_in.topic in SHARED_TOPICS
        )
        if is_in_effect or not name.isidentifier():
            return built_in
        return Parameter.of(generator, name, None)

    def require(self, name: str) -> Constant:
        """Return the constant that a name means here. Raises InputError if there is none."""
        if constant := self.find(name):
            return constant
        known = [*(parameter.name for parameter in self.parameters), *CONSTANT_TABLE]
        raise InputError(f"no constant is called {name[:60]!r}{did_you_mean(name, known, 0)}")

    def value_of(self, constant: Constant) -> Any:
        if isinstance(constant, Parameter):
            return self.arguments.get(constant.name, constant.default)
        return getattr(self, constant.name)

    def with_values(self, values: Mapping[str, object]) -> Constants:
        """Return a copy with these values. Raises InputError for a bad name or value."""
        overrides = dict(self._overrides)
        arguments = dict(self.arguments)
        for name, value in values.items():
            if not isinstance(name, str):
                raise argument_error("a constant's name", "text", name)
            constant = self.require(name)
            own = arguments if isinstance(constant, Parameter) else overrides
            own[constant.name] = constant.checked(value)
            if own[constant.name] == constant.default and constant.has_default:
                del own[constant.name]
        return Constants(overrides, self.generator, arguments)

    def with_generator(self, generator: Generator | None) -> Constants:
        """Return a copy with another generator, or none. Only the same one keeps its arguments."""
        is_same = generator and self.generator and generator.identity == self.generator.identity
        return Constants(self._overrides, generator, self.arguments if is_same else None)

    def changes_from(self, base: Constants) -> dict[str, Value]:
        """Return the values that differ from the base's, in the table's order."""
        pairs = ((name, getattr(self, name)) for name in CONSTANT_TABLE)
        changes = {name: value for name, value in pairs if value != getattr(base, name)}
        for parameter in self.parameters:
            if self.arguments.get(parameter.name) != base.arguments.get(parameter.name):
                changes[parameter.name] = self.value_of(parameter)
        return changes

    def for_stages(self, *stages: Stage) -> Constants:
        """Return a copy in which every other stage has its defaults, for use as a cache key."""
        kept = (name for name in self._overrides if CONSTANT_TABLE[name].stage in stages)
        overrides = {name: self._overrides[name] for name in kept}
        if Stage.WALLS not in stages:
            return Constants(overrides)
        return Constants(overrides, self.generator, self.arguments)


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


def format_value(value: Value) -> str:
    """Return a value as a constants file writes it."""
    if isinstance(value, tuple):
        return ", ".join(map(str, value))
    if not isinstance(value, str):
        return str(value).lower().removesuffix(".0")
    if value and value == value.strip() and not COMMENT.search(value):
        return value
    return f"'{value}'" if '"' in value else f'"{value}"'
