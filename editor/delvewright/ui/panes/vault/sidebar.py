"""The list of vaults with its filter, and the legend, which is the palette too."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from rich.cells import set_cell_size
from textual import events, on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widgets import Input

from delvewright.core.text import printable
from delvewright.ui.panes.vault.looks import look_of
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import text_style
from delvewright.ui.widgets.captions import Caption
from delvewright.ui.widgets.rows import Piece, Rows
from delvewright.vault.dialects.crawl.dialect import Crawl
from delvewright.workspace.documents.vault import Entry
from delvewright.workspace.search import Flagged, asks_for_findings, flag_files, search

if TYPE_CHECKING:
    from delvewright.ui.panes.vault.pane import VaultPane

FILTER_HELP = "Try words, tag:water, mons:orc, <20x12, has:findings, has:lua, is:unsaved."


class Sidebar(Vertical):
    @dataclass
    class Flagging(Message):
        share: float
        flagged: Flagged

    def __init__(self, pane: VaultPane) -> None:
        super().__init__(id="sidebar")
        self._pane = pane
        self.filter = Input(placeholder="find a vault", compact=True, id="filter")
        self.filter.cursor_blink = False  # A blink is a redraw, and a paused app does none.
        self.shelf = Rows(self._draw_entry, "no vault matches", id="shelf")
        self.legend = Rows(self._draw_glyph, "", id="legend")
        self.legend.border_title = "Legend"
        self._count = Caption("count")
        self._before_search: Entry | None = None
        self._flagged: Flagged = set()
        self._live: dict[tuple[Path, str], bool] = {}
        """What the pane has seen for itself, which outranks the saved files."""
        self._scanned: set[Path] = set()
        self._progress = 1.0
        self._told: object = None

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar"):
            yield self.filter
            yield self._count
        yield self.shelf
        yield self.legend

    def reset(self) -> None:
        self._before_search = None
        self._flagged, self._live, self._scanned = set(), {}, set()
        self.clear_filter()

    def clear_filter(self) -> None:
        with self.prevent(Input.Changed):
            self.filter.value = ""
        self.restock()

    def restock(self) -> None:
        flagged = {key for key in (*self._flagged, *self._live) if self._live.get(key, True)}
        found = search(self._pane.desk.entries, self.filter.value, flagged)
        progress = f" {self._progress:.0%}" if self._progress < 1 else ""
        self._count.say(f"{len(found):,}{progress}", layout=True)
        self.shelf.show(found)
        self.point_at(self._pane.easel.entry)

    def point_at(self, entry: Entry) -> None:
        listed = self.shelf.items
        self.shelf.show(listed, listed.index(entry) if entry in listed else None)

    def show_legend(self) -> None:
        vault = self._pane.easel.vault
        used = set("".join(vault.rows))
        if (told := (used, self._pane.legend)) != self._told:
            self._told = told
            self.legend.show(sorted(told[1], key=lambda glyph: glyph not in used))
        self.shelf.refresh_cursor()

    def note_findings(self, entry: Entry, has_any: bool) -> None:
        self._live[entry.document.path, entry.vault.name] = has_any
        self.shelf.refresh_cursor()

    def turn(self, by: int) -> None:
        if listed := self.shelf.items:
            place = 0 if self.shelf.cursor is None else self.shelf.cursor + by
            self._pane.open(listed[max(0, min(len(listed) - 1, place))])

    def _draw_entry(self, entry: Entry, width: int) -> Sequence[Piece]:
        vault, document = entry.vault, entry.document
        size = f" {vault.width}x{vault.height}" if vault.width else " -"
        key = document.path, vault.name
        faulty = self._live.get(key, key in self._flagged or bool(vault.problems))
        mark = "*" if document.has_changed(vault.index) else "!" if faulty else " "
        name, room = printable(vault.name), max(2, width - len(size) - 1)
        if len(name) > room:  # Names in one file often differ only at the end.
            name = f"{name[: room // 3]}…{name[room // 3 + 1 - room :]}"
        return (
            (mark, text_style(colours.TORCH)),
            (set_cell_size(name, room), text_style()),
            (size, text_style(colours.MUTED)),
        )

    def _draw_glyph(self, glyph: str, width: int) -> Sequence[Piece]:
        vault, legend = self._pane.easel.vault, self._pane.legend
        if glyph not in legend:
            return ()
        kind, text = legend[glyph]
        shown, style = look_of(glyph, kind)
        used = any(glyph in row for row in vault.rows)
        return (f" {shown} ", style), (f" {text}", text_style(None if used else colours.MUTED))

    @on(Input.Changed)
    def _filter(self) -> None:
        query, pane = self.filter.value, self._pane
        if asks_for_findings(query):
            self._scan()
        self.restock()
        if query.strip():  # With no match, not whatever the letters so far happened to match.
            self._before_search = self._before_search or pane.easel.entry
            pane.open(self.shelf.items[0] if self.shelf.items else self._before_search)
        else:
            self._before_search = None

    def _scan(self) -> None:
        desk = self._pane.desk
        if not (paths := [each.path for each in desk.shelved if each.path not in self._scanned]):
            return
        self._scanned.update(paths)
        self._progress = 0
        library = [
            book.path for book in self._pane.library if book.path and book.dialect == Crawl.name
        ]

        def scan() -> None:
            for step in flag_files(paths, desk.dialect, library):
                if not self.post_message(self.Flagging(*step)):
                    return

        threading.Thread(target=scan, daemon=True).start()

    @on(Flagging)
    def _flagging(self, event: Flagging) -> None:
        self._flagged |= event.flagged
        self._progress = event.share
        self.restock()
        if self.filter.has_focus and self.shelf.cursor is None:
            self.turn(0)

    @on(Input.Submitted)
    def _leave_filter(self) -> None:
        self._pane.leave_filter()

    def on_key(self, event: events.Key) -> None:
        if self.filter.has_focus and event.key in ("up", "down"):
            event.stop()
            self.turn(1 if event.key == "down" else -1)

    @on(Rows.Picked)
    def _picked(self, event: Rows.Picked) -> None:
        event.stop()
        if event.rows is self.legend:
            self._pane.take_brush(event.item)
        elif event.index == self.shelf.cursor and event.rows is self.shelf:
            self.turn(0)
        if event.firmly:
            self._pane.focus_canvas()
