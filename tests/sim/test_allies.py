"""Raised allies (rules A, and their place in W6)."""

from delvewright.core.space import fits
from tests.scenes import attacks, hall, pack, party, run, scene, states, watch

BODY = {"Body": {"health": 1, "speed": 1000, "strength": 1}}
RAISING = (0, "hit", "1.1"), (0.5, "raise", "1.1")
BENDS = """
    #########
    #.......#
    #######.#
    #.....+.#
    #.#######
    #......>#
    #########
"""


def raised(drawn, *others, orders=(), at=(2, 1), **more):
    body = pack((1, 1), "guard", "Meat", ["Body"])
    return scene(drawn, body, *others, party=party(at, *RAISING, *orders), species=BODY, **more)


def test_a1_an_ally_has_no_role_or_faction_and_follows_round_corners_and_downstairs():
    world = raised(BENDS, orders=[(1, "stairs", "down")], below=["####\n#<.#\n####"])
    ally = world.monsters[0]
    assert all(watch(world, 30, lambda: fits(ally.ground, *ally.at, ally.radius)))
    assert ally.faction is None
    assert ally.role.name is None
    assert ally.state == "following"
    assert ally.level.floor.number == 2
    assert ally.distance_to(world.party) < 3.1


def test_a1_it_fights_what_hunts_the_party_and_nothing_else():
    hunter = pack((8, 1), None, "Meat")
    bystander = pack((3, 3), "lair", "Line")
    world = run(
        raised("##########\n#........#\n#__#######\n#...######\n##########", hunter, bystander), 12
    )
    assert {event.target for event in attacks(world)} == {"2.1"}
    assert world.monsters[0].why.text(world.constants).startswith("fights Dummy 2.1")


def test_a2_w6_who_is_hit_by_an_ally_fights_it_before_the_party_and_past_its_leash():
    world = run(raised(hall(9), pack((5, 1), "guard"), at=(3, 1), guardLeash=5), 9)
    blow = next(event for event in attacks(world) if event.kind == "hit")
    assert {event.target for event in attacks(world, "2.1") if event.step > blow.step} == {"1.1"}
    assert states(world, "2.1") == ["hunting", "feuding"]


def test_the_party_spares_its_ally_and_cannot_raise_the_living():
    world = run(raised(hall(3), orders=[(1, "fights", True), (2, "raise", "1.1")], reach=9), 5)
    assert len(attacks(world, "party")) == 1
    assert "cannot raise Body 1.1, which is alive" in world.events[-1].text


def test_a_feud_with_one_that_is_raised_at_once_is_over():
    rival = pack((4, 1), None, "Line", ["Post"])
    orders = party((8, 1), (1, "hit", "1.1"), (1, "raise", "1.1"))
    kinds = {"Body": {"health": 1, "pace": 0}}
    world = scene(hall(9), pack((1, 1), None, "Meat", ["Body"]), rival, party=orders, species=kinds)
    assert run(world, 2).monsters[1].feud is None
