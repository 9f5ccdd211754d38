"""The list of findings: names against the user's game, and what was not checked."""

import pytest

from tests.games import hut
from tests.screens import shown, until, where


async def test_a_misspelt_name_is_mended_with_one_key(opened, checkout):
    path = checkout / "dat/des/hut.des"
    path.write_text(hut("MONS: moss rta / fen huond", "@1"))
    async with opened(path) as (app, pilot):
        await until(pilot, "F9 fixes: Crawl 0.99 has no monster 'fen huond'")
        assert "2 errors" in shown(app)
        await pilot.press("f9")
        await until(pilot, "fixed unknown-name")
        await until(pilot, "✓ no findings, for Crawl 0.99")
        assert "MONS: moss rat / fen hound" in app.workspace.editor.vault.text


async def test_no_tick_is_shown_until_a_game_is_named(opened, write, checkout):
    async with opened(write("hut.des", hut(""))) as (app, pilot):
        await until(pilot, "? not checked: no game was found")
        assert "✓" not in shown(app)
        await pilot.press("ctrl+n", "g", *str(checkout), "enter")
        await until(pilot, "✓ no findings")


async def test_a_fault_of_the_file_shows_with_its_vault(opened, checkout):
    path = checkout / "dat/des/hut.des"
    path.write_text("{{ function ( }}\n" + hut(""))
    async with opened(path) as (_, pilot):
        await until(pilot, "Lua refuses this")
        await pilot.press("f8")
        await until(pilot, "line 1 of hut.des, above this vault's text")


async def test_a_finding_is_shown_with_the_start_of_its_line(opened, checkout):
    path = checkout / "dat/des/hut.des"
    path.write_text(hut("MONS: moss rat, fen huond\n# " + "wide " * 30, "@12"))
    async with opened(path) as (_, pilot):
        await until(pilot, "F9 fixes")
        await pilot.press("f8")
        await until(pilot, "MONS: moss rat, fen huond")


async def test_a_long_finding_is_wrapped_and_each_of_its_lines_leads_to_it(opened, checkout):
    path = checkout / "dat/des/hut.des"
    path.write_text(hut("MONS: moss rta\nMONS: fen huond leader", "@12"))
    async with opened(path, size=(80, 30)) as (app, pilot):
        await until(pilot, "hound leader?")
        words = " ".join(shown(app).split())
        assert "did you mean moss rat?" in words
        assert "did you mean fen hound leader?" in words
        await pilot.click(offset=where(app, "hound leader?"))
        assert app.vault_pane.text.line_at_cursor[0] == "MONS: fen huond leader"


@pytest.mark.parametrize("key", ["f6", "f7"])
async def test_a_finding_on_the_map_leaves_the_keys_in_a_panel(opened, write, key):
    path = write("hut.des", hut("", "xxxxx", "@.x$x", "xxxxx"))
    async with opened(path) as (app, pilot):
        await until(pilot, "closet")
        await pilot.press(key)
        panel = app.focused
        await pilot.click(offset=where(app, "closet"))
        assert app.workspace.editor.cursor == (3, 1)
        assert app.focused is panel
        assert panel.region.area
