"""Patrols and their routes (rules P and R)."""

from itertools import pairwise

import pytest
from pytest import approx

from delvewright import InputError
from delvewright.core.space import is_clear
from delvewright.sim.step import step
from tests.scenes import changes, first, hall, pack, party, run, scene, states

THREE = ["Dummy"] * 3
THREE_ROOMS = """
    #################
    #...#...#.......#
    #...+...:.......#
    #...#...#.......#
    #################
"""
BEND = """
    ##########
    #........#
    #........#
    #######..#
    #######..#
    #######..#
    ##########
"""


def patrol(members=("Dummy",), at=(1, 1), route=((10, 1),), **more):
    return pack(at, "patrol", members=members, route=route, **more)


def points(world):
    return list(world.levels[0].routes[0].route.points)


def test_p1_it_walks_out_and_back_again_and_again():
    world = run(scene(hall(10), patrol()), 80)
    times = [t for t, _ in changes(world)]
    assert states(world) == ["resting", "patrolling"] * 3
    assert times == approx([20, 26, 46, 52, 72, 78], abs=0.15)


def test_p1_it_keeps_to_a_share_of_its_slowest_members_pace():
    world = run(scene(hall(10), patrol(["Dummy", "Slow"]), patrolPace=0.5), 10)
    assert world.monsters[0].at[0] == approx(4.5 + 10, abs=0.05)


def test_p2_members_set_out_in_turn():
    world = scene(hall(12, 3), patrol(THREE, (2, 2), [(12, 2)]))
    starts = [monster.at for monster in world.monsters]
    for until, moved in [(1.4, 1), (1.6, 2), (2.9, 2), (3.1, 3)]:
        run(world, until)
        has_moved = [m.at != start for m, start in zip(world.monsters, starts, strict=True)]
        assert has_moved == [rank < moved for rank in range(3)]


def test_p2_they_stop_a_gap_apart_and_leave_the_far_end_at_once():
    world = run(scene(hall(12, 3), patrol(THREE, (2, 2), [(12, 2)])), 27)
    assert [monster.at for monster in world.monsters] == [(37.5, 7.5), (35.5, 7.5), (33.5, 7.5)]
    run(world, 35)
    assert len({first(world, "patrolling", monster.id) for monster in world.monsters}) == 1


def test_p3_the_rest_begins_when_the_last_arrives():
    world = run(scene(hall(10), patrol(THREE), patrolRest=4, patrolStagger=5), 45)
    last = first(world, "resting", "1.3")
    assert last > first(world, "resting") + 5
    assert first(world, "patrolling") == approx(last + 4, abs=0.02)


def test_p3_nobody_waits_for_the_dead():
    orders = party((1, 3), (1, "hit", "1.2"))
    frail = {"Frail": {"health": 1}}
    world = scene(hall(10) + "\n#.#", patrol(["Dummy", "Frail"]), party=orders, species=frail)
    assert first(run(world, 30), "patrolling") == approx(26, abs=0.1)


def test_p3_nobody_waits_for_one_who_is_away():
    orders = party((1, 3), (1, "hit", "1.2"))
    world = scene(hall(10) + "\n#.#", patrol(THREE[:2]), party=orders, forgetAfter=100)
    assert first(run(world, 30), "patrolling") == approx(26, abs=0.1)
    assert world.monsters[1].state == "hunting"


def test_p4_after_a_hunt_it_rejoins_mid_leg_and_carries_on():
    orders = party((5, 5), (4, "put", (1, 7)))
    world = scene(hall(10, 5) + "\n#.#", patrol(), party=orders)
    monster = world.monsters[0]
    while states(world) != ["hunting", "returning", "patrolling"] and world.clock < 1200:
        step(world)
    assert monster.at == approx((16.5, 4.5), abs=0.05)
    assert run(world, 30).monsters[0].at == (31.5, 4.5)


def test_r1_the_route_takes_its_squares_in_turn():
    world = scene(hall(6, 4), patrol(route=[(6, 1), (6, 4), (3, 1)]))
    assert points(world) == [(4.5, 4.5), (19.5, 4.5), (19.5, 13.5), (10.5, 4.5)]


def test_r1_r2_with_no_route_it_makes_for_the_nearest_room_with_no_door_between():
    assert points(scene(THREE_ROOMS, pack((5, 2), "patrol"))) == [(16.5, 7.5), (37.5, 7.5)]


def test_r2_a_big_member_takes_the_wide_way_through_the_middles_of_blocks():
    drawn = "#########\n#.......#\n#..###..#\n#.......#\n#.......#\n#########"
    assert len(points(scene(drawn, patrol(route=[(7, 1)])))) == 2
    wide = points(scene(drawn, patrol(["Dummy", "Big"], route=[(7, 1)])))
    assert max(y for _, y in wide) == 12
    assert all(x % 3 == y % 3 == 0 for x, y in wide)


@pytest.mark.parametrize(("member", "radius"), [("Dummy", 0.75), ("Big", 2)])
def test_r3_every_leg_is_straight_and_as_wide_as_the_body(member, radius):
    world = scene(BEND, patrol([member], route=[(8, 5)]))
    assert len(points(world)) == 3
    assert all(is_clear(world.levels[0].open, *leg, radius) for leg in pairwise(points(world)))


def test_r4_a_long_walk_is_cut():
    assert points(scene(hall(80), patrol(route=[(80, 1)])))[-1] == (184.5, 4.5)
    assert points(scene(hall(80), patrol(route=[(80, 1)]), routeLimit=5))[-1] == (19.5, 4.5)


def test_r5_with_nowhere_to_go_it_stands_with_a_warning():
    world = run(scene(THREE_ROOMS, pack((2, 2), "patrol")), 5)
    assert world.monsters[0].at == (7.5, 7.5)
    assert world.monsters[0].state == "idle"
    [warning] = world.levels[0].pack_warnings
    assert warning.pack.id == 1
    assert warning.cause.endswith("so it stands")
    assert world.warnings == [f"pack 1 (Dummy, patrol at 2,2 on floor 1) {warning.cause}"]


def test_r5_it_walks_the_part_before_a_square_it_cannot_reach():
    world = scene(THREE_ROOMS, patrol(at=(5, 2), route=[(10, 2), (2, 2), (14, 2)]))
    assert points(world) == [(16.5, 7.5), (31.5, 7.5)]
    assert "cannot reach 2,2" in world.warnings[0]


def test_r6_a_third_faction_is_refused_by_name():
    packs = [pack((n, 1), faction=name) for n, name in enumerate(["Meat", "Line", "Moss"], 1)]
    with pytest.raises(InputError, match="Meat, Line and Moss"):
        scene(hall(5), *packs)
