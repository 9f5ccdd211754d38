"""Conversion between dialects, by meaning and through the common format."""

import re

import pytest
from pytest import approx

import delvewright as dw
from delvewright.vault.dialects.angband.nxd import GAMES
from delvewright.vault.library import read_book
from delvewright.vault.lint.linter import check_book
from tests import samples
from tests.conversions import assert_survives_common, converted
from tests.samples import angband, crawl

TARGETS = [
    "crawl",
    "crawl:0.4",
    "angband4",
    "frog",
    "kharne",
    "plain",
    "common",
    *(f"nxd:{game}" for game in GAMES),
]
SOURCES = {
    **samples.ALL,
    "cells.des": crawl("SUBST: a = x.\nMONS: rat", " ccccc", "cc1aw{c", "cccc+cc"),
}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("name", SOURCES)
def test_any_dialect_converts_to_any_other_and_the_game_would_load_it(name, target):
    source = read_book(SOURCES[name].encode())
    book, _ = converted(source, target)
    assert [finding for finding in check_book(book, 20) if finding.severity == "error"] == []
    assert read_book(book.to_bytes()).dialect == book.dialect
    before = source.vaults[0].roll().walkable
    after = book.vaults[0].roll().walkable
    # Crawl gains an exit, and rolls for itself.
    assert (before != after).sum() <= (2 if book.dialect == "crawl" else 0)


@pytest.mark.parametrize(
    ("text", "target", "row"),
    [
        (angband("%@`*&0,%"), "nxd:oangband", "%X@*&8,%"),
        (angband("%@2689%"), "nxd:angband-3.0.6", "%X&@89%"),
        ("N:1:a\nX:7:5:1:6\nD:%X*&@%\n", "angband4", "%@&26%"),
        ("N:1:a\nX:6:1:1\nD:$%+s7$\n", "angband4", "%*++#%"),
        (angband("%@+60$%"), "kharne", "%#+99,%"),
        (crawl("", "xXW}T90%"), "kharne", "%#...50,"),
        (crawl("", "xt.Wwlm"), "nxd:hengband", "%:.~=w$"),
        ("#%+^,5\n", "crawl", "Xx+^%9"),
        ("#%+^,*5\n", "common", "#%+^,*5"),
    ],
)
def test_glyphs_go_by_meaning(text, target, row):
    assert converted(text, target)[0].vaults[0].rows == (row,)


def test_each_loss_is_listed_with_its_squares():
    text = crawl("TAGS: wet\nCOLOUR: . = red\nSUBST: a = .x\n: setup(_G)", "ww.aa")
    assert converted(text, "kharne")[1] == [
        "the randomness of 2 squares is frozen at the roll of seed 1",
        "not applied: Lua: unknown call setup",
        "2 squares of deep water became diggable wall (%)",
        "dropped from the header, wholly or in part: COLOUR",
        "not carried over: tags",
    ]


def test_what_both_dialects_can_say_is_no_loss():
    assert converted("#%+\n^,.\n", "crawl")[1] == []


def test_crawl_gets_an_exit_and_angband_an_outer_wall():
    assert "".join(converted(samples.ANGBAND, "crawl")[0].vaults[0].rows).count("@") == 1
    assert converted(samples.KHARNE, "angband4")[0].vaults[0].rows == (
        "@%@@@",
        "+.23@",
        "@%@@@",
    )


def test_odds_reach_crawl_as_substitutions():
    vault = converted(samples.COMMON, "crawl")[0].vaults[0]
    rolls = [vault.roll(seed) for seed in range(400)]
    assert {"".join(roll.rows).count("%") for roll in rolls} == {1}
    assert sum(len(roll.monsters) for roll in rolls) / 400 == approx(0.75, abs=0.07)


def test_depth_weight_and_turning_carry_over():
    text = crawl("DEPTH: D:4-9\nWEIGHT: 5\nTAGS: no_rotate", "x.x")
    facts = converted(text, "frog")[0].vaults[0].facts
    assert facts.shallowest == 4
    assert facts.deepest == 9
    assert facts.weight == 5
    assert not facts.turns


