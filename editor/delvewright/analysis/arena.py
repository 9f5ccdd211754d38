"""Sets two packs against each other in a plain hall."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from delvewright.analysis.input_files import FileKind, kind_of, refuse_other_kind
from delvewright.analysis.projects import is_project
from delvewright.analysis.recipe import Recipe, load_recipe
from delvewright.core import terrain
from delvewright.core.errors import InputError, did_you_mean
from delvewright.core.toml.reader import Location
from delvewright.dungeon.bestiary import Bestiary, built_in_bestiary, load_bestiary
from delvewright.dungeon.floor import Pack
from delvewright.dungeon.keys import MOST_MEMBERS
from delvewright.dungeon.members import format_members, parse_members
from delvewright.dungeon.sheet.model import FloorPlan, PackPlan, Sheet

_APART = 5
"""Squares between the front ranks, so that archers get their first shots."""
_WHOLE_HALL = ("feudSight=1000", "feudKeep=1000")
"""Everyone sees and keeps its foe, so that nobody stands idle at the back."""


def arena_recipe(
    sides: Sequence[str],
    source: Path | None,
    constants: Path | None = None,
    settings: Sequence[str] | None = None,
    encoding: str | None = None,
) -> Recipe:
    """Return a hall with two packs. Their `source` is a bestiary, a sheet or a project."""
    bestiary, warnings = _bestiary_of(source, encoding)
    rosters = [_members(side, bestiary, source) for side in sides]
    factions = _faction_names(rosters, bestiary)
    squares = max(sum(bestiary[name].size ** 2 for name in roster) for roster in rosters)
    reach = math.ceil(math.sqrt(squares))  # No member stands farther from its pack's square.
    width = 3 * reach + _APART + 2
    inside = terrain.WALL + terrain.FLOOR * width + terrain.WALL
    wall = terrain.WALL * len(inside)
    rows = (wall, *[inside] * (2 * reach + 1), wall)
    west = Pack(rosters[0], (reach + 1, reach + 1), 0, faction=factions[0])
    # A big leader's square is the top left of its block, so its mirror image lies one to the west.
    column = width - reach - (bestiary[rosters[1][0]].size - 1)
    east = Pack(rosters[1], (column, reach + 1), 180, faction=factions[1])
    plan = FloorPlan(rows, packs=tuple(PackPlan(pack, Location()) for pack in (west, east)))
    sheet = Sheet(name="The arena", bestiary=bestiary, floors=(plan,))
    recipe, _ = load_recipe(
        sheet, None, constants, [*_WHOLE_HALL, *(settings or ())], encoding=encoding
    )
    return replace(recipe, warnings=(*warnings, *recipe.warnings))


def _bestiary_of(source: Path | None, encoding: str | None) -> tuple[Bestiary, Sequence[str]]:
    if source is None:
        return built_in_bestiary(), ()
    if is_project(source) or kind_of(source, encoding) is FileKind.SHEET:
        recipe, _ = load_recipe(source, encoding=encoding)
        return recipe.sheet.bestiary, recipe.warnings
    refuse_other_kind(source, FileKind.BESTIARY, encoding)
    bestiary, problems = load_bestiary(source, encoding)
    return bestiary, list(map(str, problems))


def _members(side: str, bestiary: Bestiary, source: Path | None) -> tuple[str, ...]:
    names = parse_members(side)
    if not 1 <= len(names) <= MOST_MEMBERS:
        raise InputError(f"a pack has 1 to {MOST_MEMBERS:,} members", repr(side))
    members = []
    for name in names:
        known = next((each for each in (name, name.removesuffix("s")) if each in bestiary), None)
        if known is None:
            guess = did_you_mean(name, (kind.name for kind in bestiary))
            advice = "" if source or guess else "; name your own monsters' file with --bestiary"
            raise InputError(f"no monster is called {name!r}{guess}{advice}", source)
        members.append(bestiary[known].name)
    return tuple(members)


def _faction_names(rosters: Sequence[Sequence[str]], bestiary: Bestiary) -> list[str]:
    """Name each side by its faction, or by its members if that does not tell the two apart."""
    own = [{bestiary[name].faction for name in roster} - {None} for roster in rosters]
    if all(len(factions) == 1 for factions in own) and own[0] != own[1]:
        return [str(*factions) for factions in own]
    labels = [format_members(roster) for roster in rosters]
    return labels if labels[0] != labels[1] else ["West", "East"]
