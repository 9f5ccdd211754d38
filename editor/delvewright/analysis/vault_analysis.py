"""Works out what the game will make of a vault: its findings, one roll, and what can be reached."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from delvewright.analysis.pack_checks import check_book_packs, check_packs
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.geometry import Square
from delvewright.dungeon.bestiary import Bestiary
from delvewright.vault.games.game import UnreadableGameFile
from delvewright.vault.lint.findings import Finding, Unchecked, Verdict
from delvewright.vault.lint.linter import (
    DEFAULT_ROLLS,
    check_vault,
    check_whole_file,
    ignored_rules,
)
from delvewright.vault.lint.roll_planes import RollPlanes
from delvewright.vault.lint.rules.reach import reached_on_foot
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.rolling.roll import LevelChoice
from delvewright.vault.rolling.roller import Rolled, roll_cells
from delvewright.vault.tiles import WALKABLE, Meaning


class PlacedFinding(NamedTuple):
    finding: Finding
    line: int
    """The vault's own, from 0. It is below 0 for a finding in the lines before the vaults."""
    square: Square | None


class VaultAnalysis(NamedTuple):
    vault: Vault
    seed: int
    context: RollContext
    findings: Sequence[PlacedFinding]
    rolled: Rolled
    reached: dict[Square, bool]
    """Whether a walker reaches each open square of the roll."""
    legend: dict[str, Meaning]
    """The glyphs that its Lua, in this roll, made mean something else than the text says."""
    levels: Sequence[LevelChoice]
    """Every level that it can be rolled on, if its game has branches."""
    bestiary: Bestiary | None = None
    unchecked: Sequence[Unchecked] = ()
    game_title: str | None = None
    """The user's game that it was checked against, if one was found."""


def analyse(
    book: Book,
    vault: Vault,
    seed: int,
    context: RollContext,
    earlier: VaultAnalysis | None = None,
    bestiary: Bestiary | None = None,
) -> VaultAnalysis:
    """Check and roll a vault. The `earlier` findings are reused if only the seed has changed.

    With no `bestiary`, its packs are checked against that of the project that holds its file.
    """
    is_same_vault = earlier and earlier.vault is vault
    if earlier and is_same_vault and (earlier.context, earlier.bestiary) == (context, bestiary):
        findings, unchecked = earlier.findings, earlier.unchecked
    else:
        verdict = _verdict(book, vault, context, bestiary)
        findings = [_placed(vault, finding) for finding in verdict]
        unchecked = verdict.unchecked
    raise_if_cancelled()
    try:
        rolling = _roll(vault, seed, context)
    except UnreadableGameFile as failure:
        context = replace(context, uses_game=False)
        rolling = _roll(vault, seed, context)
        skipped = f"rolled without your game: {failure.problems[0]}", *rolling.rolled.skipped
        rolling = rolling._replace(rolled=rolling.rolled._replace(skipped=skipped))
    users_game = context.game_of(vault.source)
    title = users_game.title if users_game else None
    return VaultAnalysis(vault, seed, context, findings, *rolling, bestiary, unchecked, title)


class _Rolling(NamedTuple):
    rolled: Rolled
    reached: dict[Square, bool]
    legend: dict[str, Meaning]
    levels: Sequence[LevelChoice]


def _roll(vault: Vault, seed: int, context: RollContext) -> _Rolling:
    rolled = roll_cells(vault, seed, context)
    _, variant, script_seed = rolled.outcome
    reached: dict[Square, bool] = {}
    if vault.width:
        rolls = RollPlanes(vault, variant, [script_seed], context)
        on_foot = reached_on_foot(rolls)[:, :, 0]
        for row, column in np.argwhere(rolls.made_of(*WALKABLE)[:, :, 0]).tolist():
            reached[column, row] = bool(on_foot[row, column])
    game = context.roller_for(vault)
    return _Rolling(rolled, reached, game.changed_legend(vault, variant), game.level_choices(vault))


def _verdict(book: Book, vault: Vault, context: RollContext, bestiary: Bestiary | None) -> Verdict:
    """Check a vault, and whatever of its file is no other vault's."""
    results = check_vault(vault, DEFAULT_ROLLS, context).results
    last_line = vault.line_in_file(len(vault.lines) - 1)
    for result in check_whole_file(book, context).results:
        is_own = isinstance(result, Finding) and vault.line <= result.line <= last_line
        if is_own or result.vault is None:
            results.append(result)
    if bestiary is None:
        results += check_book_packs(book, [vault], DEFAULT_ROLLS)
    else:
        results += check_packs(vault, DEFAULT_ROLLS, bestiary)
    return Verdict(results).without(ignored_rules(book.preamble))


def _placed(vault: Vault, finding: Finding) -> PlacedFinding:
    if finding.square:
        return PlacedFinding(finding, vault.spans[finding.square[1]].line, finding.square)
    line = finding.line - vault.first_line
    square = None
    for row, span in enumerate(vault.spans):
        if span.line == line and span.start < finding.column:
            square = min(vault.width - 1, finding.column - 1 - span.start), row
    return PlacedFinding(finding, line, square)
