"""Fuzzes what is typed as a flag or into a prompt."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from delvewright.analysis.file_search import search_files
from delvewright.analysis.recipe import load_recipe
from delvewright.analysis.tuning.adjustments import make_adjustment, parse_adjustments
from delvewright.analysis.tuning.request import make_request
from delvewright.analysis.variations import format_varied, parse_seeds, parse_variation
from delvewright.analysis.vault_query import CHANGED, Query
from delvewright.analysis.wants import parse_wants
from delvewright.core.errors import InputError
from delvewright.vault.library import read_book
from delvewright.vault.rolling.context import RollContext
from tests import samples
from tests.fuzz.harness import (
    EXAMPLES,
    Target,
    never_refused,
)

_WANTS = [b"rooms=14..16 deadEnds=..3, openShare=40..60%", b"party.survives=0.5;Delvers.wins=45%.."]
_ADJUSTMENTS = [
    b"roomProb=10..90, maxAge, guardLeash=0.5..",
    b"Pit Hound.health=10..40; party.pace, pack1.count=..9",
    b"layout, Old Foreman.depths=1..4, Pit Hound.rarity",
]
_SEARCHES = [
    b'tag:transparent mons:"orc" size:<20x20 has:findings',
    b"depth:D:3 >5x5 item:gold is:u",
]


def flags(data):
    text = os.fsdecode(data)
    with suppress(InputError):
        seeds = parse_seeds(text)
        assert seeds
        assert len(set(seeds)) == len(seeds)
    name, values = parse_variation(text)
    with never_refused():
        assert parse_variation(f"{name}={','.join(map(format_varied, values))}") == (name, values)


@cache
def _small_project():
    return load_recipe(EXAMPLES / "quarry/dungeon.toml")[0].with_cache()


def wants(data):
    recipe = _small_project()
    read = parse_wants(os.fsdecode(data), recipe.factions)
    with never_refused():
        assert parse_wants(" ".join(map(str, read)), recipe.factions) == read
    make_request(recipe, 1, [], read)


def adjustments(data):
    """Check that the search could set the least, the greatest and the first of its values."""
    recipe = _small_project()
    for name, bounds in parse_adjustments(os.fsdecode(data))[:3]:
        adjustment = make_adjustment(name, bounds, recipe, recipe.constants)
        assert all(-1e-9 <= position <= 1 + 1e-9 for position in adjustment.positions or ())
        for index in (0, adjustment.start, -1):
            with never_refused():
                recipe.with_values({adjustment.name: adjustment.values[index]})


def searches(data):
    books = [read_book(text.encode(), Path(name)) for name, text in samples.ALL.items()]
    query = os.fsdecode(data)
    if CHANGED not in Query(query).states:  # That would run git.
        found = search_files(query, RollContext(tuple(books)), None, None, lambda share: None)
        assert len(found) <= sum(len(book.vaults) for book in books)


TARGETS = {
    "flags": Target(
        flags,
        [
            b"maxAge=[9,4], [5]",
            b"guardLeash=1.5,2 m",
            b"leashInFeud=on,off",
            b"Serpent.health=5,[8,9]",
        ],
    ),
    "wants": Target(wants, _WANTS),
    "adjustments": Target(adjustments, _ADJUSTMENTS),
    "search": Target(searches, _SEARCHES),
}
