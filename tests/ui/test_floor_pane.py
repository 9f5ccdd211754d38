import pytest

from delvewright.core import shipped
from delvewright.sim.reasons import Cause
from delvewright.ui.floor.director import Director
from delvewright.workspace.recipe import load_recipe
from tests.screens import shown, until, where

GATE = shipped.DUNGEONS / "toll_gate.toml"


async def test_role_faction_facing_and_sleep_show_without_colour(opened):
    async with opened(GATE) as (app, _):
        assert [token for token in ("g←", "G↑", "p→", "Lz", "@→") if token not in shown(app)] == []


async def test_it_opens_paused_then_steps_plays_and_pauses(opened):
    async with opened(GATE) as (app, pilot):
        await pilot.press(".", ".", ".", ",", ">")
        assert app.floor_pane.world.clock == 62
        await pilot.press(*"++++", "space")
        await until(pilot, "dies.")
        await pilot.press("space")
        stopped = app.floor_pane.world.clock
        await pilot.pause(0.2)
        assert app.floor_pane.world.clock == stopped
        await pilot.press("r")
        assert "No blows yet" in shown(app)


async def test_the_controls_work_by_mouse_and_a_click_asks_why(opened):
    async with opened(GATE) as (app, pilot):
        for chip in ("#step", "#faster", "#step"):
            await pilot.click(chip)
        assert (app.floor_pane.world.clock, app.floor_pane.playback.speed) == (2, 2)
        await pilot.click(offset=where(app, "Lz"))
        assert "Serpent 4.1" in shown(app)
        assert "lairWakeRange 15" in shown(app)


@pytest.mark.parametrize("size", [(80, 24), (200, 55), (30, 8)])
async def test_every_zoom_shows_the_chosen_creature(opened, size):
    async with opened(size=size) as (app, pilot):
        await pilot.press("n")
        for _ in range(3):
            await pilot.press("z")
            await pilot.pause()
            assert "@" in "".join(app.floor_pane.view.render_line(y).text for y in range(size[1]))


async def test_the_next_seed_is_another_floor(opened):
    async with opened() as (app, pilot):
        before = app.floor_pane.world.dungeon.floors[0]
        await pilot.press("]")
        await until(pilot, f"seed {before.seed + 1}")
        assert app.floor_pane.world.dungeon.floors[0].rows != before.rows


def test_left_alone_the_camera_visits_every_kind_of_doing_in_the_tour():
    world, director, seen = load_recipe(shipped.TOUR)[0].stage(), Director(), set()
    for step in range(3, 1200, 3):
        world.run_to(step)
        if why := getattr(director.subject(world), "why", None):
            seen.add(why.cause)
    assert {Cause.WALKS_OUT, Cause.SEES_RIVAL, Cause.LEASH, Cause.SLEEPS} <= seen


async def test_panning_frees_the_camera_until_follow_is_clicked(opened):
    async with opened() as (app, pilot):
        await pilot.press(*["down"] * 5)
        assert "@→" not in shown(app)
        await pilot.click(offset=where(app, "Follow"))
        await until(pilot, "@→")
