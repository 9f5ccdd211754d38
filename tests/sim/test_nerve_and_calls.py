"""Pack alerts, flight, aggression, sentries, spacing, the next foe and heals (rules N5 to N11)."""

import ast
import inspect
from itertools import combinations, pairwise

import pytest
from pytest import approx

import delvewright as dw
from delvewright.sim.explain import why_not
from delvewright.sim.history.scenes import scene_text
from delvewright.sim.roles import sentry
from tests.scenes import attacks, hall, pack, party, run, scene, states, watch
from tests.soak import resting_on_each_other

DOORWAY = """
    ############
    ######.....#
    ######.....#
    #..........#
    ######.....#
    ######.....#
    ############
"""
TWO_ROOMS = """
    ################
    #......#.......#
    #......#.......#
    #......:.......#
    ################
"""
POND = "#########\n#...~...#\n#########"
COWARD = {"Coward": {"health": 10, "fleeBelow": 1.0}}


def why(world, id_="1.1"):
    return world.by_id[id_].reason.text(world.constants)


def doubts(world, id_="1.1"):
    return " ".join(each.text(world.constants) for each in why_not(world, world.by_id[id_]))


def six_at_the_doorway(**constants):
    world = scene(DOORWAY, pack((7, 3), members=["Dummy"] * 6), party=party((2, 3)), **constants)
    return run(world, 12)


def test_n5_all_of_a_pack_join_the_hunt_of_one():
    world = six_at_the_doorway(packAlertRange=12)
    assert all(attacks(world, monster.id) for monster in world.monsters)
    assert any("as its pack mate 1." in e.text.replace("Dummy ", "") for e in world.events)


def test_n5_is_off_by_default_and_the_idle_say_so():
    world = six_at_the_doorway()
    idle = [monster for monster in world.monsters if monster.state == "idle"]
    assert idle
    assert "beyond packAlertRange 0" in doubts(world, idle[0].id)


@pytest.mark.parametrize(("reach", "joins"), [(2, False), (4, True)])
def test_n5_a_mate_joins_a_feud_only_within_range(reach, joins):
    ours = pack((2, 1), None, "Meat", ["Post", "Dummy"])
    world = scene(hall(9), ours, pack((6, 1), None, "Line", ["Post"]), packAlertRange=reach)
    assert world.by_id["1.2"].at[0] == 4.5
    assert ("feuding" in states(run(world, 1), "1.2")) == joins


def test_n6_a_hurt_coward_runs_and_fights_when_cornered():
    orders = party((3, 1), (0.1, "hit", "1.1"), (6, "go", (7, 1)))
    world = scene(hall(8), pack((4, 1), members=["Coward"]), party=orders, species=COWARD)
    assert run(world, 2).monsters[0].state == "fleeing"
    assert "9 of 10 health is under its fleeBelow of 1" in why(world)
    assert world.monsters[0].reason.stats == ["Coward.fleeBelow"]
    blows_so_far = len(attacks(world))
    assert run(world, 6).monsters[0].at[0] > 25
    assert len(attacks(world)) == blows_so_far
    assert len(attacks(run(world, 14))) > blows_so_far
    assert "is cornered" in why(world)


def test_n6_a_simple_mind_flees_by_squares():
    kinds = {"Coward": COWARD["Coward"] | {"mind": "simple"}}
    orders = party((3, 1), (0.1, "hit", "1.1"))
    world = run(scene(hall(8), pack((4, 1), members=["Coward"]), party=orders, species=kinds), 6)
    assert world.monsters[0].at == (25.5, 4.5)


def test_n6_a_standing_feud_is_broken_off_when_health_falls():
    kinds = {"Coward": {"health": 10, "fleeBelow": 0.7}}
    rivals = pack((9, 1), None, "Meat", ["Coward"]), pack((8, 1), None, "Line", ["Post"])
    assert states(run(scene(hall(20), *rivals, species=kinds), 20))[:2] == ["feuding", "fleeing"]


@pytest.mark.parametrize("aggression", [0, 0.3, 1])
def test_n7_aggression_is_the_share_of_chances_that_it_takes(aggression):
    kinds = {"Timid": {"aggression": aggression}}
    world = scene(hall(4), pack((2, 1), members=["Timid"]), party=party((1, 1)), species=kinds)
    assert len(attacks(run(world, 300))) / 300 == approx(aggression, abs=0.07)


def test_n7_it_hesitates_to_close_in_and_says_why():
    kinds = {"Timid": {"aggression": 0}}
    world = scene(hall(6), pack((5, 1), members=["Timid"]), party=party((1, 1)), species=kinds)
    assert run(world, 5).monsters[0].at == (16.5, 4.5)
    assert why(world) == "hesitates before the party, with its aggression of 0"


def alarmed(**constants):
    packs = (
        pack((5, 1), "sentry", "Meat"),
        pack((10, 1), "lair", "Meat"),
        pack((13, 1), "lair", "Line"),
    )
    quiet = {"friends": [["Meat", "Line"]], "lairWakeRange": 0}
    return run(scene(TWO_ROOMS, *packs, party=party((1, 1)), **quiet, **constants), 15)


def test_n8_an_alarm_wakes_its_own_faction_and_draws_it_round_a_wall():
    world = alarmed()
    assert attacks(world, "2.1")
    assert any("Dummy 1.1 raised an alarm 15.0 m away" in event.text for event in world.events)
    assert states(world, "3.1") == []


