"""Where the words of the map's effects are drawn."""

import pytest

from delvewright.ui.map.effects import clear_row


@pytest.mark.parametrize(
    ("tokens", "row"),
    [
        ([(8, 5), (15, 5), (12, 6)], 5),
        ([(9, 5)], 4),
        ([(14, 5), (12, 4)], 3),
        ([(12, row) for row in range(6)], 5),
    ],
)
def test_a_cry_rises_past_creatures_but_stays_near_its_owner(tokens, row):
    assert clear_row(tokens, 10, 5, len("feud!")) == row
