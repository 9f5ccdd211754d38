"""Finding a rival, and letting one go (rules F1 to F3)."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from delvewright.sim.clock import steps
from delvewright.sim.state.creature import Monster, Pursuit, State
from delvewright.sim.state.reasons import Cause, Why
from delvewright.sim.state.spatial_hash import SpatialHash

if TYPE_CHECKING:
    from delvewright.sim.state.level import Level
    from delvewright.sim.state.world import World

_TIE = 1e-9
_UNSEEING = (State.ASLEEP, State.FOLLOWING)


def scan_for_rivals(world: World, level: Level) -> None:
    sight = world.constants.feudSight
    crowds = {
        faction: SpatialHash([each for each in level.living if each.faction == faction], sight)
        for faction in dict.fromkeys(faction for pair in level.hostile for faction in pair)
    }
    for faction, own in crowds.items():
        enemies = [crowds[a if b == faction else b] for a, b in level.hostile if faction in (a, b)]
        front = set().union(*(crowd.neighbourhood() for crowd in enemies))
        for bucket in filter(front.__contains__, own.buckets):
            if lookers := list(filter(_looks, own.buckets[bucket])):
                rivals = [rival for crowd in enemies for rival in crowd.around(bucket)]
                for monster in lookers:
                    _look(world, monster, rivals)


def _looks(monster: Monster) -> bool:
    return not monster.feud and monster.state not in _UNSEEING and monster.role.heeds_rivals


def _look(world: World, monster: Monster, rivals: Sequence[Monster]) -> None:
    """The dice settle a tie, so that no place in a list draws more foes."""
    nearest: list[Monster] = []
    at, limit = monster.at, world.constants.feudSight
    distances = [math.dist(at, rival.at) for rival in rivals]
    if min(distances) > limit + _TIE:
        return
    for distance, place in sorted(zip(distances, range(len(rivals)), strict=True)):
        if distance > limit + _TIE:
            break
        if monster.has_line_to(rivals[place]):
            nearest.append(rivals[place])
            limit = distance
    if nearest:
        foe = monster.dice.pick(nearest)
        monster.feud = Pursuit(foe, world.clock, Why(Cause.SEES_RIVAL, (foe.label, limit)))
        monster.rouse()


def update_pursuit(world: World, monster: Monster, feud: Pursuit) -> Pursuit | None:
    """None if the monster lets its foe go."""
    if ended := _why_let_go(world, monster, feud):
        monster.ended = ended
        return None
    return feud


def _why_let_go(world: World, monster: Monster, feud: Pursuit) -> Why | None:
    foe = feud.quarry
    if foe.health <= 0 or (feud is monster.feud and isinstance(foe, Monster) and foe.is_ally):
        return Why(Cause.FOE_DEAD, (foe.label,))
    if foe.level is not monster.level:
        return Why(Cause.FOE_GONE, (foe.label,))
    if (distance := math.dist(monster.at, foe.at)) > world.constants.feudKeep:
        return Why(Cause.FOE_TOO_FAR, (foe.label, distance))
    feud.look(feud.has_line_from(monster, world.clock), world.clock)
    if not feud.in_sight and world.clock - feud.seen_step >= steps(world.constants.forgetAfter):
        return Why(Cause.FORGOT_FOE, (foe.label,))
    return None
