"""What the party and the monsters have in common, and what a monster remembers."""

from __future__ import annotations

import math
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from delvewright.core.dice import Dice
from delvewright.core.geometry import Square
from delvewright.core.grid import Mask
from delvewright.core.space import RADIUS_OF_SIZE, Point, bearing, clear_field, is_clear, square_at
from delvewright.dungeon.bestiary import Species
from delvewright.sim.clock import STEPS_PER_SECOND
from delvewright.sim.state.reasons import Cause, Why

if TYPE_CHECKING:
    from delvewright.sim.movement.walking import Trail
    from delvewright.sim.roles.role import Role
    from delvewright.sim.state.level import Level

_FIELD_EVERY = 4


class State(StrEnum):
    ASLEEP = "asleep"
    IDLE = "idle"
    PATROLLING = "patrolling"
    RESTING = "resting"
    HUNTING = "hunting"
    RETURNING = "returning"
    FEUDING = "feuding"
    FOLLOWING = "following"
    DEAD = "dead"


class Poison(NamedTuple):
    bites: int
    ends: int | None
    """Steps. None in the party."""
    by: Creature | None


class Transit(NamedTuple):
    """A walk to stairs that the party has taken."""

    stairs: Point
    to: Level
    landing: Point
    arrives: int


class Creature:
    __slots__ = (
        *("id", "species", "level", "at", "next_at", "_facing", "radius", "stride"),
        *("dice", "health", "full_health", "speed", "strength", "target", "ready_step"),
        *("poison", "way", "is_simple"),
    )

    def __init__(self, id_: str, species: Species, level: Level, at: Point, dice: Dice) -> None:
        self.id, self.species, self.level, self.dice = id_, species, level, dice
        self.at = self.next_at = at
        self._facing: float | tuple[Point, Point] = 0.0
        self.radius = RADIUS_OF_SIZE[species.size]
        self.stride = species.pace / STEPS_PER_SECOND
        self.health = self.full_health = dice.between(*species.health)
        self.speed = dice.between(*species.speed)
        self.strength = dice.between(*species.strength)
        self.target: Creature | None = None
        self.ready_step = 0
        self.poison: Poison | None = None
        self.way: list[Point] = []
        """Only the party and its allies find one."""
        self.is_simple = species.mind == "simple"

    @property
    def name(self) -> str:
        return self.species.name

    @property
    def label(self) -> str:
        return f"{self.name} {self.id}"

    @property
    def alive(self) -> bool:
        return self.health > 0

    @property
    def square(self) -> Square:
        return square_at(*self.at)

    @property
    def ground(self) -> Mask:
        """The squares that it can move over."""
        return self.level.clear if self.species.mind == "flyer" else self.level.open

    def distance_to(self, other: Creature) -> float:
        return math.dist(self.at, other.at)

    def has_line_to(self, other: Creature) -> bool:
        return is_clear(self.level.clear, self.at, other.at)

    def face(self, point: Point) -> None:
        if point != self.at:
            self._facing = self.at, point

    @property
    def facing(self) -> float:
        """Worked out when it is asked for, which is seldom."""
        if isinstance(self._facing, tuple):
            (x, y), (to_x, to_y) = self._facing
            return bearing(to_x - x, to_y - y)
        return self._facing

    @facing.setter
    def facing(self, degrees: float) -> None:
        self._facing = degrees


class Pursuit:
    """A monster's memory of one quarry."""

    __slots__ = (
        "_field",
        "in_sight",
        "near_enough",
        "quarry",
        "seen_at",
        "seen_step",
        "standoff",
        "why",
    )

    def __init__(self, quarry: Creature, step: int, why: Why) -> None:
        self.quarry, self.why = quarry, why
        self.seen_at, self.seen_step, self.in_sight = quarry.at, step, True
        self.near_enough: float | None = None
        self.standoff: list[Point] | None = None
        """Where its quarry and all its attackers stood, when it last had no cause to move."""
        self._field = (0.0, 0.0, -1.0, -1.0)

    def has_line_from(self, monster: Creature, step: int) -> bool:
        """While both keep within a rectangle that holds nothing solid, no line need be traced."""
        (x, y), (to_x, to_y), (left, top, right, bottom) = monster.at, self.quarry.at, self._field
        if left < x < right and left < to_x < right and top < y < bottom and top < to_y < bottom:
            return True
        if step % _FIELD_EVERY == 0:
            self._field = (
                clear_field(monster.level.clear, monster.at, self.quarry.at) or self._field
            )
        return monster.has_line_to(self.quarry)

    def look(self, in_sight: bool, step: int) -> None:
        self.in_sight = in_sight
        if in_sight:
            self.seen_at, self.seen_step = self.quarry.at, step


class Monster(Creature):
    __slots__ = (
        *("faction", "role", "state", "why", "ended", "hunt", "feud", "grudge", "trail", "bound"),
        *("transit", "is_ally", "is_dozing", "is_near_party", "heed_range", "woke_step"),
        "has_dropped_loot",
    )

    role: Role

    def __init__(self, id_: str, species: Species, level: Level, at: Point, dice: Dice) -> None:
        super().__init__(id_, species, level, at, dice)
        self.faction: str | None = None
        self.state, self.why = State.IDLE, Why(Cause.NOTHING_SEEN)
        self.hunt: Pursuit | None = None
        self.feud: Pursuit | None = None
        self.grudge: Pursuit | None = None
        """A fight with a raised ally, or an ally's own."""
        self.ended = self.why
        """Why its last hunt or feud ended."""
        self.trail: Trail | None = None
        self.bound: Point | None = None
        """The middle of the square that a simple mind is moving to."""
        self.transit: Transit | None = None
        self.is_ally = self.is_dozing = self.is_near_party = self.has_dropped_loot = False
        self.heed_range = 0.0
        """A party farther off cannot matter to it before the next round."""
        self.woke_step = -1

    def rouse(self) -> None:
        self.level.active[self] = None
