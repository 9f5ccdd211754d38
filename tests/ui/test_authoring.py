"""The vault author's job in the app: writing, understanding, finding and reviewing."""

import sys
from pathlib import Path

import pytest
from textual.events import Paste

from delvewright.core import terrain
from delvewright.workspace.places import editor_command
from delvewright.workspace.workspace import Workspace
from tests.cli.test_authoring import MARSH
from tests.games import hut
from tests.repositories import commit, needs_git
from tests.screens import Terminal, shown, until, where

WIDE = (120, 36)


@pytest.fixture
def marsh(checkout):
    path = checkout / "dat/des/marsh.des"
    path.write_text(MARSH)
    return path


@pytest.fixture
def in_game(checkout):
    def write(text):
        path = checkout / "dat/des/hut.des"
        path.write_text(text)
        return path

    return write


async def test_tab_completes_a_name_and_its_facts_show(opened, in_game):
    async with opened(in_game(hut("MONS:", "@1"))) as (app, pilot):
        await until(pilot, "undefined-slot")
        await pilot.press("f7", "down", "down", "end", *" fen")
        await until(pilot, "fen hound · fen hound leader")
        await pilot.press("tab", "tab", *" / old", "tab")
        assert "MONS: fen hound leader / Old Hesper" in app.workspace.editor.vault.text
        await until(pilot, "Old Hesper: unique, uses items")


@pytest.mark.parametrize("key", ["f7", "ctrl+b"])
async def test_a_click_completes_a_name_and_typing_goes_on(opened, in_game, key):
    async with opened(in_game(hut("MONS:", "@1"))) as (app, pilot):
        await until(pilot, "undefined-slot")
        await pilot.press(key, "down", "down", "end", *" fen")
        await until(pilot, "fen hound · fen hound leader")
        await pilot.click(offset=where(app, "leader"))
        await pilot.press(",")
        await until(pilot, "MONS: fen hound leader,")


async def test_typing_moves_on_and_the_map_grows(opened, in_game):
    async with opened(in_game(hut("", "@.."))) as (app, pilot):
        await pilot.press("ctrl+d", "t", "right", *"x+xt", "backspace", "enter", *"wl")
        assert app.workspace.editor.vault.rows == ("@x+x.", ".wl..")


async def test_a_pasted_record_is_a_new_vault_with_its_comment(opened, in_game):
    async with opened(in_game(hut(""))) as (app, pilot):
        app.post_message(Paste("# Mine.\n" + hut("TAGS: decor", "@t")))
        await until(pilot, "added hut_2")
        text = "".join(app.workspace.editor.ref.document.book.lines)
        assert "# Mine.\nNAME: hut_2\nDEPTH: D:2-6\nTAGS: decor\nMAP\n@t\n" in text


@pytest.mark.parametrize("keys", [["n"], ["t", "enter"]])
async def test_a_new_vault_leaves_the_files_default_depth_alone(opened, marsh, keys):
    async with opened(marsh) as (app, pilot):
        await pilot.press("ctrl+n", *keys, *"reed", "enter")
        vault = app.workspace.editor.vault
        assert (vault.name, "DEPTH" in "".join(vault.text)) == ("reed", False)


async def test_the_legend_keeps_its_order_and_drops_what_is_always_replaced(opened, in_game):
    async with opened(in_game(hut("SHUFFLE: bc\nSUBST: b = x", "@.bc"))) as (app, pilot):
        legend = app.query_one("#legend")
        order = list(legend.items)
        await pilot.press("right", "l")
        assert list(legend.items) == order
        assert "crystal" not in app.workspace.editor.vault.legend["b"].text


async def test_a_helper_is_reached_edited_and_left(opened, marsh):
    async with opened(marsh, size=WIDE) as (app, pilot):
        await pilot.press("f7", "down", "down", "ctrl+g")
        await until(pilot, "2  function den(e)")
        await pilot.press("end", *" e.tags('z')", "ctrl+b")
        await until(pilot, "(unsaved)")
        assert len(app.screen_stack) == 1
        await pilot.press("ctrl+s")
    assert marsh.read_text() == MARSH.replace("function den(e)", "function den(e) e.tags('z')")


async def test_the_whole_file_leads_to_a_subvault_and_back(opened, marsh):
    async with opened(marsh, size=WIDE) as (app, pilot):
        await pilot.press("ctrl+b", "ctrl+f", *"subvault", "enter", "ctrl+g")
        await until(pilot, "line 27")
        await pilot.press("ctrl+b")
        await until(pilot, "line 22")
        await pilot.press("escape")
        assert app.workspace.editor.vault.name == "pond"


