"""The `key:value` lines that the whole family is written in."""

from collections.abc import Iterator
from typing import NamedTuple

from delvewright.vault.dialects.base import Lines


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
