"""Shows a whole file as text, and follows its helpers and subvaults into other files and back."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.events import Key
from textual.widgets.text_area import Edit, EditResult

from delvewright.core.errors import InputError, format_error
from delvewright.core.files import read_bytes
from delvewright.core.text import decode, split_lines
from delvewright.ui.panes.vault.vault_text import VaultText, colour_syntax
from delvewright.ui.prompts.outside_editor import edit_outside
from delvewright.ui.theme.colours import DANGER, MUTED, TORCH, text_style
from delvewright.ui.widgets.dialogs import Dialog, Picker, Prompt, Prompter, Question
from delvewright.ui.widgets.labels import Chip, ChoiceLabel, TextLabel
from delvewright.ui.widgets.textual_internals import act_at_once
from delvewright.vault.guide import Whereabouts, guide_for
from delvewright.vault.model import Book
from delvewright.workspace.documents.text import EditableText
from delvewright.workspace.documents.vault import VaultDocument
from delvewright.workspace.places import FilePlace, ref_at
from delvewright.workspace.workspace import Workspace

_APPLY_SECONDS = 0.4
"""Reading a large file again would slow each key, so typed text is applied this often."""
_BUTTONS = {
    "esc Close": "close",
    "^g Definition": "go_to_definition",
    "^b Back": "back",
    "^f Find": "find",
    "^s Save": "save",
    "f11 $EDITOR": "edit_outside",
}


def choose_definition(
    workspace: Workspace, prompter: Prompter, text: VaultText, go: Callable[[FilePlace], object]
) -> None:
    """Look up the word under the cursor, and call `go` with its place. It asks among several."""
    vault = workspace.editor.vault
    guide = guide_for(vault, workspace.analyser.context)
    line, column = text.line_at_cursor

    def choose(found: Sequence[Whereabouts]) -> None:
        places = {
            f"{name}  {path.name}:{line}": FilePlace(path, line) for name, path, line in found
        }
        if not places:
            raise InputError("this line names no Lua helper or subvault that the files define")
        if len(places) == 1:
            go(*places.values())
        else:
            prompter.ask(Picker("Which of them?", list(places)), lambda label: go(places[label]))

    prompter.wait_for(
        "Looking for it",
        lambda: guide.definitions(vault, line, column),
        lambda outcome: choose(outcome.result()),
    )


class FileText(VaultText):
    is_edited = False
    """Whether it holds text that its document has not taken."""
    faulty_lines: frozenset[int] = frozenset()

    def edit(self, edit: Edit) -> EditResult:
        self.is_edited = True
        return super().edit(edit)

    def action_undo(self) -> None:
        self.is_edited = True
        super().action_undo()

    def action_redo(self) -> None:
        self.is_edited = True
        super().action_redo()

    def get_line(self, line_index: int) -> Text:
        text = super().get_line(line_index)
        colour_syntax(text)
        if line_index + 1 in self.faulty_lines:
            text.stylize(text_style(DANGER, underline=True))
        return text

    async def on_key(self, event: Key) -> None:
        if not self.takes_key(event) and not event.is_printable and event.key != "enter":
            await act_at_once(self, event)


class WholeFile(Dialog[None]):
    """Edits an open vault file. Any other file, such as a library of the game, is only shown."""

    AUTO_FOCUS = "FileText"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "close"),
        Binding("f6,f7", "close", priority=True),  # Or the text would be selected, and typed over.
        Binding("ctrl+g", "go_to_definition"),
        Binding("ctrl+b", "back"),
        Binding("ctrl+f", "find", priority=True),
        Binding("ctrl+s", "save"),
        Binding("f11", "edit_outside"),
    ]

    def __init__(self, workspace: Workspace, place: FilePlace, follows_cursor: bool = True) -> None:
        """Show a file. With `follows_cursor`, the editor goes to the vault under the cursor."""
        super().__init__()
        self._workspace = workspace
        self._place = place
        self._follows_cursor = follows_cursor
        self._earlier: list[FilePlace] = []
        self._document: VaultDocument | None = None
        self._book: Book | None = None
        """The book that the text last stood for."""
        self._editable = EditableText(())
        self._sought = ""
        self._error = ""
        self._prompter = Prompter(lambda *dialog: self.app.push_screen(*dialog), self._attempt)
        self._heading = TextLabel("file-heading")
        self._status = ChoiceLabel("file-status")
        self._text = FileText(workspace, "file-text")

    def compose(self) -> ComposeResult:
        yield self._heading
        yield self._text
        yield self._status
        with Horizontal(classes="bar"):
            for label, action in _BUTTONS.items():
                yield Chip(label, action)

    def on_mount(self) -> None:
        self._attempt(self._show, self._place)
        self.set_interval(_APPLY_SECONDS, self._keep_up)

    def _attempt(self, action: Callable[..., object], *arguments: object) -> None:
        self._error = ""
        try:
            action(*arguments)
        except InputError as error:
            path = self._place.path
            self._error = format_error(error).replace(str(path), path.name)
        self._show_status()

    @property
    def _cursor(self) -> FilePlace:
        row, column = self._text.cursor_location
        return FilePlace(self._place.path, row + 1, column)

    def _show(self, place: FilePlace) -> None:
        """Load a file and go to a place in it. Raises InputError."""
        self.flush()
        document = self._workspace.files.document_at(place.path)
        own = self._workspace.editor.ref.document
        document = own if own.path == place.path else document
        if isinstance(document, VaultDocument) and not document.book.source.image:
            for ref in document.refs_with_drafts:
                ref.require_no_draft()
            self._document = document
            self._book = document.book
            lines = document.book.lines
        else:
            lines = split_lines(decode(read_bytes(place.path), place.path)[0])
            self._document = self._book = None
        self._place = place
        self._editable = EditableText(lines)
        self._text.read_only = not self._document
        self._text.load_text(self._editable.text)
        self._text.move_cursor((max(0, place.line - 1), place.column))
        self.call_after_refresh(self._text.scroll_cursor_visible, center=True)

    def flush(self) -> None:
        """Give the typed text to the document. Raises InputError if it cannot take it."""
        if self._document and self._text.is_edited:
            lines = self._editable.lines_for(self._text.text)
            self._document.retype_file(lines)
            self._book = self._document.book
            self._editable = EditableText(lines)
        self._text.is_edited = False

    def _keep_up(self) -> None:
        """Apply what was typed, follow a change by another program, and check the vault here."""
        document = self._document
        if document and self._text.is_edited:
            self._attempt(self.flush)
        elif document and self._book and document.book.lines != self._book.lines:
            self._attempt(self._show, self._cursor)
        if document and self._follows_cursor and not self._earlier and not self._text.is_edited:
            self._follow_cursor(document)
        self._show_status()

    def _follow_cursor(self, document: VaultDocument) -> None:
        editor = self._workspace.editor
        if (ref := ref_at(document, self._cursor.line)) != editor.ref:
            self._workspace.edit_vault(editor.open, ref)
        elif self._workspace.analyser.context.books != self._workspace.files.library:
            self._workspace.edit_vault(editor.follow_document)

    @on(VaultText.HintChanged)
    def _show_status(self) -> None:
        document = self._document
        state = " (read only)" if not document else " (unsaved)" if document.is_dirty else ""
        self._heading.set_text((f" {self._place.path.name}", f"bold {TORCH}"), state)
        analysis = self._workspace.analyser.result
        is_here = analysis and self._workspace.editor.ref.document is document
        findings = [each.finding for each in analysis.findings] if analysis and is_here else []
        if (lines := frozenset(each.line for each in findings)) != self._text.faulty_lines:
            self._text.faulty_lines = lines
            self._text.notify_style_update()  # Forgets the lines drawn so far.
            self._text.refresh()
        here = [each.message for each in findings if each.line == self._cursor.line]
        if self._error:
            self._status.set_text((f"✗ {self._error}", DANGER))
        else:
            said = [(f"line {self._cursor.line}  ", MUTED)]
            said += [(f"✗ {message}", DANGER) for message in here[:1]]
            self._status.set_text(*(self._text.hint or said))

    @on(ChoiceLabel.Chosen)
    def _complete(self, event: ChoiceLabel.Chosen) -> None:
        self._text.take_name(event.index)

    def action_close(self) -> None:
        self._attempt(self.flush)
        if self._text.is_edited:
            question = f"This text is not applied: {self._error}. Close without it?"
            self._prompter.ask(Question(question, "Discard"), self._discard)
            return
        self._keep_up()
        self.dismiss()

    def _discard(self, _: str) -> None:
        self._text.is_edited = False
        self.dismiss()

    def action_go_to_definition(self) -> None:
        def go(place: FilePlace) -> None:
            here = self._cursor
            self._show(place)
            self._earlier.append(here)

        self._attempt(self.flush)
        self._attempt(choose_definition, self._workspace, self._prompter, self._text, go)

    def action_back(self) -> None:
        if self._earlier:
            self._attempt(self._show, self._earlier.pop())
        else:
            self.action_close()

    def action_find(self) -> None:
        prompt = Prompt(
            "Find the next line with this text, or go to a line number:", "Go", self._sought
        )
        self._prompter.ask(prompt, self._find)

    def _find(self, sought: str) -> None:
        self._sought = sought
        lines = self._text.document.lines
        row = self._text.cursor_location[0]
        order = [*range(row + 1, len(lines)), *range(row + 1)]
        if sought.isascii() and sought.isdecimal():
            order = [min(len(lines), max(1, int(sought[:9]))) - 1]
            sought = ""
        found = next((n for n in order if sought.casefold() in lines[n].casefold()), None)
        if found is None:
            raise InputError(f"no line has {sought!r}")
        self._text.move_cursor(
            (found, lines[found].casefold().index(sought.casefold())), center=True
        )

    async def action_save(self) -> None:
        self._attempt(self.flush)
        if self._document and not self._error:
            await self.app.run_action("save_all")

    def action_edit_outside(self) -> None:
        self._attempt(self.flush)
        if not self._error:
            self._attempt(edit_outside, self._workspace, *self._cursor[:2], self.app.suspend)
