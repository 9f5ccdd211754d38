"""Defines the user's own copy of a game."""

from pathlib import Path

from delvewright.core.errors import InputError
from delvewright.core.files import read_bytes
from delvewright.core.text import decode


class Game:
    """Stands for a checkout or an install. Its dialect's subclass reads what the rules need."""

    root: Path
    title: str
    """What a message calls it, such as "Crawl 0.28.0"."""


def text_of(path: Path) -> str:
    """Return the text of a game's file. A release may lack any, and then has none of its names."""
    try:
        return decode(read_bytes(path), path)[0].replace("\r\n", "\n")
    except InputError:
        return ""
