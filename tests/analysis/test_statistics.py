import math
from statistics import stdev

import pytest
from pytest import approx

from delvewright.analysis.statistics import change_of, mean_of, rate_of


@pytest.mark.parametrize(
    ("count", "t"), [(2, 12.706), (3, 4.303), (4, 3.182), (11, 2.228), (201, 1.972)]
)
def test_a_mean_is_bounded_as_the_tables_of_t_say(count, t):
    mean, low, high = mean_of(range(count))
    assert high - mean == approx(mean - low)
    assert high - mean == approx(t * stdev(range(count)) / math.sqrt(count), 2e-3)


def test_a_rate_is_bounded_by_wilsons_score():
    assert rate_of(355, 500) == approx((0.71, 0.6687, 0.7481), abs=1e-4)
    assert rate_of(0, 10) == approx((0, 0, 0.2775), abs=1e-4)


@pytest.mark.parametrize(("count", "t"), [(2, 636.62), (4, 12.924), (11, 4.587), (121, 3.373)])
def test_a_change_among_fifty_is_bounded_as_the_tables_say_for_one_in_a_thousand(count, t):
    mean, _, high = change_of(range(count), 50)
    assert high - mean == approx(t * stdev(range(count)) / math.sqrt(count), 1e-3)


@pytest.mark.parametrize(("count", "is_real"), [(2, False), (3, False), (8, True)])
def test_counts_that_all_move_by_one_are_no_proof_on_a_few_seeds(count, is_real):
    assert (change_of([1] * count, 18).low > 0) is is_real


@pytest.mark.parametrize(
    ("wins", "text"), [(0, "0% "), (1, "<1% "), (499, ">99% "), (500, "100% ")]
)
def test_only_a_certainty_is_written_as_one(wins, text):
    assert rate_of(wins, 500).format_rate().startswith(text)
