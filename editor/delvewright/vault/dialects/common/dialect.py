"""`*.vault.toml`: this project's own format, which can hold what any other dialect means."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from delvewright.core.errors import InputError, Problem
from delvewright.core.toml import writer as toml_text
from delvewright.core.toml.editor import TomlEditor
from delvewright.core.toml.reader import Table, parse_toml
from delvewright.core.toml.sections import outside_strings
from delvewright.vault.convert.draft import Draft
from delvewright.vault.dialects.base import Dialect, Lines, register_dialect
from delvewright.vault.dialects.common import inline
from delvewright.vault.dialects.common.reader import KEYS, read_facts, read_script
from delvewright.vault.floor_glyphs import FLOOR_GLYPHS
from delvewright.vault.records import Facts, Record, RowSpan
from delvewright.vault.script import Script
from delvewright.vault.tiles import Glyphs, Terrain

FORMAT = 1
_HEADER = re.compile(r"""\s*\[\[\s*["']?vault["']?\s*\]\]\s*(#.*)?""")
_FORMAT = re.compile(r"""\s*["']?format["']?\s*=\s*(\d{1,9})?""")
_NAME = re.compile(r"""\s*name\s*=\s*["'](.*)["']""")
_STRING = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*)"|#.*""")


def vault_table(lines: Lines) -> Table:
    """Parse one record. Raises InputError."""
    return parse_toml("\n".join(lines), None).tables("vault")[0].unlabelled()


@register_dialect
class Common(Dialect):
    name = "common"
    title = "the common format"
    order = 10
    suffixes = (".vault.toml",)
    comment_prefixes = ("#",)
    new_wall_and_door = (Terrain.HARD_WALL, Terrain.DOOR)
    is_native = True
    has_packs = True
    defines_glyphs_with = "the legend"
    errors_spoil_legend = True

    @classmethod
    def recognises(cls, lines: Lines) -> bool:
        is_crawl = any(line.startswith("NAME:") for line in lines)
        return not is_crawl and (any(map(_HEADER.fullmatch, lines)) or inline.is_inline(lines))

    @classmethod
    def for_file(cls, lines: Lines, variant: str | None) -> "Common":
        for number, line in outside_strings(lines):
            if _HEADER.fullmatch(line):
                break
            if (found := _FORMAT.match(line)) and int(found[1] or 0) > FORMAT:
                cause = f"is in format {found[1]}, and this version of delvewright reads {FORMAT}"
                raise InputError(Problem(cause, line=number))
        return cls()

    def respelt(self, lines: Lines) -> tuple[Dialect, str, list[int]] | None:
        return (_Inline(), *inline.with_headers(lines)) if inline.is_inline(lines) else None

    def record_starts(self, lines: Lines) -> list[int]:
        """Find the headers. One inside a string counts too if that string is a mistake."""
        headers = [number for number, line in enumerate(lines) if _HEADER.fullmatch(line)]
        starts = [number - 1 for number, line in outside_strings(lines) if _HEADER.fullmatch(line)]
        for start, end in pairwise([-1, *starts, len(lines)]):
            quoted = headers[bisect_right(headers, start) : bisect_left(headers, end)]
            if quoted and not _is_toml(lines[max(0, start) : end]):
                starts += quoted
        return sorted(starts)

    def read_preamble(self, lines: Lines) -> list[Problem]:
        try:
            top = parse_toml("\n".join(lines), None)
            if "format" not in top:
                cause = f"format is missing; begin the file with format = {FORMAT}"
                return [Problem(cause, line=1)]
            top.whole("format", FORMAT, 1, FORMAT)
            top.check_keys("format", "source")
        except InputError as error:
            return list(error.problems)
        return top.warnings

    def read_record(self, lines: Lines) -> Record:
        name = next((found[1] for found in map(_NAME.match, lines) if found), None)
        record = Record(name, ())
        try:
            vault = vault_table(lines)
            record = Record(vault.text("name", None), ())
            if "map" in vault:
                record = _add_map(record, vault, lines)
            vault.check_keys(*KEYS, required=("name", "map"))
            if not (record.name or "").strip() and "source" not in vault:
                raise vault.value_error("name", "a name")
            read_facts(vault)
            read_script(vault)
        except InputError as error:
            return replace(record, problems=error.problems, unclosed=_unclosed(lines))
        return replace(record, problems=tuple(vault.warnings))

    def script(self, lines: Lines) -> Script:
        with suppress(InputError):
            return read_script(vault_table(lines))
        return Script(FLOOR_GLYPHS, skipped=("its legend and steps, which cannot be read",))

    def own_fields(self, lines: Lines) -> list[str]:
        return ["[vault.source]"] if any(line.strip() == "[vault.source]" for line in lines) else []

    def facts(self, lines: Lines) -> Facts:
        with suppress(InputError):
            return read_facts(vault_table(lines))
        return Facts()

    def pack_table(self, lines: Lines) -> Table:
        return vault_table(lines)

    def keywords(self, lines: Lines) -> tuple[str, str]:
        tags, monsters = super().keywords(lines)
        members = (line for line in lines if line.lstrip().startswith("members"))
        return tags, " ".join(filter(None, [monsters, *members]))

    def with_name(self, lines: Lines, old: str, new: str) -> Lines:
        return _edited(lines, lambda editor: editor.update(("vault", 0), {"name": new}))

    def with_map(self, lines: Lines, rows: Lines) -> Lines:
        drawing = toml_text.map_assignment(rows)
        return _edited(lines, lambda editor: editor.put_assignment(("vault", 0), drawing))

    def file_head(self) -> str:
        return f"format = {FORMAT}\n\n"

    def palette(self) -> Glyphs:
        return FLOOR_GLYPHS

    def write_record(self, draft: Draft) -> list[str]:
        head = toml_text.table("[[vault]]", {"name": draft.name})
        return f"{head}\n{toml_text.map_assignment(draft.text_rows)}".split("\n")


class _Inline(Common):
    read_only_reason = inline.READ_ONLY_REASON


def _is_toml(lines: Lines) -> bool:
    try:
        parse_toml("\n".join(lines), None)
    except InputError:
        return False
    return True


def _unclosed(lines: Lines) -> str:
    *_, (number, _) = outside_strings([*lines, ""])
    return "" if number > len(lines) else f"the string in {lines[number - 1].strip()} is not closed"


def _edited(lines: Lines, change: Callable[[TomlEditor], object]) -> Lines:
    try:
        vault_table(lines)
    except InputError:
        raise InputError("its text is not valid TOML: mend that first") from None
    editor = TomlEditor("".join(f"{line}\n" for line in lines))
    change(editor)
    return str(editor).split("\n")[:-1]


def _add_map(record: Record, vault: Table, lines: Lines) -> Record:
    """Add the map to a record. Blank lines and trailing spaces count only in an array."""
    first = (vault.location("map").line or 1) - 1
    after_key = lines[first].find("=") + 1
    if isinstance(text := vault.values["map"], str):
        rows = [row.rstrip() for row in text.split("\n") if row.strip()]
        found = _spans_in_string(lines, first, after_key, rows)
    else:
        rows = list(vault.texts("map"))
        found = _spans_in_array(lines, first, after_key)
    if not any(rows) and "source" not in vault:  # A Crawl map may be all Lua.
        raise vault.location("map").error("the map is empty; draw some rows")
    spans = tuple(span for span, _ in zip(found, rows, strict=False))
    if [lines[line][start:end] for line, start, end in spans] == rows:
        return replace(record, spans=spans)
    return replace(record, spans=(RowSpan(first, 0, 0),) * len(rows), rows=tuple(rows))


def _spans_in_string(lines: Lines, first: int, after_key: int, rows: Lines) -> Iterator[RowSpan]:
    value = lines[first][after_key:].lstrip()
    quotes = 3 if value.startswith(("'''", '"""')) else 1
    opening = len(lines[first]) - len(value) + quotes
    starts = ((number, opening if number == first else 0) for number in range(first, len(lines)))
    written = ((number, start) for number, start in starts if lines[number][start:].strip())
    for (number, start), row in zip(written, rows, strict=False):
        yield RowSpan(number, start, start + len(row))


def _spans_in_array(lines: Lines, first: int, after_key: int) -> Iterator[RowSpan]:
    for number in range(first, len(lines)):
        for found in _STRING.finditer(lines[number], after_key if number == first else 0):
            if found.lastindex:
                yield RowSpan(number, *found.span(found.lastindex))
