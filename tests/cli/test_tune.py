"""`tune` finds values that hold on fresh seeds, and `influence` tells which constants matter."""

import json

import pytest

import delvewright as dw
from delvewright.core import shipped
from tests.cli.test_same_as_api import assert_has_fields
from tests.samples import GAUNTLET

SMALL = ("--size", "44x30", "--jobs", 1)
ROOMS = (*SMALL, "--set", "layout=rooms")
HALLS = """
def halls(seed, width, height, count=2):
    rows = [["#"] * width for _ in range(height)]
    for row in range(1, 2 * count):
        for column in range(1, width - 1 if row % 2 else 2):
            rows[row][column] = "."
    return ["".join(row) for row in rows]
"""


def mean_in_a_sweep(as_json, figure, values, *flags):
    settings = [word for name, value in values.items() for word in ("--set", f"{name}={value}")]
    [group] = as_json("sweep", "--seeds", "501-540", *flags, *settings)["groups"]
    return group["stats"][figure]["mean"]


@pytest.mark.parametrize(
    ("layout", "adjust", "figure", "low", "high"),
    [
        ("rooms", "roomCount", "rooms", 7, 9),
        ("caves", "caveOpenProb", "openShare", 0.52, 0.62),
        ("crawlers", "trapsPerFloor", "traps", 7, 11),
    ],
)
def test_tuned_values_hold_on_other_seeds(as_json, layout, adjust, figure, low, high):
    flags = (*SMALL, "--set", f"layout={layout}")
    result = as_json("tune", *flags, "--adjust", adjust, "--want", f"{figure}={low}..{high}")
    assert result["met"]
    assert not low <= result["before"][figure]["mean"] <= high
    after = result["after"][figure]
    assert after["low"] <= after["mean"] <= after["high"]
    assert result["freshSeeds"][0] > result["runs"]
    assert mean_in_a_sweep(as_json, figure, result["set"], *flags) == pytest.approx(
        (low + high) / 2, abs=0.65 * (high - low)
    )


def test_the_smallest_change_is_preferred(as_json, write):
    generator = f"{write('halls.py', HALLS)}:halls"
    flags = ("--generator", generator, "--adjust", "count=1..14", "--adjust", "trapsPerFloor")
    result = as_json("tune", *SMALL, *flags, "--want", "openShare=15%..")
    assert result["set"] == {"count": 5, "trapsPerFloor": 6}


def test_nothing_changes_if_the_wants_are_met_already(as_json):
    result = as_json("tune", *ROOMS, "--adjust", "roomCount", "--want", "rooms=2..")
    assert result["met"]
    assert result["set"] == result["was"]


def test_wants_that_cannot_be_met_give_the_nearest_and_status_1(cli):
    flags = ("--adjust", "trapsPerFloor=0..12", "--want", "traps=90..", "--json")
    status, out, err = cli("tune", *ROOMS, *flags)
    result = json.loads(out)
    assert status == 1
    assert not result["met"]
    assert result["set"] == {"trapsPerFloor": 12}
    assert "at the end of the range" in err


def test_a_lopsided_feud_is_evened():
    dungeon = dw.arena("Line Pikeman", "2 Meat Beast", constants={"attackEvery": 0.1})
    result = dw.tune(dungeon, want=["Line.wins=30..70%"])
    assert result.met
    assert result.before["Line.wins"].high < 0.3
    assert result.set["Line Pikeman.health"] != result.was["Line Pikeman.health"]


def test_a_packs_size_is_tuned_for_the_partys_survival(as_json, write):
    sheet = write("a.toml", GAUNTLET)
    flags = ("--set", "party.health=25", "--adjust", "pack1.count", "--jobs", 1)
    result = as_json("tune", sheet, *flags, "--want", "party.survives=80%..")
    assert result["met"]
    assert result["set"]["pack1.count"] < 3


def test_the_result_is_the_same_for_any_jobs_and_from_python(as_json):
    flags = ("--size", "44x30", "--adjust", "trapsPerFloor", "--want", "traps=7..11")
    printed = as_json("tune", *flags, "--jobs", 2)
    dungeon = dw.open_dungeon(size=(44, 30))
    result = dw.tune(dungeon, want=["traps=7..11"], adjust=["trapsPerFloor"], jobs=1)
    assert_has_fields(result, printed)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--adjust roomProb", "say what you want"),
        ("--want rooms=3..4 --adjust roomPrb", "did you mean roomProb"),
        ("--want rooms=3..4 --adjust roomProb=50..10", "from a lower value"),
        ("--want rooms=3..4 --adjust roomProb=0..500", "roomProb"),
        ("--want rooms=3..4 --adjust feudSight", "only in play"),
        ("--want rooms=3..4 --adjust caveRounds", "does not use it"),
        ("--want rooms=3..4 --adjust Gohul.health", "no monster is called"),
        ("feud.toml --want rooms=3..4 --adjust roomProb", "the floor is drawn"),
        ("feud.toml --want Line.wins=50% --adjust pack9.count", "there is no pack 9"),
        ("guard.toml --want Line.wins=50%", "no feud to win"),
    ],
)
def test_nonsense_is_refused_before_any_work(cli, monkeypatch, words, cause):
    monkeypatch.chdir(shipped.DUNGEONS)
    monkeypatch.setattr("delvewright.analysis.tuning.experiment.Experiment._measure", None)
    status, out, err = cli("tune", *words.split(), "--jobs", 1)
    assert (status, out) == (2, "")
    assert cause in err


def test_influence_tells_what_a_constant_moves_and_what_it_leaves(as_json):
    flags = ("--adjust", "trapsPerFloor=0..30", "--adjust", "roomCount=3..12", "--seeds", "1-8")
    result = as_json("influence", *ROOMS, *flags)
    effects = {row["name"]: row["effects"] for row in result["constants"]}
    assert effects["trapsPerFloor"]["traps"]["low"] > 0
    assert "rooms" not in effects["trapsPerFloor"]
    assert effects["roomCount"]["rooms"]["low"] > 0
