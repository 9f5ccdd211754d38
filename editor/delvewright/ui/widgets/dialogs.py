"""Defines the dialogs, and `Prompter`, which shows one and acts on its answer."""

import os
import string
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import Future
from itertools import chain, repeat
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

from rich.table import Table
from rich.text import Text
from textual import events, on
from textual.app import ComposeResult
from textual.await_complete import AwaitComplete
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.geometry import Region
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Static

from delvewright.core.errors import InputError, format_error
from delvewright.core.text import printable
from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import Chip, TextLabel, to_content
from delvewright.ui.widgets.text_box import TextBox
from delvewright.ui.widgets.virtual_list import TextRun, VirtualList
from delvewright.workspace.background import Worker
from delvewright.workspace.user_state import recent_files

T = TypeVar("T")
_MENU_WIDTH = 40
_ABOUT_HEIGHT = 4
_QUICK_SECONDS = 0.2
"""Work that is done sooner shows nothing, which would only flicker."""


class Dialog(ModalScreen[T]):
    def dismiss(self, result: T | None = None) -> AwaitComplete:
        """Close only once. A second key or click of a burst would close the screen below too."""
        is_on_top = self.app.screen_stack[-1:] == [self]
        return super().dismiss(result) if is_on_top else AwaitComplete()


class WorkingDialog(Dialog[T]):
    """Has a worker of its own, whose task is cancelled when the dialog goes."""

    def __init__(self, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.worker = Worker(self.call_later)

    def on_unmount(self) -> None:
        self.worker.cancel()


class Waiting(WorkingDialog[Future[T] | None]):
    """Returns the outcome of a task, or None if cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]

    def __init__(self, label: str, task: Callable[[], T]) -> None:
        super().__init__()
        self._caption = TextLabel("waiting")
        self._caption.set_text(f"{label}… esc cancels")
        self._work = task
        self._outcome: Future[T] = Future()
        self._outcome.add_done_callback(self.dismiss)

    def on_mount(self) -> None:
        self.worker.submit(self._work, self._outcome.set_result, self._fail)
        self.set_timer(_QUICK_SECONDS, lambda: self.mount(self._caption))

    def _fail(self, error: Exception) -> None:
        is_readable = isinstance(error, InputError)
        self._outcome.set_exception(error if is_readable else InputError(format_error(error)))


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
        self.input = TextBox(suggestion, compact=True)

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


class Picker(Prompt):
    """Returns one of some texts, or None if cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "move(1)"), Binding("up", "move(-1)")]
    BOX_CLASSES = "dialog tall"

    def __init__(self, question: str, choices: Sequence[str] = (), verb: str = "Choose") -> None:
        super().__init__(question, verb)
        self._choices = choices
        self.input.select_on_focus = False
        self.rows = VirtualList[str](lambda text, _: [f" {text}"], " nothing matches", "choices")
        self.rows.can_focus = False

    def compose_fields(self) -> ComposeResult:
        yield self.input
        yield self.rows

    @on(events.Mount)
    @on(Input.Changed)
    def _follow_input(self) -> None:
        self.show_matches()

    def show_matches(self) -> None:
        found = [text for text in self._choices if self.input.value.casefold() in text.casefold()]
        self.rows.show(found, 0 if found else None)

    def action_move(self, rows: int) -> None:
        self.rows.action_move(rows)

    def choose(self, text: str | None) -> None:
        if text is not None:
            self.dismiss(text)

    def accept(self) -> None:
        self.choose(None if self.rows.cursor is None else self.rows.items[self.rows.cursor])

    @on(VirtualList.Picked)
    def _row_picked(self, event: VirtualList.Picked) -> None:
        if event.confirmed:
            self.choose(event.item)


class OpenDialog(Picker):
    """Lists recent files, then what the typed path leads to. Choosing a folder enters it."""

    def __init__(self) -> None:
        super().__init__("Type or choose a file. Open takes a typed folder whole.", verb="Open")

    def show_matches(self) -> None:
        typed = self.input.value
        fragment = os.path.basename(typed)  # noqa: PTH119 (Path drops a final separator)
        folder = typed.removesuffix(fragment)
        separator = _separator_in(typed)
        try:
            with os.scandir(Path(folder or ".").expanduser()) as listing:
                entries = sorted((not entry.is_dir(), entry.name) for entry in listing)
        except (OSError, ValueError, RuntimeError):
            entries = []
        paths = [] if typed else list(map(str, recent_files()))
        if not fragment:
            paths.append(f"{folder}..{separator}")
        for is_file, name in entries:
            is_hidden = name.startswith(".") and not fragment.startswith(".")
            if fragment.casefold() in name.casefold() and not is_hidden:
                paths.append(f"{folder}{name}" if is_file else f"{folder}{name}{separator}")
        self.rows.show(paths)

    def choose(self, text: str | None) -> None:
        if text and text.endswith(("/", os.path.sep)):
            folder = os.path.normpath(text).rstrip(os.path.sep) + os.path.sep
            self.input.value = folder.replace(os.path.sep, _separator_in(text))
            self.input.cursor_position = len(self.input.value)
        else:
            super().choose(text or self.input.value.strip() or None)


