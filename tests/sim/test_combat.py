"""Blows, shots and poison (rules C1 to C5, C7 and C8)."""

from collections import Counter

import pytest
from pytest import approx

from delvewright.sim.step import step
from tests.scenes import attacks, hall, pack, party, run, scene


def duel(traits, seconds=20, defender=None, **constants):
    """Return the attacks of one that shoots at every step at one that cannot answer."""
    kinds = {"A": {"range": 12, **traits}, "B": {"pace": 0, "health": 10**6, **(defender or {})}}
    packs = pack((1, 1), None, "Meat", ["A"]), pack((4, 1), None, "Line", ["B"])
    return attacks(
        run(scene(hall(5), *packs, species=kinds, attackEvery=0.01, **constants), seconds)
    )


def test_c1_stats_are_rolled_over_their_whole_ranges_by_the_dice_seed():
    def rolled(dice):
        kinds = {"A": {"health": [3, 5], "speed": [7, 8], "strength": 2}}
        world = scene(hall(9, 9), pack((5, 5), members=["A"] * 40), species=kinds, dice=dice)
        return [(monster.health, monster.speed, monster.strength) for monster in world.monsters]

    assert set(rolled(1)) == {(health, speed, 2) for health in (3, 4, 5) for speed in (7, 8)}
    assert rolled(1) == rolled(1)
    assert rolled(1) != rolled(2)


def test_c2_it_attacks_at_once_and_then_at_every_chance():
    world = scene(hall(5), pack((1, 1), members=["Archer"]), party=party((4, 1)), attackEvery=0.5)
    assert [event.step for event in attacks(run(world, 2))] == [1, 31, 61, 91]


@pytest.mark.parametrize(("reach", "strikes"), [(1.4, False), (1.5, True)])
def test_c2_a_blow_crosses_a_gap_of_at_most_reach(reach, strikes):
    world = scene(hall(5), pack((1, 1), members=["Post"]), party=party((2, 1)), reach=reach)
    assert bool(attacks(run(world, 2))) == strikes


def test_c2_no_shot_passes_a_column():
    hit = party((3, 1), (0, "hit", "1.1"))
    assert not attacks(
        run(scene("#####\n#.o.#\n#####", pack((1, 1), members=["Archer"]), party=hit), 3)
    )


def test_c2_a_faster_hunter_strikes_a_party_that_walks_away():
    world = scene(hall(30), pack((1, 1)), party=party((2, 1), (0, "go", (30, 1)), pace=2.5))
    assert len(attacks(run(world, 10))) >= 8


@pytest.mark.parametrize(
    ("traits", "constants", "rate"),
    [
        ({"speed": 0}, {}, 3 / 11),
        ({"speed": 0}, {"attackerAdvantage": 6}, 7 / 11),
        ({"speed": 0, "attackerAdvantage": 10}, {"attackerAdvantage": 0}, 1),
        ({"speed": 10}, {}, 85 / 121),
    ],
)
def test_c3_an_attack_lands_as_often_as_speed_and_advantage_say(traits, constants, rate):
    kinds = Counter(event.kind for event in duel(traits, 60, **constants))
    assert kinds["hit"] / kinds.total() == approx(rate, abs=0.025)


def test_c4_the_log_uses_the_attackers_verbs():
    texts = {event.text for event in duel({"attackVerbs": ["bites", "licks"]}, 2)}
    assert texts == {"A bites B!", "A licks B!", "B evades attack!"}
    assert "A strikes at B!" in {event.text for event in duel({}, 1)}


@pytest.mark.parametrize(
    ("resist", "damages"),
    [
        ({}, range(1, 11)),
        ({"physical": 0.9}, [0, 1]),
        ({"physical": 2}, [0]),
        ({"fire": 1}, range(1, 11)),
    ],
)
def test_c5_damage_is_rolled_resisted_and_rounded_down(resist, damages):
    hits = [e for e in duel({"strength": 10}, 5, {"resist": resist}) if e.kind == "hit"]
    assert {event.details["damage"] for event in hits} == set(damages)


def test_c5_soak_comes_off_the_partys_hits():
    fighter = party((2, 1), fights=True, strength=5)
    world = scene(hall(3), pack((1, 1), members=["A"]), party=fighter, species={"A": {"soak": 3}})
    hits = [event for event in attacks(run(world, 90), "party") if event.kind == "hit"]
    assert {event.details["damage"] for event in hits} == {0, 1, 2}


def test_c8_blows_of_one_step_fall_at_once():
    kinds = {"A": {"health": 1, "attackerAdvantage": 99}}
    packs = pack((1, 1), None, "Meat", ["A"]), pack((4, 1), None, "Line", ["A"])
    assert [m.state for m in run(scene(hall(4), *packs, species=kinds), 5).monsters] == ["dead"] * 2


def test_c8_equal_packs_placed_alike_win_equally_often():
    kinds = {"A": {"health": 6, "strength": 6}}
    packs = pack((3, 3), None, "Meat", ["A"] * 4), pack((6, 3), None, "Line", ["A"] * 4)
    wins = Counter()
    for dice in range(200):
        world = scene(hall(8, 5), *packs, species=kinds, dice=dice, attackEvery=0.2)
        while len(left := {monster.faction for monster in world.levels[0].living}) > 1:
            step(world)
        wins.update(left)
    assert abs(wins["Meat"] - wins["Line"]) < 3 * wins.total() ** 0.5
    starts = [m.at for m in scene(hall(8, 5), *packs, species=kinds).monsters]
    assert starts[:4] == [(30 - x, y) for x, y in starts[4:]]


VENOM = {"A": {"poisonous": True, "attackerAdvantage": 99, "strength": 0}}


def test_c7_poison_costs_a_monster_a_point_each_poison_every_for_poison_seconds():
    rivals = pack((1, 1), None, "Meat", ["A"]), pack((2, 1), None, "Line", ["Frail"])
    kinds = VENOM | {"Frail": {"health": 9, "strength": 0}}
    world = run(scene(hall(3), *rivals, species=kinds, attackEvery=600, reach=2), 40)
    harms = [event.step - 1 for event in world.events if event.kind == "poison" and event.damage]
    assert harms == [180, 360, 540, 720, 900]
    assert world.monsters[1].health == 4


def test_c7_poison_costs_the_party_until_it_heals():
    bitten = party((2, 1), (0.5, "put", (20, 1)), (61, "heal", True))
    world = scene(hall(20), pack((1, 1), members=["A"]), party=bitten, species=VENOM, reach=2)
    assert run(world, 60.5).party.health == 10_000 - 20
    assert run(world, 90).party.health == 10_000
    assert world.party.poison is None


def test_c7_more_doses_cost_no_faster_and_poison_can_kill():
    rivals = pack((1, 1), None, "Meat", ["A"]), pack((2, 1), None, "Line", ["Frail"])
    world = run(scene(hall(3), *rivals, species=VENOM | {"Frail": {"health": 7}}, reach=2), 30)
    [death] = [event for event in world.events if event.kind == "death"]
    assert death.step == 1 + 7 * 180
    assert death.details["by"] == "1.1"
    assert world.monsters[1].why.constants == ["poisonEvery"]
