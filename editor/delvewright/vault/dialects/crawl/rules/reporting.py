"""Holds what Crawl's rules share: the user's game, and how to point at a part of a directive."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from delvewright.core.errors import Severity
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.game.game import CrawlGame
from delvewright.vault.dialects.crawl.rolling.roller import roller_of
from delvewright.vault.dialects.crawl.syntax import Call, Directive
from delvewright.vault.lint.rule import NewLines, VaultCheck
from delvewright.vault.model import Source
from delvewright.vault.rolling.context import RollContext

CRAWL = (Crawl.name,)


class Spot(NamedTuple):
    """Says where a fragment is written. Both numbers count from 0."""

    line: int
    column: int
    repair: NewLines


def game_of(check: VaultCheck) -> CrawlGame | None:
    return roller_of(check.context).game_of(check.vault.source)


def is_for_old_release(source: Source, context: RollContext) -> bool:
    """Return whether a file is for 0.4, whose loader had other rules, and has no game."""
    return source.dialect.variant == "0.4" and context.game_of(source) is None


def misreading_severity(check: VaultCheck) -> Severity:
    """Return how grave a misreading is. Beside a game, only what stops that game is an error."""
    return "warning" if game_of(check) else "error"


def find_fragment(
    lines: Sequence[str], directive: Directive, fragment: str, replacement: str | None = None
) -> Spot:
    """Find a part of a directive. The text of a call may be made anywhere in the map's Lua."""
    last = directive.line
    while last + 1 < len(lines) and lines[last].rstrip().endswith("\\"):
        last += 1
    numbers = list(range(directive.line, last + 1))
    if isinstance(directive, Call):
        numbers += (n for n, line in enumerate(lines) if "'" in line or '"' in line)
    before = r"(?<!\w)" if re.match(r"\w", fragment) else ""
    after = r"(?!\w)" if re.search(r"\w$", fragment) else ""
    pattern = re.compile(before + re.escape(fragment) + after)
    for number in numbers if fragment else ():
        line = lines[number]
        is_first = number == directive.line and not isinstance(directive, Call)
        if found := pattern.search(line, line.find(":") + 1 if is_first else 0):
            mended = f"{line[: found.start()]}{replacement}{line[found.end() :]}"
            return Spot(number, found.start(), {} if replacement is None else {number: mended})
    return Spot(directive.line, indent_of(lines[directive.line]), {})


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def report_fragment(
    check: VaultCheck,
    directive: Directive,
    fragment: str,
    message: str,
    replacement: str | None = None,
    severity: Severity | None = None,
) -> None:
    """Report a finding where a part of a directive is written, and offer to replace that part."""
    line, column, repair = find_fragment(check.vault.text, directive, fragment, replacement)
    check.report(line, column, message, repair=repair, severity=severity)
