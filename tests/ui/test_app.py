import asyncio

import pytest
from textual.dom import DOMNode

from delvewright.core import shipped
from delvewright.ui.widgets.labels import Chip
from tests import samples
from tests.screens import shown, until, where


def visible(app):
    return [pane.id for pane in (*app.panes.values(), app.plan_pane) if pane.region.area]


async def test_three_panes_when_wide_and_tabs_when_narrow(opened):
    async with opened(size=(200, 55)) as (app, pilot):
        assert visible(app) == ["vault", "constants", "floor"]
        await pilot.press("f2", "f5")
        assert visible(app) == ["vault"]
        await pilot.press("f5", "f4")
        await pilot.resize_terminal(80, 24)
        assert visible(app) == ["floor"]
        await pilot.click("#to-constants")
        assert visible(app) == ["constants", "plan"]


async def test_quitting_asks_about_unsaved_work(opened, write):
    async with opened(path := write("nook.txt", samples.KHARNE)) as (app, pilot):
        await pilot.press("%", "ctrl+q", "escape")
        assert not app.quit_by_user
        await pilot.press("ctrl+q", "s")
    assert app.quit_by_user
    assert path.read_text()[0] == "%"


async def test_a_notice_leaves_the_footer_in_view(opened, write):
    async with opened(write("nook.txt", samples.KHARNE)) as (app, pilot):
        await pilot.press("%", "ctrl+s")
        await until(pilot, "Saved")
        assert "^q Quit" in shown(app)


async def test_a_shipped_file_is_saved_as_a_copy(opened, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = (shipped.VAULTS / "toll_house.txt").read_text()
    async with opened() as (app, pilot):
        await pilot.press("f2", "%", "ctrl+s")
        assert "shipped example" in shown(app)
        await pilot.press("enter")
        await pilot.press("right", "%", "ctrl+s")
    assert (tmp_path / "toll_house.txt").read_text() == "%%" + before[2:]
    assert (shipped.VAULTS / "toll_house.txt").read_text() == before


async def test_another_programs_change_is_not_overwritten_unasked(opened, write):
    async with opened(path := write("nook.txt", samples.KHARNE)) as (app, pilot):
        await pilot.press("%")
        path.write_text("theirs")
        await until(pilot, "Keep mine")
        await pilot.press("k", "ctrl+s")
        assert "Another program" in shown(app)
        assert path.read_text() == "theirs"
        await pilot.click(offset=where(app, "Overwrite"))
    assert path.read_text()[0] == "%"


async def test_a_read_only_file_is_overwritten_only_when_told(opened, write):
    (path := write("nook.txt", samples.KHARNE)).chmod(0o444)
    async with opened(path) as (app, pilot):
        await pilot.press("%", "ctrl+s")
        assert "read-only" in shown(app)
        assert path.read_text()[0] == "#"
        await pilot.press("o")
    assert path.read_text()[0] == "%"


async def test_a_failed_save_says_why_and_does_not_quit(opened, write):
    async with opened(path := write("gone/nook.txt", samples.KHARNE)) as (app, pilot):
        path.unlink()
        path.parent.rmdir()
        await pilot.press("%", "ctrl+q", "s")
        await until(pilot, "saved:")
        assert not app.quit_by_user
        assert len(app.workspace.files.unsaved) == 1


async def test_opening_from_inside_keeps_the_desk_if_the_file_is_bad(opened, write, monkeypatch):
    monkeypatch.chdir(write("a.des", samples.CRAWL).parent)
    async with opened() as (app, pilot):
        await pilot.press("ctrl+o", *"b.des", "enter")
        await until(pilot, "b.des: no such file")
        await pilot.press("ctrl+o", *"a.des", "enter")
        await until(pilot, "x1?Ax")
        assert app.focused is app.vault_pane.canvas


async def test_every_command_of_the_palette_runs(opened):
    async with opened() as (app, pilot):
        commands = [each for each in app.get_system_commands(app.screen) if each.title != "Quit"]
        for command in commands:
            app.call_later(command.callback)
            await pilot.pause()
            if len(app.screen_stack) > 1:
                await pilot.press("escape")
        assert len(commands) > 90
        assert app.fault is None


async def test_the_palette_does_not_open_over_a_dialog(opened):
    async with opened() as (app, pilot):
        await pilot.press("ctrl+o", "ctrl+p")
        assert len(app.screen_stack) == 2


async def test_the_palette_opens_an_example(opened):
    async with opened() as (_, pilot):
        await pilot.press("ctrl+p", *"toll gate")
        await until(pilot, "Example: toll gate")
        await pilot.pause(0.5)  # The list may still be that of an earlier letter.
        await pilot.press("enter")
        await until(pilot, "The toll gate")


async def test_the_help_explains_keys_and_signs(opened):
    async with opened(size=(200, 55)) as (app, pilot):
        await pilot.press("f1")
        assert "Play or pause" in shown(app)
        await pilot.press("pagedown")
        await pilot.wait_for_scheduled_animations()
        assert "Which way it faces" in shown(app)


async def test_a_sheet_edited_elsewhere_is_read_again(opened, write):
    async with opened(path := write("a.toml", "format = 1\nname = 'Old'")) as (_, pilot):
        path.write_text("format = 1\nname = 'Renamed'")
        await pilot.press("ctrl+r")
        await until(pilot, "Renamed")


@pytest.mark.parametrize("keys", [(), ("f3", "f8"), ("f3", "f9"), ("b",)])
async def test_every_chip_has_something_to_do(opened, keys):
    async with opened() as (app, pilot):
        await pilot.press(*keys)
        assert len(app.screen_stack) == 1 + bool(keys)
        chips = list(app.screen.query(Chip))
        assert [chip for chip in chips if chip.owner is None] == [] != chips


async def test_no_widget_holds_the_app_its_parent_or_a_sibling(opened):
    async with opened() as (app, pilot):
        await pilot.press("f3", "ctrl+t", "ctrl+t")  # Its pages are mounted when they are wanted.
        own = [each for each in app.screen.query("*") if "delvewright" in type(each).__module__]
        held = [
            (widget, name, value)
            for widget in own
            for name, value in vars(widget).items()
            if isinstance(value, DOMNode)
        ]
        assert held
        assert [each for each in held if each[0] not in each[2].ancestors_with_self] == []


@pytest.mark.parametrize(("key", "panel"), [("f6", "#roll"), ("f7", "#record")])
async def test_a_panel_can_be_hidden_when_the_vault_fills_a_wide_screen(opened, key, panel):
    async with opened(size=(160, 45)) as (app, pilot):
        await pilot.press("f2", "f5", key, key)
        assert not app.query_one(panel).region.area
        await pilot.press(key)
        assert app.query_one(panel).region.area


@pytest.mark.parametrize("key", ["f2", "f3", "f4"])
async def test_a_move_of_the_focus_restyles_no_whole_pane(opened, monkeypatch, key):
    async with opened(size=(200, 55)) as (app, pilot):
        await pilot.press(key)
        restyled = []
        monkeypatch.setattr(
            app.stylesheet, "update_nodes", lambda nodes, **_: restyled.extend(nodes)
        )
        app.screen.set_focus(None)
        app.screen.set_focus(app.pane.main)
        assert app.pane not in restyled


async def test_a_result_that_comes_as_the_app_closes_is_not_shown(opened):
    results = []
    async with opened() as (app, _):
        close_all = app._close_all

        async def finish_work_and_close():
            app.workspace.workers.new().submit(str, results.append, results.append)
            await asyncio.sleep(0.3)
            await close_all()

        app._close_all = finish_work_and_close
    assert results == []
