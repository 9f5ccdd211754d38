"""Lists a vault's findings and what was not checked, or says why there is nothing to list."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from delvewright.core.errors import format_error
from delvewright.core.text import pluralise
from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import StyledText
from delvewright.ui.widgets.virtual_list import TextRun, VirtualList
from delvewright.vault.lint.findings import Unchecked
from delvewright.workspace.analyser import VaultAnalyser
from delvewright.workspace.documents.vault import VaultRef

if TYPE_CHECKING:
    from delvewright.analysis.vault_analysis import PlacedFinding, VaultAnalysis

_LEAST_ROWS = 2
_SHARE_OF_SCREEN = 6
"""The list takes at most one in so many of the screen's rows."""


class FindingList(VirtualList["PlacedFinding | str"]):
    """Has a row for each finding, and then one of plain text for each thing left unchecked."""

    def __init__(self) -> None:
        super().__init__(_draw_row, "", id="findings")
        self.can_focus = False
        self._shown: VaultAnalysis | None = None

    def follow(self, ref: VaultRef, analyser: VaultAnalyser) -> None:
        analysis = None if ref.draft else analyser.result
        empty = f" {_without_findings(ref, analyser)}"
        is_same = analysis and self._shown and analysis.findings is self._shown.findings
        if empty == self.empty and (is_same or analysis is self._shown):
            return
        self._shown = analysis
        self.empty = empty
        rows: list[PlacedFinding | str] = [*analysis.findings] if analysis else []
        if analysis and not ref.vault.source.dialect.unchecked_reason:
            rows += map(_in_the_apps_words, analysis.unchecked)
        self.show(rows)
        if analysis:  # While the next is awaited, the panes keep their sizes.
            most = self.app.size.height // _SHARE_OF_SCREEN
            self.styles.height = max(_LEAST_ROWS, min(len(rows), most))


def _in_the_apps_words(unchecked: Unchecked) -> str:
    reason = re.sub(
        r"( to take [^;]*)?; give --game", "; name yours with ctrl+n g", unchecked.reason
    )
    reason = reason.replace("check --in-game asks the game", "if F10 plays it, the game loads it")
    return f"not checked: {reason} ({', '.join(unchecked.rules)})"


def describe_counts(findings: Sequence["PlacedFinding"]) -> StyledText:
    """Count the errors and the warnings, since the list shows only the first few."""
    counts = Counter[str](placed.finding.severity for placed in findings)
    kinds = (("error", colours.DANGER), ("warning", colours.TORCH))
    return [
        (f" {pluralise(counts[kind], kind)} ", colour) for kind, colour in kinds if counts[kind]
    ]


def _draw_row(row: "PlacedFinding | str", width: int) -> Sequence[TextRun]:
    if isinstance(row, str):
        return [(f" ? {row}", colours.MUTED_TEXT)]
    finding = row.finding
    sign, colour = ("✗", colours.DANGER) if finding.severity == "error" else ("!", colours.TORCH)
    return (
        (f" {sign} {finding.rule} ", colours.text_style(colour, bold=True)),
        (
            "F9 fixes: " if finding.repair and row.line >= 0 else "",
            colours.text_style(colours.GOOD),
        ),
        finding.message.removeprefix(f"{finding.rule} "),
    )


def _without_findings(ref: VaultRef, analyser: VaultAnalyser) -> str:
    """Say why the list is empty. What a check left out is a row, so only a whole one is ticked."""
    if ref.draft:
        return "? not checked: the map is from before the text that is not applied"
    if analyser.error:
        return f"✗ the check failed: {format_error(analyser.error)}"
    if reason := ref.vault.source.dialect.unchecked_reason:
        return f"? {reason}"
    if not analyser.result or analyser.result.vault.lines != ref.vault.lines:
        return "checking…"
    game = analyser.result.game_title
    return f"✓ no findings, for {game}" if game else "✓ no findings"
