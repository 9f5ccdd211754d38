"""The hard rule of each per-generation stat, read off the journal of what the builders did."""

import math
import re
from collections import Counter, defaultdict
from typing import NamedTuple

import pytest

from delvewright.core.constants.table import DEFAULTS, changed
from delvewright.dungeon.layouts.crawlers.builders import Crew
from delvewright.dungeon.layouts.crawlers.rooms import build_rooms
from delvewright.dungeon.layouts.journal import Journal
from delvewright.dungeon.layouts.site import Site


class Move(NamedTuple):
    who: tuple[int, int]
    generation: int
    told: str
    laid: list
    before: object
    after: object


def built(seed, values):
    constants, site = changed(DEFAULTS, values), Site(80, 50, seed, Journal())
    Crew(site, constants).run(build_rooms(site, constants, []))
    return site


def moves(generation=None, **values):
    """Of crawlers."""
    found = []
    for seed in range(5):
        heads = {}
        for step in built(seed, values).journal.steps:
            if step.told.startswith("A crawler"):
                who, after = step.heads[-1]
                laid = [at for at, _ in step.laid]
                found.append(
                    Move((seed, who), heads[who].generation, step.told, laid, heads[who], after)
                )
            heads |= step.heads
    return [move for move in found if generation in (None, move.generation)]


def builds(generation=None, **values):
    return [move for move in moves(generation, **values) if " lays " in move.told]


def turned(move):
    return bool(re.search(r"turns(?! away)", move.told))


def test_step_length_bounds_each_step_and_the_last_value_serves_later_generations():
    longest = defaultdict(int)
    for move in builds(stepLength=[7, 2, 3]):
        length = int(re.search(r"lays (\d+)", move.told)[1])
        longest[move.generation] = max(longest[move.generation], length)
    assert [longest[generation] for generation in range(4)] == [7, 2, 3, 3]


@pytest.mark.parametrize("width", [2, 4])
def test_corr_width_stays_clear_beside_and_ahead_of_a_new_wall(width):
    site, walls, gaps = built(1, {"corrWidth": width, "joinDist": 0, "openStartProb": 0}), set(), []
    for step in site.journal.steps:
        laid = [at for at, _ in step.laid]
        if step.told.startswith("A crawler") and laid:
            (x0, y0), (x1, y1), (x, y) = *laid[:2], laid[-1]
            ahead = (at for at in walls if (at[0] - x0) * (x1 - x0) + (at[1] - y0) * (y1 - y0) >= 0)
            gaps.append(min(max(abs(at[0] - x), abs(at[1] - y)) for at in ahead) - 1)
        walls.update(laid)
    assert min(gaps) == width


def test_a_corr_width_under_min_corr_width_is_raised_to_it():
    under, at, over = (built(1, {"minCorrWidth": 3, "corrWidth": n}).rows() for n in (1, 3, 4))
    assert under == at != over


def test_max_age_bounds_a_crawlers_steps():
    for generation, age in ((0, 3), (1, 2)):
        assert max(Counter(m.who for m in moves(generation, maxAge=[3, 2])).values()) == age


def test_change_dir_prob_never_or_always_turns():
    assert {turned(move) for move in builds(changeDirProb=0)} == {False}
    assert {turned(move) for move in builds(changeDirProb=100, chDirOnStraight=100)} == {True}


@pytest.mark.parametrize("at_turns", [False, True])
def test_the_spawn_probs_decide_births_at_turns_and_on_the_straight(at_turns):
    found = builds(turnSpawnProb=100 * at_turns, straightSpawnProb=100 * (not at_turns))
    outcomes = {(turned(move), "bears" in move.told) for move in found}
    assert outcomes == {(True, at_turns), (False, not at_turns)}


@pytest.mark.parametrize(("percent", "children"), [(0, {0, 1}), (100, {0, 2})])
def test_double_spawn_prob_decides_twins(percent, children):
    assert {move.told.count("bears") for move in builds(doubleSpawnProb=percent)} == children


def test_jumper_prob_is_the_parents():
    for generation, kind in ((0, "crawler"), (1, "jumper")):
        told = " ".join(move.told for move in moves(generation, jumperProb=[0, 100]))
        assert set(re.findall(r"bears a (\w+)", told)) == {kind}


def test_only_a_closed_crawler_joins():
    def joining(**values):
        return {move.generation for move in moves(**values) if "joins" in move.told}

    assert joining(cornerProb=0, closedProb=0) == set()
    assert joining(cornerProb=100, closedProb=0) == {0}
    assert joining(cornerProb=0, closedProb=[100, 100, 0]) == {1}


@pytest.mark.parametrize(("percent", "doubles_back"), [(0, False), (100, True)])
def test_only_a_crawler_with_no_direction_doubles_back(percent, doubles_back):
    first, reversals = {}, 0
    for move in moves(1, noDirectionProb=percent, changeDirProb=90, maxAge=20, corrWidth=2):
        x, y = first.setdefault(move.who, move.before.forward)
        reversals += move.before.forward == (-x, -y)
    assert bool(reversals) == doubles_back


def test_an_open_start_leaves_a_gap_of_corr_width():
    assert not any("gap" in move.told for move in moves(openStartProb=0))
    gaps = [move for move in moves(openStartProb=100, corrWidth=3) if "gap" in move.told]
    assert {math.dist(move.before.at, move.laid[0]) for move in gaps} == {4}
    assert min(move.generation for move in gaps) == 1


def test_corner_prob_decides_the_starters_off_the_border():
    starters = [len({move.who for move in moves(0, cornerProb=n)}) for n in (0, 50, 100)]
    assert 5 * 10 == starters[0] < starters[1] < starters[2]


def test_a_diagonal_starter_zigzags_between_two_headings():
    headings = defaultdict(set)
    for move in moves(0, diagonalProb=100, changeDirProb=100):
        headings[move.who].add(move.before.forward)
    assert max(map(len, headings.values())) == 2
