"""What the game will make of a vault: its findings, one roll, and what can be reached."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from delvewright.analysis.pack_checks import check_packs
from delvewright.core.cancellation import raise_if_cancelled
from delvewright.core.geometry import Square
from delvewright.vault.dialects.common.dialect import Common
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.vault.dialects.crawl.legend import legend_of
from delvewright.vault.dialects.crawl.lua.chunks import Helpers
from delvewright.vault.dialects.crawl.places import Range
from delvewright.vault.legend import Meaning
from delvewright.vault.lint.findings import Finding
from delvewright.vault.lint.linter import USUAL_ROLLS, check_vault, ignored_rules
from delvewright.vault.lint.reach import reached_on_foot
from delvewright.vault.lint.roll_planes import RollPlanes
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling.outcomes import RollContext, levels_of
from delvewright.vault.rolling.roller import Rolled, roll_cells
from delvewright.vault.rolling.subvaults import SubvaultIndex
from delvewright.vault.tiles import WALKABLE


class Placed(NamedTuple):
    finding: Finding
    line: int
    """The vault's own, from 0."""
    square: Square | None


class VaultAnalysis(NamedTuple):
    vault: Vault
    seed: int
    context: RollContext
    findings: Sequence[Placed]
    rolled: Rolled
    reached: dict[Square, bool]
    """For each open square of the roll."""
    legend: dict[str, Meaning]
    """Where its Lua, in this roll, made a glyph mean something else than the text says."""
    levels: Sequence[Range]
    """Where a Crawl map may be placed."""


def analyse(
    book: Book,
    vault: Vault,
    seed: int,
    library: Sequence[Book],
    earlier: VaultAnalysis | None,
    branch: str | None = None,
    depth: int | None = None,
) -> VaultAnalysis:
    reader = vault.source.reader
    context = RollContext(
        SubvaultIndex.of(library).helpers if vault.has_lua else Helpers(), branch, depth
    )
    if earlier and earlier.vault is vault and earlier.context == context:
        findings = earlier.findings
    else:
        findings = _findings(book, vault, context)
    raise_if_cancelled()
    rolled = roll_cells(vault, seed, library, branch, depth)
    _, variant, script_seed = rolled.outcome
    reached: dict[Square, bool] = {}
    if vault.width:
        survey = RollPlanes(vault, variant, [script_seed])
        on_foot = reached_on_foot(survey)[:, :, 0]
        for row, column in np.argwhere(survey.made_of(*WALKABLE)[:, :, 0]).tolist():
            reached[column, row] = bool(on_foot[row, column])
    if not isinstance(reader, Crawl):
        return VaultAnalysis(vault, seed, context, findings, rolled, reached, {}, ())
    defined = legend_of(variant.header, reader.defaults) if variant.header else {}
    legend = {glyph: each for glyph, each in defined.items() if vault.legend.get(glyph) != each}
    levels = levels_of(vault, context.helpers)
    return VaultAnalysis(vault, seed, context, findings, rolled, reached, legend, levels)


def _findings(book: Book, vault: Vault, context: RollContext) -> list[Placed]:
    found = check_vault(vault, USUAL_ROLLS, context)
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
