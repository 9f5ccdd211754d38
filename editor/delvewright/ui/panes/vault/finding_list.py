"""The linter's findings under the map: going to one, and fixing it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from delvewright.core.errors import InputError
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import text_style
from delvewright.ui.widgets.rows import Piece, Rows
from delvewright.vault import editing

if TYPE_CHECKING:
    from delvewright.ui.panes.vault.pane import VaultPane
    from delvewright.workspace.vault_analysis import Placed


def _drawn(placed: Placed, width: int) -> Sequence[Piece]:
    finding = placed.finding
    sign, colour = ("✗", colours.DANGER) if finding.severity == "error" else ("!", colours.TORCH)
    fix = "F9 fixes: " if finding.repair else ""
    return (
        (f" {sign} {finding.rule} ", text_style(colour, bold=True)),
        (fix, text_style(colours.GOOD)),
        (finding.message.removeprefix(f"{finding.rule} "), text_style()),
    )


class FindingList(Rows["Placed"], can_focus=False):
    def __init__(self, pane: VaultPane) -> None:
        super().__init__(_drawn, "", id="findings")
        self._pane = pane

    def follow(self) -> None:
        insight = self._pane.insight
        found, empty = (insight.findings, " ✓ no findings") if insight else ((), "")
        if found or self.items or empty != self.empty:
            self.empty = empty
            self.show(found, self.cursor if found is self.items else None)

    def go_to_next(self) -> None:
        if self.items:
            self._go_to(0 if self.cursor is None else (self.cursor + 1) % len(self.items))

    def on_rows_picked(self, event: Rows.Picked) -> None:
        if event.index < len(self.items):
            self._go_to(event.index)

    def _go_to(self, index: int) -> None:
        pane, (finding, line, square) = self._pane, self.items[index]
        self.show(self.items, index)
        pane.note, pane.refusal = finding.message.replace("check --fix", "F9"), ""
        if square:
            pane.easel.move_to(square)
            pane.focus_canvas()
        if square and finding.seed:
            pane.seed, pane.roll.marked = finding.seed, square
            pane.show_panel("roll")
            pane.check()
        elif not square:
            pane.show_panel("text")
            pane.record.move_cursor((line, finding.column - 1))
            self.screen.set_focus(pane.record)
        pane.sync()

    def fix(self) -> None:
        easel, insight = self._pane.easel, self._pane.insight
        if not insight or insight.vault.lines != easel.vault.lines:
            raise InputError("the last edit is still being checked")
        repairs = [each.finding for each in insight.findings if each.finding.repair]
        if not repairs:
            raise InputError("no finding here has a mechanical fix")
        texts = {
            line - insight.vault.first_line: text for each in repairs for line, text in each.repair
        }
        easel.commit(editing.with_texts(easel.vault, texts))
        self._pane.note = f"fixed {repairs[0].rule}; look at the result, and ctrl+z if it is wrong"
