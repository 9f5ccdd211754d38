"""Dungeon Crawl Stone Soup's `.des` files."""

import re
from collections.abc import Sequence

from delvewright.core.errors import Problem
from delvewright.vault.dialects.base import Dialect, Facts, Record, RowSpan
from delvewright.vault.dialects.crawl import glyphs
from delvewright.vault.dialects.crawl.grammar import USUAL_WEIGHT, entries
from delvewright.vault.dialects.crawl.legend import legend_of
from delvewright.vault.dialects.crawl.program import one_way_through, script_of
from delvewright.vault.dialects.crawl.syntax import (
    OLD_WORDS,
    RECENT_WORDS,
    Directive,
    Lua,
    Row,
    own_tokens,
    scan,
)
from delvewright.vault.legend import Meaning
from delvewright.vault.script import Script
from delvewright.vault.tiles import Glyphs

_WORD = re.compile(r"\s*([A-Z]+):(.*)")
_DUNGEON_RANGE = re.compile(r"(?:D:)?(\d{1,2})(?:(-)(\d{1,2})?\$?)?")
_TAG_LINES = re.compile(r"(?:TAGS:|tags\()((?:.*\\\s*\n)*.*)")
_MONSTER_LINES = re.compile(r"(?:MONS:|mons\()((?:.*\\\s*\n)*.*)")
_MANY_MAPS = 10


class Crawl(Dialect):
    name = "crawl"
    variants = ("modern", "0.4")

    @property
    def defaults(self) -> Glyphs:
        return glyphs.OLD if self.variant == "0.4" else glyphs.MODERN

    @classmethod
    def recognises(cls, lines: Sequence[str]) -> bool:
        return any(
            line.lstrip().startswith(("NAME:", "default-depth:", "{{")) or line.rstrip() == "MAP"
            for line in lines
        )

    @classmethod
    def guess_variant(cls, lines: Sequence[str]) -> str:
        """0.4 needs a sign of its age, and none of a later one."""
        found = [match.groups() for match in map(_WORD.match, lines) if match]
        words = {word for word, _ in found}
        chances = sum(word == "CHANCE" and text.strip().isdecimal() for word, text in found)
        is_old = words & OLD_WORDS or (chances and sum(w == "NAME" for w, _ in found) >= _MANY_MAPS)
        return "0.4" if is_old and not words & RECENT_WORDS else "modern"

    def record_starts(self, lines: Sequence[str]) -> list[int]:
        return [
            token.line
            for token in scan(lines)
            if isinstance(token, Directive) and token.word == "NAME"
        ]

    def read_preamble(self, lines: Sequence[str]) -> list[Problem]:
        tokens = list(scan(lines))
        rows = [token for token in tokens if isinstance(token, Row)]
        nameless = [
            Problem("this map has no NAME: line; add one above it", line=row.line)
            for row in rows[:1]
        ]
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

    def script(self, lines: Sequence[str]) -> Script:
        return script_of(own_tokens(lines), self.defaults)

    def keywords(self, lines: Sequence[str]) -> tuple[str, str]:
        """By pattern, which is quick enough for a whole checkout and sees into Lua too."""
        text = "\n".join(lines)
        return " ".join(_TAG_LINES.findall(text)), " ".join(_MONSTER_LINES.findall(text))

    def own_fields(self, lines: Sequence[str]) -> list[str]:
        directives = (token for token in own_tokens(lines) if isinstance(token, Directive))
        carried = {"NAME", "TAGS", "FLAGS", "WEIGHT", "MONS", "ITEM", "KFEAT", "KMONS", "KITEM"}
        carried |= {"CHANCE"} if self.variant == "0.4" else set()
        carried |= {"SUBST", "NSUBST", "SHUFFLE", "CLEAR", "SUBVAULT"}
        own = (
            word
            for word, text, _ in directives
            if word not in carried
            if not (word == "DEPTH" and (text == "D" or _DUNGEON_RANGE.fullmatch(text)))
        )
        return list(dict.fromkeys(own))

    def legend(self, lines: Sequence[str]) -> dict[str, Meaning]:
        directives = (token for token in scan(lines) if isinstance(token, Directive))
        return legend_of(directives, self.defaults)

    def facts(self, lines: Sequence[str]) -> Facts:
        return self.facts_from(list(one_way_through(own_tokens(lines))))

    def has_lua(self, lines: Sequence[str]) -> bool:
        return any(isinstance(token, Lua) for token in own_tokens(lines))

    def facts_from(self, directives: Sequence[Directive]) -> Facts:
        def values(*words: str) -> list[str]:
            return [directive.value for directive in directives if directive.word in words]

        tags = tuple(dict.fromkeys(" ".join(values("TAGS", "FLAGS")).split()))
        weights = entries(",".join(values("CHANCE" if self.variant == "0.4" else "WEIGHT")))
        ranges = list(
            filter(None, map(_DUNGEON_RANGE.fullmatch, entries(",".join(values("DEPTH")))))
        )
        ends = [
            int(found[3]) if found[3] else None if found[2] else int(found[1]) for found in ranges
        ]
        return Facts(
            tags=tags,
            shallowest=min((int(found[1]) for found in ranges), default=None),
            deepest=None if None in ends else max(filter(None, ends), default=None),
            weight=next((int(text[:9]) for text in weights if text.isdecimal()), USUAL_WEIGHT),
            turns="no_rotate" not in tags,
            mirrors_across="no_hmirror" not in tags,
            mirrors_down="no_vmirror" not in tags,
        )

    def objection_to(self, glyph: str) -> str | None:
        if glyph.isascii():
            return None
        return f"Crawl counts bytes, so {glyph!r} would shift the row: use an ASCII glyph"
