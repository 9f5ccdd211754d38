"""The editor as its user meets it."""

import pytest
from textual import events

import delvewright as dw
from tests import samples
from tests.samples import crawl
from tests.screens import shown, until, wait_for, where

OPEN_FLOOR = crawl("", *["x......."] * 5)
RARE_CLOSET = crawl("SUBST: ? = x:1 .:8", "@....", ".x?x.", ".x.x.", ".xxx.")


def rows(app):
    return app.workspace.editor.vault.rows


async def drag(pilot, start, end):
    await pilot.mouse_down(offset=start)
    pilot.app.post_message(events.MouseMove(None, *end, 0, 0, 1, False, False, False, *end))
    await pilot.pause()
    await pilot.mouse_up(offset=end)


async def test_a_symmetric_rectangle_by_keys(opened, write):
    async with opened(write("a.des", OPEN_FLOOR)) as (app, pilot):
        await pilot.press(
            "ctrl+d", "r", "ctrl+d", "h", "enter", "right", "right", "down", "down", "c"
        )
        assert rows(app)[:3] == ("ccc..ccc", "c.c..c.c", "ccc..ccc")


@pytest.mark.parametrize("size", [(80, 24), (200, 55)])
async def test_a_shape_a_selection_and_a_move_by_mouse(opened, write, size):
    async with opened(write("a.des", OPEN_FLOOR), size=size) as (app, pilot):
        left, top = where(app, "x.......")

        async def tool(label):
            await pilot.click("#menu-draw")
            await pilot.click(offset=where(app, label))
            await pilot.pause()

        await pilot.click(offset=(left, top), button=3)
        await tool("Filled rectangle")
        await drag(pilot, (left + 2, top), (left + 3, top + 1))
        await tool("Select")
        await drag(pilot, (left + 2, top), (left + 3, top + 1))
        await drag(pilot, (left + 2, top), (left + 6, top + 3))
        assert rows(app) == ("x.......",) * 3 + ("x.....xx",) * 2


async def test_copy_to_the_terminal_and_paste_into_another_vault(opened, write):
    async with opened(write("a.des", samples.CRAWL)) as (app, pilot):
        await pilot.press("down", "shift+right", "ctrl+c", "pagedown", "pagedown", "ctrl+v")
        assert app.clipboard == "x1"
        assert rows(app) == (("x1].[/]",))


async def test_a_resize_changes_the_size_fields_and_the_text_beside_it(opened, write):
    async with opened(path := write("v.txt", samples.ANGBAND)) as (app, pilot):
        await pilot.press("f7", "escape", "down", "ctrl+e", "r")
        assert "rows:4" in shown(app)
        await pilot.press("ctrl+s")
    assert path.read_text() == samples.ANGBAND.replace("rows:3", "rows:4").replace(
        "D:%.$&%\n", "D:%.$&%\n" * 2
    )


async def test_the_grid_follows_the_text_and_a_broken_text_is_held_back(opened, write):
    async with opened(
        path := write("a.des", crawl("KFEAT: a = x", "a.").replace("\n", "\r\n"))
    ) as (app, pilot):
        await pilot.press("f7", "down", "end", "backspace", "w")
        assert "a deep water" in shown(app)
        await pilot.press("up", "home", "delete")
        assert "not applied" in shown(app)
        await pilot.press("ctrl+z", "ctrl+s")
    assert path.read_bytes() == crawl("KFEAT: a = w", "a.").replace("\n", "\r\n").encode()


async def test_a_finding_leads_to_its_square_and_its_roll_and_goes_when_mended(opened, write):
    async with opened(write("a.des", RARE_CLOSET)) as (app, pilot):
        await until(pilot, "% of rolls")
        await pilot.press("f8")
        seed = app.workspace.analyser.result.findings[0].finding.seed
        await until(pilot, f"Back  seed {seed} ")
        assert app.workspace.editor.cursor == ((2, 2))
        assert shown(app).count(".xxx.") == 3
        await pilot.press("up")
        assert "floor 89%, rock wall 11%" in shown(app)
        await pilot.press(".")
        await until(pilot, "unused-directive")  # That was the last square of its glyph.
        assert "closet" not in shown(app)


@pytest.mark.parametrize(
    "damaged", [samples.NXD.replace("X:7:5:5", "X:7:5:6"), samples.NXD.replace("  ", "")]
)
async def test_one_key_fixes_a_size_field_or_lost_padding(opened, write, damaged):
    async with opened(path := write("old.txt", damaged)) as (_, pilot):
        await until(pilot, "F9 fixes")
        await pilot.press("f9", "ctrl+s")
    assert path.read_text() == samples.NXD


async def test_rolls_are_stepped_turned_and_picked_from_a_gallery(opened, write):
    async with opened(write("a.des", RARE_CLOSET)) as (app, pilot):
        await pilot.press("f6", "right", "t")
        await until(pilot, "Back  seed 2 ")
        assert "not turned" not in shown(app)
        await pilot.press("g")
        await pilot.click(offset=where(app, "seed 9"))
        await until(pilot, "Back  seed 9 ")


async def test_the_overlay_tells_what_is_cut_off_and_squares_can_be_wide(opened, write):
    async with opened(write("a.des", crawl("", "@.x", "xxx", "x.x", "xxx"))) as (app, pilot):
        await pilot.press("ctrl+l", "e", "ctrl+l", "w")
        await until(pilot, "closet")
        assert app.workspace.analyser.result.reached == {(0, 0): True, (1, 0): True, (1, 2): False}
        assert "xx. xx" in shown(app)


