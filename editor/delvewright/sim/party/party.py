"""The party, and the orders that it obeys: the sheet's, until a player gives one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import TYPE_CHECKING

from delvewright.core import terrain
from delvewright.core.dice import Dice
from delvewright.core.geometry import Square
from delvewright.core.space import centre, square_at
from delvewright.dungeon.sheet.model import Order, PartyPlan
from delvewright.sim.ai.allies import raise_body
from delvewright.sim.clock import seconds, steps
from delvewright.sim.combat import Attack, can_attack, resolve
from delvewright.sim.movement import stairs as following
from delvewright.sim.movement.walking import follow
from delvewright.sim.party.finds import touch
from delvewright.sim.party.pathfinding import walk_to, way_along
from delvewright.sim.state.creature import Creature, Monster
from delvewright.sim.state.events import EventKind
from delvewright.sim.state.level import Level

if TYPE_CHECKING:
    from delvewright.sim.state.world import World

_STAIRS = {"up": (terrain.UP_STAIRS, -1), "down": (terrain.DOWN_STAIRS, 1)}
_CHASE_EVERY = 20
"""Steps between the ways that it finds to a quarry that moves."""


class Party(Creature):
    __slots__ = (
        *("plan", "xp", "treasure", "loot", "known", "fights"),
        *("obeyed", "is_delving", "errand", "quarry"),
    )

    def __init__(self, plan: PartyPlan, level: Level, at: Square, dice: Dice) -> None:
        super().__init__("party", plan.species, level, centre(at), dice)
        self.plan, self.fights = plan, plan.fights
        self.xp = self.treasure = self.loot = self.obeyed = 0
        self.known: dict[tuple[str, str], float] = {}
        """The resistances that it has met, by species and kind of damage."""
        self.is_delving = plan.orders == "delve"
        self.errand: Order | None = None
        """What it will do at the end of its way: take stairs, or raise a body."""
        self.quarry: Monster | None = None

    @property
    def label(self) -> str:
        return "the party"

    @property
    def script(self) -> tuple[Order, ...]:
        return () if self.plan.orders == "delve" else self.plan.orders

    @property
    def is_busy(self) -> bool:
        return self.alive and bool(self.way or self.errand or self.quarry or self.is_delving)

    def unfinished_orders(self, step: int) -> Iterator[Order]:
        now = seconds(step)
        if self.is_delving:
            yield Order(now, "delve")
        elif self.quarry:
            yield Order(now, "strike", word=self.quarry.id)
        elif self.errand and self.errand.verb == "stairs":
            yield replace(self.errand, t=now)
        elif self.way:
            yield Order(now, "go", square_at(*self.way[-1]))
        yield from self.script[self.obeyed :]

    def decide(self, world: World) -> None:
        touch(world, self)
        for order in world.commands.get(world.clock, ()):
            self.obeyed = len(self.script)
            self._obey(world, order)
        while self.obeyed < len(self.script) and steps(self.script[self.obeyed].t) <= world.clock:
            self.obeyed += 1
            self._obey(world, self.script[self.obeyed - 1])
        if self.errand and not self.way:
            self._run_errand(world, self.errand)
        if not self.alive:
            return
        if self.is_delving and not self.way:
            self._delve(world)
        if self.quarry:
            self._chase(world, self.quarry)
        if self.way and not (self.target and self.target.alive and self.is_delving):
            follow(self, self.way, self.stride)
            self._open_doors(world)

    def choose_target(self, world: World) -> None:
        self.target = None
        if self.quarry and can_attack(world, self, self.quarry):
            self.target = self.quarry
        elif self.fights:
            near = (each for each in self.level.near_party if not each.is_ally)
            in_reach = [monster for monster in near if can_attack(world, self, monster)]
            self.target = min(in_reach, key=self.distance_to, default=None)
        if self.target and not self.way:
            self.face(self.target.at)

    def _obey(self, world: World, order: Order) -> None:
        if not self.alive:
            return
        if order.verb not in ("heal", "hit", "fights") and (order.verb != "raise" or order.square):
            self._stop()
        if order.square and not self.level.floor.passable.is_open(order.square):
            self._balk(world, "cannot stand on {},{}".format(*order.square))
            return
        match order.verb, order.square:
            case "go", tuple(square):
                self._go(world, square)
            case "put", tuple(square):
                self._appear(world, self.level, square)
            case "raise", tuple(square):
                self.errand = order if self._go(world, square) else None
            case "raise", _:
                self._raise(world, world.by_id[order.word])
            case "stairs", _:
                self._go_to_stairs(world, order)
            case "heal", _:
                self.health, self.poison = self.full_health, None
                world.report(EventKind.HEAL, self, None, "The party heals.")
            case "hit", _ if (victim := world.by_id[order.word]).alive:
                resolve(world, [Attack(self, victim, 1)])
            case "strike", _:
                self.quarry = world.by_id[order.word]
            case "delve", _:
                self.is_delving = True
            case "fights", _:
                self.fights = order.word == "true"

    def _stop(self) -> None:
        self.way, self.errand, self.quarry, self.is_delving = [], None, None, False

    def _balk(self, world: World, cause: str) -> None:
        self._stop()
        world.report(EventKind.BLOCKED, self, None, f"The party {cause}.")

    def _appear(self, world: World, level: Level, square: Square) -> None:
        self.level, self.way, world.positions_invalidated = level, [], True
        self.at = self.next_at = centre(square)
        if level.is_shut(square):
            level.open_doors(square)
        touch(world, self)

    def _go(self, world: World, goal: Square) -> bool:
        """With no other way, it tries a locked door: the key may lie on the way there."""
        walk = walk_to(self, goal.__eq__) or walk_to(self, goal.__eq__, past_locks=True)
        if walk:
            self.way = way_along(self, walk)
        else:
            self._balk(world, "finds no way to {},{}".format(*goal))
        return bool(walk)

    def _chase(self, world: World, quarry: Monster) -> None:
        if not quarry.alive or quarry.level is not self.level:
            self._stop()
        elif can_attack(world, self, quarry):
            self.way = []
        elif not self.way or world.clock % _CHASE_EVERY == 0:
            self._go(world, quarry.square)

    def _raise(self, world: World, body: Monster) -> None:
        if body.alive or body.level is not self.level:
            cause = "is alive" if body.alive else "lies on another floor"
            world.report(
                EventKind.BLOCKED,
                self,
                body,
                f"The party cannot raise {body.label}, which {cause}.",
            )
        else:
            raise_body(world, self, body)

    def _go_to_stairs(self, world: World, order: Order) -> None:
        glyph, change = _STAIRS[direction := order.word]
        floor = self.level.floor
        if not (stairs := floor.find(glyph)):
            self._balk(world, f"finds no stairs {direction}")
        elif not 1 <= floor.number + change <= len(world.levels):
            self._balk(world, f"cannot go {direction}: there is no floor {floor.number + change}")
        elif self._go(world, self.square if floor.glyph_at(self.square) == glyph else stairs):
            self.errand = order

    def _run_errand(self, world: World, errand: Order) -> None:
        self.errand = None
        if errand.verb == "raise":
            self._raise(world, world.by_id[errand.word])
            return
        change = _STAIRS[errand.word][1]
        level = world.levels[self.level.floor.number + change - 1]
        glyph = terrain.UP_STAIRS if change > 0 else terrain.DOWN_STAIRS
        if landing := level.floor.find(glyph) or level.floor.find(terrain.FLOOR):
            following.set_out(world, self, level, landing)
            self._appear(world, level, landing)
            text = f"The party goes {errand.word} to floor {level.floor.number}."
            world.report(EventKind.STAIRS, self, None, text)
        else:
            self._balk(world, f"finds nowhere to stand on floor {level.floor.number}")

    def _delve(self, world: World) -> None:
        """Down all the stairs, then to the goal room, fetching the keys that it needs."""
        level, floor = self.level, self.level.floor
        stairs, room = floor.find(terrain.DOWN_STAIRS), floor.room_of_kind("goal")
        descends = stairs is not None and floor.number < len(world.levels)
        goal = room.middle if room and not descends else stairs
        if goal is None:
            self._balk(world, "has no goal room or stairs down to make for")
        elif self.square == goal and not descends:
            self.is_delving = False
        elif walk := walk_to(self, goal.__eq__):
            self.way = way_along(self, walk)
            self.errand = Order(0, "stairs", word="down") if descends else None
        elif walk := walk_to(self, lambda square: level.lying_at(square) == terrain.KEY):
            self.way = way_along(self, walk)
        else:
            self._balk(world, "finds no way to the goal")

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
            level.open_doors(door)
            world.report(EventKind.DOOR, self, None, "The party opens a door.", at=list(door))
