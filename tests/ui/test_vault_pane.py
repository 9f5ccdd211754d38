import pytest
from textual import events

from tests import samples
from tests.screens import shown, until, where


@pytest.fixture
def path(write):
    return write("cells.des", samples.CRAWL)


def rows(app):
    return app.workspace.editor.vault.rows


async def test_paint_undo_redo_and_save_by_key(opened, path):
    async with opened(path) as (app, pilot):
        await pilot.press("right", "down", "[", "right", "enter")
        assert "x[[Ax" in shown(app)
        assert "*plain_cell" in shown(app)
        await pilot.press("ctrl+z", "ctrl+z", "ctrl+y", "ctrl+s")
        assert "*plain_cell" not in shown(app)
    assert path.read_text() == samples.CRAWL.replace("x1?Ax", "x[?Ax")


@pytest.mark.parametrize("size", [(80, 24), (200, 55)])
async def test_paint_by_mouse_with_a_brush_from_the_legend(opened, path, size):
    async with opened(path, size=size) as (app, pilot):
        left, top = where(app, "xxxxx")
        await pilot.click(offset=(left + 1, top + 1))
        assert app.workspace.editor.cursor == ((1, 1))
        assert app.workspace.files.unsaved == []
        await pilot.click(offset=where(app, "altar_zin"))
        await pilot.mouse_down(offset=(left, top))
        x = left + 4
        app.post_message(events.MouseMove(None, x, top, 4, 0, 1, False, False, False, x, top))
        await pilot.pause()
        await pilot.mouse_up(offset=(x, top))
        assert rows(app)[0] == "AAAAA"
        await pilot.press("ctrl+z")
        assert rows(app)[0] == "xxxxx"


async def test_the_filter_finds_a_vault_whose_text_is_never_markup(opened, path):
    async with opened(path) as (app, pilot):
        await pilot.press("ctrl+f", *"BRACK", "enter")
        assert "[b].[/]" in shown(app)
        assert "[bold]brackets[/]" in shown(app)
        assert "plain_cell" not in shown(app)
        await pilot.press("ctrl+f", *"zzz")
        await until(pilot, "no vault matches")
        assert "x1?Ax" in shown(app)


async def test_a_vault_with_no_map_takes_no_paint(opened, path):
    async with opened(path) as (app, pilot):
        await pilot.press("pagedown", "x", "down", "ctrl+k", "ctrl+x", "ctrl+up")
        assert "draws no map" in shown(app)
        assert app.workspace.files.unsaved == []


async def test_a_refused_glyph_says_why(opened, write):
    async with opened(write("nook.txt", samples.KHARNE)) as (app, pilot):
        await pilot.press("x")
        assert "a Kharne grid has no glyph 'x'" in shown(app)


async def test_odd_characters_take_one_cell_and_stay_in_the_file(opened, write):
    text = "NAME: esc\x1b[2J\nMAP\n.龍\x1b\t.\nENDMAP\n"
    async with opened(path := write("odd.des", text)) as (app, pilot):
        assert ".\ufffd\ufffd\ufffd." in shown(app)
        assert "\x1b" not in shown(app)
        await pilot.press("x", "ctrl+s")
    assert path.read_text() == text.replace("\n.", "\nx")


async def test_the_floor_follows_an_edit_of_its_vault(opened):
    async with opened(size=(200, 55)) as (app, pilot):
        doors = "".join(app.workspace.dungeon.built_floor.floor.rows).count("+")
        await pilot.press("f2", "right", "+")
        await until(pilot, "changed")
        assert "".join(app.workspace.dungeon.built_floor.floor.rows).count("+") == doors + 1


async def test_blanking_the_last_column_narrows_the_map_under_the_cursor(opened, write):
    async with opened(write("a.des", "NAME: a\nMAP\nxxx\nxx\nENDMAP\n")) as (app, pilot):
        await pilot.press("end", "space")
        assert rows(app) == (("xx", "xx"))
        assert app.workspace.editor.cursor == ((1, 0))
        await pilot.press("ctrl+z")
        assert rows(app) == ("xxx", "xx ")
