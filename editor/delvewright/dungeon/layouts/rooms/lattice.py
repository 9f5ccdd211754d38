"""The odd squares of a floor, on which rooms and corridors lie, and which of them are taken."""

from collections.abc import Iterable

from delvewright.core.geometry import Rect, Square
from delvewright.dungeon.layouts.site import Site


class Lattice:
    """A node is the index of a square, as a mask has it. Nodes lie two squares apart."""

    def __init__(self, site: Site) -> None:
        self._site = site
        free = site.free_squares()
        self.axis = (site.width - 1) // 2 | 1 if site.constants.mirrored else 0
        """The column in which a mirrored floor is reflected. Only the west half is planned."""
        if 2 * self.axis >= site.width:
            self.axis -= 2
        if self.axis:
            twins = [
                self.mirrored(square) for square in site.reserved if square[0] <= 2 * self.axis
            ]
            beyond = Rect(2 * self.axis, 0, site.width - 2 * self.axis, site.height)
            free = free.closed([*twins, *beyond.squares()])
        self.free = free
        """Where a corridor may go. Rooms close it as they are placed."""
        self._buildable = free.like(free.open)
        for vault in site.vaults:
            self._close(self._buildable.open, vault.grown(2))
        for column, row in site.fixed:
            self._close(self._buildable.open, Rect(column - 1, row - 1, 3, 3))

    def mirrored(self, square: Square) -> Square:
        return 2 * self.axis - square[0], square[1]

    def put(self, squares: Iterable[Square], glyph: str) -> None:
        """Set squares of the floor, and their twins if it is mirrored."""
        for square in squares:
            self._site.put(square, glyph)
            if self.axis:
                self._site.put(self.mirrored(square), glyph)

    def has_room_for(self, box: Rect) -> bool:
        inside = self._site.bounds.grown(-1)
        if not (inside.holds((box.left, box.top)) and inside.holds((box.right, box.bottom))):
            return False
        starts = self._row_starts(box)
        return all(self._buildable.open.find(0, at, at + box.width) < 0 for at in starts)

    def take(self, box: Rect, gap: int) -> None:
        """Keep corridors out of a room's box, and other rooms so many squares away from it."""
        self._close(self.free.open, box)
        self._close(self._buildable.open, box.grown(gap))

    def _close(self, squares: bytearray, box: Rect) -> None:
        left = max(0, box.left)
        top = max(0, box.top)
        width = min(self._site.width, box.right + 1) - left
        height = min(self._site.height, box.bottom + 1) - top
        for start in self._row_starts(Rect(left, top, width, height)):
            squares[start : start + width] = bytes(width)

    def _row_starts(self, box: Rect) -> range:
        first = self.free.index((box.left, box.top))
        return range(first, first + box.height * self.free.stride, self.free.stride)
