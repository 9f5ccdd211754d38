"""The kinds of monster and their factions, and how a TOML file describes them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from pathlib import Path

from delvewright.core import limits, shipped
from delvewright.core.errors import InputError, Problem, surely_meant
from delvewright.core.files import read_bytes
from delvewright.core.text import decode
from delvewright.core.toml.reader import Table, parse_toml
from delvewright.dungeon.colours import COLOURS, NO_FACTION
from delvewright.dungeon.keys import MONSTER_KEYS, checked_fields, is_glyph, read_fields

_SIGN_OF_MONSTERS = re.compile(r"""\s*(\[\[\s*["']?monster["']?\s*\]|monster\s*=\s*\[)""")
_SERIAL = re.compile(r"\d+|\b(?:\w|[ivx]+)\b")
"""What tells apart names that are alike on purpose, such as Clan A and Clan B."""
_SHORTEST_TO_COMPARE = 4
_MOST_TO_COMPARE = 50
_COLOUR_OF_SIDE = {0: COLOURS["orange"], 1: COLOURS["blue"], None: NO_FACTION}


@dataclass(frozen=True, slots=True)
class Species:
    """Describes one kind of monster. `MONSTER_KEYS` says what each attribute means."""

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
    glyph: str | None = None
    colour: str | None = None
    rarity: float = 1.0
    pack_size: tuple[int, int] | None = None
    depths: tuple[int, int] | None = None
    unique: bool = False
    flee_below: float = 0.0
    aggression: float = 1.0
    is_guest: bool = False
    """Whether it stands in for a monster of a vault that is being tried, and is stocked nowhere."""

    @property
    def letter(self) -> str:
        """Return its glyph, or else the first letter of its name that fits one column."""
        letters = (char for char in self.name if char.isalnum() and is_glyph(char))
        return self.glyph or next(letters, "m")

    def with_values(self, values: Mapping[str, object]) -> "Species":
        """Return a copy with these values, given by key. Raises InputError for a bad one."""
        return replace(self, **checked_fields(MONSTER_KEYS, values))

    @property
    def might(self) -> float:
        """Return its rough worth in a fight, by which the strongest pack is chosen."""
        return sum(self.health) * (sum(self.strength) + 2)


def folded(name: str) -> str:
    """Return the name of a monster or a faction in the form in which it is compared."""
    return unicodedata.normalize("NFC", " ".join(name.split()).casefold())


class Bestiary:
    """Finds species by name, in any letter case. A later one replaces an earlier of its name.

    A faction is spelt as in `spellings`, or else as at its first mention.
    """

    def __init__(self, species: Iterable[Species], spellings: Iterable[str] = ()) -> None:
        spelt = {folded(name): name for name in spellings}
        self._by_name: dict[str, Species] = {}
        for kind in species:
            faction = kind.faction and spelt.setdefault(folded(kind.faction), kind.faction)
            self._by_name[folded(kind.name)] = replace(kind, faction=faction)
        self.factions = tuple(dict.fromkeys(kind.faction for kind in self if kind.faction))
        """The factions of its species, in the order of their first mention."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Bestiary) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self._by_name))

    def __iter__(self) -> Iterator[Species]:
        return iter(self._by_name.values())

    def __contains__(self, name: str) -> bool:
        return folded(name) in self._by_name

    def __getitem__(self, name: str) -> Species:
        return self._by_name[folded(name)]

    def biggest(self, names: Iterable[str]) -> int:
        return max(self[name].size for name in names)


_PLAIN = Species("")


def read_all_species(
    top: Table, known: Sequence[str] = (), listed: Iterable[str] = ()
) -> list[Species]:
    """Read each [[monster]] table, and warn if a faction with one monster looks misspelt.

    Other monsters have the `known` factions. Those that a sheet has `listed` are meant as written.
    """
    tables = top.tables("monster")
    top.check_limit("monster", len(tables), limits.SPECIES)
    species = list(map(_read_species, tables))
    members = Counter(folded(kind.faction or "") for kind in species)
    shared = (name for name in Bestiary(species).factions if members[folded(name)] > 1)
    accepted = [*known, *shared]
    meant = set(map(folded, (*accepted, *listed)))
    for kind, table in zip(species, tables, strict=True):
        if kind.faction and folded(kind.faction) not in meant:
            warn_if_misspelt(table, "faction", kind.faction, accepted)
            accepted.append(kind.faction)
    return species


def warn_if_misspelt(table: Table, key: str, faction: str, others: Iterable[str]) -> None:
    """Warn if a faction's name is one slip from another's, since the two would be rivals."""
    if len(faction) < _SHORTEST_TO_COMPARE:
        return
    other = surely_meant(faction, islice(others, _MOST_TO_COMPARE))
    if other and _SERIAL.sub("", folded(other)) != _SERIAL.sub("", folded(faction)):
        cause = f"{faction!r} is taken as a faction of its own; did you mean {other}?"
        table.warnings.append(table.location(key).warning(cause))


def _read_species(table: Table) -> Species:
    table.check_keys(*MONSTER_KEYS, required=["name"])
    if not (name := " ".join(table.text("name", "").split())):
        raise table.value_error("name", "a name")
    return Species(name, **read_fields(MONSTER_KEYS, table))


def species_values(species: Species, plain: Species | None = _PLAIN) -> dict[str, object]:
    """Return the values of its table, less those that it has in common with `plain`."""
    values: dict[str, object] = {"name": species.name}
    for key in MONSTER_KEYS.values():
        value = getattr(species, key.field)
        if not plain or value != getattr(plain, key.field):
            values[key.name] = key.written(value)
    return values


def lists_monsters(lines: Iterable[str]) -> bool:
    return any(map(_SIGN_OF_MONSTERS.match, lines))


def load_bestiary(path: Path, encoding: str | None = None) -> tuple[Bestiary, list[Problem]]:
    """Read a bestiary file. Return its monsters and any warnings."""
    return parse_bestiary(decode(read_bytes(path), path, encoding)[0], path)


def parse_bestiary(text: str, path: Path | None) -> tuple[Bestiary, list[Problem]]:
    """Read a bestiary's text. Return its monsters and any warnings. Raises InputError."""
    table = parse_toml(text, path)
    table.check_keys("format", "monster")
    if not (species := read_all_species(table)):
        raise InputError("has no [[monster]] table", path)
    return Bestiary(species), table.warnings


@cache
def built_in_bestiary() -> Bestiary:
    return load_bestiary(shipped.BESTIARY)[0]


def default_factions() -> tuple[str, ...]:
    """Return the factions of the built-in bestiary."""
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
