"""Rolls have the odds that their games give them."""

from collections import Counter

import pytest
from pytest import approx

from delvewright.vault.library import read_book
from delvewright.vault.rolling.batch import Batch
from delvewright.vault.tiles import T
from tests import samples
from tests.samples import crawl

SEEDS = range(1, 601)


def vault_of(text):
    return read_book(text.encode()).vaults[0]


def shares(text, look):
    vault = vault_of(text)
    counts = Counter(look(vault.roll(seed)) for seed in SEEDS)
    return {outcome: count / len(SEEDS) for outcome, count in counts.items()}


def about(expected):
    return approx(expected, abs=0.06)


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("SUBST: a = xx.", "a", {"x": 2 / 3, ".": 1 / 3}),
        ("SUBST: a = x:30 .", "a", {"x": 0.75, ".": 0.25}),
        ("SUBST: a = x.", "aa", dict.fromkeys(["xx", "x.", ".x", ".."], 0.25)),
        ("SUBST: ab : x.", "ab", {"xx": 0.5, "..": 0.5}),
        ("SUBST: ab = ba:", "c", {"c": 1}),
        ("SUBST: a = b, b = c", "ab", {"cc": 1}),
        ("SUBST: b = c\nSUBST: a = b", "ab", {"bc": 1}),
        ("SUBST: = = +, : : x", "=:", {"+x": 1}),
        ("SUBST: a = \\\n   x", "a", {"x": 1}),
        ("NSUBST: a = 1:x / *:.", "aaa", dict.fromkeys(["x..", ".x.", "..x"], 1 / 3)),
        ("NSUBST: a = x / .", "aa", {"x.": 0.5, ".x": 0.5}),
        ("NSUBST: ab = 1=x", "ab", {"xb": 0.5, "ax": 0.5}),
        ("NSUBST: a = 5:xw", "aa", {"xx": 0.5, "ww": 0.5}),
        ("NSUBST: a = 2=xw", "aa", dict.fromkeys(["xx", "xw", "wx", "ww"], 0.25)),
        ("SHUFFLE: abc", "abc", dict.fromkeys(["abc", "acb", "bac", "bca", "cab", "cba"], 1 / 6)),
        ("SHUFFLE: ab / cd", "abcd", {"abcd": 0.5, "cdab": 0.5}),
        ("SHUFFLE: aab", "a", {"a": 2 / 3, "b": 1 / 3}),
        ("CLEAR: a", "a.", {" .": 1}),
        (
            ": if true then\nSUBST: a = b\n: else\nSUBST: b = c\n: end\nSUBST: . = x",
            "a.",
            {"bx": 1},
        ),
    ],
)
def test_crawls_substitutions_have_the_games_odds(header, row, expected):
    assert shares(crawl(header, row), lambda roll: roll.rows[0]) == about(expected)


@pytest.mark.parametrize(
    ("header", "glyph", "field", "expected"),
    [
        ("KFEAT: a = w:30 deep_water / x", "a", "terrain", {T.DEEP_WATER: 0.75, T.WALL: 0.25}),
        ("KMONS: x = rat", "x", "terrain", {T.FLOOR: 1}),
        ("KFEAT: a = x\nKFEAT: a = W\nKMONS: a = eel", "a", "terrain", {T.SHALLOW_WATER: 1}),
        ("KMONS: a = rat weight:30 / nothing", "a", "monster", {"rat": 0.75, None: 0.25}),
        ("MONS: rat\nMONS: bat / eel, yak", "2", "monster", {"bat": 0.5, "eel": 0.5}),
        (
            "MONS: orc ; axe w:90 | club / rat",
            "1",
            "monster",
            {"orc ; axe w:90 | club": 0.5, "rat": 0.5},
        ),
        ("MONS: rat", "2", "monster", {"any": 1}),
        ("ITEM: axe, bow / nothing", "e", "items", {("bow",): 0.5, (): 0.5}),
        ("KITEM: a = axe, bow / net", "a", "items", {("axe", "bow"): 0.5, ("axe", "net"): 0.5}),
        ("KMONS: b = rat\nSUBST: a = b", "a", "monster", {"rat": 1}),
    ],
)
def test_crawls_definitions_have_the_games_odds(header, glyph, field, expected):
    outcomes = shares(crawl(header, glyph), lambda roll: getattr(roll.tiles[0][0], field))
    assert outcomes == about(expected)


def test_a_colon_rolls_once_for_all_the_keys():
    walkable = shares(crawl("KFEAT: ab : x / .", "aab"), lambda roll: int(roll.walkable.sum()))
    assert walkable == about({0: 0.5, 3: 0.5})


