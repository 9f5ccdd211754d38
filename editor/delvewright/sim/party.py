"""The party: its orders, its way-finding, and the doors and keys that it handles."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from typing import TYPE_CHECKING

from delvewright.core import terrain
from delvewright.core.dice import Dice
from delvewright.core.geometry import Square
from delvewright.core.space import Point, centre, pulled_straight, square_at
from delvewright.dungeon.sheet import Order, PartyPlan
from delvewright.sim.clock import steps
from delvewright.sim.combat import Attack, can_attack, resolve
from delvewright.sim.creature import Creature
from delvewright.sim.events import EventKind
from delvewright.sim.level import Level
from delvewright.sim.walking import follow

if TYPE_CHECKING:
    from delvewright.sim.world import World

_STAIRS = {"up": (terrain.UP_STAIRS, -1), "down": (terrain.DOWN_STAIRS, 1)}


class Party(Creature):
    __slots__ = ("_delving", "_obeyed", "_stairs", "plan", "way", "xp")

    def __init__(self, plan: PartyPlan, level: Level, at: Square, dice: Dice) -> None:
        super().__init__("party", plan.species, level, centre(at), dice)
        self.plan, self.xp = plan, 0
        self.way: list[Point] = []
        self._obeyed = 0
        self._stairs: str | None = None
        """The stairs that it will take at the end of its way."""
        self._delving = plan.orders == "delve"

    @property
    def label(self) -> str:
        return "the party"

    def decide(self, world: World) -> None:
        self._touch(world)
        orders = () if self.plan.orders == "delve" else self.plan.orders
        while self._obeyed < len(orders) and steps(orders[self._obeyed].t) <= world.clock:
            self._obey(world, orders[self._obeyed])
            self._obeyed += 1
        if self._stairs and not self.way:
            self._take_stairs(world, self._stairs)
        if self._delving and not self.way:
            self._delve(world)
        self.choose_target(world)
        if self.way and not (self.target and self.plan.orders == "delve"):
            follow(self, self.way, self.stride)
            self._open_doors(world)

    def choose_target(self, world: World) -> None:
        self.target = None
        if self.plan.fights:
            near = [monster for monster in self.level.living if can_attack(world, self, monster)]
            self.target = min(near, key=self.distance_to, default=None)

    def _obey(self, world: World, order: Order) -> None:
        if order.square and not self.level.floor.passable.is_open(order.square):
            self._balk(world, "cannot stand on {},{}".format(*order.square))
        elif order.verb == "go" and order.square:
            self._go(world, order.square)
        elif order.verb == "put" and order.square:
            self._appear(world, self.level, order.square)
        elif order.verb == "stairs":
            self._go_to_stairs(world, order.word)
        elif order.verb == "heal":
            self.health = self.full_health
            world.report(EventKind.HEAL, self, None, "The party heals.")
        elif order.verb == "hit" and (victim := world.by_id[order.word]).alive:
            resolve(world, [Attack(self, victim, 1)])

    def _balk(self, world: World, cause: str) -> None:
        self.way, self._stairs, self._delving = [], None, False
        world.report(EventKind.BLOCKED, self, None, f"The party {cause}.")

    def _appear(self, world: World, level: Level, square: Square) -> None:
        self.level, self.way, self._stairs = level, [], None
        self.at = self.next_at = centre(square)
        if level.is_shut(square):
            level.open_door(square)
        self._touch(world)

    def _walk_to(self, is_goal: Callable[[Square], bool], past_locks: bool) -> list[Square] | None:
        level, ground = self.level, self.level.floor.passable
        if not past_locks:
            locks = level.floor.find_all(terrain.LOCKED_DOOR)
            ground = ground.closed(
                door for door in locks if level.is_shut(door) and not level.is_unlocked(door)
            )
        return ground.path(self.square, is_goal)

    def _set_way(self, walk: list[Square]) -> None:
        ground = self.level.open.opened(walk)
        stops = [n for n, square in enumerate(walk) if self._has_key_on(square)]
        self.way, self._stairs, first = [], None, 0
        for last in (*stops, len(walk) - 1):  # No short cut passes a key by.
            points = [self.way[-1] if self.way else self.at, *map(centre, walk[first : last + 1])]
            self.way += pulled_straight(ground, points, self.radius)[1:]
            first = last

    def _go(self, world: World, goal: Square) -> bool:
        """With no other way, it tries a locked door: the key may lie on the way there."""
        walk = self._walk_to(goal.__eq__, False) or self._walk_to(goal.__eq__, True)
        if walk:
            self._set_way(walk)
        else:
            self._balk(world, "finds no way to {},{}".format(*goal))
        return bool(walk)

    def _go_to_stairs(self, world: World, direction: str) -> None:
        glyph, change = _STAIRS[direction]
        floor = self.level.floor
        if not (stairs := floor.find(glyph)):
            self._balk(world, f"finds no stairs {direction}")
        elif not 1 <= floor.number + change <= len(world.levels):
            self._balk(world, f"cannot go {direction}: there is no floor {floor.number + change}")
        elif self._go(world, stairs):
            self._stairs = direction

    def _take_stairs(self, world: World, direction: str) -> None:
        change = _STAIRS[direction][1]
        level = world.levels[self.level.floor.number + change - 1]
        glyph = terrain.UP_STAIRS if change > 0 else terrain.DOWN_STAIRS
        if landing := level.floor.find(glyph) or level.floor.find(terrain.FLOOR):
            self._appear(world, level, landing)
            text = f"The party goes {direction} to floor {level.floor.number}."
            world.report(EventKind.STAIRS, self, None, text)
        else:
            self._balk(world, f"finds nowhere to stand on floor {level.floor.number}")

    def _delve(self, world: World) -> None:
        """Down all the stairs, then to the goal room, fetching the keys that it needs."""
        floor = self.level.floor
        stairs, room = floor.find(terrain.DOWN_STAIRS), floor.room_of_kind("goal")
        descends = stairs is not None and floor.number < len(world.levels)
        goal = room.middle if room and not descends else stairs
        if goal is None:
            self._balk(world, "has no goal room or stairs down to make for")
        elif self.square == goal and not descends:
            self._delving = False
        elif walk := self._walk_to(goal.__eq__, False):
            self._set_way(walk)
            self._stairs = "down" if descends else None
        elif walk := self._walk_to(self._has_key_on, False):
            self._set_way(walk)
        else:
            self._balk(world, "finds no way to the goal")

    def _has_key_on(self, square: Square) -> bool:
        level = self.level
        return level.floor.glyph_at(square) == terrain.KEY and square not in level.taken_keys

    def _touch(self, world: World) -> None:
        if self._has_key_on(self.square):
            self.level.taken_keys.add(self.square)
            world.report(EventKind.KEY, self, None, "The party picks up a key.")

    def _open_doors(self, world: World) -> None:
        """Opens those that its next step touches, or stops at one that it cannot."""
        (x, y), level = self.next_at, self.level
        for across, down in product((-self.radius, self.radius), repeat=2):
            if not level.is_shut(door := square_at(x + across, y + down)):
                continue
            if not level.is_unlocked(door):
                self.next_at = self.at
                self._balk(world, "has no key to the door at {},{}".format(*door))
                return
            level.open_door(door)
            world.report(EventKind.DOOR, self, None, "The party opens a door.", at=list(door))
