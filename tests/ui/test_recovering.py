"""The ways back to work that a killed run left."""

import base64
import json
import os
import shutil
import sys
import time

import pytest

from tests import samples
from tests.screens import Terminal, shown, until

APP = [sys.executable, "-m", "delvewright"]
NOON = time.mktime((2025, 3, 4, 12, 0, 0, 0, 0, -1))
SHEET = "format = 1\nconstants = 'own.constants'\n[[floor]]\nmap = '#...#'\n"


@pytest.fixture
def leave(state_folder):
    """Leave a recovery file as the first release wrote them, so many minutes after noon."""

    def leave(path, dialect, text, minutes=0):
        file = state_folder / f"delvewright/recovery/run{minutes}/work.json"
        file.parent.mkdir(parents=True)
        saved = {"format": 1, "path": str(path), "dialect": dialect, "example": False}
        data = base64.b64encode(text.encode()).decode()
        file.write_text(json.dumps(saved | {"beganFrom": "", "data": data}))
        os.utime(file, (NOON + 60 * minutes,) * 2)
        return file

    return leave


@pytest.fixture
def nook(write):
    return write("nook.txt", samples.KHARNE)


def painted(glyph):
    return glyph + samples.KHARNE[1:]


async def test_copies_show_their_times_and_the_newest_stays_in_the_editor(opened, nook, leave):
    leave(nook, "kharne", painted("1"), minutes=1)
    leave(nook, "kharne", painted("2"), minutes=2)
    async with opened(nook) as (app, pilot):
        assert 0 < shown(app).find("2025-03-04 12:02") < shown(app).find("2025-03-04 12:01")
        await pilot.press("r", "r")
        assert app.workspace.editor.vault.rows[0][0] == "2"
    assert nook.with_name("nook.txt.20250304-120100").read_text() == painted("1")


@pytest.mark.parametrize(
    "keys", ["d", "ddd", "y", "d enter", "d escape", "right right enter enter"]
)
async def test_no_stray_key_destroys_a_copy(opened, nook, leave, keys):
    file = leave(nook, "kharne", painted("1"))
    async with opened(nook) as (_, pilot):
        await pilot.press(*(keys.split() if " " in keys else keys))
    assert file.exists()


async def test_a_copy_is_discarded_when_that_is_confirmed(opened, nook, leave, state_folder):
    leave(nook, "kharne", painted("1"))
    async with opened(nook) as (_, pilot):
        await pilot.press("d", "y")
    assert list(state_folder.glob("*/recovery")) == []


def test_keys_typed_ahead_do_not_answer_the_opening_question(nook, leave):
    file = leave(nook, "kharne", painted("1"))
    with Terminal([*APP, nook]) as terminal:
        terminal.press("dyr%")
        terminal.wait_for("Left at")
        terminal.press("l")
        terminal.wait_for("#####")
        terminal.press("ctrl+q")
        assert terminal.exit_status() == 0
    assert file.exists()


async def test_a_damaged_copy_is_reported_and_hides_no_other(opened, nook, leave):
    leave(nook, "kharne", "", minutes=1).write_text("{")
    leave(nook, "kharne", painted("1"))
    async with opened(nook, size=(200, 55)) as (app, pilot):
        await until(pilot, "left there")
        await pilot.press("r")
        assert app.workspace.editor.vault.rows[0][0] == "1"


@pytest.mark.parametrize("damage", ["deleted", "broken", "no folder"])
@pytest.mark.parametrize(
    ("name", "dialect", "work"),
    [
        ("own.constants", None, "joinDist = 21\n"),
        ("a.toml", "sheet", f"seed = 5\n{SHEET}"),
        ("nook.txt", "kharne", painted("1")),
    ],
    ids=["constants", "sheet", "vault"],
)
async def test_work_opens_whatever_became_of_its_file(
    opened, write, leave, name, dialect, work, damage
):
    path = write(f"game/{name}", "<<<<<<< HEAD\n" if dialect == "sheet" else bytes(99))
    if damage == "deleted":
        path.unlink()
    elif damage == "no folder":
        shutil.rmtree(path.parent)
    leave(path, dialect, work)
    async with opened() as (_, pilot):
        await pilot.press("r", "ctrl+s", {"broken": "o", "no folder": "m"}.get(damage, "f4"))
    assert path.read_text() == work


async def test_work_that_cannot_be_opened_is_written_to_a_file(opened, tmp_path, leave):
    work = "format = 1\nbestiary = 'gone.toml'\n"
    file = leave(tmp_path / "a.toml", "sheet", work)
    async with opened() as (app, pilot):
        await pilot.press("r")
        assert "cannot be opened" in shown(app)
        await pilot.press("enter")
    assert (tmp_path / "a.toml.20250304-120000").read_text() == work
    assert not file.exists()


def test_opening_a_broken_file_offers_the_work_on_it(write, leave):
    write("own.constants", "")
    path = write("a.toml", f"<<<<<<< HEAD\n{SHEET}")
    leave(path, "sheet", f"name = 'Mine'\n{SHEET}")
    with Terminal([*APP, path]) as terminal:
        terminal.wait_for("Left at")
        terminal.press("r")
        terminal.wait_for("*Mine")


def test_a_failed_start_names_the_work_on_other_files(write, leave, tmp_path):
    leave(tmp_path / "own.constants", None, "joinDist = 21\n")
    with Terminal([*APP, write("a.toml", SHEET)], (200, 55)) as terminal:
        assert terminal.exit_status() == 2
    assert "own.constants is waiting, from 2025-03-04 12:00:00" in terminal.text
    assert "run delvewright with no path" in terminal.text
