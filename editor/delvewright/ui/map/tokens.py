"""Draws creatures and bodies as marks over the terrain. None is ever hidden by another."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import count

from delvewright.core.space import bearing, centre
from delvewright.dungeon.colours import colour_code
from delvewright.dungeon.roles import ROLES
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.zoom import Position
from delvewright.ui.screens.charts import filled_bar
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import blend

BODY = "†"
ASLEEP = "ᶻ"
ARROWS = "→↘↓↙←↖↑↗"
FACINGS = "›ˇ‹ˆ"  # noqa: RUF001
HURT_FACINGS = "▸▾◂▴"
_BESIDE = ((2, 0), (2, 1), (0, 1), (-2, 1), (-2, 0), (-2, -1), (0, -1), (2, -1))
_BIG_BODY = ("▄███▄", "███████", "▀███▀")
_STAIN = "#3a1414"
_NEAR_SQUARES = 200
"""A creature is drawn on one of so many squares nearest to its own."""


def colour_of(creature: Creature) -> str:
    """Return the colour of its faction."""
    if not isinstance(creature, Monster) or creature.is_ally:
        return colours.PARTY
    return creature.level.floor.colour_of(creature.faction)


def glyph_of(creature: Creature, by_role: bool = False) -> str:
    """Return its own glyph, or the letter of its role or mind."""
    if not isinstance(creature, Monster):
        return "@"
    if not by_role:
        return creature.species.letter
    if creature.is_ally:
        return "&"
    if creature.role.name:
        return ROLES[creature.role.name].letter.upper()
    return "M" if creature.species.mind == "chase" else creature.species.mind[0].upper()


def side_cue(creature: Creature) -> dict[str, bool]:
    """Return the attributes that tell its side with no colour: plain, underlined or slanted."""
    if not isinstance(creature, Monster):
        return {}
    side = creature.level.floor.side_of(creature.faction)
    return {"underline": side == 1, "italic": side is None}


def ink_of(creature: Creature) -> str:
    """Return the colour of its glyph: its kind's own, or else its faction's."""
    own = creature.species.colour
    return colour_code(own) if own else colour_of(creature)


def eighth_toward(start: Position, end: Position) -> int:
    """Return the index in ARROWS of the way from one cell to another. A cell is twice as tall."""
    return round(bearing(end[0] - start[0], 2 * (end[1] - start[1])) / 45) % 8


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

    def __init__(self, marks: Marks, creatures: Sequence[Creature], by_role: bool = False) -> None:
        self._marks = marks
        self._zoom = marks.zoom
        self._by_role = by_role
        self.cell_of: dict[Creature, Position] = {}
        """The cell of its glyph."""
        self.taken: set[Position] = set()
        """Every cell that a creature or a body fills."""
        self._place([creature for creature in creatures if creature.alive])
        self._place([creature for creature in creatures if not creature.alive])

    def _place(self, creatures: Sequence[Creature]) -> None:
        """Give each its own cell if that is free, and then the others the nearest that are."""
        crowded = [each for each in creatures if not self._take(each, self._own_cell(each))]
        for creature in crowded:
            for cell in self._cells_near(creature):
                if self._take(creature, cell):
                    break

    def _own_cell(self, creature: Creature) -> Position:
        zoom = self._zoom
        return zoom.cell_at(creature.at) if zoom.rows > 1 else zoom.cell_of(creature.square)

    def _take(self, creature: Creature, cell: Position) -> bool:
        column, row = cell
        across = {0: (0,), 1: (0, 1)}.get(self._zoom.rows, (-1, 0, 1))
        cells = [(column + offset, row) for offset in across]
        if is_free := self.taken.isdisjoint(cells):
            self.taken.update(cells)
            self.cell_of[creature] = cell
        return is_free

    def _cells_near(self, creature: Creature) -> Iterator[Position]:
        """Yield ever farther cells, without end. Those on open ground come first."""
        column, row = self._own_cell(creature)
        if self._zoom.rows > 1:
            yield from ((column + across, row + down) for down in (-1, 1) for across in (0, -2, 2))
        seen = 0
        for ring in creature.ground.rings(creature.square):
            ring.sort(key=lambda square: math.dist(centre(square), creature.at))
            if self._zoom.rows > 1:
                yield from (self._zoom.cell_at(centre(square)) for square in ring)
            else:
                yield from map(self._zoom.cell_of, ring)
            if (seen := seen + len(ring)) > _NEAR_SQUARES:
                break
        for distance in count(1):  # The room is full, so they spill over its walls.
            for across in range(-distance, distance + 1):
                down = distance - abs(across)
                yield from ((column + 2 * across, row + sign * down) for sign in (-1, 1))

    def near(self, cell: Position) -> Creature | None:
        """Return whom a click is for, the living first. A near miss counts, since tokens move."""

        def miss(creature: Creature) -> float:
            column, row = self.cell_of[creature]
            across = abs(column + (self._zoom.rows == 1) / 2 - cell[0])
            return across + 2 * abs(row - cell[1]) + 0.6 * (not creature.alive)

        nearest = min(self.cell_of, key=miss, default=None)
        return nearest if nearest and miss(nearest) <= 2.5 + (self._zoom.rows > 1) else None

    def draw_details(self) -> None:
        """Draw what the close-up adds round each creature: its bulk, its facing and its health."""
        if self._zoom.rows > 1:
            for creature in self.cell_of:
                if creature.alive:
                    self._draw_details(creature)

    def draw(
        self,
        just_hit: Collection[str | None],
        strokes: dict[Creature, str],
        chosen: Creature | None,
    ) -> None:
        """Draw everyone. `strokes` holds an arrow for each creature that has just attacked."""
        for creature in self.cell_of:
            if creature.alive:
                self._draw_living(
                    creature, creature.id in just_hit, strokes.get(creature), creature is chosen
                )
            else:
                self._draw_body(creature, creature.id in just_hit, creature is chosen)

    def _draw_body(self, body: Creature, is_hit: bool, is_chosen: bool) -> None:
        column, row = self.cell_of[body]
        colour = colours.PARTY if is_hit else blend(colour_of(body), _STAIN, 0.2)
        ground = colours.BLOOD if is_hit else _STAIN
        self._marks.write((column, row), BODY, colour, ground, reverse=is_chosen, **side_cue(body))
        if self._zoom.rows:
            has_loot = body in body.level.loot.get(body.square, ())
            self._marks.write((column + 1, row), "." if has_loot else " ", colours.GOLD)

    def _draw_living(
        self, creature: Creature, is_hit: bool, stroke: str | None, is_chosen: bool
    ) -> None:
        faction = colour_of(creature)
        is_asleep = _is_in(creature, State.ASLEEP)
        ground = colours.BLOOD if is_hit else blend(colours.NIGHT, faction, 0.2)
        ink = colours.PARTY if is_hit else ink_of(creature)
        if is_asleep:
            ink = blend(ink, colours.NIGHT, 0.25)
        style = {"bold": not is_asleep, "reverse": is_chosen and not is_hit}
        column, row = self.cell_of[creature]
        if self._zoom.rows > 1:
            self._marks.write((column - 1, row), "   ", ink, ground, **style)
        glyph = glyph_of(creature, self._by_role)
        self._marks.write((column, row), glyph, ink, ground, **style, **side_cue(creature))
        if self._zoom.rows != 1:
            return
        beside = column + 1, row
        quarter = round(creature.facing / 90) % 4
        if stroke:
            self._marks.write(beside, stroke, faction, bold=True)
        elif is_asleep:
            self._marks.write(beside, ASLEEP, colours.MUTED)
        elif creature.health < creature.full_health:
            self._marks.write(beside, HURT_FACINGS[quarter], health_colour(creature))
        else:
            self._marks.write(beside, FACINGS[quarter], colours.MUTED)

    def _draw_details(self, creature: Creature) -> None:
        column, row = self.cell_of[creature]
        colour = colour_of(creature)
        size = creature.size
        if size > 1:
            bulk = blend(colours.NIGHT, colour, 0.2)
            for down, shape in enumerate(_BIG_BODY, -1):
                self._marks.write((column - len(shape) // 2, row + down), shape, bulk)
        eighth = round(creature.facing / 45) % 8
        across, down = _BESIDE[eighth]
        if _is_in(creature, State.ASLEEP):
            self._marks.write((column + 2 * size, row), ASLEEP, colours.MUTED)
        else:
            in_front = column + across * size, row + down * size
            self._marks.write(in_front, ARROWS[eighth], blend(colour, colours.NIGHT, 0.35))
        if creature.health < creature.full_health:
            full, empty = bar(creature.health / creature.full_health, 3)
            # The bar goes behind it, since its facing and its blows are drawn in front.
            row += size if (across, down) == (0, -1) else -size
            self._marks.write((column - 1, row), full, health_colour(creature), bold=True)
            self._marks.write((column - 1 + len(full), row), empty, colours.GRIT)
