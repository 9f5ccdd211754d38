"""The whole program in a pseudo-terminal, where keys arrive as bytes and in bursts."""

import base64
import signal
import sys
import time

import pytest

from delvewright.workspace.recovery import recovery_files
from tests import samples
from tests.screens import APP, PATIENCE, Terminal


@pytest.mark.parametrize("size", [(80, 24), (200, 55)])
def test_edit_a_real_vault_tune_and_watch(corpus, write, size):
    before = (corpus / "crawl/variable/mini_monsters.des").read_bytes()
    path = write("mini.des", before)
    with Terminal([*APP, path], size) as terminal:
        terminal.wait_for("Legend")
        terminal.press("right", "down", "w", "ctrl+s")
        terminal.wait_for("Saved")
        assert sum(a != b for a, b in zip(before, path.read_bytes(), strict=True)) == 1
        terminal.press("f3", "down", "end", "backspace", "3")
        terminal.wait_for("squares changed")
        terminal.press("backspace", "2", "end", " ")
        terminal.press("f4", "+ ")
        terminal.wait_for("raids")
        terminal.wait_for("feuds with")
        terminal.press("r}>>>>")  # To the 14th second, and then the 25th.
        terminal.wait_for("Victory for")
        terminal.press("}>")
        terminal.wait_for("Butcher 2.1 hunts the party")
        terminal.press("ctrl+q")
        terminal.wait_for("unsaved changes in tour.constants")
        terminal.press("d")
        assert terminal.exit_status() == 0


def test_a_burst_of_keys_keeps_its_order(write):
    path = write("nook.txt", samples.KHARNE)
    with Terminal([*APP, path]) as terminal:
        terminal.wait_for("Legend")
        terminal.press("%", "right", "^", "ctrl+z", "right", "+", "down", "9", "ctrl+s", "ctrl+q")
        assert terminal.exit_status() == 0
    assert path.read_text() == "%#+##\n+.9,#\n#####\n"


def test_a_crash_shows_no_traceback_and_keeps_the_work(write):
    path = write("nook.txt", samples.KHARNE)
    program = """
from delvewright.cli import main
from delvewright.ui.app import WorkbenchApp
WorkbenchApp.action_save = lambda self: 1 / 0
main()
"""
    with Terminal([sys.executable, "-c", program, path], (200, 55)) as terminal:
        terminal.wait_for("Legend")
        terminal.press("%", "ctrl+s")
        assert terminal.exit_status() == 70
    assert "ZeroDivisionError" in terminal.text
    assert "Traceback" not in terminal.text
    assert [each.data[:1] for each in recovery_files()] == [b"%"]


def test_a_terminals_paste_and_its_clipboard(write):
    path = write("nook.txt", samples.KHARNE)
    with Terminal([*APP, path]) as terminal:
        terminal.wait_for("Legend")
        terminal.press("\x1b[200~%%\r\r^^\r\x1b[201~", "ctrl+c")
        terminal.child.expect_exact(b"\x1b]52;c;" + base64.b64encode(b"%%\n^^"))
        terminal.press("ctrl+s", "ctrl+q")
        assert terminal.exit_status() == 0
    assert path.read_text() == "%%###\n^^3,#\n#####\n"


def test_after_a_kill_the_next_start_recovers_the_work(write, state_folder):
    path = write("nook.txt", samples.KHARNE)
    with Terminal([*APP, path]) as terminal:
        terminal.wait_for("Legend")
        terminal.press("%")
        deadline = time.monotonic() + PATIENCE
        while not list(state_folder.glob("*/recovery/*/*.json")):
            assert time.monotonic() < deadline
            time.sleep(0.05)
        terminal.child.kill(signal.SIGKILL)
    with Terminal([*APP, path]) as terminal:
        terminal.wait_for("Recover")
        terminal.press("r")
        terminal.wait_for("%####")
        assert path.read_text() == samples.KHARNE
        terminal.press("ctrl+s", "ctrl+q")
        assert terminal.exit_status() == 0
    assert path.read_text()[0] == "%"
    assert list(recovery_files()) == []
