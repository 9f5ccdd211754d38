"""Defines what reading a value yields, and takes the modifiers out of one as the game does."""

import re
from collections.abc import Collection
from enum import StrEnum
from typing import NamedTuple

from delvewright.core.errors import Severity, did_you_mean


class Kind(StrEnum):
    """Each value is what a message calls such a name."""

    MONSTER = "monster"
    ITEM = "item"
    ARTEFACT = "artefact"
    ITEM_CLASS = "class of item"
    EGO = "ego"
    ARTEFACT_PROPERTY = "artefact property"
    RUNE = "rune"
    SKILL = "skill"
    FEATURE = "feature"
    TRAP = "trap"
    SHOP = "kind of shop"
    SPELL = "spell"
    SCHOOL = "spell school"
    ENCHANTMENT = "enchantment"
    GOD = "god"
    COLOUR = "colour"
    TERRAIN_TILE = "terrain tile"
    ITEM_TILE = "item tile"
    MONSTER_TILE = "monster tile"
    BRANCH = "branch"
    BRANCH_TITLE = "branch named"
    PROPERTY = "property"
    MASK = "mask"
    KEYWORD = "keyword"
    """A word of the grammar that some releases lack."""


class Pairing(StrEnum):
    """Names a way to use a name that the game allows for some names only."""

    EGO = "{name} may have the ego {partner}"
    EQUIPMENT = "{name} may be given items"
    DERIVED = "there may be a {partner} of {name}"
    CASTING = "a monster may cast {name}"


class Use(NamedTuple):
    kind: Kind
    name: str
    """As the game compares it."""
    written: str


class Pair(NamedTuple):
    pairing: Pairing
    name: str
    partner: str = ""

    def __str__(self) -> str:
        return self.pairing.format(name=self.name, partner=self.partner)


class Flaw(NamedTuple):
    message: str
    fragment: str
    replacement: str | None = None
    severity: Severity = "error"
    """A warning is for what the game loads, and misreads."""


class Early(NamedTuple):
    """Holds a note on an item that is not the last choice of its slot.

    Older releases forget an error in such an item as they read the next, and place any item.
    """

    note: Use | Pair | Flaw


Note = Use | Pair | Flaw | Early
_INTEGER = re.compile(r"[+-]?[0-9]{1,9}")
_ANY_MONSTER = re.compile(r"[089]|any( monster| demon)?|(any )?(lesser|common|greater) demon")
_MODIFIER = re.compile(r"(?<!\S)(\w+:)\S*")


def bare_note(note: Note) -> Use | Pair | Flaw:
    return note.note if isinstance(note, Early) else note


def integer(text: str) -> int | None:
    return int(text) if _INTEGER.fullmatch(text) else None


def split(text: str, separator: str) -> list[str]:
    """Split as the game does: each part is trimmed, and empty ones are dropped."""
    return [part.strip() for part in text.split(separator) if part.strip()]


def spoken(name: str) -> str:
    """Return a name as the game compares most: in lower case, with spaces for underscores."""
    return name.lower().replace("_", " ")


def monster_name(written: str) -> str:
    return spoken(written).replace("random", "any")


def is_any_monster(name: str) -> bool:
    """Return whether a name leaves the choice of monster to the game."""
    return bool(_ANY_MONSTER.fullmatch(name))


class Spec:
    """Holds one choice of a value, from which modifiers are taken until only a name is left."""

    def __init__(self, text: str, notes: list[Note]) -> None:
        self.rest = text.strip()
        self.notes = notes
        self._taken: set[str] = set()
        self._tried: set[str] = set()

    def use(self, kind: Kind, written: str, name: str | None = None) -> None:
        self.notes.append(Use(kind, written if name is None else name, written))

    def refuse(self, message: str, fragment: str, replacement: str | None = None) -> None:
        self.notes.append(Flaw(message, fragment, replacement))

    def warn(self, message: str, fragment: str) -> None:
        self.notes.append(Flaw(message, fragment, severity="warning"))

    def _take(self, keyword: str, value_pattern: str) -> str | None:
        self._tried.add(keyword)
        if keyword not in self.rest:
            return None
        found = re.search(rf"(?<![^ ]){re.escape(keyword)}({value_pattern})(?: |$)", self.rest)
        if not found:
            return None
        self.rest = (self.rest[: found.start()] + self.rest[found.end() :]).strip()
        self._taken.add(keyword)
        self.use(Kind.KEYWORD, keyword)
        return found[1]

    def flags(self, *words: str) -> list[str]:
        """Take each of these words once, and return those that were there."""
        return [word for word in words if self._take(word, "") is not None]

    def value(self, prefix: str) -> str:
        """Take a modifier such as `ego:venom` once, and return what follows its prefix."""
        return self._take(prefix, "[^ ]*") or ""

    def values(self, prefix: str) -> list[str]:
        return list(iter(lambda: self.value(prefix), ""))

    def number(self, prefix: str) -> int | None:
        text = self.value(prefix)
        if text and integer(text) is None:
            self.warn(f"{prefix} needs a whole number, so the game ignores {text!r}", prefix + text)
        return integer(text)

    def weight(self) -> int | None:
        weight = self.number("weight:")
        return self.number("w:") if weight is None else weight

    def is_only_a_name(self, what: str, more_modifiers: Collection[str] = ()) -> bool:
        """Return whether the rest could be a name. If it cannot be, note why."""
        if "#" in self.rest:
            comment = self.rest[self.rest.index("#") :]
            self.refuse("a comment needs a line of its own; here it is part of the name", comment)
        elif "=" in self.rest:
            advice = "only KMONS, KITEM and KFEAT take glyphs, once at the start of the line"
            self.refuse(f"{self.rest!r} is no {what}: {advice}", self.rest)
        elif found := _MODIFIER.search(self.rest):
            self._refuse_modifier(found[1], found[0], what, {*self._tried, *more_modifiers})
        else:
            return True
        return False

    def _refuse_modifier(self, prefix: str, word: str, what: str, known: set[str]) -> None:
        if prefix in self._taken or (prefix == "w:" and "weight:" in self._taken):
            self.refuse(f"this {what} has {prefix} twice; remove one, or put a / between", word)
        elif prefix in known:
            self.refuse(f"{prefix} does not apply to this {what}; remove it", word)
        elif self.rest == word and integer(number := word.removeprefix(prefix)):
            self.refuse(f"a weight is written w:{number} here", word, f"w:{number} {prefix[:-1]}")
        elif guess := did_you_mean(prefix, known, 0.75):
            self.refuse(f"no {what} takes {prefix}{guess}", word)
        else:  # A fork or a later release may have it.
            self.use(Kind.KEYWORD, prefix)
