"""A vault redrawn in another game's glyphs, for that game's dialect to write."""

import re
from collections import Counter
from dataclasses import dataclass, field

from delvewright.core.geometry import HEADINGS, Square, ahead
from delvewright.vault.convert.palette import Palette
from delvewright.vault.records import Facts
from delvewright.vault.script import Replace, Step
from delvewright.vault.tiles import Definition, Terrain

Size = tuple[int, int]
"""Width, height."""


def claim_name(name: str, taken: set[str]) -> str:
    """Return a name as one word that is not yet taken, and add it to those taken."""
    word = stem = re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_") or "vault"
    number = 1
    while word.casefold() in taken:
        number += 1
        word = f"{stem}_{number}"
    taken.add(word.casefold())
    return word


@dataclass
class Draft:
    name: str
    facts: Facts
    palette: Palette
    losses: list[str] = field(default_factory=list)
    taken_names: set[str] = field(default_factory=set)
    """Those of the earlier vaults of the file, case-folded."""
    rows: list[list[str]] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    definitions: list[str] = field(default_factory=list)
    """Lines of the header that define glyphs, in the words of the game."""
    kind: str | None = None
    stand_ins: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How many squares of each meaning got a glyph that means something else."""

    @property
    def size(self) -> Size:
        return len(self.rows[0]), len(self.rows)

    @property
    def text_rows(self) -> list[str]:
        return ["".join(row) for row in self.rows]

    def glyph_for(self, definition: Definition, squares: int) -> str:
        """Return the nearest glyph to a meaning, and count the squares if it is not the same."""
        glyph, is_same = self.palette.nearest(definition)
        if not is_same:
            self.stand_ins[definition.text, glyph] += squares
        return glyph

    def fits(self, limit: Size) -> bool:
        return self.size[0] <= limit[0] and self.size[1] <= limit[1]

    def check_size(self, limit: Size) -> None:
        if not self.fits(limit):
            message = "at {}x{} it is over the game's limit of {}x{}: shrink it"
            self.losses.append(message.format(*self.size, *limit))

    def terrain_at(self, square: Square) -> Terrain:
        column, row = square
        if not (0 <= column < self.size[0] and 0 <= row < self.size[1]):
            return Terrain.OUTSIDE
        glyph = self.rows[row][column]
        for step in self.steps:  # A placeholder is taken for the first thing that it can become.
            if isinstance(step, Replace) and glyph in step.keys:
                glyph = step.choices[0][0]
        known = self.palette.glyphs.get(glyph)
        return known.terrains[0] if known else Terrain.FLOOR

    def edge(self) -> dict[Square, tuple[Terrain, set[Terrain]]]:
        """Return each square of the outline, with its terrain and that of its four neighbours."""
        width, height = self.size
        squares = ((column, row) for row in range(height) for column in range(width))
        terrains = {square: self.terrain_at(square) for square in squares}
        edge = {}
        for square, terrain in terrains.items():
            around = {terrains.get(ahead(square, way), Terrain.OUTSIDE) for way in HEADINGS}
            if terrain is not Terrain.OUTSIDE and Terrain.OUTSIDE in around:
                edge[square] = terrain, around
        return edge
