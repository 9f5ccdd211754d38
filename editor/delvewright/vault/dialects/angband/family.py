"""What the Angband family shares: `key:value` lines, rows, an outer wall, and types of vault."""

import math
import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import ClassVar, NamedTuple, Self

from delvewright.core.errors import InputError, Problem, nearest_word
from delvewright.core.geometry import HEADINGS, Square, ahead
from delvewright.core.text import pluralise
from delvewright.vault.assumed_glyphs import assumed_script
from delvewright.vault.convert.draft import Draft
from delvewright.vault.dialects.base import UNKNOWN_VARIANT, Dialect, Lines
from delvewright.vault.records import Facts, Record, RowSpan, Size
from delvewright.vault.script import Script
from delvewright.vault.tiles import PERMANENT, WALKABLE, T, Tile

_PASTED_ROW = re.compile(r"\s*[DM]:")
_OWN_FIELDS = {"type": "type", "rating": "rating", "message": "message"}
_OWN_FIELDS |= {"X": "type and rating", "T": "type"}
_FILE_KEYS = ("V", "%", "?")
"""A version, an include and a condition belong to the file, wherever they stand."""
_KEY = re.compile(r"[A-Za-z][\w-]*")
HABIT = 3
"""What is odd in this many records is no slip."""
NEAR_MISS = 0.75
"""How like a known word another must be, to be a slip and not a word of another game."""
_CUSTOMS = {
    ".": Tile(),
    " ": Tile(T.OUTSIDE),
    "+": Tile(T.DOOR),
    **dict.fromkeys("#%X", Tile(T.WALL)),
}
"""What nearly all of the family agree on."""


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


THEMED_LEVEL = Declared(198, 66, None, "themed level", is_room=False)
TEMPLATE_LIMIT = (33, 11)


class AngbandDialect(Dialect):
    title = "the Angband family"
    name_key: ClassVar[str] = "N"
    row_key: ClassVar[str] = "D"
    row_prefix = "D:"
    comment_prefixes = ("#",)
    tab_stop = 4
    new_wall_and_door = (T.OUTER_WALL, T.OUTER_WALL)
    player_digs = True
    moves_diagonally = True
    has_unknown_variants = True
    rules_package = f"{__package__}.rules"

    def __init__(self, variant: str | None = None) -> None:
        super().__init__(variant)
        self.is_unknown = self.variant == UNKNOWN_VARIANT
        if self.is_unknown:
            self.unchecked_reason = "not checked: its variant of Angband is unknown"

    @classmethod
    def nearest_variant(cls, lines: Lines) -> str | None:
        """Return the known variant that a file is most like."""
        return None

    @classmethod
    def guess_variant(cls, lines: Lines) -> str | None:
        nearest = cls.nearest_variant(lines)
        return UNKNOWN_VARIANT if cls(nearest).sign_of_another_game(lines) else nearest

    @classmethod
    def for_file(cls, lines: Lines, variant: str | None) -> Self:
        dialect = cls(variant)
        if dialect.is_unknown:
            nearest = cls(cls.nearest_variant(lines))
            sign = nearest.sign_of_another_game(lines)
            cause = (
                f"unknown variant of Angband{f' ({sign})' if sign else ''}: it is not checked, and"
                " its glyphs' meanings are assumed. To read it as a known one, give"
                f" --dialect {nearest.full_name}{' or another' if cls.variants else ''}"
            )
            dialect.caveats = (Problem(cause, rule="unknown-variant", severity="warning"),)
        return dialect

    def sign_of_another_game(self, lines: Lines) -> str | None:
        """Return what shows that a file is not of this variant, if it is more than a slip.

        That is one oddity in several records, or several oddities in most of the records.
        """
        oddities = [list(self.oddities(record)) for record in self.records(lines)]
        records_with = Counter(oddity for own in oddities for oddity in dict.fromkeys(own))
        for oddity, count in records_with.most_common(1):
            is_habit = count >= HABIT or count == len(oddities) > 1
            if is_habit or 2 * sum(len(own) > 1 for own in oddities) > len(oddities):
                return f"it has {oddity}"
        return None

    def oddities(self, lines: Lines) -> Iterator[str]:
        """Yield what a record has that this variant lacks, unless it looks misspelt."""
        known = self.field_keys(lines)
        for key, text, _ in fields(lines):
            is_field = key not in known and _KEY.fullmatch(key) and not text.startswith(" ")
            if is_field and not nearest_word(key, known, NEAR_MISS):
                yield f"a field {key}:"

    @abstractmethod
    def field_keys(self, lines: Lines) -> Sequence[str]:
        """Return the fields that the game takes in such a record."""

    @abstractmethod
    def known_script(self, lines: Lines) -> Script: ...

    @abstractmethod
    def known_facts(self, lines: Lines) -> Facts: ...

    def script(self, lines: Lines) -> Script:
        if not self.is_unknown:
            return self.known_script(lines)
        return assumed_script(self.written_rows(lines), _CUSTOMS, T.OUTER_WALL)

    def facts(self, lines: Lines) -> Facts:
        return Facts() if self.is_unknown else self.known_facts(lines)

    def records(self, lines: Lines) -> list[Lines]:
        bounds = pairwise([*self.record_starts(lines), len(lines)])
        return [lines[start:end] for start, end in bounds]

    def written_rows(self, lines: Lines) -> list[str]:
        return [text for key, text, _ in fields(lines) if key == self.row_key]

    def with_map(self, lines: Lines, rows: Lines) -> Lines | None:
        if self.is_unknown:
            raise InputError(
                "an unknown variant may state its size anywhere: edit the vault's text"
            )
        return None

    @abstractmethod
    def declared(self, lines: Lines) -> Declared: ...

    @abstractmethod
    def write_header(self, draft: Draft) -> Iterator[str]: ...

    def own_fields(self, lines: Lines) -> list[str]:
        if self.is_unknown:
            keys = (key for key, _, _ in fields(lines) if key not in (self.name_key, self.row_key))
            return list(dict.fromkeys(keys))
        names = (_OWN_FIELDS[key] for key, _, _ in fields(lines) if key in _OWN_FIELDS)
        return list(dict.fromkeys(names))

    def name_of(self, lines: Lines) -> str:
        return value(lines, self.name_key)

    def record_starts(self, lines: Lines) -> list[int]:
        return [field.line for field in fields(lines) if field.key == self.name_key]

    def read_preamble(self, lines: Lines) -> list[Problem]:
        if self.is_unknown:
            return list(self.caveats)
        row = first(lines, self.row_key)
        message = f"this row comes before any {self.name_key}: line; add one above it"
        return [Problem(message, line=row.line + 1)] if row else []

    def read_record(self, lines: Lines) -> Record:
        found = list(fields(lines))
        rows = [field for field in found if field.key == self.row_key]
        width = _width(found, rows, None if self.is_unknown else self.declared(lines).width)
        spans = []
        for _, text, line in rows:
            start = len(lines[line]) - len(text)
            # A space is a square, unless it trails beyond the width.
            length = max(len(text.rstrip(" ")), min(len(text), width))
            spans.append(RowSpan(line, start, start + length))
        empty = Problem(f"this vault has no {self.row_key}: rows; draw some", line=1)
        problems = () if spans or self.is_unknown else (empty,)
        after_map = (field for field in found if not rows or field.line > rows[-1].line)
        files_own = next((field.line for field in after_map if field.key in _FILE_KEYS), None)
        return Record(self.name_of(lines), tuple(spans), problems, file_text_start=files_own)

    @classmethod
    def pasted_rows(cls, lines: Lines) -> tuple[Lines, str] | None:
        rows = [line.partition(":")[2] for line in lines if _PASTED_ROW.match(line)]
        return (rows, "took its rows") if len(rows) > 1 else None

    def write_record(self, draft: Draft) -> list[str]:
        if self.is_unknown:
            raise InputError("a header cannot be written for an unknown variant: copy a vault")
        _add_outer_wall(draft)
        draft.name = " ".join(draft.name.split()) or "vault"
        return [*self.write_header(draft), *self.map_lines(draft.text_rows), ""]


