"""The screen follows the job, and remembers how the user has arranged it."""

import pytest

from delvewright.core import shipped
from tests.screens import shown, until

WIDE = (160, 45)
CRAWL = shipped.VAULTS / "crawl_sample.des"
ROOM = "NAME: {}\nMAP\nxxxx\n@..x\nxxxx\nENDMAP\n"


def visible(app):
    panes = (*app.panes.values(), app.plan_pane)
    return [pane.id for pane in panes if pane.region.area]


@pytest.mark.parametrize(
    ("paths", "panes"),
    [
        ([], ["vault", "constants", "floor"]),
        ([shipped.TEMPLATE], ["vault", "constants", "floor"]),
        ([CRAWL], ["vault"]),
        ([shipped.DEFAULT_CONSTANTS], ["constants", "plan"]),
    ],
)
async def test_what_is_opened_decides_the_panes(opened, paths, panes):
    async with opened(*paths, size=WIDE) as (app, pilot):
        await pilot.pause()
        assert visible(app) == panes
        assert ("is a workbench" in shown(app)) == (not paths)


@pytest.mark.parametrize("size", [(80, 24), (120, 36), (140, 36), WIDE, (200, 55)])
async def test_the_first_screen_shows_the_whole_floor_and_two_ways_in(opened, size):
    async with opened(size=size) as (app, pilot):
        await until(pilot, "New project")
        await until(pilot, "Space plays")
        assert " Open " in shown(app)
        view = app.floor_pane.view
        floor = app.workspace.dungeon.level.floor
        assert view.zoom.shows_whole((floor.width, floor.height), view.size)


async def test_the_floor_appears_when_a_vault_is_tried(opened):
    async with opened(CRAWL, size=WIDE) as (app, pilot):
        await pilot.press("ctrl+t")
        await until(pilot, "Space plays")
        assert visible(app) == ["vault", "floor"]


async def test_a_games_files_open_on_a_real_vault_and_then_on_the_last_one(opened, write):
    dot = "NAME: dot\nMAP\n.\nENDMAP\n"
    path = write("a.des", dot + "".join(map(ROOM.format, ("gate_test", "hut", "barn"))))
    async with opened(path) as (app, pilot):
        assert app.workspace.editor.vault.name == "hut"
        await pilot.press("pagedown", "ctrl+q")
    async with opened(path) as (app, _):
        assert app.workspace.editor.vault.name == "barn"


async def test_hiding_and_resizing_are_remembered_for_that_job_alone(opened):
    async with opened(shipped.TEMPLATE, size=WIDE) as (app, pilot):
        usual = app.constants_pane.region.width
        await pilot.press("f12", "v", ">", ">", "escape")
    async with opened(shipped.TEMPLATE, size=WIDE) as (app, pilot):
        assert visible(app) == ["constants", "floor"]
        assert app.constants_pane.region.width == usual + 16
        await pilot.press("f2")
        assert "vault" in visible(app)
    async with opened(size=WIDE) as (app, _):
        assert "vault" in visible(app)


async def test_a_border_is_dragged(opened):
    async with opened(size=WIDE) as (app, pilot):
        await pilot.pause()
        await pilot.mouse_down(offset=(app.floor_pane.region.x, 20))
        await pilot.hover(offset=(80, 20))
        await pilot.mouse_up(offset=(80, 20))
        await pilot.pause()
        assert app.floor_pane.region.x == 80
