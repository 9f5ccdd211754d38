"""Seeded random keys, clicks, pastes and resizes: nothing crashes, and undo restores every file."""

import asyncio
import os
import random
import shutil
from itertools import cycle, islice

import pytest
from textual import events
from textual.geometry import Size
from textual.keys import _character_to_key
from textual.widgets import Button, Input

from delvewright.analysis.projects import create_project
from delvewright.analysis.runners.processes import ProcessRunner
from delvewright.analysis.tuning.request import LEAST_BUDGET
from delvewright.core import shipped
from delvewright.core.errors import InputError
from delvewright.ui.app import WorkbenchApp
from delvewright.ui.panes.vault.pane import VaultPane
from delvewright.ui.screens import batch, tune
from delvewright.ui.widgets.dialogs import Waiting
from delvewright.workspace.events import Notice
from tests import samples
from tests.repositories import commit
from tests.screens import shown, wait_for

USUAL_ACTS = 360
ACTS = int(os.environ.get("DELVEWRIGHT_MONKEY_ACTS", USUAL_ACTS))
FIRST_SEED = int(os.environ.get("DELVEWRIGHT_MONKEY_SEED", 0))
ACTS_IN_A_PLACE = 30
ANYWHERE = "left right up down enter enter escape escape tab home end ctrl+z ctrl+y f5 f1 space"
VAULT = (
    "x . # + delete shift+right shift+down ctrl+right ctrl+a ctrl+c ctrl+x ctrl+v ctrl+k f6 ctrl+t"
    " pagedown pageup f7 f8 f9 ctrl+f ctrl+d ctrl+d ctrl+e ctrl+l l r R e f s t o p g m w 4 y u v"
)
CONSTANTS = (
    "0 3 7 = , # j backspace backspace ctrl+up ctrl+down ctrl+g ctrl+n ctrl+right f6 f7 f8 z"
    " ctrl+t ctrl+b ctrl+f ctrl+a f9 f10 f11 f12"
)
FLOOR = (
    "1 2 2 3 3 . , > > > < e E r + - z n p i c o l s h a u d v x m f w Z @ ]"
    " pagedown backspace g R b D T V"
)
TEXT = "x # : = 1 backspace delete enter down down pagedown shift+down ctrl+x ctrl+v ctrl+f ctrl+g"
FORM = "down down down enter enter left right 0 3 a . ctrl+g delete b ctrl+t"
RESULTS = "down down up left right enter tab tab shift+tab f5 f6 f7 f8 f9 ctrl+t 1 w s backspace"
PLACES = {
    "f2": VAULT,
    "f2 ctrl+b": TEXT,
    "f2 ctrl+l s": VAULT,
    "f2 x ctrl+n v enter": VAULT,
    "f3": CONSTANTS,
    "f3 ctrl+t": FORM,
    "f3 ctrl+t ctrl+t": FORM,
    "f3 ctrl+b ctrl+u r o o m s = 1 . . enter ctrl+f": CONSTANTS,
    "f4": FLOOR,
    "f4 2": FLOOR,
    "f4 3": FLOOR,
    "f4 b": RESULTS,
}
"""The keys that lead to each place, and those that the monkey presses there."""
BATCHES = {
    "Sweep": ("f3 f9", {"seeds": "1-2", "vary": "trapsPerFloor=0,9", "wants": "rooms=2.."}),
    "Influence": ("f3 f9 ctrl+t", {"seeds": "1-2", "adjust": "trapsPerFloor=0..40"}),
    "Tune": ("f3 f11", {"wants": "traps=0..1", "adjust": "trapsPerFloor"}),
    "Balance": ("f4 b", {"runs": "2", "seconds": "5", "vary": "Goblin.health=1,9"}),
    "Difficulty": ("f4 D", {"runs": "2", "vary": "party.health=1,90"}),
}
"""The keys that open each batch's screen, and a form that is quick to run."""
SMALL_DUNGEON = """\
format = 1
bestiary = "bestiary.toml"
constants = "dungeon.constants"
vaults = ["rooms.vault.toml"]
party = { health = 30, pace = 20, orders = "delve" }
[[floor]]
size = [24, 18]
pack = [
  { members = ["Goblin", "Goblin"], at = [9, 9], faction = "Goblins" },
  { members = ["Ghoul"], at = [10, 9], faction = "Undead" },
]
"""
PASTES = ("##\r#.", "joinDist = 9\r", "\x1b[2J[b]", "", "é\t漢", "x" * 300, "rooms=..1e9", "9" * 30)
SIZES = ((80, 24), (80, 24), (150, 40), (100, 30), (20, 6))


@pytest.fixture(autouse=True)
def fenced_in(monkeypatch, tmp_path):
    """Keep the monkey from starting programs, and from leaving the files that are under test."""
    monkeypatch.chdir(tmp_path)
    for action in ("tour", "export", "switch_constants", "open", "new_project"):
        monkeypatch.setattr(WorkbenchApp, f"action_{action}", lambda self: None)
    for action in ("play", "edit_outside"):
        monkeypatch.setattr(VaultPane, f"action_{action}", lambda self: None)
    monkeypatch.setattr(batch, "ProcessRunner", lambda workers_only: ProcessRunner(jobs=1))
    monkeypatch.setattr(tune, "USUAL_BUDGET", LEAST_BUDGET)


@pytest.fixture
def project(tmp_path):
    create_project(tmp_path).write_text(SMALL_DUNGEON)
    return tmp_path


