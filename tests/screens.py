"""Reads what the app shows, under Pilot or in a real pseudo-terminal."""

import os
import time

import pexpect
import pyte

PATIENCE = int(os.environ.get("DELVEWRIGHT_PATIENCE", 30))
"""Seconds before a wait gives up. No test measures speed."""

KEYS = {
    "f2": "\x1bOQ",
    "f3": "\x1bOR",
    "f4": "\x1bOS",
    "enter": "\r",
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


class Terminal:
    """A program in a pseudo-terminal, and the screen that it draws."""

    def __init__(self, command, size=(80, 24), cwd=None, variables=None):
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

    def feed(self, output):
        self._stream.feed(output)

    def wait_for(self, text):
        deadline = time.monotonic() + PATIENCE
        while text not in self.text:
            assert time.monotonic() < deadline, f"{text!r} never showed on:\n{self.text}"
            try:
                self.feed(self.child.read_nonblocking(1 << 16, timeout=0.1))
            except pexpect.TIMEOUT:
                continue
            except pexpect.EOF:
                raise AssertionError(f"it ended before {text!r} showed:\n{self.text}") from None

    def exit_status(self):
        self.child.expect(pexpect.EOF, timeout=PATIENCE)
        self.feed(self.child.before)
        self.child.close()
        return self.child.exitstatus
