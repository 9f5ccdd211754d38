"""Finds the game that a file belongs to, or that the user names."""

import os
from pathlib import Path

from delvewright.core.errors import InputError
from delvewright.vault.dialects.base import DIALECTS, Dialect
from delvewright.vault.games.game import Game


def game_around(path: Path, dialect: type[Dialect]) -> Game | None:
    """Return the game that a file or a folder is, or lies in."""
    real = Path(os.path.realpath(path))
    return next(filter(None, map(dialect.game_at, (real, *real.parents))), None)


def check_game(path: Path | None, argument: str) -> Path | None:
    """Return the path that the user gave as a game's. Raises InputError if none is there."""
    if path is None:
        return None
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        raise InputError(f"{path}: no such folder", argument)
    if not any(game_around(path, dialect) for dialect in DIALECTS.values()):
        kinds = " nor ".join(each.game_sign for each in DIALECTS.values() if each.game_sign)
        raise InputError(f"{path} is no game: it has neither {kinds}", argument)
    return path
