"""Checks what a script passes in, where no type checker may have looked."""

import operator
from contextlib import suppress
from typing import Any

from delvewright.core.errors import InputError

SEED_RANGE = (-(2**63), 2**64 - 1)
"""The seeds that a sheet can hold."""


def quoted(value: object) -> str:
    """Return the start of a value's repr, for a message."""
    try:
        return f"{value!r:.60}"
    except ValueError:  # Python will not spell out so long an integer.
        return "a number of thousands of digits"


def argument_error(name: str, wanted: str, value: object) -> InputError:
    return InputError(f"{name} must be {wanted}, not {quoted(value)}")


def integer(name: str, value: Any) -> int:
    """Return the value as Python's integer, even if it is NumPy's. Raises InputError."""
    with suppress(TypeError):
        if not isinstance(value, bool):
            return operator.index(value)
    raise argument_error(name, "a whole number", value)


def whole(name: str, value: object, low: int, high: int) -> int:
    """Return the value, which must be an integer in that range. Raises InputError."""
    number = integer(name, value)
    if not low <= number <= high:
        raise argument_error(name, f"a whole number from {low} to {high}", value)
    return number
