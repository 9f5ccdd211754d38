"""The main screens look as they do in tests/snapshots/. `./dev snapshots` remakes those files.

A snapshot holds the text of the screen, then a letter for the style of each cell, then the
style that each letter stands for.
"""

import difflib
import os
import string
import time
import zlib
from pathlib import Path
from typing import NamedTuple

import pytest

from delvewright.core import shipped
from tests.screens import PATIENCE, strips_of, until

FOLDER = Path(__file__).parents[1] / "snapshots"
IS_REMAKING = bool(os.environ.get("DELVEWRIGHT_REMAKE_SNAPSHOTS"))
STILL_SECONDS = 2
"""How long a screen must stay the same before it is stored. It outlasts the app's timers."""
BLANK_LETTERS = ".,:'`-_~"
INK_LETTERS = string.ascii_letters + string.digits
SPARE_LETTERS = "".join(map(chr, range(ord("À"), ord("ž"))))
ATTRIBUTES = ("bold", "dim", "italic", "underline", "strike", "reverse")

SMALL = (80, 24)
MEDIUM = (120, 36)
LEAST_FOR_THREE_PANES = (140, 36)
LARGE = (200, 55)
CRAWL = shipped.VAULTS / "crawl_sample.des"
FEUD = shipped.DUNGEONS / "feud.toml"
CONSTANTS = shipped.DEFAULT_CONSTANTS
FLAWED_VAULT = """\
NAME: sealed_hoard
MAP
xxxxxxxxx
@...x.$.x
x...x.1.x
xxxxxxxxx
ENDMAP
"""


class Wait(NamedTuple):
    """A step that waits for words to show. Every other step is a key."""

    words: str


CHECKED = Wait("no findings")
CHECKED_IN_PART = Wait("no game was found")
SCREENS = {
    "tour": (None, SMALL, [Wait("Space plays")]),
    "tour_120x36": (None, MEDIUM, [Wait("Space plays")]),
    "tour_140x36": (None, LEAST_FOR_THREE_PANES, [Wait("Space plays"), CHECKED]),
    "tour_200x55": (None, LARGE, [Wait("Space plays"), CHECKED]),
    "vault_list": (CRAWL, SMALL, ["right", "down", CHECKED_IN_PART]),
    "vault_roll": (CRAWL, SMALL, [CHECKED_IN_PART, "f6"]),
    "vault_text": (CRAWL, SMALL, [CHECKED_IN_PART, "f7"]),
    "vault_menu": (CRAWL, SMALL, [CHECKED_IN_PART, "ctrl+d", Wait("Pencil")]),
    "constants": (CONSTANTS, SMALL, [Wait("joinDist"), "down", "down"]),
    "floor_start": (FEUD, SMALL, [Wait("Space plays")]),
    "floor_feud": (FEUD, SMALL, [*">" * 16, "n", "n"]),
    "floor_packs": (FEUD, SMALL, ["3"]),
    "floor_light": (FEUD, SMALL, ["n", "ctrl+p", *"light", Wait("Light or dark"), "enter"]),
    "help": (FEUD, SMALL, ["f1", Wait("Close (esc)")]),
    "building": (CONSTANTS, SMALL, ["f8", Wait("builders live"), "home", *"." * 14]),
    "sweep": (
        CONSTANTS,
        SMALL,
        ["f9", *"roomProb=0,100", "shift+tab", *"3-8", "enter", Wait("95% interval")],
    ),
    "balance": (
        FEUD,
        SMALL,
        ["b", "shift+tab", *"60", "shift+tab", "4", "enter", Wait("Survivors of a win")],
    ),
}


@pytest.fixture(autouse=True)
def full_colour(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("COLORTERM", "truecolor")


@pytest.mark.parametrize("name", SCREENS)
async def test_a_screen_looks_as_stored(opened, name):
    path, size, steps = SCREENS[name]
    paths = [path] if path else []
    async with opened(*paths, size=size) as (_, pilot):
        await follow(pilot, steps)
        await assert_looks_as_stored(pilot, name)


async def test_a_finding_looks_as_stored(opened, write):
    async with opened(write("flawed.des", FLAWED_VAULT)) as (_, pilot):
        await follow(pilot, [Wait("closet"), "f8"])
        await assert_looks_as_stored(pilot, "vault_finding")


async def follow(pilot, steps):
    for step in steps:
        if isinstance(step, Wait):
            await until(pilot, step.words)
        else:
            await pilot.press(step)


async def assert_looks_as_stored(pilot, name):
    """Wait for the stored picture, since the last key may not have been drawn yet."""
    path = FOLDER / f"{name}.txt"
    if IS_REMAKING:
        path.write_text(await still_snapshot(pilot), encoding="utf-8")
    stored = path.read_text(encoding="utf-8")
    deadline = time.monotonic() + PATIENCE
    while (present := snapshot(pilot.app)) != stored:
        if time.monotonic() > deadline:
            lines = difflib.unified_diff(
                stored.splitlines(), present.splitlines(), path.name, "now", n=1, lineterm=""
            )
            advice = "If the change is meant, run ./dev snapshots"
            pytest.fail("\n".join([*lines, advice]), pytrace=False)
        await pilot.pause(0.05)


async def still_snapshot(pilot):
    previous = None
    while (present := snapshot(pilot.app)) != previous:
        previous = present
        await pilot.pause(STILL_SECONDS)
    return present


def snapshot(app):
    strips = strips_of(app)
    styles = [cell_styles(strip) for strip in strips]
    letters = letters_for({style for row in styles for style in row})
    text_rows = [strip.text for strip in strips]
    style_rows = ["".join(letters[style] for style in row) for row in styles]
    key = [f"{letter}  {style}" for style, letter in letters.items()]
    return "\n".join([*framed(text_rows), "", *framed(style_rows), "", *key, ""])


def framed(rows):
    return [f"{number:2}|{row}|" for number, row in enumerate(rows)]


def cell_styles(strip):
    styles = []
    for segment in strip:
        inked = describe(segment.style)
        shows_ink = segment.style.reverse or segment.style.underline or segment.style.strike
        blank = inked if shows_ink else f"blank on {hex_of(segment.style.bgcolor)}"
        styles += [blank if character == " " else inked for character in segment.text]
    return styles


def describe(style):
    attributes = [name for name in ATTRIBUTES if getattr(style, name)]
    return " ".join([hex_of(style.color), "on", hex_of(style.bgcolor), *attributes])


def hex_of(colour):
    return colour.get_truecolor().hex if colour else "default"


def letters_for(styles):
    """Choose letters by hash, so that a new style leaves the others' letters as they were."""
    letters = {}
    for style in sorted(styles):
        alphabet = BLANK_LETTERS if style.startswith("blank") else INK_LETTERS
        start = zlib.crc32(style.encode()) % len(alphabet)
        choices = alphabet[start:] + alphabet[:start] + SPARE_LETTERS
        letters[style] = next(letter for letter in choices if letter not in letters.values())
    return letters
