"""Remembers where a monster has walked, so that it can find its way back (rule W4)."""

from collections.abc import Callable, Sequence

from delvewright.core.geometry import Square
from delvewright.core.grid import Mask
from delvewright.core.space import Point, centre, is_clear, smoothed_path, square_at


class Trail:
    """The squares that a monster crossed since it left `origin`, with its loops removed."""

    def __init__(self, origin: Point, size: int, squares: Sequence[Square] = ()) -> None:
        self._origin = origin
        self._size = size
        self._squares = dict.fromkeys(squares or [square_at(*origin, size)])

    def record(self, at: Point) -> None:
        square = square_at(at[0], at[1], self._size)
        self._squares[square] = None
        while next(reversed(self._squares)) != square:
            self._squares.popitem()

    def way_back(
        self, at: Point, ground: Mask, radius: float, goal_from: Callable[[Point], Point]
    ) -> list[Point]:
        """Retrace the trail until the goal is a straight walk away, at worst to the origin."""
        behind = (centre(square, self._size) for square in reversed(self._squares))
        points = []
        for point in (at, *behind, self._origin):
            points.append(point)
            if is_clear(ground, point, goal := goal_from(point), radius):
                points.append(goal)
                break
        return smoothed_path(ground, points, radius)[1:]
