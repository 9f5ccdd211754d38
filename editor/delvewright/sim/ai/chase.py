"""Lets a chase mind notice the party, and close with a quarry (rules M1, M2 and W5)."""

import math
from collections.abc import Sequence

from delvewright.core.space import SQUARE_METRES, Point, fits, is_clear
from delvewright.sim.clock import steps
from delvewright.sim.combat import attack_range
from delvewright.sim.movement.walking import stride_toward, toward
from delvewright.sim.state import reasons
from delvewright.sim.state.creature import Creature, Monster, Pursuit
from delvewright.sim.state.reasons import Why
from delvewright.sim.state.world import World

_SLACK = 0.01  # Metres too few to move for.


def notice_range(world: World, monster: Monster) -> float:
    if monster.is_simple:
        return float(world.constants.simpleChaseRange * SQUARE_METRES)
    return monster.species.notice


def look_for_party(world: World, monster: Monster, may_see: bool) -> None:
    """Begin, continue or give up a hunt."""
    party = world.party
    hunt = monster.hunt
    if party is None or not (may_see or hunt):
        return
    distance = monster.distance_to(party)
    notice = notice_range(world, monster)
    near = party.alive and party.level is monster.level and distance <= notice
    if monster.is_simple:
        why = Why(reasons.SENSES_PARTY, (distance / SQUARE_METRES,))
        monster.hunt = Pursuit(party, world.clock, why) if near else None
        return
    sees = may_see and near and monster.has_line_to(party)
    if hunt is None:
        if sees:
            monster.hunt = Pursuit(party, world.clock, Why(reasons.SEES_PARTY, (distance, notice)))
        return
    hunt.update_sight(sees, world.clock)
    if not party.alive:
        monster.give_up_hunt(Why(reasons.PARTY_DEAD))
    elif sees:
        if hunt.why.cause == reasons.LOST_SIGHT:
            hunt.why = Why(reasons.SEES_PARTY, (distance, notice))
    elif world.clock - hunt.seen_step >= steps(world.constants.forgetAfter):
        monster.give_up_hunt(Why(reasons.FORGOT_PARTY))
    elif hunt.why.cause in (reasons.SEES_PARTY, reasons.CAME_BY_STAIRS):
        hunt.why = Why(reasons.LOST_SIGHT)


def close_in(world: World, monster: Monster, pursuit: Pursuit) -> Point | None:
    """Return where its next step toward the quarry ends. None if it can attack, or is blocked."""
    if not pursuit.in_sight:
        return stride_toward(monster, pursuit.seen_at, monster.stride)
    quarry = pursuit.quarry
    if pursuit.near_enough is None:
        # It goes a stride nearer than it must, or a quarry that walks away would stay out of reach.
        pursuit.near_enough = attack_range(world, monster, quarry) - quarry.stride - _SLACK
    gap = math.dist(monster.at, quarry.at) - pursuit.near_enough
    if gap < _SLACK / 2:
        return None
    return stride_toward(monster, quarry.at, min(monster.stride, gap))


def spread_out(monster: Monster, foe: Creature, attackers: Sequence[Monster]) -> Point | None:
    """Return a step round the foe, away from any other attackers whose bodies overlap its own."""
    if len(attackers) < 2:
        return None
    angle = _angle(foe, monster)
    push = 0.0
    is_crowded = False
    for other in attackers:
        overlap = monster.radius + other.radius - math.dist(monster.at, other.at)
        if overlap > _SLACK and other is not monster:
            apart = math.remainder(angle - _angle(foe, other), math.tau)
            is_clockwise = apart > 0 if abs(apart) > 1e-9 else monster.id > other.id
            push += overlap if is_clockwise else -overlap
            is_crowded = True
    if not is_crowded:
        return None
    ring = max(monster.distance_to(foe), monster.radius + foe.radius - foe.stride - 2 * _SLACK)
    angle += max(-monster.stride, min(monster.stride, push / 4)) / max(ring, monster.radius)
    aim = foe.at[0] + ring * math.cos(angle), foe.at[1] + ring * math.sin(angle)
    step = toward(monster.at, aim, monster.stride)
    allowed = fits(monster.ground, *step, monster.radius)
    return step if allowed and is_clear(monster.level.clear, step, foe.at) else None


def _angle(origin: Creature, other: Creature) -> float:
    return math.atan2(other.at[1] - origin.at[1], other.at[0] - origin.at[0])
