"""The vault's squares, with the cursor, the shape in hand and the marks of the linter."""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import ClassVar, Literal

from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region

from delvewright.core.errors import InputError
from delvewright.core.geometry import Square, ahead, line
from delvewright.dungeon.colours import NO_FACTION
from delvewright.ui.panes.vault.glyph_cells import glyph_cell, widen_cell
from delvewright.ui.prompts.packs import pack_menu, place_pack
from delvewright.ui.theme.colours import MUTED, NIGHT, PARTY, TORCH, text_style
from delvewright.ui.widgets.dialogs import Prompter
from delvewright.ui.widgets.grid import Cell, Grid
from delvewright.ui.widgets.textual_internals import act_at_once
from delvewright.vault.dialects.common.packs import packs_of
from delvewright.vault.new_vaults import records_in, with_pasted_record
from delvewright.vault.tiles import Kind
from delvewright.workspace.editors.vault_editor import FLOOR, PACK_TOOLS, SHAPES, Tool
from delvewright.workspace.events import VaultAnalysed, VaultEditorChanged
from delvewright.workspace.workspace import Workspace

_LEFT_BUTTON = 1
_RIGHT_BUTTON = 3
_NO_MAP = "This vault draws no map."
_FAR = 10**6
_STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_MOVES = _STEPS | {"home": (-_FAR, 0), "end": (_FAR, 0)}

_SELECTED = text_style(NIGHT, "#b9b2a2")
_PENDING = text_style(NIGHT, TORCH, bold=True)
_FAULT = text_style(PARTY, "#b3261c", bold=True, underline=True)
_REACHED = text_style(None, "#1f5a2a")
_CUT_OFF = text_style(None, "#7a1f1a", underline=True)
_MIRRORED = text_style(None, "#6b5a2a", underline=True)
_ROUTE = text_style(None, "#2a4f6b", underline=True)

_SquareMarks = dict[Square, tuple[str | None, Style]]
"""For some squares, a glyph to draw in place of their own, and a style to add."""


