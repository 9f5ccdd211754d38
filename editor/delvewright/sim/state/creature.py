"""Holds the creatures: the party, the monsters, and what a monster remembers."""

from __future__ import annotations

import math
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

from delvewright.core.dice import Dice
from delvewright.core.geometry import Square
from delvewright.core.grid import Mask
from delvewright.core.space import RADIUS_OF_SIZE, Point, bearing, centre, is_clear, square_at
from delvewright.dungeon.bestiary import Species
from delvewright.dungeon.keys import MONSTER_KEYS
from delvewright.dungeon.sheet.model import Order, PartyPlan
from delvewright.sim.clock import STEPS_PER_SECOND
from delvewright.sim.state.reasons import NOTHING_SEEN, WANDERS, Stat, Why

if TYPE_CHECKING:
    from delvewright.sim.state.role import Role
    from delvewright.sim.state.world import Level


class State(StrEnum):
    ASLEEP = "asleep"
    IDLE = "idle"
    PATROLLING = "patrolling"
    RESTING = "resting"
    HUNTING = "hunting"
    RETURNING = "returning"
    FEUDING = "feuding"
    FLEEING = "fleeing"
    FOLLOWING = "following"
    DEAD = "dead"


def pack_of(id_: str) -> str:
    """Return the part of a creature's id that its whole pack shares: `2` of `2.1`."""
    return id_.partition(".")[0]


class Poison(NamedTuple):
    next_harm: int
    ends: int | None  # The step at which it wears off. The party's never does.
    by: Creature | None


class Transit(NamedTuple):
    """A walk to stairs that the party has taken."""

    stairs: Point
    to: Level
    landing: Point
    arrives: int


class Creature:
    __slots__ = (
        *("id", "species", "level", "at", "next_at", "_facing", "radius", "stride", "dice", "way"),
        *("health", "full_health", "speed", "strength", "target", "ready_step", "poison"),
        *("name", "label", "size", "is_simple", "is_ally"),
    )

    def __init__(self, id_: str, species: Species, level: Level, at: Point, dice: Dice) -> None:
        self.id = id_
        self.species = species
        self.name = species.name
        self.label = f"{species.name} {id_}"
        self.level = level
        self.dice = dice
        self.at = self.next_at = at
        self._facing: float | tuple[Point, Point] = 0.0
        """Its bearing, or where it stood and what it faced, until someone asks for that."""
        self.size = species.size  # Squares along each side.
        self.radius = RADIUS_OF_SIZE[species.size]
        self.stride = species.pace / STEPS_PER_SECOND
        self.health = self.full_health = dice.between(*species.health)
        self.speed = dice.between(*species.speed)
        self.strength = dice.between(*species.strength)
        self.target: Creature | None = None
        self.ready_step = 0  # When it can next attack.
        self.poison: Poison | None = None
        self.way: list[Point] = []  # The points ahead. Only the party and its allies find a way.
        self.is_simple = species.mind == "simple"
        self.is_ally = False  # Whether the party has raised it.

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

    def stat(self, key: str) -> Stat:
        """Return one of its bestiary's numbers, as a fact for a reason that rests on it."""
        return Stat(self.name, key, getattr(self.species, MONSTER_KEYS[key].field))

    def distance_to(self, other: Creature) -> float:
        return math.dist(self.at, other.at)

    def has_line_to(self, other: Creature) -> bool:
        return is_clear(self.level.clear, self.at, other.at)

    @property
    def facing(self) -> float:
        """Its bearing in degrees: 0 is east, and 90 south."""
        if isinstance(self._facing, tuple):
            (x, y), (to_x, to_y) = self._facing
            return bearing(to_x - x, to_y - y)
        return self._facing

    @facing.setter
    def facing(self, degrees: float) -> None:
        self._facing = degrees

    def face(self, point: Point) -> None:
        if point != self.at:
            self._facing = self.at, point


class Party(Creature):
    def __init__(self, plan: PartyPlan, level: Level, at: Square, dice: Dice) -> None:
        super().__init__("party", plan.species, level, centre(at), dice)
        self.label = "the party"
        self.plan = plan
        self.fights = plan.fights
        self.heals = plan.heals  # Those that are left.
        self.has_delved = False  # Whether it has delved to its goal, and stays there.
        self.xp = self.treasure = self.loot = self.orders_obeyed = 0
        self.known: dict[tuple[str, str], float] = {}  # Resistances met, by species and damage.
        self.is_delving = plan.orders == "delve"
        self.on_arrival: Order | None = None  # To take stairs, or to raise a body.
        self.quarry: Monster | None = None

    def heal(self) -> None:
        self.health = self.full_health
        self.poison = None

    @property
    def script(self) -> tuple[Order, ...]:
        return () if self.plan.orders == "delve" else self.plan.orders

    @property
    def is_busy(self) -> bool:
        return self.alive and bool(self.way or self.on_arrival or self.quarry or self.is_delving)


