"""Bursts of keys in a pseudo-terminal, which must act in the order in which they were typed."""

import sys

import pytest

from tests.screens import Terminal

APP = [sys.executable, "-m", "delvewright"]
LEFT = "\x1b[D"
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
    terminal.wait_for("worm_pit 3x1 ·")
    assert terminal.text.count("worm_pit") == 3
