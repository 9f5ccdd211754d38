"""A floor from afar looks the same, however much of it is asked for at once."""

import pytest

import delvewright as dw
from delvewright.ui.map.terrain import TerrainLayer
from delvewright.ui.map.zoom import Zoom


@pytest.mark.parametrize("shrink", [1, 2, 3])
def test_a_part_of_a_row_is_what_its_cells_are_one_by_one(shrink):
    before, floor = (dw.generate(size=(251, 31), constants={"minCorrWidth": n}) for n in (2, 3))
    layer = TerrainLayer(floor, before=before.rows)
    zoom = Zoom(0, shrink)
    width, height = zoom.extent(floor.width, floor.height)
    for row in range(height):
        one_by_one = [layer.cell(zoom, column, row) for column in range(width)]
        for start, end in ((0, width), (79, 81), (80, width - 1)):
            assert layer.cells(zoom, row, start, end) == one_by_one[start:end]


def test_open_squares_show_as_halves_of_cells_and_walls_as_none():
    floor = dw.generate(size=(90, 21))
    layer = TerrainLayer(floor)
    for row in range(10):
        signs = (sign for sign, _ in layer.cells(Zoom(0), row, 0, floor.width))
        for sign, upper, lower in zip(signs, *floor.rows[2 * row : 2 * row + 2], strict=True):
            if {upper, lower} <= {"#", "."} and "#" in (upper, lower):
                assert sign == {"##": " ", ".#": "▀", "#.": "▄"}[upper + lower]
