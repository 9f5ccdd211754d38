"""Drawing on one vault: the cursor, the brush, the tools and the selection.

Each edit raises InputError, and changes nothing, if the file could not hold it.
"""

from collections.abc import Callable, Iterable, Sequence
from enum import StrEnum
from itertools import chain
from typing import NamedTuple, TypeVar

from delvewright.core import shapes
from delvewright.core.errors import InputError
from delvewright.core.geometry import Rect, Square, line
from delvewright.core.shapes import Symmetry
from delvewright.vault import editing
from delvewright.vault.dialects.common import packs
from delvewright.vault.model import Vault
from delvewright.workspace.documents.vault import VaultRef
from delvewright.workspace.editors.clipboard import Clip, clip_from_text

T = TypeVar("T")
FLOOR = "."
"""In every dialect. It is what the eraser leaves, and what new squares are."""
_NO_MAP = "this vault draws no map: resize it to give it one"
Origins = Sequence[Sequence[Square | None]]
"""For each square of a new map, where it was in the old one."""
Destinations = dict[Square, Square]


class Tool(StrEnum):
    PENCIL = "pencil"
    TYPING = "typing"
    LINE = "line"
    RECTANGLE = "rectangle"
    FILLED_RECTANGLE = "filled rectangle"
    ELLIPSE = "ellipse"
    FILLED_ELLIPSE = "filled ellipse"
    FILL = "flood fill"
    REPLACE = "replace"
    ERASER = "eraser"
    PICK = "pick"
    SELECT = "select"
    PACK = "pack"
    ROUTE = "route"
    MOVE_PACK = "move the pack"


PACK_TOOLS = (Tool.PACK, Tool.ROUTE, Tool.MOVE_PACK)


SHAPES: dict[Tool, Callable[[Square, Square], Iterable[Square]]] = {
    Tool.LINE: line,
    Tool.RECTANGLE: lambda a, b: (square for square, _ in shapes.between(a, b).edge()),
    Tool.FILLED_RECTANGLE: lambda a, b: shapes.between(a, b).squares(),
    Tool.ELLIPSE: lambda a, b: shapes.outline(shapes.ellipse(shapes.between(a, b))),
    Tool.FILLED_ELLIPSE: lambda a, b: shapes.ellipse(shapes.between(a, b)),
}


class _Lifted(NamedTuple):
    """A block that is still being moved, so that what lies under it is not lost yet."""

    block: Sequence[str]
    under: Vault
    home: Rect | None
    """Where it was lifted from. A pasted block has no home."""
    left_as: Vault | None = None
    left_at: Rect | None = None
    """The vault and the selection after it was last set down. If either changes, it has landed."""


class _Typing(NamedTuple):
    """Holds a run of typed glyphs. It ends when anything else moves the cursor."""

    margin: int
    """The column to which enter returns."""
    next_square: Square
    """It may be just beyond the map, where the cursor cannot go."""
    cursor: Square


