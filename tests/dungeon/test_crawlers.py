"""The rule of each constant of the crawlers, read off the steps that the builders took."""

import math
import re
from collections import Counter, defaultdict
from itertools import pairwise
from statistics import mean
from typing import NamedTuple

import pytest

from delvewright.core.constants.table import DEFAULTS
from delvewright.core.geometry import Rect, opposite
from delvewright.dungeon.layouts.crawlers.builders import ARROWS, Crew
from delvewright.dungeon.layouts.crawlers.ground import Ground
from delvewright.dungeon.layouts.crawlers.rooms import build_rooms
from delvewright.dungeon.layouts.site import Marker, Site

HEADING_OF_ARROW = {arrow: heading for heading, arrow in ARROWS.items()}


class Move(NamedTuple):
    """One turn of a crawler."""

    who: tuple[int, int]
    text: str
    laid: list
    before: Marker

    @property
    def generation(self):
        return self.before.group

    @property
    def forward(self):
        return HEADING_OF_ARROW[self.before.label[0]]


def built(seed, values, with_rooms=True):
    site = Site(Rect(0, 0, 80, 50), seed, DEFAULTS.with_values(values), is_recording=True)
    ground = Ground(site)
    Crew(ground).run(build_rooms(ground) if with_rooms else {})
    return site


def moves(generation=None, **values):
    found = []
    for seed in range(5):
        markers = {}
        for step in built(seed, values).steps:
            if step.text.startswith("A crawler"):
                who, _ = step.markers[-1]
                laid = [at for at, _ in step.laid]
                found.append(Move((seed, who), step.text, laid, markers[who]))
            markers |= step.markers
    return [move for move in found if generation in (None, move.generation)]


def builds(generation=None, **values):
    return [move for move in moves(generation, **values) if " lays " in move.text]


def turned(move):
    return bool(re.search(r"turns(?! away)", move.text))


def rises(values):
    return all(a < b for a, b in pairwise(values))


def test_max_crawlers_caps_the_living_and_aborts_births():
    aborted = []
    for most in (800, 50, 20, 5):
        sites = [built(seed, {"maxCrawlers": most}) for seed in range(20)]
        for site in sites:
            living = set()
            for who, marker in (change for step in site.steps for change in step.markers):
                living = living | {who} if marker else living - {who}
                assert len(living) <= most
        aborted.append(mean(site.counts.total() for site in sites))
    assert rises(aborted)


def test_ch_dir_on_straight_turns_crawlers_off_their_course():
    def turns_off_course(percent):
        courses = {}
        count = 0
        for move in moves(0, chDirOnStraight=percent):
            course = courses.setdefault(move.who, move.forward)
            count += move.forward == course and turned(move)
        return count

    turns = [turns_off_course(percent) for percent in (0, 30, 100)]
    assert turns[0] == 0
    assert rises(turns)


def test_ch_dir_on_straight_leaves_diagonal_crawlers_alone():
    never, always = (built(0, {"diagonalProb": 100, "chDirOnStraight": n}) for n in (0, 100))
    assert never.rows() == always.rows()


def test_join_dist_bounds_each_join():
    laid = []
    for most in (0, 3, 6, 13):
        text = " ".join(move.text for move in moves(joinDist=most))
        joins = [int(length) for length in re.findall(r"joins a wall (\d+)", text)]
        assert max(joins, default=0) <= most
        laid.append(sum(joins))
    assert rises(laid)


@pytest.mark.parametrize("gap", [1, 2, 3])
def test_exactly_min_corr_width_lies_between_the_columns_of_a_row(gap):
    rows = []
    for seed in range(10):
        site = built(seed, {"minCorrWidth": gap, "jumperLife": 4}, with_rooms=False)
        rows += [[at for at, _ in step.laid] for step in site.steps if "a row of" in step.text]
    assert {math.dist(*pair) for row in rows for pair in pairwise(row)} == {gap + 1}
    assert max(map(len, rows)) == 4


def test_step_length_bounds_each_step_and_the_last_value_serves_later_generations():
    longest = defaultdict(int)
    for move in builds(stepLength=[7, 2, 3]):
        length = int(re.search(r"lays (\d+)", move.text)[1])
        longest[move.generation] = max(longest[move.generation], length)
    assert [longest[generation] for generation in range(4)] == [7, 2, 3, 3]


