"""Lets monsters follow the party to another floor (rule M4)."""

import math

from delvewright.core.geometry import Square
from delvewright.core.space import Point, centre
from delvewright.sim.ai import simple
from delvewright.sim.movement.walking import fitting_blocks, stride_toward
from delvewright.sim.state.creature import Creature, Monster, Pursuit, State, Transit
from delvewright.sim.state.events import EventKind
from delvewright.sim.state.level import Level
from delvewright.sim.state.reasons import CAME_BY_STAIRS, FOLLOWS_PARTY, FOLLOWS_TO_STAIRS, Why
from delvewright.sim.state.role import Role
from delvewright.sim.state.world import World


class _Strayed(Role):
    """A role in name only, since its home is on another floor."""

    def __init__(self, role: Role) -> None:
        super().__init__(role.monster)
        self.name = role.name
        self.takes_stairs = role.takes_stairs
        self.ignoring_party = role.ignoring_party


def start_following(world: World, party: Creature, to: Level, landing: Square) -> None:
    """Send its allies and its near hunters after a party that is about to leave by the stairs."""
    for monster in list(party.level.active):
        distance = monster.distance_to(party)
        hunts = monster.state is State.HUNTING and monster.role.takes_stairs
        wants = monster.is_ally or (hunts and distance <= world.constants.followRange)
        can_follow = monster.stride and not monster.transit
        if wants and can_follow and (at := _landing_point(monster, to, landing)):
            arrives = world.clock + math.ceil(distance / monster.stride)
            monster.transit = Transit(party.at, to, at, arrives)
            monster.target = monster.hunt = monster.feud = monster.grudge = None
            monster.role.on_chase()
            cause = FOLLOWS_PARTY if monster.is_ally else FOLLOWS_TO_STAIRS
            world.set_state(monster, State.FOLLOWING, Why(cause, (distance,)))


def _landing_point(monster: Monster, level: Level, landing: Square) -> Point | None:
    size = monster.species.size
    blocks = fitting_blocks(level.open, size)
    block = next(filter(blocks.is_open, level.open.reachable_from(landing)), None)
    return centre(block, size) if block else None


def walk_to_stairs(world: World, monster: Monster, transit: Transit) -> None:
    if monster.is_simple:
        monster.next_at = simple.step_toward(monster, transit.stairs)
    else:
        monster.next_at = stride_toward(monster, transit.stairs, monster.stride) or monster.at
    monster.face(transit.stairs)
    if world.clock >= transit.arrives:
        world.arriving.append(monster)


def arrive(world: World, monster: Monster, transit: Transit) -> None:
    move(world, monster, transit.to, transit.landing)
    monster.transit = None
    if (party := world.party) and party.level is transit.to and not monster.is_ally:
        monster.hunt = Pursuit(party, world.clock, Why(CAME_BY_STAIRS))
    text = f"{monster.label} follows to floor {transit.to.floor.number}."
    world.log(EventKind.STAIRS, monster, None, text)


def move(world: World, monster: Monster, to: Level, at: Point) -> None:
    """Put a monster on another floor. Its home stays behind, and its mind alone moves it now."""
    monster.level.remove(monster)
    to.add(monster)
    to.find_enemies(world.dungeon.sheet.friends)
    monster.role = _Strayed(monster.role)
    monster.at = monster.next_at = at
    monster.trail = monster.waypoint = None
    monster.way = []
    monster.is_near_party = False
    world.positions_invalidated = True
