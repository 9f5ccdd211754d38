"""Keeps the one table of a monster's keys and the party's.

The reader, `--set`, the editor's help and nudging, and the docs all use it.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

from delvewright.core.constants.table import fold_name
from delvewright.core.errors import InputError, did_you_mean
from delvewright.core.toml.reader import Table, parse_toml
from delvewright.dungeon.colours import COLOURS, is_colour

MAX_STAT = 10**9
MAX_PACE = 60.0
"""A metre a step: any faster and a body could pass through a wall's corner."""
MOST_MEMBERS = 1000
MINDS = ("chase", "flyer", "simple")
_TYPED_RANGE = re.compile(r"(\d+)\s*(?:\.\.|-|,|to)\s*(\d+)")


class Kind(Enum):
    """Names the sort of value that a key takes."""

    WHOLE = auto()
    NUMBER = auto()
    RANGE = auto()
    FLAG = auto()
    TEXT = auto()
    WORD = auto()
    TEXTS = auto()
    MIND = auto()
    GLYPH = auto()
    COLOUR = auto()
    SHARES = auto()


@dataclass(frozen=True, slots=True)
class Key:
    """Describes one key of a [[monster]] or [party] table."""

    name: str
    field: str
    """The attribute that holds its value."""
    kind: Kind
    meaning: str
    low: float = 0
    high: float = 0
    unit: str = ""
    notch: float = 1
    """How far one nudge moves it."""

    @property
    def range_text(self) -> str:
        """Return the values that it may have, in words."""
        upper = "or more" if self.high == MAX_STAT else f"to {self.high:.10g}"
        span = f"{self.low:g} {upper} {self.unit}".strip()
        words = {
            Kind.RANGE: f"{span}, as one number or [least, most]",
            Kind.FLAG: "true or false",
            Kind.TEXT: "a name",
            Kind.WORD: "a word",
            Kind.TEXTS: "a list of texts",
            Kind.MIND: f"one of {', '.join(MINDS)}",
            Kind.GLYPH: "one printable character that is one column wide",
            Kind.COLOUR: f'a code such as "#80c040", or one of {", ".join(COLOURS)}',
            Kind.SHARES: f"{span} for each kind, such as {{ fire = 0.5 }}",
        }
        return words.get(self.kind, span)

    def read(self, table: Table) -> Any:
        """Return its value in a table that has it. Raises InputError if that does not fit."""
        name = self.name
        match self.kind:
            case Kind.WHOLE:
                return table.whole(name, 0, int(self.low), int(self.high))
            case Kind.NUMBER:
                return table.number(name, 0, self.low, self.high)
            case Kind.RANGE:
                return table.whole_range(name, 0, int(self.low), int(self.high))
            case Kind.FLAG:
                return table.flag(name, False)
            case Kind.TEXT:
                return table.text(name, "").strip() or None
            case Kind.WORD:
                return table.text(name, "").lower()
            case Kind.TEXTS:
                return table.texts(name)
            case Kind.MIND:
                return table.choice(name, "", MINDS)
            case Kind.GLYPH:
                return self._accepted(table, table.text(name, ""), is_glyph)
            case Kind.COLOUR:
                return self._accepted(table, table.text(name, "").strip().lower(), is_colour)
            case Kind.SHARES:
                shares = table.table(name)
                return tuple(
                    (kind.lower(), shares.number(kind, 0, self.low, self.high))
                    for kind in shares.values
                )

    def _accepted(self, table: Table, text: str, fits: Callable[[str], bool]) -> str:
        if not fits(text):
            raise table.value_error(self.name, self.range_text)
        return text

    def written(self, value: Any) -> object:
        """Return an attribute's value in the form in which a file holds it."""
        if self.kind is Kind.RANGE and value and value[0] == value[1]:
            return value[0]
        return dict(value) if self.kind is Kind.SHARES else value

    def checked(self, value: object) -> Any:
        """Return the attribute's value for what a file might hold. Raises InputError."""
        value = list(value) if isinstance(value, tuple) else value
        return self.read(replace(parse_toml("", None), values={self.name: value}))

    def parsed(self, text: str) -> object:
        """Return what a file would hold for typed text, unchecked.

        Text needs no quotes, and a range may be `8..12`.
        """
        text = text.strip()
        if self.kind is Kind.RANGE and (ends := _TYPED_RANGE.fullmatch(text)):
            text = f"[{ends[1]}, {ends[2]}]"
        if self.kind is Kind.GLYPH and len(text) == 1:
            return text
        try:
            return parse_toml(f"value = {text}", None).values["value"]
        except InputError:
            return [word.strip() for word in text.split(",")] if self.kind is Kind.TEXTS else text

    def nudged(self, value: Any, notches: int) -> Any:
        """Return an attribute's value moved up or down, within range. Text stays as it is."""
        match self.kind:
            case Kind.WHOLE:
                return int(self._moved(value or 0, notches))
            case Kind.NUMBER:
                return float(self._moved(value or 0, notches))
            case Kind.RANGE:
                return tuple(int(self._moved(end, notches)) for end in value or (0, 0))
            case Kind.FLAG:
                return notches > 0
            case Kind.MIND | Kind.COLOUR:
                choices = list(MINDS if self.kind is Kind.MIND else COLOURS)
                index = choices.index(value) if value in choices else -1
                return choices[(index + notches) % len(choices)]
        return value

    def _moved(self, number: float, notches: int) -> float:
        return round(max(self.low, min(self.high, number + notches * self.notch)), 6)


