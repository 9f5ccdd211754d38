"""What the party and the monsters have in common, and what a monster remembers."""

from __future__ import annotations

import math
from enum import StrEnum
from typing import TYPE_CHECKING

from delvewright.core.dice import Dice
from delvewright.core.geometry import Square
from delvewright.core.grid import Mask
from delvewright.core.space import RADIUS_OF_SIZE, Point, bearing, is_clear, square_at
from delvewright.dungeon.bestiary import Species
from delvewright.sim.clock import STEPS_PER_SECOND
from delvewright.sim.reasons import Cause, Why

if TYPE_CHECKING:
    from delvewright.sim.level import Level
    from delvewright.sim.roles.role import Role
    from delvewright.sim.walking import Trail


class State(StrEnum):
    ASLEEP = "asleep"
    IDLE = "idle"
    PATROLLING = "patrolling"
    RESTING = "resting"
    HUNTING = "hunting"
    RETURNING = "returning"
    FEUDING = "feuding"
    DEAD = "dead"


class Creature:
    __slots__ = (
        *("id", "species", "level", "at", "next_at", "facing", "radius", "stride"),
        *("dice", "health", "full_health", "speed", "strength", "target", "ready_step"),
    )

    def __init__(self, id_: str, species: Species, level: Level, at: Point, dice: Dice) -> None:
        self.id, self.species, self.level, self.dice = id_, species, level, dice
        self.at = self.next_at = at
        self.facing = 0.0
        self.radius = RADIUS_OF_SIZE[species.size]
        self.stride = species.pace / STEPS_PER_SECOND
        self.health = self.full_health = dice.between(*species.health)
        self.speed = dice.between(*species.speed)
        self.strength = dice.between(*species.strength)
        self.target: Creature | None = None
        self.ready_step = 0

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
            self.facing = bearing(point[0] - self.at[0], point[1] - self.at[1])


class Pursuit:
    """A monster's memory of one quarry."""

    __slots__ = ("in_sight", "quarry", "seen_at", "seen_step", "why")

    def __init__(self, quarry: Creature, step: int, why: Why) -> None:
        self.quarry, self.why = quarry, why
        self.seen_at, self.seen_step, self.in_sight = quarry.at, step, True

    def look(self, in_sight: bool, step: int) -> None:
        self.in_sight = in_sight
        if in_sight:
            self.seen_at, self.seen_step = self.quarry.at, step


class Monster(Creature):
    __slots__ = ("ended", "faction", "feud", "hunt", "role", "state", "trail", "why")

    role: Role

    def __init__(self, id_: str, species: Species, level: Level, at: Point, dice: Dice) -> None:
        super().__init__(id_, species, level, at, dice)
        self.faction: str | None = None
        self.state, self.why = State.IDLE, Why(Cause.NOTHING_SEEN)
        self.hunt: Pursuit | None = None
        self.feud: Pursuit | None = None
        self.ended = self.why
        """Why its last hunt or feud ended."""
        self.trail: Trail | None = None
