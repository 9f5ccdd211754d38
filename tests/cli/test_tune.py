"""`tune` finds values that hold on fresh seeds, and `influence` tells which constants matter."""

import json

import pytest

import delvewright as dw
from delvewright.analysis.tuning.experiment import Experiment, Sample
from delvewright.analysis.tuning.search import Search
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


def assert_holds_on_other_seeds(as_json, result, figure, flags):
    low, high = result["want"][figure]
    assert result["met"]
    assert not low <= result["before"][figure]["mean"] <= high
    after = result["after"][figure]
    assert after["low"] <= after["mean"] <= after["high"]
    assert result["freshSeeds"][0] > result["runs"]
    settings = [f"--set={name}={value}" for name, value in result["set"].items()]
    [group] = as_json("sweep", "--seeds", "501-540", *flags, *settings)["groups"]
    mean = group["stats"][figure]["mean"]
    assert mean == pytest.approx((low + high) / 2, abs=0.65 * (high - low))


@pytest.mark.parametrize(
    ("layout", "adjust", "figure", "low", "high"),
    [
        ("rooms", "roomCount", "rooms", 7, 9),
        ("caves", "caveOpenProb", "openShare", 0.52, 0.62),
    ],
)
def test_tuned_values_hold_on_other_seeds(as_json, layout, adjust, figure, low, high):
    flags = (*SMALL, "--set", f"layout={layout}")
    result = as_json("tune", *flags, "--adjust", adjust, "--want", f"{figure}={low}..{high}")
    assert result["want"] == {figure: [low, high]}
    assert_holds_on_other_seeds(as_json, result, figure, flags)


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


@pytest.fixture
def tune_traps(monkeypatch):
    """Tune with no `adjust`, where a formula of the constants stands in for building a floor."""

    def tune_traps(formula, want, **options):
        def measure(experiment, values, seed):
            return Sample((formula(experiment.constants.with_values(values)) + seed % 2,))

        def run(search):
            searches.append([each.name for each in search.adjustments])
            return real_run(search)

        searches = []
        real_run = Search.run
        monkeypatch.setattr(Experiment, "_measure", measure)
        monkeypatch.setattr(Search, "run", run)
        return dw.tune(dw.open_dungeon(size=(44, 30)), want={"traps": want}, **options), searches

    return tune_traps


def traps_and_then_packs(constants):
    """No first trial can see that the packs matter, since they do only with many traps."""
    traps = min(constants.trapsPerFloor, 12)
    return traps + (constants.packsPerFloor if traps == 12 else 0)


def test_a_first_choice_that_succeeds_is_searched_once(tune_traps):
    result, searches = tune_traps(lambda constants: constants.trapsPerFloor, (9, 11))
    assert result.met
    assert searches == [["trapsPerFloor"]]


def test_after_a_failure_it_keeps_what_helped_and_chooses_more(tune_traps):
    result, searches = tune_traps(traps_and_then_packs, (40, 50))
    assert result.met
    assert searches == [["trapsPerFloor"], ["trapsPerFloor", "packsPerFloor"]]


def test_a_failed_search_is_not_repeated_if_nothing_else_moves_the_figure(tune_traps):
    result, searches = tune_traps(lambda constants: min(constants.trapsPerFloor, 12), (40, 50))
    assert not result.met
    assert result.set["trapsPerFloor"] >= 12
    assert searches == [["trapsPerFloor"]]


def test_a_spent_budget_ends_the_search_and_is_reported(tune_traps):
    result, searches = tune_traps(traps_and_then_packs, (40, 50), budget=20)
    assert searches == [["trapsPerFloor"]]
    assert "the search used its whole budget" in result.warnings[0]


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


def test_the_result_is_the_same_for_any_jobs_and_from_python_and_holds_on_other_seeds(as_json):
    flags = ("--size", "44x30", "--adjust", "trapsPerFloor", "--want", "traps=7..11")
    printed = as_json("tune", *flags, "--jobs", 2)
    dungeon = dw.open_dungeon(size=(44, 30))
    result = dw.tune(dungeon, want=["traps=7..11"], adjust=["trapsPerFloor"], jobs=1)
    assert_has_fields(result, printed)
    assert_holds_on_other_seeds(as_json, printed, "traps", SMALL)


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


def test_influence_takes_an_end_of_0_as_given(as_json):
    result = as_json("influence", *ROOMS, "--adjust", "trapsPerFloor=0..", "--seeds", "1-2")
    assert result["constants"][0]["lower"] == 0
    assert result["constants"][0]["higher"] == 100
