"""Finds the folder in which delvewright keeps what it remembers between runs."""

from pathlib import Path

from platformdirs import user_state_path


def state_path(*parts: str) -> Path:
    return user_state_path("delvewright", appauthor=False).joinpath(*parts)
