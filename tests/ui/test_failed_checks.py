"""A check that failed, or was never made, does not look like one that found nothing."""

import pytest

from delvewright.vault.dialects.crawl.lua.process import Halted
from tests import samples
from tests.games import hut
from tests.screens import shown, until

CLEAN = samples.crawl("", "@..")


@pytest.fixture
def clean(checkout):
    path = checkout / "dat/des/hut.des"
    path.write_text(hut("", "@.."))
    return path


def fail(*_):
    raise RuntimeError("broken")


async def test_a_search_that_fails_says_so_and_is_tried_again(opened, write, monkeypatch):
    faulty = write("b.des", samples.crawl("", "._").replace("test", "faulty"))
    async with opened(write("a.des", CLEAN), faulty) as (app, pilot):
        with monkeypatch.context() as patch:
            patch.setattr("delvewright.analysis.check.find_flagged", fail)
            await pilot.press("ctrl+f", *"has:f")
            await until(pilot, "not all were checked")
            app.clear_notifications()
            await until(pilot, "not checked: delvewright failed")
        await pilot.press("i")
        await until(pilot, "faulty")
        assert "not checked" not in shown(app)


async def test_a_vault_whose_analysis_fails_is_not_clean(opened, clean, monkeypatch):
    async with opened(clean) as (app, pilot):
        await until(pilot, "no findings")
        monkeypatch.setattr("delvewright.analysis.vault_analysis.analyse", fail)
        await pilot.press("x")
        await until(pilot, "the check failed")
        assert "no findings" not in shown(app)
        await pilot.press("ctrl+f", *"has:f")
        await until(pilot, "1 vault not checked")


async def test_text_that_is_not_applied_is_not_called_clean(opened, clean):
    async with opened(clean) as (app, pilot):
        await until(pilot, "no findings")
        await pilot.press("f7", "delete")
        assert "no findings" not in shown(app)
        assert "not checked" in shown(app)


async def test_a_gallery_whose_rolls_fail_keeps_saying_so(opened, clean, monkeypatch):
    async with opened(clean) as (_, pilot):
        await until(pilot, "no findings")
        monkeypatch.setattr("delvewright.vault.rolling.roller.roll_cells", fail)
        await pilot.press("f6", "g")
        await until(pilot, "✗ no roll: delvewright failed")


async def test_a_map_whose_lua_process_died_is_not_called_clean(opened, write, monkeypatch):
    def die(*_):
        raise Halted("unsupported", "its process ended")

    monkeypatch.setattr("delvewright.vault.dialects.crawl.lua.runner.ask", die)
    async with opened(write("a.des", samples.crawl(": subst('y = x')", "@.."))) as (app, pilot):
        await until(pilot, "not checked: Lua stopped: its process ended")
        assert "no findings" not in shown(app)
