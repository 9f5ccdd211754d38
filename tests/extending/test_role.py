"""A role from a plug-in is named by a sheet, plays, explains itself and shows on the map."""

import json
from textwrap import dedent

import pytest

from delvewright import InputError
from delvewright.sim.roles.registry import register_role
from delvewright.sim.state.role import Role

SHEET = """
format = 1
show = ["ambushes"]

[[monster]]
name = "Lurker"
health = 100
speed = 10
strength = 1
pace = 3.0

[party]
at = [6, 1]
health = 1000
fights = false
orders = [{t = 2, put = [3, 1]}, {t = 4, put = [19, 1]}]

[[floor]]
map = '''
#####################
#...................#
#####################
'''
pack = [{at = [1, 1], role = "ambusher", faction = "Meat", members = ["Lurker"]}]
"""
TIMELINE = """
from pathlib import Path
from delvewright.analysis.recipe import load_recipe
from delvewright.sim import records
from delvewright.sim.history.timeline import Timeline

timeline = Timeline(load_recipe(Path("ambush.toml"))[0].create_world())
"""


@pytest.fixture
def installed(plugin, tmp_path):
    (tmp_path / "ambush.toml").write_text(SHEET, encoding="utf-8")
    return plugin("role")


def state_changes(installed, sheet, *flags):
    output = json.loads(installed.command("simulate", sheet, "--json", *flags).stdout)
    return [event for event in output["events"] if event["kind"] == "state"]


def printed_by(installed, program):
    """Return the lines that a program prints, given a `timeline` of the sheet."""
    return installed.python(TIMELINE + dedent(program)).stdout.splitlines()


def test_it_waits_until_the_party_is_near_then_hunts_and_goes_home(installed):
    changes = state_changes(installed, "ambush.toml", "--seconds", "15")
    assert [event["state"] for event in changes] == ["hunting", "returning", "idle"]
    assert changes[0]["t"] == pytest.approx(2, abs=0.05)
    assert changes[1]["text"].endswith("back to its hiding place.")
    assert changes[2]["why"] == {
        "text": "lies in wait until the party is within ambushRange 6",
        "constants": ["ambushRange"],
    }


def test_its_constant_can_be_set(installed):
    changes = state_changes(installed, "ambush.toml", "--seconds", "1", "--set", "ambushRange=15")
    assert [event["state"] for event in changes] == ["hunting"]


def test_the_inspector_says_why_it_waits_and_offers_its_constant(installed):
    program = """
        from delvewright.ui.panes.floor.inspector import CreatureReport
        timeline.seek(30)
        report = CreatureReport(timeline.world, timeline.world.monsters[0])
        print(dict(report.sections())["Why not"])
        print(*report.numbers)
    """
    why_not, constants = printed_by(installed, program)
    assert why_not == "the party is 15.0 m away, beyond ambushRange 6."
    assert constants == "ambushRange"


def test_rewinding_and_playing_on_gives_the_same_moment(installed):
    program = """
        for step in (570, 900, 0, 200, 570):
            timeline.seek(step)
            print(records.frame(timeline.world))
    """
    frames = printed_by(installed, program)
    assert "back to its hiding place" in frames[0]
    assert frames[-1] == frames[0]


def test_in_a_saved_scene_it_keeps_its_role_and_walks_home(installed):
    installed.command("simulate", "ambush.toml", "--seconds", "5", "--save", "scene.toml")
    [change] = state_changes(installed, "scene.toml", "--seconds", "10")
    assert change["why"]["constants"] == ["ambushRange"]


def test_its_letter_and_its_signs_are_on_the_map_and_in_the_key(installed):
    program = """
        from delvewright.core.geometry import Rect
        from delvewright.ui.map import map_key, overlays, tokens
        from delvewright.ui.map.marks import Marks
        from delvewright.ui.map.zoom import SQUARES

        timeline.seek(200)
        world = timeline.world
        [level] = world.levels
        shown = world.dungeon.sheet.overlays
        marks = Marks(overlays.terrain_of(level, shown), SQUARES)
        overlays.draw_overlays(marks, world, level, Rect(0, 0, 21, 3), shown, None)
        tokens.Tokens(marks, world.monsters, by_role=True).draw((), {}, None)
        print("".join(char for _, (char, _) in sorted(marks.rows[1].items())))
        print("".join(text for text, _ in map_key.key_line(level, shown, 80, by_role=True)))
        print(overlays.overlay_labels()["ambushes"])
        print(map_key.map_key())
    """
    row, key, label, help_rows = printed_by(installed, program)
    assert row.startswith("◊ A")
    assert len(row) == len("◊ A→  ")  # The tint covers the squares within 6 m.
    assert "A ambusher  ◊ ambush" in key
    assert label == "Ambushes"
    assert "a guard, a patrol, a lair, a sentry, an ambusher" in help_rows
    assert "Where an ambusher hides" in help_rows


@pytest.mark.parametrize(
    ("name", "letter", "message"),
    [
        (None, None, "with a name of its own"),
        ("none", None, "with a name of its own"),
        ("scout", "sc", "must be one of a to z"),
        ("guard", None, "already a role called 'guard'"),
    ],
)
def test_a_role_with_a_bad_name_or_letter_is_refused(name, letter, message):
    with pytest.raises(InputError, match=message):
        register_role(type("Bad", (Role,), {"name": name}), letter=letter)
