"""The designer asks for a floor, a fair feud or a softer room, and gets it as an edit."""

import re

import pytest

from tests.samples import GAUNTLET
from tests.screens import shown, until, where

ROOMS = "format = 1\n[constants]\nlayout = 'rooms'\n[[floor]]\nsize = [44, 30]\n"


@pytest.fixture
def rooms(write):
    return write("a.toml", ROOMS)


@pytest.fixture
def gauntlet(write):
    return write("a.toml", GAUNTLET.replace("health = 60", "health = 30"))


async def test_the_constants_pane_judges_its_floor_and_steps_to_one_that_passes(opened, rooms):
    async with opened(rooms) as (app, pilot):
        path = app.workspace.dungeon.built_floor.measures["pathLength"]
        await pilot.press("f3", "ctrl+b", *f"pathLenth={path + 1}..", "enter")
        await until(pilot, "did you mean pathLength")
        await pilot.press("ctrl+u", *f"pathLength={path + 1}..", "enter")
        await until(pilot, f"✗ Fails: pathLength {path}")
        await pilot.press("ctrl+f")
        await until(pilot, "✓ Passes")
        assert app.workspace.dungeon.built_floor.measures["pathLength"] > path


async def test_a_point_of_the_scatter_plot_opens_its_floor(opened, rooms):
    async with opened(rooms) as (app, pilot):
        await pilot.press("f3", "f9", "backspace", "shift+tab", *"1-6", "enter")
        await until(pilot, "mean, with its 95% interval")
        await pilot.press("f7", *"path", "enter")
        await until(pilot, "Enter opens it")
        await pilot.press("left", "right", "up")
        await pilot.pause()
        seed, path = re.search(r"Seed (\d+): .*path (\d+)", shown(app)).groups()
        await pilot.press("enter")
        await until(pilot, f"Seed {seed} ")
        app.workspace.wait()
        assert app.workspace.dungeon.built_floor.measures["pathLength"] == int(path)


async def test_a_sweep_lists_the_seeds_that_pass(opened, rooms):
    async with opened(rooms) as (_, pilot):
        await pilot.press("f3", "ctrl+b", *"rooms=2.. loops=90..", "enter")
        await pilot.press("f9", "backspace", "shift+tab", *"1-4", "enter")
        await until(pilot, "Every want is met on 0 of 4 floors")
        await until(pilot, "No seed passes")


async def test_the_table_of_influence_leads_to_a_constant(opened, rooms):
    async with opened(rooms) as (app, pilot):
        await pilot.press("f3", "f9", "ctrl+t", *"trapsPerFloor=0..40", "enter")
        await until(pilot, "trapsPerFloor 0 → 40: traps +")
        await pilot.press("enter")
        await until(pilot, "trapsPerFloor = 6")
        assert app.constants_pane.constant.name == "trapsPerFloor"


@pytest.mark.parametrize(("key", "is_kept"), [("ctrl+a", True), ("ctrl+z", False)])
async def test_a_tuned_layout_is_proposed_and_then_accepted_or_undone(opened, rooms, key, is_kept):
    async with opened(rooms) as (app, pilot):
        await pilot.press("f3", "f11", *"rooms=7..", "tab", *"roomCount", "enter")
        await until(pilot, "These values meet the wants")
        await pilot.press("enter")
        await until(pilot, "Proposed: roomCount=")
        await until(pilot, "✓ Passes")
        await pilot.press(key)
        await until(pilot, "✓ Passes" if is_kept else "✗ Fails")
        assert "Proposed" not in shown(app)
        assert app.workspace.files.constants_document.is_dirty == is_kept


async def test_a_want_that_makes_no_sense_starts_no_search(opened, rooms):
    async with opened(rooms) as (app, pilot):
        await pilot.press("f3", "f11", *"rooms=3..5", "tab", *"[red]x", "enter")
        await until(pilot, "no constant is called '[red]x'")
        assert not app.screen.is_busy


async def delved(pilot):
    await pilot.press("D", "shift+tab", *"12", "enter")
    await until(pilot, "Deadliest places")


async def test_the_deadliest_room_is_softened_by_a_click(opened, gauntlet):
    async with opened(gauntlet) as (app, pilot):
        await delved(pilot)
        await until(pilot, "9 is")
        await pilot.click(offset=where(app, "floor 1, "))
        await until(pilot, "Soften")
        await pilot.click(offset=where(app, "Soften"))
        await until(pilot, "Proposed: pack 1 loses one Line Recruit")
        assert len(app.workspace.dungeon.recipe.build().floors[0].packs[0].members) == 2
        await pilot.press("D")
        await until(pilot, "from before your last changes")


async def test_a_death_that_is_watched_happens_even_if_the_sheets_party_stands_still(opened, write):
    text = GAUNTLET.replace("health = 60", "health = 30").replace('orders = "delve"', "")
    async with opened(write("a.toml", text)) as (app, pilot):
        await delved(pilot)
        delve = next(each for each in app.screen.result[0].delves if each.death)
        await pilot.press("enter", "w")
        await until(pilot, "Pause")
        app.workspace.dungeon.playback.timeline.seek(round(60 * delve.seconds))
        assert not app.workspace.dungeon.world.party.alive
        assert app.workspace.files.unsaved == []
