"""The manual's example layout, installed as a plug-in."""

import json
import sys

import pexpect
import pytest

from delvewright.core import shipped

F8 = "\x1b[19~"
SHEET = """\
format = 1
constants = { layout = "burrows", burrowTries = 30 }
[party]
health = 1000000
orders = "delve"
"""


@pytest.fixture
def installed(plugin):
    return plugin("layout")


def test_it_gets_stairs_vaults_and_packs_and_is_all_connected(installed):
    arguments = ("--set", "layout=burrows", "--vault", shipped.VAULTS, "--json")
    floor = json.loads(installed.command("generate", *arguments).stdout)
    kinds = {kind for room in floor["rooms"] for kind in room["kinds"]}
    assert {"burrow", "start", "goal", "vault"} <= kinds
    assert all(room["depth"] is not None for room in floor["rooms"])
    assert floor["stats"]["pathLength"] > 0
    assert floor["stats"]["lairs"] == 1
    assert floor["stats"]["packs"] >= 6


def test_its_constant_is_swept_and_so_is_the_choice_of_layout(installed):
    varied = ("--vary", "layout=crawlers,burrows", "--vary", "burrowTries=2,40")
    groups = json.loads(installed.command("sweep", "--seeds", "1-3", *varied, "--json").stdout)
    rooms = [group["stats"]["rooms"]["mean"] for group in groups["groups"]]
    assert rooms[0] == rooms[1]
    assert rooms[2] <= 2
    assert rooms[3] > 8


def test_a_sheet_chooses_it_and_is_simulated(installed, write):
    sheet = write("burrows.toml", SHEET)
    played = installed.command("simulate", sheet, "--seconds", "120", "--json", "--save", "s.toml")
    assert "hit" in {event["kind"] for event in json.loads(played.stdout)["events"]}
    assert 'layout = "burrows"' in sheet.with_name("s.toml").read_text()


def test_a_constants_file_and_the_python_call_give_one_floor(installed, write):
    write("own.constants", "layout = Burrows\n")
    floor = json.loads(
        installed.command("generate", "--constants", "own.constants", "--json").stdout
    )
    script = "import delvewright as dw; print(*dw.generate(constants={'layout': 'burrows'}).rows)"
    assert installed.python(script).stdout.split() == floor["rows"]


def test_the_build_view_shows_its_steps(installed, write):
    constants = write("own.constants", "layout = burrows\n")
    arguments = ["-m", "delvewright", str(constants)]
    size = (40, 140)
    with pexpect.spawn(sys.executable, arguments, 120, env=installed.env, dimensions=size) as app:
        app.expect("dead ends")
        app.send(F8)
        app.expect("The room graph places the stairs")
        app.send("r..")
        app.expect("A burrow is dug")


def test_an_unknown_layout_is_refused_with_the_known_ones(installed):
    refused = installed.command("generate", "--set", "layout=burrow", status=2)
    assert "one of burrows, caves, crawlers" in refused.stderr
