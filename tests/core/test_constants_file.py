import pytest

from delvewright.core import shipped
from delvewright.core.constants.file import completions, load, nudged, parse, with_values
from delvewright.core.constants.table import CONSTANT_TABLE, DEFAULTS
from delvewright.dungeon.layouts.registry import constants_for

SHIPPED = sorted(shipped.DUNGEONS.glob("*.constants"))
OF_CRAWLERS = [path for path in SHIPPED if load(path).values.get("layout") in (None, "crawlers")]
CLASSIC = [
    "maxCrawlers",
    "minCorrWidth",
    "smallestRoomWidth",
    "chDirOnStraight",
    "jumperLife",
    "joinDist",
]


def test_case_spacing_and_comments_do_not_matter():
    lines = [
        "",
        "# a",
        " JOINDIST=9 ; b",
        "// c",
        "min Corr Width = 3 // d",
        "maxAge = [5, 4]",
        "leashInFeud = Yes",
    ]
    reading = parse(lines)
    assert reading.values == {
        "joinDist": 9,
        "minCorrWidth": 3,
        "maxAge": (5, 4),
        "leashInFeud": True,
    }
    assert not reading.problems


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("joinDst = 3", "did you mean joinDist?"),
        ("minCorrWidth = 9", "must be 1 to 6 squares, not 9"),
        ("minCorrWidth = 2.5", "whole number"),
        ("minCorrWidth =", "needs a value"),
        ("guardLeash = nan", "must be a number"),
        ("guardLeash = 1e999", "must be 0 to 1000"),
        ("patrolPace = 0,5", "with a point"),
        ("joinDist 3", "expected name = value"),
    ],
)
def test_a_bad_line_gets_its_own_message_and_hides_no_other(line, cause):
    reading = parse(["jumperLife = 1", line, "roomProb = 2"])
    assert reading.values == {"jumperLife": 1, "roomProb": 2}
    [problem] = reading.problems
    assert problem.line == 2
    assert cause in problem.message


def test_a_name_set_twice_warns_and_the_last_wins():
    reading = parse(["joinDist = 1", "joinDist = 2"])
    assert reading.values == {"joinDist": 2}
    assert reading.problems[0].severity == "warning"


@pytest.mark.parametrize(
    ("line", "notches", "result"),
    [
        ("joinDist = 13  # 13 is best", 1, "joinDist = 14  # 13 is best"),
        ("minCorrWidth=1", -1, "minCorrWidth=1"),
        ("patrolPace = 0.45", 1, "patrolPace = 0.5"),
        ("jumperProb = 30, 0", -1, "jumperProb = 25, 0"),
        ("leashInFeud = false", 1, "leashInFeud = true"),
        ("# joinDist = 3", 1, "# joinDist = 3"),
    ],
)
def test_a_nudge_changes_only_the_value(line, notches, result):
    assert nudged(line, notches) == result


def test_in_a_list_only_the_number_at_the_cursor_is_nudged():
    assert nudged("maxAge = [9, 6]  # 1", 1, column=11) == "maxAge = [10, 6]  # 1"
    assert nudged("maxAge = [9, 6]  # 1", 1, column=13) == "maxAge = [9, 7]  # 1"


def test_values_are_set_in_place_and_the_missing_are_added():
    text = "JOINDIST=3 ; why\nreach = 1.0\nroomProb =  # none\n"
    values = {"joinDist": 9, "reach": 1, "roomProb": 5, "maxAge": (2, 1)}
    assert (
        with_values(text, values)
        == "JOINDIST=9 ; why\nreach = 1.0\nroomProb = 5  # none\nmaxAge = 2, 1\n"
    )


def test_completion_prefers_a_beginning_and_what_the_file_lacks():
    names = [
        constant.name
        for constant in completions(" FEUD", {"feudScanSteps"}, CONSTANT_TABLE.values())
    ]
    assert names == ["feudSight", "feudKeep", "feudScanSteps", "leashInFeud"]


@pytest.mark.parametrize("path", OF_CRAWLERS, ids=lambda path: path.name)
def test_the_crawlers_shipped_files_begin_with_the_classic_six(path):
    assert list(load(path).values)[:6] == CLASSIC


def test_the_default_file_holds_every_default():
    values = load(shipped.DEFAULT_CONSTANTS).values
    assert values.keys() == {constant.name for constant in constants_for(DEFAULTS)}
    assert DEFAULTS.with_values(values) == DEFAULTS
