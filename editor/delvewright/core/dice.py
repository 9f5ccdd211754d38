"""Rolls keyed dice: SplitMix64 streams, each named by who rolls and what for.

No stream is shared, so a small change of a constant makes a small change of the floor, and one
seed gives one result on every platform and version of Python.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from typing import TypeVar

T = TypeVar("T")

_MASK_64 = (1 << 64) - 1
_GAMMA = 0x9E3779B97F4A7C15


def _mix(state: int) -> int:
    z = (state + _GAMMA) & _MASK_64
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & _MASK_64
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _MASK_64
    return z ^ (z >> 31)


@lru_cache(maxsize=1024)
def _text_key(text: str) -> int:
    return key(*map(ord, text))


def key(*parts: int | str, stem: int = 0) -> int:
    """Return a 64-bit identity made of numbers and names, after any whose key is `stem`."""
    return reduce(branch, parts, stem)


def branch(stem: int, part: int | str) -> int:
    """Return `key(*parts, part)`, where `stem` is `key(*parts)`."""
    return _mix(stem ^ (_text_key(part) if isinstance(part, str) else part & _MASK_64))


def percent_roll(stem: int, purpose: str) -> int:
    """Return the first `below(100)` of `Dice(*parts, purpose)`, where `stem` is `key(*parts)`."""
    return (_mix(_mix(stem ^ _text_key(purpose))) * 100) >> 64


class Dice:
    """Rolls one stream of numbers. Its whole state is one integer."""

    __slots__ = ("state",)

    def __init__(self, *parts: int | str, stem: int = 0) -> None:
        """Name the stream. `stem` is the key of any parts that come before these."""
        self.state = key(*parts, stem=stem)

    def bits(self) -> int:
        result = _mix(self.state)
        self.state = (self.state + _GAMMA) & _MASK_64
        return result

    def below(self, limit: int) -> int:
        # Scaling, unlike a remainder, moves the result only a little when the limit does.
        return (self.bits() * limit) >> 64

    def between(self, low: int, high: int) -> int:
        """Roll a whole number, both ends included."""
        return low + self.below(high - low + 1)

    def chance(self, rate: float) -> bool:
        return self.bits() < rate * (1 << 64)

    def percent(self, percent: int) -> bool:
        return self.below(100) < percent

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def weighted(self, choices: Sequence[tuple[T, int]]) -> T:
        roll = self.below(sum(weight for _, weight in choices))
        for choice, weight in choices[:-1]:
            roll -= weight
            if roll < 0:
                return choice
        return choices[-1][0]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self.bits())
