"""Dungeon Crawl Stone Soup's `.des` files."""

from collections.abc import Sequence

from delvewright.core.problems import Problem
from delvewright.vault.dialect import Meaning, Record, RowSpan
from delvewright.vault.dialects.crawl.legend import legend_of
from delvewright.vault.dialects.crawl.syntax import Directive, Row, scan


class Crawl:
    name = "crawl"

    def recognises(self, lines: Sequence[str]) -> bool:
        return any(
            line.lstrip().startswith(("NAME:", "default-depth:", "{{")) or line.rstrip() == "MAP"
            for line in lines
        )

    def record_starts(self, lines: Sequence[str]) -> list[int]:
        return [
            token.line
            for token in scan(lines)
            if isinstance(token, Directive) and token.word == "NAME"
        ]

    def read_preamble(self, lines: Sequence[str]) -> list[Problem]:
        tokens = list(scan(lines))
        rows = [token for token in tokens if isinstance(token, Row)]
        nameless = [Problem("this map has no NAME: above it", line=row.line) for row in rows[:1]]
        return nameless + [token for token in tokens if isinstance(token, Problem)]

    def read_record(self, lines: Sequence[str]) -> Record:
        tokens = list(scan(lines))
        name = next(token.value for token in tokens if isinstance(token, Directive))
        spans = tuple(
            RowSpan(token.line, 0, len(lines[token.line].rstrip(" \t")))
            for token in tokens
            if isinstance(token, Row)
        )
        return Record(name, spans, tuple(token for token in tokens if isinstance(token, Problem)))

    def legend(self, lines: Sequence[str]) -> dict[str, Meaning]:
        return legend_of(token for token in scan(lines) if isinstance(token, Directive))

    def objection_to(self, glyph: str) -> str | None:
        if glyph.isascii():
            return None
        return f"Crawl counts bytes, so {glyph!r} would shift the row: use an ASCII glyph"
