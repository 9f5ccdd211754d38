"""The `key:value` lines that the whole family is written in."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, NamedTuple

from delvewright.core.errors import Problem
from delvewright.vault.dialects.base import Dialect, Record, RowSpan

Size = tuple[int, int]
"""Width, height."""


class Field(NamedTuple):
    key: str
    value: str
    line: int


def fields(lines: Sequence[str]) -> Iterator[Field]:
    for number, line in enumerate(lines):
        key, colon, value = line.lstrip().partition(":")
        if colon and not key.startswith("#"):
            yield Field(key, value, number)


def first(lines: Sequence[str], key: str) -> Field | None:
    return next((field for field in fields(lines) if field.key == key), None)


def value(lines: Sequence[str], key: str) -> str:
    return field.value.strip() if (field := first(lines, key)) else ""


def whole(text: str) -> int | None:
    text = text.strip()
    return (
        int(text)
        if text.isascii() and text.removeprefix("-").isdecimal() and len(text) < 10
        else None
    )


def flags(lines: Sequence[str], key: str) -> tuple[str, ...]:
    written = (field.value for field in fields(lines) if field.key == key)
    return tuple(" ".join(written).replace("|", " ").split())


class Declared(NamedTuple):
    """What a header says of its map."""

    width: int | None = None
    height: int | None = None
    limit: Size | None = None
    kind: str = ""
    """Its type, as a message would name it."""
    is_room: bool = True
    """False for a whole level or a piece of wilderness, which needs no wall round it."""


class AngbandDialect(Dialect):
    name_key: ClassVar[str] = "N"
    row_key: ClassVar[str] = "D"
    tab_stop = 4

    @abstractmethod
    def declared(self, lines: Sequence[str]) -> Declared: ...

    def resized(self, header: Sequence[str], width: int, height: int) -> list[str]:
        """With whatever states the size put right."""
        return list(header)

    def own_fields(self, lines: Sequence[str]) -> list[str]:
        told = {
            "type": "type",
            "rating": "rating",
            "message": "message",
            "X": "type and rating",
            "T": "type",
        }
        return list(dict.fromkeys(told[key] for key, _, _ in fields(lines) if key in told))

    def name_in(self, text: str) -> str:
        return text.strip()

    def record_starts(self, lines: Sequence[str]) -> list[int]:
        return [field.line for field in fields(lines) if field.key == self.name_key]

    def read_preamble(self, lines: Sequence[str]) -> list[Problem]:
        row = first(lines, self.row_key)
        message = f"this row comes before any {self.name_key}: line; add one above it"
        return [Problem(message, line=row.line + 1)] if row else []

    def read_record(self, lines: Sequence[str]) -> Record:
        found = list(fields(lines))
        rows = [field for field in found if field.key == self.row_key]
        width = _width(found, rows, self.declared(lines).width)
        spans = tuple(
            # A space is a square, unless it trails beyond the width.
            RowSpan(line, start, start + max(len(text.rstrip(" ")), min(len(text), width)))
            for _, text, line in rows
            for start in [len(lines[line]) - len(text)]
        )
        problems = (
            ()
            if spans
            else (Problem(f"this vault has no {self.row_key}: rows; draw some", line=1),)
        )
        return Record(self.name_in(value(lines, self.name_key)), spans, problems)


def _width(found: Sequence[Field], rows: Sequence[Field], declared: int | None) -> int:
    """The longest row, but for spaces that an editor or a paste left at the ends of the lines."""
    longest = max((len(row.value) for row in rows), default=0)
    if declared is None:
        return longest - min(len(text) - len(text.rstrip(" ")) for _, text, _ in found)
    is_habit = 3 * sum(len(row.value) > declared for row in rows) >= len(rows)
    return declared if is_habit else longest
