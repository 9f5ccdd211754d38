"""Feuds between factions (rules F)."""

import pytest
from pytest import approx

from tests.scenes import attacks, distance, first, hall, pack, party, run, scene, states, watch


def meat(column, kind="Dummy", role=None):
    return pack((column, 1), role, "Meat", [kind])


def line(column, kind="Dummy"):
    return pack((column, 1), None, "Line", [kind])


def move(monster, x, y=4.5):
    monster.at = monster.next_at = (x, y)
    monster.level.next_scan = 0  # No walk could have brought it there so soon.


@pytest.mark.parametrize(
    ("other", "friends", "feuds"),
    [
        ("Line", [], True),
        ("Line", [["Line", "Meat"]], False),
        ("Meat", [], False),
        (None, [], False),
    ],
)
def test_f1_only_hostile_factions_feud(other, friends, feuds):
    world = scene(hall(20), meat(1), pack((3, 1), None, other), line(20), friends=friends)
    assert states(run(world, 1)) == (["feuding"] if feuds else [])
    assert states(world, "2.1") == states(world)


@pytest.mark.parametrize(("sight", "feuds"), [(14, False), (15, True)])
def test_f2_a_rival_must_be_within_feud_sight(sight, feuds):
    assert bool(states(run(scene(hall(9), meat(1), line(6), feudSight=sight), 1))) == feuds


def test_f2_it_takes_the_nearest_rival_that_it_can_see():
    world = scene("############\n#.#........#\n############", meat(3), line(1), line(7), line(6))
    assert run(world, 0.1).monsters[0].target.id == "4.1"


def test_f2_it_looks_only_every_so_many_steps():
    world = run(scene(hall(9), meat(1), line(9), feudScanSteps=120), 0.5)
    move(world.monsters[1], 10.5)
    assert first(run(world, 3), "feuding") == approx(2, abs=0.02)


def test_f3_a_shooter_keeps_its_distance():
    world = run(scene(hall(9), meat(1, "Archer"), line(5, "Post")), 5)
    assert len(attacks(world)) == 5
    assert world.monsters[0].distance_to(world.monsters[1]) > 11.9


@pytest.mark.parametrize(("x", "state"), [(26, "feuding"), (27, "idle")])
def test_f3_it_keeps_a_foe_within_feud_keep(x, state):
    world = run(scene(hall(12), meat(1, "Post"), line(4, "Post")), 1)
    move(world.monsters[1], x)
    assert run(world, 10).monsters[0].state == state


def test_f3_it_lets_go_of_a_foe_that_it_cannot_see():
    world = run(scene(hall(5) + "\n#.#", meat(1), line(4, "Post")), 1)
    move(world.monsters[1], 4.5, 10.5)
    assert first(run(world, 10), "idle") == approx(6, abs=0.02)


@pytest.mark.parametrize(("party_column", "target"), [(3, "party"), (7, "2.1")])
def test_f4_a_hunter_keeps_to_the_party_only_while_it_is_nearer(party_column, target):
    world = run(
        scene(hall(20), meat(1, "Post"), line(20, "Post"), party=party((party_column, 1))), 1
    )
    assert world.monsters[0].state == "hunting"
    move(world.monsters[1], 16.5)
    assert run(world, 2).monsters[0].target.id == target


def test_f4_only_the_partys_hit_takes_it_from_a_feud():
    orders = party((2, 1), (3, "hit", "1.1"))
    world = run(scene(hall(9), meat(1, "Post"), line(5, "Post"), party=orders), 4)
    assert states(world) == ["feuding", "hunting"]
    assert first(world, "hunting") == 3


def test_f5_a_rivals_hit_is_resisted_not_soaked_and_turns_the_victim():
    kinds = {
        "Tough": {"soak": 50, "resist": {"fire": 0.5}, "pace": 0},
        "Caster": {"range": 20, "damage": "fire", "strength": 10, "attackerAdvantage": 99},
    }
    world = run(
        scene(hall(9), meat(2, "Tough"), line(1, "Post"), line(5, "Caster"), species=kinds), 60
    )
    assert {event.details["damage"] for event in attacks(world, "3.1")} == {0, 1, 2, 3, 4, 5}
    assert world.monsters[0].target.id == "3.1"


def test_f6_a_kill_in_a_feud_leaves_a_body_and_pays_no_xp():
    world = run(scene(hall(20), meat(1), line(2, "Frail"), party=party((20, 1))), 5)
    assert world.monsters[1].state == "dead"
    assert world.monsters[1].at == (7.5, 4.5)
    assert world.party.xp == 0


@pytest.mark.parametrize("leashed", [False, True])
def test_f7_a_feud_draws_a_guard_past_its_leash_unless_told_not_to(leashed):
    world = scene(
        hall(9), meat(1, role="guard"), line(5, "Post"), guardLeash=5, leashInFeud=leashed
    )
    assert (max(watch(world, 4, lambda: distance(world.monsters[0], (4.5, 4.5)))) <= 5) == leashed
    assert states(world)[:3] == (["feuding", "returning", "idle"] if leashed else ["feuding"])
