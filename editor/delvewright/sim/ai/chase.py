"""The chase mind: noticing the party, and closing with a quarry (rules M1, M2 and W5)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from delvewright.core.space import SQUARE_METRES, Point, fits, is_clear
from delvewright.sim.clock import steps
from delvewright.sim.combat import attack_range
from delvewright.sim.movement.walking import stride_toward, toward
from delvewright.sim.state.creature import Creature, Monster, Pursuit
from delvewright.sim.state.reasons import Cause, Why

if TYPE_CHECKING:
    from delvewright.sim.state.world import World

_SLACK = 0.01
"""Metres too few to move for."""


def notice_of(world: World, monster: Monster) -> float:
    if monster.is_simple:
        return float(world.constants.simpleChaseRange * SQUARE_METRES)
    return monster.species.notice


def look_for_party(world: World, monster: Monster, may_see: bool) -> None:
    """Begins, keeps up or forgets a hunt."""
    party, hunt = world.party, monster.hunt
    if party is None or not (may_see or hunt):
        return
    distance, notice = monster.distance_to(party), notice_of(world, monster)
    near = party.alive and party.level is monster.level and distance <= notice
    if monster.is_simple:
        why = Why(Cause.SENSES_PARTY, (distance / SQUARE_METRES,))
        monster.hunt = Pursuit(party, world.clock, why) if near and (may_see or hunt) else None
        return
    sees = may_see and near and monster.has_line_to(party)
    if hunt is None:
        if sees:
            monster.hunt = Pursuit(party, world.clock, Why(Cause.SEES_PARTY, (distance, notice)))
        return
    hunt.look(sees, world.clock)
    if not party.alive:
        monster.hunt, monster.ended = None, Why(Cause.PARTY_DEAD)
    elif sees:
        if hunt.why.cause is Cause.LOST_SIGHT:
            hunt.why = Why(Cause.SEES_PARTY, (distance, notice))
    elif world.clock - hunt.seen_step >= steps(world.constants.forgetAfter):
        monster.hunt, monster.ended = None, Why(Cause.FORGOT_PARTY)
    elif hunt.why.cause in (Cause.SEES_PARTY, Cause.CAME_BY_STAIRS):
        hunt.why = Why(Cause.LOST_SIGHT)


def close_in(world: World, monster: Monster, pursuit: Pursuit) -> Point:
    """Where its next step toward the quarry ends: where it stands, once it can attack."""
    if not pursuit.in_sight:
        return stride_toward(monster, pursuit.seen_at, monster.stride)
    quarry = pursuit.quarry
    if pursuit.near_enough is None:
        # A stride nearer than it must be, or a quarry that walks away would always be out of reach.
        pursuit.near_enough = attack_range(world, monster, quarry) - quarry.stride - _SLACK
    gap = math.dist(monster.at, quarry.at) - pursuit.near_enough
    if gap < _SLACK / 2:
        return monster.at
    return stride_toward(monster, quarry.at, min(monster.stride, gap))


def spread_out(monster: Monster, foe: Creature, attackers: Sequence[Monster]) -> Point:
    """A step round the foe, away from the other attackers whose bodies overlap its own."""
    if len(attackers) < 2:
        return monster.at
    angle, push, crowded = _angle(foe, monster), 0.0, False
    for other in attackers:
        overlap = monster.radius + other.radius - math.dist(monster.at, other.at)
        if overlap > _SLACK and other is not monster:
            apart = math.remainder(angle - _angle(foe, other), math.tau)
            side = apart if abs(apart) > 1e-9 else 1 if monster.id > other.id else -1
            push, crowded = push + math.copysign(overlap, side), True
    if not crowded:
        return monster.at
    ring = max(monster.distance_to(foe), monster.radius + foe.radius - foe.stride - 2 * _SLACK)
    angle += max(-monster.stride, min(monster.stride, push / 4)) / max(ring, monster.radius)
    aim = foe.at[0] + ring * math.cos(angle), foe.at[1] + ring * math.sin(angle)
    step = toward(monster.at, aim, monster.stride)
    allowed = fits(monster.ground, *step, monster.radius)
    return step if allowed and is_clear(monster.level.clear, step, foe.at) else monster.at


def _angle(origin: Creature, other: Creature) -> float:
    return math.atan2(other.at[1] - origin.at[1], other.at[0] - origin.at[0])
