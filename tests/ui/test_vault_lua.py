"""Crawl's Lua in the vault pane."""

import threading

from delvewright.vault.dialects.crawl.lua import runner as running
from tests.samples import crawl
from tests.screens import PATIENCE, shown, until, where

BY_LEVEL = crawl("DEPTH: D:2\n: subst(you.in_branch('Lair') and 'a = t' or 'a = w')", "aaaaa")


async def test_the_level_is_picked_by_keys_and_by_mouse(opened, write):
    async with opened(write("a.des", BY_LEVEL)) as (app, pilot):
        await pilot.press("f6")
        await until(pilot, "on D:2")
        assert "wwwww" in shown(app)
        await pilot.press("b", *"lair:3", "enter")
        await until(pilot, "on Lair:3")
        assert "ttttt" in shown(app)
        await pilot.click(offset=where(app, "on Lair:3"))
        await until(pilot, "each map's own")
        await pilot.press("enter")
        await until(pilot, "on D:2")


async def test_the_legend_knows_what_another_files_helper_defines(opened, write):
    helper = write("helper.des", "{{ function lodger(e) e.kmons('a = grey rat') end }}\n")
    async with opened(write("a.des", crawl(": lodger(_G)", "a.")), helper) as (_, pilot):
        await until(pilot, "a  grey rat")
        await until(pilot, "0,0  a grey rat")


async def test_a_runaway_pattern_is_told_beside_the_roll(opened, write):
    text = crawl(": string.find(('a'):rep(50), ('a*'):rep(25) .. 'b')", "...")
    async with opened(write("a.des", text)) as (_, pilot):
        await pilot.press("f6")
        await until(pilot, "not exact: Lua stopped: it passed")
        await until(pilot, "! lua ")


async def test_keys_and_the_gallery_never_wait_for_lua(opened, write, monkeypatch):
    asked = threading.Event()
    may_answer = threading.Event()
    ask = running.ask

    def slow_ask(setup, request):
        asked.set()
        assert threading.current_thread() is not threading.main_thread()
        may_answer.wait(PATIENCE)
        return ask(setup, request)

    monkeypatch.setattr(running, "ask", slow_ask)
    monkeypatch.setattr("tests.pilots.MOST_SECONDS", 0.1)  # The app cannot come to rest.
    async with opened(write("a.des", crawl(": subst('. = w') -- slow", "....."))) as (app, pilot):
        while not asked.is_set():
            await pilot.pause(0.02)
        await pilot.press("x", "f6", "g")
        await until(pilot, "seed 9")
        assert app.workspace.editor.vault.rows == (("x....",))
        assert "www" not in shown(app)
        may_answer.set()
        await until(pilot, "xwwww")


async def test_a_search_from_the_roll_finds_lua_and_ends_on_the_roll(opened, write):
    plain = crawl("TAGS: plain", "x.x").replace("NAME:", "NAME: plain #", 1)
    async with opened(write("a.des", plain), write("b.des", BY_LEVEL)) as (app, pilot):
        await pilot.press("f6", "ctrl+f", *"has:lua", "enter")
        await until(pilot, "exact;")
        await pilot.press("b")
        await until(pilot, "each map's own")
        assert [entry.vault.has_lua for entry in app.vault_pane.sidebar.vault_list.items] == [True]
        assert app.workspace.files.unsaved == []
