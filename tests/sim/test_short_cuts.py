"""The short cuts that make play fast change nothing that happens."""

from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from delvewright.analysis.recipe import load_recipe
from delvewright.core.grid import Mask
from delvewright.core.space import is_clear, square_at
from delvewright.sim.ai.views import possible_view
from delvewright.sim.step import run_to, step
from tests.soak import crowded_floor

SIDE = 9
maps = st.lists(st.text("...#", min_size=SIDE, max_size=SIDE), min_size=SIDE, max_size=SIDE)
points = st.tuples(*[st.floats(0.01, 3 * SIDE - 0.01)] * 2)


def may_see(view, square):
    return any(first <= square[0] <= last for first, last in view.get(square[1], ()))


@given(maps, st.lists(points, min_size=12, max_size=12))
def test_nothing_that_can_be_seen_is_ruled_out(rows, places):
    mask = Mask(rows, ".")
    for eye, seen in product(places, repeat=2):
        if is_clear(mask, eye, seen):
            assert may_see(possible_view(mask, square_at(*eye), SIDE), square_at(*seen))


def test_what_lies_round_a_bend_is_ruled_out():
    view = possible_view(Mask([".....", "####.", "....."], "."), (0, 0), 9)
    assert may_see(view, (4, 2))
    assert not may_see(view, (3, 2))


def history(seed, sight):
    settings = ["twoFactionRate=1", "raidRate=1", "packsPerFloor=30", f"feudSight={sight}"]
    world = load_recipe(None, seed, settings=settings)[0].create_world()
    run_to(world, 1500)
    return [(event.step, event.text) for event in world.events]


def test_feuds_begin_as_if_everyone_looked_for_every_rival_at_every_scan(monkeypatch):
    cases = [(1, 4), (2, 14), (3, 90)]
    monkeypatch.setattr("delvewright.sim.ai.senses._MANY_RIVALS", 0)
    quick = [history(*case) for case in cases]
    monkeypatch.setattr("delvewright.sim.ai.senses._MANY_RIVALS", 10**6)
    monkeypatch.setattr("delvewright.sim.ai.activation._FEW_MONSTERS", 0)
    assert quick == [history(*case) for case in cases]
    assert sum(any("feuds with" in text for _, text in each) for each in quick) > 1


def test_a_census_finds_whom_asking_everyone_would(monkeypatch):
    monkeypatch.setattr("delvewright.sim.state.proximity._FEW_MONSTERS", 0)
    quick = history(2, 14)
    monkeypatch.setattr("delvewright.sim.state.proximity._FEW_MONSTERS", 10**6)
    assert quick == history(2, 14)
    assert any("goes straight on" in text for _, text in quick)


@pytest.mark.parametrize("seed", [2, 3])
def test_monsters_that_wait_act_as_they_would_if_they_never_did(monkeypatch, seed):
    waiting = history(seed, 14)
    monkeypatch.setattr("delvewright.sim.state.creature.Monster.wait_until", lambda *_: None)
    assert waiting == history(seed, 14)


@pytest.mark.parametrize("seed", [15, 33, 39])
def test_a_feud_in_which_nothing_is_new_goes_as_the_full_rules_would_have_it(monkeypatch, seed):
    def play():
        world = crowded_floor(seed)
        run_to(world, 1500)
        places = [(each.at, each.facing) for each in world.monsters]
        return places, [(event.step, event.text) for event in world.events]

    quick = play()
    monkeypatch.setattr("delvewright.sim.ai.decide._fights_on", lambda *_: False)
    assert quick == play()
    assert any("feuds with" in text for _, text in quick[1])


def test_a_patrol_is_stranded_only_if_its_own_ground_has_no_other_room(write):
    rows = ["#########", "#...#...#", "#...:...#", "#...#...#", "#+#######", "#...#####"]
    rows += ["#...#####", "#########"]
    packs = (
        f"[[floor.pack]]\nmembers = ['Meat Beast']\nrole = 'patrol'\nat = {at}"
        for at in ([1, 5], [3, 6], [1, 1])
    )
    sheet = write("a.toml", "\n".join(["format = 1", "[[floor]]", f"map = {rows}", *packs]))
    [level] = load_recipe(sheet)[0].create_world().levels
    assert [route.pack.id for route in level.routes] == [3]


@pytest.mark.parametrize("seed", range(1, 5))
def test_skipping_quiet_steps_leaves_everyone_where_stepping_would(seed):
    settings = ["twoFactionRate=1", f"raidRate={seed % 2}", "patrolRest=1"]
    recipe, _ = load_recipe(None, seed, settings=settings)
    skipped = recipe.create_world()
    stepped = recipe.create_world()
    for clock in range(700, 4300, 700):
        run_to(skipped, clock)
        while stepped.clock < clock:
            step(stepped)
        assert skipped.clock == clock
        assert [each.at for each in skipped.monsters] == [each.at for each in stepped.monsters]
    assert skipped.events == stepped.events