async def test_new_duplicate_rename_delete_and_undo(opened, write):
    async with opened(path := write("a.des", OPEN_FLOOR)) as (app, pilot):
        await pilot.press(
            "ctrl+n", "n", *"hall", "enter", "ctrl+n", "d", "enter", "ctrl+n", "r", *"x y", "enter"
        )
        assert "one word" in shown(app)
        await pilot.press("ctrl+n", "x", "pageup", "ctrl+n", "x", "ctrl+z", "ctrl+z", "ctrl+s")
        assert "hall_2" in shown(app)
    assert [vault.name for vault in dw.open_vaults(path).vaults] == ["test", "hall", "hall_2"]


async def test_a_conversion_shows_its_losses_first_and_opens_unsaved(opened, write, monkeypatch):
    monkeypatch.chdir((path := write("v.txt", samples.ANGBAND)).parent)
    async with opened(path) as (_, pilot):
        await pilot.press("ctrl+n", "c", *"crawl", "enter")
        await until(pilot, "12 squares of outer wall")
        await pilot.press("enter", "enter")
        assert not (made := path.with_name("Small_hoard.des")).exists()
        await pilot.press("ctrl+s")
    assert dw.open_vaults(made).dialect == "crawl"


async def test_a_new_common_vault_gets_a_patrol_and_is_tried_in_a_floor(
    opened, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    async with opened() as (app, pilot):
        await pilot.press("f2", "ctrl+n", "f", *"common", "enter", "enter", "down", "right")
        await pilot.press(
            "ctrl+d", "m", "enter", *"serp", "enter", "ctrl+d", "w", "right", "right", "enter"
        )
        await pilot.press("down", "enter", "backspace", "ctrl+s", "escape", "~", "ctrl+t")
        await until(pilot, "Trying new")
        await wait_for(
            pilot, lambda: app.workspace.dungeon.level.floor.find("~")
        )  # With the next roll.
        floor = app.workspace.dungeon.world.dungeon.floors[0]
        assert floor.vaults[0].rect.holds(floor.find("~"))
        assert app.pane.id == "floor"
    assert 'role = "patrol"\nroute = [[3, 1]]' in (tmp_path / "new.vault.toml").read_text()


async def test_the_filter_finds_the_vaults_with_findings(opened, write):
    async with opened(
        write("a.des", OPEN_FLOOR), write("b.des", RARE_CLOSET.replace("test", "risky"))
    ) as (app, pilot):
        await pilot.press("ctrl+f", *"has:findings")
        await wait_for(pilot, lambda: app.workspace.search.progress == 1)
        await until(pilot, "risky 5x4")
        assert len(app.vault_pane.sidebar.vault_list.items) == 1


async def test_a_clean_file_follows_another_program_and_a_changed_one_asks(opened, write):
    async with opened(path := write("a.des", OPEN_FLOOR)) as (app, pilot):
        path.write_text(crawl("", "www"))
        await until(pilot, "www")
        await pilot.press("l")
        path.write_text(crawl("", "tttt"))
        await until(pilot, "Keep mine")
        assert rows(app) == ("lww",)
        await pilot.press("r")
        assert rows(app) == ("tttt",)
        await pilot.press("ctrl+z")
        assert rows(app) == ("lww",)


async def test_the_open_dialog_lists_recent_files_and_enters_folders(
    opened, write, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    write("deep/v.txt", samples.ANGBAND)
    async with opened(write("a.des", OPEN_FLOOR)) as (app, pilot):
        await pilot.press("ctrl+o")
        assert app.screen.rows.items[0] == str(tmp_path / "a.des")
        await pilot.click(offset=where(app, "deep/"))
        await pilot.pause()
        await pilot.click(offset=where(app, "deep/v.txt"))
        await until(pilot, "%.$&%")
        assert len(app.workspace.files.refs) == 2


async def test_a_save_writes_the_file_in_view_and_never_onto_another_open_one(opened, write):
    first = write("a.des", OPEN_FLOOR)
    second = write("b.des", OPEN_FLOOR)
    async with opened(first, second) as (app, pilot):
        await pilot.press("w", "pagedown", "l", "ctrl+s")
        assert "w......." not in first.read_text()
        assert "l......." in second.read_text()
        app.action_save_as()
        await pilot.pause()
        app.screen.query_one("Input").value = str(first)
        await pilot.press("enter")
        await until(pilot, "another")
    assert first.read_text() == OPEN_FLOOR


async def test_a_stroke_ends_when_escape_puts_the_brush_down(opened, write):
    async with opened(write("a.des", OPEN_FLOOR)) as (app, pilot):
        left, top = where(app, "x.......")
        await pilot.press("x")
        await pilot.mouse_down(offset=(left + 1, top))
        await pilot.press("escape")
        end = left + 4, top
        app.post_message(events.MouseMove(None, *end, 0, 0, 1, False, False, False, *end))
        await pilot.pause()
        await pilot.mouse_up(offset=end)
        assert rows(app)[0] == "xx......"


async def test_the_roll_says_so_when_the_first_analysis_fails(opened, write, monkeypatch):
    monkeypatch.setattr("delvewright.analysis.vault_analysis.analyse", lambda *_: 1 / 0)
    async with opened(write("a.des", samples.CRAWL)) as (_, pilot):
        await pilot.press("f6", "pagedown")
        await until(pilot, "no roll")
