"""Bursts of keys in a pseudo-terminal, which must act in the order in which they were typed."""

import pytest

from tests.screens import APP, Terminal

LEFT = "\x1b[D"
PAGE_DOWN = "\x1b[6~"
F7 = "\x1b[18~"
VAULT_MENU = "\x0e"
TEXT = "".join(f"NAME: {name}\nMAP\n...\nENDMAP\n\n" for name in ("hall", "worm", "worm_pit"))


@pytest.fixture
def path(write):
    return write("a.des", TEXT)


@pytest.fixture
def terminal(path):
    with Terminal([*APP, path]) as terminal:
        terminal.wait_for("Legend")
        yield terminal


def test_the_find_box_keeps_a_burst_in_order(terminal):
    terminal.press("ctrl+f", "zz", "ctrl+u", "worx", "backspace", "m_t", LEFT, "pi")
    terminal.wait_for(f"{'worm_pit':25}1")
    terminal.wait_for("worm_pit 3x1 ·")


@pytest.mark.parametrize(
    ("keys", "old", "new"),
    [
        (["ctrl+f", "pit", "enter", "w"], "pit\nMAP\n...", "pit\nMAP\nw.."),
        (["ctrl+f", "worm", "down", "enter", "right", "w"], "pit\nMAP\n...", "pit\nMAP\n.w."),
        (["ctrl+f", "pit", F7, "# deep\r"], "NAME: worm_pit", "# deep\nNAME: worm_pit"),
        ([PAGE_DOWN, PAGE_DOWN, F7, "#\r"], "NAME: worm_pit", "#\nNAME: worm_pit"),
        ([F7, "#a\r", F7, "w"], "NAME: hall\nMAP\n...", "#a\nNAME: hall\nMAP\nw.."),
        ([F7, "#a\r", F7, PAGE_DOWN], "NAME: hall", "#a\nNAME: hall"),
        ([VAULT_MENU, "r", "worx", "backspace", "d", "enter"], "hall", "word"),
        ([VAULT_MENU, "r", "den", "enter", "w"], "hall\nMAP\n...", "den\nMAP\nw.."),
    ],
)
def test_each_key_of_a_burst_goes_where_the_keys_before_it_led(terminal, path, keys, old, new):
    terminal.press(*keys, "ctrl+s")
    terminal.wait_for("Saved")
    assert path.read_text() == TEXT.replace(old, new)


def test_the_palette_keeps_a_burst_in_order(terminal):
    terminal.press("\x10", "Savx", "backspace", "e all")
    terminal.wait_for("🔎 Save all")
    terminal.wait_for("Every file with changes")


def test_keys_after_a_quit_do_not_keep_the_app_running(terminal):
    terminal.press("right", "ctrl+q", *["right"] * 50)
    assert terminal.exit_status() == 0
