"""Wants are read as people type them, and a sweep judges each floor by them."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import delvewright as dw
from delvewright.analysis.recipe import load_recipe
from delvewright.analysis.wants import next_seed_that_passes, parse_want, parse_wants
from delvewright.core.errors import InputError

SMALL = (40, 30)


@pytest.mark.parametrize(
    ("text", "name", "low", "high"),
    [
        ("rooms=14..16", "rooms", 14, 16),
        (" Dead Ends = ..3 ", "deadEnds", -math.inf, 3),
        ("loops=2..", "loops", 2, math.inf),
        ("rooms=15", "rooms", 15, 15),
        ("openShare=30..40%", "openShare", 0.3, 0.4),
        ("party.survives=0.4..0.8", "party.survives", 0.4, 0.8),
        ("undead.wins=45%..55%", "Undead.wins", 0.45, 0.55),
    ],
)
def test_a_want_is_read_as_it_is_meant(text, name, low, high):
    want = parse_want(text, ["Undead"])
    assert (want.name, want.low, want.high) == (name, low, high)
    assert parse_want(str(want), ["Undead"]) == want


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("roms=1..2", "did you mean rooms"),
        ("rooms=16..14", "runs backward"),
        ("rooms>=3", "a figure and a range"),
        ("rooms=many", "expected a range"),
        ("rooms=..", "expected a range"),
        ("rooms=10%", "a count, not a share"),
        ("openShare=30..40", "is a share"),
        ("rooms=..-1", "never below 0"),
        ("Elves.wins=0.5", "no figure is called"),
        ("rooms=1..2 rooms=3..4", "wanted twice"),
    ],
)
def test_a_want_that_makes_no_sense_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_wants(text, ["Undead"])


@given(st.text("rooms=.%-1590, \n", max_size=24))
def test_any_text_gives_wants_that_read_back_or_a_refusal(text):
    try:
        wants = parse_wants(f"rooms={text}")
    except InputError:
        return
    assert parse_wants(" ".join(map(str, wants))) == wants


def test_a_sweep_names_the_seeds_that_pass_and_the_want_that_fails_most():
    dungeon = dw.open_dungeon(size=SMALL)
    [group] = dw.sweep(dungeon, range(1, 21), want=["rooms=2..", "deadEnds=..1"])
    few_rooms = {seed for seed, rooms in group.samples("rooms").items() if rooms < 2}
    dead_ends = {seed for seed, count in group.samples("deadEnds").items() if count > 1}
    assert dead_ends
    assert group.want.seeds == sorted(set(range(1, 21)) - few_rooms - dead_ends)
    assert group.want.rate == len(group.want.seeds) / 20
    counts = sorted([len(few_rooms), len(dead_ends)], reverse=True)
    assert [failure.floors for failure in group.want.failures] == counts


def test_the_next_seed_that_passes_is_the_next_in_a_sweeps_list():
    [group] = dw.sweep(dw.open_dungeon(size=SMALL), range(2, 21), want=["deadEnds=..1"])
    recipe = load_recipe(None, seed=1)[0].with_size(SMALL)
    assert next_seed_that_passes(recipe, 1, parse_wants("deadEnds=..1")) == group.want.seeds[0]