def press(app, key):
    """Send a key. Pilot's own way waits for all the work in the background, which is slow."""
    character = " " if key == "space" else key if len(key) == 1 else None
    app.post_message(events.Key(_character_to_key(key) if len(key) == 1 else key, character))


def send(app, dice, keys):
    roll = dice.random()
    (width, height) = app.size
    x = dice.randrange(width)  # Quit is in the footer.
    y = dice.randrange(1, max(2, height - 1))

    def mouse(kind, x, y, button=1):
        app.post_message(kind(None, x, y, 0, 0, button, False, False, False, x, y))

    if roll < 0.78:
        press(app, dice.choice((ANYWHERE if roll < 0.3 else keys).split()))
    elif roll < 0.94:
        mouse(events.MouseDown, x, y, dice.choice((1, 1, 1, 3)))
        if roll < 0.82:
            mouse(events.MouseMove, x := min(width - 1, x + 3), y)
        mouse(events.MouseUp, x, y)
    elif roll < 0.96:
        mouse(dice.choice((events.MouseScrollUp, events.MouseScrollDown)), x, y, 0)
    elif roll < 0.99:
        app.post_message(events.Paste(dice.choice(PASTES)))
    else:
        size = app._driver._size = Size(*dice.choice(SIZES))
        app.post_message(events.Resize(size, size))


def undo_if_free(document):
    """Undo one edit, unless it is shared with a file whose later edits must be undone first."""
    try:
        return document.undo()
    except InputError:
        return False


class Monkey:
    def __init__(self, pilot, seed):
        self.pilot = pilot
        self.dice = random.Random(seed)
        workspace = pilot.app.workspace
        self._documents = {each: each.to_bytes() for each in workspace.files.documents}
        self._notices = []
        workspace.events.subscribe(Notice, lambda notice: self._notices.append(notice.text))

    async def go(self, keys):
        await self._close_dialogs()
        for key in keys.split():
            await self._press(key)
        await wait_for(self.pilot, lambda: not isinstance(self.pilot.app.screen, Waiting))

    async def play(self, keys):
        for act in range(ACTS_IN_A_PLACE):
            send(self.pilot.app, self.dice, keys)
            await asyncio.sleep(0)
            if act % 3 == 0:
                await self.pilot.pause(0)
            assert self.pilot.app.fault is None
        analysis = self.pilot.app.workspace.analyser._worker
        await wait_for(self.pilot, lambda: not analysis.is_busy)
        # A fault in the background is shown, and does not end the app.
        assert "delvewright failed" not in "\n".join([*self._notices, shown(self.pilot.app)])

    async def check_that_undo_restores_every_file(self):
        await self._close_dialogs()
        self.pilot.app.flush_editors()
        while any(map(undo_if_free, self._documents)):
            pass
        assert {each: each.to_bytes() for each in self._documents} == self._documents

    async def _press(self, key):
        """Press a key, and wait for any dialog that it opens."""
        press(self.pilot.app, key)
        await self.pilot.pause(0)
        await self.pilot.pause(0)

    async def _close_dialogs(self):
        await self.pilot.pause(0)
        for _ in range(20):
            if len(self.pilot.app.screen_stack) == 1:
                return
            # The whole file's screen asks before it drops text that it could not apply.
            answers = [button.name for button in self.pilot.app.screen.query(Button)]
            await self._press("d" if answers == ["Discard", "Cancel"] else "escape")
        raise AssertionError(f"escape does not close:\n{shown(self.pilot.app)}")


def loose_files(write, seed):
    names = random.Random(seed).sample(sorted(samples.ALL), 2)
    generated = "format = 1\n[party]\n[[floor]]\nsize = [40, 30]\n[[floor]]\nsize = [30, 20]\n"
    drawn = (shipped.DUNGEONS / "chase.toml").read_text()
    return [
        *(write(name, samples.ALL[name]) for name in names),
        write("own.constants", shipped.DEFAULT_CONSTANTS.read_bytes()),
        write("own.toml", generated if seed % 2 else drawn),
    ]


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 3))
async def test_a_monkey_breaks_nothing(opened, write, tmp_path, seed):
    paths = [create_project(tmp_path).parent] if seed % 3 == 2 else loose_files(write, seed)
    if shutil.which("git"):
        commit(tmp_path)  # For the review of changes.
    async with opened(*paths) as (_, pilot):
        monkey = Monkey(pilot, seed)
        places = cycle(monkey.dice.sample(list(PLACES), len(PLACES)))
        for place in islice(places, ACTS // ACTS_IN_A_PLACE):
            await monkey.go(place)
            await monkey.play(PLACES[place])
        await monkey.check_that_undo_restores_every_file()


async def batch_screen(pilot, name):
    """Wait until the screen of a batch is shown, and its form filled in with any suggestions."""
    await wait_for(pilot, lambda: getattr(pilot.app.screen, "NAME", None) == name)
    await pilot.pause()
    return pilot.app.screen


async def test_a_monkey_breaks_nothing_among_the_results_of_batches(opened, project):
    async with opened(project) as (app, pilot):
        monkey = Monkey(pilot, FIRST_SEED)
        for name in list(BATCHES) * max(1, ACTS // USUAL_ACTS):
            keys, form = BATCHES[name]
            await monkey.go(keys)
            screen = await batch_screen(pilot, name)
            for field in screen.query(Input):
                field.value = form.get(field.id, "")
            screen.action_run()
            await wait_for(pilot, lambda: not app.screen.is_busy)
            assert screen.result, shown(app)
            await monkey.play(RESULTS)
            await monkey.check_that_undo_restores_every_file()
