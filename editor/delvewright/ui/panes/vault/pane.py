"""The vault editor: the easel, and everything on screen that follows it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.screen import ModalScreen
from textual.timer import Timer

from delvewright.core.errors import InputError
from delvewright.core.geometry import Square
from delvewright.ui.keys import quiet
from delvewright.ui.panes.vault import commands, status
from delvewright.ui.panes.vault.canvas import Canvas
from delvewright.ui.panes.vault.clip_actions import ClipActions
from delvewright.ui.panes.vault.file_actions import FileActions
from delvewright.ui.panes.vault.finding_list import FindingList
from delvewright.ui.panes.vault.pack_actions import PackActions
from delvewright.ui.panes.vault.preview import RollPanel
from delvewright.ui.panes.vault.record_text import RecordText
from delvewright.ui.panes.vault.sidebar import FILTER_HELP, Sidebar
from delvewright.ui.theme import colours
from delvewright.ui.widgets.captions import Caption, Chip, Pane
from delvewright.ui.widgets.menus import Item, Menu
from delvewright.vault.legend import Meaning
from delvewright.vault.model import Book
from delvewright.workspace.background import LatestOnlyWorker
from delvewright.workspace.documents.open_files import Desk
from delvewright.workspace.documents.vault import Entry, Moment, VaultDocument
from delvewright.workspace.editors.vault_editor import Tool, VaultEditor

if TYPE_CHECKING:
    from delvewright.workspace.vault_analysis import VaultAnalysis

T = TypeVar("T")
_PAUSE_BEFORE_CHECKING = 0.25
"""Seconds. A check shares the interpreter with the keys, so it waits for a lull."""


def _first(key: str, action: str, label: str, tooltip: str) -> Binding:
    """These move the focus, so they must act before the next key is delivered."""
    return Binding(key, action, label, show=bool(label), tooltip=tooltip, priority=True)


class VaultPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        _first("ctrl+f", "find", "Find", "Find a vault by name, tag, monster, size or findings"),
        _first("ctrl+d", "menu('Draw')", "", "The Draw menu: tools and symmetry"),
        _first("ctrl+e", "menu('Edit')", "", "The Edit menu: rotate, flip, resize, rows, columns"),
        _first("ctrl+n", "menu('Vault')", "", "The Vault menu: new, duplicate, rename, convert"),
        _first("ctrl+l", "menu('Look')", "", "The Look menu: rolls, overlays, wide squares"),
        _first("f6", "panel('roll')", "Roll", "Show or hide a roll beside the map"),
        _first("f7", "panel('text')", "Text", "Show or hide the header as text"),
        Binding("f8", "next_finding", "Finding", tooltip="Go to the next finding, and its roll"),
        quiet("f9", "fix", "Fix a wrong size field or lost padding"),
        quiet("pagedown", "turn(1)", "Next vault"),
        quiet("pageup", "turn(-1)", "Previous vault"),
        Binding("ctrl+z", "undo", "Undo", tooltip="Undo in the vault's file"),
        quiet("ctrl+y", "redo", "Redo in the vault's file"),
        quiet("ctrl+a", "select_all", "Select the whole map"),
        quiet("ctrl+x", "clip('cut')", "Cut the selection"),
        quiet(
            "ctrl+c",
            "clip('copy')",
            "Copy the selection or the map, to the terminal's clipboard too",
        ),
        quiet("ctrl+v", "clip('paste')", "Paste what was copied here"),
        quiet("ctrl+k", "pick", "Take the glyph under the cursor as brush"),
        quiet("escape", "put_down", "Let go of the selection, the tool, then the brush"),
        quiet("ctrl+t", "stamp", "Try this vault in a floor"),
    ]
    GESTURES = (
        ("any glyph", "Paint it with the tool; it becomes the brush"),
        ("arrows", "Move the cursor; with shift, select; with ctrl or alt, move the selection"),
        ("enter", "Use the tool: start or end a shape, paint the brush"),
        ("delete", "Make floor"),
        ("click, drag", "Use the tool; with no brush, select; on a selection, move it"),
        ("right click", "Take that square's glyph as brush; so does the legend"),
        ("tab", "Go to the list and the legend"),
    )

    class Changed(Message):
        """A vault, or the choice of those in the floor."""

    class Tried(Message):
        """A vault was put into the floor."""

    @dataclass
    class Checked(Message):
        revision: int
        result: VaultAnalysis | Exception

    def __init__(self, desk: Desk) -> None:
        super().__init__(id="vault")
        self.desk, self.easel = desk, VaultEditor(first_drawn(desk.entries))
        self.insight: VaultAnalysis | None = None
        self.seed, self.note, self.refusal = 1, "", ""
        self.branch: str | None = None
        self.depth: int | None = None
        """Of Crawl's rolls. With none, each map's own."""
        self.canvas, self.sidebar = Canvas(self), Sidebar(self)
        self.roll, self.record = RollPanel(self), RecordText(self)
        self.file_actions, self.pack_actions = FileActions(self), PackActions(self)
        self.clip_actions, self.findings = ClipActions(self), FindingList(self)
        self._in_hand, self._status = Caption("in-hand"), Caption("vault-status")
        self._shown: tuple[Entry, int, int] | None = None
        self._checker: LatestOnlyWorker[VaultAnalysis] = LatestOnlyWorker(
            lambda *made: self.post_message(self.Checked(*made))
        )
        self._lull: Timer | None = None
        self._was_rolling = False

    @property
    def main(self) -> Canvas:
        return self.canvas

    @property
    def legend(self) -> dict[str, Meaning]:
        """With what Lua defined in the present roll."""
        written = self.easel.vault.legend
        return written | self.insight.legend if self.insight and self.insight.legend else written

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar", id="menu-bar"):
            for key, name in zip("denl", ("Draw", "Edit", "Vault", "Look"), strict=True):
                yield Chip(f"^{key} {name}", f"menu({name!r})", id=f"menu-{name.lower()}")
            yield self._in_hand
        with Horizontal():
            yield self.sidebar
            yield self.canvas
            with Vertical(id="panels"):
                yield self.roll
                yield self.record
        yield self.findings
        yield self._status

    def on_mount(self) -> None:
        self.load(self.desk)

    def load(self, desk: Desk) -> None:
        self.desk = desk
        self.sidebar.reset()
        self.open(first_drawn(desk.entries))

    def open(self, entry: Entry, cursor: Square = (0, 0)) -> None:
        self.easel.open(entry, cursor)
        self.note = self.refusal = ""
        self.sidebar.point_at(entry)
        self.sync()

    def focus_canvas(self) -> None:
        self.app.screen_stack[0].set_focus(self.canvas)

    def attempt(self, work: Callable[..., object], *arguments: Any) -> None:
        """Every edit goes through here: a refusal is shown, and the screen follows."""
        self.note = self.refusal = ""
        try:
            work(*arguments)
        except InputError as error:
            problem = error.problems[0]
            self.refusal = problem.message if problem.line or not problem.path else str(problem)
        self.sync()

    def ask(self, dialog: ModalScreen[T | None], then: Callable[[T], object]) -> None:
        self.app.push_screen(
            dialog, lambda answer: None if answer is None else self.attempt(then, answer)
        )

    def sync(self) -> None:
        """Brings the screen up to the easel."""
        easel = self.easel
        document, vault = easel.entry.document, easel.vault
        before, self._shown = (
            self._shown,
            (easel.entry, document.revision, len(document.book.vaults)),
        )
        if before != self._shown:
            self._vault_changed(before)
        size = f" {vault.width}x{vault.height}" if vault.width else ""
        self.set_heading(f"{vault.name}{size}", document.path.name, document.is_dirty)
        self.canvas.redraw()
        self._show_status()

    def _vault_changed(self, before: tuple[Entry, int, int] | None) -> None:
        another = before is None or before[0] != self.easel.entry
        if another:
            self.insight, self.roll.marked = None, None
            self._show_insight()
        self.sidebar.show_legend()
        self.record.follow(another)
        self.post_message(self.Changed())
        if self._lull:
            self._lull.stop()
        self._checker.cancel()
        self._lull = self.set_timer(_PAUSE_BEFORE_CHECKING, self.check)

    def restructured(self) -> None:
        """After files or their vaults have come or gone."""
        document, place = self.easel.entry
        self.easel.entry = Entry(document, min(place, len(document.book.vaults) - 1))
        self.easel.settle()
        self.sidebar.restock()
        self.sync()

    def _show_status(self) -> None:
        self._in_hand.say(*status.in_hand(self.easel))
        objection = self.refusal or self.record.objection
        self._status.set_class(bool(objection or self.note), "-wrapping")
        if objection:
            self._status.say((f"✗ {objection}", colours.DANGER))
        elif self.note:
            self._status.say(self.note)
        else:
            hint = (
                [(FILTER_HELP, colours.MUTED)]
                if self.sidebar.filter.has_focus
                else status.about_tool(self.easel, self.legend)
            )
            self._status.say(*status.about_square(self.easel, self.insight), "\n", *hint)

    def on_descendant_focus(self) -> None:
        self._show_status()

    @property
    def library(self) -> list[Book]:
        """A file of helpers alone has no vault to list, and still counts."""
        documents = (each for each in self.desk.documents if isinstance(each, VaultDocument))
        return [
            each.book for each in documents if each in self.desk.shelved or not each.book.vaults
        ]

    def check(self) -> None:
        easel = self.easel
        given = easel.entry.document.book, easel.vault, self.seed, self.library, self.insight
        level = self.branch, self.depth

        def work() -> VaultAnalysis:
            from delvewright.workspace.vault_analysis import (
                analyse,
            )  # NumPy loads here, off the keys.

            return analyse(*given, *level)

        self._checker.request(work)

    @on(Checked)
    def _checked(self, event: Checked) -> None:
        if event.revision != self._checker.revision:
            return
        if isinstance(event.result, Exception):
            self.refusal = f"the check failed: {event.result!r}"
        else:
            self.insight = event.result
            self.sidebar.note_findings(self.easel.entry, bool(self.insight.findings))
            if self.easel.vault.has_lua:
                self.sidebar.show_legend()
        self._show_insight()
        self.record.follow()
        self.sync()

    def _show_insight(self) -> None:
        self.findings.follow()
        self.roll.redraw()

    def action_next_finding(self) -> None:
        self.findings.go_to_next()

    def action_fix(self) -> None:
        self.attempt(self.findings.fix)

    def show_menu(self, title: str, items: Sequence[Item]) -> None:
        self.ask(Menu(title, items), lambda item: item.run())

    def action_menu(self, name: str) -> None:
        self.record.catch_up()
        if name in ("Draw", "Edit"):
            self.focus_canvas()
        self.show_menu(name, commands.menus(self)[name])

    def show_panel(self, name: str | None) -> None:
        self.update_classes({"-roll": name == "roll", "-text": name == "text"})
        self.record.follow()
        if name is None:
            self.focus_canvas()

    def action_panel(self, name: str) -> None:
        """Opens it and goes there; from there, closes it."""
        panel = self.roll.grid if name == "roll" else self.record
        self.show_panel(None if panel.has_focus else name)
        if self.has_class(f"-{name}"):
            self.app.screen_stack[0].set_focus(panel)

    def action_find(self) -> None:
        if not self.sidebar.filter.has_focus:
            self._was_rolling = self.roll.grid.has_focus
        self.show_panel(None)
        self.screen.set_focus(self.sidebar.filter)

    def leave_filter(self) -> None:
        """Back to the roll if the search began there, where the next keys will paint nothing."""
        was_rolling, self._was_rolling = self._was_rolling, False
        self.focus_canvas()
        if was_rolling:
            self.show_panel("roll")
            self.app.screen_stack[0].set_focus(self.roll.grid)

    def action_turn(self, by: int) -> None:
        self.sidebar.turn(by)

    def show_roll(self, seed: int) -> None:
        self.seed, self.roll.marked = max(1, seed), None
        if not self.has_class("-roll"):
            self.show_panel("roll")
        self.check()

    def action_reroll(self, by: int) -> None:
        self.show_roll(self.seed + by)

    def action_turn_rolls(self) -> None:
        self.roll.turning = not self.roll.turning
        self.show_roll(self.seed)

    def toggle_reach(self) -> None:
        self.canvas.shows_reach = not self.canvas.shows_reach
        if self.canvas.shows_reach:
            self.note = (
                "Green can be walked to from an entrance in this roll; underlined red cannot."
            )

    def toggle_wide(self) -> None:
        self.canvas.cell_width = 3 - self.canvas.cell_width
        self.roll.redraw()

    def take_tool(self, tool: Tool) -> None:
        if tool in (Tool.PACK, Tool.ROUTE):
            self.pack_actions.take_tool(tool)
        self.easel.tool, self.easel.anchor = tool, None
        if tool not in (Tool.REPLACE, Tool.SELECT):
            self.easel.selection = None

    def take_brush(self, glyph: str | None) -> None:
        self.attempt(setattr, self.easel, "brush", glyph)

    def action_pick(self) -> None:
        self.take_brush(self.easel.glyph or None)

    def action_put_down(self) -> None:
        if self.canvas.has_focus:
            self.attempt(self.easel.let_go)
        self.focus_canvas()

    def action_select_all(self) -> None:
        self.attempt(self.easel.select_all)

    def action_clip(self, name: str) -> None:
        self.attempt(getattr(self.clip_actions, name))

    def action_undo(self) -> None:
        self._went_to(self.easel.entry.document.undo(), "undo")

    def action_redo(self) -> None:
        self._went_to(self.easel.entry.document.redo(), "redo")

    def _went_to(self, moment: Moment | None, verb: str) -> None:
        document = self.easel.entry.document
        if moment is None:
            self.note, self.refusal = "", f"nothing to {verb} in {document.path.name}"
            self.sync()
            return
        place = min(moment.place, len(moment.book.vaults) - 1)
        if self._shown and self._shown[2] != len(moment.book.vaults):
            self.sidebar.restock()
        self.open(Entry(document, place), moment.square or (0, 0))

    def action_stamp(self) -> None:
        if not self.easel.vault.width:
            self.refusal = "this vault draws no map"
            self.sync()
            return
        self.desk.try_in_floor(self.easel.entry)
        self.post_message(self.Tried())


def first_drawn(entries: Sequence[Entry]) -> Entry:
    return next((entry for entry in entries if entry.vault.width), entries[0])
