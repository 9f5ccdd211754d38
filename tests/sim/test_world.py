"""Space, time, sight and the chase (rules W, M1 and M2)."""

from itertools import combinations

import pytest
from pytest import approx

from delvewright.analysis.recipe import load_recipe
from delvewright.core import shipped
from delvewright.core.space import fits
from delvewright.sim import records
from delvewright.sim.history.timeline import Timeline
from delvewright.sim.step import step
from delvewright.workspace.playback import Playback
from tests.scenes import (
    attacks,
    first,
    hall,
    pack,
    party,
    run,
    scene,
    states,
    watch,
    without_narration,
)
from tests.soak import crowded_floor, faults

CORNER = """
    #########
    #.......#
    #######.#
    #######.#
    #.......#
    #########
"""


def tour(seed=None, *settings):
    return load_recipe(shipped.TOUR, seed, settings=settings)[0].create_world()


def test_w1_a_creature_stands_in_the_middle_of_its_square():
    assert scene(hall(5, 3), pack((4, 2))).monsters[0].at == (13.5, 7.5)


def test_w2_speed_and_frame_rate_change_nothing():
    def played(notches, frame):
        playback = Playback(Timeline(tour()))
        playback.change_speed(notches)
        while playback.timeline.world.clock < 480:
            playback.advance(frame)
        playback.timeline.seek(480)
        events = without_narration(playback.timeline.log)
        return records.frame(playback.timeline.world), events[: len(straight.events)]

    straight = run(tour(), 8)
    expected = records.frame(straight), straight.events
    assert played(3, 0.1) == expected
    assert played(-1, 0.037) == expected


@pytest.mark.parametrize(
    ("glyph", "seen", "crossed"),
    [
        *((glyph, False, False) for glyph in "#%o+="),
        *((glyph, True, False) for glyph in "_~"),
        *((glyph, True, True) for glyph in ":.^,"),
    ],
)
def test_w3_what_blocks_sight_and_walking(glyph, seen, crossed):
    world = run(scene(f"#######\n#..{glyph}..#\n#######", pack((1, 1)), party=party((5, 1))), 5)
    assert ("hunting" in states(world)) == seen
    assert (world.monsters[0].at[0] > 9) == crossed


def test_w3_no_sight_slips_between_two_corners():
    world = scene("####\n#.##\n##.#\n####", pack((1, 1)), party=party((2, 2)))
    assert states(run(world, 1)) == []


def test_m2_a_flyer_crosses_water_and_ignores_its_role():
    bat = pack((1, 1), "lair", members=["Bat"])
    world = run(scene("#######\n#.~_~.#\n#######", bat, party=party((5, 1))), 5)
    assert attacks(world)


def test_w4_a_hunter_slides_along_a_ledge_and_finds_no_way_round():
    drawn = "#######\n#.._..#\n#.._..#\n#.._..#\n#.._..#\n#.....#\n#######"
    monster = run(scene(drawn, pack((2, 1)), party=party((4, 3))), 10).monsters[0]
    assert monster.at == approx((8.25, 10.5), abs=0.1)


def test_w4_a_shoulder_caught_on_a_corner_comes_free():
    drawn = "#########\n#...#...#\n#.......#\n#...#...#\n#########"
    world = scene(drawn, pack((3, 2)), party=party((7, 2)))
    world.monsters[0].at = world.monsters[0].next_at = (10.5, 6.1)
    assert attacks(run(world, 6))


def test_w4_a_guard_retraces_its_trail_round_corners():
    chased = party((2, 1), (0, "go", (2, 4)), pace=3.0)
    world = scene(CORNER, pack((1, 1), "guard"), party=chased, guardLeash=100)
    guard = run(world, 18).monsters[0]
    assert guard.square == (3, 4)
    world.party.health = 0
    assert all(watch(world, 40, lambda: fits(guard.ground, *guard.at, guard.radius)))
    assert guard.state == "idle"
    assert guard.at == (4.5, 4.5)


def test_w5_a_big_body_needs_a_passage_two_squares_wide():
    def reaches(second_row):
        drawn = f"#########\n#.......#\n#...{second_row}...#\n#########"
        world = scene(drawn, pack((2, 2), members=["Big"]), party=party((7, 1)))
        return bool(attacks(run(world, 10)))

    assert reaches(".")
    assert not reaches("#")


def test_w5_attackers_of_one_foe_spread_out_round_it():
    world = scene(hall(9, 5), pack((1, 3), members=["Dummy"] * 5), party=party((6, 3)))
    run(world, 12)
    assert min(a.distance_to(b) for a, b in combinations(world.monsters, 2)) > 1.4
    assert all(attacks(world, monster.id)[-1].step > 660 for monster in world.monsters)


def test_w6_a_feud_comes_before_the_party():
    rivals = pack((3, 1), faction="Meat"), pack((7, 1), faction="Line")
    assert states(run(scene(hall(9), *rivals, party=party((2, 1))), 2)) == ["feuding"]


@pytest.mark.parametrize("role", ["guard", "patrol", "lair"])
def test_w7_a_role_never_changes_how_a_monster_fights(role):
    def blows(role):
        world = scene(hall(5, 3), pack((2, 2), role), party=party((3, 2)))
        return [(e.text, e.details) for e in attacks(run(world, 10))][:8]

    assert blows(None)
    assert blows(role) == blows(None)


@pytest.mark.parametrize(("column", "hunts"), [(7, True), (8, False)])
def test_m1_it_sees_only_within_its_notice(column, hunts):
    world = run(scene(hall(12), pack((1, 1)), party=party((column, 1))), 1)
    assert world.monsters[0].at[0] == approx(7.5 if hunts else 4.5)


@pytest.mark.parametrize("memory", [5, 8])
def test_m1_it_goes_where_it_last_saw_the_party_then_gives_up(memory):
    world = scene(CORNER, pack((1, 1)), party=party((5, 1), (1, "put", (1, 4))), forgetAfter=memory)
    monster = run(world, 12).monsters[0]
    assert monster.at == approx((16.5, 4.5))
    assert first(world, "idle") == approx(1 + memory, abs=0.02)
    assert monster.why.constants == ["forgetAfter"]


def test_m1_a_hit_counts_as_a_sighting():
    world = run(scene(hall(20), pack((1, 1)), party=party((20, 1), (2, "hit", "1.1"))), 4)
    assert first(world, "hunting") == 2
    assert world.monsters[0].health == 999


@pytest.mark.parametrize("seed", range(1, 7))
def test_on_generated_floors_nobody_enters_a_wall_stays_stuck_or_waits_for_ever(seed):
    assert faults(crowded_floor(seed), seconds=100) == []


def test_monsters_that_settle_act_as_they_would_if_they_never_did():
    settling = tour()
    restless = tour()
    for _ in range(1800):
        for monster in restless.levels[0].living:
            monster.activate()
        step(settling)
        step(restless)
    assert len(settling.levels[0].active) < len(settling.levels[0].living) / 2
    assert records.frame(settling) == records.frame(restless)


def test_nobody_trembles_between_a_mates_call_and_feud_keep():
    assert faults(crowded_floor(197, "warren"), seconds=110) == []
