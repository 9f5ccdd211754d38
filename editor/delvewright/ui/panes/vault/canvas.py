"""The vault's squares, with the cursor, the shape in hand and the marks of the linter."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, ClassVar

from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region

from delvewright.core.geometry import Square, line
from delvewright.ui.keys import act_at_once
from delvewright.ui.panes.vault.looks import look_of, widened
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import text_style
from delvewright.ui.widgets.grid import Cell, Grid
from delvewright.vault.dialects.common.packs import packs_of
from delvewright.vault.legend import Kind
from delvewright.workspace.editors.vault_editor import SHAPES, Tool

if TYPE_CHECKING:
    from delvewright.ui.panes.vault.pane import VaultPane

_LEFT_BUTTON, _RIGHT_BUTTON = 1, 3
_NO_MAP = "This vault draws no map."
_FAR = 10**6
_WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_ENDS = {"home": (-_FAR, 0), "end": (_FAR, 0)}

_SELECTED = text_style(colours.NIGHT, "#b9b2a2")
_PENDING = text_style(colours.NIGHT, colours.TORCH, bold=True)
_FAULT = text_style(colours.PARTY, "#b3261c", bold=True, underline=True)
_REACHED, _CUT_OFF = text_style(None, "#1f5a2a"), text_style(None, "#7a1f1a", underline=True)
_TWIN = text_style(None, "#6b5a2a", underline=True)
_ROUTE = text_style(None, "#2a4f6b", underline=True)


class Canvas(Grid):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"move{way}", show=False) for key, way in (_WAYS | _ENDS).items()),
        *(
            Binding(f"shift+{key}", f"select{way}", show=False)
            for key, way in (_WAYS | _ENDS).items()
        ),
        *(
            Binding(f"ctrl+{key},alt+{key}", f"carry{way}", show=False)
            for key, way in _WAYS.items()
        ),
        Binding("enter", "press", show=False),
        Binding("delete,backspace", "erase", show=False),
    ]

    def __init__(self, pane: VaultPane) -> None:
        super().__init__()
        self._pane, self.easel = pane, pane.easel
        self.cell_width = 1
        self.shows_reach = False
        self._marks: dict[Square, tuple[str | None, Style]] = {}
        self._drag: str | None = None
        self._last: Square = (0, 0)

    def redraw(self) -> None:
        vault = self.easel.vault
        self._marks = self._work_out_marks()
        self.set_extent(
            *((vault.width * self.cell_width, vault.height) if vault.width else (len(_NO_MAP), 1))
        )
        self.on_resize()

    def _work_out_marks(self) -> dict[Square, tuple[str | None, Style]]:
        easel, insight = self.easel, self._pane.insight
        marks: dict[Square, tuple[str | None, Style]] = {}
        if insight and self.shows_reach:
            marks |= {
                at: (None, _REACHED if reached else _CUT_OFF)
                for at, reached in insight.reached.items()
            }
        for number, pack in enumerate(packs_of(easel.vault)):
            for leg in pairwise((pack.at, *pack.route)):
                if all(map(easel.bounds.holds, leg)):
                    marks |= dict.fromkeys(line(*leg), (None, _ROUTE))
            marks |= dict.fromkeys(pack.route, ("•", _ROUTE))
            colour = {"Meat": colours.FACTIONS[0], "Line": colours.FACTIONS[1]}.get(
                pack.faction or ""
            )
            style = text_style(
                colours.NIGHT,
                colour or colours.NO_FACTION,
                bold=True,
                underline=number == easel.pack,
            )
            marks[pack.at] = (
                (pack.role or "m")[:1].upper() if (pack.role or "m")[:1].isascii() else "M",
                style,
            )
        if insight:
            marks |= {each.square: (None, _FAULT) for each in insight.findings if each.square}
        marks |= dict.fromkeys(easel.twins([easel.cursor]) - {easel.cursor}, (None, _TWIN))
        return marks | dict.fromkeys(easel.pending, (easel.brush, _PENDING))

    def cells(self, row: int, start: int, end: int) -> Sequence[Cell]:
        easel, vault, wide = self.easel, self.easel.vault, self.cell_width
        if not vault.width:
            return [(char, text_style(colours.MUTED, colours.NIGHT)) for char in _NO_MAP[start:end]]
        cells: list[Cell] = []
        first, legend = start // wide, self._pane.legend
        for column, glyph in enumerate(
            vault.rows[row][first : -(-end // wide)] if row < vault.height else "", first
        ):
            kind = legend[glyph].kind
            char, style = look_of(glyph, kind)
            if mark := self._marks.get((column, row)):
                char, style = look_of(mark[0] or glyph, Kind.UNKNOWN)[0], style + mark[1]
            if easel.selection and easel.selection.holds((column, row)):
                style = _SELECTED
            if (column, row) == easel.cursor:
                colour = colours.PARTY if self.has_focus else colours.MUTED
                style = text_style(colour, colours.NIGHT, bold=True, reverse=True)
            cells += widened((char, style), kind, wide)
        return cells[start - first * wide :][: end - start]

    def on_resize(self) -> None:
        if self.size.area:
            column, row = self.easel.cursor
            cursor = Region(column * self.cell_width, row, self.cell_width, 1)
            self.scroll_to_region(cursor, animate=False, immediate=True, force=True)

    def _step(self, across: int, down: int) -> Square:
        return self.easel.cursor[0] + across, self.easel.cursor[1] + down

    def action_move(self, across: int, down: int) -> None:
        selecting = self.easel.tool is Tool.SELECT and self.easel.anchor is not None
        self._pane.attempt(self.easel.move_to, self._step(across, down), selecting)

    def action_select(self, across: int, down: int) -> None:
        self._pane.attempt(self.easel.move_to, self._step(across, down), True)

    def action_carry(self, across: int, down: int) -> None:
        self._pane.attempt(self.easel.move_selection, across, down)

    def action_press(self) -> None:
        placing = self.easel.tool in (Tool.PACK, Tool.ROUTE)
        self._pane.attempt(self._pane.pack_actions.press if placing else self.easel.press)

    def action_erase(self) -> None:
        routing = self.easel.tool is Tool.ROUTE
        self._pane.attempt(self._pane.pack_actions.drop_last_stop if routing else self.easel.erase)

    async def on_key(self, event: events.Key) -> None:
        if event.is_printable and event.character:
            event.stop()
            self._pane.attempt(self._type, event.character)
        else:
            await act_at_once(self, event)

    def _type(self, glyph: str) -> None:
        self.easel.apply(glyph)
        self.show_at_once(self.easel.cursor[1])

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        if len(event.text) == 1:  # How some input methods type.
            self._pane.attempt(self.easel.apply, event.text)
        else:
            self._pane.attempt(self._pane.clip_actions.paste_text, event.text)

    def _square_under(self, event: events.MouseEvent) -> Square:
        column, row = self.cell_under(event)
        return column // self.cell_width, row

    def on_mouse_down(self, event: events.MouseDown) -> None:
        easel, square = self.easel, self._square_under(event)
        if not easel.bounds.holds(square) or event.button not in (_LEFT_BUTTON, _RIGHT_BUTTON):
            return
        self._last = square
        has_no_brush = easel.tool is Tool.PENCIL and not easel.brush
        if event.button == _RIGHT_BUTTON:
            easel.move_to(square)
            self._pane.action_pick()
        elif easel.selection and easel.selection.holds(square) and easel.tool is not Tool.REPLACE:
            self._drag = "carry"
        elif easel.tool is Tool.SELECT or has_no_brush:
            easel.anchor = easel.selection = None
            self._drag = "select"
            self._pane.attempt(easel.move_to, square)
        else:
            self._press_at(square)
        if self._drag:
            self.capture_mouse()

    def _press_at(self, square: Square) -> None:
        easel = self.easel
        selection = easel.selection if easel.tool is Tool.REPLACE else None
        easel.move_to(square)
        easel.selection = selection
        if easel.tool in (Tool.PENCIL, Tool.ERASER):
            self._drag, easel.stroke = "paint", object()
        elif easel.tool in SHAPES and easel.anchor is None:
            self._drag = "shape"
        self.action_press()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        easel, start, square = self.easel, self._last, self._square_under(event)
        if self._drag and not event.button:  # The button came up outside the terminal.
            self.on_mouse_up()
        if not self._drag or square == start:
            return
        self._last = square
        if self._drag == "carry":
            self._pane.attempt(easel.move_selection, square[0] - start[0], square[1] - start[1])
        elif self._drag == "paint":
            easel.move_to(square)
            glyph = "." if easel.tool is Tool.ERASER else easel.brush
            self._pane.attempt(easel.paint, filter(easel.bounds.holds, line(start, square)), glyph)
        else:
            self._pane.attempt(easel.move_to, square, self._drag == "select")

    def on_mouse_up(self) -> None:
        """A shape ends here if it was dragged, and at the next click if it was not."""
        drag, self._drag, self.easel.stroke = self._drag, None, None
        self.release_mouse()
        if drag == "shape" and self.easel.anchor != self.easel.cursor:
            self.action_press()
        elif drag == "select":
            self.easel.anchor = None
