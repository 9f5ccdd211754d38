"""Checks of what a script passes in, where no type checker may have looked."""

import operator
from typing import Any

from delvewright.core.problems import InputError, refusal

SEED_RANGE = (-(2**63), 2**64 - 1)


def quoted(value: object) -> str:
    """For a message. Python will not spell out an integer of thousands of digits."""
    try:
        return f"{value!r:.60}"
    except ValueError:
        return "a number of thousands of digits"


def wrong(name: str, wanted: str, value: object) -> InputError:
    return refusal(f"{name} must be {wanted}, not {quoted(value)}")


def whole(name: str, value: Any, low: int, high: int) -> int:
    """NumPy's integers pass, and come back as Python's."""
    try:
        if not isinstance(value, bool) and low <= (number := operator.index(value)) <= high:
            return number
    except TypeError:
        pass
    raise wrong(name, f"a whole number from {low} to {high}", value)
