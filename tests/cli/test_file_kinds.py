"""Each kind of file is known for what it is, and what `check` did not check is said."""

import json

import pytest

import delvewright as dw
from delvewright.analysis.check import find_flagged
from delvewright.core import shipped
from delvewright.vault.rolling.context import RollContext
from tests import samples

MONSTER = '[[monster]]\nname = "Ghoul"\nhealth = 9\n'
SOUND = "NAME: a\nMAP\nxxx\nx.@\nxxx\nENDMAP\n"
SOUND_WITH_NO_GAME = 'format = 1\n[[vault]]\nname = "a"\nmap = "..."\n'
FILES = {
    "a vault file": [
        ("a.des", samples.CRAWL),
        ("a.vault.toml", samples.COMMON),
        ("room.txt", "#####\n#...#\n##+##\n"),
    ],
    "a sheet": [("a.toml", "format = 1\n[[floor]]\nmap = '#...#'\n")],
    "a constants file": [("a.constants", "joinDist = 3\n"), ("a.toml", "joinDist = 3\n")],
    "a bestiary": [("a.toml", MONSTER), ("a.txt", MONSTER)],
}
USES = [
    ("a vault file", ("list",)),
    ("a vault file", ("show",)),
    ("a vault file", ("generate", "--vault")),
    ("a sheet", ("generate",)),
    ("a sheet", ("simulate",)),
    ("a sheet", ("sweep",)),
    ("a sheet", ("balance",)),
    ("a constants file", ("generate", "--constants")),
]


@pytest.mark.parametrize(("wanted", "command"), USES)
def test_a_file_of_another_kind_is_named_in_one_line(cli, write, wanted, command):
    for kind in FILES.keys() - {wanted}:
        for name, text in FILES[kind]:
            status, _, err = cli(*command, write(name, text))
            assert status == 2
            assert f"{name}: is {kind}, where {wanted} is needed" in err
            assert len(err.splitlines()) == 1


@pytest.mark.parametrize("kind", ["a vault file", "a sheet", "a constants file"])
def test_a_sheets_bestiary_of_another_kind_is_named(cli, write, kind):
    for name, text in FILES[kind]:
        write(name, text)
        sheet = write("sheet.toml", f"format = 1\nbestiary = '{name}'\n")
        assert f"{name}: is {kind}, where a bestiary is needed" in cli("generate", sheet)[2]


@pytest.mark.parametrize(
    "text", [MONSTER, f"format = 1\n{MONSTER}", 'monster = [{ name = "Ghoul" }]\n']
)
@pytest.mark.parametrize("in_folder", [False, True])
def test_a_bestiary_is_checked_as_one(cli, write, tmp_path, text, in_folder):
    path = write("beasts.toml", text)
    target = tmp_path if in_folder else path
    assert cli("check", target) == (0, "", "0 vaults in 1 file: 0 errors, 0 warnings\n")
    write("beasts.toml", text.replace('"Ghoul"', "7"))
    status, out, _ = cli("check", target)
    assert status == 1
    assert "monster 1: name must be text" in out


def test_a_bestiary_that_is_not_toml_is_an_error_in_its_folder(write, tmp_path):
    write("beasts.toml", MONSTER + "<<<<<<< HEAD\n")
    assert [(each.line, each.severity) for each in dw.check(tmp_path)] == [(4, "error")]


def test_a_sheet_of_monsters_alone_still_generates(cli):
    assert cli("generate", shipped.BESTIARY, "--size", "30x20")[0] == 0


def test_a_folder_with_nothing_to_check_is_no_success(cli, write, tmp_path):
    write("notes.txt", "Buy more torches.\n")
    status, _, err = cli("check", tmp_path)
    assert status == 2
    assert "holds nothing to check" in err
    with pytest.raises(dw.InputError, match="holds nothing to check"):
        dw.check(tmp_path)


def test_the_files_that_a_folders_check_skips_are_named(cli, write, tmp_path):
    write("a.vault.toml", SOUND_WITH_NO_GAME)
    sheet = write("half.toml", "name = 'Half'\n")
    status, _, err = cli("check", tmp_path)
    assert status == 0
    assert f"of no kind that is read: {sheet}" in err
    assert err.endswith("1 vault in 1 file: 0 errors, 0 warnings; 1 file skipped\n")
    assert [each.path for each in dw.check(tmp_path).unchecked] == [str(sheet)]


def test_a_named_file_is_not_skipped_for_being_in_a_named_folder_too(cli, write, tmp_path):
    write("a.des", SOUND)
    assert cli("check", write("notes.txt", "Buy more torches.\n"), tmp_path)[0] == 2


def test_json_names_a_file_that_could_not_be_checked(cli, write, tmp_path):
    status, out, _ = cli("check", tmp_path / "gone.des", "--json")
    assert status == 2
    (unchecked,) = json.loads(out)["unchecked"]
    assert (unchecked["path"], unchecked["reason"]) == (str(tmp_path / "gone.des"), "no such file")


def test_a_plain_grid_is_not_counted_as_checked(cli, write):
    status, _, err = cli("check", write("room.txt", "WWWWW\nW_g_W\nWWDWW\n"), "--dialect", "plain")
    assert status == 0
    assert err.endswith(
        "0 vaults in 0 files: 0 errors, 0 warnings; 1 vault in 1 file not checked\n"
    )


def test_another_games_files_in_a_folder_are_named(cli, write, tmp_path):
    write("castle.des", 'MAZE: "castle", random\nMAP\n...\nENDMAP\n')
    status, _, err = cli("check", tmp_path)
    assert status == 2
    assert "NetHack" in err
    write("a.des", SOUND)
    status, _, err = cli("check", tmp_path)
    assert status == 0
    assert "NetHack" in err


@pytest.mark.parametrize(
    ("lua", "flags", "count"),
    [("you.shoe_size()", (), 1), ("tags('a')", ("--no-lua",), 1), ("tags('a')", (), 0)],
)
def test_a_map_whose_lua_did_not_run_whole_is_counted(cli, write, checkout, lua, flags, count):
    path = write("a.des", SOUND.replace("MAP", f"DEPTH: D\n: {lua}\nMAP", 1))
    assert (
        cli("check", path, "--game", checkout, *flags)[2].count("1 vault checked only in part")
        == count
    )


def test_counting_unknown_calls_says_which_files_could_not_be_read(cli, write, tmp_path):
    write("a.des", SOUND)
    write("b.des", b"\0" * 99)
    assert "b.des: is binary" in cli("check", tmp_path, "--unknown-calls")[2]


def test_flagging_says_why_a_file_was_not_checked(tmp_path):
    [(_, _, [problem])] = find_flagged([tmp_path / "gone.des"], None, RollContext(()))
    assert str(problem) == f"{tmp_path / 'gone.des'}: no such file"


@pytest.mark.parametrize("name", ["a.vault.toml", "a.toml", "a.constants"])
def test_an_empty_file_is_not_called_by_another_kind(cli, write, name):
    status, _, err = cli("list", write(name, ""))
    assert status == 2
    assert "is needed" not in err


def test_a_monster_is_found_however_its_accent_was_typed(write):
    write("beasts.toml", MONSTER.replace("Ghoul", "Ba\u0308r"))
    pack = "[[floor.pack]]\nmembers = 'B\xe4r'\nat = [1, 0]\n"
    sheet = write(
        "a.toml", f"format = 1\nbestiary = 'beasts.toml'\n[[floor]]\nmap = '#..#'\n{pack}"
    )
    assert len(dw.open_dungeon(sheet).floors[0].packs) == 1
