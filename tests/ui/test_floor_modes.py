"""Playing the party, and designing the packs."""

import pytest

from delvewright.analysis.recipe import load_recipe
from delvewright.core import shipped
from delvewright.dungeon.sheet.model import Order
from tests.screens import shown, until, where

SHEET = """\
# My keep.
format = 1

[[monster]]
name = "Rat"
health = 1
speed = 0
notice = 0

[party]
at = [1, 1]
fights = false

[[floor]]
map = '''
############
#..+.......#
#..#.......#
#..#......>#
############
'''

# The rat.
[[floor.pack]]
members = ["Rat"]   # Harmless.
at = [8, 1]
faction = "Meat"

[[floor]]
map = '#<...#'
"""


@pytest.fixture
def path(write):
    return write("keep.toml", SHEET)


async def until_idle(pilot):
    workspace = pilot.app.workspace
    await pilot.pause()
    while workspace.dungeon.playback.playing or workspace.dungeon.is_building:
        await pilot.pause(0.03)
    await pilot.pause()


async def act(pilot, *keys):
    for key in keys:
        await pilot.press(key)
        await until_idle(pilot)


def cell_of(app, square):
    view = app.floor_pane.view
    return tuple(view.region.offset + view.zoom.cell_of(square) - view.origin)


async def test_the_party_is_played_by_keys_and_its_moves_rewind(opened, path):
    async with opened(path) as (app, pilot):
        await act(pilot, "2", *"+++++", "right", "right", "right", "s", "a", "h", "d", "enter")
        world = app.workspace.dungeon.world
        kinds = [
            event.kind
            for event in app.workspace.dungeon.playback.timeline.log
            if event.actor == "party"
        ]
        assert [kind for kind in kinds if kind not in ("evade", "loot")] == [
            "door",
            "hit",
            "raise",
            "heal",
            "stairs",
        ]
        assert world.party.level.floor.number == 2
        assert world.monsters[0].is_ally
        await act(pilot, "r")
        assert app.workspace.dungeon.world.party.square == (1, 1)
        await act(pilot, "end")
        assert app.workspace.dungeon.world.party.level.floor.number == 2


async def test_the_party_is_played_by_mouse(opened, path):
    async with opened(path) as (app, pilot):
        await pilot.press(*"+++++")
        await pilot.click("#mode-party")
        await pilot.click(offset=where(app, "strike"))
        assert "No monster is in sight" in shown(app)
        for square in ((5, 3), (8, 1)):
            await pilot.click(offset=cell_of(app, square))
            await until_idle(pilot)
        assert not app.workspace.dungeon.world.monsters[0].alive
        await pilot.click(offset=where(app, "delve"))
        await until_idle(pilot)
        assert app.workspace.dungeon.floor_number == 2


async def test_a_sheet_with_no_party_gets_one(opened):
    async with opened(shipped.DUNGEONS / "patrol.toml") as (app, pilot):
        await act(pilot, "2")
        assert app.workspace.dungeon.world.party.square == (1, 1)
        await act(pilot, "ctrl+z")
        assert app.workspace.dungeon.world.party is None
        assert app.workspace.files.unsaved == []


async def test_a_pack_is_placed_set_routed_moved_and_saved_by_keys(opened, path):
    async with opened(path) as (app, pilot):
        await act(pilot, "3", "down", "left", "a")
        await pilot.press(*"archer")
        await act(pilot, "enter", "s")
        await pilot.press(*"2 line archer, Serpent")
        await act(pilot, "enter", "f", "5", "w", "left", "left", "down", "enter")
        assert "It walks 7 m, by 5,3" in shown(app)
        await act(pilot, *["left"] * 4, "enter")
        assert "cannot reach 1,3 of its route without a door" in shown(app)
        await act(pilot, "backspace", "escape", "m", "right", "enter", "ctrl+s")
    added = """
[[floor.pack]]
members = ["line archer", "line archer", "Serpent"]
at = [8, 2]
facing = "west"
role = "patrol"
faction = "Line"
route = [[5, 3]]
"""
    assert path.read_text() == SHEET.replace('"Meat"\n', f'"Meat"\n{added}')


async def test_a_pack_is_removed_by_mouse_and_undo_brings_it_back(opened, path):
    async with opened(path) as (app, pilot):
        await pilot.click("#mode-packs")
        await pilot.click(offset=cell_of(app, (8, 1)))
        await pilot.click(offset=where(app, "Remove"))
        await until_idle(pilot)
        assert app.workspace.dungeon.world.monsters == []
        assert "# The rat." in app.workspace.files.sheet_document.text
        await pilot.click(offset=where(app, "undo"))
        await until_idle(pilot)
        assert len(app.workspace.dungeon.world.monsters) == 1
        assert app.workspace.files.unsaved == []


async def test_what_cannot_be_played_is_refused_with_its_place_and_cause(opened, path):
    async with opened(path, size=(200, 55)) as (app, pilot):
        await act(pilot, "3", "s")
        await pilot.press(*"Serpnt")
        await act(pilot, "enter")
        assert "✗ keep.toml:25: floor 1, pack 1: no monster is called" in shown(app)
        await act(pilot, "m", "up", "enter")
        assert "8,0 is not open floor but hard wall" in shown(app)
        assert app.workspace.files.unsaved == []


async def test_a_rolled_pack_is_edited_once_its_floor_is_frozen(opened, write, monkeypatch):
    monkeypatch.chdir(write("own.constants", "joinDist = 3\n").parent)
    async with opened(write("own.constants", "joinDist = 3\n")) as (app, pilot):
        await act(pilot, "f4", "]", "3")
        before = app.workspace.dungeon.level.floor
        await act(pilot, "x")
        await until(pilot, "freeze the floor")
        await act(pilot, "f", "ctrl+s", "enter")
    after = load_recipe(app.workspace.files.sheet_document.path)[0].build().floors[0]
    assert after.seed == 2
    assert after.rows == before.rows
    assert [pack.at for pack in after.packs] == [pack.at for pack in before.packs[1:]]


async def test_another_programs_edit_of_the_sheet_is_followed(opened, path, write):
    async with opened(path) as (app, pilot):
        write("own.constants", "reach = 3")
        path.write_text(
            SHEET.replace("format = 1", "format = 1\nconstants = 'own.constants'\nabout = 'Anew'")
        )
        await until(pilot, "Anew")
        assert app.workspace.dungeon.world.constants.reach == 3


async def test_the_sign_of_the_partys_goal_hides_no_monster(opened, path):
    async with opened(path) as (app, pilot):
        await pilot.press("2")
        for order, is_marked in ((Order(0, "go", (8, 2)), True), (Order(0, "go", (8, 1)), False)):
            app.workspace.dungeon.playback.timeline.command(order)
            app.workspace.dungeon.control_play(app.workspace.dungeon.playback.jump, 2)
            await pilot.pause()
            assert ("◎" in shown(app)) == is_marked
