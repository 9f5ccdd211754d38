"""A record of how a floor was built, kept only for someone who wants to watch."""

from typing import NamedTuple

from delvewright.core.geometry import Heading, Square


class Head(NamedTuple):
    """Where a builder stands."""

    at: Square
    forward: Heading
    generation: int
    is_jumper: bool


class Step(NamedTuple):
    told: str
    laid: tuple[tuple[Square, str], ...]
    heads: tuple[tuple[int, Head | None], ...]
    """The builders that were born or moved, by identity. None for one that died."""


class Journal:
    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.laid: list[tuple[Square, str]] = []
        self.heads: list[tuple[int, Head | None]] = []
        self.doings: list[str] = []

    def close_step(self, subject: str) -> None:
        *earlier, last = self.doings or [""]
        doings = f"{', '.join(earlier)} and {last}" if earlier else last
        told = f"{subject} {doings}".strip()
        self.steps.append(Step(f"{told}.", tuple(self.laid), tuple(self.heads)))
        self.laid, self.heads, self.doings = [], [], []
