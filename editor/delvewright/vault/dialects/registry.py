"""The dialects, and how a file's is told from its content."""

from collections.abc import Sequence
from pathlib import Path

from delvewright.core.errors import InputError, did_you_mean
from delvewright.vault.dialects.angband.angband4 import Angband4
from delvewright.vault.dialects.angband.frog import Frog
from delvewright.vault.dialects.angband.nxd import Nxd
from delvewright.vault.dialects.base import Dialect
from delvewright.vault.dialects.common.dialect import Common
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.kharne.database import KharneDatabase
from delvewright.vault.dialects.kharne.grid import Kharne

HEADED: tuple[type[Dialect], ...] = (Common, Crawl, Angband4, Frog, Nxd)
"""Those that a line of the file gives away, in the order of trying."""
_ALL: tuple[type[Dialect], ...] = (*HEADED, Kharne, KharneDatabase)
DIALECTS = {kind.name: kind for kind in _ALL}


def detect(lines: Sequence[str], path: Path | None) -> type[Dialect] | None:
    for kind in HEADED:
        if kind.recognises(lines):
            return kind
    # A Crawl file may be all comments, and its ##### banners are no grid.
    if path and path.suffix.lower() == ".des":
        return Crawl
    return Kharne if Kharne.recognises(lines) else None


def named(full_name: str) -> tuple[type[Dialect], str | None]:
    """Reads `dialect` or `dialect:variant`. Raises InputError."""
    name, _, variant = full_name.strip().lower().partition(":")
    if name not in DIALECTS:
        known = f"the dialects are {', '.join(DIALECTS)}{did_you_mean(name, DIALECTS)}"
        raise InputError(f"no dialect is called {name!r}: {known}")
    kind = DIALECTS[name]
    if variant and variant not in kind.variants:
        known = f"its variants are {', '.join(kind.variants)}" if kind.variants else "it has none"
        raise InputError(f"{name} has no variant {variant!r}: {known}")
    return kind, variant or None