@pytest.mark.parametrize("name", sorted(samples.ALL.keys() - {"well.vault.toml"}))
def test_a_vault_comes_back_whole_from_the_common_format(name):
    assert_survives_common(read_book(samples.ALL[name].encode()))


def test_quotes_backslashes_and_control_codes_survive_the_common_format():
    assert_survives_common(
        read_book(crawl("# \x1b\x7f \"'\\", "'''\"\\", "[[vault]]", "\0.").encode())
    )


def test_a_map_edited_in_the_common_format_goes_back_under_its_own_header():
    common = converted(samples.NXD, "common")[0].to_bytes().decode()
    row = read_book(common.encode()).vaults[0].rows[2]
    back, losses = converted(common.replace(f"{row}\n", f"{row}\n{row}\n"), "nxd")
    assert back.vaults[0].text[:2] == ("N:1:Round hoard", "X:7:5:6:7")
    assert back.vaults[0].height == 6
    assert losses == []


def test_a_header_that_no_longer_fits_is_not_used_and_that_is_said():
    common = converted(crawl("KMONS: a = rat", "a."), "common")[0].to_bytes().decode()
    back, losses = converted(common.replace('monster = "rat"', 'terrain = "lava"'), "crawl")
    assert back.vaults[0].rows == ("l.",)
    assert "header is not used" in losses[0]


def test_a_later_format_is_refused():
    with pytest.raises(dw.InputError, match="is in format 2"):
        read_book(samples.COMMON.replace("format = 1", "format = 2").encode())


def test_names_reach_crawl_from_the_common_format():
    legend = "a = { monster = 'ogre', terrain = 'shallow water' }\n"
    legend += "b = { terrain = 'feature', feature = 'altar_trog' }\n"
    text = f"format = 1\n[[vault]]\nname = 'v'\nmap = 'ab'\n[vault.legend]\n{legend}"
    first, second = converted(text, "crawl")[0].vaults[0].roll().tiles[0]
    assert first.monster == "ogre"
    assert first.terrain == "shallow water"
    assert second.feature == "altar_trog"


def test_a_room_that_only_digging_reached_and_a_depth_too_great_are_losses():
    text = angband("%%%%%%", "%.##.%", "%%%%%%", header="type:Lesser vault\nmin-depth:60")
    book, losses = converted(text, "crawl")
    assert book.vaults[0].facts.shallowest is None
    assert "least depth" in losses[-2]
    assert "sealed off" in losses[-1]


def test_a_new_name_goes_back_under_the_old_header():
    common = converted(crawl("KMONS: a = rat", "a."), "common")[0].to_bytes().decode()
    back, losses = converted(common.replace('name = "test"', 'name = "mine"'), "crawl")
    assert back.vaults[0].text[:2] == ("NAME: mine", "KMONS: a = rat")
    assert losses == []


def test_a_vault_that_is_picked_out_takes_its_own_comment_and_default(write, tmp_path):
    maps = (f"# About {name}.\nNAME: {name}\nMAP\n.\nENDMAP\n\n" for name in "abc")
    first, second, third = maps
    path = write("a.des", f"# Three maps.\n\n{first}default-depth: D:3\n\n{second}{third}")
    dw.convert(path, tmp_path / "b.des", names=["b"])
    assert (tmp_path / "b.des").read_text() == f"# Three maps.\n\ndefault-depth: D:3\n{second}"


def test_a_vault_picked_for_the_common_format_takes_its_own_comment(write):
    record = "# About {0}\nNAME: {0}\nMAP\n...\nENDMAP\n\n"
    source = write("two.des", "".join(map(record.format, ("alpha", "beta", "gamma"))))
    out = source.with_name("beta.vault.toml")
    dw.convert(source, out, names="beta")
    assert re.findall(r"About \w+", out.read_text()) == ["About beta"]
