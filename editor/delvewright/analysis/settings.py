"""Reads what `--set` and `--vary` change: a constant, or a stat such as `Ghoul.health`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from delvewright.core.constants.file import parse_setting as parse_constant
from delvewright.core.constants.table import Constants
from delvewright.core.errors import InputError, did_you_mean
from delvewright.dungeon.bestiary import Bestiary, Species, folded
from delvewright.dungeon.keys import MONSTER_KEYS, PACK_KEYS, PARTY_KEYS, Key, require_key
from delvewright.dungeon.sheet.model import Sheet

PARTY = "party"
_PACK = re.compile(r"pack ?(\d{1,9})")


class StatName(NamedTuple):
    """Names one key of a monster, of the party or of a pack."""

    owner: str
    key: Key

    @classmethod
    def parse(cls, name: str) -> "StatName":
        """Read `Ghoul.health`, `party.health` or `pack1.count`. Raises InputError."""
        owner, _, key = (" ".join(part.split()) for part in name.rpartition("."))
        if folded(owner) == PARTY:
            return cls(PARTY, require_key(PARTY_KEYS, key))
        if pack := _PACK.fullmatch(folded(owner)):
            return cls(f"pack{int(pack[1])}", require_key(PACK_KEYS, key))
        return cls(owner, require_key(MONSTER_KEYS, key))

    def __str__(self) -> str:
        return f"{self.owner}.{self.key.name}"

    @property
    def pack_id(self) -> int | None:
        return int(pack[1]) if (pack := _PACK.fullmatch(self.owner)) else None

    def checked(self, value: object) -> Any:
        """Return a value as a file would hold it. Raises InputError if it does not fit."""
        try:
            return self.key.written(self.key.checked(value))
        except InputError as error:
            raise InputError(f"{self.owner}.{error}") from None


def is_stat(name: object) -> bool:
    return isinstance(name, str) and "." in name


def full_name(name: str, known: Constants) -> str:
    """Return the name of a constant or a stat as it is reported. Raises InputError."""
    return str(StatName.parse(name)) if is_stat(name) else known.require(name).name


def checked_value(name: str, value: object, known: Constants) -> Any:
    """Return a value in the type of its constant or stat. Raises InputError."""
    return (StatName.parse(name) if is_stat(name) else known.require(name)).checked(value)


def parse_setting(text: str, known: Constants) -> tuple[str, Any]:
    """Read `name=value`. Raises InputError."""
    name, equals, value = text.partition("=")
    if not (equals and is_stat(name)):
        return parse_constant(text, known)
    stat = StatName.parse(name)
    if not value.strip():
        raise InputError(f"{stat} needs a value: {stat.key.range_text}")
    return str(stat), stat.checked(stat.key.parsed(value))


def with_stats(sheet: Sheet, values: Mapping[str, object]) -> Sheet:
    """Return a sheet with these stats. Raises InputError if it has no such monster, or no party."""
    for name, value in values.items():
        stat = StatName.parse(name)
        change = {stat.key.name: stat.checked(value)}
        if stat.pack_id is not None:
            counts = dict(sheet.pack_counts) | {stat.pack_id: change["count"]}
            sheet = replace(sheet, pack_counts=tuple(counts.items()))
        elif stat.owner != PARTY:
            sheet = replace(sheet, bestiary=_with_species(sheet.bestiary, stat, change))
        elif sheet.party:
            sheet = replace(sheet, party=sheet.party.with_values(change))
        else:
            raise InputError(f"has no party, so {stat} cannot be set", sheet.path or "the dungeon")
    return sheet


def species_of(stat: StatName, bestiary: Bestiary) -> Species:
    """Return the monster whose stat this is. Raises InputError if there is none."""
    if stat.owner not in bestiary:
        guess = did_you_mean(stat.owner, (kind.name for kind in bestiary), cutoff=0)
        raise InputError(f"no monster is called {stat.owner[:60]!r}{guess}", str(stat))
    return bestiary[stat.owner]


def _with_species(bestiary: Bestiary, stat: StatName, change: Mapping[str, object]) -> Bestiary:
    return Bestiary([*bestiary, species_of(stat, bestiary).with_values(change)], bestiary.factions)
