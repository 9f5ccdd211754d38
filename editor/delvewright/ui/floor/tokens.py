"""Creatures and what they do, as marks laid over the terrain."""

import math
from collections.abc import Iterator
from itertools import product, takewhile

from delvewright.core.geometry import Square, line
from delvewright.core.space import SQUARE_METRES, centre, is_clear, square_at
from delvewright.sim.creature import Creature, Monster, State
from delvewright.sim.events import EventKind
from delvewright.sim.level import Level
from delvewright.sim.reasons import Cause
from delvewright.sim.roles.guard import Guard
from delvewright.sim.world import World
from delvewright.ui import colours
from delvewright.ui.colours import blend, ink
from delvewright.ui.map.terrain import Terrain, faction_colour
from delvewright.ui.map.view import Marks
from delvewright.ui.map.zoom import SQUARES, Zoom

_ARROWS = "→↘↓↙←↖↑↗"
_FLASH_STEPS = 12
_BLOOD = "#c22a1e"
_WIDEST_LEASH_SHOWN = 30
"""Squares. A longer leash would tint the whole view, and say nothing."""


def colour_of(creature: Creature) -> str:
    if not isinstance(creature, Monster):
        return colours.PARTY
    return faction_colour(creature.level.floor, creature.faction)


def token_of(creature: Creature) -> str:
    """Two characters: its role, in its faction's case; then its facing, or z if it sleeps."""
    arrow = _ARROWS[round(creature.facing / 45) % 8]
    if not isinstance(creature, Monster):
        return f"@{arrow}"
    letter = (creature.role.name or "monster")[0]
    letter = letter if colour_of(creature) == colours.FACTIONS[1] else letter.upper()
    if creature.faction is None:
        letter = letter.translate(str.maketrans("GPLM", "ĠṖĿṀ"))
    return letter + ("z" if creature.state is State.ASLEEP else arrow)


class Tokens(Marks):
    """One moment of one floor."""

    def __init__(
        self, world: World, level: Level, terrain: Terrain, zoom: Zoom, chosen: Creature | None
    ) -> None:
        super().__init__(terrain, zoom)
        self._level, self._terrain, self._zoom = level, terrain, zoom
        self.creature_at: dict[tuple[int, int], Creature] = {}
        self._grounds: dict[Square, str] = {}
        everyone: list[Creature] = [*filter(None, [world.party]), *world.monsters]
        by_id = {creature.id: creature for creature in everyone if creature.level is level}
        recent = list(
            takewhile(lambda e: e.step > world.clock - _FLASH_STEPS, reversed(world.events))
        )
        if zoom is SQUARES:
            for monster in level.living:
                self._leash(monster, world.constants.guardLeash, monster is chosen)
            for event in recent:
                if event.details.get("shot") and event.actor in by_id and event.target in by_id:
                    self._shot(by_id[event.actor], by_id[event.target])
        for body in (creature for creature in by_id.values() if not creature.alive):
            self._put(body.square, "x ", blend(colour_of(body), colours.HALL, 0.35))
            self.creature_at[zoom.cell_of(body.square)] = body
        hurt = {event.target for event in recent if event.kind is EventKind.HIT}
        for creature, square in self._seats([each for each in by_id.values() if each.alive]):
            self._creature(creature, square, creature.id in hurt, creature is chosen)

    def _put(
        self, square: Square, text: str, colour: str, ground: str | None = None, **manner: bool
    ) -> None:
        column, row = self._zoom.cell_of(square)
        ground = ground or self._grounds.get(square) or self._terrain.look(square).ground
        for offset, char in enumerate(text if self._zoom is SQUARES else text[0]):
            self.rows.setdefault(row, {})[column + offset] = char, ink(colour, ground, **manner)

    def _leash(self, monster: Monster, leash: float, chosen: bool) -> None:
        """A guard's post shows while it is away, and its leash while that matters."""
        if not isinstance(guard := monster.role, Guard) or not (guard.away or chosen):
            return
        post, reach = square_at(*guard.home), math.ceil(leash / SQUARE_METRES)
        held = monster.state is State.HUNTING or monster.why.cause is Cause.LEASH
        if (held or chosen) and reach <= _WIDEST_LEASH_SHOWN:
            for across, down in product(range(-reach, reach + 1), repeat=2):
                square = post[0] + across, post[1] + down
                inside = math.dist(centre(square), guard.home) <= leash
                if (
                    inside
                    and square not in self._grounds
                    and is_clear(self._level.open, guard.home, centre(square))
                ):
                    text, colour, ground = self._terrain.look(square)
                    self._grounds[square] = blend(ground, colour_of(monster), 0.16)
                    self._put(square, text, colour)
        self._put(post, "□ ", colour_of(monster))

    def _shot(self, shooter: Creature, target: Creature) -> None:
        for square in list(line(shooter.square, target.square))[1:-1]:
            if self._level.clear.is_open(square):
                self._put(square, "* ", colour_of(shooter), bold=True)

    def _seats(self, creatures: list[Creature]) -> Iterator[tuple[Creature, Square]]:
        """Several can stand in one square. The later ones are drawn in the nearest free one."""
        cell_of, taken, crowded = self._zoom.cell_of, set(), []
        for creature in creatures:
            if cell_of(creature.square) in taken:
                crowded.append(creature)
            else:
                taken.add(cell_of(creature.square))
                yield creature, creature.square
        for creature in crowded:
            column, row = creature.square
            beside = product((column - 1, column, column + 1), (row - 1, row, row + 1))
            free = [at for at in beside if cell_of(at) not in taken and creature.ground.is_open(at)]
            if free:
                seat = min(free, key=lambda at: math.dist(centre(at), creature.at))
                taken.add(cell_of(seat))
                yield creature, seat

    def _creature(self, creature: Creature, square: Square, hurt: bool, chosen: bool) -> None:
        colour, ground = colour_of(creature), None
        if hurt:
            colour, ground = colours.PARTY, _BLOOD
        elif creature.target or self._zoom is not SQUARES:
            ground = colours.NIGHT
        fights = bool(creature.target) and not hurt
        self._put(
            square, token_of(creature), colour, ground, bold=True, reverse=fights, underline=chosen
        )
        self.creature_at[self._zoom.cell_of(square)] = creature