def _width(found: Sequence[Field], rows: Sequence[Field], declared: int | None) -> int:
    """Measure the longest row, without the spaces that an editor or a paste left on each line."""
    longest = max((len(row.value) for row in rows), default=0)
    if declared is None:
        return longest - min(len(text) - len(text.rstrip(" ")) for _, text, _ in found)
    is_habit = 3 * sum(len(row.value) > declared for row in rows) >= len(rows)
    return declared if is_habit else longest


def _add_outer_wall(draft: Draft) -> None:
    """Give a draft the outer wall that corridors enter by. Diggable wall loses least by that."""
    edge = draft.edge()

    def has_floor_behind(square: Square) -> bool:
        neighbours = (ahead(square, way) for way in HEADINGS)
        return any(at not in edge and draft.terrain_at(at) in WALKABLE for at in neighbours)

    openings = [at for at, (terrain, _) in edge.items() if terrain in WALKABLE]
    if openings:
        leaks = pluralise(len(openings), "open square")
        draft.losses.append(f"{leaks} on its edge will leak: wall them in")
    if any(terrain is T.OUTER_WALL for terrain, _ in edge.values()):
        return
    walls = [at for at, (terrain, _) in edge.items() if terrain is T.WALL]
    if not any(edge[at][1] & WALKABLE for at in walls):
        permanent = (at for at, (terrain, _) in edge.items() if terrain in PERMANENT)
        hard = [at for at in permanent if has_floor_behind(at)]
        # The author's own way in is the best place to pierce.
        walls += [at for at in hard if any(math.dist(at, way) < 1.5 for way in openings)] or hard
    for column, row in walls:
        draft.rows[row][column] = draft.palette.glyph_of(T.OUTER_WALL)
    if walls:
        change = f"{pluralise(len(walls), 'square')} of wall on its edge became outer wall"
        draft.losses.append(f"{change}, for corridors to enter by")
    else:
        draft.losses.append("it has no outer wall for corridors to enter by")


def fitting_type(draft: Draft, limits: dict[str, Size]) -> str:
    """Return the first vault type that the draft fits; or the largest, and list that as a loss."""
    largest = max(limits, key=limits.__getitem__)
    chosen = next((name for name, limit in limits.items() if draft.fits(limit)), largest)
    draft.check_size(limits[chosen])
    return chosen


def rarity_of(facts: Facts) -> int:
    return max(1, round(Facts().weight / facts.weight)) if facts.weight else 0
