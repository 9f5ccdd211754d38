"""Moves those who follow the party: raised allies, and whoever takes the stairs after it.

These are rules A1, A2 and M4. An ally goes where the party goes, so it finds a way round walls.
"""

import math

from delvewright.core.geometry import Square
from delvewright.core.space import Point, centre, is_clear, toward
from delvewright.sim.clock import STEPS_PER_SECOND
from delvewright.sim.movement import follow, step_by_squares, stride_toward
from delvewright.sim.state import reasons
from delvewright.sim.state.creature import Creature, Monster, Party, Pursuit, State, Transit
from delvewright.sim.state.reasons import Why
from delvewright.sim.state.role import Role
from delvewright.sim.state.ways import fitting_blocks, way_to
from delvewright.sim.state.world import EventKind, Level, World

_FOLLOWS = Why(reasons.FOLLOWS_PARTY)
_HEEL = 1.5  # Metres between its body and the party's.


def raise_body(world: World, party: Party, body: Monster) -> None:
    body.health = body.full_health
    body.level.add(body)
    if body in (lying := body.level.loot.get(body.square, [])):
        lying.remove(body)
        body.level.loot = {square: bodies for square, bodies in body.level.loot.items() if bodies}
        party.loot += 1
    enlist(body)
    world.positions_invalidated = True
    world.log(EventKind.RAISE, party, body, f"The party raises {body.label}.")
    world.set_state(body, State.FOLLOWING, _FOLLOWS)


def enlist(monster: Monster) -> None:
    monster.role.on_removed()
    monster.level.spots.release(monster)
    monster.role = Role(monster)
    monster.is_ally = True
    monster.faction = monster.trail = None
    monster.end_reason = _FOLLOWS


def choose_foe(world: World, ally: Monster) -> None:
    """Take on the nearest monster in sight that goes for the party or for the ally."""
    if ally.grudge and ally.grudge.quarry.alive:
        return
    attackers = ally.level.attackers
    foes = [*attackers.get(ally, ()), *(attackers.get(world.party, ()) if world.party else ())]
    for foe in sorted(foes, key=ally.distance_to):
        is_near = ally.distance_to(foe) <= ally.level.constants.feudKeep
        if foe.alive and is_near and ally.has_line_to(foe):
            victim = foe.target.label if foe.target and foe.target is not ally else "it"
            ally.grudge = Pursuit(foe, world.clock, Why(reasons.DEFENDS, (foe.label, victim)))
            ally.way = []
            return


def follow_party(world: World, ally: Monster) -> None:
    party = world.party
    ally.target = None
    if party is None or not party.alive or party.level is not ally.level:
        ally.role.step_aside(world)
        world.set_state(ally, State.IDLE, Why(reasons.LOST_PARTY))
        return
    world.set_state(ally, State.FOLLOWING, _FOLLOWS)
    gap = ally.distance_to(party) - ally.radius - party.radius - _HEEL
    if ally.is_simple:
        if ally.waypoint or gap > _HEEL:
            ally.next_at = step_by_squares(ally, party.at)
    elif is_clear(ally.ground, ally.at, party.at, ally.radius):
        ally.way = []
        if gap > (_HEEL if ally.level.spots.spot_of(ally) else 1e-6):
            ally.level.spots.release(ally)
            ally.next_at = toward(ally.at, party.at, min(ally.stride, gap))
        elif not party.way:
            ally.role.step_aside(world)
    elif gap > 0 or not ally.has_line_to(party):
        ally.level.spots.release(ally)
        if world.clock % STEPS_PER_SECOND == 0 or (not ally.way and world.clock % 15 == 0):
            ally.way = way_to(ally, party.at)
        follow(ally, ally.way, ally.stride)
    ally.face(ally.next_at)


def follow_by_stairs(world: World, party: Creature, to: Level, landing: Square) -> None:
    """Send its allies and its near hunters after a party that is about to leave by the stairs."""
    for monster in list(party.level.active):
        distance = monster.distance_to(party)
        hunts = monster.state is State.HUNTING and monster.role.takes_stairs
        wants = monster.is_ally or (hunts and distance <= party.level.constants.followRange)
        can_follow = monster.stride and not monster.transit
        if wants and can_follow and (at := _landing_point(monster, to, landing)):
            arrives = world.clock + math.ceil(distance / monster.stride)
            monster.transit = Transit(party.at, to, at, arrives)
            monster.target = monster.hunt = monster.feud = monster.grudge = None
            monster.role.on_chase()
            cause = reasons.FOLLOWS_PARTY if monster.is_ally else reasons.TO_STAIRS
            world.set_state(monster, State.FOLLOWING, Why(cause, (distance,)))


def _landing_point(monster: Monster, level: Level, landing: Square) -> Point | None:
    blocks = fitting_blocks(level.open, monster.size)
    block = next(filter(blocks.is_open, level.open.reachable_from(landing)), None)
    return centre(block, monster.size) if block else None


def walk_to_stairs(world: World, monster: Monster, transit: Transit) -> None:
    if monster.is_simple:
        monster.next_at = step_by_squares(monster, transit.stairs)
    else:
        monster.next_at = stride_toward(monster, transit.stairs, monster.stride) or monster.at
    monster.face(transit.stairs)
    if world.clock >= transit.arrives:
        world.arriving.append((monster, transit))


def arrive(world: World, monster: Monster, transit: Transit) -> None:
    move_to_floor(world, monster, transit.to, transit.landing)
    monster.transit = None
    if (party := world.party) and party.level is transit.to and not monster.is_ally:
        monster.hunt = Pursuit(party, world.clock, Why(reasons.CAME_BY_STAIRS))
    text = f"{monster.label} follows to floor {transit.to.floor.number}."
    world.log(EventKind.STAIRS, monster, None, text)


def move_to_floor(world: World, monster: Monster, to: Level, at: Point) -> None:
    """Put a monster on another floor. Its home stays behind, and its mind alone moves it now."""
    monster.level.remove(monster)
    monster.level.census.expire()
    to.add(monster)
    to.find_enemies(world.dungeon.sheet.friends)
    old = monster.role
    monster.role = Role(monster)  # It keeps its role in name only.
    monster.role.name = old.name
    monster.role.takes_stairs = old.takes_stairs
    monster.role.ignoring_party = old.ignoring_party
    monster.at = monster.next_at = at
    monster.trail = monster.waypoint = None
    monster.way = []
    monster.is_near_party = False
    world.positions_invalidated = True
