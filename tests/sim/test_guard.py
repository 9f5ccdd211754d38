"""Guards (rules G)."""

import pytest
from pytest import approx

from tests.scenes import attacks, distance, first, hall, pack, party, run, scene, states, watch

POST = (4.5, 4.5)
TWO_HALLS = """
    ############
    #..........#
    ############
    #..........#
    ############
"""


def test_g1_it_keeps_its_post_and_its_facing():
    guard = run(scene(hall(5), pack((1, 1), "guard", facing="south")), 5).monsters[0]
    assert guard.at == POST
    assert guard.facing == 90
    assert guard.state == "idle"


def test_g2_it_turns_to_an_unseen_party_and_back_in_silence():
    world = scene(TWO_HALLS, pack((1, 1), "guard"), party=party((1, 3), (2, "put", (10, 3))))
    guard = run(world, 1).monsters[0]
    assert guard.facing == 90
    assert guard.at == POST
    assert run(world, 3).monsters[0].facing == 0


@pytest.mark.parametrize(("noise_range", "facing"), [(15, 90), (5, 180)])
def test_g2_it_turns_to_a_fight_within_noise_range(noise_range, facing):
    fighters = pack((1, 3), None, "Meat", ["Post"]), pack((2, 3), None, "Line", ["Post"])
    world = scene(
        TWO_HALLS, pack((1, 1), "guard", facing="west"), *fighters, noiseRange=noise_range
    )
    assert run(world, 1).monsters[0].facing == facing


@pytest.mark.parametrize("leash", [12, 6])
def test_g3_it_gives_up_at_its_leash(leash):
    world = scene(hall(9), pack((1, 1), "guard"), party=party((7, 1)), guardLeash=leash)
    guard = world.monsters[0]
    assert leash - 0.06 < max(watch(world, leash / 3 + 1, lambda: distance(guard, POST))) <= leash
    assert guard.state == "returning"
    assert guard.why.constants == ["guardLeash"]


def test_g3_a_leash_of_nothing_does_not_make_it_flicker():
    world = run(scene(hall(9), pack((1, 1), "guard"), party=party((4, 1)), guardLeash=0), 3)
    assert states(world) == []
    assert world.monsters[0].why.constants == ["guardLeash"]


def test_g4_it_walks_home_at_its_pace_and_then_shuttles():
    world = run(scene(hall(9), pack((1, 1), "guard"), party=party((7, 1))), 13)
    assert states(world) == ["hunting", "returning", "idle", "hunting", "returning"]
    assert first(world, "idle") - first(world, "returning") == approx(4, abs=0.05)


def test_g4_on_its_way_home_it_ignores_the_party():
    world = scene(hall(9), pack((1, 1), "guard"), party=party((7, 1), (4.5, "put", (3, 1))))
    assert states(run(world, 7.9)) == ["hunting", "returning"]
    assert not attacks(world)


def test_g4_a_hit_turns_it_round_and_the_leash_still_holds():
    world = scene(hall(9), pack((1, 1), "guard"), party=party((7, 1), (6, "hit", "1.1")))
    assert max(watch(world, 9, lambda: distance(world.monsters[0], POST))) <= 12
    assert states(world) == ["hunting", "returning", "hunting", "returning"]


def test_g4_after_a_feud_it_goes_home_before_it_notices_the_party():
    packs = pack((1, 1), "guard", "Meat"), pack((5, 1), None, "Line", ["Frail"])
    world = run(scene(hall(9), *packs, party=party((7, 1))), 8)
    assert states(world)[:4] == ["feuding", "returning", "idle", "hunting"]
