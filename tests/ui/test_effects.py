"""Where the words of the map's effects are drawn."""

import pytest

from delvewright.ui.map.effects import clear_row
from delvewright.ui.map.tokens import bar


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


def test_only_an_unhurt_creature_has_a_full_bar():
    assert bar(1, 3) == ("━━━", "")
    assert bar(0.9, 3) == ("━━╸", "")
    assert bar(0.35, 3) == ("━", "┄┄")
