import pytest

import delvewright as dw
from tests.screens import shown, until, where


@pytest.fixture
def path(write):
    return write("own.constants", "minCorrWidth = 2\r\nguardLeash = 12\r\n")


def rows(app):
    return app.workspace.dungeon.world.dungeon.floors[0].rows


async def test_an_edit_regenerates_the_floor_with_no_save(opened, path):
    async with opened(path) as (app, pilot):
        assert "No hall of the crawlers" in shown(app)
        await pilot.press("end", "backspace", "4")
        await until(pilot, "squares changed")
        assert rows(app) == dw.generate(constants={"minCorrWidth": 4}).rows
        assert path.read_bytes().startswith(b"minCorrWidth = 2")
        await pilot.press("ctrl+s")
    assert path.read_bytes() == b"minCorrWidth = 4\r\nguardLeash = 12\r\n"


async def test_a_plan_whose_build_then_fails_gives_way_to_the_last_good_one(
    opened, path, monkeypatch
):
    def refuse(*_):
        raise dw.InputError("no room")

    async with opened(path) as (app, pilot):
        before = rows(app)
        monkeypatch.setattr("delvewright.workspace.rebuild.create_world", refuse)
        await pilot.press("ctrl+up")
        await until(pilot, "Last good floor kept")
        assert app.plan_pane.view.terrain.floor.rows == before


async def test_a_bad_line_is_marked_and_the_floor_stays(opened, path):
    async with opened(path, size=(200, 55)) as (app, pilot):
        world = app.workspace.dungeon.world
        await pilot.press("end", "2", "down")
        assert "minCorrWidth = 22  ✗ minCorrWidth must be 1 to 6" in shown(app)
        assert app.workspace.dungeon.world is world
        await pilot.press("ctrl+z")
        assert "✗" not in shown(app)


async def test_a_behaviour_constant_reaches_the_world_by_mouse(opened, path):
    async with opened(path) as (app, pilot):
        before = rows(app)
        await pilot.click(app.constants_pane.editor, offset=(8, 1))
        await pilot.click("#more")
        await until(pilot, "Same floor")
        assert app.workspace.dungeon.world.constants.guardLeash == 13
        assert rows(app) == before


async def test_a_file_that_opens_with_a_bad_line_shows_it(opened, write):
    async with opened(write("a.constants", "joinDist = 3\n[red]x = 1\n")) as (app, _):
        assert "✗ line 2" in shown(app)
        assert app.workspace.dungeon.world.constants.joinDist == 3


async def test_good_lines_go_on_working_beside_a_bad_one(opened, write):
    async with opened(write("a.constants", "minCorrWidth = 3\njoinDsit = 1\n")) as (app, pilot):
        await pilot.press("ctrl+up")
        await until(pilot, "changed")
        assert "✗ line 2" in shown(app)


@pytest.mark.parametrize(("repeat_seconds", "value_before"), [(600, 2), (0, 3)])
async def test_the_steps_of_a_held_key_are_reported_and_undone_as_one(
    opened, path, monkeypatch, repeat_seconds, value_before
):
    monkeypatch.setattr("delvewright.ui.panes.constants.editor._REPEAT_SECONDS", repeat_seconds)
    monkeypatch.setattr("delvewright.workspace.rebuild._TYPING_SECONDS", 600)
    async with opened(path) as (app, pilot):
        for _ in range(2):
            await pilot.press("ctrl+up")
            await until(pilot, "squares changed")
        assert app.workspace.dungeon.build.previous.recipe.constants.minCorrWidth == value_before
        await pilot.press("ctrl+z")
        assert app.workspace.dungeon.recipe.constants.minCorrWidth == value_before


async def test_steps_that_cancel_out_leave_nothing_to_undo(opened, path, monkeypatch):
    monkeypatch.setattr("delvewright.ui.panes.constants.editor._REPEAT_SECONDS", 600)
    async with opened(path) as (app, pilot):
        await pilot.press("ctrl+up", "down", "ctrl+up", "ctrl+down", "ctrl+z")
        assert not app.workspace.files.unsaved


async def test_the_names_come_back_into_view_after_a_long_line(opened, write):
    async with opened(write("a.constants", f"joinDist = 3\n#{'x' * 60}")) as (_, pilot):
        await pilot.press("down", "end", "up")
        await until(pilot, "joinDist = 3")


async def test_the_floor_is_marked_unsaved_while_its_constants_are(opened, path):
    async with opened(path) as (_, pilot):
        await pilot.press("ctrl+up", "f4")
        await until(pilot, "*own.constants · 80x50")


async def test_the_floor_follows_another_programs_edit(opened, path):
    async with opened(path) as (app, pilot):
        path.write_text("minCorrWidth = 4\n")
        await until(pilot, "squares changed")
        assert rows(app) == dw.generate(constants={"minCorrWidth": 4}).rows
        assert app.workspace.files.unsaved == []


async def test_a_click_completes_a_name(opened, write):
    async with opened(write("a.constants", "")) as (app, pilot):
        await pilot.press(*"room")
        second = app.constants_pane.editor.completions(0)[1].name
        await until(pilot, second)
        await pilot.click(offset=where(app, second))
        await until(pilot, f"{second} = ")
        assert app.focused is app.constants_pane.editor
