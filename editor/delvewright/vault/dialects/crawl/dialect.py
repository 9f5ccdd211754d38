"""Reads Crawl's `.des` files. Every start loads this, so a method imports what only it needs."""

import re
from collections.abc import Collection, Hashable, Iterator, Sequence
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path

from delvewright.core.errors import Problem
from delvewright.vault.convert.draft import Draft
from delvewright.vault.dialects.base import Dialect, Lines, register_dialect
from delvewright.vault.dialects.crawl import glyphs, syntax
from delvewright.vault.dialects.crawl.syntax import Directive, Lua, Row, entries, scan, values_of
from delvewright.vault.games.game import Game
from delvewright.vault.records import Facts, Record, RowSpan
from delvewright.vault.script import Script
from delvewright.vault.tiles import Glyphs, Meaning, meaning_of

_WORD = re.compile(r"\s*([A-Z]+):(.*)")
_OPENING = re.compile(r"\s*(?:NAME:|default-depth:|\{\{(?:\s|$|--|[a-z]{2}))|MAP\s*$")
"""A line that only Crawl has. In a plain grid, `{{` may be two squares of a row."""
_DUNGEON_RANGE = re.compile(r"(?:D:)?(\d{1,2})(?:(-)(\d{1,2})?\$?)?")
_TAG_LINES = re.compile(r"(?:TAGS:|tags\()((?:.*\\\s*\n)*.*)")
_MONSTER_LINES = re.compile(r"(?:MONS:|mons\()((?:.*\\\s*\n)*.*)")
_MANY_MAPS = 10
_WIDEST_TURNED = 70
"""A wider map would not fit in a level if it were turned."""
_CARRIED_WORDS = {"NAME", "TAGS", "FLAGS", "WEIGHT", "MONS", "ITEM", "KFEAT", "KMONS", "KITEM"}
_CARRIED_WORDS |= {"SUBST", "NSUBST", "SHUFFLE", "CLEAR", "SUBVAULT"}
"""The directives whose whole meaning is in a vault's facts or its script."""


