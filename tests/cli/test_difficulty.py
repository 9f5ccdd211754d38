"""`difficulty` counts what single runs show, and its heat maps say where."""

from collections import Counter
from itertools import pairwise

import pytest

import delvewright as dw
from delvewright.core import shipped
from tests.cli.test_same_as_api import assert_has_fields
from tests.samples import GAUNTLET

TWO_FLOORS = GAUNTLET.replace("health = 60", "health = 30").replace(
    "[[floor]]", '[[floor]]\nmap = ["#####", "#<.>#", "#####"]\n[[floor]]'
)


@pytest.fixture
def sheet(write):
    return write("a.toml", TWO_FLOORS)


def test_deaths_and_killers_are_those_of_the_single_runs(as_json, sheet):
    [group] = as_json("difficulty", sheet, "--runs", 20, "--jobs", 1)["groups"]
    killers = Counter()
    for dice_seed in range(1, 21):
        played = as_json("simulate", sheet, "--delve", "--dice-seed", dice_seed, "--seconds", 60)
        names = {each["id"]: each["name"] for each in played["frames"][0]["monsters"]}
        deaths = [each for each in played["events"] if each["kind"] == "death"]
        killers.update(names[each["by"]] for each in deaths if each["actor"] == "party")
    first, second = group["floors"]
    assert 0 < killers.total() < 20
    assert (first["reached"], first["died"], first["healthLost"]["mean"]) == (20, 0, 0)
    assert (second["reached"], second["died"]) == (20, killers.total())
    assert {each["name"]: each["kills"] for each in second["killers"]} == killers
    assert group["survives"]["rate"] == pytest.approx(1 - killers.total() / 20)
    assert second["places"][0]["packs"][0]["pack"] == 1


def test_the_result_is_the_same_for_any_jobs_and_from_python(as_json, sheet, monkeypatch):
    monkeypatch.setattr("delvewright.analysis.runners.processes._WORTH_A_POOL", 0)
    printed = as_json("difficulty", sheet, "--runs", 6, "--vary", "pack1.count=1,5", "--jobs", 2)
    groups = dw.difficulty(dw.open_dungeon(sheet), 6, vary={"pack1.count": [1, 5]}, jobs=1)
    assert_has_fields(groups, printed["groups"])
    assert groups[0].survives.rate > groups[1].survives.rate


def test_the_heat_of_deaths_adds_up_to_the_deaths(sheet):
    [group] = dw.difficulty(dw.open_dungeon(sheet), 20, heat=True)
    assert group.heat.counts("die", 2, "party").total() == group.floors[1].died
    assert group.heat.counts("fight", 1) == {}
    assert group.heat.counts("walk", 1)[2, 1] == 20


def test_balance_maps_where_its_fights_are(as_json):
    flags = ("--runs", 2, "--heat", "die", "--jobs", 1)
    [group] = as_json("balance", shipped.DUNGEONS / "feud.toml", *flags)["groups"]
    [floor] = group["heat"]["floors"]
    kills = sum(monster["kills"] for monster in group["monsters"])
    assert sum(count for _, _, count in floor["squares"]) == 2 * kills


def test_a_run_that_finds_no_way_down_is_not_passed_off_as_a_plain_survival(cli, write):
    sheet = write("a.toml", TWO_FLOORS.replace("#<.>#", "#<#>#"))
    _, out, err = cli("difficulty", sheet, "--runs", 2, "--jobs", 1)
    assert "but 2 did not finish" in out
    assert "2 of 2 runs did not finish floor 1" in err


@pytest.mark.parametrize("name", ["delve.toml", "template/dungeon.toml"])
def test_our_own_dungeons_are_survivable_and_worse_at_each_depth(name):
    [group] = dw.difficulty(dw.open_dungeon(shipped.DUNGEONS / name), 20)
    assert 0.4 <= group.survives.rate <= 0.8
    assert group.unfinished == 0
    for upper, lower in pairwise(group.floors):
        assert upper.healthLost.mean < lower.healthLost.mean
        assert upper.died <= lower.died


def test_a_sheet_with_nowhere_for_a_party_to_start_says_so(cli):
    status, _, err = cli("difficulty", shipped.DUNGEONS / "feud.toml", "--jobs", 1)
    assert status == 2
    assert "feud.toml: a party has nowhere to start" in err
