"""The floor pane tells who fights whom, where, and who wins."""

import pytest

from delvewright.core import shipped
from delvewright.sim.history.timeline import Timeline
from delvewright.ui.panes.floor.event_log import lines_of
from delvewright.ui.panes.floor.roster import Heading, LeftOut, entries_of
from tests.scenes import hall, pack, run, scene
from tests.screens import until, where

FEUD = shipped.DUNGEONS / "feud.toml"
TWO_FLOORS = f"""
format = 1
monster = [
  {{ name = "Wolf", health = 30, strength = 9 }},
  {{ name = "Hare", health = 3 }},
]
[[floor]]
map = '''
{hall(9)}
'''
[[floor]]
map = '''
{hall(150)}
'''
pack = [
  {{ members = ["Hare"], at = [2, 1] }},
  {{ members = ["Wolf"], at = [140, 1], role = "guard", faction = "Pack" }},
  {{ members = ["Hare"], at = [144, 1], role = "guard", faction = "Herd" }},
]
"""
DOOMED = f"""
format = 1
party = {{ at = [1, 1], health = 1, fights = false }}
[[floor]]
map = '''
{hall(9)}
'''
pack = [{{ members = ["Meat Beast"], at = [3, 1], facing = "west" }}]
"""


def map_text(app):
    view = app.floor_pane.view
    return "\n".join(line.text for line in view.render_lines(view.size.region))


async def test_choosing_from_the_roster_selects_by_mouse_and_by_keys(opened):
    async with opened(FEUD, size=(120, 36)) as (app, pilot):
        await until(pilot, "Line Archer")
        await pilot.click(offset=where(app, "Line Archer"))
        archer = app.workspace.dungeon.world.creature(app.workspace.dungeon.selected)
        assert archer.name == "Line Archer"
        await pilot.press("tab", "up")
        assert app.workspace.dungeon.selected not in (None, archer.id)
        await pilot.press("escape", "R")
        assert not app.floor_pane.roster.display


def test_a_full_roster_keeps_both_factions_and_whoever_fights():
    idle = pack([2, 2], "guard", "Red", ["Dummy"] * 12)
    rivals = pack([50, 2], "guard", "Red"), pack([52, 2], "guard", "Blue")
    world = run(scene(hall(60, 5), idle, *rivals), 2)
    entries = entries_of(world.monsters, rows=7)
    assert len(entries) == 7
    assert [entry.name for entry in entries if isinstance(entry, Heading)] == ["Blue", "Red"]
    assert world.by_id["2.1"] in entries
    assert entries[-1] == LeftOut(10)


@pytest.mark.parametrize("width", [30, 47, 200])
def test_the_log_never_cuts_off_a_reason(width):
    timeline = Timeline(scene(hall(9), pack([1, 1], "guard", "A"), pack([4, 1], "guard", "B")))
    timeline.seek(30)
    sighting = timeline.log[0]
    lines = lines_of(timeline.world, sighting, width, 1)
    assert " ".join(line.text for line in lines) == sighting.text
    assert max(len(line.stamp + line.text) for line in lines) <= width


async def test_the_log_keeps_to_its_floor_and_an_event_leads_to_its_floor_and_place(opened, write):
    async with opened(write("two.toml", TWO_FLOORS)) as (app, pilot):
        await pilot.press("}")
        await until(pilot, "0:10.00")
        assert not app.floor_pane.log_lines.items
        await pilot.press("l", "f", "l", "l")
        await until(pilot, "Floor 2: Wolf 2.1 kills Hare 3.1.")
        await pilot.click(offset=where(app, "kills"))
        assert app.workspace.dungeon.floor_number == 2
        await until(pilot, "Victory for Pack")
        assert "W" in map_text(app)
        assert "†" in map_text(app)


async def test_the_partys_death_is_announced_on_the_map_until_it_is_rewound(opened, write):
    async with opened(write("doomed.toml", DOOMED)) as (app, pilot):
        await pilot.press("}", "}")
        await until(pilot, "0:20.00")
        assert "The party is dead." in map_text(app)
        await pilot.press("r")
        assert "dead" not in map_text(app)


async def test_a_clip_is_recorded_from_the_app(opened, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with opened(FEUD) as (_, pilot):
        await pilot.press("V", *"14-15", "enter", *"a.cast", "enter")
        await until(pilot, "Wrote")
    assert "0:14.0" in (tmp_path / "a.cast").read_text("utf-8")
