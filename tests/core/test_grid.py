from hypothesis import given
from hypothesis import strategies as st

from delvewright.core.grid import UNREACHED, Mask, flood

ROWS = [
    "...#.",
    "...#.",
    "...##",
    "###..",
]
MASK = Mask(ROWS, ".")
FROM_THE_MIDDLE = [(1, 1), (1, 0), (2, 1), (1, 2), (0, 1), (2, 0), (0, 0), (2, 2), (0, 2)]


def test_both_floods_go_north_east_south_then_west():
    assert list(MASK.reachable_from((1, 1))) == FROM_THE_MIDDLE
    assert flood([(1, 1)], MASK.is_open) == FROM_THE_MIDDLE


def test_a_flood_may_start_on_a_closed_square():
    assert list(MASK.rings((3, 2)))[:2] == [[(3, 2)], [(2, 2), (3, 3)]]


def test_distance_is_from_the_nearest_start():
    distances = MASK.distances([(0, 0), (2, 2)])
    assert distances[MASK.index((2, 1))] == 1
    assert distances[MASK.index((2, 0))] == 2
    assert distances[MASK.index((4, 0))] == UNREACHED


def test_a_path_is_a_shortest_walk_with_both_its_ends():
    assert MASK.path((0, 2), (1, 0).__eq__) == [(0, 2), (0, 1), (0, 0), (1, 0)]
    assert MASK.path((0, 2), (0, 2).__eq__) == [(0, 2)]


def test_no_path_passes_between_two_corners():
    assert MASK.path((2, 2), (3, 3).__eq__) is None


def test_areas_are_the_parts_that_are_cut_off_from_each_other():
    assert [len(area) for area in MASK.areas()] == [9, 2, 2]


def test_closing_squares_leaves_the_original_open():
    assert not MASK.closed([(0, 0)]).is_open((0, 0))
    assert MASK.is_open((0, 0))


@given(st.lists(st.text(".#", min_size=7, max_size=7), min_size=1, max_size=7))
def test_counting_areas_agrees_with_flooding_them(rows):
    mask = Mask(rows, ".")
    assert mask.count_areas() == len(list(mask.areas()))
