import math
from statistics import stdev

import pytest
from pytest import approx

from delvewright.analysis.statistics import mean_of, rate_of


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
