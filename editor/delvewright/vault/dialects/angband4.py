"""Angband 4.2 and FAangband: `key:value` lines, for vaults and for room templates."""

import string
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from delvewright.core.problems import Problem
from delvewright.vault.dialect import Kind, Meaning, Record, RowSpan, glyph_table

_SHARED = glyph_table(
    (".", Kind.FLOOR, "floor"),
    ("#", Kind.WALL, "granite"),
    ("%", Kind.ENTRANCE, "outer wall: corridors may pierce it"),
    (" ", Kind.OUTSIDE, "outside"),
    ("^", Kind.TRAP, "trap, 25%"),
)
_VAULT = _SHARED | glyph_table(
    ("@", Kind.HARD_WALL, "permanent wall"),
    ("+", Kind.DOOR, "secret door"),
    ("*", Kind.WALL, "vein with treasure"),
    (":", Kind.FEATURE, "rubble, passable 50%"),
    ("<", Kind.STAIRS, "stairs up"),
    (">", Kind.STAIRS, "stairs down"),
    ("`", Kind.LAVA, "lava"),
    ("/", Kind.WATER, "water (FAangband), else floor"),
    (";", Kind.PLANT, "tree (FAangband), else floor"),
    ("(", Kind.FEATURE, "sand dune (FAangband)"),
    ("\\", Kind.STAIRS, "path off the level (FAangband)"),
    ("&", Kind.ITEM, "item 75%, or trap"),
    ("1", Kind.MONSTER, "monster 50%, item 25%, or trap"),
    ("2", Kind.MONSTER, "monster +5"),
    ("6", Kind.MONSTER, "monster +11"),
    ("0", Kind.MONSTER, "monster +20"),
    ("4", Kind.MONSTER, "monster +3 and item +7, 50% each"),
    ("9", Kind.MONSTER, "monster +9, good item +7"),
    ("8", Kind.MONSTER, "monster +40, great item +20"),
    ("3", Kind.ITEM, "item +3"),
    ("5", Kind.ITEM, "item +7"),
    ("7", Kind.ITEM, "item +15"),
    ("$", Kind.ITEM, "gold"),
    ("~", Kind.ITEM, "chest +5"),
    ("]", Kind.ITEM, "armour +3"),
    ("|", Kind.ITEM, "weapon +3"),
    ("=", Kind.ITEM, "ring +3"),
    ('"', Kind.ITEM, "amulet +3"),
    ("!", Kind.ITEM, "potion +3"),
    ("?", Kind.ITEM, "scroll +3"),
    ("_", Kind.ITEM, "staff +3"),
    ("-", Kind.ITEM, "wand or rod +3"),
    (",", Kind.ITEM, "food +3"),
    (
        string.ascii_letters.replace("x", "").replace("X", ""),
        Kind.MONSTER,
        "monster of this letter",
    ),
)
_TEMPLATE = _SHARED | glyph_table(
    ("+", Kind.DOOR, "closed door"),
    ("123456", Kind.RANDOM, "secret door if rolled, else granite"),
    ("x", Kind.RANDOM, "optional wall"),
    ("(", Kind.RANDOM, "secret door with the optional walls, else floor"),
    (")", Kind.RANDOM, "granite with the optional walls, else secret door"),
    ("8", Kind.MONSTER, "guarded item or stairs"),
    ("9", Kind.MONSTER, "monsters and items nearby"),
    ("[", Kind.ITEM, "item of class tval"),
)


class _Field(NamedTuple):
    key: str
    value: str
    line: int


def _fields(lines: Sequence[str]) -> Iterator[_Field]:
    for number, line in enumerate(lines):
        key, colon, value = line.lstrip().partition(":")
        if colon and not key.startswith("#"):
            yield _Field(key, value, number)


def _drawn_length(row: str, columns: int | None) -> int:
    """A space is a square, unless it trails beyond the declared width."""
    return len(row) if columns is None else max(len(row.rstrip(" \t")), min(len(row), columns))


class Angband4:
    name = "angband4"

    def recognises(self, lines: Sequence[str]) -> bool:
        keys = {field.key for field in _fields(lines)}
        if "name" not in keys:
            return False
        # The game's other data files have name: too, and a few have D: for something else.
        return "D" in keys or {"rows", "columns"} <= keys

    def record_starts(self, lines: Sequence[str]) -> list[int]:
        return [field.line for field in _fields(lines) if field.key == "name"]

    def read_preamble(self, lines: Sequence[str]) -> list[Problem]:
        rows = [field for field in _fields(lines) if field.key == "D"]
        return [Problem("this row comes before any name:", line=row.line + 1) for row in rows[:1]]

    def read_record(self, lines: Sequence[str]) -> Record:
        fields = list(_fields(lines))
        declared = (value.strip() for key, value, _ in fields if key == "columns")
        columns = next((int(text[:9]) for text in declared if text.isdecimal()), None)
        spans = tuple(
            RowSpan(line, start, start + _drawn_length(value, columns))
            for key, value, line in fields
            if key == "D"
            for start in [len(lines[line]) - len(value)]
        )
        problems = () if spans else (Problem("this vault has no D: rows", line=1),)
        return Record(fields[0].value.strip(), spans, problems)

    def legend(self, lines: Sequence[str]) -> dict[str, Meaning]:
        is_template = any(field.key in ("doors", "tval") for field in _fields(lines))
        return _TEMPLATE if is_template else _VAULT

    def objection_to(self, glyph: str) -> str | None:
        return None
