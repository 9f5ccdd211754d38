"""The passes that all layouts share, tried on layouts made up for the purpose."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import delvewright as dw
from delvewright.analysis.recipe import Recipe
from delvewright.core import shipped, terrain
from delvewright.core.cancellation import Cancelled
from delvewright.core.constants.table import DEFAULTS
from delvewright.core.geometry import Rect
from delvewright.core.grid import Mask
from delvewright.dungeon.layouts import pipeline
from delvewright.dungeon.layouts.registry import Layout
from delvewright.dungeon.sheet.model import FloorPlan, Sheet
from delvewright.dungeon.stamping.placement import VaultPool

SIZE = (48, 32)
VAULTS = dw.open_library(shipped.VAULTS).vaults


def in_place_of_crawlers(lay_out, call):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pipeline, "LAYOUTS", {"crawlers": Layout("crawlers", lay_out, "")})
        return call()


def generated(lay_out, seed=1, **arguments):
    return in_place_of_crawlers(lay_out, lambda: dw.generate(seed, SIZE, **arguments))


def cells(site):
    """Lay a grid of walls with a door in each, so that rooms lie behind other rooms."""
    for column, row in site.bounds.squares():
        if column % 8 == 0 or row % 8 == 0:
            site.put((column, row), "+" if 4 in (column % 8, row % 8) else "#")


def noise(site):
    dice = site.dice()
    glyphs = "." * dice.between(2, 60) + "####%+:_~o"
    site.draw([[dice.pick(glyphs) for _ in range(site.width)] for _ in range(site.height)])


def noise_with_rooms(site):
    """Claim rooms that overlap each other, the walls and the vaults."""
    noise(site)
    dice = site.dice("rooms")
    rects = (Rect(dice.below(40), dice.below(24), dice.below(9), dice.below(9)) for _ in range(12))
    return [dw.RoomPlan(list(rect.squares())) for rect in rects]


@pytest.mark.parametrize("lay_out", [cells, noise, noise_with_rooms, lambda site: None])
@given(seed=st.integers(0, 10**6), vaults=st.lists(st.sampled_from(VAULTS), max_size=2))
def test_any_layout_gives_a_whole_floor_whose_keys_need_no_key(lay_out, seed, vaults):
    sheet = Sheet(seed=seed, floors=(FloorPlan(size=SIZE),))
    recipe = Recipe(sheet, DEFAULTS, VaultPool(tuple(vaults)))
    floor = in_place_of_crawlers(lay_out, recipe.create_world).dungeon.floors[0]
    up = floor.find(terrain.UP_STAIRS)
    reached = set(floor.passable.reachable_from(up))
    assert len(reached) == floor.walkable.sum()
    assert floor.find(terrain.DOWN_STAIRS) in reached
    assert set(floor.key_of_door) == set(floor.find_all(terrain.LOCKED_DOOR))
    assert set(floor.key_of_door.values()) <= set(
        Mask(floor.rows, terrain.OPEN + "+").reachable_from(up)
    )


def test_rooms_are_found_if_the_layout_names_none():
    floor = generated(cells, constants={"lockProb": 100})
    assert len(floor.rooms) == 24
    assert "locked" in floor.room_of_kind("goal").kinds
    assert "locked" not in floor.room_of_kind("start").kinds
    assert len(floor.packs) >= 2


def test_a_layout_cannot_change_a_vault():
    def vault_rows(lay_out):
        floor = generated(lay_out, vaults=VAULTS)
        return [floor.glyph_at(at) for at in floor.vaults[0].rect.squares()]

    assert vault_rows(noise) == vault_rows(lambda site: None)


def test_a_layout_that_records_nothing_is_one_step_of_the_build_view():
    plan = pipeline.WallsPlan(1, 1, SIZE, 1, DEFAULTS)
    replay = in_place_of_crawlers(cells, lambda: pipeline.record(plan, VaultPool()))
    assert replay.steps[1].text == "The layout crawlers lays its walls."


@pytest.mark.parametrize(
    ("lay_out", "cause"),
    [
        (lambda site: site.draw(["..."] * 3), "must draw 32 rows of 48 squares"),
        (lambda site: site.put((48, 2), "#"), "48,2 is off the 48x32 floor"),
        (lambda site: site.put((-1, 2), "#"), "-1,2 is off"),
        (lambda site: site.put((3, 2), "<"), "'<' at 3,2 is not one of # % ."),
        (lambda site: site.draw([[0] * 48] * 32), "0 at 1,1 is not one of"),
        (lambda site: site.draw(["#" * 48] * 32), "no open ground"),
        (lambda site: ["." * 48] * 32, "must return None or RoomPlans, not str"),
        (lambda site: [dw.RoomPlan([(99, 1)])], "lies off the 48x32 floor"),
        (lambda site: 1 / 0, r"test_layouts\.py:\d+: .*ZeroDivisionError"),
        (lambda site: site.put(5, "#"), r"test_layouts\.py:\d+: .*TypeError"),
    ],
)
def test_a_layout_that_misbehaves_is_named_with_the_seed_and_the_cause(lay_out, cause):
    with pytest.raises(dw.InputError, match=cause) as caught:
        generated(lay_out, seed=7)
    assert "the layout crawlers failed on seed 7, floor 1" in str(caught.value)


def test_cancelling_a_layout_is_no_failure():
    def cancelled(site):
        raise Cancelled

    with pytest.raises(Cancelled):
        generated(cancelled)


@pytest.mark.parametrize(("name", "cause"), [("Two Words", "one word"), ("crawlers", "already")])
def test_a_bad_or_taken_name_is_refused(name, cause):
    dw.generate()
    with pytest.raises(dw.InputError, match=cause):
        dw.register_layout(name, cells)
