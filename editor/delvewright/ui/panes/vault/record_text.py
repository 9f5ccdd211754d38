"""The whole record as text. It follows the grid, and the grid follows it."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from rich.text import Text
from textual import events, on
from textual.widgets import TextArea

from delvewright.core.errors import InputError
from delvewright.ui.keys import act_at_once
from delvewright.ui.panes.vault.looks import look_of
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import text_style
from delvewright.vault import editing
from delvewright.workspace.documents.editable_text import EditableText

if TYPE_CHECKING:
    from delvewright.ui.panes.vault.pane import VaultPane

_SYNTAX = (
    (
        re.compile(r"^\s*(?:[\w!-]+:|\S+ *=(?= )|\[.*\]|MAP|ENDMAP)"),
        text_style(colours.TORCH, bold=True),
    ),
    (re.compile(r"\b(?:w|weight):\d+"), text_style(colours.GOOD)),
    (re.compile(r"^\s*:.*|\{\{|\}\}"), text_style(colours.FACTIONS[1])),
    (re.compile(r"^\s*#.*"), text_style(colours.MUTED)),
)


class RecordText(TextArea):
    def __init__(self, pane: VaultPane) -> None:
        self._pane = pane
        self._lines: tuple[str, ...] = ()
        """Those of the record that the text stands for."""
        self._editable, self._applied = EditableText(()), ""
        self._stroke, self._stroke_row = object(), -1
        self.objection = ""
        """Why the text as it stands is not in the file."""
        super().__init__(soft_wrap=False, compact=True, id="record")
        self.cursor_blink = self.match_cursor_bracket = False

    def follow(self, another: bool = False) -> None:
        lines = self._pane.easel.vault.lines
        if not (another or self.objection or self.size.area or self._pane.has_class("-text")):
            return  # It catches up when it is shown.
        if lines != self._lines or another:
            self._lines, self._editable, self.objection = lines, EditableText(lines), ""
            cursor, scroll = (
                ((0, 0), (0, 0)) if another else (self.cursor_location, self.scroll_offset)
            )
            self._applied = self._editable.text
            with self.prevent(TextArea.Changed, TextArea.SelectionChanged):
                self.load_text(self._applied)
                self.move_cursor(cursor)
            self.scroll_to(*scroll, animate=False, immediate=True)
        self.notify_style_update()  # Forgets the lines drawn so far.
        self.refresh()

    def on_show(self) -> None:
        self.follow()

    @on(TextArea.Changed)
    def catch_up(self) -> None:
        """Typing on one line undoes as one."""
        if self.text == self._applied:
            return
        self._applied, easel = self.text, self._pane.easel
        if (row := self.cursor_location[0]) != self._stroke_row:
            self._stroke, self._stroke_row = object(), row
        try:
            vault = editing.with_lines(easel.vault, self._editable.lines_for(self.text) or [""])
        except InputError as error:
            self.objection = f"this text is not applied: {error.problems[0].message}"
            self._pane.sync()
            return
        self._lines, self.objection = vault.lines, ""
        self._pane.attempt(easel.commit, vault, self._stroke)

    @on(TextArea.SelectionChanged)
    def _lead_the_cursor(self) -> None:
        line, column = self.cursor_location
        easel = self._pane.easel
        rows = [row for row, span in enumerate(easel.vault.spans) if span.line == line]
        if rows and self.has_focus:
            self._pane.attempt(easel.move_to, (column - easel.vault.spans[rows[0]].start, rows[0]))

    def get_line(self, line_index: int) -> Text:
        text, vault = super().get_line(line_index), self._pane.easel.vault
        spans = [span for span in vault.spans if span.line == line_index and span.end]
        for _, start, end in spans:
            for column, glyph in enumerate(text.plain[start:end], start):
                if glyph in vault.legend:
                    text.stylize(look_of(glyph, vault.legend[glyph].kind)[1], column, column + 1)
        for pattern, style in () if spans else _SYNTAX:
            for found in pattern.finditer(text.plain):
                text.stylize(style, *found.span())
        insight = self._pane.insight
        if insight and any(
            each.line == line_index and not each.square for each in insight.findings
        ):
            text.stylize(text_style(colours.DANGER, underline=True))
        return text

    def action_undo(self) -> None:
        self.catch_up()
        if self.objection:
            self.follow(another=True)
            self._pane.sync()
        else:
            self._pane.action_undo()

    def action_redo(self) -> None:
        self._pane.action_redo()

    async def on_key(self, event: events.Key) -> None:
        if not event.is_printable and event.key != "enter":
            await act_at_once(self, event)
