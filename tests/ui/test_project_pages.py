"""A project is made, edited and tuned by keys and by mouse."""

import pytest

import delvewright as dw
from delvewright.core import shipped
from tests.screens import shown, until, where


@pytest.fixture
def folder(tmp_path):
    return dw.new_project(tmp_path / "barrow").parent


async def click(pilot, text):
    await until(pilot, text)
    await pilot.click(offset=where(pilot.app, text))


async def test_a_new_project_is_made_and_opened(opened, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with opened() as (_, pilot):
        await pilot.press("ctrl+p", *"new project")
        await until(pilot, "A small dungeon of your own")
        await pilot.press("enter")
        await until(pilot, "The new project's folder")
        await pilot.press(*"mine", "enter")
        await until(pilot, "The Barrow")
    assert dw.check(tmp_path / "mine") == []


async def test_a_monster_is_added_tuned_and_saved(opened, folder):
    async with opened(folder) as (app, pilot):
        await pilot.press("f3", "ctrl+t", "down", "enter", *"Wight", "enter")
        await pilot.press("enter", "W", "enter", "down", "down", "right")
        await pilot.press("down", "down", "enter", *"lots", "enter")
        await until(pilot, "health must be")
        await pilot.press(*"20..30", "enter", "right")
        assert "*bestiary.toml" in shown(app)
        await pilot.press("ctrl+s")
    wight = dw.open_dungeon(folder).sheet.bestiary["Wight"]
    assert (wight.glyph, wight.faction, wight.health) == ("W", "Goblins", (21, 31))


async def test_floors_are_added_moved_and_painted_by_mouse(opened, folder):
    async with opened(folder, size=(120, 36)) as (_, pilot):
        for text in ("F3 Constants", "Dungeon", "Add a floor to draw", "Move it up", "Paint it"):
            await click(pilot, text)
        await until(pilot, "Floor 3 30x15")
        await pilot.press("right", "down", "~", "ctrl+s")
    assert dw.open_dungeon(folder).floors[2].rows[1].startswith("#~.")


async def test_a_reason_links_to_the_monsters_own_number(opened):
    async with opened(shipped.DUNGEONS / "guard.toml") as (app, pilot):
        world = app.workspace.dungeon.world
        while not (hunter := next((each for each in world.monsters if each.why.stats), None)):
            app.workspace.dungeon.playback.timeline.seek(world.clock + 1)
        app.workspace.dungeon.control_play(setattr, app.workspace, "selected", hunter.id)
        await pilot.press("c")
        await until(pilot, "notice: How far off it sees")
        await pilot.press("right")
        await until(pilot, "Played again to")
        assert app.workspace.dungeon.world.clock == world.clock
        assert (
            app.workspace.dungeon.world.by_id[hunter.id].species.notice == hunter.species.notice + 1
        )


async def test_the_next_seed_with_a_feud_is_found(opened, folder):
    async with opened(folder) as (app, pilot):
        await pilot.press("f")
        await until(pilot, "rivals here come to blows at")
        assert app.workspace.dungeon.seed == dw.next_feud(dw.open_dungeon(folder)).seed
