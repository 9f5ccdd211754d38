"""The constants editor, help for the line under the cursor, and what the last edit did."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.widgets import TextArea

from delvewright.core.constants import spelled
from delvewright.core.constants_file import constant_on, nudged
from delvewright.core.problems import errors_among
from delvewright.ui import colours
from delvewright.ui.constants.editor import ConstantsEditor
from delvewright.ui.parts import Caption, Chip, Pane
from delvewright.workspace.constants_document import ConstantsDocument

_UNTOUCHED = ("The floor follows each edit", colours.MUTED)


class ConstantsPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+up,alt+up", "nudge(1)", "More", tooltip="Raise the constant on this line"),
        Binding(
            "ctrl+down,alt+down", "nudge(-1)", "Less", tooltip="Lower the constant on this line"
        ),
        Binding("ctrl+z", "undo", "Undo", tooltip="Undo in the constants"),
        Binding("ctrl+y", "redo", "Redo", tooltip="Redo in the constants"),
    ]
    GESTURES = (("type", "Edit the text; the floor follows every valid edit"),)

    class Changed(Message):
        """The text, and perhaps what it means."""

    def __init__(self, document: ConstantsDocument) -> None:
        super().__init__(id="constants")
        self.document = document
        self.editor = ConstantsEditor()
        self._help, self._status = Caption("line-help"), Caption("constants-status")
        self._outcome = _UNTOUCHED

    @property
    def main(self) -> ConstantsEditor:
        return self.editor

    def compose(self) -> ComposeResult:
        yield self.editor
        yield self._help
        with Horizontal(classes="bar"):
            yield Chip("-", "nudge(-1)", "Lower the constant on this line", id="less")
            yield Chip("+", "nudge(1)", "Raise the constant on this line", id="more")
            yield self._status

    def on_mount(self) -> None:
        self.load(self.document)

    def load(self, document: ConstantsDocument) -> None:
        self.document, self._outcome = document, _UNTOUCHED
        self.editor.load_text(document.text)
        lines = document.text.split("\n")
        row = next((row for row, line in enumerate(lines) if constant_on(line)), 0)
        self.editor.move_cursor((row, 0))
        self.editor.mark(document.problems)
        self.show_state()

    def replace_text(self, document: ConstantsDocument) -> None:
        """With the document's, as an edit that can be undone."""
        self.document, editor = document, self.editor
        cursor = editor.cursor_location
        editor.replace(document.text, (0, 0), editor.document.end)
        editor.move_cursor(cursor)
        editor.mark(document.problems)
        self.show_state()

    @on(TextArea.Changed)
    def catch_up(self) -> None:
        """Brings the document up to the editor's text."""
        if self.editor.text != self.document.text:
            self.document.edit(self.editor.text)
            self.editor.mark(self.document.problems)
            self.tell("The floor stays", colours.MUTED)  # Unless the app finds one to build.
            self.post_message(self.Changed())

    def tell(self, outcome: str, colour: str = colours.GOOD) -> None:
        self._outcome = outcome, colour
        self.show_state()

    @on(TextArea.SelectionChanged)
    def show_state(self) -> None:
        document, row = self.document, self.editor.cursor_location[0]
        self.set_heading(document.path.name, unsaved=document.is_dirty)
        told: list[str | tuple[str, str]] = []
        problem = self.editor.problem_on.get(row)
        if problem:
            told.append((f"✗ {problem.message}\n", colours.DANGER))
        if constant := constant_on(self.editor.document[row]):
            told += ((f"{constant.name}: ", f"bold {colours.TORCH}"), f"{constant.meaning} ")
            told.append((f"{constant.span}; default {spelled(constant.default)}.", colours.MUTED))
        elif not problem:
            hint = "One name = value a line. A constant that is left out has its default."
            told.append((hint, colours.MUTED))
        self._help.say(*told)
        bad = [(f"✗ line {each.line} ", colours.DANGER) for each in errors_among(document.problems)]
        self._status.say(*bad[:1], self._outcome)

    def action_nudge(self, notches: int) -> None:
        row = self.editor.cursor_location[0]
        line = self.editor.document[row]
        if (moved := nudged(line, notches)) != line:
            self.editor.history.checkpoint()
            self.editor.replace(moved, (row, 0), (row, len(line)))
        self.screen.set_focus(self.editor)

    def action_undo(self) -> None:
        self.editor.undo()

    def action_redo(self) -> None:
        self.editor.redo()
