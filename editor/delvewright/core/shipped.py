"""Finds the project's own vaults and dungeons: in the wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_INSTALLED = _PACKAGE / "shipped"
_ROOT = _INSTALLED if _INSTALLED.is_dir() else _PACKAGE.parents[1]

VAULTS = _ROOT / "vaults"
DUNGEONS = _ROOT / "dungeons"
TEMPLATE = DUNGEONS / "template"
"""The files of a new project."""
TOUR = DUNGEONS / "tour.toml"
_SCENES = ("guard", "patrol", "lair", "feud", "chase", "delve", "toll_gate", "descent", "tour")
SCENES = tuple(DUNGEONS / f"{name}.toml" for name in _SCENES)
DEFAULT_CONSTANTS = DUNGEONS / "default.constants"
BESTIARY = DUNGEONS / "bestiary.toml"


def is_shipped(path: Path) -> bool:
    return any(path.resolve().is_relative_to(folder) for folder in (VAULTS, DUNGEONS))


def is_installed(path: Path) -> bool:
    """Return whether the file is part of an installed package, which an upgrade would replace."""
    return path.resolve().is_relative_to(_INSTALLED)
