"""A floor while it is being built."""

from array import array

from delvewright.core import terrain
from delvewright.core.geometry import Heading, Rect, Square
from delvewright.dungeon.layouts.journal import Journal

HALL, PLAIN_WALL, OTHER = b".#x"
"""What a square is to the builders. OTHER is a column, a mouth, or inside a room or vault."""

BORDER_PIECE, _NO_PIECE = 0, -1


class Site:
    def __init__(
        self, width: int, height: int, identity: int, journal: Journal | None = None
    ) -> None:
        self.journal = journal
        self.width, self.height, self.identity = width, height, identity
        self.glyphs = bytearray(terrain.FLOOR.encode() * (width * height))
        self.uses = bytearray([HALL]) * (width * height)
        self.warnings: list[str] = []
        # Blocked squares again as bits, so that a look ahead is a few integer operations.
        self._blocked_in_row = [0] * height
        self._blocked_in_column = [0] * width
        self._piece_at = array("i", [_NO_PIECE]) * (width * height)
        self._parent_piece = [BORDER_PIECE]
        for square, _ in self.bounds.edge():
            self.lay_wall(square, BORDER_PIECE)
        self.tell("The floor starts open, with a wall round it")

    def tell(self, what: str) -> None:
        """Ends a step of the journal."""
        if self.journal:
            self.journal.close_step(what)

    @property
    def bounds(self) -> Rect:
        return Rect(0, 0, self.width, self.height)

    def rows(self) -> tuple[str, ...]:
        text = self.glyphs.decode()
        return tuple(text[start : start + self.width] for start in range(0, len(text), self.width))

    def glyph_at(self, square: Square) -> str:
        return chr(self.glyphs[square[1] * self.width + square[0]])

    def is_hall(self, square: Square) -> bool:
        return self.uses[square[1] * self.width + square[0]] == HALL

    def put(self, square: Square, glyph: str, use: int = OTHER) -> None:
        """Sets a square, which from now on blocks every builder."""
        column, row = square
        self.glyphs[row * self.width + column] = ord(glyph)
        self.uses[row * self.width + column] = use
        self._blocked_in_row[row] |= 1 << column
        self._blocked_in_column[column] |= 1 << row
        if self.journal:
            self.journal.laid.append((square, glyph))

    def clear_for_room(self, inside: Rect) -> None:
        """Takes it out of the halls. Its wall keeps the builders off."""
        for row in range(inside.top, inside.bottom + 1):
            start = row * self.width + inside.left
            self.uses[start : start + inside.width] = bytes([OTHER]) * inside.width

    def lay_wall(self, square: Square, piece: int) -> None:
        self.put(square, terrain.WALL, PLAIN_WALL)
        self._piece_at[square[1] * self.width + square[0]] = piece

    def new_piece(self) -> int:
        self._parent_piece.append(len(self._parent_piece))
        return self._parent_piece[-1]

    def piece_at(self, square: Square) -> int | None:
        """The connected piece of plain wall that the square is part of."""
        piece = self._piece_at[square[1] * self.width + square[0]]
        return None if piece == _NO_PIECE else self.root(piece)

    def root(self, piece: int) -> int:
        parents = self._parent_piece
        while parents[piece] != piece:
            parents[piece] = parents[parents[piece]]
            piece = parents[piece]
        return piece

    def unite(self, piece: int, other: int) -> None:
        self._parent_piece[self.root(piece)] = self.root(other)

    def free(self, square: Square, heading: Heading, margin: int) -> int:
        """How many rows ahead are wholly clear, in a lane with `margin` squares on each side."""
        if heading[0]:
            along, across, lines = square[0], square[1], self._blocked_in_row
        else:
            along, across, lines = square[1], square[0], self._blocked_in_column
        if across < margin or across + margin >= len(lines):
            return 0
        blocked = 0
        for bits in lines[across - margin : across + margin + 1]:
            blocked |= bits
        if sum(heading) > 0:
            beyond = blocked >> (along + 1)
            return max((beyond & -beyond).bit_length() - 1, 0)
        return along - (blocked & ((1 << along) - 1)).bit_length()
