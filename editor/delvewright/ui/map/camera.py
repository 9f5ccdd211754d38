"""Aims a view at squares of a floor. The floor pane and the clips share it."""

from collections.abc import Sequence

from delvewright.core.geometry import Rect, Square
from delvewright.core.shapes import between
from delvewright.ui.map.zoom import Position, Zoom


def top_left(zoom: Zoom, middle: Square, size: tuple[int, int]) -> Position:
    """Return the cell at the corner of a view that has a square in its middle."""
    column, row = zoom.cell_of(middle)
    return (column - size[0] // 2) // 2 * 2, row - size[1] // 2  # A square is two cells wide.


def new_middle(zoom: Zoom, view: Rect, squares: Sequence[Square]) -> Square | None:
    """Return where to aim so that some squares show, the first above all. None if they do.

    It moves only when they near an edge: a camera that drifts is hard to watch.
    """
    across = view.width // 8
    down = view.height // 6
    inner = Rect(
        view.left + across, view.top + down, view.width - 2 * across, view.height - 2 * down
    )
    wanted = list(squares)
    while True:
        columns, rows = zip(*wanted, strict=True)
        box = between((min(columns), min(rows)), (max(columns), max(rows)))
        width, height = zoom.extent(box.width, box.height)
        if len(wanted) == 1 or (width <= inner.width and height <= inner.height):
            break
        wanted.pop()
    return None if all(inner.holds(zoom.cell_of(square)) for square in wanted) else box.middle
