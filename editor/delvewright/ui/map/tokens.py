"""Draws creatures and bodies as marks over the terrain."""

import math
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from itertools import product

from delvewright.core.geometry import Square
from delvewright.core.space import centre
from delvewright.dungeon.roles import ROLES
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.ui.map.marks import Marks
from delvewright.ui.screens.charts import filled_bar
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import blend

_ARROWS = "→↘↓↙←↖↑↗"
_BESIDE = ((2, 0), (2, 1), (0, 1), (-2, 1), (-2, 0), (-2, -1), (0, -1), (2, -1))
_HEALTH_BARS = "▁▂▃▄▅▆▇"
_BIG_BODY = ("▄███▄", "███████", "▀███▀")


def colour_of(creature: Creature) -> str:
    if not isinstance(creature, Monster) or creature.is_ally:
        return colours.PARTY
    return creature.level.floor.colour_of(creature.faction)


def letter_of(creature: Creature) -> str:
    """Return the letter of its role or mind, in the form that shows its faction."""
    if not isinstance(creature, Monster) or creature.is_ally:
        return "&" if isinstance(creature, Monster) else "@"
    if creature.role.name:
        letter = ROLES[creature.role.name].letter
    else:
        letter = "m" if creature.species.mind == "chase" else creature.species.mind[0]
    return letter_for_side(letter, creature.level.floor.side_of(creature.faction))


def letter_for_side(letter: str, side: int | None) -> str:
    """Return a letter in its side's case. With no side it is dotted, if Unicode has that form."""
    if side is not None:
        return letter if side == 1 else letter.upper()
    dotted = unicodedata.normalize("NFC", f"{letter.upper()}\N{COMBINING DOT ABOVE}")
    return "Ŀ" if letter == "l" else dotted[0]


def _eighth(creature: Creature) -> int:
    return round(creature.facing / 45) % 8


def _is_in(creature: Creature, state: State) -> bool:
    return isinstance(creature, Monster) and creature.state is state


def health_colour(creature: Creature) -> str:
    share = creature.health / creature.full_health
    if creature.poison:
        return colours.POISON
    if share > 0.6:
        return colours.GOOD
    return colours.TORCH if share > 0.3 else colours.DANGER


def bar(share: float, width: int) -> tuple[str, str]:
    """Return the full part of a thin bar, and its empty part."""
    full, empty = filled_bar(share, width)
    return full.replace("█", "━").replace("▌", "╸"), empty


