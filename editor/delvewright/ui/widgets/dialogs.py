"""Questions, and the help."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from rich.table import Table
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Button, Input, Static

from delvewright.core.text import printable
from delvewright.ui.theme import colours
from delvewright.ui.widgets.captions import Dialog, plain


class Question(Dialog[str | None]):
    """Gives the answer chosen, by click, enter or first letter; or None."""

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
        self._details = details
        self._question, self._answers = question, (*answers, "Cancel")
        for answer in self._answers:
            self._bindings.bind(answer[0].lower(), f"answer({answer!r})")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(plain(self._question))
            if self._details:
                with VerticalScroll(id="details"):
                    yield Static(plain("\n".join(f"• {line}" for line in self._details)))
            with Horizontal(classes="answers"):
                for answer in self._answers:
                    label = plain((answer[0], "underline"), answer[1:])
                    yield Button(label, name=answer, compact=True)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.action_answer(event.button.name)

    def action_scroll_details(self, rows: int) -> None:
        for details in self.query(VerticalScroll):
            details.scroll_relative(y=rows, animate=False)

    def action_answer(self, answer: str | None) -> None:
        self.dismiss(None if answer == "Cancel" else answer)


class Prompt(Dialog[str | None]):
    """Gives the line typed, or None."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]
    AUTO_FOCUS = "Input"

    def __init__(self, question: str, verb: str, suggestion: str = "") -> None:
        super().__init__()
        self._question, self._verb, self._suggestion = question, verb, suggestion

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield Static(plain(self._question))
            yield Input(self._suggestion, compact=True)
            with Horizontal(classes="answers"):
                yield Button(self._verb, id="accept", compact=True)
                yield Button("Cancel", compact=True)

    def on_input_submitted(self) -> None:
        self.dismiss(self.query_one(Input).value.strip() or None)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "accept":
            self.on_input_submitted()
        else:
            self.dismiss(None)


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,f1,q", "dismiss")]
    AUTO_FOCUS = "VerticalScroll"

    def __init__(self, sections: Mapping[str, Sequence[tuple[str, str]]]) -> None:
        super().__init__()
        self._sections = sections

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog", id="help"):
            with VerticalScroll():
                for title, entries in self._sections.items():
                    yield Static(plain(title), classes="section")
                    yield Static(_columns(entries), classes="entries")
            with Horizontal(classes="answers"):
                yield Button("Close (esc)", compact=True)

    def on_button_pressed(self) -> None:
        self.dismiss(None)


def _columns(entries: Sequence[tuple[str, str]]) -> Table:
    table = Table.grid(padding=(0, 2))
    table.add_column(justify="right", width=12, style=colours.TORCH)
    table.add_column(overflow="fold")
    for key, text in entries:
        table.add_row(Text(key), Text(printable(text)))
    return table
