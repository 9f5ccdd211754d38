"""Seeded random keys, clicks, pastes and resizes: nothing crashes, and undo restores every file."""

import asyncio
import os
import random
import shutil

import pytest
from textual import events
from textual.geometry import Size
from textual.keys import _character_to_key

from delvewright.core import shipped
from tests import samples

ACTS = int(os.environ.get("DELVEWRIGHT_MONKEY_ACTS", 700))
FIRST_SEED = int(os.environ.get("DELVEWRIGHT_MONKEY_SEED", 0))
ANYWHERE = "left right up down enter enter escape escape tab home end ctrl+z ctrl+y f5 f1 space"
KEYS = {
    "f2": "x . # + delete shift+right shift+down ctrl+right ctrl+a ctrl+c ctrl+x ctrl+v ctrl+k f6"
    " pagedown pageup f7 f8 f9 ctrl+f ctrl+d ctrl+d ctrl+e ctrl+l l r R e f s t o p g m w 4",
    "f3": "0 3 7 = , # j backspace backspace ctrl+up ctrl+down ctrl+g ctrl+n ctrl+right f6 f7 f8 z",
    "f4": "1 2 2 3 3 . , > > > < e E r + - z n p i c o l s h a u d v x m f w Z @ ]"
    " pagedown backspace",
}
PASTES = ("##\r#.", "joinDist = 9\r", "\x1b[2J[b]", "", "é\t漢", "x" * 300)
SIZES = ((80, 24), (80, 24), (150, 40), (100, 30), (20, 6))


def send(app, dice, pane):
    roll = dice.random()
    (width, height) = app.size
    x = dice.randrange(width)  # Quit is in the footer.
    y = dice.randrange(1, max(2, height - 1))

    def mouse(kind, x, y, button=1):
        app.post_message(kind(None, x, y, 0, 0, button, False, False, False, x, y))

    if roll < 0.78:
        key = dice.choice((ANYWHERE if roll < 0.3 else KEYS[pane]).split())
        character = " " if key == "space" else key if len(key) == 1 else None
        app.post_message(events.Key(_character_to_key(key) if len(key) == 1 else key, character))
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


@pytest.mark.parametrize("seed", range(FIRST_SEED, FIRST_SEED + 3))
async def test_a_monkey_breaks_nothing(opened, write, monkeypatch, seed):
    dice = random.Random(seed)
    vaults = [write(name, samples.ALL[name]) for name in dice.sample(sorted(samples.ALL), 2)]
    monkeypatch.chdir(folder := vaults[0].parent)
    constants = shutil.copy(shipped.DEFAULT_CONSTANTS, folder / "own.constants")
    generated = "format = 1\n[party]\n[[floor]]\nsize = [40, 30]\n[[floor]]\nsize = [30, 20]\n"
    sheet = write(
        "own.toml", generated if seed % 2 else (shipped.DUNGEONS / "chase.toml").read_text()
    )
    async with opened(*vaults, constants, sheet) as (app, pilot):
        # These would start processes, or leave the files that are under test.
        for action in ("sweep", "balance", "tour", "export", "switch_constants"):
            monkeypatch.setattr(app, f"action_{action}", lambda: None)
        documents = {each: each.to_bytes() for each in app.workspace.files.documents}
        for act in range(ACTS):
            if act % 50 == 0:
                await close_dialogs(pilot)
                await pilot.press(pane := dice.choice(list(KEYS)))
            send(app, dice, pane)
            await asyncio.sleep(0)
            if act % 3 == 0:
                await pilot.pause(0)
            assert app.fault is None
        await close_dialogs(pilot)
        for document in documents:
            while document.undo():
                pass
        assert {each: each.to_bytes() for each in documents} == documents


async def close_dialogs(pilot):
    await pilot.pause()
    while len(pilot.app.screen_stack) > 1:
        await pilot.press("escape")