class VaultEditor:
    def __init__(self, ref: VaultRef) -> None:
        self.ref = ref
        self.vault = ref.vault
        self.cursor: Square = (0, 0)
        self.brush: str | None = None
        self.tool = Tool.PENCIL
        self.symmetry = Symmetry.NONE
        self.anchor: Square | None = None
        """Where a shape or a selection began."""
        self.selection: Rect | None = None
        self.stroke: object = None
        """While it is set, edits undo as one."""
        self.pack: int | None = None
        self.clip: Clip | None = None
        self._lifted: _Lifted | None = None
        self._move_stroke: object = None
        self._typing: _Typing | None = None

    @property
    def bounds(self) -> Rect:
        return Rect(0, 0, self.vault.width, self.vault.height)

    @property
    def text_error(self) -> str:
        """Say why the text that has been typed for this vault is not in its file, if it is not."""
        return f"this text is not applied: {self.ref.draft.cause}" if self.ref.draft else ""

    @property
    def glyph(self) -> str:
        return self.vault.rows[self.cursor[1]][self.cursor[0]] if self.vault.width else ""

    def open(self, ref: VaultRef, cursor: Square = (0, 0)) -> None:
        if ref.vault.dialect != self.vault.dialect:
            self.brush = None
            if self.tool in PACK_TOOLS:
                self.tool = Tool.PENCIL
        if ref != self.ref:
            self.pack = None
            self._typing = None
        self.ref = ref
        self.vault = ref.vault
        self.deselect()
        self.move_to(cursor)

    def follow_document(self) -> None:
        """Take on any change of the file. If this vault is gone, open the one in its place."""
        if not self.ref.exists:
            refs = self.ref.document.refs
            self.open(refs[min(self.vault.index, len(refs) - 1)])
        self.vault = self.ref.vault
        self.cursor = self._clamped(self.cursor)
        if self.selection and not self.bounds.holds((self.selection.right, self.selection.bottom)):
            self.deselect()
        if self.anchor and not self.bounds.holds(self.anchor):
            self.anchor = None
        if self.pack is not None and self.pack >= len(packs.packs_of(self.vault)):
            self.pack = None

    def commit(self, vault: Vault, stroke: object = None) -> None:
        self.ref.document.replace(vault, self.cursor, stroke or self.stroke)
        self.follow_document()

    def undo(self) -> None:
        self._show_history_step(self.ref.document.undo(), "undo")

    def redo(self) -> None:
        self._show_history_step(self.ref.document.redo(), "redo")

    def _show_history_step(self, has_moved: bool, verb: str) -> None:
        document = self.ref.document
        if not has_moved:
            raise InputError(f"nothing to {verb} in {document.path.name}")
        self.follow_document()
        edited = VaultRef(document, document.state.edited or self.ref.id)
        if edited.exists:
            self.open(edited, document.state.square or (0, 0))

    def _clamped(self, square: Square) -> Square:
        column, row = square
        return max(0, min(self.bounds.right, column)), max(0, min(self.bounds.bottom, row))

    def move_to(self, square: Square, selecting: bool = False) -> None:
        if selecting:
            self.anchor = self.anchor or self.cursor
        elif self.selection:
            self.deselect()
        self.cursor = self._clamped(square)
        if selecting and self.anchor and self.vault.width:
            self.selection = shapes.between(self.anchor, self.cursor)

    def deselect(self) -> None:
        self.anchor = None
        self.selection = None

    def select_all(self) -> None:
        self.anchor = None
        self.selection = self.bounds if self.vault.width else None

    @property
    def pack_at_cursor(self) -> int | None:
        found = enumerate(packs.packs_of(self.vault))
        return next((index for index, pack in found if pack.at == self.cursor), None)

    def use_tool(self, tool: Tool) -> None:
        if tool in PACK_TOOLS and not self.vault.source.dialect.has_packs:
            raise InputError("only the common format has packs: convert this vault to it")
        if tool in PACK_TOOLS and self.pack_at_cursor is not None:
            self.pack = self.pack_at_cursor
        self.tool = tool
        self.anchor = None
        if tool not in (Tool.REPLACE, Tool.SELECT):
            self.selection = None

    def pick(self) -> None:
        self.brush = self.glyph or None

    def let_go(self) -> None:
        """Let go of one thing at a time: the shape or selection, then the tool, then the brush."""
        if self.anchor or self.selection:
            self.deselect()
        elif self.tool is not Tool.PENCIL:
            self.tool = Tool.PENCIL
        else:
            self.brush = None

    def with_symmetry(self, squares: Iterable[Square]) -> set[Square]:
        """Return the squares and their mirror images, as far as they lie on the map."""
        bounds = self.bounds
        images = (self.symmetry.images(each, bounds.width, bounds.height) for each in squares)
        return set(filter(bounds.holds, chain.from_iterable(images)))

    @property
    def pending(self) -> set[Square]:
        """Return the squares of the shape that is being drawn."""
        if self.anchor and not self.selection and self.tool in SHAPES:
            return self.with_symmetry(SHAPES[self.tool](self.anchor, self.cursor))
        return set()

    def paint(self, squares: Iterable[Square], glyph: str) -> None:
        if not self.vault.width:
            raise InputError(_NO_MAP)
        glyphs = dict.fromkeys(sorted(self.with_symmetry(squares)), glyph)
        self.commit(self.vault.with_glyphs(glyphs))

    def apply(self, glyph: str) -> None:
        """Paint what the tool is aimed at, and take the glyph as the brush."""
        if self.tool is Tool.TYPING and not self.selection:
            self._type(glyph)
            return
        squares: Iterable[Square] = [self.cursor]
        if self.tool is Tool.REPLACE and self.vault.width:
            area = (self.selection or self.bounds).squares()
            squares = [(c, r) for c, r in area if self.vault.rows[r][c] == self.glyph]
        elif self.selection:
            squares = self.selection.squares()
        elif self.tool is Tool.FILL and self.vault.width:
            squares = shapes.same_glyph_area(self.vault.rows, self.cursor)
        self.paint(self.pending or squares, glyph)
        self.brush = glyph
        self.anchor = None

    @property
    def _typed_so_far(self) -> _Typing:
        if self._typing and self._typing.cursor == self.cursor:
            return self._typing
        return _Typing(self.cursor[0], self.cursor, self.cursor)

    def _go_on_typing_at(self, square: Square) -> None:
        margin = self._typed_so_far.margin
        self.move_to(square)
        self._typing = _Typing(margin, square, self.cursor)

    def _type(self, glyph: str) -> None:
        """Paint a square and step to the right. The map grows to take what is typed."""
        typing = self._typed_so_far
        column, row = typing.next_square
        self.vault.check_glyph(glyph)
        outer_stroke = self.stroke
        self.stroke = self.stroke or (self.ref, "typing", row)  # A row undoes as one edit.
        try:
            if not self.bounds.holds((column, row)):
                self.resize(max(self.vault.width, column + 1), max(self.vault.height, row + 1))
            self.paint([(column, row)], glyph)
        finally:
            self.stroke = outer_stroke
        self._go_on_typing_at((column + 1, row))

    def begin_next_row(self) -> None:
        margin, (_, row), _ = self._typed_so_far
        self._go_on_typing_at((margin, min(row + 1, self.vault.height)))

    def take_back_glyph(self) -> None:
        column, row = self._typed_so_far.next_square
        self._go_on_typing_at((max(0, column - 1), row))
        if row < self.vault.height:
            self.erase()

    def press(self) -> None:
        """Use the tool at the cursor, as enter or a click does."""
        if self.tool is Tool.TYPING:
            self.begin_next_row()
        elif self.tool is Tool.PICK:
            self.pick()
            self.tool = Tool.PENCIL
        elif self.tool is Tool.ERASER:
            self.erase()
        elif self.tool is Tool.SELECT and self.anchor:
            self.anchor = None
        elif self.tool is Tool.SELECT:
            self.anchor = self.cursor
            self.selection = Rect(*self.cursor, 1, 1)
        elif self.tool in SHAPES and self.anchor is None and not self.selection:
            self.anchor = self.cursor
        elif self.brush:
            self.apply(self.brush)
        else:
            raise InputError("there is no brush: type a glyph, or pick one in the legend")

    def erase(self) -> None:
        self.paint(self.selection.squares() if self.selection else [self.cursor], FLOOR)

    def _selected_rows(self) -> tuple[str, ...]:
        left, top, width, height = self.selection or self.bounds
        return tuple(row[left : left + width] for row in self.vault.rows[top : top + height])

    def copy(self) -> str:
        """Copy the selection, or else the whole map, and say how much that was."""
        rows = self._selected_rows()
        self.clip = Clip(rows, self.vault)
        return f"copied {max(map(len, rows), default=0)}x{len(rows)}"

    def cut(self) -> str:
        if not self.selection:
            self.select_all()
        note = self.copy()
        self.erase()
        return note

    def paste(self, block: Sequence[str]) -> None:
        """Put rows at the cursor or over the selection. The map grows to take them."""
        if any(block):
            self._move_stroke = object()
            corner = self.selection[:2] if self.selection else self.cursor
            self._set_down(_Lifted(block, self.vault, None), corner)

    def paste_clip(self, text: str | None = None) -> str:
        """Paste the terminal's text, or else what was copied here, and say what was done to it."""
        clip = self.clip
        # Our own copy, when it comes back through the terminal, keeps its dialect.
        if text is not None and not (clip and clip.text.split() == text.split()):
            clip = clip_from_text(text)
        if clip is None:
            advice = "for the terminal's clipboard, use its own paste key"
            raise InputError(f"nothing was copied here; {advice}")
        clip = clip.converted_for(self.vault)
        self.paste(clip.rows)
        return f"pasted{clip.note}. Ctrl with arrows, or a drag, moves it."

    def _lift(self) -> _Lifted:
        if self.selection is None:
            advice = "hold shift with the arrows, or drag with no brush"
            raise InputError(f"nothing is selected: {advice}")
        lifted = self._lifted
        if lifted and (lifted.left_as, lifted.left_at) == (self.vault, self.selection):
            return lifted
        self._move_stroke = object()
        return _Lifted(self._selected_rows(), self.vault, self.selection)

    def _set_down(self, lifted: _Lifted, at: Square, moved: Destinations | None = None) -> None:
        box = Rect(*at, max(map(len, lifted.block)), len(lifted.block))
        width = max(lifted.under.width, box.right + 1)
        height = max(lifted.under.height, box.bottom + 1)
        rows = [list(row.ljust(width, FLOOR)) for row in lifted.under.rows]
        rows += ([FLOOR] * width for _ in range(height - len(rows)))
        if home := lifted.home:
            for column, row in home.squares():
                rows[row][column] = FLOOR
            if moved is None:
                moved = dict(zip(home.squares(), box.squares(), strict=True))
        for row, text in enumerate(lifted.block, box.top):
            rows[row][box.left : box.left + len(text)] = text
        vault = editing.with_rows(lifted.under, list(map("".join, rows)))
        vault = packs.with_packs_moved(vault, moved or {})
        self.commit(vault, self._move_stroke)
        self.anchor = None
        self.selection = box
        self._lifted = lifted._replace(left_as=self.vault, left_at=box)

    def move_selection(self, across: int, down: int) -> None:
        lifted = self._lift()
        box = self.selection or self.bounds
        left = max(0, min(self.bounds.width - box.width, box.left + across))
        top = max(0, min(self.bounds.height - box.height, box.top + down))
        self.cursor = self.cursor[0] + left - box.left, self.cursor[1] + top - box.top
        self._set_down(lifted, (left, top))

    def transform(self, turn: Callable[[Origins], Origins]) -> None:
        """Turn or mirror the selection, or else the whole map."""
        box = self.selection or self.bounds
        origins = turn(self._origins(box))
        if box == self.bounds:
            self._redraw(origins)
            return
        moved = {old: (box.left + c, box.top + r) for old, (c, r) in _destinations(origins).items()}
        self._move_stroke = object()
        self._set_down(_Lifted(self._glyphs_at(origins), self.vault, box), box[:2], moved)
        self._lifted = None

    def _origins(self, box: Rect) -> list[list[Square | None]]:
        bounds = self.bounds
        columns = range(box.left, box.right + 1)
        rows = range(box.top, box.bottom + 1)
        return [[(c, r) if bounds.holds((c, r)) else None for c in columns] for r in rows]

    def _glyphs_at(self, origins: Origins) -> list[str]:
        rows = self.vault.rows
        return ["".join(rows[at[1]][at[0]] if at else FLOOR for at in row) for row in origins]

    def _redraw(self, origins: Origins) -> None:
        """Make a new map from the old one's squares. The packs and the cursor move with them."""
        if not any(origins) and not self.vault.width:
            raise InputError(_NO_MAP)
        moved = _destinations(origins)
        cursor = moved.get(self.cursor, self.cursor)
        vault = editing.with_rows(self.vault, self._glyphs_at(origins))
        self.commit(packs.with_packs_moved(vault, moved))
        self.deselect()
        self.move_to(cursor)

    def resize(self, width: int, height: int) -> None:
        if max(width, height) > editing.LARGEST_SIDE:
            raise InputError(f"a side is at most {editing.LARGEST_SIDE} squares")
        self._redraw(self._origins(Rect(0, 0, width, height)))

    def crop(self) -> None:
        """Cut the map down to the selection, or else to what is drawn."""
        drawn = [(c, r) for c, r in self.bounds.squares() if self.vault.rows[r][c] != " "]
        if not drawn:
            raise InputError("this vault draws no map")
        columns, rows = zip(*drawn, strict=True)
        whole = shapes.between((min(columns), min(rows)), (max(columns), max(rows)))
        self._redraw(self._origins(self.selection or whole))

    def repeat_lines(self, columns: bool, times: int) -> None:
        """Double or delete the selected rows or columns, or else the cursor's.

        A copy keeps the walls on both sides, where a new line of floor would breach them.
        """
        box = self.selection or Rect(*self.cursor, 1, 1)
        origins = self._origins(self.bounds)
        if columns:
            self._redraw([_repeated(row, box.left, box.right + 1, times) for row in origins])
        else:
            self._redraw(_repeated(origins, box.top, box.bottom + 1, times))


def _repeated(items: list[T], start: int, end: int, times: int) -> list[T]:
    return items[:start] + items[start:end] * times + items[end:]


def _destinations(origins: Origins) -> Destinations:
    """Map each old square to the first new one that is made from it."""
    pairs = [(old, (c, r)) for r, row in enumerate(origins) for c, old in enumerate(row) if old]
    return dict(reversed(pairs))
