import csv
import random
from statistics import mean

import pytest
from pytest import approx

import delvewright as dw
from delvewright.analysis import sweep
from delvewright.analysis.runners import processes
from delvewright.core import shipped
from delvewright.dungeon.measures import STATS

SMALL = ("sweep", "--size", "50x36")


def test_sweep_sums_up_the_floors_that_generate_makes(as_json):
    [group] = as_json(*SMALL, "--seeds", "3-9,20", "--set", "roomProb=50")["groups"]
    seeds = [*range(3, 10), 20]
    rooms = {seed: len(dw.generate(seed, (50, 36), {"roomProb": 50}).rooms) for seed in seeds}
    stat = group["stats"]["rooms"]
    assert group["set"] == {}
    assert group["floors"] == 8
    assert stat["mean"] == approx(mean(rooms.values()))
    assert stat["min"] == min(rooms.values())
    assert stat["max"] == max(rooms.values())
    assert rooms[stat["minSeed"]] == stat["min"]
    assert rooms[stat["maxSeed"]] == stat["max"]
    assert stat["low"] < stat["mean"] < stat["high"]


def test_two_constants_make_every_pairing_and_a_real_change_shows(as_json):
    varied = ("--vary", "roomprob=0,100", "--vary", "maxAge=[9,4], 5")
    groups = as_json(*SMALL, "--seeds", "1-6", *varied)["groups"]
    assert [list(group["set"].values()) for group in groups] == [
        [0, [9, 4]],
        [0, [5]],
        [100, [9, 4]],
        [100, [5]],
    ]
    assert groups[1]["stats"]["rooms"]["change"] == {"mean": 0, "low": 0, "high": 0}
    assert groups[2]["stats"]["rooms"]["change"]["low"] > 0


def test_the_result_is_the_same_for_any_jobs(as_json, monkeypatch):
    monkeypatch.setattr(processes, "_WORTH_A_POOL", 0)
    arguments = (*SMALL, "--seeds", "1-9", "--vary", "joinDist=0,20", "--jobs")
    assert as_json(*arguments, 1) == as_json(*arguments, 3)


def test_csv_and_text_give_the_figures_of_json(cli, as_json):
    arguments = (*SMALL, "--seeds", "1-4", "--vary", "attackerAdvantage=-1,2")
    path = as_json(*arguments)["groups"][0]["stats"]["pathLength"]
    rows = list(csv.DictReader(cli(*arguments, "--csv")[1].splitlines()))
    row = next(row for row in rows if row["stat"] == "pathLength")
    assert row["attackerAdvantage"] == "-1"
    assert float(row["high"]) == path["high"]
    assert f"{path['low']:.1f} to {path['high']:.1f}" in cli(*arguments)[1]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--seeds 9-1", "--seeds 9-1: 9-1 runs backward"),
        ("--seeds many", "such as 1-200"),
        ("--seeds 1-99999999999", "over the limit"),
        ("--vary joinDst=1,2", "did you mean joinDist?"),
        ("--vary joinDist=1,200", "--vary joinDist=1,200: joinDist must be 0 to 100"),
        ("--vary joinDist=", "needs a value"),
        ("--vary joinDist=1 --vary joinDist=2", "varied twice"),
        ("--csv --json", "choose one"),
        ("--size 5000x9", "20x15 to 1000x1000"),
    ],
)
def test_bad_flags_are_refused_by_name(cli, arguments, cause):
    status, out, err = cli("sweep", *arguments.split())
    assert status == 2
    assert out == ""
    assert cause in err


def test_a_floor_that_fails_names_its_seed(cli, write):
    sheet = write("a.toml", "format = 1\n[[floor]]\n[[floor.room]]\nat = [0, 0]\nkind = 'lair'")
    status, _, err = cli("sweep", sheet, "--seeds", "5-6")
    assert status == 2
    assert "a.toml:4" in err
    assert "on seed 5" in err


@pytest.mark.parametrize("groups", [2, 5])
def test_a_setting_that_only_stirs_the_dice_is_seldom_called_real(monkeypatch, groups):
    dice = random.Random(1)
    floor = dw.generate(1, (30, 20))
    monkeypatch.setattr(
        sweep, "measure_floor", lambda *_: (floor, {name: dice.random() for name in STATS})
    )
    dungeon = dw.open_dungeon(size=(30, 20))
    alarms = 0
    for _ in range(60):
        result = dw.sweep(dungeon, range(10), vary={"joinDist": range(groups)})
        alarms += any(stat.change_is_real for group in result for stat in group.stats.values())
    assert alarms <= 8  # With no correction, about 36 for two groups.


def test_the_key_of_a_sweep_counts_its_comparisons(cli):
    out = cli(*SMALL, "--seeds", "1-3", "--vary", "roomProb=0,50,100")[1]
    assert out.endswith(f"with 95% confidence over all {2 * len(STATS)} comparisons\n")


def test_no_interval_leaves_what_is_possible(as_json):
    [group] = as_json(*SMALL, "--seeds", "1-2")["groups"]
    assert min(stat["low"] for stat in group["stats"].values()) == 0
    assert group["stats"]["openShare"]["high"] <= 1


def test_what_went_amiss_in_the_floors_is_said(cli, write, as_json):
    rows = ["#" * 70, "+" + "." * 68 + "#", "#" * 70]
    vault = write("wide.vault.toml", f"format = 1\n[[vault]]\nname = 'wide'\nmap = {rows}\n")
    arguments = (*SMALL, "--seeds", "4-6", "--vault", vault)
    status, _, err = cli(*arguments)
    assert status == 0
    assert "found no place: not stamped (on 3 of 3 floors, such as seed 4)" in err
    assert as_json(*arguments)["groups"][0]["warnings"][0] in err


def test_feuds_are_reported_in_every_format_even_if_one_group_has_none(cli, as_json):
    feud = shipped.DUNGEONS / "feud.toml"
    words = "sweep", feud, "--seeds", "1-2", "--seconds", 20, "--vary", "feudSight=0,12"
    blind, seeing = (group["stats"] for group in as_json(*words)["groups"])
    assert (blind["feuds"]["mean"], seeing["feuds"]["mean"]) == (0, 1)
    assert "firstBlow" not in blind
    assert 0 < seeing["firstBlow"]["mean"] < 20
    assert cli(*words)[1].count("firstBlow") == 1
    assert cli(*words, "--csv")[1].count(",feuds,") == 2
