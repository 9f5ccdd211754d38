"""Defines the user's own copy of a game, and reads its files."""

import os
from collections.abc import Callable
from functools import cached_property, wraps
from pathlib import Path
from typing import TypeVar

from delvewright.core.errors import InputError, Problem
from delvewright.core.files import read_bytes
from delvewright.core.text import decode
from delvewright.vault.folders import files_below

NO_GAME_FOUND = "no game was found to take names and rules from; give --game"


class UnreadableGameFile(InputError):
    """Raised for a file of the game that is there, and cannot be read."""


class Game:
    """Stands for a checkout or an install. Its dialect's subclass reads what the rules need."""

    title: str
    """What a message calls it, such as "Crawl 0.28.0"."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.failures: dict[str, tuple[Problem, ...]] = {}
        """Why each part that is `read_once` could not be read."""


G = TypeVar("G", bound=Game)
V = TypeVar("V")


def read_once(read: Callable[[G], V]) -> cached_property[V]:
    """Make a cached property that keeps a failure too, or each rule would read it all again."""

    @wraps(read)
    def attempt(game: G) -> V:
        if read.__name__ not in game.failures:
            try:
                return read(game)
            except UnreadableGameFile as error:
                game.failures[read.__name__] = error.problems
        raise UnreadableGameFile(*game.failures[read.__name__])

    return cached_property(attempt)


def text_of(path: Path) -> str:
    """Return the text of a game's file. Raises UnreadableGameFile.

    A release may lack any file, and then has none of its names.
    """
    if _is_missing(path):
        return ""
    try:
        return decode(read_bytes(path), path)[0].replace("\r\n", "\n")
    except InputError as error:
        raise UnreadableGameFile(*error.problems) from None


def files_in(folder: Path, suffix: str) -> list[Path]:
    """List a game's files of one kind, and any folder that hides some, which `text_of` refuses."""
    return [] if _is_missing(folder) else sorted(files_below(folder, (suffix,)))


def _is_missing(path: Path) -> bool:
    try:
        os.lstat(path)
    except (OSError, ValueError) as error:
        return not isinstance(error, PermissionError)
    return False