class Tokens:
    """Where each creature in view is drawn, at one moment."""

    def __init__(self, marks: Marks, creatures: Sequence[Creature]) -> None:
        self._marks = marks
        self._zoom = marks.zoom
        self._living = [creature for creature in creatures if creature.alive]
        self._bodies = [creature for creature in creatures if not creature.alive]
        self.cell_of: dict[Creature, tuple[int, int]]  # The cell of its letter.
        if self._zoom.rows > 1:
            self.cell_of = {creature: self._zoom.cell_at(creature.at) for creature in creatures}
        else:
            squares = (*self._squares(), *((body, body.square) for body in self._bodies))
            self.cell_of = {creature: self._zoom.cell_of(square) for creature, square in squares}

    def _squares(self) -> Iterator[tuple[Creature, Square]]:
        """Yield where the living are drawn. One whose square is taken gets the nearest free one."""
        cell_of = self._zoom.cell_of
        taken = set()
        crowded = []
        for creature in self._living:
            if (cell := cell_of(square := creature.square)) in taken:
                crowded.append(creature)
            else:
                taken.add(cell)
                yield creature, square
        for creature in crowded:
            column, row = creature.square
            beside = product((column - 1, column, column + 1), (row - 1, row, row + 1))
            free = [at for at in beside if cell_of(at) not in taken and creature.ground.is_open(at)]
            if free:
                square = min(free, key=lambda at: math.dist(centre(at), creature.at))
                taken.add(cell_of(square))
                yield creature, square

    def near(self, cell: tuple[int, int]) -> Creature | None:
        """Return whom a click is for, the living first. A near miss counts, since tokens move."""

        def miss(creature: Creature) -> float:
            column, row = self.cell_of[creature]
            across = abs(column + (self._zoom.rows == 1) / 2 - cell[0])
            return across + 2 * abs(row - cell[1]) + 0.6 * (not creature.alive)

        nearest = min(self.cell_of, key=miss, default=None)
        return nearest if nearest and miss(nearest) <= 2.5 + (self._zoom.rows > 1) else None

    def draw_bodies(self) -> None:
        for body in self._bodies:
            has_loot = body in body.level.loot.get(body.square, ())
            faded = blend(colour_of(body), colours.HALL, 0.35)
            column, row = self.cell_of[body]
            self._marks.write((column, row), "x", faded, bold=True)
            if has_loot and self._zoom.rows:
                self._marks.write((column + 1, row), "$", colours.GOLD)

    def draw_living(self, just_hit: Collection[str | None], chosen: Creature | None) -> None:
        shown = [creature for creature in self._living if creature in self.cell_of]
        if self._zoom.rows > 1:
            for creature in shown:
                self._draw_details(creature)
        for creature in sorted(shown, key=lambda creature: creature is chosen):
            self._draw_token(creature, creature.id in just_hit, creature is chosen)

    def _draw_token(self, creature: Creature, is_hit: bool, is_chosen: bool) -> None:
        colour = colours.PARTY if is_hit else colour_of(creature)
        ground = colours.NIGHT if creature.target or self._zoom.rows != 1 else None
        ground = colours.BLOOD if is_hit else ground
        fights = bool(creature.target) and not is_hit
        style = {"bold": True, "reverse": fights, "underline": is_chosen}
        column, row = self.cell_of[creature]
        letter = letter_of(creature)
        if self._zoom.rows > 1:
            text = f" {letter} " if fights else f"({letter})"
            self._marks.write((column - 1, row), text, colour, ground, **style)
            return
        self._marks.write((column, row), letter, colour, ground, **style)
        if not self._zoom.rows:
            return
        # Beside the letter goes z if it sleeps, its health if it is hurt in a fight, or its facing.
        beside = column + 1, row
        share = creature.health / creature.full_health
        if _is_in(creature, State.ASLEEP):
            self._marks.write(beside, "z", colour, ground, **style)
        elif share < 1 and not (creature.way or _is_in(creature, State.RETURNING)):
            level = _HEALTH_BARS[int(share * len(_HEALTH_BARS))]
            self._marks.write(beside, level, health_colour(creature), colours.NIGHT)
        else:
            self._marks.write(beside, _ARROWS[_eighth(creature)], colour, ground, **style)

    def _draw_details(self, creature: Creature) -> None:
        """Draw what the close-up adds: a big body's bulk, its facing and its health."""
        column, row = self.cell_of[creature]
        colour = colour_of(creature)
        size = creature.size
        if size > 1:
            for down, shape in enumerate(_BIG_BODY, -1):
                self._marks.write((column - len(shape) // 2, row + down), shape, colour)
        across, down = _BESIDE[_eighth(creature)]
        if _is_in(creature, State.ASLEEP):
            self._marks.write((column + 2 * size, row), "zZ", colour)
        else:
            in_front = column + across * size, row + down * size
            self._marks.write(in_front, _ARROWS[_eighth(creature)], colour, bold=True)
        if creature.health < creature.full_health:
            full, empty = bar(creature.health / creature.full_health, 3)
            # The bar goes behind it, since its facing and its blows are drawn in front.
            row += size if (across, down) == (0, -1) else -size
            self._marks.write((column - 1, row), full, health_colour(creature), bold=True)
            self._marks.write((column - 1 + len(full), row), empty, colours.NIGHT)
