"""The party: its orders, its way, and what it finds."""

import pytest
from pytest import approx

from delvewright import InputError
from tests.scenes import hall, pack, party, run, scene


def party_log(world):
    return [event.text for event in world.events if event.actor == "party"]


def test_it_goes_by_the_shortest_way_at_its_pace():
    world = run(scene(hall(9, 9), party=party((1, 1), (1, "go", (5, 4)))), 1 + 15 / 4)
    assert world.party.at == approx((16.5, 13.5))
    assert run(scene(hall(9), party=party((1, 1), (0, "go", (9, 1)))), 2).party.at[0] == approx(
        12.5
    )


def test_w3_it_opens_a_door_and_monsters_then_see_through():
    world = scene(
        "########\n#..+...#\n########", pack((6, 1)), party=party((1, 1), (1, "go", (3, 1)))
    )
    assert run(world, 1.5).monsters[0].state == "idle"
    assert run(world, 3).monsters[0].state == "hunting"


@pytest.mark.parametrize(("glyph", "end"), [("k", (5, 1)), (".", (2, 1))])
def test_w3_a_locked_door_needs_the_key(glyph, end):
    world = run(
        scene(f"#######\n#.{glyph}=..#\n#######", party=party((1, 1), (0, "go", (5, 1)))), 6
    )
    assert world.party.square == end
    assert ("The party has no key to the door at 3,1." in party_log(world)) == (glyph == ".")


def test_it_says_so_when_there_is_no_way():
    world = run(scene("#####\n#._.#\n#####", party=party((1, 1), (0, "go", (3, 1)))), 1)
    assert party_log(world) == ["The party finds no way to 3,1."]


def test_it_takes_stairs_down_and_up():
    orders = party((1, 1), (0, "stairs", "down"), (5, "stairs", "up"))
    world = run(scene("#####\n#..>#\n#####", party=orders, below=["#####\n#.<.#\n#####"]), 4)
    assert world.party.level.floor.number == 2
    assert world.party.square == (2, 1)
    assert run(world, 6).party.level.floor.number == 1
    assert world.party.square == (3, 1)


def test_delving_it_fetches_the_key_and_goes_down():
    drawn = "########\n#k.<=.>#\n########"
    delver = {"orders": "delve"}
    world = run(scene(drawn, party=delver, below=["######\n#<..>#\n######"]), 15)
    assert world.party.level.floor.number == 2
    assert world.party.square == (4, 1)


def test_its_kill_pays_xp_and_healing_restores_it():
    orders = party((3, 1), (1, "hit", "1.1"), (9, "heal", True))
    world = scene(hall(5), pack((1, 1), members=["Frail"]), pack((4, 1)), party=orders)
    assert run(world, 8.9).party.health < 10_000
    assert run(world, 9).party.health == 10_000
    assert world.party.xp == 7


def test_nobody_hunts_a_dead_party():
    world = run(scene(hall(5), pack((1, 1)), party=party((3, 1), health=1)), 20)
    assert world.party.health == 0
    assert world.monsters[0].state == "idle"


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        (party((0, 0)), "at 0,0 is not open floor but hard wall"),
        ({"health": 5}, "no stairs up"),
        (party((1, 1), (1, "put", (50, 1))), "put 50,1 is off the 7x3 map"),
        (party((1, 1), (1, "hit", "2.1")), "no monster has the id '2.1'"),
    ],
)
def test_an_impossible_party_is_refused(plan, message):
    with pytest.raises(InputError, match=message):
        scene(hall(5), pack((3, 1)), party=plan)


def test_c6_it_picks_up_treasure_and_springs_a_trap_once():
    there_and_back = party((1, 1), (0, "go", (5, 1)), (4, "go", (1, 1)))
    world = run(scene("#######\n#.,^,.#\n#######", party=there_and_back), 8)
    [trap] = [event for event in world.events if event.kind == "trap"]
    assert world.party.treasure == 2
    assert world.party.health == 10_000 - trap.damage
    assert 1 <= trap.damage <= 6


def test_c6_a_trap_can_kill_it_and_no_monster_springs_one():
    world = scene("######\n#.^..#\n######", pack((1, 1)), party=party((4, 1), health=1000))
    assert [event for event in run(world, 5).events if event.kind == "trap"] == []
    world = run(scene("#####\n#.^.#\n#####", party=party((1, 1), (0, "go", (3, 1)), health=1)), 5)
    assert world.party.square == (2, 1)
    assert world.events[-1].kind == "death"


def test_c6_f6_a_feuds_dead_leave_loot_and_pay_no_xp():
    rivals = pack((6, 1), None, "Meat", ["Frail"]), pack((7, 1), None, "Line", ["Archer"])
    world = scene(hall(9), *rivals, party=party((1, 1), (5, "go", (6, 1)), (12, "go", (1, 1))))
    assert run(world, 5).monsters[0].state == "dead"
    assert world.party.loot == 0
    assert run(world, 20).party.loot == 1
    assert world.party.xp == 0


@pytest.mark.parametrize("fights", [True, False])
def test_c6_f5_it_learns_a_resistance_only_from_its_own_hit(fights):
    kinds = {"A": {"resist": {"physical": 0.5, "fire": 1}, "pace": 0}}
    rivals = pack((2, 1), None, "Meat", ["A"]), pack((4, 1), None, "Line", ["Archer"])
    world = run(
        scene(hall(5), *rivals, party=party((1, 1), fights=fights), species=kinds, reach=2), 9
    )
    assert world.party.known == ({("A", "physical"): 0.5} if fights else {})
    assert sum("learns that A resists 50%" in text for text in party_log(world)) == fights


def test_ordered_to_strike_it_walks_up_and_fights_to_the_death():
    world = scene(
        hall(9), pack((8, 1), members=["Frail"]), party=party((1, 1), (0, "strike", "1.1"))
    )
    assert run(world, 9).party.xp == 7
    assert not world.party.is_busy


def test_orders_can_set_it_delving_and_make_it_stop_fighting():
    orders = party((1, 1), (0, "fights", False), (1, "delve", True), fights=True)
    world = run(scene("######\n#...>#\n######", pack((2, 1), members=["Frail"]), party=orders), 5)
    assert world.party.square == (4, 1)
    assert world.monsters[0].alive
