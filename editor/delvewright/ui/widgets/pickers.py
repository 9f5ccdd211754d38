"""Defines the dialogs that choose from a list which typing narrows: of texts, and of files."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from delvewright.ui.theme.colours import NORMAL_TEXT
from delvewright.ui.widgets.dialogs import Prompt
from delvewright.ui.widgets.virtual_list import VirtualList
from delvewright.workspace.recent_files import recent_files


class Picker(Prompt):
    """Returns one of some texts, or None if cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("down", "move(1)"), Binding("up", "move(-1)")]
    BOX_CLASSES = "dialog tall"

    def __init__(self, question: str, choices: Sequence[str] = (), verb: str = "Choose") -> None:
        super().__init__(question, verb)
        self._choices = choices
        self.input.select_on_focus = False
        self.rows: VirtualList[str] = VirtualList(
            lambda text, _: [(f" {text}", NORMAL_TEXT)], " nothing matches", "choices"
        )
        self.rows.can_focus = False

    def compose_fields(self) -> ComposeResult:
        yield self.input
        yield self.rows

    def on_mount(self) -> None:
        self.show_matches()

    def on_input_changed(self) -> None:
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
        fragment = typed.rpartition("/")[2]
        folder = typed.removesuffix(fragment)
        try:
            with os.scandir(Path(folder or ".").expanduser()) as listing:
                entries = sorted((not entry.is_dir(), entry.name) for entry in listing)
        except (OSError, ValueError, RuntimeError):
            entries = []
        paths = [] if typed else list(map(str, recent_files()))
        if not fragment:
            paths.append(f"{folder}../")
        for is_file, name in entries:
            is_hidden = name.startswith(".") and not fragment.startswith(".")
            if fragment.casefold() in name.casefold() and not is_hidden:
                paths.append(f"{folder}{name}" if is_file else f"{folder}{name}/")
        self.rows.show(paths)

    def choose(self, text: str | None) -> None:
        if text and text.endswith("/"):
            self.input.value = f"{os.path.normpath(text).rstrip('/')}/"
            self.input.cursor_position = len(self.input.value)
        else:
            super().choose(text or self.input.value.strip() or None)