@pytest.mark.parametrize("width", [2, 4])
def test_corr_width_stays_clear_beside_and_ahead_of_a_new_wall(width):
    site = built(1, {"corrWidth": width, "joinDist": 0, "openStartProb": 0})
    walls = set()
    gaps = []
    for step in site.steps:
        laid = [at for at, _ in step.laid]
        if step.text.startswith("A crawler") and laid:
            (x0, y0), (x1, y1) = laid[:2]
            x, y = laid[-1]
            ahead = (at for at in walls if (at[0] - x0) * (x1 - x0) + (at[1] - y0) * (y1 - y0) >= 0)
            gaps.append(min(max(abs(at[0] - x), abs(at[1] - y)) for at in ahead) - 1)
        walls.update(laid)
    assert min(gaps) == width


def test_a_corr_width_under_min_corr_width_is_raised_to_it():
    under, at, over = (built(1, {"minCorrWidth": 3, "corrWidth": n}).rows() for n in (1, 3, 4))
    assert under == at
    assert at != over


def test_max_age_bounds_a_crawlers_steps():
    for generation, age in ((0, 3), (1, 2)):
        assert max(Counter(m.who for m in moves(generation, maxAge=[3, 2])).values()) == age


def test_change_dir_prob_never_or_always_turns():
    assert {turned(move) for move in builds(changeDirProb=0)} == {False}
    assert {turned(move) for move in builds(changeDirProb=100, chDirOnStraight=100)} == {True}


@pytest.mark.parametrize("at_turns", [False, True])
def test_the_spawn_probs_decide_births_at_turns_and_on_the_straight(at_turns):
    found = builds(turnSpawnProb=100 * at_turns, straightSpawnProb=100 * (not at_turns))
    outcomes = {(turned(move), "bears" in move.text) for move in found}
    assert outcomes == {(True, at_turns), (False, not at_turns)}


@pytest.mark.parametrize(("percent", "children"), [(0, {0, 1}), (100, {0, 2})])
def test_double_spawn_prob_decides_twins(percent, children):
    assert {move.text.count("bears") for move in builds(doubleSpawnProb=percent)} == children


def test_jumper_prob_is_the_parents():
    for generation, kind in ((0, "crawler"), (1, "jumper")):
        text = " ".join(move.text for move in moves(generation, jumperProb=[0, 100]))
        assert set(re.findall(r"bears a (\w+)", text)) == {kind}


def test_only_a_closed_crawler_joins():
    def joining(**values):
        return {move.generation for move in moves(**values) if "joins" in move.text}

    assert joining(cornerProb=0, closedProb=0) == set()
    assert joining(cornerProb=100, closedProb=0) == {0}
    assert joining(cornerProb=0, closedProb=[100, 100, 0]) == {1}


@pytest.mark.parametrize(("percent", "doubles_back"), [(0, False), (100, True)])
def test_only_a_crawler_with_no_direction_doubles_back(percent, doubles_back):
    first = {}
    reversals = 0
    for move in moves(1, noDirectionProb=percent, changeDirProb=90, maxAge=20, corrWidth=2):
        reversals += move.forward == opposite(first.setdefault(move.who, move.forward))
    assert bool(reversals) == doubles_back


def test_an_open_start_leaves_a_gap_of_corr_width():
    assert not any("gap" in move.text for move in moves(openStartProb=0))
    gaps = [move for move in moves(openStartProb=100, corrWidth=3) if "gap" in move.text]
    assert {math.dist(move.before.at, move.laid[0]) for move in gaps} == {4}
    assert min(move.generation for move in gaps) == 1


def test_corner_prob_decides_the_starters_off_the_border():
    starters = [len({move.who for move in moves(0, cornerProb=n)}) for n in (0, 50, 100)]
    assert starters[0] == 5 * 10
    assert rises(starters)


def test_a_diagonal_starter_zigzags_between_two_headings():
    headings = defaultdict(set)
    for move in moves(0, diagonalProb=100, changeDirProb=100):
        headings[move.who].add(move.forward)
    assert max(map(len, headings.values())) == 2
