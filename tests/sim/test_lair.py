"""Lairs (rules L)."""

import pytest
from pytest import approx

from tests.scenes import attacks, first, pack, party, run, scene, states

DEN = """
    #################
    #...#...........#
    #...:...........#
    #...#...........#
    #################
    #...............#
    #################
"""
LAIR = pack((2, 2), "lair", "Meat")


def test_l1_asleep_it_notices_neither_party_nor_rival():
    world = run(scene(DEN, LAIR, pack((6, 2), None, "Line", ["Post"]), party=party((4, 2))), 10)
    assert world.monsters[0].state == "asleep"
    assert world.monsters[0].at == (7.5, 7.5)


def test_l2_it_wakes_when_the_party_sets_foot_in_its_room():
    world = run(scene(DEN, LAIR, party=party((6, 2), (1, "go", (1, 1)))), 6)
    assert first(world, "idle") == approx(1 + 7.5 / 4, abs=0.1)
    assert attacks(world)


@pytest.mark.parametrize(("column", "wakes"), [(2, True), (8, False)])
def test_l2_it_wakes_at_a_blow_nearby_even_through_walls(column, wakes):
    fighters = pack((column, 5), None, "Meat"), pack((column + 1, 5), None, "Line")
    world = run(scene(DEN, LAIR, *fighters, attackerAdvantage=-1000), 3)
    assert (world.monsters[0].state != "asleep") == wakes


def test_l2_it_wakes_when_hit_from_afar():
    world = run(scene(DEN, LAIR, party=party((15, 2), (2, "hit", "1.1"))), 3)
    assert states(world) == ["idle", "hunting"]


def test_l3_it_goes_home_and_sleeps_again():
    world = run(scene(DEN, LAIR, party=party((15, 2), (1, "hit", "1.1"))), 140)
    assert states(world) == ["idle", "hunting", "returning", "idle", "asleep"]
    assert first(world, "asleep") == approx(1 + 5 + 5 + 120, abs=0.1)
    assert world.monsters[0].at == (7.5, 7.5)


def test_l3_blows_nearby_keep_it_awake():
    fighters = pack((2, 5), None, "Meat"), pack((3, 5), None, "Line")
    assert states(run(scene(DEN, LAIR, *fighters, lairSleepAfter=2), 10)) == ["idle"]
