"""The kinds of monster and their factions, and how a TOML file describes them."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

from delvewright.core import limits, shipped
from delvewright.core.errors import InputError, Problem
from delvewright.core.files import read_bytes
from delvewright.core.text import decode
from delvewright.core.toml.reader import Table, parse_toml

MAX_STAT = 10**9
MAX_PACE = 60.0
"""A metre a step: any faster and a body could pass through a wall's corner."""
_SIGN_OF_MONSTERS = re.compile(r"""\s*(\[\[\s*["']?monster["']?\s*\]|monster\s*=\s*\[)""")
_COLOUR_OF_SIDE = {0: "#ffab1a", 1: "#6cc4f5", None: "#e3a6d0"}


@dataclass(frozen=True, slots=True)
class Species:
    name: str
    level: int = 1
    health: tuple[int, int] = (10, 10)
    speed: tuple[int, int] = (10, 10)
    strength: tuple[int, int] = (4, 4)
    verbs: tuple[str, ...] = ()
    pace: float = 3.0
    notice: float = 20.0
    size: int = 1
    mind: str = "chase"
    range: float = 0.0
    damage: str = "physical"
    resist: tuple[tuple[str, float], ...] = ()
    soak: int = 0
    poisonous: bool = False
    advantage: int | None = None
    faction: str | None = None
    """Whose packs it is stocked in. With none, anybody's."""

    @property
    def might(self) -> float:
        """Return its rough worth in a fight, by which the strongest pack is chosen."""
        return sum(self.health) * (sum(self.strength) + 2)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()).casefold())


class Bestiary:
    """Finds species by name, in any letter case. A later one replaces an earlier of its name."""

    def __init__(self, species: Iterable[Species]) -> None:
        self._by_name = {_folded(kind.name): kind for kind in species}
        self.factions = tuple(dict.fromkeys(kind.faction for kind in self if kind.faction))
        """The factions of its species, in the order of their first mention."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bestiary) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self._by_name))

    def __iter__(self) -> Iterator[Species]:
        return iter(self._by_name.values())

    def __contains__(self, name: str) -> bool:
        return _folded(name) in self._by_name

    def __getitem__(self, name: str) -> Species:
        return self._by_name[_folded(name)]

    def biggest(self, names: Iterable[str]) -> int:
        return max(self[name].size for name in names)


_PLAIN = Species("")
_KEYS = {"verbs": "attackVerbs", "advantage": "attackerAdvantage"}


def read_all_species(top: Table, factions: Sequence[str]) -> list[Species]:
    """Read each [[monster]] table. If any `factions` are given, another earns a warning."""
    tables = top.tables("monster")
    top.check_limit("monster", len(tables), limits.SPECIES)
    return [_read_species(table, factions) for table in tables]


def _read_species(table: Table, factions: Sequence[str]) -> Species:
    optional = (field.name for field in fields(Species) if field.name != "name")
    table.check_keys(*(_KEYS.get(name, name) for name in optional), required=["name"])
    if not (name := " ".join(table.text("name", "").split())):
        raise table.value_error("name", "a name")
    resist = table.table("resist")
    return Species(
        name=name,
        level=table.whole("level", _PLAIN.level, 0, 1000),
        health=table.whole_range("health", _PLAIN.health[0], 1, MAX_STAT),
        speed=table.whole_range("speed", _PLAIN.speed[0], 0, MAX_STAT),
        strength=table.whole_range("strength", _PLAIN.strength[0], 0, MAX_STAT),
        verbs=table.texts("attackVerbs"),
        pace=table.number("pace", _PLAIN.pace, 0, MAX_PACE),
        notice=table.number("notice", _PLAIN.notice, 0, 10_000),
        size=table.whole("size", _PLAIN.size, 1, 2),
        mind=table.choice("mind", _PLAIN.mind, ("chase", "flyer", "simple")),
        range=table.number("range", _PLAIN.range, 0, 10_000),
        damage=table.text("damage", _PLAIN.damage).lower(),
        resist=tuple((kind.lower(), resist.number(kind, 0, -10, 10)) for kind in resist.values),
        soak=table.whole("soak", _PLAIN.soak, 0, MAX_STAT),
        poisonous=table.flag("poisonous", _PLAIN.poisonous),
        advantage=table.whole("attackerAdvantage", None, -MAX_STAT, MAX_STAT),
        faction=_read_faction(table, factions),
    )


def species_values(species: Species, plain: Species | None = _PLAIN) -> dict[str, object]:
    """Return the values of its table, less those that it has in common with `plain`."""
    values: dict[str, object] = {}
    for field in fields(Species):
        value = getattr(species, field.name)
        if plain and value == getattr(plain, field.name):
            continue
        if field.name in ("health", "speed", "strength") and value[0] == value[1]:
            value = value[0]
        values[_KEYS.get(field.name, field.name)] = dict(value) if field.name == "resist" else value
    return values


def _read_faction(table: Table, factions: Sequence[str]) -> str | None:
    if not (written := table.text("faction", "").strip()):
        return None
    known = next((name for name in factions if _folded(name) == _folded(written)), None)
    if factions and not known:
        cause = f"generated floors hold only {' and '.join(factions)}, not faction {written!r}"
        table.warnings.append(table.location("faction").warning(cause))
    return known or written


def lists_monsters(lines: Iterable[str]) -> bool:
    return any(map(_SIGN_OF_MONSTERS.match, lines))


def load_bestiary(path: Path, encoding: str | None = None) -> tuple[Bestiary, list[Problem]]:
    """Read a bestiary file. Return its monsters and any warnings."""
    table = parse_toml(decode(read_bytes(path), path, encoding)[0], path)
    table.check_keys("format", "monster")
    factions = () if path == shipped.BESTIARY else default_factions()  # That file defines them.
    if not (species := read_all_species(table, factions)):
        raise InputError("has no [[monster]] table", path)
    return Bestiary(species), table.warnings


@cache
def built_in_bestiary() -> Bestiary:
    return load_bestiary(shipped.BESTIARY)[0]


def default_factions() -> tuple[str, ...]:
    """Return the pair of factions that generated floors are stocked with."""
    return built_in_bestiary().factions


def faction_side(faction: str | None, present: Collection[str] = ()) -> int | None:
    """Return 0 or 1, or None for a faction that is neither a default one nor present.

    A side decides the faction's colour, and its letter case on a map.
    The default factions keep their sides everywhere. The others present take what is left.
    """
    defaults = default_factions()
    if faction in defaults:
        return defaults.index(faction)
    if faction is None or faction not in present:
        return None
    others = [name for name in present if name not in defaults]
    first_free = 1 if defaults[0] in present else 0
    return (first_free + others.index(faction)) % 2


def faction_colour(faction: str | None, present: Collection[str] = ()) -> str:
    return _COLOUR_OF_SIDE[faction_side(faction, present)]
