"""Drawing on one vault: the cursor, the brush, the tools and the selection.

Each edit raises InputError, and changes nothing, if the file could not hold it.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from delvewright.core import shapes
from delvewright.core.errors import InputError
from delvewright.core.geometry import Rect, Square, line
from delvewright.core.shapes import Symmetry
from delvewright.vault import editing
from delvewright.vault.dialects.common import packs
from delvewright.vault.model import Vault
from delvewright.workspace.documents.vault import Entry
from delvewright.workspace.editors.clipboard import Clip

FLOOR = "."
"""In every dialect. It is what the eraser leaves, and what new squares are."""
Origins = Sequence[Sequence[Square | None]]
"""For each square of a new map, where it was in the old one."""


class Tool(StrEnum):
    PENCIL = "pencil"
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
    """Where it was lifted from; a pasted block has no home."""
    left_as: Vault


class VaultEditor:
    def __init__(self, entry: Entry) -> None:
        self.entry = entry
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
        self._lifted: _Lifted | None = None
        self._lifted_at: Rect | None = None
        self._move_stroke: object = None

    @property
    def vault(self) -> Vault:
        return self.entry.vault

    @property
    def bounds(self) -> Rect:
        return Rect(0, 0, self.vault.width, self.vault.height)

    @property
    def glyph(self) -> str:
        return self.vault.rows[self.cursor[1]][self.cursor[0]] if self.vault.width else ""

    def open(self, entry: Entry, cursor: Square = (0, 0)) -> None:
        if entry.vault.dialect != self.vault.dialect:
            self.brush = None
            self.tool = Tool.PENCIL if self.tool in (Tool.PACK, Tool.ROUTE) else self.tool
        self.entry, self.pack = entry, self.pack if entry == self.entry else None
        self.anchor = self.selection = None
        self.move_to(cursor)

    def move_to(self, square: Square, selecting: bool = False) -> None:
        if selecting:
            self.anchor = self.anchor or self.cursor
        elif self.selection:
            self.anchor = self.selection = None
        column, row = square
        self.cursor = max(0, min(self.bounds.right, column)), max(0, min(self.bounds.bottom, row))
        if selecting and self.anchor and self.vault.width:
            self.selection = shapes.between(self.anchor, self.cursor)

    def select_all(self) -> None:
        self.anchor, self.selection = None, self.bounds if self.vault.width else None

    def let_go(self) -> None:
        """Of one thing at a time: the shape or selection, then the tool, then the brush."""
        if self.anchor or self.selection:
            self.anchor = self.selection = None
        elif self.tool is not Tool.PENCIL:
            self.tool = Tool.PENCIL
        else:
            self.brush = None

    def commit(self, vault: Vault, stroke: object = None) -> None:
        self.entry.document.change(vault, self.cursor, stroke or self.stroke)
        self.settle()

    def settle(self) -> None:
        """After the map has changed size, by whatever hand."""
        selection, anchor = self.selection, self.anchor
        self.move_to(self.cursor)
        if selection and self.bounds.holds((selection.right, selection.bottom)):
            self.selection, self.anchor = selection, anchor
        if self.anchor and not self.bounds.holds(self.anchor):
            self.anchor = None
        if self.pack is not None and self.pack >= len(packs.packs_of(self.vault)):
            self.pack = None

    def twins(self, squares: Iterable[Square]) -> set[Square]:
        bounds = self.bounds
        images = (twin for square in squares for twin in self.symmetry.images(square, *bounds[2:]))
        return set(filter(bounds.holds, images))

    @property
    def pending(self) -> set[Square]:
        """The shape that is being drawn."""
        if self.anchor and not self.selection and self.tool in SHAPES:
            return self.twins(SHAPES[self.tool](self.anchor, self.cursor))
        return set()

    def paint(self, squares: Iterable[Square], glyph: str) -> None:
        if not self.vault.width:
            raise InputError("this vault draws no map: resize it to give it one")
        self.commit(self.vault.with_glyphs(dict.fromkeys(sorted(self.twins(squares)), glyph)))

    def apply(self, glyph: str) -> None:
        """Paints what the tool is aimed at, and takes the glyph as the brush."""
        squares: Iterable[Square] = [self.cursor]
        if self.tool is Tool.REPLACE and self.vault.width:
            rows, old = self.vault.rows, self.glyph
            squares = [
                (c, r) for c, r in (self.selection or self.bounds).squares() if rows[r][c] == old
            ]
        elif self.selection:
            squares = self.selection.squares()
        elif self.tool is Tool.FILL and self.vault.width:
            squares = shapes.area_of_like(self.vault.rows, self.cursor)
        self.paint(self.pending or squares, glyph)
        self.brush, self.anchor = glyph, None

    def press(self) -> None:
        """Enter, or a click."""
        if self.tool is Tool.PICK:
            self.brush, self.tool = self.glyph or None, Tool.PENCIL
        elif self.tool is Tool.ERASER:
            self.erase()
        elif self.tool is Tool.SELECT:
            self.anchor = None if self.anchor else self.cursor
            self.selection = self.selection if self.anchor is None else Rect(*self.cursor, 1, 1)
        elif self.tool in SHAPES and self.anchor is None and not self.selection:
            self.anchor = self.cursor
        elif self.brush:
            self.apply(self.brush)
        else:
            raise InputError("there is no brush: type a glyph, or pick one in the legend")

    def erase(self) -> None:
        self.paint(self.selection.squares() if self.selection else [self.cursor], FLOOR)

    def copy(self) -> Clip:
        """The selection, or else the whole map."""
        left, top, width, height = self.selection or self.bounds
        return Clip(
            tuple(row[left : left + width] for row in self.vault.rows[top : top + height]),
            self.vault,
        )

    def paste(self, block: Sequence[str]) -> None:
        """At the cursor or over the selection. The map grows to take it."""
        if any(block):
            self._move_stroke = object()
            self._set_down(
                _Lifted(block, self.vault, None, self.vault),
                (self.selection or Rect(*self.cursor, 1, 1))[:2],
            )

    def _lift(self) -> _Lifted:
        if self.selection is None:
            raise InputError(
                "nothing is selected: hold shift with the arrows, or drag with no brush"
            )
        if self._lifted and (self._lifted.left_as, self._lifted_at) == (self.vault, self.selection):
            return self._lifted
        self._move_stroke = object()
        return _Lifted(self.copy().rows, self.vault, self.selection, self.vault)

    def _set_down(
        self, lifted: _Lifted, at: Square, moved: Mapping[Square, Square] | None = None
    ) -> None:
        box = Rect(*at, max(map(len, lifted.block)), len(lifted.block))
        width, height = (
            max(lifted.under.width, box.right + 1),
            max(lifted.under.height, box.bottom + 1),
        )
        rows = [list(row.ljust(width, FLOOR)) for row in lifted.under.rows]
        rows += ([FLOOR] * width for _ in range(height - len(rows)))
        for column, row in lifted.home.squares() if lifted.home else ():
            rows[row][column] = FLOOR
        for row, text in enumerate(lifted.block, box.top):
            rows[row][box.left : box.left + len(text)] = text
        vault = editing.with_rows(lifted.under, list(map("".join, rows)))
        if lifted.home and moved is None:
            shift = box.left - lifted.home.left, box.top - lifted.home.top
            moved = {(c, r): (c + shift[0], r + shift[1]) for c, r in lifted.home.squares()}
        vault = packs.with_packs_moved(vault, moved or {})
        self.anchor, self.selection = None, box
        self.commit(vault, self._move_stroke)
        self._lifted, self._lifted_at = lifted._replace(left_as=self.vault), box

    def move_selection(self, across: int, down: int) -> None:
        lifted, box = self._lift(), self.selection or self.bounds
        left = max(0, min(self.bounds.width - box.width, box.left + across))
        top = max(0, min(self.bounds.height - box.height, box.top + down))
        self.cursor = self.cursor[0] + left - box.left, self.cursor[1] + top - box.top
        self._set_down(lifted, (left, top))

    def transform(self, turn: Callable[[Origins], Origins]) -> None:
        """Turns or mirrors the selection, or else the whole map."""
        if self.selection in (None, self.bounds):
            self._rebuild(turn(self._origins(self.bounds)))
            return
        box = self.selection or self.bounds
        origins = turn(self._origins(box))
        moved = {old: (box.left + c, box.top + r) for old, (c, r) in _destinations(origins).items()}
        self._move_stroke = object()
        self._set_down(
            _Lifted(self._glyphs_at(origins), self.vault, box, self.vault), box[:2], moved
        )
        self._lifted = None

    def _origins(self, box: Rect) -> list[list[Square | None]]:
        bounds, columns = self.bounds, range(box.left, box.right + 1)
        rows = range(box.top, box.bottom + 1)
        return [[(c, r) if bounds.holds((c, r)) else None for c in columns] for r in rows]

    def _glyphs_at(self, origins: Origins) -> list[str]:
        rows = self.vault.rows
        return ["".join(rows[at[1]][at[0]] if at else FLOOR for at in row) for row in origins]

    def _rebuild(self, origins: Origins) -> None:
        if not any(origins) and not self.vault.width:
            raise InputError("this vault draws no map: resize it to give it one")
        moved = _destinations(origins)
        vault = packs.with_packs_moved(
            editing.with_rows(self.vault, self._glyphs_at(origins)), moved
        )
        self.anchor = self.selection = None
        self.entry.document.change(vault, self.cursor)
        self.move_to(moved.get(self.cursor, self.cursor))

    def resize(self, width: int, height: int) -> None:
        if max(width, height) > editing.LARGEST_SIDE:
            raise InputError(f"a side is at most {editing.LARGEST_SIDE} squares")
        self._rebuild(self._origins(Rect(0, 0, width, height)))

    def crop(self) -> None:
        """To the selection; with none, to what is drawn."""
        drawn = [
            (c, r) for r, row in enumerate(self.vault.rows) for c, g in enumerate(row) if g != " "
        ]
        if not drawn:
            raise InputError("this vault draws no map")
        columns, rows = zip(*drawn, strict=True)
        whole = shapes.between((min(columns), min(rows)), (max(columns), max(rows)))
        self._rebuild(self._origins(self.selection or whole))

    def repeat_lines(self, columns: bool, times: int) -> None:
        """The selected rows or columns, or the cursor's, twice over or not at all.

        A copy keeps the walls on both sides, where a new line of floor would breach them.
        """
        box, origins = self.selection or Rect(*self.cursor, 1, 1), self._origins(self.bounds)
        start, end = (box.left, box.right + 1) if columns else (box.top, box.bottom + 1)
        if columns:
            self._rebuild([row[:start] + row[start:end] * times + row[end:] for row in origins])
        else:
            self._rebuild(origins[:start] + origins[start:end] * times + origins[end:])


def _destinations(origins: Origins) -> dict[Square, Square]:
    pairs = [(old, (c, r)) for r, row in enumerate(origins) for c, old in enumerate(row) if old]
    return dict(reversed(pairs))
