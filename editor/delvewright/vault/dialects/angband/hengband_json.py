"""Hengband's `VaultDefinitions.jsonc`, as the game lays it out: a line for each field and row."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Self

from delvewright.core.errors import InputError, Problem
from delvewright.vault.convert.draft import Draft
from delvewright.vault.dialects.angband import family
from delvewright.vault.dialects.base import Lines, register_dialect
from delvewright.vault.records import Facts, Record, RowSpan
from delvewright.vault.script import Script

_STRING = r'"(?:[^"\\]|\\.)*"'
_ROW = re.compile(rf"\s*({_STRING})\s*,?\s*(?://.*)?")
_NOT_JSON = re.compile(rf"({_STRING})|//[^\n]*|,(?=(?:\s|//[^\n]*+)*+[\]}}])")
"""A comment or a trailing comma; or a string, which may seem to hold one."""
_VAULTS = re.compile(r'\s*\{?\s*"vaults"\s*:\s*\[')


def _field(lines: Lines, key: str) -> tuple[int, re.Match[str]] | None:
    """Return the line of a field, and a match whose one group is its value."""
    pattern = re.compile(rf'"{key}"\s*:\s*({_STRING}|-?\d{{1,9}})')
    matches = enumerate(map(pattern.search, lines))
    return next(((number, found) for number, found in matches if found), None)


def _number(lines: Lines, key: str) -> int | None:
    return family.whole(field[1][1]) if (field := _field(lines, key)) else None


def _with_value(lines: Lines, key: str, value: str | int) -> Lines:
    changed = list(lines)
    if field := _field(lines, key):
        number, found = field
        written = json.dumps(value, ensure_ascii=False)
        changed[number] = lines[number][: found.start(1)] + written + lines[number][found.end(1) :]
    return changed


def _unquoted(string: str) -> str:
    with suppress(ValueError):
        return str(json.loads(string))
    return string.strip('"')


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


@register_dialect
class HengbandJson(family.AngbandDialect):
    name = "hengband-json"
    order = 35
    suffixes = (".jsonc",)
    comment_prefixes = ("//",)
    has_unknown_variants = False
    is_written_anew = False
    file_problems: Sequence[Problem] = ()
    vault_indent = 0

    @classmethod
    def recognises(cls, lines: Lines) -> bool:
        return any(map(_VAULTS.match, lines)) and any('"layout"' in line for line in lines)

    @classmethod
    def guess_variant(cls, lines: Lines) -> None:
        return None

    @classmethod
    def for_file(cls, lines: Lines, variant: str | None) -> Self:
        dialect = cls()
        if not (starts := dialect.record_starts(lines)):
            raise InputError("its vaults do not each begin with { on a line of its own")
        dialect.vault_indent = _indent(lines[starts[0]])
        try:
            json.loads(_NOT_JSON.sub(lambda found: found[1] or "", "\n".join(lines)))
        except json.JSONDecodeError as error:
            dialect.file_problems = [Problem(f"is not JSON: {error.msg}", line=error.lineno)]
        except (RecursionError, ValueError):
            dialect.file_problems = [Problem("is not JSON that can be read")]
        return dialect

    def record_starts(self, lines: Lines) -> list[int]:
        top = next((n + 1 for n, line in enumerate(lines) if _VAULTS.match(line)), 0)
        return [number for number in range(top, len(lines)) if lines[number].strip() == "{"]

    def read_preamble(self, lines: Lines) -> list[Problem]:
        return list(self.file_problems)

    def sets_default(self, line: str) -> bool:
        """Return whether a line closes the list of vaults, and so is no part of the last one."""
        return line.lstrip().startswith("]") and _indent(line) < self.vault_indent

    def read_record(self, lines: Lines) -> Record:
        name = _unquoted(field[1][1]) if (field := _field(lines, "name")) else None
        strings = {n: found for n, line in enumerate(lines) if (found := _ROW.fullmatch(line))}
        spans = tuple(RowSpan(n, at.start(1) + 1, at.end(1) - 1) for n, at in strings.items())
        if not spans:
            return Record(name, (), (Problem("its layout needs a line for each row", line=1),))
        rows = tuple(_unquoted(found[1]) for found in strings.values())
        has_escapes = any("\\" in found[1] for found in strings.values())
        return Record(name, spans, rows=rows if has_escapes else None)

    def field_keys(self, lines: Lines) -> Sequence[str]:
        return ("id", "name", "type", "rating", "height", "width", "layout")

    def own_fields(self, lines: Lines) -> list[str]:
        return ["type and rating"]

    def declared(self, lines: Lines) -> family.Declared:
        return family.Declared(_number(lines, "width"), _number(lines, "height"))

    def known_script(self, lines: Lines) -> Script:
        from delvewright.vault.dialects.angband import glyphs  # Slow to load.

        return Script(glyphs.HENGBAND)

    def known_facts(self, lines: Lines) -> Facts:
        return Facts()

    def serial(self, lines: Lines) -> int | None:
        return _number(lines, "id")

    def with_serial(self, lines: Lines, serial: int) -> Lines:
        return _with_value(lines, "id", serial)

    def with_name(self, lines: Lines, old: str, new: str) -> Lines:
        return _with_value(lines, "name", new)

    def with_size(self, lines: Lines, width: int, height: int) -> Lines:
        return _with_value(_with_value(lines, "width", width), "height", height)

    def with_map(self, lines: Lines, rows: Lines) -> Lines | None:
        if not (spans := self.read_record(lines).spans):
            raise InputError("it has no rows to replace: edit its text")
        if any("//" in line for line in lines[spans[0].line : spans[-1].line + 1]):
            return None  # Only the changed rows are replaced, so that the comments stay.
        return [*lines[: spans[0].line], *self.map_lines(rows), *lines[spans[-1].line + 1 :]]

    def map_lines(self, rows: Sequence[str]) -> list[str]:
        return [f"{' ' * (self.vault_indent + 4)}{json.dumps(row)}," for row in rows]

    def write_header(self, draft: Draft) -> Iterator[str]:
        width, height = draft.size
        values = (0, draft.name, 7, 5, height, width)
        margin = " " * self.vault_indent
        yield margin + "{"
        for key, value in zip(self.field_keys(()), values, strict=False):
            yield f'{margin}  "{key}": {json.dumps(value, ensure_ascii=False)},'
        yield f'{margin}  "layout": ['

    def write_record(self, draft: Draft) -> list[str]:
        margin = " " * self.vault_indent
        return [*super().write_record(draft)[:-1], f"{margin}  ],", margin + "},"]
