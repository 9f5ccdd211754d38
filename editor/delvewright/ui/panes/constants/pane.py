"""The constants editor, help for the line under the cursor, and what the last edit did."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.widgets import TextArea

from delvewright.core.constants.editing import value_span, with_value
from delvewright.core.constants.file import constant_on
from delvewright.core.constants.table import CONSTANT_TABLE, Constant, Value, format_value
from delvewright.core.errors import only_errors
from delvewright.ui.commands import bindings
from delvewright.ui.panes.constants import line_help
from delvewright.ui.panes.constants.editor import ConstantsEditor
from delvewright.ui.panes.pane import Pane
from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import Chip, TextLabel
from delvewright.ui.widgets.pickers import Picker
from delvewright.workspace import events
from delvewright.workspace.workspace import Workspace

_UNTOUCHED = ("The floor follows each edit", colours.MUTED)


class ConstantsPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = bindings("constants")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "constants")
        self._document = workspace.files.constants_document
        self._shared_text = ""
        """The last text that the editor and the document agreed on."""
        self.main = self.editor = ConstantsEditor()
        self._help = TextLabel("line-help")
        self._status = TextLabel("constants-status")
        self._outcome = _UNTOUCHED

    @property
    def constant(self) -> Constant | None:
        """Return the constant on the cursor's line."""
        return constant_on(self.editor.document[self.editor.cursor_location[0]])

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar"):
            yield Chip("-", "nudge(-1)", "Lower this constant: ctrl+down", id="less")
            yield Chip("+", "nudge(1)", "Raise this constant: ctrl+up", id="more")
            yield Chip("Reset", "reset", "To its default: ctrl+g", id="reset")
            yield Chip("Undo", "undo", "ctrl+z", id="undo")
            yield Chip("Add", "add", "A constant that is left out: ctrl+n", id="add")
            yield Chip(
                "Files", "app.switch_constants", "Another constants file: ctrl+l", id="files"
            )
        yield self.editor
        yield self._help
        yield self._status

    def on_mount(self) -> None:
        subscribe = self.workspace.events.subscribe
        subscribe(events.FilesOpened, lambda _: self._follow_document())
        subscribe(events.DocumentsChanged, lambda _: self._follow_document())
        subscribe(events.BuildStarted, self._show_building)
        subscribe(events.BuildFinished, self._show_summary)
        subscribe(events.BuildFailed, self._show_failure)
        self._load()

    def _load(self) -> None:
        self._document = self.workspace.files.constants_document
        self._outcome = _UNTOUCHED
        self._shared_text = self._document.text
        self.editor.load_text(self._document.text)
        row = next((row for row, line in enumerate(self.editor.lines) if constant_on(line)), 0)
        self.editor.move_cursor((row, 0))
        self._show_state()

    def _follow_document(self) -> None:
        """Bring the editor up to the document, if something else has changed that."""
        if self._document is not self.workspace.files.constants_document:
            self._load()
        elif self._document.text != self._shared_text:
            self._shared_text = self._document.text
            self.editor.replace_text(self._document.text)
        self._show_state()

    @on(TextArea.Changed)
    def flush(self) -> None:
        """Bring the document up to the editor."""
        if self.editor.text != self._shared_text:
            self._shared_text = self.editor.text
            typed_row = self.editor.cursor_location[0] if self.editor.is_typing else None
            self.workspace.edit_constants(self.editor.text, typed_row)
            self._show_edit()

    def _show_edit(self) -> None:
        if self.workspace.is_building:
            self._show_state()
        elif only_errors(self._document.problems):
            self._show_outcome("keeps its last good value", colours.MUTED)
        else:
            self._show_outcome("Nothing changed: same values", colours.MUTED)

    def set_values(self, values: Mapping[str, Value]) -> None:
        self.flush()
        self._document.set_values(values)
        self._follow_document()

    def go_to(self, name: str) -> None:
        """Put the cursor on a constant's value. Add the constant if the file leaves it out."""
        if CONSTANT_TABLE[name] not in map(constant_on, self.editor.lines):
            self.set_values({name: getattr(self._document.constants, name)})
        lines = self.editor.lines
        row = max(
            row for row, line in enumerate(lines) if constant_on(line) is CONSTANT_TABLE[name]
        )
        self.editor.move_cursor((row, value_span(lines[row]).stop), center=True)

    def _show_building(self, event: events.BuildStarted) -> None:
        doing = "Playing again…" if event.is_replay else "Building the floor…"
        self._show_outcome(doing, colours.MUTED)

    def _show_summary(self, _: events.BuildFinished) -> None:
        self._show_outcome(self.workspace.build.summary, colours.GOOD)

    def _show_failure(self, _: events.BuildFailed) -> None:
        self._show_outcome("✗ Last good floor kept", colours.DANGER)

    def _show_outcome(self, text: str, colour: str) -> None:
        self._outcome = text, colour
        self._show_state()

    @on(TextArea.SelectionChanged)
    def _show_state(self) -> None:
        document = self._document
        row = self.editor.cursor_location[0]
        self.set_heading(document.path.name, is_dirty=document.is_dirty)
        self.editor.mark(document.problems)
        errors = only_errors(document.problems)
        problem = self.editor.problem_on.get(row)
        if completions := self.editor.completions(row):
            self._help.set_text(*line_help.about_completions(completions))
            errors = [error for error in errors if error is not problem]
        else:
            self._help.set_text(*line_help.about_line(self.constant, problem, document.constants))
        first_error = [(f"✗ line {error.line} ", colours.DANGER) for error in errors[:1]]
        self._status.set_text(*first_error, self._outcome)

    def action_nudge(self, notches: int) -> None:
        self.flush()
        self.editor.nudge(notches)
        self.screen.set_focus(self.editor)

    def action_reset(self) -> None:
        self.flush()
        if constant := self.constant:
            row = self.editor.cursor_location[0]
            self.editor.replace_line(row, with_value(self.editor.document[row], constant.default))
        self.screen.set_focus(self.editor)

    def action_add(self) -> None:
        def add(label: str | None) -> None:
            if label:
                self.go_to(left_out[label])
                self.screen.set_focus(self.editor)

        present = set(map(constant_on, self.editor.lines))
        left_out = {
            f"{name} = {format_value(constant.default)}  {constant.meaning}": name
            for name, constant in CONSTANT_TABLE.items()
            if constant not in present
        }
        if left_out:
            picker = Picker("Left out, and so at its default:", list(left_out), "Add")
            self.app.push_screen(picker, add)
        else:
            self._show_outcome("This file has every constant", colours.MUTED)

    def action_undo(self) -> None:
        self.flush()
        self._show_history_step(self._document.undo())

    def action_redo(self) -> None:
        self.flush()
        self._show_history_step(self._document.redo())

    def _show_history_step(self, has_moved: bool) -> None:
        """Show the text, with the cursor on the first line that has changed."""
        if has_moved:
            old_lines = self.editor.lines
            self._follow_document()
            opcodes = SequenceMatcher(None, old_lines, self.editor.lines).get_opcodes()
            changed = (row for tag, _, _, row, _ in opcodes if tag != "equal")
            row = min(next(changed, 0), len(self.editor.lines) - 1)
            line = self.editor.lines[row]
            self.editor.move_cursor((row, value_span(line).stop or len(line)))
            self._show_edit()
