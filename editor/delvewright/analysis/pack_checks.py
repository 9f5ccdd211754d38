"""Findings about packs and routes, in a sheet or in a common vault: set them out, and see."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from delvewright.analysis.recipe import Recipe, load_recipe
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.constants.table import DEFAULTS
from delvewright.core.errors import InputError, Problem, only_errors
from delvewright.dungeon.bestiary import built_in_bestiary
from delvewright.dungeon.sheet.model import FloorPlan, Sheet
from delvewright.dungeon.sheet.pack_tables import PackReader
from delvewright.dungeon.stamping.glyphs import glyph_of
from delvewright.vault.dialects.common.dialect import vault_table
from delvewright.vault.lint.findings import Finding
from delvewright.vault.lint.roll_planes import is_random
from delvewright.vault.model import Vault

_MOST_ROLLS = 40
"""Each is a whole floor set out, where a rule of the map takes hundreds at once."""


def check_sheet(path: Path) -> list[Finding]:
    try:
        recipe, problems = load_recipe(path)
    except InputError as error:
        return [Finding.of(problem, None, path) for problem in error.problems]
    return [Finding.of(problem, None, path) for problem in (*problems, *_set_out(recipe))]


def check_packs(vault: Vault, rolls: int) -> list[Finding]:
    """Of a common vault."""

    def placed(problem: Problem) -> Finding:
        line = vault.line_in_file((problem.line or 1) - 1)
        return Finding.of(replace(problem, path=vault.source.path, line=line), vault.name)

    if not vault.width or only_errors(vault.problems):
        return []
    try:
        packs = PackReader(built_in_bestiary()).packs(table := vault_table(vault.text))
    except InputError as error:
        return [placed(replace(problem, rule="pack")) for problem in error.problems]
    seeds = range(1, 1 + (min(rolls, _MOST_ROLLS) if is_random(vault) else 1))
    shown_by: dict[Problem, list[int]] = {}
    for seed in seeds if packs else ():
        raise_if_cancelled()
        tiles = vault.roll(seed).tiles
        rows = tuple("".join(glyph_of(tile.terrain) for tile in row) for row in tiles)
        sheet = Sheet(floors=(FloorPlan(rows, packs=packs),))
        for problem in _set_out(Recipe(sheet, DEFAULTS), is_whole_floor=False):
            shown_by.setdefault(problem, []).append(seed)
    findings = list(map(placed, table.warnings))
    for problem, shown in shown_by.items():
        rate = len(shown) / len(seeds)
        odds = f" (in {rate:.0%} of rolls, for example seed {shown[0]})" if rate < 1 else ""
        findings.append(
            replace(placed(problem), message=problem.message + odds, rate=rate, seed=shown[0])
        )
    return findings


def _set_out(recipe: Recipe, is_whole_floor: bool = True) -> Iterator[Problem]:
    try:
        world = recipe.stage()
    except InputError as error:
        yield from (replace(problem, rule="pack") for problem in error.problems)
        return
    told = set()
    for level, plan in zip(world.levels, recipe.sheet.floors, strict=True):
        written = {pack.id: each for pack, each in zip(level.floor.packs, plan.packs, strict=False)}
        for warning, pack in level.pack_of_warning.items():
            told.add(warning)
            # A vault alone has no other room to patrol to, and may be no room to sleep in.
            if is_whole_floor or pack.route:
                line = (written[pack.id].place if pack.id in written else plan.place).line
                yield Problem(warning, None, line, None, "route", "warning")
    for warning in (warning for warning in world.warnings if warning not in told):
        place = re.match(rf"(?:{re.escape(str(recipe.sheet.path))}:)?(\d+): ", warning)
        line, text = (int(place[1]), warning[place.end() :]) if place else (None, warning)
        yield Problem(text, None, line, None, "floor", "warning")
