"""Saved scenes and rewinding (rules K), a player's orders, and the bounds on what is kept."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from delvewright import InputError
from delvewright.analysis.recipe import Recipe, load_recipe
from delvewright.core import shipped
from delvewright.core.constants.table import DEFAULTS
from delvewright.dungeon.sheet.model import Order
from delvewright.dungeon.sheet.reader import parse_sheet
from delvewright.sim import records
from delvewright.sim.history import timeline
from delvewright.sim.history.scenes import scene_text
from delvewright.sim.history.snapshots import Snapshot
from delvewright.sim.history.timeline import Timeline
from tests.scenes import hall, pack, party, run, scene, without_narration

ROOMS = """
    ################
    #.....#........#
    #..k..=...,....#
    #.....#........#
    ################
"""


def tour():
    return load_recipe(shipped.TOUR)[0].create_world()


def loaded(text):
    sheet = parse_sheet(text)
    assert sheet.warnings == ()
    return Recipe(sheet, DEFAULTS.with_values(dict(sheet.settings))).create_world()


def reloaded(world):
    return loaded(scene_text(world))


def kept(world):
    frame = records.frame(world)
    for monster in frame["monsters"]:
        monster["state"] = monster["state"] == "dead"
        del monster["why"], monster["target"]
    return frame, [(level.opened_doors, level.taken, len(level.loot)) for level in world.levels]


@pytest.mark.parametrize("seconds", [0, 6.5, 14, 45])
def test_k1_a_scene_keeps_places_health_the_dead_the_doors_and_the_clock(seconds):
    world = run(tour(), seconds)
    again = reloaded(world)
    assert kept(again) == kept(world)
    assert scene_text(again) == scene_text(world)


def test_k1_the_party_keeps_its_key_its_gains_and_its_orders():
    orders = party((1, 2), (0, "go", (12, 2)), (20, "go", (1, 1)), (30, "go", (14, 2)))
    world = reloaded(run(scene(ROOMS, party=orders, trapDamage=2), 2))
    assert run(world, 19).party.square == (12, 2)
    assert world.party.treasure == 1
    assert run(reloaded(world), 60).party.square == (14, 2)
    assert world.constants.trapDamage == 2


def test_k1_a_guard_walks_to_its_post_and_an_idle_lair_is_asleep():
    lure = party((6, 2), (0, "hit", "2.1"), (0, "hit", "1.1"), (1, "put", (14, 2)))
    world = scene(
        ROOMS.replace("=", ":"),
        pack((1, 1), "guard"),
        pack((1, 3), "lair", members=["Post"]),
        party=lure,
    )
    run(world, 1.5).party.health = 0
    again = reloaded(run(world, 1.6))
    assert [m.state for m in world.monsters] == ["returning", "idle"]
    assert [m.state for m in run(again, 1.7).monsters] == ["returning", "asleep"]
    assert run(again, 9).monsters[0].at == (4.5, 4.5)


def test_k1_a_patrol_walks_on_from_the_nearest_point_of_its_route():
    world = run(scene(hall(20, 3), pack((1, 1), "patrol", route=[(20, 1)])), 10)
    assert run(reloaded(world), 12).monsters[0].at == approx(run(world, 12).monsters[0].at)
    world.monsters[0].at = (40.0, 7.5)
    again = reloaded(world)
    assert run(again, 13).monsters[0].at == approx((40, 4.5))
    assert run(again, 15).monsters[0].at == approx((42.7, 4.5), abs=0.05)


def test_k1_a_lair_that_followed_the_party_downstairs_is_awake_there():
    orders = party((1, 1), (3, "stairs", "down"))
    drawn = "#####\n#>..#\n#...#\n#...#\n#####"
    world = scene(drawn, pack((2, 1), "lair"), party=orders, below=["#####\n#<..#\n#####"])
    again = run(reloaded(run(world, 9)), 10)
    assert again.monsters[0].level.floor.number == 2
    assert again.monsters[0].state == "hunting"


def test_k1_allies_followers_and_poison_are_kept():
    kinds = {
        "A": {"poisonous": True, "attackerAdvantage": 99},
        "Body": {"health": 1, "speed": 9999},
    }
    orders = party((1, 1), (0, "hit", "2.1"), (3, "raise", "2.1"), (3.1, "stairs", "down"))
    packs = pack((2, 1), "lair", members=["A"]), pack((5, 1), members=["Body"])
    world = scene(
        "########\n#>.....#\n########",
        *packs,
        party=orders,
        species=kinds,
        below=["#####\n#<..#\n#####"],
    )
    again = reloaded(run(world, 9))
    assert kept(again) == kept(world)
    assert [(m.level.floor.number, m.is_ally) for m in again.monsters] == [(2, False), (2, True)]
    assert again.party.poison


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("x = 4.5", "x = 0.5", r"\d+: scene, monsters 1: Dummy 1.1 does not fit at 0.5,4.5 m"),
        ('id = "1.1"', 'id = "7.1"', "no monster has the id '7.1'"),
        ("opened = []", "opened = [[1, 1]]", "1,1, which is no door"),
        ("x = 4.5", "x = nan", "x must be a number"),
    ],
)
def test_a_scene_that_does_not_fit_is_refused(old, new, cause):
    with pytest.raises(InputError, match=cause):
        loaded(scene_text(scene(hall(3), pack((1, 1)))).replace(old, new))


@settings(max_examples=8)
@given(st.lists(st.integers(0, 1500), max_size=6))
def test_k2_going_back_and_playing_on_gives_the_same_history(seeks):
    line = Timeline(tour())
    straight = run(tour(), 25)
    for step in (*seeks, 1500):
        line.seek(step)
    assert records.frame(line.world) == records.frame(straight)
    assert without_narration(line.log) == straight.events


def test_a_players_orders_are_part_of_the_history_and_a_new_one_ends_the_old_future():
    line = Timeline(scene(hall(9, 3), party=party((5, 2), (3, "go", (5, 3)))))
    line.seek(60)
    line.command(Order(0, "go", (9, 2)))
    line.seek(600)
    assert line.world.party.square == (9, 2)
    line.seek(0)
    line.seek(599)
    assert line.world.party.square == (9, 2)
    line.seek(30)
    line.command(Order(0, "go", (1, 2)))
    line.command(Order(0, "heal"))
    assert line.frontier == 30
    line.seek(600)
    assert line.world.party.square == (1, 2)
    assert len(line.log) == 1


def test_what_is_remembered_stays_bounded_and_every_moment_can_still_be_reached(monkeypatch):
    monkeypatch.setattr(timeline, "MOST_SNAPSHOT_BYTES", 40_000)
    monkeypatch.setattr(timeline, "MOST_EVENTS", 200)
    monkeypatch.setattr(timeline, "_MOST_MARKS", 50)

    def endless():
        rivals = pack((1, 1), None, "Meat", ["A"]), pack((3, 1), None, "Line", ["A"])
        return scene(hall(3), *rivals, species={"A": {"health": 10**6}}, attackEvery=0.1)

    line = Timeline(endless())
    line.seek(12_000)
    assert sum(len(snapshot.state) for snapshot in line._snapshots) < 45_000
    assert len(line.log) <= 200
    assert len(list(line.marks)) <= 50
    assert line.world.events == []
    line.seek(3001)
    straight = run(endless(), 3001 / 60)
    assert records.frame(line.world) == records.frame(straight)
    assert line.log[-5:] == straight.events[-5:]


def test_a_long_chain_of_foes_can_be_kept():
    world = scene(hall(40, 20), pack((20, 10), members=["Dummy"] * 700))
    for monster, next_one in zip(world.monsters, world.monsters[1:], strict=False):
        monster.target = next_one
    assert Snapshot.of(world).restored().monsters[-2].target.id == "1.700"
