"""The vault and its comment as text. It follows the canvas, and the canvas follows it."""

from rich.text import Text
from textual import on
from textual.events import Key
from textual.widgets import TextArea
from textual.widgets.text_area import Edit, EditResult

from delvewright.ui.panes.vault.glyph_cells import glyph_cell
from delvewright.ui.panes.vault.vault_text import VaultText, colour_syntax
from delvewright.ui.theme.colours import DANGER, text_style
from delvewright.ui.widgets.textual_internals import act_at_once
from delvewright.vault import editing
from delvewright.workspace import events
from delvewright.workspace.documents.text import EditableText
from delvewright.workspace.documents.vault import VaultRef
from delvewright.workspace.workspace import Workspace


class TextPanel(VaultText):
    def __init__(self, workspace: Workspace) -> None:
        self._editor = workspace.editor
        self._ref: VaultRef | None = None
        self._lines: tuple[str, ...] = ()
        """The vault that the text stands for, and its lines."""
        self._above = 0
        """How many of those lines come before the vault's first."""
        self._editable = EditableText(())
        super().__init__(workspace, id="record")

    def on_mount(self) -> None:
        self._workspace.events.subscribe(events.VaultEditorChanged, lambda _: self.follow())
        self._workspace.events.subscribe(events.VaultAnalysed, lambda _: self.follow())

    def on_show(self) -> None:
        self.follow(even_if_hidden=True)

    def follow(self, even_if_hidden: bool = False) -> None:
        """Bring the text up to the vault. While the panel is hidden, that can wait."""
        if not (even_if_hidden or self.size.area or self.has_focus):
            return
        ref = self._editor.ref
        self._above = ref.excerpt.above
        self.line_number_start = ref.vault.first_line - self._above
        if ref != self._ref or ref.lines != self._lines:
            self._load()
        self.notify_style_update()  # Forgets the lines drawn so far.
        self.refresh()

    def _load(self) -> None:
        is_same_vault = self._editor.ref == self._ref
        cursor = self.cursor_location if is_same_vault else (0, 0)
        scroll = self.scroll_offset if is_same_vault else (0, 0)
        self._ref = self._editor.ref
        self._lines = self._ref.lines
        self._editable = EditableText(self._lines)
        self.read_only = bool(self._editor.vault.source.dialect.read_only_reason)
        with self.prevent(TextArea.Changed, TextArea.SelectionChanged):
            self.load_text(self._editable.text)
            self.move_cursor(cursor)
        self.scroll_to(*scroll, animate=False, immediate=True)

    def go_to(self, line: int, column: int) -> None:
        """Move to a line of the vault, counted from its first."""
        with self.prevent(TextArea.SelectionChanged):
            self.move_cursor((self._above + line, column))
        self.call_after_refresh(self._scroll_to_cursor)  # Until then, the pane may have no size.

    @property
    def line_in_file(self) -> int:
        return self.line_number_start + self.cursor_location[0]

    def _scroll_to_cursor(self) -> None:
        """Show the cursor, with as much of the text above it and to its left as fits."""
        self.scroll_to(0, 0, animate=False, immediate=True)
        self.scroll_cursor_visible()

    def edit(self, edit: Edit) -> EditResult:
        """Hand each edit to the document at once, so that no text is only in this widget."""
        result = super().edit(edit)
        self._workspace.edit_vault(self._apply_text)
        return result

    def _apply_text(self) -> None:
        """Give the text to the vault's document. Typing on one line undoes as one edit."""
        if (ref := self._ref) and ref.exists:
            lines = self._editable.lines_for(self.text)
            ref.document.retype(ref.id, lines, self._editor.cursor, (ref, self.cursor_location[0]))
            self._lines = ref.lines

    def _vault_line(self, line_index: int) -> int | None:
        """Return which of the vault's lines is shown there. The lines of a draft are not its."""
        return None if self._editor.ref.draft else line_index - self._above

    @on(TextArea.SelectionChanged)
    def _move_canvas_cursor(self) -> None:
        line_index, column = self.cursor_location
        line = self._vault_line(line_index)
        for row, span in enumerate(self._editor.vault.spans):
            if span.line == line and self.has_focus:
                self._workspace.edit_vault(self._editor.move_to, (column - span.start, row))
                return

    def get_line(self, line_index: int) -> Text:
        text = super().get_line(line_index)
        vault = self._editor.vault
        line = self._vault_line(line_index)
        spans = [span for span in vault.spans if span.line == line and span.end]
        legend = self._workspace.analyser.legend_of(vault)
        for _, start, end in spans:
            for column, glyph in enumerate(text.plain[start:end], start):
                if glyph in legend:
                    text.stylize(glyph_cell(glyph, legend[glyph].kind)[1], column, column + 1)
        if not spans:
            colour_syntax(text)
        analysis = self._workspace.analyser.result
        findings = analysis.findings if analysis else ()
        if any(placed.line == line and not placed.square for placed in findings):
            text.stylize(text_style(DANGER, underline=True))
        return text

    def action_undo(self) -> None:
        self._workspace.edit_vault(self._editor.undo)

    def action_redo(self) -> None:
        self._workspace.edit_vault(self._editor.redo)

    async def on_key(self, event: Key) -> None:
        if self.takes_key(event):
            return
        if not event.is_printable and event.key != "enter":
            await act_at_once(self, event)
        elif self.read_only:
            event.stop()
            self._workspace.edit_vault(editing.require_writable, self._editor.vault)
