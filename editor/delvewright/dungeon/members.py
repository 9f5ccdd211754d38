"""Reads and writes the members of a pack as people type them: "2 Goblin, Ghoul"."""

import re
from collections import Counter
from collections.abc import Sequence

from delvewright.dungeon.keys import MOST_MEMBERS

_COUNTED = re.compile(r"(?:(\d{1,9})\s*[x*]?\s+)?(.+)")


def parse_members(text: str) -> list[str]:
    parts = filter(None, (_COUNTED.fullmatch(part.strip()) for part in text.split(",")))
    return [part[2] for part in parts for _ in range(min(int(part[1] or 1), MOST_MEMBERS + 1))]


def format_members(members: Sequence[str]) -> str:
    return ", ".join(f"{n} {name}" if n > 1 else name for name, n in Counter(members).items())
