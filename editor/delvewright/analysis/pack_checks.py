"""Checks the packs and routes of a sheet or of a vault, by setting them out on a floor."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from delvewright.analysis.projects import project_sheet_of
from delvewright.analysis.recipe import Recipe, load_recipe
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.constants.table import DEFAULTS
from delvewright.core.errors import InputError, Problem, only_errors
from delvewright.dungeon.bestiary import Bestiary, built_in_bestiary
from delvewright.dungeon.sheet.model import FloorPlan, Sheet
from delvewright.dungeon.sheet.pack_tables import PackReader
from delvewright.dungeon.stamping.glyphs import glyph_of
from delvewright.vault.lint.findings import Finding
from delvewright.vault.model import Book, Vault

_MOST_ROLLS = 40
"""Each is a whole floor set out, where a rule of the map takes hundreds at once."""


def check_sheet(
    path: Path, rolls: int, run_lua: bool, encoding: str | None
) -> tuple[list[Finding], list[Problem]]:
    """Check a sheet's floors and its vaults' packs. Return the findings, and what is unchecked."""
    try:
        recipe, problems = load_recipe(path, run_lua=run_lua, encoding=encoding)
    except InputError as error:
        return [Finding.of(problem, None, path) for problem in error.problems], []
    cause = "is never run by a check, so the walls of its floors are not checked"
    unchecked = [Problem(f"the generator {each} {cause}", path) for each in recipe.generators]
    recipe = recipe.with_generators(lambda _: None)
    findings = [Finding.of(problem, None, path) for problem in (*problems, *_set_out(recipe))]
    for vault in dict.fromkeys(recipe.pool.all_vaults):
        findings += check_packs(vault, rolls, recipe.sheet.bestiary)
    return findings, unchecked


def check_book_packs(
    book: Book,
    vaults: Sequence[Vault],
    rolls: int,
    sheets: Iterable[Path] = (),
    encoding: str | None = None,
) -> list[Finding]:
    """Check the packs of some of a book's vaults against the bestiary of the book's project."""
    if not book.source.dialect.has_packs:
        return []
    try:
        sheet = project_sheet_of(book.path, sheets, encoding) if book.path else None
    except InputError as error:
        cause = f"its packs are not checked until its sheet can be read: {error.problems[0]}"
        line = vaults[0].first_line if vaults else 1
        return [Finding.of(Problem(cause, book.path, line, None, "pack", "warning"), None)]
    bestiary = sheet.bestiary if sheet else built_in_bestiary()
    return [finding for vault in vaults for finding in check_packs(vault, rolls, bestiary)]


def check_packs(vault: Vault, rolls: int, bestiary: Bestiary) -> list[Finding]:
    """Check the packs that are written in a vault, if its dialect has any, over several rolls."""

    def as_finding(problem: Problem) -> Finding:
        line = vault.line_in_file((problem.line or 1) - 1)
        return Finding.of(replace(problem, path=vault.source.path, line=line), vault.name)

    if not vault.source.dialect.has_packs or not vault.width or only_errors(vault.problems):
        return []
    try:
        table = vault.source.dialect.pack_table(vault.text)
        packs = PackReader(bestiary).packs(table)
    except InputError as error:
        return [as_finding(replace(problem, rule="pack")) for problem in error.problems]
    findings = [as_finding(warning) for warning in table.warnings]
    if not packs:
        return findings
    rolls = min(rolls, _MOST_ROLLS) if vault.script.is_random(vault.rows) else 1
    seeds_of_problem: dict[Problem, list[int]] = {}
    for seed in range(1, rolls + 1):
        raise_if_cancelled()
        tiles = vault.roll(seed).tiles
        rows = tuple("".join(glyph_of(tile.terrain) for tile in row) for row in tiles)
        sheet = Sheet(bestiary=bestiary, floors=(FloorPlan(rows, packs=packs),))
        for problem in _set_out(Recipe(sheet, DEFAULTS), is_whole_floor=False):
            seeds_of_problem.setdefault(problem, []).append(seed)
    for problem, seeds in seeds_of_problem.items():
        rate = len(seeds) / rolls
        odds = f" (in {rate:.0%} of rolls, for example seed {seeds[0]})" if rate < 1 else ""
        finding = as_finding(problem)
        findings.append(replace(finding, message=problem.message + odds, rate=rate, seed=seeds[0]))
    return findings


def _set_out(recipe: Recipe, is_whole_floor: bool = True) -> Iterator[Problem]:
    """Create a recipe's world, and yield whatever is wrong with it."""
    try:
        world = recipe.create_world()
    except InputError as error:
        yield from (replace(problem, rule="pack") for problem in error.problems)
        return
    for level, plan in zip(world.levels, recipe.sheet.floors, strict=True):
        pairs = zip(level.floor.packs, plan.packs, strict=False)  # The written packs come first.
        places = {pack.id: written.place for pack, written in pairs}
        for warning in level.pack_warnings:
            # A vault alone has no other room to patrol to, and may be no room to sleep in.
            if is_whole_floor or warning.pack.route:
                line = places.get(warning.pack.id, plan.place).line
                yield Problem(warning.text, line=line, rule="route", severity="warning")
    yield from dict.fromkeys(problem for level in world.levels for problem in level.floor.problems)
