"""The app tunes any layout or generator, shows a gallery, and fills a floor as it is drawn."""

from pathlib import Path

import pytest

import delvewright as dw
from delvewright.core import shipped
from delvewright.ui.app import WorkbenchApp
from delvewright.workspace.workspace import Workspace
from tests.generators import FUNCTION, MARKER
from tests.screens import shown, until, where

WIDE = (160, 45)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


async def settled(pilot):
    while pilot.app.workspace.dungeon.is_building:
        await pilot.pause(0.02)
    return pilot.app.workspace.dungeon.built_floor.floor


async def test_only_the_constants_of_the_layout_in_use_are_offered(opened, write):
    async with opened(write("a.constants", "layout = caves\njoinDist = 3\n")) as (app, pilot):
        await until(pilot, "unused")
        await pilot.press("ctrl+n")
        await until(pilot, "All 12 of caves")
        await pilot.press("enter")
        text = app.workspace.files.constants_document.text
        assert "caveOpenProb = 52" in text
        assert "lakeProb = 0" in text
        assert "roomCount" not in text


@pytest.mark.parametrize("size", [(80, 24), WIDE])
async def test_the_gallery_follows_the_constants_and_a_click_opens_a_seed(opened, write, size):
    path = write("a.constants", "roomCount = 3\nlayout = rooms\n")
    async with opened(path, size=size) as (app, pilot):
        await pilot.press("f10")
        await until(pilot, "12: 3 ")
        await pilot.press("ctrl+up")
        await until(pilot, "12: 4 ")
        assert shown(app).count(": 4 ") == 12
        await pilot.click(offset=where(app, "7: 4 "))
        await until(pilot, "Seed 7")
        assert not app.plan_pane.gallery.display


async def test_a_constant_of_one_floors_own_layout_is_not_called_unused(opened, write):
    constants = write("a.constants", "roomCount = 9\ncaveRounds = 3\n")
    floors = "[[floor]]\n[[floor]]\n[floor.constants]\nlayout = 'rooms'\n"
    sheet = write("a.toml", f"format = 1\nconstants = 'a.constants'\n{floors}")
    async with opened(constants, sheet) as (app, pilot):
        await until(pilot, "unused")
        marked = [line for line in shown(app).splitlines() if "unused" in line]
        assert len(marked) == 1
        assert "caveRounds" in marked[0]


async def test_a_generator_is_tuned_reloaded_and_survives_its_own_crash():
    Path("g.py").write_text(FUNCTION)
    app = WorkbenchApp(Workspace(generator="g.py:make"))
    async with app.run_test(size=WIDE) as pilot:
        await until(pilot, "halls = 4")
        assert len((await settled(pilot)).rooms) == 4
        await pilot.press("ctrl+up")
        assert len((await settled(pilot)).rooms) == 5
        Path("g.py").write_text(FUNCTION.replace("dice = ", "dice = 1 / 0 + "))
        await until(pilot, "ZeroDivisionError")
        assert len((await settled(pilot)).rooms) == 5
        Path("g.py").write_text(FUNCTION.replace("range(halls)", "range(halls + 1)"))
        await until(pilot, "squares changed")
        assert len((await settled(pilot)).rooms) == 6
        assert app.workspace.troubles == []


async def test_keys_work_while_a_generator_hangs():
    Path("g.py").write_text("def make(seed, stuck=True):\n  while stuck: pass\n  return ['....']")
    app = WorkbenchApp(Workspace(generator="g.py:make"))
    async with app.run_test(size=WIDE) as pilot:
        await until(pilot, "stuck = true")
        await pilot.press("ctrl+down")
        assert (await settled(pilot)).width == 4


async def test_code_that_a_file_names_waits_for_a_yes(opened, write):
    write("m.py", MARKER)
    async with opened(write("a.constants", "generator = m.py:make\nspan = 9\n")) as (app, pilot):
        await until(pilot, "Run it?")
        await pilot.press("enter")
        await until(pilot, "stands in for m.py:make")
        await settled(pilot)
        assert not Path("ran").exists()
        await pilot.click("#trouble")
        await until(pilot, "Run it?")
        await pilot.press("y")
        assert (await settled(pilot)).width == 11
        assert app.workspace.troubles == []


async def test_the_layout_fills_a_floor_round_what_is_painted(opened):
    async with opened(shipped.TEMPLATE, size=WIDE) as (app, pilot):
        before = app.workspace.dungeon.built_floor.floor.rows
        await pilot.press("f3", "ctrl+t", "ctrl+t")
        app.constants_pane.dungeon.go_to("floor 1", "design")
        await pilot.press("enter")
        await until(pilot, "???")
        assert (await settled(pilot)).rows == before
        await until(pilot, "no findings")
        await pilot.press(*["down", "right"] * 9, "~", "right", "<")
        floor = await settled(pilot)
        assert floor.rows[9][9:11] == "~<"
        assert "".join(floor.rows).count("<") == 1


@pytest.mark.parametrize("target", ["a.toml", "own/a.toml", "b.constants", "own/b.constants"])
def test_tuned_values_are_saved_with_their_generator(target):
    Path("g.py").write_text(FUNCTION)
    Path("own").mkdir()
    workspace = Workspace(generator="g.py:make")
    workspace.files.constants_document.set_values({"halls": 2})
    is_sheet = target.endswith(".toml")
    document = workspace.files.sheet_document if is_sheet else workspace.files.constants_document
    workspace.save(document, Path(target))
    workspace.wait()
    assert workspace.troubles == []
    named = {"path" if is_sheet else "constants_file": target}
    assert len(dw.open_dungeon(**named, trust=True).floors[0].rooms) == 2


def test_a_project_that_is_tuned_under_a_flag_opens_again_without_it():
    Path("g.py").write_text(FUNCTION)
    workspace = Workspace([dw.new_project("mire")], generator="g.py:make")
    constants = workspace.files.constants_document
    constants.set_values({"halls": 2})
    workspace.save(constants, constants.path)
    assert len(dw.open_dungeon("mire", trust=True).floors[0].rooms) == 2


async def test_a_floor_is_given_a_generator_and_its_constants_on_the_dungeon_page(opened):
    sheet = dw.new_project("mire")
    Path("mire/g.py").write_text(FUNCTION)
    async with opened(sheet, size=WIDE) as (app, pilot):
        page = app.constants_pane.dungeon
        await pilot.press("f3", "ctrl+t", "ctrl+t")
        page.go_to("floor 1", "generator")
        await pilot.press("enter", *"g.py:make", "enter")
        assert len((await settled(pilot)).rooms) == 4
        page.go_to("floor 1", "constant")
        await pilot.press("enter", "enter", "left")
        assert len((await settled(pilot)).rooms) == 3
        page.go_to("floor 1", "generator")
        await pilot.press("ctrl+g")
        assert (await settled(pilot)).vaults
