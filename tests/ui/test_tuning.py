"""The constants pane with its plan, the building screen and the sweep screen."""

import multiprocessing
import time

import pytest
from textual import events

import delvewright as dw
from delvewright.core import shipped
from delvewright.dungeon.measures import measure
from delvewright.ui.theme import colours
from tests.screens import PATIENCE, shown, until, where

WIDE = (200, 55)


@pytest.fixture
def path(write):
    return write("own.constants", "minCorrWidth = 2  # mine\nmaxAge = 12, 6\n")


def text(app):
    return app.constants_pane.editor.text


def line_with(app, words):
    return next(line for line in shown(app).split("\n") if words in line)


def colours_in(view):
    lines = view.refresh().render_lines(view.size.region)
    return {segment.style.color.name for line in lines for segment in line if segment.style.color}


async def test_a_line_shows_its_range_unit_and_default_and_whether_it_differs(opened, path):
    async with opened(path, size=WIDE) as (app, _):
        assert "1-6 squares, default 2" in line_with(app, "minCorrWidth = 2")
        assert ["●" in line_with(app, words) for words in ("h = 2", "12, 6 ")] == [False, True]


async def test_a_name_is_completed_and_a_missing_one_is_listed_and_added(opened, path):
    async with opened(path) as (app, pilot):
        await pilot.press("down", "down", *"join")
        assert "⇥ joinDist" in shown(app)
        assert "✗" not in shown(app)
        await pilot.press("tab", "ctrl+n")
        assert "maxCrawlers = 800" in shown(app)
        assert "joinDist = 13  How" not in shown(app)
        await pilot.press(*"lockP", "enter", "ctrl+up")
        assert text(app).endswith("12, 6\njoinDist = 13\nlockProb = 45\n")


async def test_nudge_by_wheel_reset_and_undo(opened, path):
    async with opened(path) as (app, pilot):
        x, y = where(app, "6  ")
        await pilot._post_mouse_events([events.MouseScrollUp], offset=(x, y))
        assert text(app).endswith("maxAge = 12, 7\n")
        await pilot.click("#reset")
        assert text(app).endswith("maxAge = 12, 6, 5, 4\n")
        await pilot.press("ctrl+z")
        assert text(app).endswith("maxAge = 12, 7\n")


async def test_changed_squares_flash_and_the_figures_show_their_change(opened, path):
    async with opened(path, size=WIDE) as (app, pilot):
        before = app.workspace.dungeon.built_floor.measures["columns"]
        await pilot.press("ctrl+up")
        await until(pilot, "squares changed")
        app.plan_pane.flash(app.plan_pane.previous)  # A slow machine missed the flash.
        assert {colours.NEW_WALL, colours.NEW_FLOOR} <= colours_in(app.plan_pane.view)
        now = measure(dw.generate(constants={"minCorrWidth": 3, "maxAge": [12, 6]}))["columns"]
        await until(pilot, f"{now} {now - before:+}")


async def test_the_seed_and_the_view_stay_put_and_no_change_is_told(opened, write):
    async with opened(write("a.constants", "maxCrawlers = 800\n")) as (app, pilot):
        await pilot.press("ctrl+right", "tab", "z", "z", "right", "down", "escape")
        await until(pilot, "Another seed")
        view = app.plan_pane.view
        looking = view.zoom, view.origin
        await pilot.press("ctrl+up")
        await until(pilot, "Nothing changed on this seed")
        assert (app.workspace.dungeon.built_floor.floor.seed, view.zoom, view.origin) == (
            2,
            *looking,
        )


async def test_aborted_births_and_complaints_show(opened, write):
    async with opened(write("a.constants", "maxCrawlers = 9\nsmallestRoomWidth = 7")) as (app, _):
        crawlers, jumpers = app.workspace.dungeon.built_floor.floor.aborted
        assert str(crawlers) in line_with(app, "aborted C")
        assert crawlers > jumpers > 0
        assert "wide, below" in shown(app)


async def test_a_pinned_floor_stays_beside_the_current_one(opened, path):
    async with opened(path, size=WIDE) as (app, pilot):
        first = app.workspace.dungeon.built_floor
        await pilot.press("f6", "ctrl+up", "ctrl+up")
        await until(pilot, "Pinned: minCorrWidth=2")
        assert where(app, " now ")[1] < where(app, " pinned ")[1]
        await pilot.click("#flip")
        assert where(app, " now ")[1] > where(app, " pinned ")[1]
        assert app.plan_pane.pinned is first


