import csv
from statistics import mean

import pytest
from pytest import approx

import delvewright as dw
from delvewright.analysis.runners import processes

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
