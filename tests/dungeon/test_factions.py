"""Where factions come from, and which side each takes."""

import pytest

from delvewright.dungeon.bestiary import (
    Bestiary,
    Species,
    default_factions,
    faction_side,
    parse_bestiary,
)
from delvewright.dungeon.sheet.reader import parse_sheet

PACK = '[[floor]]\nmap = "#<..#"\n[[floor.pack]]\nmembers = ["Meat Beast"]\nat = [2, 0]\n'


def monsters_of(*factions):
    return "".join(f'[[monster]]\nname = "m{n}"\nfaction = "{f}"\n' for n, f in enumerate(factions))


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


@pytest.mark.parametrize(
    ("factions", "line"),
    [
        (("Gobins", "Goblins", "Goblins"), 3),
        (("Goblins", "Goblin"), 6),
        (("Goblins", "goblins", "Gob-lins"), 9),
    ],
)
def test_a_misspelt_faction_in_a_bestiary_warns_and_is_still_read(factions, line):
    bestiary, [warning] = parse_bestiary(monsters_of(*factions), None)
    assert (warning.line, warning.severity) == (line, "warning")
    assert warning.message.endswith("did you mean Goblins?")
    assert len(bestiary.factions) == 2


@pytest.mark.parametrize(
    "factions",
    [
        ("Clan A", "Clan B"),
        ("Team1", "Team2"),
        ("Legion I", "Legion II"),
        ("Rat", "Bat"),
        ("Rats", "Rats", "Bats", "Bats"),
    ],
)
def test_factions_that_are_alike_on_purpose_get_no_warning(factions):
    assert parse_bestiary(monsters_of(*factions), None)[1] == []


@pytest.mark.parametrize(
    "text",
    [
        monsters_of("Lnie"),
        'factions = ["Meat", "Lnie"]',
        PACK + 'faction = "Lnie"',
        PACK + 'role = "patrol"\nraids = "Lnie"',
    ],
)
def test_a_misspelt_faction_anywhere_in_a_sheet_warns(text):
    [warning] = parse_sheet(f"format = 1\n{text}").warnings
    assert warning.message.endswith("'Lnie' is taken as a faction of its own; did you mean Line?")


def test_a_sheet_that_lists_both_factions_means_both():
    text = f'format = 1\nfactions = ["Line", "Lime"]\n{monsters_of("Lime")}'
    assert parse_sheet(text).warnings == ()