def test_n8_a_sentry_holds_its_post_and_is_not_heard_beyond_its_range():
    world = alarmed(alarmRange=14)
    assert world.monsters[0].at == (16.5, 4.5)
    assert "holds its post" in doubts(world)
    assert [event.actor for event in world.events if event.kind == "alarm"] == ["1.1", "1.1"]
    assert states(world, "2.1") == []


def test_n8_an_alarm_draws_to_a_rival_beyond_feud_keep():
    packs = pack((4, 1), "sentry", "Meat"), pack((13, 1), "guard", "Meat")
    world = run(scene(hall(14), *packs, pack((1, 1), None, "Line", ["Post"])), 15)
    assert attacks(world, "2.1")


def test_n8_the_sentry_uses_only_public_names():
    imports = (node for node in ast.walk(ast.parse(inspect.getsource(sentry))))
    ours = (n for n in imports if isinstance(n, ast.ImportFrom) and "delvewright" in n.module)
    assert {alias.name for node in ours for alias in node.names} <= set(dw.__all__)


def test_n9_a_patrol_takes_up_its_spacing_after_a_hunt():
    orders = party((6, 5), (9, "put", (1, 7)))
    file = pack((1, 1), "patrol", members=["Dummy"] * 3, route=[(30, 1)])
    world = run(scene(hall(30, 5) + "\n#.#", file, party=orders), 40)
    assert all(states(world, monster.id)[-1] == "patrolling" for monster in world.monsters)
    assert all("returning" in states(world, monster.id) for monster in world.monsters)
    places = sorted(monster.at[0] for monster in world.monsters)
    assert min(after - before for before, after in pairwise(places)) >= 2 - 1e-3


@pytest.mark.parametrize(
    "packs",
    [
        [pack((1, 2), "patrol", route=[(9, 2)]), pack((9, 2), "guard")],
        [pack((1, 1), "patrol", route=[(9, 2)]), pack((1, 3), "patrol", route=[(9, 2)])],
        [pack((1, 2), "patrol", members=["Dummy"] * 5, route=[(2, 2)])],
        [pack((2, 2), "patrol", members=["Big"] * 2, route=[(9, 2)])],
        [pack((2, 2), "guard"), pack((2, 2), "guard", members=["Big"])],
    ],
    ids=["a post at the end", "one end", "a short route", "big members", "one square"],
)
def test_n9_nobody_rests_on_another(packs):
    world = scene(hall(10, 4), *packs)
    assert not any(watch(world, 90, lambda: list(resting_on_each_other(world))))
    assert "resting" in states(world) or packs[0]["role"] == "guard"


def test_n9_hunters_that_lose_the_party_stand_apart():
    orders = party((9, 2), (1, "put", (1, 5)))
    world = scene(hall(10, 3) + "\n#.#", pack((5, 2), members=["Dummy"] * 4), party=orders)
    assert {monster.state for monster in run(world, 10).monsters} == {"idle"}
    assert min(one.distance_to(other) for one, other in combinations(world.monsters, 2)) >= 1.49


def test_n9_two_patrols_do_not_walk_as_one():
    files = [pack((1, 1), "patrol", route=[(3, 1), (20, 1)])] * 2
    one, other = run(scene(hall(20), *files), 10).monsters
    assert one.distance_to(other) >= 1.5


def test_n10_it_goes_straight_on_to_the_next_foe():
    foes = pack((2, 1), None, "Line", ["Frail"]), pack((5, 1), None, "Line", ["Post"])
    world = run(scene(hall(9), pack((1, 1), "guard", "Meat"), *foes), 10)
    assert states(world) == ["feuding"]
    assert attacks(world)[-1].target == "3.1"
    assert why(world).startswith("goes straight on to Post 3.1")


def delver(heals):
    brute = {"Brute": {"strength": 30, "speed": 1000}}
    plan = {"at": (1, 1), "health": 100, "speed": 0, "orders": "delve", "heals": heals}
    return scene(
        "######\n#...>#\n######", pack((2, 1), members=["Brute"]), party=plan, species=brute
    )


@pytest.mark.parametrize("heals", [0, 2])
def test_n11_a_delving_party_uses_its_heals_and_no_more(heals):
    world = run(delver(heals), 120)
    used = [event for event in world.events if event.kind == "heal"]
    assert len(used) == heals
    assert all("under healBelow 0.4" in event.text for event in used)
    assert not world.party.alive


def test_n11_a_scene_keeps_the_heals_that_are_left():
    world = delver(5)
    while world.party.heals == 5:
        run(world, world.clock / 60 + 0.1)
    assert "heals = 4" in scene_text(world)


@pytest.mark.parametrize(("glyph", "name"), [("~", "deep water"), ("_", "ledge")])
def test_a_monster_that_cannot_reach_its_foe_names_what_is_in_the_way(glyph, name):
    rivals = pack((2, 1), "guard", "Meat"), pack((6, 1), "guard", "Line")
    world = run(scene(POND.replace("~", glyph), *rivals), 5)
    assert why(world).endswith(f"but the {name} at 4,1 is in its way")
    assert name in doubts(world)
    assert "reach" not in doubts(world)
    assert [event.actor for event in world.events if event.kind == "obstacle"] == ["1.1", "2.1"]


def test_a_big_monster_names_a_gap_that_is_too_narrow():
    world = run(scene(DOORWAY, pack((8, 3), members=["Big"]), party=party((3, 3))), 8)
    assert "a gap too narrow for it" in why(world)