async def test_text_that_leaves_no_vault_is_not_lost_without_a_question(opened, in_game):
    async with opened(in_game(hut("")), size=WIDE) as (app, pilot):
        await pilot.press("ctrl+b", "#", "escape")
        await until(pilot, "Discard")
        await pilot.press("d")
        await pilot.pause()
        assert (len(app.screen_stack), app.workspace.editor.vault.name) == (1, "hut")


def test_the_app_opens_at_a_line_and_hands_that_line_to_the_editor(marsh, write, monkeypatch):
    script = "import sys\nopen(sys.argv[2], 'a').write(f'NAME: at{sys.argv[1][1:]}\\n')\n"
    monkeypatch.setenv("VISUAL", f'"{sys.executable}" "{write("editor.py", script)}"')
    with Terminal([sys.executable, "-m", "delvewright", f"{marsh}:20:3:"]) as terminal:
        terminal.wait_for("20  KFEAT")
        terminal.press("f11")
        terminal.wait_for("back from python")
        terminal.press("ctrl+f", *"at2")
        terminal.wait_for("at20")


def test_an_editor_is_told_the_line_in_its_own_way(monkeypatch):
    monkeypatch.setenv("VISUAL", "code --wait")
    path = Path("a.des")
    assert editor_command(path, 7) == ["code", "--wait", "--goto", f"{path.absolute()}:7"]


async def test_the_player_sees_the_games_glyph_and_not_through_a_wall(opened, in_game, checkout):
    glyph = 'name: "moss rat"\nglyph: {char: "r", colour: green}\n'
    (checkout / "dat/mons/moss-rat.yaml").write_text(glyph)
    async with opened(in_game(hut("MONS: moss rat", "@.1x.")), size=WIDE) as (app, pilot):
        await until(pilot, "no findings")
        await pilot.press("f6", "p", "v")
        await until(pilot, "@.r#.")
        _, near, _, _, beyond = app.vault_pane.roll.grid.cells(0, 0, 5)
        assert near[1] != beyond[1]
        await pilot.press("shift+right", "shift+right")
        await until(pilot, "'1' is defined on line 3")


async def test_the_totals_follow_an_edit(opened, in_game):
    async with opened(in_game(hut("MONS: moss rat", "@1..")), size=WIDE) as (app, pilot):
        await pilot.press("ctrl+l", "s")
        await until(pilot, "100%")
        assert "any monster" not in shown(app)
        await pilot.press("end", "9")
        await until(pilot, "any monster +5")


async def test_a_subvault_is_previewed_inside_a_parent(opened, in_game):
    text = hut("TAGS: part", "tt") + hut("SUBVAULT: A : part", "@xAAx").replace("hut", "hall")
    async with opened(in_game(text), size=WIDE) as (_, pilot):
        await pilot.press("ctrl+f", *"hut <2x1", "enter", "ctrl+l", "u")
        await until(pilot, "hall  hut.des:7")
        await pilot.press("enter")
        await until(pilot, "@xttx")


def test_a_tried_vault_keeps_its_monsters_and_the_party_starts_at_its_way_in(in_game):
    workspace = Workspace([in_game(hut("MONS: moss rat", "xxxxx", "@.11x", "xxxxx"))])
    workspace.wait()
    workspace.try_vault(lambda: None)
    workspace.wait()
    floor = workspace.dungeon.built_floor.floor
    (vault,) = floor.vaults
    rats = [pack.at for pack in floor.packs if "moss rat" in pack.members]
    assert len(rats) == 2
    assert all(map(vault.rect.holds, rats))
    assert vault.rect.grown(1).holds(floor.find(terrain.UP_STAIRS))
    workspace.close()


async def test_a_search_finds_what_a_helper_adds_and_says_why(opened, marsh):
    async with opened(marsh, size=WIDE) as (_, pilot):
        await pilot.press("ctrl+f", *"depth:D:3 item:tea")
        await until(pilot, "item flask of tea, from den; weight 10 on D:3")


@needs_git
async def test_unsaved_changes_are_listed_and_reviewed(opened, marsh, checkout):
    commit(checkout)
    async with opened(marsh, size=WIDE) as (app, pilot):
        await pilot.press("pagedown", "0", "ctrl+f", *"is:changed")
        await until(pilot, "*pond")
        await pilot.press("enter", "ctrl+n", "v", "enter")
        await until(pilot, "HEAD: 1 vault changed")
        await until(pilot, "monsters: 1 -> 2")
        assert "@_sAA" in shown(app)
        assert "0_sAA" in shown(app)
