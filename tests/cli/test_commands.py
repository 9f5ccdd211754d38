import os
import re
import subprocess
import sys

import pytest

import delvewright as dw
from delvewright.cli import COMMANDS
from delvewright.core import shipped
from tests import samples

GATE = shipped.DUNGEONS / "toll_gate.toml"


def test_list_gives_each_vaults_place_and_size(as_json, cli, write):
    path = write("vault.txt", samples.ANGBAND)
    vault = {"name": "Small hoard", "dialect": "angband4", "line": 2, "width": 5, "height": 3}
    assert as_json("list", path) == {"vaults": [{"path": str(path), "variant": "angband", **vault}]}
    assert cli("list", path)[1].split() == ["Small", "hoard", "5x3", "angband4", f"{path}:2"]


def test_list_warns_of_a_broken_vault_and_prints_no_control_code(cli, write):
    status, out, err = cli("list", write("a.des", "NAME: a\x1b[2Jb\nMAP\nxx\n"))
    assert status == 0
    assert "\x1b" not in out
    assert "a.des:2: " in err


def test_generate_prints_the_floor_that_the_library_makes(as_json, cli):
    flags = "generate", "--seed", 4, "--size", "50x30", "--floor", 2, "--set", "joinDist=2"
    floor = dw.generate(4, (50, 30), {"joinDist": 2}, floor=2)
    described = as_json(*flags)
    assert cli(*flags)[1].splitlines() == list(floor.rows)
    assert described["rows"] == list(floor.rows)
    released = "seed floor width height rows factions rooms packs vaults aborted stats warnings"
    assert described.keys() >= set(released.split())
    assert described["rooms"][0].keys() >= {"id", "middle", "kinds", "exits", "depth", "faction"}
    pack_keys = {"id", "at", "room", "members", "role", "faction", "route", "facing"}
    assert described["packs"][0].keys() >= pack_keys


def test_a_setting_wins_over_the_constants_file(as_json, write):
    path = write("a.constants", "minCorrWidth = 4\njumperLife = 0")
    rows = as_json("generate", "--set", "minCorrWidth=1", "--constants", path)["rows"]
    assert tuple(rows) == dw.generate(constants={"minCorrWidth": 1, "jumperLife": 0}).rows


def test_generate_stamps_a_vault(as_json, write):
    (vault,) = as_json("generate", "--vault", write("nook.txt", samples.KHARNE))["vaults"]
    assert vault["name"] == "nook"
    assert vault["width"] == 5
    assert vault["height"] == 3
    assert len(vault["at"]) == 2


def test_simulate_gives_frames_routes_and_events(as_json):
    result = as_json("simulate", GATE, "--seconds", 35, "--every", 15)
    assert result["steps"] == 2100
    assert [frame["t"] for frame in result["frames"]] == [0, 15, 30]
    assert [route["pack"] for route in result["routes"]] == [2]
    assert {"state", "hit", "evade", "death"} <= {event["kind"] for event in result["events"]}
    assert set(result["frames"][0]["party"]) >= {"x", "y", "floor", "health", "xp"}
    fields = "id name faction role ally state target x y floor health poisoned facing why"
    assert " ".join(result["frames"][0]["monsters"][0]) == fields
    returns = (event for event in result["events"] if event.get("state") == "returning")
    assert next(returns)["why"]["constants"] == ["guardLeash"]


def test_the_dice_seed_changes_the_rolls_and_not_the_floor(as_json):
    frames = [
        as_json("simulate", shipped.TOUR, "--seconds", 0, "--dice-seed", n)["frames"]
        for n in (1, 2)
    ]
    first, second = (frame["monsters"] for (frame,) in frames)
    assert [(m["name"], m["x"]) for m in first] == [(m["name"], m["x"]) for m in second]
    assert [m["health"] for m in first] != [m["health"] for m in second]


def test_the_log_is_the_same_in_every_process():
    def log(hash_seed):
        command = [sys.executable, "-m", "delvewright", "simulate", shipped.TOUR, "--seconds", "15"]
        return subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": hash_seed})

    assert b"evades attack!" in log("1") == log("2")


@pytest.mark.parametrize(
    "command",
    [
        ["list"],
        ["show"],
        ["generate"],
        ["simulate"],
        ["generate", "--vault"],
        ["generate", "--constants"],
        [],
    ],
)
@pytest.mark.parametrize(
    "content", [None, bytes(range(256)) * 9, b"just some words\n", b"format = [\n"]
)
def test_a_missing_binary_or_broken_file_gets_a_message(cli, write, tmp_path, command, content):
    path = tmp_path / "odd.txt" if content is None else write("odd.txt", content)
    status, out, err = cli(*command, path)
    assert status == 2
    assert out == ""
    assert err.startswith(f"{path}:")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["generate", "--size", "big"], "--size big: expected a width and a height"),
        (["generate", "--size", "5x5"], "20x15 to 1000x1000"),
        (["generate", "--set", "joinDst=1"], "did you mean joinDist?"),
        (["generate", GATE, "--floor", 2], "has 1 floor"),
        (["simulate", GATE, "--seconds", "nan"], "--seconds: must be"),
        (["simulate", GATE, "--every", 0], "--every: must be above 0"),
        (["list", GATE], "is a sheet, where a vault file is needed"),
        (["generat"], "did you mean generate?"),
        (["absent.des"], "to start it, run delvewright new absent.des"),
        ([], "needs a terminal"),
    ],
)
def test_bad_usage_is_explained(cli, arguments, message):
    status, _, err = cli(*arguments)
    assert status == 2
    assert message in err


@pytest.mark.parametrize("name", COMMANDS)
def test_a_commands_help_shows_none_of_pythons_words(cli, name):
    status, out, _ = cli(name, "--help")
    assert status == 0
    assert out.startswith(f"Usage: delvewright {name} ")
    assert not re.search("[<>{}]|None|False", out)


def test_no_commands_summary_is_cut_short_at_80_columns(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    summaries = cli("--help")[1].partition("Commands:\n")[2].splitlines()
    assert [line.split()[0] for line in summaries] == list(COMMANDS)
    assert [line for line in summaries if line.endswith("...")] == []


def test_a_file_that_exists_is_not_taken_for_a_misspelt_command(cli, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("generat", "just some words")
    assert "did you mean" not in cli("generat")[2]