def test_a_template_rolls_one_door_and_all_its_optional_walls_together():
    outcomes = shares(samples.TEMPLATE, lambda roll: roll.rows[1][2:5] + roll.rows[2][1:6])
    doors = ("+.#", "#.+")
    walls = ("#+8##", "..8+.")
    assert outcomes == about({door + wall: 0.25 for door in doors for wall in walls})


def test_a_door_number_with_no_square_gives_no_door():
    text = samples.TEMPLATE.replace("doors:2", "doors:4")
    assert shares(text, lambda roll: "+" in roll.rows[1]) == about({True: 0.5, False: 0.5})


def test_angbands_chances_show_in_the_tiles():
    def item_and_trap(roll):
        tile = roll.tiles[0][0]
        return bool(tile.items), tile.trap

    things = shares(samples.angband("&"), item_and_trap)
    assert things == about({(True, False): 0.75, (False, True): 0.0625, (False, False): 0.1875})


def test_kharnes_star_is_treasure_or_a_trap_and_its_digits_are_monsters():
    assert shares("#*#\n", lambda roll: roll.rows[0]) == about({"#,#": 0.5, "#^#": 0.5})
    vault = vault_of("#3.9#\n")
    assert vault.roll(depth=15).monsters == (((1, 0), "any", 18), ((3, 0), "any", 20))


def test_frog_scrambles_glyphs_and_rolls_its_chances():
    outcomes = shares(samples.FROG, lambda roll: (roll.rows[1], len(roll.monsters)))
    assert outcomes == about({(row, n): 0.25 for row in ("%a.b%", "%b.a%") for n in (0, 1)})


def test_the_common_format_rolls_its_legend_and_its_steps():
    outcomes = shares(samples.COMMON, lambda roll: (roll.rows[2][1], len(roll.monsters)))
    assert outcomes == about({(",", 1): 0.375, (".", 1): 0.375, (",", 0): 0.125, (".", 0): 0.125})


def test_the_arrays_tell_feet_from_eyes():
    roll = vault_of(crawl("", ".+xmwG @")).roll()
    assert roll.walkable.tolist() == [[True, True, False, False, False, False, False, True]]
    assert roll.transparent.tolist() == [[True, False, False, True, True, True, False, True]]


@pytest.mark.parametrize(
    ("header", "skipped"),
    [
        ("MARKER: a = lua:fog()", ()),
        (": setup(_G)", ("Lua: unknown call setup",)),
        ("validate {{ return ok() }}", ("Lua: unknown call ok",)),
        ("SUBVAULT: a : cell", ("subvault cell: no library",)),
        ("SUBST: a", ("SUBST: a, which the game refuses",)),
    ],
)
def test_what_cannot_be_applied_is_named(header, skipped):
    roll = vault_of(crawl(header, "a")).roll()
    assert roll.skipped == skipped
    assert roll.exact == (not skipped)


def test_a_subvault_keeps_its_own_meanings_and_is_safe_from_later_steps():
    child = "NAME: c\nTAGS: cell\nKMONS: a = rat\nMAP\na.\nENDMAP\n"
    book = read_book((crawl("SUBVAULT: A : cell\nSUBST: aA = x", "Aa", "Aa") + child).encode())
    rolls = [book.vaults[0].roll(seed, book) for seed in range(20)]
    assert {roll.rows for roll in rolls} == {("ax", ".x"), (".x", "ax")}
    assert all(roll.exact for roll in rolls)
    assert all(roll.monsters[0].name == "rat" for roll in rolls)


def test_a_subvault_that_holds_itself_ends():
    book = read_book(crawl("TAGS: loop\nSUBVAULT: A : loop", "A").encode())
    assert "nested too deeply" in book.vaults[0].roll(1, book).skipped[0]


def test_a_seed_is_one_roll_alone_in_a_batch_and_on_every_machine():
    vault = vault_of(crawl("SHUFFLE: ab\nNSUBST: a = 2:x / *=.w\nSUBST: b = .lt", "aaaaabbbbb"))
    batch = Batch(vault.rows, vault.script, range(1, 30))
    together = ["".join(batch.alphabet[code] for code in codes) for codes in batch.codes]
    assert together == [vault.roll(seed).rows[0] for seed in range(1, 30)]
    assert together[:2] == ["lltt..w.xx", "xww.xltllt"]


def test_a_star_among_a_legends_choices_keeps_its_share():
    text = "format = 1\n[[vault]]\nname = 'a'\nmap = 'a'\nlegend = { a = '*.' }\n"
    assert shares(text, lambda roll: roll.rows[0]) == about({".": 0.5, ",": 0.25, "^": 0.25})
