"""Lists a vault's findings and what was not checked, or says why there is nothing to list."""

import re
from collections import Counter
from collections.abc import Sequence
from textwrap import wrap
from typing import TYPE_CHECKING, NamedTuple

from textual import on
from textual.events import Resize

from delvewright.core.errors import format_error
from delvewright.core.text import pluralise
from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import StyledText
from delvewright.ui.widgets.virtual_list import TextRun, VirtualList
from delvewright.workspace.analyser import VaultAnalyser
from delvewright.workspace.documents.vault import VaultRef

if TYPE_CHECKING:
    from delvewright.analysis.vault_analysis import PlacedFinding, VaultAnalysis
    from delvewright.vault.lint.findings import Finding, Unchecked

_LEAST_ROWS = 2
_SHARE_OF_SCREEN = 6
"""The list takes at most one in so many of the screen's rows."""
_NARROWEST = 40
_INDENT = "   "
_SIGNS = {"error": ("✗", colours.DANGER), "warning": ("!", colours.TORCH)}


class _Line(NamedTuple):
    """One line of the list. An entry whose text is long has several."""

    entry: int
    runs: Sequence[TextRun]


class FindingList(VirtualList[_Line]):
    def __init__(self) -> None:
        super().__init__(lambda line, _: line.runs, "", id="findings")
        self.can_focus = False
        self.entries: list[PlacedFinding | str] = []
        """Each finding, and then a plain text for each thing that was left unchecked."""
        self.chosen: int | None = None
        """The index of the entry that the user has gone to."""
        self._shown: VaultAnalysis | None = None

    def follow(self, ref: VaultRef, analyser: VaultAnalyser) -> None:
        analysis = None if ref.draft else analyser.result
        empty = f" {_without_findings(ref, analyser)}"
        is_same = analysis and self._shown and analysis.findings is self._shown.findings
        if empty == self.empty and (is_same or analysis is self._shown):
            return
        self._shown = analysis
        self.empty = empty
        self.entries = [*analysis.findings] if analysis else []
        if analysis and not ref.vault.source.dialect.unchecked_reason:
            self.entries += map(_in_the_apps_words, analysis.unchecked)
        self.choose(None)

    def choose(self, index: int | None) -> None:
        self.chosen = index
        self._wrap_entries()

    def shows_whole(self, index: int) -> bool:
        """Tell whether the list has room for all the lines of an entry."""
        return sum(line.entry == index for line in self.items) <= self.size.height

    @on(Resize)
    def _wrap_entries(self) -> None:
        width = (self.size.width or self.app.size.width) - 1  # A scrollbar may come.
        lines = [
            _Line(index, runs)
            for index, entry in enumerate(self.entries)
            for runs in _lines_of(entry, width)
        ]
        if chosen := [row for row, line in enumerate(lines) if line.entry == self.chosen]:
            self.show(lines, chosen[-1])  # This scrolls its end into view.
        self.show(lines, min(chosen, default=None))
        if self._shown:  # While the next analysis is awaited, the panes keep their sizes.
            most = self.app.size.height // _SHARE_OF_SCREEN
            height = max(_LEAST_ROWS, min(len(lines), most))
            if height != self.size.height:  # Setting it has the screen laid out again.
                self.styles.height = height


def _in_the_apps_words(unchecked: "Unchecked") -> str:
    reason = re.sub(
        r"( to take [^;]*)?; give --game", "; name yours with ctrl+n g", unchecked.reason
    )
    reason = reason.replace("check --in-game asks the game", "if F10 plays it, the game loads it")
    return f"not checked: {reason} ({', '.join(unchecked.rules)})"


def describe_counts(findings: Sequence["PlacedFinding"]) -> StyledText:
    """Count the errors and the warnings, since the list shows only the first few."""
    counts = Counter[str](placed.finding.severity for placed in findings)
    return [
        (f" {pluralise(counts[severity], severity)} ", colour)
        for severity, (_, colour) in _SIGNS.items()
        if counts[severity]
    ]


def message_of(finding: "Finding") -> str:
    return finding.message.replace("check --fix", "F9")


def _lines_of(entry: "PlacedFinding | str", width: int) -> list[Sequence[TextRun]]:
    """Wrap an entry's text, after a sign and the name of its rule."""
    if isinstance(entry, str):
        lead = [(" ? ", colours.MUTED_TEXT)]
        text = entry
        style = colours.MUTED_TEXT
    else:
        finding = entry.finding
        sign, colour = _SIGNS[finding.severity]
        lead = [(f" {sign} {finding.rule} ", colours.text_style(colour, bold=True))]
        if finding.repair and entry.line >= 0:
            lead.append(("F9 fixes: ", colours.text_style(colours.GOOD)))
        text = message_of(finding).removeprefix(f"{finding.rule} ")
        style = colours.text_style()
    room_for_lead = " " * sum(len(words) for words, _ in lead)
    first, *rest = wrap(
        text, max(_NARROWEST, width), initial_indent=room_for_lead, subsequent_indent=_INDENT
    )
    return [[*lead, (first.lstrip(), style)], *([(line, style)] for line in rest)]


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
