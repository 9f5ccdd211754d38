import pytest
from pytest import approx

from delvewright import InputError
from tests.scenes import hall, pack, party, run, scene


def told(world):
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
    assert ("The party has no key to the door at 3,1." in told(world)) == (glyph == ".")


def test_it_says_so_when_there_is_no_way():
    world = run(scene("#####\n#._.#\n#####", party=party((1, 1), (0, "go", (3, 1)))), 1)
    assert told(world) == ["The party finds no way to 3,1."]


def test_it_takes_stairs_down_and_up():
    orders = party((1, 1), (0, "stairs", "down"), (5, "stairs", "up"))
    world = run(scene("#####\n#..>#\n#####", party=orders, below=["#####\n#.<.#\n#####"]), 4)
    assert (world.party.level.floor.number, world.party.square) == (2, (2, 1))
    assert (run(world, 6).party.level.floor.number, world.party.square) == (1, (3, 1))


def test_delving_it_fetches_the_key_and_goes_down():
    drawn, delver = "########\n#k.<=.>#\n########", {"orders": "delve"}
    world = run(scene(drawn, party=delver, below=["######\n#<..>#\n######"]), 15)
    assert (world.party.level.floor.number, world.party.square) == (2, (4, 1))


def test_its_kill_pays_xp_and_healing_restores_it():
    orders = party((3, 1), (1, "hit", "1.1"), (9, "heal", True))
    world = scene(hall(5), pack((1, 1), members=["Frail"]), pack((4, 1)), party=orders)
    assert run(world, 8.9).party.health < 10_000
    assert (run(world, 9).party.health, world.party.xp) == (10_000, 7)


def test_nobody_hunts_a_dead_party():
    world = run(scene(hall(5), pack((1, 1)), party=party((3, 1), health=1)), 20)
    assert (world.party.health, world.monsters[0].state) == (0, "idle")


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


def test_what_this_version_does_not_play_is_said():
    kinds = {"A": {"mind": "simple", "poisonous": True}}
    orders = party((1, 1), (1, "raise", "1.1"))
    warnings = scene(hall(5), pack((3, 1), members=["A"]), party=orders, species=kinds).warnings
    assert [
        word in text for word, text in zip(["simple", "poisonous", "raise"], warnings, strict=True)
    ] == [True] * 3
