import pytest

from delvewright.core import shapes
from delvewright.core.geometry import Rect
from delvewright.core.shapes import Symmetry


@pytest.mark.parametrize("width", range(1, 14))
@pytest.mark.parametrize("height", [1, 2, 5, 8])
def test_an_ellipse_fills_its_box_and_is_symmetric(width, height):
    filled = shapes.ellipse(Rect(0, 0, width, height))
    assert {column for column, _ in filled} == set(range(width))
    assert {row for _, row in filled} == set(range(height))
    assert filled == {(width - 1 - column, height - 1 - row) for column, row in filled}


def test_an_outline_has_no_diagonal_gap():
    filled = shapes.ellipse(Rect(0, 0, 11, 9))
    inside = filled - shapes.outline(filled)
    assert inside
    assert all(
        (column + across, row + down) in filled
        for column, row in inside
        for across in (-1, 1)
        for down in (-1, 1)
    )


@pytest.mark.parametrize(
    ("symmetry", "size", "twins"),
    [
        (Symmetry.NONE, (5, 5), []),
        (Symmetry.HORIZONTAL, (5, 5), [(3, 0)]),
        (Symmetry.VERTICAL, (5, 5), [(1, 4)]),
        (Symmetry.BOTH, (5, 5), [(3, 0), (1, 4), (3, 4)]),
        (Symmetry.TURNING, (5, 5), [(4, 1), (3, 4), (0, 3)]),
        (Symmetry.TURNING, (5, 3), [(3, 0), (3, 2), (1, 2)]),
        (Symmetry.TURNING, (5, 4), [(3, 3)]),
    ],
)
def test_each_symmetry_gives_a_square_its_twins(symmetry, size, twins):
    assert set(symmetry.images((1, 0), *size)) == {(1, 0), *twins}
