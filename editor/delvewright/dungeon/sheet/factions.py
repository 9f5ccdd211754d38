"""Reads what a sheet says of its factions: their names, colours, friends and monsters."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, combinations

from delvewright.core import limits
from delvewright.core.errors import did_you_mean
from delvewright.core.toml.reader import Table
from delvewright.dungeon.bestiary import (
    Bestiary,
    Species,
    built_in_bestiary,
    default_factions,
    folded,
    warn_if_misspelt,
)
from delvewright.dungeon.keys import MONSTER_KEYS
from delvewright.dungeon.sheet.model import FloorPlan
from delvewright.dungeon.sheet.pack_tables import PackReader


def read_factions(top: Table) -> tuple[str, ...] | None:
    """Return the factions that a sheet lists, or None if it leaves them to its bestiary."""
    if "factions" not in top:
        return None
    names = tuple(name.strip() for name in top.texts("factions"))
    top.check_limit("factions", len(names), limits.SPECIES._replace(of="names"))
    if not all(names) or len(set(map(folded, names))) < len(names):
        raise top.value_error("factions", "a list of different names")
    return names


def warn_of_misspelt_factions(top: Table, listed: Sequence[str], monsters: Bestiary) -> None:
    """Warn of a listed faction that has no monster, and is nearly one that the list leaves out."""
    left_out = [name for name in monsters.factions if name not in listed]
    for name in listed:
        if name not in monsters.factions:
            warn_if_misspelt(top, "factions", name, left_out)


def implied_factions(own: Sequence[Species], floors: Sequence[FloorPlan]) -> tuple[str, ...] | None:
    """Return the factions of a sheet that adds to the built-in monsters, and lists no factions.

    Two new factions replace the built-in ones. A single new one joins them, unless the sheet
    places it by hand. None stands for all that its bestiary names.
    """
    if all(plan.is_drawn for plan in floors):
        return None
    named = Bestiary(own, default_factions()).factions
    new = [folded(name) for name in named if name not in default_factions()]
    if len(new) >= 2:
        return named
    placed = {folded(each.pack.faction or "") for plan in floors for each in plan.packs}
    return default_factions() if placed.intersection(new) else None


def own_bestiary(
    own: Sequence[Species], factions: Sequence[str], floors: Iterable[FloorPlan]
) -> Bestiary:
    """Return a sheet's own monsters, and only those built-in ones that it asks for.

    It asks by listing a built-in faction, or by naming a monster in a pack.
    """
    listed = set(map(folded, factions))
    keeps_all = listed.issuperset(map(folded, default_factions()))
    named = {name for plan in floors for written in plan.packs for name in written.pack.members}
    borrowed = []
    for kind in built_in_bestiary():
        if keeps_all or folded(kind.faction or "") in listed:
            borrowed.append(kind)
        elif kind.name in named:
            borrowed.append(replace(kind, rarity=0.0))
    return Bestiary([*borrowed, *own], factions)


def read_colours(top: Table, packs: PackReader) -> tuple[tuple[str, str], ...]:
    table = top.table("factionColours")
    top.check_limit("factionColours", len(table.values), limits.FRIENDS._replace(of="names"))
    _warn_of_unknown(top, "factionColours", table.values, packs)
    key = MONSTER_KEYS["colour"]
    return tuple(
        (packs.faction(name), replace(key, name=name).read(table)) for name in table.values
    )


def read_friends(top: Table, packs: PackReader) -> frozenset[frozenset[str]]:
    groups = top.values.get("friends", [])
    are_lists = isinstance(groups, list) and all(isinstance(group, list) for group in groups)
    if not are_lists or not all(isinstance(name, str) for name in chain(*groups)):
        example = '[["{}", "{}"]]'.format(*packs.spellings.values(), *default_factions())
        raise top.value_error("friends", f"a list of pairs, such as {example}")
    top.check_limit("friends", sum(map(len, groups)), limits.FRIENDS)
    _warn_of_unknown(top, "friends", chain(*groups), packs)
    spelt = (map(packs.faction, group) for group in groups)
    return frozenset(frozenset(pair) for group in spelt for pair in combinations(group, 2))


def _warn_of_unknown(top: Table, key: str, names: Iterable[str], packs: PackReader) -> None:
    known = list(packs.spellings.values())
    for name in names:
        if packs.faction(name) not in known:
            cause = f"no pack is of the faction {name!r}{did_you_mean(name, known)}"
            top.warnings.append(top.location(key).warning(cause))