def is_glyph(text: str) -> bool:
    """Return whether text is one character that shows, and takes one column of a terminal."""
    if len(text) != 1 or unicodedata.category(text)[0] in "CMZ":
        return False
    return unicodedata.east_asian_width(text) not in ("W", "F")


def _by_name(*keys: Key) -> dict[str, Key]:
    return {key.name: key for key in keys}


# fmt: off
MONSTER_KEYS = _by_name(
    Key("glyph", "glyph", Kind.GLYPH,
        "What it is drawn as. With none, the first letter of its name."),
    Key("colour", "colour", Kind.COLOUR,
        "A colour of its own, beside its faction's."),
    Key("faction", "faction", Kind.TEXT,
        "Whose packs it is stocked in. With none, anybody's."),
    Key("level", "level", Kind.WHOLE,
        "The depth that it suits best, and the XP that it pays.", 0, 1000),
    Key("health", "health", Kind.RANGE,
        "The damage that kills it.", 1, MAX_STAT),
    Key("speed", "speed", Kind.RANGE,
        "Its quickness in a fight, both to hit and to evade.", 0, MAX_STAT),
    Key("strength", "strength", Kind.RANGE,
        "The most damage that one of its hits does.", 0, MAX_STAT),
    Key("attackVerbs", "verbs", Kind.TEXTS,
        "What the log calls its attacks."),
    Key("pace", "pace", Kind.NUMBER,
        "How fast it walks. At 0 it never moves.", 0, MAX_PACE, "m/s", 0.2),
    Key("notice", "notice", Kind.NUMBER,
        "How far off it sees the party.", 0, 10_000, "m"),
    Key("size", "size", Kind.WHOLE,
        "How wide a passage it needs.", 1, 2, "squares"),
    Key("mind", "mind", Kind.MIND,
        "How it hunts. A flyer crosses ledges and water; a simple mind moves by squares."),
    Key("range", "range", Kind.NUMBER,
        "How far it shoots. At 0 it only strikes blows.", 0, 10_000, "m"),
    Key("damage", "damage", Kind.WORD,
        "The kind of damage that it does, for others to resist."),
    Key("resist", "resist", Kind.SHARES,
        "The share of each kind of damage that it ignores.", -10, 10),
    Key("soak", "soak", Kind.WHOLE,
        "What comes off each of the party's hits.", 0, MAX_STAT),
    Key("poisonous", "poisonous", Kind.FLAG,
        "Whether its hits go on costing health."),
    Key("attackerAdvantage", "advantage", Kind.WHOLE,
        "What is added to its roll to hit. With none, the constant.", -MAX_STAT, MAX_STAT),
    Key("fleeBelow", "flee_below", Kind.NUMBER,
        "It runs from its foe when its health falls below this share.", 0, 1, "", 0.05),
    Key("aggression", "aggression", Kind.NUMBER,
        "Its chance to close in or attack when it could.", 0, 1, "", 0.05),
    Key("rarity", "rarity", Kind.NUMBER,
        "At 3 it is stocked a third as often as at 1. At 0 it is never stocked.", 0, 1_000_000),
    Key("packSize", "pack_size", Kind.RANGE,
        "It is stocked in packs of its own kind, of this size. With none, in mixed packs.",
        1, MOST_MEMBERS, "members"),
    Key("depths", "depths", Kind.RANGE,
        "It is stocked at these depths and no others. With none, its level decides.", 1, 1000),
    Key("unique", "unique", Kind.FLAG,
        "Whether it is stocked at most once in a dungeon."),
)
PARTY_KEYS = _by_name(
    *(MONSTER_KEYS[name] for name in ("health", "speed", "strength", "attackVerbs", "pace")),
    Key("heals", "heals", Kind.WHOLE,
        "How many times a delving party heals itself when badly hurt.", 0, MAX_STAT),
    Key("fights", "fights", Kind.FLAG,
        "Whether it strikes back at what it can reach."),
)
PACK_KEYS = _by_name(
    Key("count", "count", Kind.WHOLE,
        "How many members it has. Its own are repeated in turn.", 1, MOST_MEMBERS),
)
# fmt: on


def require_key(keys: Mapping[str, Key], name: str) -> Key:
    """Return the key of that name, however spelt. Raises InputError if there is none."""
    for key in keys.values():
        if fold_name(key.name) == fold_name(name):
            return key
    raise InputError(f"no key is called {name[:60]!r}{did_you_mean(name, keys, cutoff=0)}")


def read_fields(keys: Mapping[str, Key], table: Table) -> dict[str, Any]:
    """Return the values of those keys that a table has, by attribute."""
    return {key.field: key.read(table) for key in keys.values() if key.name in table}


def checked_fields(keys: Mapping[str, Key], values: Mapping[str, object]) -> dict[str, Any]:
    """Return values that are given by key, checked and by attribute. Raises InputError."""
    named = ((require_key(keys, name), value) for name, value in values.items())
    return {key.field: key.checked(value) for key, value in named}
