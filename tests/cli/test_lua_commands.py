"""Tests the flags for Crawl's Lua."""

import json

import pytest

from tests.samples import crawl

BY_LEVEL = crawl(
    "DEPTH: D:2\n: subst(you.in_branch('Lair') and you.depth() == 3 and 'a = x' or 'a = .')",
    *("xxxxx", "x.a..", "xxxxx"),
)
HELPER = "{{ function wall(e) e.subst('a = x') end }}\n"
USER = crawl(": wall(_G)", "xxxxx", "x.a..", "xxxxx")


def test_show_and_check_take_the_level(as_json, write):
    path = write("a.des", BY_LEVEL)
    lair = ("--branch", "Lair", "--depth", 3)
    shown = [as_json("show", path, *flags) for flags in ((), lair)]
    assert [(roll["place"], roll["rows"][1], roll["exact"]) for roll in shown] == [
        ("D:2", "x....", True),
        ("Lair:3", "x.x..", True),
    ]
    assert [len(as_json("check", path, *flags)["findings"]) for flags in ((), lair)] == [0, 1]


@pytest.mark.parametrize("command", ["show", "check", "open"])
def test_a_wrong_branch_is_refused(cli, write, command):
    status, _, err = cli(command, write("a.des", BY_LEVEL), "--branch", "Liar")
    assert status == 2
    assert err == "--branch: no branch is called 'Liar'; did you mean Lair?\n"


def test_helpers_come_from_the_folder_or_the_library(as_json, write, tmp_path):
    helper = write("des/helper.des", HELPER)
    user = write("des/user.des", USER)
    ways = [(user,), (user, "--library", helper), (tmp_path / "des",)]
    assert [as_json("show", *way)["exact"] for way in ways] == [False, True, True]
    assert [len(as_json("check", *way)["findings"]) for way in ways] == [0, 1, 1]


def test_no_lua_holds_for_one_command_and_its_workers(as_json, write):
    padding = "# Enough to be worth a pool.\n" * 4000
    paths = [
        write(f"{name}.des", padding + HELPER + USER.replace("NAME: ", f"NAME: {name}"))
        for name in "ab"
    ]
    for flags, runs in ((["--no-lua"], False), ([], True)):
        assert as_json("show", paths[0], *flags)["exact"] is runs
        assert len(as_json("check", *paths, "--jobs", 2, *flags)["findings"]) == 2 * runs


def test_the_environment_turns_lua_off_too(as_json, write, monkeypatch):
    path = write("a.des", HELPER + USER)
    monkeypatch.setenv("DELVEWRIGHT_NO_LUA", "1")
    assert as_json("show", path)["exact"] is False
    assert as_json("check", path)["findings"] == []


def test_convert_freezes_what_lua_made_and_says_so(cli, write, tmp_path):
    path = write("a.des", crawl(": map('x' .. you.depth() .. 'x')", "."))
    out = tmp_path / "a.grid"
    assert "its Lua is frozen at the roll of seed 1, on D:1" in cli("convert", path, out)[1]
    assert len(out.read_text().split()) == 2
    assert "not applied: Lua is turned off" in cli("convert", path, out, "--no-lua")[1]


def test_check_lists_the_unknown_calls_by_how_many_maps_use_them(cli, write):
    codes = ("rare() usual() usual()", "usual()", "tags('known')")
    path = write("a.des", "".join(crawl(f": {code}", ".") for code in codes))
    status, out, err = cli("check", path, "--unknown-calls")
    assert status == 0
    assert out == "    2  usual\n    1  rare\n"
    assert err == "2 unknown names; exact: 1 of 3 drawn maps, or 33.3%\n"
    assert json.loads(cli("check", path, "--unknown-calls", "--json")[1]) == {
        "unknownCalls": [{"name": "usual", "maps": 2}, {"name": "rare", "maps": 1}],
        "drawn": 3,
        "exact": 1,
        "assuming": 0,
    }
