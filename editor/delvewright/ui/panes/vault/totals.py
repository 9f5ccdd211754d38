"""Shows what the vault holds over many rolls, and follows its edits."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from delvewright.core.errors import format_error
from delvewright.core.text import printable
from delvewright.ui.theme.colours import DANGER, MUTED, TORCH
from delvewright.ui.widgets.labels import TextLabel
from delvewright.workspace import events
from delvewright.workspace.background import Worker
from delvewright.workspace.workspace import Workspace

if TYPE_CHECKING:
    from delvewright.analysis.vault_stats import VaultStats

_ROLLS = 100
_MOST_LEVELS = 6


class TotalsPanel(VerticalScroll):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(id="totals")
        self._workspace = workspace
        self._worker = Worker(self.call_later)
        self._counted: object = None
        """The vault and the context that the figures are of, or are being worked out for."""
        self._caption = TextLabel("totals-caption")
        self._levels = Static(id="totals-levels")
        self._contents = Static()

    def compose(self) -> ComposeResult:
        yield self._caption
        yield self._levels
        yield self._contents

    def on_mount(self) -> None:
        self._workspace.events.subscribe(events.VaultAnalysed, lambda _: self._follow())
        self._workspace.events.subscribe(events.VaultEditorChanged, lambda _: self._follow())

    def on_show(self) -> None:
        self._follow(even_if_hidden=True)

    def on_unmount(self) -> None:
        self._worker.cancel()

    def _follow(self, even_if_hidden: bool = False) -> None:
        """Count again once the check of an edit is done. While hidden, that can wait."""
        if not (even_if_hidden or self.size.area):
            return
        analysis = self._workspace.analyser.result
        is_current = analysis and analysis.vault.lines == self._workspace.editor.vault.lines
        wanted = (analysis.vault, analysis.context) if analysis and is_current else None
        if wanted and wanted == self._counted:
            return
        self._counted = wanted
        self._worker.cancel()
        self._caption.set_text(("counting…", MUTED), layout=True)
        self._levels.display = self._contents.display = analysis is not None
        if wanted:

            def count() -> "VaultStats":
                from delvewright.analysis.vault_stats import vault_stats

                return vault_stats(*wanted, _ROLLS, most_levels=_MOST_LEVELS)

            self._worker.submit(count, self._show, self._fail)

    def _show(self, stats: "VaultStats") -> None:
        from delvewright.analysis.vault_stats import content_rows, level_rows

        inexact = f"\nnot exact: {stats.skipped[0]}" if stats.skipped else ""
        means = f"Means of {stats.rolls} rolls on up to {_MOST_LEVELS} levels"
        summary = f"{means}, then {stats.title} in full."
        self._caption.set_text((summary, MUTED), (inexact, TORCH), layout=True)
        by_level = level_rows(stats, has_ranges=False)
        self._levels.update(_table(by_level, {0}, gap=1))
        contents = content_rows(stats)
        headings = {number for number, row in enumerate(contents) if not row[0].startswith(" ")}
        self._contents.update(_table(contents, headings, gap=2))

    def _fail(self, error: Exception) -> None:
        self._levels.display = self._contents.display = False
        self._caption.set_text((f"✗ not counted: {format_error(error)}", DANGER), layout=True)


def _table(rows: Sequence[Sequence[str]], headings: set[int], gap: int) -> Table:
    table = Table.grid(padding=(0, gap))
    for number in range(len(rows[0]) if rows else 0):
        table.add_column(justify="right" if number else "left", no_wrap=bool(number))
    for number, row in enumerate(rows):
        table.add_row(
            *(Text(printable(cell)) for cell in row), style=TORCH if number in headings else ""
        )
    return table
