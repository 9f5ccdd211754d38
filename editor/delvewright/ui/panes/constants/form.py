"""Shows named values as a list that can be nudged and typed into, with help for each."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from textual import events as input_events
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from delvewright.core.errors import InputError
from delvewright.core.text import capitalised
from delvewright.ui.commands import bindings
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import MUTED_TEXT, text_style
from delvewright.ui.widgets.dialogs import Prompt, Prompter
from delvewright.ui.widgets.labels import Chip, TextLabel
from delvewright.ui.widgets.textual_internals import act_at_once
from delvewright.ui.widgets.virtual_list import TextRun, VirtualList
from delvewright.workspace import events
from delvewright.workspace.live_dungeon import LiveDungeon

Action = Callable[[], object]
_VALUE_COLUMN = 20


class Field(NamedTuple):
    """A value. Each function makes the edit, or raises InputError."""

    id: str
    label: str
    text: str
    meaning: str
    range_text: str = ""
    set_text: Callable[[str], object] | None = None
    nudge: Callable[[int], object] | None = None
    reset: Action | None = None
    """None if it has its default."""
    colour: str = colours.TORCH
    press: Action | None = None
    """What enter does, in place of asking for a text."""


class Button(NamedTuple):
    id: str
    label: str
    meaning: str
    press: Action


class Group(NamedTuple):
    """A heading that opens to show its rows. One group is open at a time."""

    id: str
    label: str
    summary: str
    meaning: str
    rows: Callable[[], Iterator[Field | Button]]
    colour: str = colours.TEXT
    on_open: Action = lambda: None


Row = Field | Button | Group


class Form(Vertical):
    """Is one page of the constants pane. A subclass says what its `entries` are."""

    BINDINGS = bindings("form")

    def __init__(self, dungeon: LiveDungeon, id: str) -> None:
        super().__init__(id=id, classes="page")
        self.dungeon = dungeon
        self.prompter = Prompter(lambda *dialog: self.app.push_screen(*dialog), self.attempt)
        self.list = VirtualList(self._draw, "", f"{id}-rows")
        self._help = TextLabel(f"{id}-help")
        self._help.add_class("line-help")
        self._status = TextLabel(f"{id}-status")
        self._status.add_class("form-status")
        self._opened = ""
        self._inner: set[str] = set()
        """The ids of the open group's rows."""

    def entries(self) -> Iterator[Row]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar"):
            yield Chip("-", "nudge(-1)", "Lower this value: left")
            yield Chip("+", "nudge(1)", "Raise this value: right")
            yield Chip("Reset", "reset", "To its default: ctrl+g")
            yield Chip("Undo", "undo", "ctrl+z")
            yield Chip("Redo", "redo", "ctrl+y")
        yield self.list
        yield self._help
        yield self._status

    def on_mount(self) -> None:
        subscribe = self.dungeon.events.subscribe
        subscribe(events.FilesOpened, lambda _: self.go_to("", ""))
        subscribe(events.DocumentsChanged, lambda _: self.redraw())
        subscribe(
            events.BuildFinished,
            lambda _: self._say(self.dungeon.build.summary, colours.GOOD),
        )
        subscribe(events.BuildFailed, lambda _: self._say("✗ Last good floor kept", colours.DANGER))
        subscribe(events.PlayChanged, self._show_refusal)

    @property
    def row(self) -> Row | None:
        return None if self.list.cursor is None else self.list.items[self.list.cursor]

    def go_to(self, group: str, id_: str) -> None:
        """Open a group, or none, and put the cursor on a row."""
        self._opened = group
        self._say("", colours.MUTED)
        self.redraw(id_)

    def redraw(self, id_: str | None = None) -> None:
        """List the rows again. The cursor stays on its row, or else in its place."""
        if not self.display:  # A page that is never shown costs nothing.
            return
        wanted = self.row.id if id_ is None and self.row else id_
        rows: list[Row] = []
        self._inner = set()
        for entry in self.entries():
            rows.append(entry)
            if isinstance(entry, Group) and entry.id == self._opened:
                inner = list(entry.rows())
                self._inner = {row.id for row in inner}
                rows += inner
        stays = 0 if id_ == "" else min(self.list.cursor or 0, len(rows) - 1)
        self.list.show(rows, next((n for n, row in enumerate(rows) if row.id == wanted), stays))
        self._show_help()

    def _draw(self, row: Row, width: int) -> Sequence[TextRun]:
        indent = "   " if row.id in self._inner else " "
        if isinstance(row, Button):
            return [(f"{indent}» {row.label}", text_style(colours.GOOD))]
        if isinstance(row, Group):
            arrow = " ▾ " if row.id == self._opened else " ▸ "
            label = f"{row.label} ".ljust(_VALUE_COLUMN - len(arrow))
            return arrow, (label, text_style(row.colour, bold=True)), (row.summary, MUTED_TEXT)
        sign = "● " if row.reset else "  "
        label = f"{row.label} ".ljust(_VALUE_COLUMN - len(indent + sign))
        room = width - cell_len(indent + sign + label + row.text) - 1
        note = "" if row.range_text.startswith("one of") else row.range_text.partition(",")[0]
        note = set_cell_size(note.rjust(room), room) if len(note) < room else ""
        value = row.text, text_style(row.colour, bold=True)
        return indent, (sign, text_style(colours.GOOD)), label, value, (note, MUTED_TEXT)

    def _show_help(self) -> None:
        if row := self.row:
            allowed = row.range_text if isinstance(row, Field) else ""
            facts = allowed and f" {capitalised(allowed)}."
            label = f"{row.label}: ", f"bold {colours.TORCH}"
            self._help.set_text(label, row.meaning, (facts, colours.MUTED))

    def _say(self, text: str, colour: str) -> None:
        self._status.set_text((text, colour), layout=self.display)

    def _show_refusal(self, event: events.PlayChanged) -> None:
        if event.error and self.display:
            self._say(f"✗ That is taken back: {event.error}", colours.DANGER)

    def attempt(self, action: Callable[..., object], *arguments: object) -> None:
        """Make an edit, and show why if it is refused."""
        try:
            self._say("", colours.MUTED)
            action(*arguments)
        except InputError as error:
            self._say(f"✗ {error.problems[0].message}", colours.DANGER)

    def ask(self, question: str, verb: str, text: str, then: Callable[[str], object]) -> None:
        """Ask for a text. If `then` refuses it, say why and ask again with what was typed."""

        def obey(typed: str) -> None:
            try:
                then(typed)
            except InputError as error:
                again = Prompt(f"✗ {error.problems[0].message}\n{question}", verb, typed)
                self.prompter.ask(again, obey)

        self.prompter.ask(Prompt(question, verb, text), obey)

    @on(VirtualList.Picked)
    def _row_picked(self, event: VirtualList.Picked) -> None:
        event.stop()
        self._show_help()
        is_on_label = isinstance(event.item, Field) and 0 < event.column < _VALUE_COLUMN
        if event.confirmed and not is_on_label:
            self.attempt(self._press, event.item)

    def _press(self, row: Row) -> None:
        if isinstance(row, Group):
            self.go_to("" if row.id == self._opened else row.id, row.id)
            row.on_open()
        elif row.press:
            row.press()
        elif isinstance(row, Field) and row.set_text:
            facts = f"\n{capitalised(row.range_text)}." if row.range_text else ""
            self.ask(f"{row.label}: {row.meaning}{facts}", "Set", row.text, row.set_text)

    async def on_key(self, event: input_events.Key) -> None:
        if event.key == "enter" and (row := self.row):
            event.stop()
            event.prevent_default()
            self.attempt(self._press, row)
        else:
            await act_at_once(self.list, event)

    def action_nudge(self, notches: int) -> None:
        row = self.row
        if isinstance(row, Field) and row.nudge:
            self.attempt(row.nudge, notches)
        elif isinstance(row, Group) and (row.id == self._opened) != (notches > 0):
            self.attempt(self._press, row)

    def action_reset(self) -> None:
        if isinstance(row := self.row, Field) and row.reset:
            self.attempt(row.reset)

    def action_fold(self) -> None:
        self.go_to("", self._opened or (self.row.id if self.row else ""))

    def action_undo(self) -> None:
        self.attempt(self.dungeon.undo_sheet)

    def action_redo(self) -> None:
        self.attempt(self.dungeon.redo_sheet)
