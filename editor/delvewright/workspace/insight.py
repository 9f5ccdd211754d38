"""What the game will make of a vault: its findings, one roll, and what can be reached."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from delvewright.core.abandoning import checkpoint
from delvewright.core.geometry import Square
from delvewright.vault.dialects.common import Common
from delvewright.vault.dialects.crawl import Crawl
from delvewright.vault.dialects.crawl.legend import legend_of
from delvewright.vault.dialects.crawl.places import Range
from delvewright.vault.legend import Meaning
from delvewright.vault.lint import USUAL_ROLLS, check_vault, ignored_rules
from delvewright.vault.lint.findings import Finding
from delvewright.vault.lint.reach import reached_on_foot
from delvewright.vault.lint.survey import Survey
from delvewright.vault.lua.chunks import Helpers
from delvewright.vault.model import Book, Vault
from delvewright.vault.rolling import Rolled, roll_cells
from delvewright.vault.shaping import Context, levels_of
from delvewright.vault.subvaults import Stock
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
    context: Context
    findings: Sequence[Placed]
    rolled: Rolled
    reached: dict[Square, bool]
    """For each open square of the roll."""
    legend: dict[str, Meaning]
    """Where its Lua, in this roll, made a glyph mean something else than the text says."""
    levels: Sequence[Range]
    """Where a Crawl map may be placed."""


def look_into(
    book: Book,
    vault: Vault,
    seed: int,
    library: Sequence[Book],
    earlier: Insight | None,
    branch: str | None = None,
    depth: int | None = None,
) -> Insight:
    reader = vault.source.reader
    context = Context(Stock.of(library).helpers if vault.has_lua else Helpers(), branch, depth)
    if earlier and earlier.vault is vault and earlier.context == context:
        findings = earlier.findings
    else:
        findings = _findings(book, vault, context)
    checkpoint()
    rolled = roll_cells(vault, seed, library, branch, depth)
    _, variant, script_seed = rolled.outcome
    reached: dict[Square, bool] = {}
    if vault.width:
        survey = Survey(vault, variant, [script_seed])
        on_foot = reached_on_foot(survey)[:, :, 0]
        for row, column in np.argwhere(survey.made_of(*WALKABLE)[:, :, 0]).tolist():
            reached[column, row] = bool(on_foot[row, column])
    if not isinstance(reader, Crawl):
        return Insight(vault, seed, context, findings, rolled, reached, {}, ())
    defined = legend_of(variant.header, reader.defaults) if variant.header else {}
    legend = {glyph: each for glyph, each in defined.items() if vault.legend.get(glyph) != each}
    levels = levels_of(vault, context.helpers)
    return Insight(vault, seed, context, findings, rolled, reached, legend, levels)


def _findings(book: Book, vault: Vault, context: Context) -> list[Placed]:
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