@register_dialect
class Crawl(Dialect):
    name = "crawl"
    title = "Crawl"
    variants = ("modern", "0.4")
    order = 20
    suffixes = (".des",)
    trusts_suffix = True  # A file may be all comments, and its ##### banners are no grid.
    trims_rows = True
    comment_prefixes = ("#",)
    lends_helpers = True
    moves_diagonally = True
    has_program = True
    game_sign = "Crawl's dat/dlua"
    roller_class = f"{__package__}.rolling.roller:CrawlRoller"
    guide_class = f"{__package__}.guide.guide:CrawlGuide"
    program_class = f"{__package__}.program.program:CrawlProgram"
    rules_package = f"{__package__}.rules"

    def __init__(self, variant: str | None = None) -> None:
        super().__init__(variant)
        self.is_old = self.variant == "0.4"
        self.defaults = glyphs.OLD if self.is_old else glyphs.MODERN

    @classmethod
    def game_at(cls, folder: Path) -> Game | None:
        from delvewright.vault.dialects.crawl.game.game import game_at

        return game_at(folder)

    @classmethod
    def recognises(cls, lines: Lines) -> bool:
        return any(map(_OPENING.match, lines))

    @classmethod
    def is_certain(cls, lines: Lines) -> bool:
        # Its Lua can have a line that begins `format =`, as a sheet does.
        return any(line.startswith("NAME:") for line in lines)

    @classmethod
    def guess_variant(cls, lines: Lines) -> str:
        """Return 0.4 only for a file with a sign of that age, and none of a later one."""
        found = [match.groups() for match in map(_WORD.match, lines) if match]
        words = {word for word, _ in found}
        chances = sum(word == "CHANCE" and text.strip().isdecimal() for word, text in found)
        maps = sum(word == "NAME" for word, _ in found)
        is_old = words & syntax.OLD_WORDS or (chances and maps >= _MANY_MAPS)
        return "0.4" if is_old and not words & syntax.RECENT_WORDS else "modern"

    def record_starts(self, lines: Lines) -> list[int]:
        directives = (token for token in scan(lines) if isinstance(token, Directive))
        return [directive.line for directive in directives if directive.word == "NAME"]

    def read_preamble(self, lines: Lines) -> list[Problem]:
        tokens = list(scan(lines))
        problems = [token for token in tokens if isinstance(token, Problem)]
        if row := next((token for token in tokens if isinstance(token, Row)), None):
            cause = "this map has no NAME: line; add one above it"
            problems.insert(0, Problem(cause, line=row.line))
        return problems

    def shared_text(self, lines: Lines, starts: Sequence[int]) -> Hashable:
        """Return the preamble, and the default depths and the Lua that lie between the maps."""
        shared = [super().shared_text(lines, starts)]
        for index, (start, end) in enumerate(pairwise([*starts, len(lines)])):
            record = lines[start:end]
            if "default-depth:" not in "".join(record):  # Much quicker than a scan.
                continue
            for token in islice(scan(record), len(syntax.own_tokens(record)), None):
                if isinstance(token, Lua):  # Where it lies seeds its dice, and shows in its errors.
                    shared.append((start + token.line, token.text))
                elif isinstance(token, Directive):
                    shared.append((index, token.word, token.value))
        return tuple(shared)

    def sets_default(self, line: str) -> bool:
        return line.lstrip().startswith("default-depth:")

    def overrides_default(self, line: str, lines_before: Lines) -> bool:
        if not line.startswith("DEPTH:"):
            return False
        defaults = list(filter(self.sets_default, lines_before))
        return bool(defaults and defaults[-1].partition(":")[2].strip())

    def read_record(self, lines: Lines) -> Record:
        tokens = list(scan(lines))
        name = next(token.value for token in tokens if isinstance(token, Directive))
        rows = (token.line for token in tokens if isinstance(token, Row))
        spans = tuple(RowSpan(row, 0, len(lines[row].rstrip(" \t"))) for row in rows)
        problems = tuple(token for token in tokens if isinstance(token, Problem))
        unclosed = syntax.unclosed(problems)
        helpers = syntax.helpers_start(tokens)
        return Record(name, spans, problems, unclosed=unclosed, file_text_start=helpers)

    def script(self, lines: Lines) -> Script:
        from delvewright.vault.dialects.crawl.directives import script_without_lua

        return script_without_lua(lines, self.defaults)

    def keywords(self, lines: Lines) -> tuple[str, str]:
        """Find them by pattern, which is quick enough for a whole checkout and sees into Lua."""
        text = "\n".join(lines)
        return " ".join(_TAG_LINES.findall(text)), " ".join(_MONSTER_LINES.findall(text))

    def own_fields(self, lines: Lines) -> list[str]:
        carried = _CARRIED_WORDS | {"CHANCE"} if self.is_old else _CARRIED_WORDS
        own = []
        for word, text, _ in syntax.written_header(lines):
            is_plain_depth = word == "DEPTH" and (text == "D" or _DUNGEON_RANGE.fullmatch(text))
            if word not in carried and word not in own and not is_plain_depth:
                own.append(word)
        return own

    def legend(self, lines: Lines) -> dict[str, Meaning]:
        from delvewright.vault.dialects.crawl.legend import legend_of

        return legend_of(scan(lines), self.default_legend)

    @cached_property
    def default_legend(self) -> dict[str, Meaning]:
        return {glyph: meaning_of(definition) for glyph, definition in self.defaults.items()}

    def facts(self, lines: Lines) -> Facts:
        rows = (lines[token.line] for token in syntax.own_tokens(lines) if isinstance(token, Row))
        width = max((len(row.rstrip()) for row in rows), default=0)
        return self.facts_from(syntax.first_arm_header(lines), width)

    def has_lua(self, lines: Lines) -> bool:
        return any(isinstance(token, Lua) for token in syntax.own_tokens(lines))

    def facts_from(self, header: syntax.Header, width: int) -> Facts:
        tags = tuple(dict.fromkeys(" ".join(values_of(header, "TAGS", "FLAGS")).split()))
        written = entries(*values_of(header, "CHANCE" if self.is_old else "WEIGHT"))
        weights = (int(text[:9]) for text in written if text.isdecimal())
        depths = entries(*values_of(header, "DEPTH"))
        ranges = [found.groups() for found in map(_DUNGEON_RANGE.fullmatch, depths) if found]
        ends = [last if dash else first for first, dash, last in ranges]
        return Facts(
            tags=tags,
            shallowest=min((int(first) for first, _, _ in ranges), default=None),
            deepest=None if None in ends else max(map(int, ends), default=0) or None,
            weight=next(weights, syntax.DEFAULT_WEIGHT),
            turns="no_rotate" not in tags and width <= _WIDEST_TURNED,
            mirrors_across="no_hmirror" not in tags,
            mirrors_down="no_vmirror" not in tags,
        )

    @classmethod
    def pasted_rows(cls, lines: Lines) -> tuple[Lines, str] | None:
        bare = [line.strip() for line in lines]
        if "MAP" in bare and "ENDMAP" in bare:
            return lines[bare.index("MAP") + 1 : bare.index("ENDMAP")], "took its MAP"
        return None

    def glyph_error(self, glyph: str) -> str | None:
        cause = f"Crawl counts bytes, so {glyph!r} would shift the row: use an ASCII glyph"
        return None if glyph.isascii() else cause

    def name_error(self, name: str, taken: Collection[str]) -> str | None:
        if " " in name:
            return "a Crawl name is one word"
        return f"this file has a map called {name} already" if name in taken else None

    def map_lines(self, rows: Sequence[str]) -> list[str]:
        return ["MAP", *rows, "ENDMAP"]

    def palette(self) -> Glyphs:
        slots = glyphs.MONSTER_SLOTS + glyphs.ITEM_SLOTS
        return {glyph: meaning for glyph, meaning in self.defaults.items() if glyph not in slots}

    def draw_with_odds(self, draft: Draft, rows: Lines, script: Script, own_names: bool) -> bool:
        from delvewright.vault.dialects.crawl import writer

        return writer.draw_with_odds(draft, rows, script, own_names)

    def write_record(self, draft: Draft) -> Iterator[str]:
        from delvewright.vault.dialects.crawl import writer

        return writer.write_record(draft, self.is_old)
