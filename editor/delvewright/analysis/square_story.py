"""Tells how one square of a roll came to be what it is."""

from dataclasses import replace

import numpy as np

from delvewright.core.geometry import Square
from delvewright.vault.guide import guide_for
from delvewright.vault.model import Vault
from delvewright.vault.rolling.batch import Batch, Squares
from delvewright.vault.rolling.context import RollContext
from delvewright.vault.rolling.roller import Rolled
from delvewright.vault.script import Mark, Paint, Subvault
from delvewright.vault.tiles import describe

_MOST_QUOTED = 44


def story_of(vault: Vault, rolled: Rolled, square: Square, context: RollContext) -> list[str]:
    """Return what a square became, and then each thing that made it so, in order."""
    column, row = square
    glyph, tile, definition = rolled.cells[row][column]
    guide = guide_for(vault, context)
    facts = guide.monster(vault, tile.monster) if tile.monster else None
    story = [describe(tile._replace(monster=str(facts)) if facts else tile)]
    variant = rolled.outcome.variant
    hole = next((hole for hole in rolled.holes if hole.filling and square in hole.squares), None)
    causes = guide.causes(vault, variant, glyph)

    def quoted(line: int) -> str:
        text = " ".join(vault.text[line].split())
        return f"line {vault.line_in_file(line)}, {text[:_MOST_QUOTED]}"

    now = variant.rows[row][column]
    is_drawn = vault.rows[row : row + 1] and vault.rows[row][column : column + 1] == now
    story.append(f"drawn as {now!r}" if is_drawn else f"Lua made it {now!r}")
    for index, step in enumerate(variant.script.steps):
        line = causes.of_steps.get(index)
        cause = "Lua" if isinstance(step, Paint) else f"step {index + 1}"
        cause = cause if line is None else quoted(line)
        if hole and hole.filling and step == hole.step and now in hole.step.keys:
            source = hole.filling.source.path
            where = f" ({source.name}:{hole.filling.line})" if source else ""
            return [*story, f"{glyph!r} of the subvault {hole.filling.name}{where}: {cause}"]
        if not isinstance(step, Mark | Subvault):
            later = _glyph_after(index + 1, rolled, square)
            if later != now:
                story.append(f"became {later!r}: {cause}")
            now = later
    if tile.monster and not any(each.monster for each in definition.tiles):
        return [*story, "the monster follows a band's leader"]
    return [*story, *(f"{glyph!r} is defined on {quoted(line)}" for line in causes.of_meaning)]


def _glyph_after(steps: int, rolled: Rolled, square: Square) -> str:
    """Roll the first steps again. Each die depends only on the seed, its step and its square."""
    _, variant, seed = rolled.outcome
    width, _ = variant.size

    def fill(step: Subvault, squares: Squares) -> Squares:
        covered = np.zeros_like(squares)
        for hole in rolled.holes:
            if hole.step == step:
                covered[0, [row * width + column for column, row in hole.squares]] = True
        return covered

    script = replace(variant.script, steps=variant.script.steps[:steps])
    batch = Batch(variant.rows, script, [seed], fill)
    return batch.alphabet[int(batch.codes[0, square[1] * width + square[0]])]
