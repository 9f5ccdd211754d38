"""Says what the search for a way, a free spot or a neighbour needs to know of a creature."""

from typing import Protocol

from delvewright.core.grid import Mask
from delvewright.core.space import Point


class Body(Protocol):
    at: Point
    radius: float
    size: int
    health: int
    stride: float
    is_simple: bool

    @property
    def ground(self) -> Mask:
        """The squares that it can move over."""
