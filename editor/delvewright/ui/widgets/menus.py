"""Dialogs that choose one of many: a menu, a list to filter, and a file."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Button, Input, Static

from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import text_style
from delvewright.ui.widgets.captions import Caption, Dialog, Pieces, plain
from delvewright.ui.widgets.rows import Piece, Rows
from delvewright.workspace.recovery import recent_files

_SHORT_KEYS = {"enter": "⏎", "escape": "esc", "ctrl+z": "^z"}


class Item(NamedTuple):
    key: str
    label: str
    run: Callable[[], object]
    hint: str = ""
    """Its direct key, or its present setting."""
    about: str = ""


class Menu(Dialog[Item | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss")]
    AUTO_FOCUS = "Rows"

    def __init__(self, title: str, items: Sequence[Item]) -> None:
        super().__init__()
        self._items = items
        self._rows = Rows(self._draw, "", id="menu")
        self._rows.border_title = plain(title)
        self._rows.styles.height = len(items) + 2
        self._about = Caption("menu-about")

    def compose(self) -> ComposeResult:
        yield self._rows
        if self._items[0].about:
            yield self._about

    def on_mount(self) -> None:
        self._rows.show(self._items, 0)
        self._about.say(self._items[0].about)

    def _draw(self, item: Item, width: int) -> Sequence[Piece]:
        label = item.label.ljust(width - len(item.hint) - 5)
        return (
            (f" {item.key}  ", text_style(colours.TORCH, bold=True)),
            (label, text_style()),
            (item.hint, text_style(colours.MUTED)),
        )

    def on_key(self, event: events.Key) -> None:
        if item := next((item for item in self._items if item.key == event.character), None):
            event.stop()
            self.dismiss(item)

    def on_click(self, event: events.Click) -> None:
        if not self._rows.region.contains(*event.screen_offset):
            self.dismiss(None)

    @on(Rows.Picked)
    def _picked(self, event: Rows.Picked) -> None:
        self._about.say(event.item.about)
        if event.firmly:
            self.dismiss(event.item)


class KeyBar(Caption):
    """Items in a row, each with its key, that can be clicked. One with no label is left out."""

    ALLOW_SELECT = False

    def __init__(self, attempt: Callable[[Callable[[], object]], object], id: str) -> None:
        super().__init__(id)
        self._attempt = attempt
        self._item_at: list[Item] = []

    def show(self, items: Sequence[Item]) -> None:
        pieces: Pieces = []
        self._item_at = []
        for item in (item for item in items if item.label):
            key = _SHORT_KEYS.get(item.key, item.key)
            pieces += ((key, f"bold {colours.TORCH}"), f" {item.label}  ")
            self._item_at += [item] * (len(key) + len(item.label) + 3)
        self.say(*pieces)

    def on_click(self, event: events.Click) -> None:
        if 0 <= (column := event.screen_x - self.content_region.x) < len(self._item_at):
            self._attempt(self._item_at[column].run)


class Picker(Dialog[str | None]):
    """Gives one of some texts, which typing narrows."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("down", "move(1)"),
        Binding("up", "move(-1)"),
    ]
    AUTO_FOCUS = "Input"

    def __init__(self, question: str, choices: Sequence[str] = (), verb: str = "Choose") -> None:
        super().__init__()
        self._question, self._choices, self._verb = question, choices, verb
        self.input = Input(compact=True, select_on_focus=False)
        self.rows: Rows[str] = Rows(
            lambda text, _: [(f" {text}", text_style())], " nothing matches", "choices"
        )
        self.rows.can_focus = False

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog tall"):
            yield Static(plain(self._question))
            yield self.input
            yield self.rows
            with Horizontal(classes="answers"):
                yield Button(self._verb, id="accept", compact=True)
                yield Button("Cancel", compact=True)

    def on_mount(self) -> None:
        self.narrow()

    def on_input_changed(self) -> None:
        self.narrow()

    def narrow(self) -> None:
        found = [text for text in self._choices if self.input.value.casefold() in text.casefold()]
        self.rows.show(found, 0 if found else None)

    def action_move(self, rows: int) -> None:
        self.rows.action_move(rows)

    def choose(self, text: str | None) -> None:
        if text is not None:
            self.dismiss(text)

    @on(Input.Submitted)
    def accept(self) -> None:
        self.choose(None if self.rows.cursor is None else self.rows.items[self.rows.cursor])

    @on(Rows.Picked)
    def _picked(self, event: Rows.Picked) -> None:
        if event.firmly:
            self.choose(event.item)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "accept":
            self.accept()
        else:
            self.dismiss(None)


class OpenDialog(Picker):
    """Recent files, then what the typed path leads to. A chosen folder is entered."""

    def __init__(self) -> None:
        question = "Type or choose a file. Open takes a typed folder whole."
        super().__init__(question, verb="Open")

    def narrow(self) -> None:
        typed = self.input.value
        start = typed.rpartition("/")[2]
        folder = typed.removesuffix(start)
        try:
            with os.scandir(Path(folder or ".").expanduser()) as listing:
                names = sorted((not each.is_dir(), each.name) for each in listing)
        except (OSError, ValueError, RuntimeError):
            names = []
        inside = [
            f"{folder}{name}{'' if is_file else '/'}"
            for is_file, name in names
            if start.casefold() in name.casefold() and (start.startswith(".") or name[0] != ".")
        ]
        recent = [] if typed else list(map(str, recent_files()))
        self.rows.show([*recent, *([] if start else [f"{folder}../"]), *inside])

    def choose(self, text: str | None) -> None:
        if text and text.endswith("/"):
            self.input.value = f"{os.path.normpath(text).rstrip('/')}/"
            self.input.cursor_position = len(self.input.value)
        else:
            super().choose(text or self.input.value.strip() or None)
