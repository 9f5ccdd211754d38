"""Where factions come from, and which side each takes."""

import pytest

from delvewright.dungeon.bestiary import Bestiary, Species, default_factions, faction_side


def test_a_bestiary_lists_its_factions_in_order_of_first_mention():
    factions = ("Moss", None, "Ash", "Moss")
    bestiary = Bestiary(Species(str(n), faction=faction) for n, faction in enumerate(factions))
    assert bestiary.factions == ("Moss", "Ash")
    assert default_factions() == ("Meat", "Line")


@pytest.mark.parametrize(
    "sides",
    [
        {"Line": 1},
        {"Line": 1, "Meat": 0},
        {"Moss": 1, "Meat": 0},
        {"Line": 1, "Moss": 0},
        {"Moss": 0, "Ash": 1},
    ],
)
def test_the_default_factions_keep_their_sides_and_others_take_what_is_left(sides):
    assert {name: faction_side(name, list(sides)) for name in sides} == sides


def test_only_a_default_faction_has_a_side_where_it_is_absent():
    assert [faction_side(name) for name in ("Meat", "Line", "Moss", None)] == [0, 1, None, None]
