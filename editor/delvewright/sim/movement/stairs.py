"""Following the party to another floor (rule M4)."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from delvewright.core.geometry import Square
from delvewright.core.space import Point, centre
from delvewright.dungeon.floor import GUARD
from delvewright.sim.ai import simple
from delvewright.sim.movement.walking import stride_toward
from delvewright.sim.roles.role import Strayed
from delvewright.sim.state.creature import Creature, Monster, Pursuit, State, Transit
from delvewright.sim.state.events import EventKind
from delvewright.sim.state.reasons import Cause, Why

if TYPE_CHECKING:
    from delvewright.sim.state.level import Level
    from delvewright.sim.state.world import World


def set_out(world: World, party: Creature, to: Level, landing: Square) -> None:
    """The party is on the stairs, and about to leave."""
    for monster in list(party.level.active):
        distance = monster.distance_to(party)
        hunts = monster.state is State.HUNTING and monster.role.name != GUARD
        wants = monster.is_ally or (hunts and distance <= world.constants.followRange)
        if (
            wants
            and monster.stride
            and not monster.transit
            and (at := _footing(monster, to, landing))
        ):
            arrives = world.clock + math.ceil(distance / monster.stride)
            monster.transit, monster.target = Transit(party.at, to, at, arrives), None
            monster.hunt = monster.feud = monster.grudge = None
            monster.role.leave()
            cause = Cause.FOLLOWS_PARTY if monster.is_ally else Cause.FOLLOWS_TO_STAIRS
            world.enter(monster, State.FOLLOWING, Why(cause, (distance,)))


def _footing(monster: Monster, level: Level, landing: Square) -> Point | None:
    size = monster.species.size
    blocks = level.open.blocks(size) if size > 1 else level.open
    block = next(filter(blocks.is_open, level.open.spread(landing)), None)
    return centre(block, size) if block else None


def walk_to_stairs(world: World, monster: Monster, transit: Transit) -> None:
    if monster.is_simple:
        monster.next_at = simple.step_toward(monster, transit.stairs)
    else:
        monster.next_at = stride_toward(monster, transit.stairs, monster.stride)
    monster.face(transit.stairs)
    if world.clock >= transit.arrives:
        world.arriving.append(monster)


def arrive(world: World, monster: Monster, transit: Transit) -> None:
    move(world, monster, transit.to, transit.landing)
    monster.transit, party = None, world.party
    if party and party.level is transit.to and not monster.is_ally:
        monster.hunt = Pursuit(party, world.clock, Why(Cause.CAME_BY_STAIRS))
    text = f"{monster.label} follows to floor {transit.to.floor.number}."
    world.report(EventKind.STAIRS, monster, None, text)


def move(world: World, monster: Monster, to: Level, at: Point) -> None:
    """Its post, route or lair stays behind, and from now on its mind alone moves it."""
    monster.role.on_removed()
    monster.level.dismiss(monster)
    to.admit(monster)
    to.find_enemies(world.dungeon.sheet.friends)
    monster.role = Strayed(monster, monster.role.name)
    monster.at = monster.next_at = at
    monster.trail, monster.bound, monster.way, monster.is_near_party = None, None, [], False
    world.positions_invalidated = True
