"""Tells which release a game is, and which version of this code has read it."""

import re
from pathlib import Path

from delvewright.core.disk_cache import digest
from delvewright.core.files import stamp_of
from delvewright.vault.games.game import text_of

_PACKAGE = Path(__file__).parents[4]
OWN_CODE = digest(
    stamp_of(file)
    for folder, suffix in (("core", "py"), ("vault", "py"), ("vault", "lua"))
    for file in sorted((_PACKAGE / folder).rglob(f"*.{suffix}"))
)
"""What is cached depends on this, so that an upgrade never meets what an older one left."""


def release_of(root: Path) -> str | None:
    for folder in (root, root.parent):
        changes = text_of(folder / "docs" / "changelog.txt")
        if found := re.match(r"Stone Soup (\d[\w.]*)", changes):
            return found[1]
    return None


def lua_version(dungeon_library: str) -> str:
    """Tell the version by the game's own Lua, which is right even for a commit between releases."""
    return "5.4" if "table.unpack" in dungeon_library else "5.1"
