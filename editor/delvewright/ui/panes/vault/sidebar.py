"""The list of vaults with its search box, and the legend, from which a brush is picked."""

from collections.abc import Sequence

from rich.cells import set_cell_size
from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.events import Key
from textual.widgets import Input

from delvewright.core.text import printable
from delvewright.ui.panes.vault.glyph_cells import glyph_cell
from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import TextLabel
from delvewright.ui.widgets.text_box import TextBox
from delvewright.ui.widgets.virtual_list import TextRun, VirtualList
from delvewright.vault.tiles import Meaning
from delvewright.workspace import events
from delvewright.workspace.documents.vault import VaultRef
from delvewright.workspace.workspace import Workspace

_NO_MATCH = "no vault matches"


class Sidebar(Vertical):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(id="sidebar")
        self._workspace = workspace
        self._editor = workspace.editor
        self._search = workspace.search
        self.search_box = TextBox(placeholder="find a vault", compact=True, id="filter")
        self.search_box.cursor_blink = False  # A blink is a redraw, and a paused app does none.
        self.vault_list = VirtualList(self._draw_vault, _NO_MATCH, id="vault-list")
        self._legend_list = VirtualList(self._draw_glyph, "", id="legend")
        self._legend_list.border_title = "Legend"
        self._count = TextLabel("count")
        self._pointed_at: VaultRef | None = None
        self._legend_of: VaultRef | None = None
        self._before_search: VaultRef | None = None
        self._legend: dict[str, Meaning] = {}
        self._used_glyphs: set[str] = set()

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar"):
            yield self.search_box
            yield self._count
        yield self.vault_list
        yield self._legend_list

    def on_mount(self) -> None:
        subscribe = self._workspace.events.subscribe
        subscribe(events.SearchChanged, self._show_matches)
        subscribe(events.VaultEditorChanged, lambda _: self._show_vault())
        subscribe(events.VaultAnalysed, lambda _: self._show_vault())
        self._show_matches(events.SearchChanged())
        self._show_vault()

    def _show_matches(self, event: events.SearchChanged) -> None:
        if event.is_cleared:
            self._before_search = None
            with self.search_box.prevent(Input.Changed):
                self.search_box.value = ""
        progress = f" {self._search.progress:.0%}" if self._search.progress < 1 else ""
        progress = progress or ("…" if self._search.is_searching else "")
        warning = " ✗" if self._search.unchecked else "", colours.DANGER
        self._count.set_text(f"{len(self._search.matches):,}{progress}", warning, layout=True)
        self.vault_list.empty = _NO_MATCH
        if progress:
            self.vault_list.empty = "searching…" if self._search.is_searching else "checking…"
        if self._search.unchecked:
            self.vault_list.empty = "not all were checked"
        self._point_at_vault()
        if self.search_box.has_focus and self.vault_list.cursor is None:
            self.open_next(0)  # The check for findings has brought the first matches.

    def _point_at_vault(self) -> None:
        ref = self._pointed_at = self._editor.ref
        matches = self._search.matches
        self.vault_list.show(matches, matches.index(ref) if ref in matches else None)

    def _show_vault(self) -> None:
        is_other_vault = self._editor.ref != self._legend_of
        self._legend_of = self._editor.ref
        if self._editor.ref != self._pointed_at:
            self._point_at_vault()
        self.vault_list.refresh_changed()
        legend = self._workspace.analyser.legend_of(self._editor.vault)
        used = set("".join(self._editor.vault.rows))
        if is_other_vault or (used, legend) != (self._used_glyphs, self._legend):
            self._used_glyphs = used
            self._legend = legend
            # Rows stay where they are while one vault is painted, or the next click would miss.
            kept = [] if is_other_vault else [g for g in self._legend_list.items if g in legend]
            self._legend_list.show(
                list(dict.fromkeys([*kept, *sorted(legend, key=lambda g: g not in used)]))
            )

    def _open(self, ref: VaultRef) -> None:
        if ref.exists:
            self._workspace.edit_vault(self._editor.open, ref)

    def open_next(self, by: int) -> None:
        if matches := self._search.matches:
            index = 0 if self.vault_list.cursor is None else self.vault_list.cursor + by
            self._open(matches[max(0, min(len(matches) - 1, index))])

    def _draw_vault(self, ref: VaultRef, width: int) -> Sequence[TextRun]:
        vault = ref.vault
        has_findings = self._search.has_findings(ref)
        mark = "!" if has_findings or (has_findings is None and vault.problems) else " "
        size = f" {vault.width}x{vault.height}" if vault.width else " -"
        match = self._search.match_of(ref)
        if match and (frequency := match.frequency):
            size = (
                f" w:{frequency.weight}"
                if frequency.chance is None
                else f" {frequency.chance * 100:g}%"
            )
        name = printable(vault.name)
        room = max(2, width - len(size) - 1)
        if len(name) > room:  # Names in one file often differ only at the end.
            name = f"{name[: room // 3]}…{name[room // 3 + 1 - room :]}"
        sign = "*" if ref.is_dirty else mark, colours.text_style(colours.TORCH)
        return sign, set_cell_size(name, room), (size, colours.MUTED_TEXT)

    def _draw_glyph(self, glyph: str, width: int) -> Sequence[TextRun]:
        kind, text = self._legend[glyph]
        shown, style = glyph_cell(glyph, kind)
        colour = None if glyph in self._used_glyphs else colours.MUTED
        return (f" {shown} ", style), (f" {text}", colours.text_style(colour))

    @on(Input.Changed)
    def _find(self) -> None:
        query = self.search_box.value
        before = self._before_search or self._editor.ref
        self._before_search = before if query.strip() else None
        self._search.find(query)
        if query.strip():  # With no match, not whatever the letters so far happened to match.
            self._open(self._search.matches[0] if self._search.matches else before)

    def on_key(self, event: Key) -> None:
        if self.search_box.has_focus and event.key in ("up", "down"):
            event.stop()
            self.open_next(1 if event.key == "down" else -1)

    @on(VirtualList.Picked, "#vault-list")
    def _pick_vault(self, event: VirtualList.Picked) -> None:
        if event.index == self.vault_list.cursor:  # Or a later key has moved on already.
            self._open(event.item)

    @on(VirtualList.Picked, "#legend")
    def _pick_brush(self, event: VirtualList.Picked) -> None:
        self._workspace.edit_vault(setattr, self._editor, "brush", event.item)