class Trail(NamedTuple):
    """The squares that a monster crossed since it left `origin`, with its loops removed (W4)."""

    origin: Point
    squares: dict[Square, None]

    def record(self, square: Square) -> None:
        if square not in self.squares:
            self.squares[square] = None
            return
        while next(reversed(self.squares)) != square:
            self.squares.popitem()


class Pursuit:
    """A monster's memory of one quarry."""

    def __init__(self, quarry: Creature, step: int, why: Why) -> None:
        self.quarry = quarry
        self.why = why
        self.in_sight = True
        self.seen_at = quarry.at
        self.seen_step = step
        self.near_enough: float | None = None  # The distance at which it stops, once worked out.
        self.clear_box: tuple[float, ...] = (0, 0, 0, 0)  # Left, top, right and bottom, in metres.
        self.is_standoff = False  # Whether it waits in reach for its next blow.
        self.way: list[Point] = []  # The points ahead, while it answers a call.
        self.has_searched = False  # Whether it has come as near as it can to `seen_at`.
        self.is_cornered = False
        self.is_plain = False  # Whether it goes straight for the quarry, with no role to ask.
        self.obstacle = ""  # What was last said to be in its way.

    def is_in_clear_box(self, point: Point) -> bool:
        """Tell whether a point and the quarry both lie in the box that holds nothing solid."""
        x, y = point
        to_x, to_y = self.quarry.at
        left, top, right, bottom = self.clear_box
        return left < x < right and left < to_x < right and top < y < bottom and top < to_y < bottom

    def update_sight(self, in_sight: bool, step: int) -> None:
        self.in_sight = in_sight
        if in_sight:
            self.seen_at = self.quarry.at
            self.seen_step = step
            self.has_searched = False


class Monster(Creature):
    __slots__ = (
        *("faction", "role", "state", "why", "end_reason", "hunt", "feud", "grudge", "trail"),
        *("waypoint", "transit", "is_dozing", "is_near_party", "activation_range"),
        *("woke_step", "has_dropped_loot", "flee_health", "hesitates", "nerve_step", "waits_until"),
    )

    def __init__(self, id_: str, species: Species, level: Level, at: Point, dice: Dice) -> None:
        super().__init__(id_, species, level, at, dice)
        self.faction: str | None = None
        self.role: Role  # Whoever makes the monster sets it.
        self.state = State.IDLE
        self.why = Why(WANDERS if self.is_simple else NOTHING_SEEN)
        self.end_reason = Why(NOTHING_SEEN)  # Why its last hunt or feud ended.
        self.hunt: Pursuit | None = None
        self.feud: Pursuit | None = None
        self.grudge: Pursuit | None = None  # A fight with a raised ally, or an ally's own.
        self.trail: Trail | None = None
        self.waypoint: Point | None = None  # The middle of the square that a simple mind moves to.
        self.transit: Transit | None = None
        self.is_dozing = self.is_near_party = self.has_dropped_loot = False
        self.activation_range = 0.0  # A party farther off cannot matter before the next check.
        self.woke_step = -1
        self.waits_until = 0  # It decides nothing before this step.
        self.flee_health = species.flee_below * self.full_health  # With less, it runs.
        self.hesitates = False
        self.nerve_step = 0  # When it next rolls its aggression.

    @property
    def reason(self) -> Why:
        """Its `why`, and where it is bound if it is returning."""
        if self.state is not State.RETURNING:
            return self.why
        return self.why.followed_by("; back to its {}", self.role.home_name)

    def give_up_hunt(self, why: Why) -> None:
        self.hunt = None
        self.end_reason = why

    def activate(self) -> None:
        """Make it decide again, if it has settled or is waiting."""
        self.level.active[self] = None
        self.waits_until = 0

    def wait_until(self, step: int) -> None:
        """Let it decide nothing before that step, unless it is activated or could be disturbed."""
        if not (self.is_near_party or self.is_dozing or self.poison):
            self.waits_until = step
