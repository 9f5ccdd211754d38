"""Creatures and bodies, as marks laid over the terrain."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import product

from delvewright.core.geometry import Square
from delvewright.core.space import centre
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.terrain import faction_colour
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import blend

_ARROWS = "→↘↓↙←↖↑↗"
_BESIDE = ((2, 0), (2, 1), (0, 1), (-2, 1), (-2, 0), (-2, -1), (0, -1), (2, -1))
_LEVELS = "▁▂▃▄▅▆▇"
_BIG_BODY = (" ▄███▄ ", "██{}██", " ▀███▀ ")


def colour_of(creature: Creature) -> str:
    if not isinstance(creature, Monster) or creature.is_ally:
        return colours.PARTY
    return faction_colour(creature.level.floor, creature.faction)


def letter_of(creature: Creature) -> str:
    """Its role, in its faction's letter case."""
    if not isinstance(creature, Monster) or creature.is_ally:
        return "&" if isinstance(creature, Monster) else "@"
    mind = creature.species.mind
    letter = (creature.role.name or ("monster" if mind == "chase" else mind))[0]
    side = creature.level.floor.side_of(creature.faction)
    letter = letter if side == 1 else letter.upper()
    return letter if side is not None else letter.translate(str.maketrans("GPLMFS", "ĠṖĿṀḞṠ"))


def _eighth(creature: Creature) -> int:
    return round(creature.facing / 45) % 8


def _is_asleep(creature: Creature) -> bool:
    return isinstance(creature, Monster) and creature.state is State.ASLEEP


def token_of(creature: Creature) -> str:
    """Its letter; then z if it sleeps, its health if it is hurt in a fight, or else its facing."""
    share = creature.health / creature.full_health
    if _is_asleep(creature):
        return letter_of(creature) + "z"
    is_walking = creature.way or (
        isinstance(creature, Monster) and creature.state is State.RETURNING
    )
    if share < 1 and not is_walking:
        return letter_of(creature) + _LEVELS[int(share * len(_LEVELS))]
    return letter_of(creature) + _ARROWS[_eighth(creature)]


def health_colour(creature: Creature) -> str:
    share = creature.health / creature.full_health
    if creature.poison:
        return colours.POISON
    return colours.GOOD if share > 0.6 else colours.TORCH if share > 0.3 else colours.DANGER


def bar(share: float, width: int) -> tuple[str, str]:
    """Its full part, in half cells, and its empty part."""
    halves = math.ceil(share * width * 2)
    full = "━" * (halves // 2) + "╸" * (halves % 2)
    return full, "┄" * (width - len(full))


class Tokens:
    """Where each creature in view is drawn, at one moment."""

    def __init__(self, marks: Marks, creatures: Sequence[Creature]) -> None:
        self._marks, self._zoom = marks, marks.zoom
        self._living = [each for each in creatures if each.alive]
        self._bodies = [each for each in creatures if not each.alive]
        self.cell_of: dict[Creature, tuple[int, int]] = {}
        """The cell of its letter."""
        if self._zoom.rows > 1:
            self.cell_of = {each: self._zoom.cell_at(each.at) for each in creatures}
        else:
            seats = (*self._seats(), *((body, body.square) for body in self._bodies))
            self.cell_of = {each: self._zoom.cell_of(square) for each, square in seats}

    def _seats(self) -> Iterator[tuple[Creature, Square]]:
        """Several can stand in one square. The later ones are drawn in the nearest free one."""
        cell_of, taken, crowded = self._zoom.cell_of, set(), []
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
                seat = min(free, key=lambda at: math.dist(centre(at), creature.at))
                taken.add(cell_of(seat))
                yield creature, seat

    def near(self, cell: tuple[int, int]) -> Creature | None:
        """A moving token is hard to hit, so a near miss counts. The living come first."""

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
        seated = [each for each in self._living if each in self.cell_of]
        for creature in seated if self._zoom.rows > 1 else ():
            self._surroundings(creature)
        for creature in sorted(seated, key=lambda each: each is chosen):
            colour, ground = colour_of(creature), None
            if creature.id in just_hit:
                colour, ground = colours.PARTY, colours.BLOOD
            elif creature.target or self._zoom.rows != 1:
                ground = colours.NIGHT
            fights = bool(creature.target) and creature.id not in just_hit
            manner = {"bold": True, "reverse": fights, "underline": creature is chosen}
            column, row = self.cell_of[creature]
            if self._zoom.rows > 1:
                text = f" {letter_of(creature)} " if fights else f"({letter_of(creature)})"
                self._marks.write((column - 1, row), text, colour, ground, **manner)
            else:
                text = token_of(creature)[: 1 + self._zoom.rows]
                self._marks.write((column, row), text[0], colour, ground, **manner)
                if text[1:] in tuple(_LEVELS):
                    self._marks.write(
                        (column + 1, row), text[1], health_colour(creature), colours.NIGHT
                    )
                else:
                    self._marks.write((column + 1, row), text[1:], colour, ground, **manner)

    def _surroundings(self, creature: Creature) -> None:
        """Close up: a big body's bulk, its facing and its health."""
        (column, row), colour, size = (
            self.cell_of[creature],
            colour_of(creature),
            creature.species.size,
        )
        if size > 1:
            for down, text in enumerate(_BIG_BODY, -1):
                shape = text.format("███")
                self._marks.write(
                    (column - len(shape.strip()) // 2, row + down), shape.strip(), colour
                )
        if _is_asleep(creature):
            self._marks.write((column + 2 * size, row), "zZ", colour)
        else:
            across, down = _BESIDE[eighth := _eighth(creature)]
            self._marks.write(
                (column + across * size, row + down * size), _ARROWS[eighth], colour, bold=True
            )
        if creature.health < creature.full_health:
            full, empty = bar(creature.health / creature.full_health, 3)
            # Behind it, since its facing and its blows are drawn in front.
            place = row + size if _BESIDE[_eighth(creature)] == (0, -1) else row - size
            self._marks.write((column - 1, place), full, health_colour(creature), bold=True)
            self._marks.write((column - 1 + len(full), place), empty, colours.NIGHT)
