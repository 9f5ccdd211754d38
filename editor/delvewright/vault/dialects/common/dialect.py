"""`*.vault.toml`: this project's own format, which can hold what any other dialect means."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from delvewright.core.errors import InputError, Problem
from delvewright.core.toml.reader import Table, outside_strings, parse_toml
from delvewright.vault.dialects.base import Dialect, Facts, Record, RowSpan
from delvewright.vault.dialects.common.glyphs import BUILT_IN
from delvewright.vault.dialects.common.reader import KEYS, read_facts, read_script
from delvewright.vault.script import Script

FORMAT = 1
_HEADER = re.compile(r"""\s*\[\[\s*["']?vault["']?\s*\]\]\s*(#.*)?""")
_FORMAT = re.compile(r"""\s*["']?format["']?\s*=\s*(\d{1,9})?""")
_NAME = re.compile(r"""\s*name\s*=\s*["'](.*)["']""")
_STRING = re.compile(r"""'([^']*)'|"((?:[^"\\]|\\.)*)"|#.*""")


def vault_table(lines: Sequence[str]) -> Table:
    """Of one record. Raises InputError."""
    return parse_toml("\n".join(lines), None).tables("vault")[0].unlabelled()


class Common(Dialect):
    name = "common"

    @classmethod
    def recognises(cls, lines: Sequence[str]) -> bool:
        is_crawl = any(line.startswith("NAME:") for line in lines)
        return not is_crawl and any(map(_HEADER.fullmatch, lines))

    @classmethod
    def for_file(cls, lines: Sequence[str], variant: str | None) -> "Common":
        for number, line in outside_strings(lines):
            if _HEADER.fullmatch(line):
                break
            if (found := _FORMAT.match(line)) and int(found[1] or 0) > FORMAT:
                cause = f"is in format {found[1]}, and this version of delvewright reads {FORMAT}"
                raise InputError(Problem(cause, line=number))
        return cls()

    def record_starts(self, lines: Sequence[str]) -> list[int]:
        return [number - 1 for number, line in outside_strings(lines) if _HEADER.fullmatch(line)]

    def read_preamble(self, lines: Sequence[str]) -> list[Problem]:
        try:
            top = parse_toml("\n".join(lines), None)
            if "format" not in top:
                return [
                    Problem(f"format is missing; begin the file with format = {FORMAT}", line=1)
                ]
            top.whole("format", FORMAT, 1, FORMAT)
            top.expect("format", "source")
        except InputError as error:
            return list(error.problems)
        return top.warnings

    def read_record(self, lines: Sequence[str]) -> Record:
        name = next((found[1] for found in map(_NAME.match, lines) if found), None)
        record = Record(name, ())
        try:
            vault = vault_table(lines)
            record = Record(vault.text("name", None), ())
            if "map" in vault:
                record = _with_map(record, vault, lines)
            vault.expect(*KEYS, required=("name", "map"))
            if not (record.name or "").strip() and "source" not in vault:
                raise vault.wrong("name", "a name")
            read_facts(vault)
            read_script(vault)
        except InputError as error:
            return replace(record, problems=tuple(_placed(error.problems)))
        return replace(record, problems=tuple(_placed(vault.warnings)))

    def script(self, lines: Sequence[str]) -> Script:
        with suppress(InputError):
            return read_script(vault_table(lines))
        return Script(BUILT_IN, skipped=("its legend and steps, which cannot be read",))

    def own_fields(self, lines: Sequence[str]) -> list[str]:
        return ["[vault.source]"] if any(line.strip() == "[vault.source]" for line in lines) else []

    def facts(self, lines: Sequence[str]) -> Facts:
        with suppress(InputError):
            return read_facts(vault_table(lines))
        return Facts()


def _placed(problems: Sequence[Problem]) -> Iterator[Problem]:
    return (replace(problem, line=problem.line or 1) for problem in problems)


def _with_map(record: Record, vault: Table, lines: Sequence[str]) -> Record:
    """In a string, blank lines and trailing blanks are nothing. In an array every space counts."""
    first = (vault.place("map").line or 1) - 1
    after_key = lines[first].find("=") + 1
    if isinstance(text := vault.values["map"], str):
        rows = [row.rstrip() for row in text.split("\n") if row.strip()]
        found = _spans_in_string(lines, first, after_key, rows)
    else:
        rows = list(vault.texts("map"))
        found = _spans_in_array(lines, first, after_key)
    if not any(rows) and "source" not in vault:  # A Crawl map may be all Lua.
        raise vault.place("map").error("the map is empty; draw some rows")
    spans = tuple(span for span, _ in zip(found, rows, strict=False))
    if [lines[line][start:end] for line, start, end in spans] == rows:
        return replace(record, spans=spans)
    return replace(record, spans=(RowSpan(first, 0, 0),) * len(rows), rows=tuple(rows))


def _spans_in_string(
    lines: Sequence[str], first: int, after_key: int, rows: Sequence[str]
) -> Iterator[RowSpan]:
    value = lines[first][after_key:].lstrip()
    quotes = 3 if value.startswith(("'''", '"""')) else 1
    opening = len(lines[first]) - len(value) + quotes
    starts = ((number, opening if number == first else 0) for number in range(first, len(lines)))
    written = ((number, start) for number, start in starts if lines[number][start:].strip())
    for (number, start), row in zip(written, rows, strict=False):
        yield RowSpan(number, start, start + len(row))


def _spans_in_array(lines: Sequence[str], first: int, after_key: int) -> Iterator[RowSpan]:
    for number in range(first, len(lines)):
        for found in _STRING.finditer(lines[number], after_key if number == first else 0):
            if found.lastindex:
                yield RowSpan(number, *found.span(found.lastindex))
