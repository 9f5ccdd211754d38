"""The `key:value` lines that the whole family is written in."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from delvewright.core.errors import Problem
from delvewright.vault.convert.draft import Draft, Size
from delvewright.vault.dialects.angband.writer import add_outer_wall
from delvewright.vault.dialects.base import Dialect, Lines
from delvewright.vault.records import Record, RowSpan
from delvewright.vault.tiles import Terrain

_PASTED_ROW = re.compile(r"\s*[DM]:")
_OWN_FIELDS = {"type": "type", "rating": "rating", "message": "message"}
_OWN_FIELDS |= {"X": "type and rating", "T": "type"}


class Field(NamedTuple):
    key: str
    value: str
    line: int


def fields(lines: Lines) -> Iterator[Field]:
    for number, line in enumerate(lines):
        key, colon, value = line.lstrip().partition(":")
        if colon and not key.startswith("#"):
            yield Field(key, value, number)


def first(lines: Lines, key: str) -> Field | None:
    return next((field for field in fields(lines) if field.key == key), None)


def value(lines: Lines, key: str) -> str:
    return field.value.strip() if (field := first(lines, key)) else ""


def whole(text: str) -> int | None:
    text = text.strip()
    is_number = text.isascii() and text.removeprefix("-").isdecimal() and len(text) < 10
    return int(text) if is_number else None


def flags(lines: Lines, key: str) -> tuple[str, ...]:
    written = (field.value for field in fields(lines) if field.key == key)
    return tuple(" ".join(written).replace("|", " ").split())


class Declared(NamedTuple):
    """Holds what a header says of its map."""

    width: int | None = None
    height: int | None = None
    limit: Size | None = None
    kind: str = ""
    """Its type, as a message would name it."""
    is_room: bool = True
    """False for a whole level or a piece of wilderness, which needs no wall round it."""


class AngbandDialect(Dialect):
    title = "the Angband family"
    name_key: ClassVar[str] = "N"
    row_key: ClassVar[str] = "D"
    row_prefix = "D:"
    comment_prefixes = ("#",)
    tab_stop = 4
    new_wall_and_door = (Terrain.OUTER_WALL, Terrain.OUTER_WALL)
    player_digs = True
    moves_diagonally = True

    @abstractmethod
    def declared(self, lines: Lines) -> Declared: ...

    @abstractmethod
    def write_header(self, draft: Draft) -> Iterator[str]: ...

    def own_fields(self, lines: Lines) -> list[str]:
        names = (_OWN_FIELDS[key] for key, _, _ in fields(lines) if key in _OWN_FIELDS)
        return list(dict.fromkeys(names))

    def name_in(self, text: str) -> str:
        return text.strip()

    def record_starts(self, lines: Lines) -> list[int]:
        return [field.line for field in fields(lines) if field.key == self.name_key]

    def read_preamble(self, lines: Lines) -> list[Problem]:
        row = first(lines, self.row_key)
        message = f"this row comes before any {self.name_key}: line; add one above it"
        return [Problem(message, line=row.line + 1)] if row else []

    def read_record(self, lines: Lines) -> Record:
        found = list(fields(lines))
        rows = [field for field in found if field.key == self.row_key]
        width = _width(found, rows, self.declared(lines).width)
        spans = []
        for _, text, line in rows:
            start = len(lines[line]) - len(text)
            # A space is a square, unless it trails beyond the width.
            length = max(len(text.rstrip(" ")), min(len(text), width))
            spans.append(RowSpan(line, start, start + length))
        name = self.name_in(value(lines, self.name_key))
        empty = Problem(f"this vault has no {self.row_key}: rows; draw some", line=1)
        return Record(name, tuple(spans), () if spans else (empty,))

    @classmethod
    def pasted_rows(cls, lines: Lines) -> tuple[Lines, str] | None:
        rows = [line.partition(":")[2] for line in lines if _PASTED_ROW.match(line)]
        return (rows, "took its rows") if len(rows) > 1 else None

    def write_record(self, draft: Draft) -> list[str]:
        add_outer_wall(draft)
        draft.name = " ".join(draft.name.split()) or "vault"
        return [*self.write_header(draft), *self.map_lines(draft.text_rows), ""]


def _width(found: Sequence[Field], rows: Sequence[Field], declared: int | None) -> int:
    """Measure the longest row, without the spaces that an editor or a paste left on each line."""
    longest = max((len(row.value) for row in rows), default=0)
    if declared is None:
        return longest - min(len(text) - len(text.rstrip(" ")) for _, text, _ in found)
    is_habit = 3 * sum(len(row.value) > declared for row in rows) >= len(rows)
    return declared if is_habit else longest