def _separator_in(typed: str) -> str:
    """Return the separator of folders that the user types. Windows takes either."""
    return "/" if "/" in typed else os.path.sep


class MenuItem(NamedTuple):
    key: str
    label: str
    run: Callable[[], object]
    hint: str = ""
    """Its direct key, or its present setting."""
    about: str = ""


def numbered(rows: Iterable[tuple[Any, ...]]) -> list[MenuItem]:
    """Make items with the keys 1, 2, 3 and so on, from the rest of their fields."""
    keys = chain("1234567890", string.ascii_uppercase, repeat(" "))
    return [MenuItem(key, *row) for row, key in zip(rows, keys, strict=False)]


class Menu(Dialog[MenuItem | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]
    AUTO_FOCUS = "#menu"

    def __init__(self, title: str, items: Sequence[MenuItem]) -> None:
        super().__init__()
        self._items = items
        self._list = VirtualList(self._draw_item, "", id="menu")
        self._list.border_title = to_content(title)
        self._list.styles.width = _MENU_WIDTH
        self._list.styles.height = len(items) + 2
        self._list.show(items, 0)
        self._about = TextLabel("menu-about")
        self._about.styles.width = _MENU_WIDTH
        self._about.styles.height = _ABOUT_HEIGHT
        self._about.set_text(items[0].about)
        if chip := Chip.being_clicked:
            self._open_beside(chip)

    def _open_beside(self, chip: Region) -> None:
        """Lie below a chip, or above it if there is room only there."""
        height = len(self._items) + 2 + _ABOUT_HEIGHT * bool(self._items[0].about)
        lowest = self.app.size.height - height
        is_above = chip.bottom > lowest and chip.y >= height
        top = chip.y - height if is_above else min(chip.bottom, lowest)
        left = min(chip.x, self.app.size.width - _MENU_WIDTH)
        self.styles.align = "left", "top"
        self._list.styles.margin = 0
        self._list.styles.offset = self._about.styles.offset = max(0, left), max(0, top)

    def compose(self) -> ComposeResult:
        yield self._list
        if self._items[0].about:
            yield self._about

    def _draw_item(self, item: MenuItem, width: int) -> Sequence[TextRun]:
        key = f" {item.key}  ", colours.text_style(colours.TORCH, bold=True)
        label = item.label.ljust(width - len(item.hint) - 5)
        return key, label, (item.hint, colours.MUTED_TEXT)

    def on_key(self, event: events.Key) -> None:
        if item := next((item for item in self._items if item.key == event.character), None):
            event.stop()
            self.dismiss(item)

    def on_click(self, event: events.Click) -> None:
        if not self._list.region.contains(*event.screen_offset):
            self.dismiss(None)

    @on(VirtualList.Picked)
    def _item_picked(self, event: VirtualList.Picked) -> None:
        self._about.set_text(event.item.about)
        if event.confirmed:
            self.dismiss(event.item)


class Prompter:
    def __init__(self, push_screen: Callable[..., Any], attempt: Callable[..., object]) -> None:
        """`attempt` calls a function with its arguments, and shows any InputError."""
        self._push_screen = push_screen
        self._attempt = attempt

    def ask(self, dialog: ModalScreen[T | None], then: Callable[[T], object]) -> None:
        """Show a dialog, and call `then` with its answer, unless it is cancelled."""

        def act(answer: T | None) -> None:
            if answer is not None:
                self._attempt(then, answer)

        self._push_screen(dialog, act)

    def choose(self, title: str, items: Sequence[MenuItem]) -> None:
        self.ask(Menu(title, items), lambda item: item.run())

    def wait_for(
        self, label: str, task: Callable[[], T], then: Callable[[Future[T]], object]
    ) -> None:
        """Do slow work in the background. No key reaches the panes until `then` has its outcome."""
        self.ask(Waiting(label, task), then)
