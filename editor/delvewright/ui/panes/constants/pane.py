"""The constants editor, help for the line under the cursor, and what the last edit did."""

from collections.abc import Mapping
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.widgets import TextArea

from delvewright.core.constants.editing import value_span, with_value, with_values
from delvewright.core.constants.file import constant_on
from delvewright.core.constants.table import TABLE, Constant, Value, format_value
from delvewright.core.errors import only_errors
from delvewright.ui.keys import quiet
from delvewright.ui.panes.constants import notes
from delvewright.ui.panes.constants.editor import ConstantsEditor
from delvewright.ui.theme import colours
from delvewright.ui.widgets.captions import Caption, Chip, Pane
from delvewright.ui.widgets.menus import Picker
from delvewright.workspace.documents.constants import ConstantsDocument

_UNTOUCHED = ("The floor follows each edit", colours.MUTED)


class ConstantsPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "ctrl+up,alt+up", "nudge(1)", "Nudge", tooltip="Raise this constant", key_display="^↑↓"
        ),
        quiet("ctrl+down,alt+down", "nudge(-1)", "Lower this constant"),
        quiet("ctrl+g", "reset", "Reset this constant to its default"),
        quiet("ctrl+n", "add", "List the constants that the file leaves out, and add one"),
        quiet("ctrl+l", "app.errand('switch_constants')", "Switch to another constants file"),
        quiet("ctrl+z", "undo", "Undo in the constants"),
        quiet("ctrl+y", "redo", "Redo in the constants"),
        Binding("ctrl+right,alt+right", "app.reseed(1)", "Seed", key_display="^←→"),
        quiet("ctrl+left,alt+left", "app.reseed(-1)"),
        Binding("f6", "app.plan('pin')", "Pin"),
        quiet("f7", "app.plan('flip')"),
        Binding("f8", "app.plan('watch_building')", "Build"),
        Binding("f9", "app.errand('sweep')", "Sweep"),
    ]
    GESTURES = (
        ("type", "Edit the text; the floor follows every valid edit"),
        ("tab", "Complete a name; otherwise go to the plan and back"),
        ("wheel", "Over a value, nudge it. In a list, only the number under it moves"),
        ("ctrl+← →", "The previous and the next seed"),
        ("f6 f7", "Pin this floor to compare with; flip between the two"),
        ("f8 f9", "Watch the floor being built; sweep many seeds"),
    )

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

    @property
    def constant(self) -> Constant | None:
        """The one under the cursor."""
        return constant_on(self.editor.document[self.editor.cursor_location[0]])

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar"):
            yield Chip("-", "nudge(-1)", "Lower this constant: ctrl+down", id="less")
            yield Chip("+", "nudge(1)", "Raise this constant: ctrl+up", id="more")
            yield Chip("Reset", "reset", "To its default: ctrl+g", id="reset")
            yield Chip("Undo", "undo", "ctrl+z", id="undo")
            yield Chip("Add", "add", "A constant that is left out: ctrl+n", id="add")
            yield Chip(
                "Files",
                "app.errand('switch_constants')",
                "Another constants file: ctrl+l",
                id="files",
            )
        yield self.editor
        yield self._help
        yield self._status

    def on_mount(self) -> None:
        self.load(self.document)

    def load(self, document: ConstantsDocument) -> None:
        self.document, self._outcome = document, _UNTOUCHED
        self.editor.load_text(document.text)
        row = next((row for row, line in enumerate(self.editor.lines) if constant_on(line)), 0)
        self.editor.move_cursor((row, 0))
        self.editor.mark(document.problems)
        self.show_state()

    def replace_text(self, document: ConstantsDocument) -> None:
        """With the document's, as an edit that can be undone."""
        self.document = document
        self.editor.replace_text(document.text)
        self.editor.mark(document.problems)
        self.show_state()

    def set_values(self, values: Mapping[str, Value]) -> None:
        self.editor.replace_text(with_values(self.editor.text, values))
        self.catch_up()

    def go_to(self, name: str) -> None:
        """Adds it, if the file leaves it out."""
        if TABLE[name] not in map(constant_on, self.editor.lines):
            self.set_values({name: getattr(self.document.constants, name)})
        lines = self.editor.lines
        row = max(row for row, line in enumerate(lines) if constant_on(line) is TABLE[name])
        self.editor.move_cursor((row, value_span(lines[row]).stop), center=True)

    @on(TextArea.Changed)
    def catch_up(self) -> None:
        """Brings the document up to the editor's text."""
        if self.editor.text != self.document.text:
            self.document.edit(self.editor.text)
            self.editor.mark(self.document.problems)
            is_bad = bool(only_errors(self.document.problems))
            same = "keeps its last good value" if is_bad else "Nothing changed: same values"
            self.tell(same, colours.MUTED)  # Unless the app builds a floor.
            self.post_message(self.Changed())

    def tell(self, outcome: str, colour: str = colours.GOOD) -> None:
        self._outcome = outcome, colour
        self.show_state()

    @on(TextArea.SelectionChanged)
    def show_state(self) -> None:
        document, row = self.document, self.editor.cursor_location[0]
        self.set_heading(document.path.name, unsaved=document.is_dirty)
        errors, problem = only_errors(document.problems), self.editor.problem_on.get(row)
        if found := self.editor.completions(row):
            self._help.say(*notes.about_completions(found))
            errors = [each for each in errors if each is not problem]
        else:
            self._help.say(*notes.about_line(self.constant, problem, document.constants))
        bad = [(f"✗ line {each.line} ", colours.DANGER) for each in errors]
        self._status.say(*bad[:1], self._outcome)

    def action_nudge(self, notches: int) -> None:
        self.editor.nudge(notches)
        self.screen.set_focus(self.editor)

    def action_reset(self) -> None:
        if constant := self.constant:
            row = self.editor.cursor_location[0]
            self.editor.replace_line(row, with_value(self.editor.document[row], constant.default))
        self.screen.set_focus(self.editor)

    def action_add(self) -> None:
        def chosen(choice: str | None) -> None:
            if choice:
                self.go_to(choice.split()[0])
                self.screen.set_focus(self.editor)

        present = set(map(constant_on, self.editor.lines))
        left_out = [
            f"{each.name} = {format_value(each.default)}  {each.meaning}"
            for each in TABLE.values()
            if each not in present
        ]
        if left_out:
            self.app.push_screen(
                Picker("Left out, and so at its default:", left_out, "Add"), chosen
            )
        else:
            self.tell("This file has every constant", colours.MUTED)

    def action_undo(self) -> None:
        self.editor.undo()

    def action_redo(self) -> None:
        self.editor.redo()
