"""Tests the commands show, check and convert."""

import json
import re
from operator import itemgetter

import pytest

import delvewright as dw
from tests import samples
from tests.samples import crawl

ISLAND = crawl("", "@....", ".www.", ".w.w.", ".www.")
PACKED = """\
format = 1
[[vault]]
name = "a"
map = '''
#+#####
#..+..#
#######
'''
[[vault.pack]]
members = ["Serpent"]
role = "patrol"
route = [[2, 1]]
at = [1, 1]
"""


def test_show_prints_the_roll_that_the_library_makes(as_json, cli, write):
    path = write("a.des", crawl("SUBST: a = xw.\nMONS: rat\n: setup(_G)", "aaaaaaa1"))
    shown = as_json("show", path, "TEST", "--seed", 9)
    roll = dw.open_vaults(path).vaults[0].roll(9)
    assert shown == {
        "name": "test",
        "seed": 9,
        "exact": False,
        "skipped": ["Lua: unknown call setup"],
        "assumptions": [],
        "place": "D:1",
        "rows": list(roll.rows),
        "contents": [{"at": [7, 0], "monster": "rat"}],
    }
    assert cli("show", path, "test", "--seed", 9)[1].splitlines() == list(roll.rows)


def test_show_helps_with_a_wrong_or_shared_name(cli, write):
    path = write("v.txt", samples.ANGBAND + samples.ANGBAND.replace("$", "8"))
    assert "did you mean Small hoard?" in cli("show", path, "Smal hoard")[2]
    assert "lines 2, 10" in cli("show", path, "Small hoard")[2]
    assert "8" in cli("show", path, "Small hoard", "--line", 10)[1]


def test_check_prints_a_place_that_editors_can_jump_to(cli, write):
    path = write("a.des", ISLAND)
    assert re.fullmatch(
        rf"{re.escape(str(path))}:6:3: warning closet: closet at 2,2: .+\n", cli("check", path)[1]
    )


@pytest.mark.parametrize(
    ("text", "flags", "status"),
    [
        (ISLAND, [], 0),
        (ISLAND, ["--strict"], 1),
        (ISLAND, ["--strict", "--disable", "hole,closet"], 0),
        (ISLAND, ["--disable", "closets"], 2),
        (crawl("SUBST: a", "."), [], 1),
        ("just some words", [], 2),
        (bytes(99), [], 2),
    ],
)
def test_the_exit_status_of_check_says_how_bad_it_is(cli, write, text, flags, status):
    assert cli("check", write("a.txt", text), *flags)[0] == status


def test_one_unreadable_file_hides_no_finding_in_another(cli, write, tmp_path):
    status, out, err = cli("check", tmp_path / "gone.des", write("a.des", ISLAND), "--json")
    assert status == 2
    assert "gone.des: no such file" in err
    assert (
        " ".join(json.loads(out)["findings"][0])
        == "path vault line column rule severity message rate seed repair"
    )


def test_a_folder_is_checked_alike_on_one_core_and_two(cli, write, tmp_path):
    for number in range(3):
        write(f"{number}.des", ISLAND + f"# {'x' * 60_000}\n")
    write("pyproject.toml", "[project]\nname = 'x'\n")
    write("notes.txt", "Nothing here.")
    one, two = (cli("check", tmp_path, "--jobs", jobs)[:2] for jobs in (1, 2))
    assert one == two
    assert one[1].count("closet at") == 3


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("a.constants", "joinDist = 3\njoinDst = 4\n", [(2, "bad-constant", "error")]),
        ("a.toml", "format = 1\nsed = 4\n", [(2, "syntax", "warning")]),
        ("a.toml", PACKED.replace("[vault", "[floor").replace('name = "a"', ""), []),
        (
            "a.toml",
            PACKED.replace("[vault", "[floor")
            .replace('name = "a"', "")
            .replace("[[2, 1]]", "[[5, 1]]"),
            [(13, "route", "warning")],
        ),
        ("a.vault.toml", PACKED, []),
        ("a.vault.toml", PACKED.replace("[[2, 1]]", "[[5, 1]]"), [(13, "route", "warning")]),
        ("a.vault.toml", PACKED.replace("[1, 1]", "[0, 1]"), [(13, "pack", "error")]),
        ("a.vault.toml", PACKED.replace("Serpent", "Snake"), [(10, "pack", "error")]),
    ],
)
def test_constants_sheets_and_packs_are_checked(cli, write, name, text, found):
    findings = json.loads(cli("check", write(name, text), "--json")[1])["findings"]
    assert list(map(itemgetter("line", "rule", "severity"), findings)) == found


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: re.sub(r"D: *(.*?) *\n", r"D:\1\n", text),
        lambda text: re.sub(r" +", " ", text),
        lambda text: re.sub(r" +\n", "\n", text),
        lambda text: text.replace("D:  ", "D:\xa0\xa0").replace("&", "&amp;"),
    ],
)
def test_rows_damaged_on_the_web_are_reported_and_repaired_only_when_asked(cli, write, damage):
    damaged = damage(samples.NXD).replace("\n", "\r\n").encode()
    path = write("old.txt", damaged)
    assert "check --fix" in cli("check", path)[1]
    assert path.read_bytes() == damaged
    assert cli("check", path, "--fix", "--strict")[:2] == (0, "")
    assert path.read_bytes() == samples.NXD.replace("\n", "\r\n").encode()


def test_convert_there_and_back_by_suffix(as_json, write, tmp_path):
    path = write("old.txt", samples.NXD)
    assert as_json("convert", path, tmp_path / "a.vault.toml") == {"converted": 1, "losses": []}
    as_json("convert", tmp_path / "a.vault.toml", tmp_path / "back.txt")
    assert (tmp_path / "back.txt").read_text() == samples.NXD


def test_a_map_taken_out_of_its_file_keeps_its_default_depth(as_json, write, tmp_path):
    path = write("a.des", f"{ISLAND}default-depth: Lair\n{ISLAND.replace('test', 'two')}")
    as_json("convert", path, tmp_path / "b.des", "--name", "two")
    assert (tmp_path / "b.des").read_text().startswith("default-depth: Lair\nNAME: two")


def test_several_kharne_grids_need_a_folder(cli, write, tmp_path):
    path = write("a.des", samples.CRAWL)
    assert "--name" in cli("convert", path, tmp_path / "one.txt", "--to", "kharne")[2]
    status, out, _ = cli("convert", path, tmp_path, "--to", "kharne")
    assert status == 0
    assert "lua_only: left out" in out
    assert sorted(file.name for file in tmp_path.glob("*.txt")) == [
        "bold_brackets.txt",
        "plain_cell.txt",
    ]


@pytest.mark.parametrize(
    ("out", "flags", "message"),
    [
        ("a.des", [], "is the file being converted"),
        ("b.txt", [], "say which with --to"),
        ("b.txt", ["--to", "kharne-db"], "read only"),
        ("b.txt", ["--to", "angband"], "did you mean angband4?"),
        ("b.toml", ["--name", "nobody"], "no vault called 'nobody'"),
    ],
)
def test_convert_refuses_and_writes_nothing(cli, write, tmp_path, out, flags, message):
    path = write("a.des", samples.CRAWL)
    status, _, err = cli("convert", path, tmp_path / out, *flags)
    assert status == 2
    assert message in err
    assert list(tmp_path.iterdir()) == [path]
