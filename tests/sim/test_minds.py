"""Simple minds, following by the stairs, and dozing (rules M3 to M5)."""

from itertools import pairwise

import pytest
from pytest import approx

from tests.scenes import attacks, first, hall, pack, party, run, scene, states, watch

STAIRS = "############\n#>.........#\n############"
BELOW = "########\n#<.....#\n########"


def ooze(at, **more):
    return pack(at, members=["Ooze"], **more)


def walk(world, until):
    monster = world.monsters[0]
    return [monster.at, *watch(world, until, lambda: monster.at)]


def test_m3_in_line_it_closes_in_along_the_row_and_attacks_from_the_next_square():
    world = scene(hall(9, 5), ooze((2, 3), role="lair"), party=party((8, 3)))
    assert {y for _, y in walk(world, 9.5)} == {10.5}
    assert world.monsters[0].at == (22.5, 10.5)
    assert states(world) == ["hunting"]
    assert [b.step - a.step for a, b in pairwise(attacks(world))] == [60] * 5


def test_m3_out_of_line_it_takes_either_axis_and_never_a_diagonal():
    corners = set()
    for dice in range(8):
        world = scene(hall(6, 6), ooze((1, 1)), party=party((4, 4)), dice=dice)
        points = walk(world, 7)
        assert not any(a[0] != b[0] and a[1] != b[1] for a, b in pairwise(points))
        assert attacks(world)
        corners.add(points[60])
    assert corners == {(7.5, 4.5), (4.5, 7.5)}


@pytest.mark.parametrize(("column", "state"), [(11, "hunting"), (12, "idle")])
def test_m3_it_senses_the_party_within_simple_chase_range_even_through_a_wall(column, state):
    world = scene(
        "##############\n#.#..........#\n##############", ooze((1, 1)), party=party((column, 1))
    )
    assert run(world, 1).monsters[0].state == state
    assert world.monsters[0].why.constants == ["simpleChaseRange"]


def test_m3_farther_away_it_wanders_a_square_at_a_time():
    stops = walk(scene(hall(4, 4), ooze((2, 2))), 40)[::60]
    assert {abs(a[0] - b[0]) + abs(a[1] - b[1]) for a, b in pairwise(stops)} == {3}
    assert len(set(stops)) > 6


def test_m3_the_party_can_strike_back_at_one_on_the_next_square():
    assert attacks(run(scene(hall(3), ooze((1, 1)), party=party((2, 1), fights=True)), 1), "party")


def chased_downstairs(hunter, **constants):
    leaving = party((1, 1), (0.1, "stairs", "down"))
    return scene(STAIRS, hunter, party=leaving, below=[BELOW], **constants)


@pytest.mark.parametrize("role", [None, "patrol"])
def test_m4_a_near_hunter_follows_and_arrives_after_the_walk(role):
    world = run(chased_downstairs(pack((4, 1), role, route=role and [(9, 1)])), 6)
    [arrival] = [event for event in world.events if event.kind == "stairs" and event.actor == "1.1"]
    assert states(world) == ["hunting", "following", "hunting"]
    assert arrival.step / 60 == approx(9 / 3, abs=0.05)
    assert attacks(world)[0].floor == 2
    assert world.monsters[0].role.name == role


@pytest.mark.parametrize(
    ("hunter", "constants"),
    [(pack((5, 1)), {}), (pack((3, 1), "guard"), {}), (pack((3, 1)), {"followRange": 3})],
)
def test_m4_a_far_hunter_and_a_guard_stay(hunter, constants):
    monster = run(chased_downstairs(hunter, **constants), 20).monsters[0]
    assert monster.level.floor.number == 1
    assert monster.state == "idle"


def test_m5_an_idle_monster_beyond_doze_range_is_frozen_until_the_party_nears():
    patrol = pack((20, 1), "patrol", route=[(30, 1)])
    world = scene(
        hall(30), patrol, ooze((25, 1)), party=party((1, 1), (5, "put", (12, 1))), dozeRange=40
    )
    starts = [monster.at for monster in world.monsters]
    assert [monster.at for monster in run(world, 4.9).monsters] == starts
    assert world.monsters[0].why.constants == ["dozeRange"]
    run(world, 6)
    assert [m.at != start for m, start in zip(world.monsters, starts, strict=True)] == [True] * 2


def test_m5_a_patrol_freezes_in_mid_walk_and_walks_on_from_there():
    away = party((10, 1), (2, "put", (1, 1)), (9, "put", (10, 1)))
    world = scene(hall(30), pack((20, 1), "patrol", route=[(30, 1)]), party=away, dozeRange=45)
    frozen = run(world, 2.1).monsters[0].at
    assert run(world, 8.9).monsters[0].at == frozen
    assert run(world, 10).monsters[0].at != frozen


def test_m5_neither_side_of_a_feud_is_frozen():
    rivals = pack((20, 1), "guard", "Meat"), pack((24, 1), "guard", "Line")
    world = run(scene(hall(30), *rivals, party=party((1, 1)), dozeRange=10), 5)
    assert attacks(world)
    assert attacks(world, "2.1")
    assert first(world, "feuding") < 0.1
