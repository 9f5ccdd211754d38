"""Writes a clip in the format that its file's suffix names."""

import json
import math
import sys
from collections.abc import Callable, Iterable
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from rich.style import Style
from textual.strip import Strip

from delvewright.core import limits
from delvewright.core.errors import InputError
from delvewright.core.files import is_folder
from delvewright.sim.clock import STEPS_PER_SECOND
from delvewright.ui.clips.frames import FRAMES_PER_SECOND, Frame, Take, frames_of

_ATTRIBUTES = {"bold": "1", "italic": "3", "underline": "4", "reverse": "7"}
_HIDE_CURSOR = "\x1b[?25l"


def _asciicast(frames: Iterable[Frame]) -> bytes:
    """Return asciicast v2. Each frame after the first holds only the rows that have changed."""
    events: list[object] = []
    shown: list[str] = []
    for number, frame in enumerate(frames):
        rows = [_with_colours(strip) for strip in frame]
        if not shown:
            events.append(
                {
                    "version": 2,
                    "width": frame[0].cell_length,
                    "height": len(frame),
                    "env": {"TERM": "xterm-256color"},
                }
            )
        changed = (
            f"\x1b[{y + 1};1H{row}" for y, row in enumerate(rows) if shown[y : y + 1] != [row]
        )
        events.append(
            [number / FRAMES_PER_SECOND, "o", ("" if shown else _HIDE_CURSOR) + "".join(changed)]
        )
        shown = rows
    return "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events).encode()


def _with_colours(strip: Strip) -> str:
    return "".join(f"{_codes_of(style)}{text}" for text, style, _ in strip if style) + "\x1b[0m"


@cache
def _codes_of(style: Style) -> str:
    """Return a style in true colour. Rich's own codes would be those of the present terminal."""
    codes = ["0", *(code for name, code in _ATTRIBUTES.items() if getattr(style, name))]
    for colour, code in ((style.color, 38), (style.bgcolor, 48)):
        if colour:
            codes.append("{};2;{};{};{}".format(code, *colour.get_truecolor()))
    return f"\x1b[{';'.join(codes)}m"


def _gif(frames: Iterable[Frame]) -> bytes:
    from delvewright.ui.clips.gif import gif_of  # Pillow is optional.

    return gif_of(frames)


_WRITERS: dict[str, Callable[[Iterable[Frame]], bytes]] = {".gif": _gif, ".cast": _asciicast}


def can_write_gif() -> bool:
    return bool(find_spec("PIL"))


def check_clip(path: Path, seconds: float) -> None:
    """Raise InputError if such a clip cannot be written, before any time is spent on it."""
    if path.suffix.lower() not in _WRITERS:
        raise InputError("a clip's ending tells its format, and must be .gif or .cast", path)
    if not is_folder(path.parent):
        raise InputError(f"cannot be saved: there is no folder {path.parent}", path)
    if not seconds > 0:
        raise InputError("would be empty: a clip must last for one step at least", path)
    advice = f"record up to {limits.CLIP_SECONDS.most} game seconds at a time"
    limits.CLIP_SECONDS.check(math.ceil(seconds), path, advice=advice)
    if path.suffix.lower() == ".gif" and not can_write_gif():
        advice = f"install it with {sys.executable} -m pip install pillow, or write a .cast"
        raise InputError(f"a GIF needs the library Pillow: {advice}", path)


def clip_bytes(take: Take, path: Path) -> bytes:
    check_clip(path, (len(take.steps) - 1) / STEPS_PER_SECOND)
    return _WRITERS[path.suffix.lower()](frames_of(take))
