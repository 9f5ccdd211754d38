"""Checks of what a script passes in, where no type checker may have looked."""

import operator
from contextlib import suppress
from typing import Any

from delvewright.core.errors import InputError

SEED_RANGE = (-(2**63), 2**64 - 1)
"""Those that a sheet can hold."""


def quoted(value: object) -> str:
    """For a message. Python will not spell out an integer of thousands of digits."""
    try:
        return f"{value!r:.60}"
    except ValueError:
        return "a number of thousands of digits"


def argument_error(name: str, wanted: str, value: object) -> InputError:
    return InputError(f"{name} must be {wanted}, not {quoted(value)}")


def integer(name: str, value: Any) -> int:
    """NumPy's integers pass, and come back as Python's."""
    with suppress(TypeError):
        if not isinstance(value, bool):
            return operator.index(value)
    raise argument_error(name, "a whole number", value)


def whole(name: str, value: object, low: int, high: int) -> int:
    if not low <= (number := integer(name, value)) <= high:
        raise argument_error(name, f"a whole number from {low} to {high}", value)
    return number
