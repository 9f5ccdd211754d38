"""Says what the search for a way or a free spot needs to know of a creature."""

from typing import Protocol

from delvewright.core.grid import Mask
from delvewright.core.space import Point


class Body(Protocol):
    at: Point
    radius: float
    size: int
    stride: float
    is_simple: bool

    @property
    def ground(self) -> Mask:
        """The squares that it can move over."""