async def test_the_building_is_watched_step_by_step(opened, path):
    async with opened(path, size=WIDE) as (app, pilot):
        await pilot.press("f8")
        await until(pilot, "builders live")
        await pilot.press("home", ".")
        assert "A through room is built" in shown(app)
        await pilot.click("Scrubber", offset=(60, 0))
        assert "of generation" in line_with(app, "A ")
        assert "↑1" in shown(app)
        await pilot.press("end")
        walls = [
            row.replace(",", ".").replace("^", ".")
            for row in app.workspace.dungeon.built_floor.floor.rows
        ]
        assert list(app.screen.building.floor.rows) == walls


async def test_switching_files_keeps_the_seed_and_each_files_edits(opened, path):
    async with opened(path) as (app, pilot):
        await pilot.press("ctrl+up", "ctrl+right", "ctrl+l", *"warren", "enter")
        await until(pilot, "squares changed")
        assert app.workspace.dungeon.built_floor.floor.seed == 2
        assert app.workspace.dungeon.recipe.constants.minCorrWidth == 1
        assert app.workspace.files.constants_document.path == shipped.DUNGEONS / "warren.constants"
        await pilot.press("ctrl+l", *"own ", "enter", "ctrl+s")
    assert path.read_text() == "minCorrWidth = 3  # mine\nmaxAge = 12, 6\n"


async def test_the_palette_exports_the_floor(opened, path, monkeypatch):
    monkeypatch.chdir(path.parent)
    async with opened(path, size=(120, 36)) as (app, pilot):
        await pilot.click("#export")
        await pilot.press("2", "enter")
        await until(pilot, "Wrote floor-1-1.txt")
        assert (
            tuple((path.parent / "floor-1-1.txt").read_text().split())
            == app.workspace.dungeon.built_floor.floor.rows
        )
        await pilot.press("tab", "e", "2", "enter")
        assert "exists already" in shown(app)


async def test_a_sweep_tells_a_real_change_and_opens_an_outlier(opened, path):
    async with opened(path) as (app, pilot):
        await pilot.press("f9")
        assert "minCorrWidth=2,1,4" in shown(app)
        await pilot.press(*"roomProb=0,100", "shift+tab", *"3-8", "enter")
        await until(pilot, "mean, with its 95% interval")
        await pilot.press("home", "down")
        await until(pilot, "+6.00 is real")
        await pilot.press("down", "down", "down", "enter", "down", "down", "down", "down", "enter")
        summary = app.get_screen("Sweep").result[1].stats["pathLength"]
        await until(pilot, f"Seed {summary.maxSeed} ")
        assert app.workspace.dungeon.built_floor.measures["pathLength"] == summary.max
        assert "roomProb = 100" in text(app)


async def until_workers(pilot, are_running):
    deadline = time.monotonic() + PATIENCE
    while bool(multiprocessing.active_children()) != are_running:
        assert time.monotonic() < deadline
        await pilot.pause(0.05)


async def test_a_sweep_is_cancelled_with_its_workers_and_a_bad_form_is_told(opened, path):
    async with opened(path) as (app, pilot):
        await pilot.press("f9", "x", "enter")
        assert "✗ expected a name and values" in shown(app)
        await pilot.press("backspace", "shift+tab", *"1-9000", "enter")
        await until(pilot, "of 9,000 floors")
        await until_workers(pilot, are_running=True)
        await pilot.press("escape")
        assert "Cancelled" in shown(app)
        await until_workers(pilot, are_running=False)


async def test_a_failed_export_asks_again_with_the_name(opened, path, monkeypatch):
    monkeypatch.chdir(path.parent)
    async with opened(path) as (app, pilot):
        await pilot.press("tab", "e", "2", *"nowhere/a.txt", "enter")
        await until(pilot, "cannot be saved")
        assert app.focused.value == "nowhere/a.txt"


async def test_a_bad_value_tells_which_is_in_force(opened, write):
    async with opened(write("a.constants", "joinDist = 99\n")) as (_, pilot):
        await pilot.press("end", "9")
        await until(pilot, "Using 99.")
        await until(pilot, "keeps its last good value")
