"""Defines the base of every dialog, and those that ask a question, take a line or show help."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, TypeVar

from rich.table import Table
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Static

from delvewright.core.text import printable
from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import to_content

T = TypeVar("T")


class Dialog(ModalScreen[T]):
    def dismiss(self, result: T | None = None) -> AwaitComplete:
        """Close only once. A second key or click of a burst would close the screen below too."""
        is_on_top = self.app.screen_stack[-1:] == [self]
        return super().dismiss(result) if is_on_top else AwaitComplete()


class Question(Dialog[str | None]):
    """Returns the answer chosen by a click, enter or its first letter, or None if cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("left", "app.focus_previous"),
        Binding("right", "app.focus_next"),
        Binding("down,pagedown", "scroll_details(5)"),
        Binding("up,pageup", "scroll_details(-5)"),
    ]
    AUTO_FOCUS = "Button"

    def __init__(self, question: str, *answers: str, details: Sequence[str] = ()) -> None:
        super().__init__()
        self._question = question
        self._answers = (*answers, "Cancel")
        self._details = details

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(to_content(self._question))
            if self._details:
                with VerticalScroll(id="details"):
                    yield Static(to_content("\n".join(f"• {line}" for line in self._details)))
            with Horizontal(classes="answers"):
                for answer in self._answers:
                    label = to_content((answer[0], "underline"), answer[1:])
                    yield Button(label, name=answer, compact=True)

    def on_key(self, event: events.Key) -> None:
        if answer := next((text for text in self._answers if text[0].lower() == event.key), None):
            event.stop()
            self._answer(answer)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self._answer(event.button.name)

    def _answer(self, answer: str | None) -> None:
        self.dismiss(None if answer == "Cancel" else answer)

    def action_scroll_details(self, rows: int) -> None:
        for details in self.query(VerticalScroll):
            details.scroll_relative(y=rows, animate=False)


class Prompt(Dialog[str | None]):
    """Returns the line typed, or None if it is empty or cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]
    AUTO_FOCUS = "Input"
    BOX_CLASSES = "dialog"

    def __init__(self, question: str, verb: str, suggestion: str = "") -> None:
        super().__init__()
        self._question = question
        self._verb = verb
        self.input = Input(suggestion, compact=True)

    def compose(self) -> ComposeResult:
        with Vertical(classes=self.BOX_CLASSES):
            yield Static(to_content(self._question))
            yield from self.compose_fields()
            with Horizontal(classes="answers"):
                yield Button(self._verb, id="accept", compact=True)
                yield Button("Cancel", compact=True)

    def compose_fields(self) -> ComposeResult:
        yield self.input

    def on_input_submitted(self) -> None:
        self.accept()

    def accept(self) -> None:
        self.dismiss(self.input.value.strip() or None)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "accept":
            self.accept()
        else:
            self.dismiss(None)


class Help(Dialog[None]):
    """Shows titled sections, each a list of terms and their explanations."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,f1,q", "dismiss")]
    AUTO_FOCUS = "VerticalScroll"

    def __init__(self, sections: Mapping[str, Sequence[tuple[str, str]]]) -> None:
        super().__init__()
        self._sections = sections

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog", id="help"):
            with VerticalScroll():
                for title, entries in self._sections.items():
                    table = Table.grid(padding=(0, 2))
                    table.add_column(justify="right", width=12, style=colours.TORCH)
                    table.add_column(overflow="fold")
                    for term, explanation in entries:
                        table.add_row(Text(term), Text(printable(explanation)))
                    yield Static(to_content(title), classes="section")
                    yield Static(table, classes="entries")
            yield Horizontal(Button("Close (esc)", compact=True), classes="answers")

    def on_button_pressed(self) -> None:
        self.dismiss(None)
