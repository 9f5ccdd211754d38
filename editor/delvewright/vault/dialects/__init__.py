"""The dialects, and how a file's is told from its content."""

import re
from collections.abc import Sequence
from pathlib import Path

from delvewright.core.problems import refusal
from delvewright.vault.dialect import Dialect
from delvewright.vault.dialects.angband4 import Angband4
from delvewright.vault.dialects.crawl import Crawl
from delvewright.vault.dialects.kharne import Kharne

CRAWL, ANGBAND4, KHARNE = Crawl(), Angband4(), Kharne()
_HEADED: tuple[Dialect, ...] = (CRAWL, ANGBAND4)
_OLD_ANGBAND_ROW = re.compile(r"[DM]:.*[#%]")


def detect(lines: Sequence[str], path: Path | None) -> Dialect | None:
    for dialect in _HEADED:
        if dialect.recognises(lines):
            return dialect
    if any(line.startswith("N:") for line in lines) and any(map(_OLD_ANGBAND_ROW.match, lines)):
        raise refusal("has the N: records of older Angband, which this version cannot read", path)
    # A Crawl file may be all comments, and its ##### banners are no grid.
    if path and path.suffix.lower() == ".des":
        return CRAWL
    return KHARNE if KHARNE.recognises(lines) else None
