"""The ways in which the game picks subvaults and places monsters."""

from collections import Counter

import pytest

import delvewright as dw
from delvewright.vault.library import read_book
from delvewright.vault.tiles import T
from tests import samples
from tests.games import hut


def rolls(text, count=20, **where):
    book = read_book(text.encode())
    return [book.vaults[0].roll(seed, book, **where) for seed in range(count)]


def piece(name, header, *rows):
    return "\n".join([f"NAME: {name}", "TAGS: piece unrand", header, "MAP", *rows, "ENDMAP", ""])


def test_a_subvault_of_the_holes_size_is_mirrored_to_fit_it():
    text = hut("SUBVAULT: A : piece", "AAA", "A..") + piece("ell", "TAGS: no_rotate", "  T", "TTT")
    assert {roll.rows for roll in rolls(text)} == {("TTT", "T..")}


@pytest.mark.parametrize(
    ("header", "rows"),
    [("", {"TB"}), ("TAGS: allow_dup", {"TT"}), ("TAGS: allow_dup uniq_well", {"TB"})],
)
def test_a_subvault_is_used_once_unless_it_allows_more(header, rows):
    text = hut("SUBVAULT: A : piece\nSUBVAULT: B : piece", "AB") + piece("one", header, "T")
    assert {(roll.rows[0], roll.exact) for roll in rolls(text)} == {
        (row, row == "TT") for row in rows
    }


@pytest.mark.parametrize(
    ("header", "glyphs"),
    [
        ("", "Tl"),
        ("CHANCE: 100%", "T"),
        ("CHANCE: 0", "l"),
        ("DEPTH: Zot", "l"),
        ("veto {{ return true }}", "l"),
        ("veto {{ return false }}", "Tl"),
    ],
)
def test_a_subvaults_chance_depth_and_veto_count(header, glyphs):
    text = hut("SUBVAULT: A : piece", "A") + piece("one", header, "T") + piece("other", "", "l")
    assert {roll.rows[0] for roll in rolls(text)} == set(glyphs)


def test_a_kfeat_may_name_a_slot_that_is_filled_later():
    (roll,) = rolls(hut("KFEAT: a = 1\nKFEAT: z = d\nMONS: yak\nITEM: rope", "az"), 1)
    assert [(tile.monster, tile.items) for tile in roll.tiles[0]] == [
        ("yak", ()),
        (None, ("rope",)),
    ]
    assert roll.rows == ("az",)


def test_a_features_weight_of_0_is_10_and_a_monsters_negative_weight_is_0():
    found = rolls(hut("KMONS: a = orc w:-2 / rat\nKFEAT: z = lava w:0 / floor", "az"))
    assert {roll.monsters[0].name for roll in found} == {"rat"}
    assert {roll.tiles[0][1].terrain for roll in found} == {T.LAVA, T.FLOOR}


def test_a_unique_is_placed_once_and_then_its_fallback(checkout):
    (roll,) = rolls(
        hut("KMONS: p = old hesper, moss rat\nMONS: old hesper", "pp1"), 1, game=checkout
    )
    assert [monster.name for monster in roll.monsters] == ["old hesper", "moss rat"]


def test_the_ground_changes_under_a_monster_that_cannot_live_there(checkout):
    header = (
        "MONS: reed eel, cinder newt\nKMONS: p = moss rat\nKMONS: q = marsh gull\nKFEAT: pq = w"
    )
    (roll,) = rolls(hut(header, "12pq"), 1, game=checkout)
    assert [tile.terrain for tile in roll.tiles[0]] == [T.DEEP_WATER, T.LAVA, T.FLOOR, T.DEEP_WATER]
    assert roll.exact


def test_a_band_stands_in_view_of_its_leader(checkout):
    found = rolls(hut("MONS: fen hound leader band", "..x..1......"), game=checkout)
    hounds = [[m.at[0] for m in roll.monsters if m.name == "fen hound"] for roll in found]
    assert set(map(len, hounds)) == {2, 3}
    assert {column for columns in hounds for column in columns} == {3, 4, 6, 7, 8}
    assert all(roll.exact for roll in found)


@pytest.mark.parametrize(
    ("header", "reason"),
    [
        ("TAGS: ruin", "ruin"),
        ("TAGS: ruin_d", "ruin"),
        ("MONS: orc band", "band of orc"),
        ("MONS: electric eel", "cannot live there"),
        ("KMONS: 1 = rat\nKFEAT: 1 = w", "cannot live there"),
        ("KMONS: 1 z = rat", "outside the map"),
    ],
)
def test_what_cannot_be_done_as_the_game_does_is_not_called_exact(header, reason):
    (roll,) = rolls(hut(header, " 1."), 1)
    assert any(reason in text for text in roll.skipped)


@pytest.mark.parametrize(
    ("test", "rows"),
    [
        ("glyphs_connected('{', 'G')", ["xxxxx", "x{.G?"]),
        ("has_exit_from_glyph('{')", [" xxx?", "x{.xx", "xxxxx"]),
    ],
)
def test_a_walk_arrives_once_it_is_beside_its_goal(test, rows):
    (roll,) = rolls(hut(f": subst({test} and '? = T' or '? = l')", *rows), 1)
    assert "T" in "".join(roll.rows)


def test_nil_clears_the_monsters_so_far():
    (roll,) = rolls(hut("MONS: rat\n: mons(nil)\nMONS: bat", "1"), 1)
    assert roll.monsters[0].name == "bat"


@pytest.mark.parametrize(
    ("test", "assumption"),
    [("you.god() == 'No God'", "new human character"), ("not dgn.persist.seen", "dgn.persist")],
)
def test_a_roll_names_what_it_assumes(test, assumption):
    (roll,) = rolls(hut(f": if {test} then subst('x = t') end", "x"), 1)
    assert (roll.rows, roll.exact) == (("t",), True)
    assert [assumption in text for text in roll.assumptions] == [True]


@pytest.mark.parametrize(("width", "turns"), [(70, True), (71, False)])
def test_a_map_wider_than_a_level_is_high_is_never_turned(width, turns):
    assert read_book(hut("", "." * width).encode()).vaults[0].facts.turns == turns


def test_a_templates_stairs_lead_either_way_and_its_guards_are_not_exact(write):
    vault = dw.open_vaults(write("rooms.txt", samples.TEMPLATE)).vaults[0]
    found = [vault.roll(seed) for seed in range(100)]
    assert Counter(roll.tiles[2][3].terrain for roll in found).keys() == {
        T.FLOOR,
        T.STAIRS_UP,
        T.STAIRS_DOWN,
    }
    assert not any(roll.exact for roll in found)


@pytest.mark.parametrize("header", ["MONS: 0 band", "MONS: rat\n: mons() item()"])
def test_what_changes_nothing_in_the_game_leaves_a_roll_exact(header):
    (roll,) = rolls(hut(header, ".1."), 1)
    assert roll.exact
    assert len(roll.monsters) == 1


def test_a_row_that_the_game_would_make_longer_is_not_called_exact():
    (roll,) = rolls(hut("", "\N{NO-BREAK SPACE}.."), 1)
    assert "not ASCII" in roll.skipped[0]
