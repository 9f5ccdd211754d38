"""Reads what the app shows, under Pilot or in a real pseudo-terminal."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

import pexpect
import pyte
import pytest

PATIENCE = int(os.environ.get("DELVEWRIGHT_PATIENCE", 30))
"""Seconds before a wait gives up. No test measures speed."""

APP = [sys.executable, "-m", "delvewright"]
KEYS = {
    "f1": "\x1bOP",
    "f2": "\x1bOQ",
    "f3": "\x1bOR",
    "f4": "\x1bOS",
    "f10": "\x1b[21~",
    "f11": "\x1b[23~",
    "enter": "\r",
    "up": "\x1b[A",
    "down": "\x1b[B",
    "right": "\x1b[C",
    "end": "\x1b[F",
    "backspace": "\x7f",
    "ctrl+up": "\x1b[1;5A",
    "ctrl+down": "\x1b[1;5B",
    "ctrl+right": "\x1b[1;5C",
    "ctrl+f": "\x06",
    "ctrl+c": "\x03",
    "ctrl+q": "\x11",
    "ctrl+s": "\x13",
    "ctrl+u": "\x15",
    "ctrl+z": "\x1a",
}


def encode_keys(keys):
    """Return what a terminal sends for some keys. Anything not named in KEYS is sent as typed."""
    return "".join(KEYS.get(key, key) for key in keys)


def position_of(text, lines):
    """Return the column and row at which a text first begins."""
    return next((line.index(text), row) for row, line in enumerate(lines) if text in line)


def strips_of(app):
    """Return the rows of the screen, with their styles."""
    return app.screen._compositor.render_strips()


def shown(app):
    return "\n".join(strip.text for strip in strips_of(app))


def where(app, text):
    """Return the screen cell at which a text begins."""
    return position_of(text, shown(app).split("\n"))


async def until(pilot, text):
    deadline = time.monotonic() + PATIENCE
    while text not in shown(pilot.app):
        assert time.monotonic() < deadline, f"{text!r} never showed on:\n{shown(pilot.app)}"
        await pilot.pause(0.02)
    await pilot.pause()  # The text may have come before the layout that makes room for it.


async def wait_for(pilot, is_done):
    deadline = time.monotonic() + PATIENCE
    while not is_done():
        assert time.monotonic() < deadline, shown(pilot.app)
        await pilot.pause(0.01)


class Terminal:
    """A program in a pseudo-terminal, and the screen that it draws."""

    def __init__(self, command, size=(80, 24), cwd=None, variables=None):
        if sys.platform == "win32":
            pytest.skip("Windows has no pseudo-terminal that pexpect can drive")
        self.output = b""
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        env = os.environ | {"TERM": "xterm-256color", "LANG": "C.UTF-8"} | (variables or {})
        env = {name: value for name, value in env.items() if name not in ("COLUMNS", "LINES")}
        program, *arguments = map(str, command)
        self.child = pexpect.spawn(program, arguments, dimensions=size[::-1], env=env, cwd=cwd)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def press(self, *keys):
        """Send keys in one burst, as a slow link delivers them."""
        self.child.send(encode_keys(keys))

    def send(self, data):
        """Send raw bytes, and read between pieces so that neither end waits for the other."""
        for start in range(0, len(data), 512):
            os.write(self.child.child_fd, data[start : start + 512])
            self.read(timeout=0)

    def hang_up(self):
        """Close the terminal's own end, as closing its window does."""
        with Path(os.devnull).open("rb") as nothing:
            os.dup2(nothing.fileno(), self.child.child_fd)

    def feed(self, output):
        self.output += output
        self._stream.feed(output)

    def read(self, timeout=0.1):
        with suppress(pexpect.TIMEOUT):
            self.feed(self.child.read_nonblocking(1 << 16, timeout=timeout))

    def wait_for(self, text, repeating=()):
        """Read until a text shows, and press the `repeating` keys whenever nothing new does."""
        deadline = time.monotonic() + PATIENCE
        while text not in self.text:
            assert time.monotonic() < deadline, f"{text!r} never showed on:\n{self.text}"
            before = len(self.output)
            try:
                self.read()
            except pexpect.EOF:
                raise AssertionError(f"it ended before {text!r} showed:\n{self.text}") from None
            if repeating and len(self.output) == before:
                self.press(*repeating)

    def read_to_end(self):
        self.child.expect(pexpect.EOF, timeout=PATIENCE)
        self.feed(self.child.before)

    def exit_status(self):
        self.read_to_end()
        self.child.wait()
        self.child.close()
        return self.child.exitstatus
