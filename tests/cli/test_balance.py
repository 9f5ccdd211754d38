import csv
from collections import Counter
from unittest.mock import Mock

import pytest
from pytest import approx

from delvewright.analysis.runners import processes
from delvewright.core import shipped
from delvewright.dungeon import build

DUEL = """\
format = 1
[[monster]]
name = "=Imp"
health = 6
[[floor]]
map = '#.....#'
[[floor.pack]]
members = ["=Imp"]
at = [2, 0]
faction = "Meat"
[[floor.pack]]
members = ["=Imp"]
at = [4, 0]
faction = "@Moss"
"""


@pytest.fixture
def duel(write):
    return write("duel.toml", DUEL)


def test_balance_counts_what_simulate_shows_for_each_dice_seed(as_json, duel):
    [group] = as_json("balance", duel, "--runs", 12)["groups"]
    outcomes = {}
    damage = 0
    for seed in range(1, 13):
        played = as_json("simulate", duel, "--dice-seed", seed, "--seconds", 120)
        monsters = played["frames"][-1]["monsters"]
        left = [monster["faction"] for monster in monsters if monster["health"]]
        outcomes[seed] = left[0] if len(left) == 1 else None
        damage += sum(
            event.get("damage", 0) for event in played["events"] if event["actor"] == "1.1"
        )
    counts = Counter(outcomes.values())
    assert group["runs"] == 12
    assert group["draws"] == counts[None]
    for name, side in group["factions"].items():
        assert side["wins"] == counts[name]
        assert outcomes[side["exampleSeed"]] == name
        assert side["rate"] == counts[name] / 12
        assert side["low"] < side["rate"] < side["high"]
        assert side["survivors"]["mean"] == 1
    meat = next(kind for kind in group["monsters"] if kind["faction"] == "Meat")
    assert meat["damage"]["mean"] == approx(damage / 12)
    assert group["fightSeconds"]["mean"] > 1


def test_a_varied_constant_that_stops_the_feud_makes_draws(as_json, duel):
    flags = ("--runs", 5, "--seconds", 30, "--vary", "feudSight=2,14")
    groups = as_json("balance", duel, *flags)["groups"]
    assert [group["set"] for group in groups] == [{"feudSight": 2}, {"feudSight": 14}]
    assert groups[0]["draws"] == 5
    assert groups[0]["fightSeconds"] is None
    assert groups[1]["draws"] < 5
    assert groups[0]["factions"]["Meat"]["exampleSeed"] is None


def test_the_result_is_the_same_for_any_jobs(as_json, monkeypatch):
    monkeypatch.setattr(processes, "_WORTH_A_POOL", 0)
    arguments = "balance", shipped.DUNGEONS / "feud.toml", "--runs", 6, "--jobs"
    assert as_json(*arguments, 1) == as_json(*arguments, 2)


def test_csv_holds_no_formula_and_text_gives_the_rates(cli, duel):
    rows = csv.DictReader(cli("balance", duel, "--runs", 4, "--csv")[1].splitlines())
    assert [row["faction"] for row in rows] == ["Meat", "'@Moss"]
    assert "% (" in cli("balance", duel, "--runs", 4)[1]


def test_a_sheet_with_one_side_is_refused(cli):
    status, _, err = cli("balance", shipped.DUNGEONS / "guard.toml")
    assert status == 2
    assert "guard.toml: has no feud to balance" in err


def test_simulate_saves_a_scene_that_plays_on_from_its_clock(as_json, tmp_path):
    sheet = shipped.DUNGEONS / "feud.toml"
    out = tmp_path / "scene.toml"
    [last] = as_json("simulate", sheet, "--seconds", 18, "--save", out)["frames"]
    again = as_json("simulate", out, "--seconds", 2, "--every", 2, "--save", out)
    assert [frame["t"] for frame in again["frames"]] == [18, 20]
    assert again["steps"] == 120
    for old, new in zip(last["monsters"], again["frames"][0]["monsters"], strict=True):
        for key in ("x", "y", "health"):
            assert old[key] == new[key]


def test_the_floors_are_built_once_for_the_warnings_and_the_runs(cli, write, monkeypatch):
    read_drawn = Mock(wraps=build.read_drawn)
    monkeypatch.setattr(build, "read_drawn", read_drawn)
    status, _, _ = cli("balance", write("duel.toml", DUEL), "--runs", 2, "--jobs", 1)
    assert status == 0
    assert read_drawn.call_count == 1


def test_no_interval_of_a_balance_goes_below_zero(as_json):
    [group] = as_json("balance", shipped.DUNGEONS / "feud.toml", "--runs", 2)["groups"]
    assert min(kind["damage"]["low"] for kind in group["monsters"]) == 0


def test_a_win_with_nobody_to_fight_is_said_to_be_one(cli, write):
    sheet = write("a.toml", "format = 1\nseed = 3\n")
    status, _, err = cli(
        "balance", sheet, "--runs", 1, "--seconds", 1, "--vary", "twoFactionRate=1,0"
    )
    assert status == 0
    assert "with twoFactionRate=0: there are not two factions" in err
    assert "twoFactionRate=1" not in err
