"""The list of vaults, the legend and the canvas, kept in step."""

from collections.abc import Sequence
from typing import ClassVar

from rich.cells import set_cell_size
from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widgets import Input

from delvewright.core.text import printable
from delvewright.ui import colours
from delvewright.ui.colours import ink
from delvewright.ui.parts import Caption, Chip, Pane
from delvewright.ui.rows import Piece, Rows
from delvewright.ui.vault.canvas import Canvas
from delvewright.ui.vault.looks import look_of
from delvewright.vault.dialects.kharne import Kharne
from delvewright.workspace.desk import Desk, Entry
from delvewright.workspace.vault_document import Edit


class VaultPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+f", "find", "Find", tooltip="Find a vault by name or file", priority=True),
        Binding("pagedown", "turn(1)", "Next", tooltip="Next vault"),
        Binding("pageup", "turn(-1)", "Previous", tooltip="Previous vault", show=False),
        Binding("ctrl+z", "undo", "Undo", tooltip="Undo in the vault's file"),
        Binding("ctrl+y", "redo", "Redo", tooltip="Redo in the vault's file"),
        Binding("ctrl+k", "pick", tooltip="Take the glyph under the cursor as brush", show=False),
        Binding("escape", "put_down", tooltip="Put the brush down", show=False),
        Binding("ctrl+t", "stamp", tooltip="Try this Kharne vault in the floor", show=False),
    ]
    GESTURES = (
        ("arrows", "Move the cursor"),
        ("any glyph", "Paint it; it becomes the brush, and enter paints it again"),
        ("click, drag", "Paint with the brush; with none, move the cursor"),
        ("right click", "Take that square's glyph as brush; so does the legend"),
        ("tab", "Go to the list and the legend"),
    )

    class Changed(Message):
        """A vault, or the choice of those in the floor."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(id="vault")
        self.desk = desk
        self.canvas = Canvas(_first_drawn(desk.entries), self._canvas_changed)
        self._before_search: Entry | None = None
        self.filter = Input(placeholder="find a vault", compact=True, id="filter")
        self.shelf = Rows(self._draw_entry, "no vault matches", id="shelf")
        self.legend = Rows(self._draw_glyph, "", id="legend")
        self._count, self._status = Caption("count"), Caption("vault-status")
        self._brush = Chip("", "put_down", "Put the brush down", id="brush")

    @property
    def main(self) -> Canvas:
        return self.canvas

    def compose(self) -> ComposeResult:
        with Horizontal():
            with Vertical(id="sidebar"):
                with Horizontal(classes="bar"):
                    yield self.filter
                    yield self._count
                yield self.shelf
                yield self.legend
            with Vertical():
                yield self.canvas
                yield self._brush
        yield self._status

    def on_mount(self) -> None:
        self.legend.border_title = "Legend"
        self.load(self.desk)

    def load(self, desk: Desk) -> None:
        self.desk, self._before_search = desk, None
        self.filter.value = ""
        self.shelf.show(desk.entries)
        self._count.say(f"{len(desk.entries):,}", layout=True)
        self.open(_first_drawn(desk.entries))

    def open(self, entry: Entry, cursor: tuple[int, int] = (0, 0)) -> None:
        listed = self.shelf.items
        self.shelf.show(listed, listed.index(entry) if entry in listed else None)
        self.canvas.open(entry, cursor)
        self.show_state()

    def show_state(self) -> None:
        entry = self.canvas.entry
        vault, document = entry.vault, entry.document
        size = f" {vault.width}x{vault.height}" if vault.width else ""
        self.set_heading(f"{vault.name}{size}", document.path.name, document.is_dirty)
        used = set("".join(vault.rows))
        self.legend.show(sorted(vault.legend, key=lambda glyph: glyph not in used))
        self.shelf.refresh()
        self._show_status()

    def _canvas_changed(self, squares_changed: bool) -> None:
        if squares_changed:
            self.show_state()
            self.post_message(self.Changed())
        else:
            self._show_status()

    def _show_status(self) -> None:
        canvas, vault = self.canvas, self.canvas.entry.vault
        if canvas.brush:
            shown = "space" if canvas.brush == " " else canvas.brush
            self._brush.say(
                "Brush ", (shown, f"bold {colours.TORCH}"), ": click paints, esc puts it down"
            )
        else:
            self._brush.say("Type a glyph, or pick a brush in the legend")
        problem = next(iter(vault.problems), None)
        lines: list[str | tuple[str, str]] = []
        glyph = canvas.brush
        if vault.width:
            column, row = canvas.cursor
            glyph = vault.rows[row][column]
            lines += (
                (f"{column},{row}  ", colours.MUTED),
                (f"{glyph} ", "bold"),
                vault.legend[glyph].text,
            )
        if canvas.refusal:
            lines = [(f"✗ {canvas.refusal}", colours.DANGER)]
        elif problem:
            lines.append((f"\n✗ line {problem.line}: {problem.message}", colours.DANGER))
        elif canvas.brush and canvas.brush in vault.legend and canvas.brush != glyph:
            lines += (
                ("\nbrush  ", colours.MUTED),
                f"{canvas.brush} {vault.legend[canvas.brush].text}",
            )
        self._status.say(*lines)

    def _draw_entry(self, entry: Entry, width: int) -> Sequence[Piece]:
        vault = entry.vault
        size = f" {vault.width}x{vault.height}" if vault.width else " -"
        mark = "*" if entry.document.has_changed(entry.place) else "!" if vault.problems else " "
        name, room = printable(vault.name), max(2, width - len(size) - 1)
        if len(name) > room:  # Names in one file often differ only at the end.
            name = f"{name[: room // 3]}…{name[room // 3 + 1 - room :]}"
        return (
            (mark, ink(colours.TORCH)),
            (set_cell_size(name, room), ink()),
            (size, ink(colours.MUTED)),
        )

    def _draw_glyph(self, glyph: str, width: int) -> Sequence[Piece]:
        vault = self.canvas.entry.vault
        kind, text = vault.legend[glyph]
        shown, style = look_of(glyph, kind)
        used = any(glyph in row for row in vault.rows)
        return (f" {shown} ", style), (f" {text}", ink(None if used else colours.MUTED))

    @on(Input.Changed)
    def _filter(self, event: Input.Changed) -> None:
        words = event.value.casefold().split()

        def matches(entry: Entry) -> bool:
            path = entry.document.path
            file = path.as_posix() if "/" in event.value else path.name
            text = f"{entry.vault.name} {file}".casefold()
            return all(word in text for word in words)

        found = list(filter(matches, self.desk.entries))
        found.sort(key=lambda entry: not all(word in entry.vault.name.casefold() for word in words))
        self._count.say(f"{len(found):,}", layout=True)
        self.shelf.show(found)
        if words:  # With no match, not whatever the letters so far happened to match.
            self._before_search = self._before_search or self.canvas.entry
            self.open(found[0] if found else self._before_search)
        else:
            self._before_search = None
            self.open(self.canvas.entry, self.canvas.cursor)

    @on(Input.Submitted)
    def _leave_filter(self) -> None:
        self.screen.set_focus(self.canvas)

    def on_key(self, event: events.Key) -> None:
        if self.filter.has_focus and event.key in ("up", "down"):
            event.stop()
            self.action_turn(1 if event.key == "down" else -1)

    @on(Rows.Picked)
    def _picked(self, event: Rows.Picked) -> None:
        if event.rows is self.legend:
            self.canvas.take_brush(self.legend.items[event.index])
        elif (
            event.index == self.shelf.cursor and self.shelf.items[event.index] != self.canvas.entry
        ):
            self.open(self.shelf.items[event.index])
        if event.firmly:
            self.screen.set_focus(self.canvas)

    def action_find(self) -> None:
        self.screen.set_focus(self.filter)

    def action_turn(self, by: int) -> None:
        if listed := self.shelf.items:
            place = 0 if self.shelf.cursor is None else self.shelf.cursor + by
            self.open(listed[max(0, min(len(listed) - 1, place))])

    def action_pick(self) -> None:
        (column, row), vault = self.canvas.cursor, self.canvas.entry.vault
        if vault.width:
            self.canvas.take_brush(vault.rows[row][column])

    def action_put_down(self) -> None:
        if self.canvas.has_focus:
            self.canvas.take_brush(None)
        self.screen.set_focus(self.canvas)

    def action_undo(self) -> None:
        self._went_through(self.canvas.entry.document.undo(), "undo")

    def action_redo(self) -> None:
        self._went_through(self.canvas.entry.document.redo(), "redo")

    def _went_through(self, edit: Edit | None, verb: str) -> None:
        if edit is None:
            self.canvas.refusal = f"nothing to {verb} in {self.canvas.entry.document.path.name}"
            self._show_status()
            return
        self.open(Entry(self.canvas.entry.document, edit.before.index), edit.square)
        self.post_message(self.Changed())

    def action_stamp(self) -> None:
        entry = self.canvas.entry
        if entry.vault.dialect != Kharne.name:
            self.notify("Only a Kharne grid can be stamped into a floor.", severity="warning")
        elif all(plan.rows for plan in self.desk.sheet.floors):
            self.notify("This sheet's floors are drawn, so they take no vault.", severity="warning")
        else:
            self.desk.stamped = [entry]
            self.post_message(self.Changed())
            self.notify(printable(f"The floor's vault is now {entry.vault.name}."), markup=False)


def _first_drawn(entries: Sequence[Entry]) -> Entry:
    return next((entry for entry in entries if entry.vault.width), entries[0])
