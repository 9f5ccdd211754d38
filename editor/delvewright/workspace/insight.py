"""What the game will make of a vault: its findings, one roll, and what can be reached."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from delvewright.core.geometry import Square
from delvewright.vault.dialects.common import Common
from delvewright.vault.lint import USUAL_ROLLS, check_vault, ignored_rules
from delvewright.vault.lint.findings import Finding
from delvewright.vault.lint.reach import reached_on_foot
from delvewright.vault.lint.survey import Survey
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling import Cell, roll_cells
from delvewright.vault.tiles import WALKABLE
from delvewright.workspace.pack_checks import check_packs


class Placed(NamedTuple):
    finding: Finding
    line: int
    """The vault's own, from 0."""
    square: Square | None


class Insight(NamedTuple):
    vault: Vault
    seed: int
    findings: Sequence[Placed]
    cells: Sequence[Sequence[Cell]]
    skipped: Sequence[str]
    reached: dict[Square, bool]
    """For each open square of the roll."""


def look_into(
    book: Book, vault: Vault, seed: int, library: Sequence[Vault], earlier: Insight | None
) -> Insight:
    findings = earlier.findings if earlier and earlier.vault is vault else _findings(book, vault)
    cells, skipped = roll_cells(vault, seed, library)
    reached: dict[Square, bool] = {}
    if vault.width:
        survey = Survey(vault, [seed])
        on_foot = reached_on_foot(survey)[:, :, 0]
        for row, column in np.argwhere(survey.made_of(*WALKABLE)[:, :, 0]).tolist():
            reached[column, row] = bool(on_foot[row, column])
    return Insight(vault, seed, findings, cells, skipped, reached)


def _findings(book: Book, vault: Vault) -> list[Placed]:
    found = check_vault(vault)
    if vault.dialect == Common.name:
        found += check_packs(vault, USUAL_ROLLS)
    off = ignored_rules(book.preamble)
    return [_placed(vault, each) for each in dict.fromkeys(found) if each.rule not in off]


def _placed(vault: Vault, finding: Finding) -> Placed:
    if finding.square:
        return Placed(finding, vault.spans[finding.square[1]].line, finding.square)
    line, column = finding.line - vault.first_line, finding.column - 1
    rows = [
        row for row, span in enumerate(vault.spans) if span.line == line and span.start <= column
    ]
    if not rows:
        return Placed(finding, line, None)
    return Placed(
        finding, line, (min(vault.width - 1, column - vault.spans[rows[-1]].start), rows[-1])
    )
