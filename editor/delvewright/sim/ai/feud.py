"""Finds a monster a rival, and lets one go (rules F1 to F3)."""

import math
from collections.abc import Sequence
from itertools import product

from delvewright.core.space import EPSILON, SQUARE_METRES, square_at
from delvewright.sim.clock import steps
from delvewright.sim.state import reasons
from delvewright.sim.state.creature import Monster, Pursuit, State
from delvewright.sim.state.level import Level
from delvewright.sim.state.reasons import Why
from delvewright.sim.state.spatial_hash import SpatialHash
from delvewright.sim.state.world import World

_TIE = 1e-9
_BOX_EVERY = 4  # Steps.
_UNSEEING = (State.ASLEEP, State.FOLLOWING)


def scan_for_rivals(world: World, level: Level) -> None:
    sight = world.constants.feudSight
    by_faction = {
        faction: SpatialHash([one for one in level.living if one.faction == faction], sight)
        for faction in dict.fromkeys(faction for pair in level.hostile for faction in pair)
    }
    for faction, own in by_faction.items():
        pairs = [pair for pair in level.hostile if faction in pair]
        enemies = [by_faction[other] for pair in pairs for other in pair if other != faction]
        front = set().union(*(enemy.neighbourhood() for enemy in enemies))
        for bucket in filter(front.__contains__, own.buckets):
            if seekers := list(filter(_seeks_foe, own.buckets[bucket])):
                rivals = [rival for enemy in enemies for rival in enemy.around(bucket)]
                for monster in seekers:
                    _choose_foe(world, monster, rivals)


def _seeks_foe(monster: Monster) -> bool:
    return not monster.feud and monster.state not in _UNSEEING and monster.role.notices_rivals


def _choose_foe(world: World, monster: Monster, rivals: Sequence[Monster]) -> None:
    """Take the nearest in sight. Dice break a tie, so that no place in a list draws more foes."""
    nearest: list[Monster] = []
    limit = world.constants.feudSight
    distances = [math.dist(monster.at, rival.at) for rival in rivals]
    if min(distances) > limit + _TIE:
        return
    for distance, index in sorted(zip(distances, range(len(rivals)), strict=True)):
        if distance > limit + _TIE:
            break
        if monster.has_line_to(rivals[index]):
            nearest.append(rivals[index])
            limit = distance
    if nearest:
        foe = monster.dice.pick(nearest)
        monster.feud = Pursuit(foe, world.clock, Why(reasons.SEES_RIVAL, (foe.label, limit)))
        monster.activate()


def update_pursuit(world: World, monster: Monster, feud: Pursuit) -> Pursuit | None:
    """Return the pursuit, or None if the monster lets its foe go."""
    if why := _why_let_go(world, monster, feud):
        monster.end_reason = why
        return None
    return feud


def _why_let_go(world: World, monster: Monster, feud: Pursuit) -> Why | None:
    foe = feud.quarry
    if foe.health <= 0 or (feud is monster.feud and isinstance(foe, Monster) and foe.is_ally):
        return Why(reasons.FOE_DEAD, (foe.label,))
    if foe.level is not monster.level:
        return Why(reasons.FOE_GONE, (foe.label,))
    if (distance := math.dist(monster.at, foe.at)) > world.constants.feudKeep:
        return Why(reasons.FOE_TOO_FAR, (foe.label, distance))
    feud.update_sight(_sees_foe(world, monster, feud), world.clock)
    if not feud.in_sight and world.clock - feud.seen_step >= steps(world.constants.forgetAfter):
        return Why(reasons.FORGOT_FOE, (foe.label,))
    return None


def _sees_foe(world: World, monster: Monster, feud: Pursuit) -> bool:
    # No line is traced while both keep within a box that holds nothing solid. Without that,
    # playing feud.toml takes 20% more instructions.
    x, y = monster.at
    to_x, to_y = feud.quarry.at
    left, top, right, bottom = feud.clear_box
    if left < x < right and left < to_x < right and top < y < bottom and top < to_y < bottom:
        return True
    if world.clock % _BOX_EVERY == 0:
        left, top = square_at(min(x, to_x), min(y, to_y))
        right, bottom = square_at(max(x, to_x), max(y, to_y))
        squares = product(range(left, right + 1), range(top, bottom + 1))
        if all(map(monster.level.clear.is_open, squares)):
            near = (side * SQUARE_METRES + 2 * EPSILON for side in (left, top))
            far = ((side + 1) * SQUARE_METRES - 2 * EPSILON for side in (right, bottom))
            feud.clear_box = (*near, *far)
    return monster.has_line_to(feud.quarry)
