"""Runs the game on a terminal that nobody sees, and collects what it says."""

import os
import re
import select
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from subprocess import PIPE, Popen, TimeoutExpired
from typing import NamedTuple

from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.child_processes import cleaned_up_after_us
from delvewright.core.errors import InputError
from delvewright.vault.dialects.crawl.program.home import TOLD, Home, in_dungeon_lua, lua_text

_END = f"{TOLD}end"
_SILENT_SECONDS = 60
"""A game that has said nothing for so long is taken to hang."""
_PROMPT_SECONDS = 2
_POLL_SECONDS = 0.05
_ESCAPES = re.compile(rb"\x1b[\[(][0-9;?]*\w")
_SCREEN_BYTES = 8000
_SCREEN_SIZE = (24, 200)


class Heard(NamedTuple):
    lines: list[str]
    """What it wrote to standard error, and then any fatal error that it showed on its screen."""
    ending: str
    """Empty if it ran all the code; else "stopped", "crashed" or "hung"."""


def run_unseen(home: Home, code: str, on_line: Callable[[str], object] = lambda _: None) -> Heard:
    """Start a game, and run code in its dungeon Lua. Raises InputError."""
    if sys.platform == "win32":
        raise InputError("cannot be asked on Windows, which has no pseudo-terminal", home.program)
    import termios

    steps = [in_dungeon_lua(code) + in_dungeon_lua(f"crawl.stderr({lua_text(_END)})")]
    terminal, game_side = os.openpty()
    try:
        termios.tcsetwinsize(game_side, _SCREEN_SIZE)
        with Popen(
            [*home.command_to_run(steps), "-seed", "1"],
            cwd=home.folder,
            env=home.environment | {"TERM": "xterm"},
            stdin=game_side,
            stdout=game_side,
            stderr=PIPE,
            start_new_session=True,
        ) as game:
            try:
                with cleaned_up_after_us(game.pid, home.folder.parent):
                    return _listen(game, terminal, on_line)
            finally:
                game.kill()
    finally:
        os.close(terminal)
        os.close(game_side)


def _listen(game: Popen[bytes], terminal: int, on_line: Callable[[str], object]) -> Heard:
    assert game.stderr
    lines: list[str] = []
    unended = screen = b""
    last_line = last_output = time.monotonic()
    while time.monotonic() - last_line < _SILENT_SECONDS:
        raise_if_cancelled()
        ready = select.select([terminal, game.stderr.fileno()], [], [], _POLL_SECONDS)[0]
        if ready:
            last_output = time.monotonic()
        elif lines and time.monotonic() - last_output > _PROMPT_SECONDS:
            os.write(terminal, b"\x1b")  # It may be waiting at a prompt.
        if terminal in ready:
            screen = (screen + os.read(terminal, 1 << 16))[-_SCREEN_BYTES:]
        if not ready and b"Hit any key to exit" in screen:  # All that came before is read by now.
            return Heard([*lines, *_fatal_error(screen)], "stopped")
        if game.stderr.fileno() in ready:
            if not (data := os.read(game.stderr.fileno(), 1 << 16)):
                return Heard(lines, "crashed" if _has_crashed(game, lines) else "stopped")
            *ended, unended = (unended + data).split(b"\n")
            for line in (each.decode(errors="replace").rstrip() for each in ended):
                if line == _END:
                    return Heard(lines, "")
                lines.append(line)
                on_line(line)
                last_line = time.monotonic()
    return Heard(lines, "hung")


def _has_crashed(game: Popen[bytes], lines: Sequence[str]) -> bool:
    with suppress(TimeoutExpired):
        game.wait(_PROMPT_SECONDS)
    return (game.returncode or 0) < 0 or any("crash info" in line for line in lines)


def _fatal_error(screen: bytes) -> list[str]:
    text = _ESCAPES.sub(b" ", screen).decode(errors="replace")
    cause = text.rpartition("Fatal error:")[2].partition("Hit any key")[0]
    return [" ".join(cause.split())]