class Canvas(Grid):
    BINDINGS: ClassVar[list[BindingType]] = [
        *(Binding(key, f"move{by}", show=False) for key, by in _MOVES.items()),
        *(Binding(f"shift+{key}", f"move{(*by, True)}", show=False) for key, by in _MOVES.items()),
        *(Binding(f"ctrl+{key},alt+{key}", f"carry{by}", show=False) for key, by in _STEPS.items()),
        Binding("enter", "press", show=False),
        Binding("delete", "erase", show=False),
        Binding("backspace", "take_back", show=False),
    ]

    def __init__(self, workspace: Workspace, prompter: Prompter) -> None:
        super().__init__()
        self._workspace = workspace
        self._editor = workspace.editor
        self._edit = workspace.edit_vault
        self._prompter = prompter
        self.cell_width = 1
        self.shows_reach = False
        self._marks: _SquareMarks = {}
        self._drag: Literal["carry", "select", "paint", "shape"] | None = None
        self._drag_square: Square = (0, 0)

    def on_mount(self) -> None:
        self._workspace.events.subscribe(VaultEditorChanged, lambda _: self.redraw())
        self._workspace.events.subscribe(VaultAnalysed, lambda _: self.redraw())
        self.redraw()

    def redraw(self) -> None:
        vault = self._editor.vault
        self._marks = self._find_marks()
        self.set_extent(vault.width * self.cell_width or len(_NO_MAP), vault.height or 1)
        self.on_resize()

    def _find_marks(self) -> _SquareMarks:
        editor = self._editor
        analysis = self._workspace.analyser.result
        marks: _SquareMarks = {}
        if analysis and self.shows_reach:
            for square, is_reached in analysis.reached.items():
                marks[square] = None, _REACHED if is_reached else _CUT_OFF
        factions = [pack.faction for pack in packs_of(editor.vault) if pack.faction]
        for index, pack in enumerate(packs_of(editor.vault)):
            for leg in pairwise((pack.at, *pack.route)):
                if all(map(editor.bounds.holds, leg)):
                    marks |= dict.fromkeys(line(*leg), (None, _ROUTE))
            marks |= dict.fromkeys(pack.route, ("•", _ROUTE))
            sheet = self._workspace.files.sheet_document.sheet
            letter = pack.role[0].upper() if pack.role and pack.role[0].isascii() else "M"
            colour = sheet.colours(*factions).get(pack.faction or "", NO_FACTION)
            style = text_style(NIGHT, colour, bold=True, underline=index == editor.pack)
            marks[pack.at] = letter, style
        if analysis:
            marks |= {each.square: (None, _FAULT) for each in analysis.findings if each.square}
        mirrored = editor.with_symmetry([editor.cursor]) - {editor.cursor}
        marks |= dict.fromkeys(mirrored, (None, _MIRRORED))
        return marks | dict.fromkeys(editor.pending, (editor.brush, _PENDING))

    def cells(self, row: int, start: int, end: int) -> Sequence[Cell]:
        editor = self._editor
        wide = self.cell_width
        if not editor.vault.width:
            return [(char, text_style(MUTED, NIGHT)) for char in _NO_MAP[start:end]]
        cells: list[Cell] = []
        first = start // wide
        legend = self._workspace.analyser.legend_of(editor.vault)
        glyphs = editor.vault.rows[row] if row < editor.vault.height else ""
        for column, glyph in enumerate(glyphs[first : -(-end // wide)], first):
            kind = legend[glyph].kind
            char, style = glyph_cell(glyph, kind)
            if mark := self._marks.get((column, row)):
                char, _ = glyph_cell(mark[0] or glyph, Kind.UNKNOWN)
                style += mark[1]
            if editor.selection and editor.selection.holds((column, row)):
                style = _SELECTED
            if (column, row) == editor.cursor:
                colour = PARTY if self.has_focus else MUTED
                style = text_style(colour, NIGHT, bold=True, reverse=True)
            cells += widen_cell((char, style), kind, wide)
        return cells[start - first * wide :][: end - start]

    def on_resize(self) -> None:
        if self.size.area:
            column, row = self._editor.cursor
            cursor = Region(column * self.cell_width, row, self.cell_width, 1)
            self.scroll_to_region(cursor, animate=False, immediate=True, force=True)

    def action_move(self, across: int, down: int, selecting: bool = False) -> None:
        editor = self._editor
        selecting |= editor.tool is Tool.SELECT and editor.anchor is not None
        self._edit(editor.move_to, ahead(editor.cursor, (across, down)), selecting)

    def action_carry(self, across: int, down: int) -> None:
        self._edit(self._editor.move_selection, across, down)

    def action_press(self) -> None:
        self._edit(self._use_pack_tool if self._editor.tool in PACK_TOOLS else self._editor.press)

    def action_erase(self) -> None:
        if self._editor.tool is Tool.ROUTE:
            self._edit(lambda: self._workspace.vault_packs.drop_stop(self._chosen_pack()))
        else:
            self._edit(self._editor.erase)

    def action_take_back(self) -> None:
        if self._editor.tool is Tool.TYPING and not self._editor.selection:
            self._edit(self._editor.take_back_glyph)
        else:
            self.action_erase()

    def _chosen_pack(self) -> int:
        if self._editor.pack is None:
            raise InputError("choose a pack first: press enter on it, or click it")
        return self._editor.pack

    def _use_pack_tool(self) -> None:
        editor = self._editor
        pack_editor = self._workspace.vault_packs
        found = editor.pack_at_cursor
        if editor.tool is Tool.MOVE_PACK:
            pack_editor.move(self._chosen_pack(), editor.cursor)
            editor.tool = Tool.PACK
        elif editor.tool is Tool.ROUTE and found in (None, editor.pack):
            pack_editor.add_stop(self._chosen_pack(), editor.cursor)
        elif found is None:
            place_pack(pack_editor, self._prompter, editor.cursor)
        else:
            editor.pack = found
            if editor.tool is Tool.PACK:
                move = partial(editor.use_tool, Tool.MOVE_PACK)
                draw_route = partial(editor.use_tool, Tool.ROUTE)
                menu = pack_menu(pack_editor, found, self._prompter, move, draw_route)
                self._prompter.choose("This pack", menu)

    async def on_key(self, event: events.Key) -> None:
        if event.is_printable and event.character:
            event.stop()
            self._edit(self._type, event.character)
        else:
            await act_at_once(self, event)

    def _type(self, glyph: str) -> None:
        self._editor.apply(glyph)
        self.show_at_once(self._editor.cursor[1])

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        is_typed = len(event.text) == 1  # That is how some input methods type.
        self._edit(self._editor.apply if is_typed else self._paste, event.text)

    def _paste(self, text: str) -> str:
        """Add whole records as new vaults. Other text, or any over a selection, is squares."""
        ref = self._editor.ref
        records = [] if self._editor.selection else records_in(text, ref.document.book)
        if not records:
            return self._editor.paste_clip(text)
        for comment, record in records:
            book, index = with_pasted_record(ref.document.book, ref.vault.index, record, comment)
            ref = ref.document.insert(book, index, ref)
            self._workspace.show_new_vault(ref)
        added = ref.vault.name if len(records) == 1 else f"{len(records)} vaults"
        return f"added {added}; to paste only a map, select its place first"

    def _square_under(self, event: events.MouseEvent) -> Square:
        column, row = self.cell_under(event)
        return column // self.cell_width, row

    def on_mouse_down(self, event: events.MouseDown) -> None:
        editor = self._editor
        square = self._square_under(event)
        if not editor.bounds.holds(square) or event.button not in (_LEFT_BUTTON, _RIGHT_BUTTON):
            return
        self._drag_square = square
        has_no_brush = editor.tool is Tool.PENCIL and not editor.brush
        is_in_selection = editor.selection and editor.selection.holds(square)
        if event.button == _RIGHT_BUTTON:
            editor.move_to(square)
            self._edit(editor.pick)
        elif is_in_selection and editor.tool is not Tool.REPLACE:
            self._drag = "carry"
        elif editor.tool in (Tool.SELECT, Tool.TYPING) or has_no_brush:
            editor.deselect()
            self._drag = "select"
            self._edit(editor.move_to, square)
        else:
            self._press_at(square)
        if self._drag:
            self.capture_mouse()

    def _press_at(self, square: Square) -> None:
        editor = self._editor
        selection = editor.selection if editor.tool is Tool.REPLACE else None
        editor.move_to(square)
        editor.selection = selection
        if editor.tool in (Tool.PENCIL, Tool.ERASER):
            self._drag = "paint"
            editor.stroke = object()
        elif editor.tool in SHAPES and editor.anchor is None:
            self._drag = "shape"
        self.action_press()

    def on_mouse_move(self, event: events.MouseMove) -> None:
        editor = self._editor
        start = self._drag_square
        square = self._drag_square = self._square_under(event)
        if self._drag and not event.button:  # The button came up outside the terminal.
            self.on_mouse_up()
        if not self._drag or square == start:
            return
        if self._drag == "carry":
            self._edit(editor.move_selection, square[0] - start[0], square[1] - start[1])
        elif self._drag == "paint":
            editor.move_to(square)
            # Escape may have put the brush down in the middle of the stroke.
            if glyph := FLOOR if editor.tool is Tool.ERASER else editor.brush:
                self._edit(editor.paint, filter(editor.bounds.holds, line(start, square)), glyph)
        else:
            self._edit(editor.move_to, square, self._drag == "select")

    def on_mouse_up(self) -> None:
        """End a drag. A shape ends here if it was dragged, and at the next click if it was not."""
        drag = self._drag
        self._drag = None
        self._editor.stroke = None
        self.release_mouse()
        if drag == "shape" and self._editor.anchor != self._editor.cursor:
            self.action_press()
        elif drag == "select":
            self._editor.anchor = None
