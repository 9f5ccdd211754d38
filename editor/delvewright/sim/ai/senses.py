"""Lets a monster notice the party or a rival, and lose it again (rules M1 to M3, F1 to F3)."""

import math
from collections.abc import Sequence
from itertools import product

from delvewright.core.space import EPSILON, SQUARE_METRES, square_at
from delvewright.sim.ai.views import possible_view
from delvewright.sim.clock import steps
from delvewright.sim.state import reasons
from delvewright.sim.state.creature import Monster, Pursuit, State
from delvewright.sim.state.proximity import SpatialHash, distances
from delvewright.sim.state.reasons import Cause, Why
from delvewright.sim.state.world import EventKind, Level, World

_TIE = 1e-9
_BOX_EVERY = 4  # Steps.
_UNSEEING = (State.ASLEEP, State.FOLLOWING)
_MANY_RIVALS = 24
"""With more, it pays to rule out at once those that are behind walls."""


def notice_range(monster: Monster) -> float:
    if monster.is_simple:
        return float(monster.level.constants.simpleChaseRange * SQUARE_METRES)
    return monster.species.notice


def look_for_party(world: World, monster: Monster, may_see: bool) -> None:
    """Begin, continue or give up a hunt."""
    party = world.party
    hunt = monster.hunt
    if party is None or not (may_see or hunt):
        return
    distance = monster.distance_to(party)
    notice = notice_range(monster)
    near = party.alive and party.level is monster.level and distance <= notice
    if monster.is_simple:
        why = Why(reasons.SENSES_PARTY, (distance / SQUARE_METRES,))
        monster.hunt = Pursuit(party, world.clock, why) if near else None
        return
    sees = may_see and near and monster.has_line_to(party)
    if hunt is None:
        if sees:
            monster.hunt = Pursuit(party, world.clock, _sees_party(monster, distance))
        return
    hunt.update_sight(sees, world.clock)
    if not party.alive:
        monster.give_up_hunt(Why(reasons.PARTY_DEAD))
    elif sees:
        if hunt.why.cause == reasons.LOST_SIGHT:
            hunt.why = _sees_party(monster, distance)
    elif world.clock - hunt.seen_step >= steps(monster.level.constants.forgetAfter):
        monster.give_up_hunt(Why(reasons.FORGOT_PARTY))
    elif hunt.why.cause in (reasons.SEES_PARTY, reasons.CAME_BY_STAIRS):
        hunt.why = Why(reasons.LOST_SIGHT)


def _sees_party(monster: Monster, distance: float) -> Why:
    return Why(reasons.SEES_PARTY, (distance, monster.stat("notice")))


def scan_for_rivals(world: World, level: Level) -> None:
    """Let every monster that has no foe look for one."""
    sight = level.constants.feudSight
    by_faction = {
        faction: SpatialHash([one for one in level.living if one.faction == faction], sight)
        for faction in dict.fromkeys(faction for pair in level.hostile for faction in pair)
    }
    fronts: dict[str, set[int]] = {faction: set() for faction in by_faction}
    for pair in level.hostile:
        small, large = sorted(pair, key=lambda faction: len(by_faction[faction].buckets))
        front = by_faction[large].buckets_beside(by_faction[small].buckets)
        fronts[large] |= front
        fronts[small] |= by_faction[small].buckets_beside(front)
    for faction, own in by_faction.items():
        pairs = [pair for pair in level.hostile if faction in pair]
        enemies = [by_faction[other] for pair in pairs for other in pair if other != faction]
        for bucket in filter(fronts[faction].__contains__, own.buckets):
            if seekers := list(filter(_seeks_foe, own.buckets[bucket])):
                rivals = [rival for enemy in enemies for rival in enemy.around(bucket)]
                _choose_foes(world, seekers, rivals)


def _choose_foes(world: World, seekers: Sequence[Monster], rivals: Sequence[Monster]) -> None:
    if len(rivals) <= _MANY_RIVALS:
        for monster in seekers:
            _choose_foe(world, monster, rivals, reasons.SEES_RIVAL)
        return
    by_row: dict[int, list[tuple[int, int]]] = {}
    for index, (column, row) in enumerate(rival.square for rival in rivals):
        by_row.setdefault(row, []).append((column, index))
    for monster in seekers:
        # Where the first is in sight, the ground is open, and few would be ruled out.
        unhidden = rivals
        if not monster.has_line_to(rivals[0]):
            unhidden = [rivals[index] for index in _possibly_in_sight(monster, by_row)]
        _choose_foe(world, monster, unhidden, reasons.SEES_RIVAL)


def _possibly_in_sight(monster: Monster, by_row: dict[int, list[tuple[int, int]]]) -> list[int]:
    """Return the indices of those rivals, given by row and column, that no wall surely hides."""
    rows = math.ceil(monster.level.constants.feudSight / SQUARE_METRES) + 1
    view = possible_view(monster.level.clear, monster.square, rows)
    found = {
        index
        for row in view.keys() & by_row.keys()
        for first, last in view[row]
        for column, index in by_row[row]
        if first <= column <= last
    }
    return sorted(found)


def _seeks_foe(monster: Monster) -> bool:
    return not monster.feud and monster.state not in _UNSEEING and monster.role.notices_rivals


def _choose_foe(world: World, monster: Monster, rivals: Sequence[Monster], cause: Cause) -> None:
    """Take the nearest in sight. Dice break a tie, so that no place in a list draws more foes."""
    nearest: list[Monster] = []
    limit = monster.level.constants.feudSight
    gaps = list(distances(rivals, monster.at))
    if not gaps or min(gaps) > limit + _TIE:
        return
    for distance, index in sorted(zip(gaps, range(len(rivals)), strict=True)):
        if distance > limit + _TIE:
            break
        if monster.has_line_to(rivals[index]):
            nearest.append(rivals[index])
            limit = distance
    if nearest:
        foe = monster.dice.pick(nearest)
        monster.feud = Pursuit(foe, world.clock, Why(cause, (foe.label, limit)))
        monster.activate()


def update_feud(world: World, monster: Monster, feud: Pursuit) -> None:
    """Keep a feud or end it. If its foe has died, go straight on to the next (rule N10)."""
    monster.feud = update_pursuit(world, monster, feud)
    if monster.feud or monster.end_reason.cause != reasons.FOE_DEAD:
        return
    pairs = (pair for pair in monster.level.hostile if monster.faction in pair)
    enemies = {faction for pair in pairs for faction in pair} - {monster.faction}
    reach = monster.level.constants.feudSight + 1
    near = monster.level.census.within(monster.at, reach, world.clock)
    rivals = [other for other in near if other.faction in enemies]
    _choose_foe(world, monster, rivals, reasons.NEXT_FOE)
    if (next_feud := monster.feud) and monster.state is State.FEUDING:
        world.announce(EventKind.NEXT_FOE, monster, next_feud.quarry, next_feud.why)


def update_pursuit(world: World, monster: Monster, feud: Pursuit) -> Pursuit | None:
    """Return a feud or a grudge, or None if the monster lets its foe go."""
    foe = feud.quarry
    constants = monster.level.constants
    if foe.health <= 0 or (feud is monster.feud and foe.is_ally):
        monster.end_reason = Why(reasons.FOE_DEAD, (foe.label,))
    elif foe.level is not monster.level:
        monster.end_reason = Why(reasons.FOE_GONE, (foe.label,))
    elif (distance := math.dist(monster.at, foe.at)) > constants.feudKeep and not feud.way:
        monster.end_reason = Why(reasons.FOE_TOO_FAR, (foe.label, distance))
    else:
        in_sight = distance <= constants.feudKeep and sees_foe(world, monster, feud)
        feud.update_sight(in_sight, world.clock)
        if in_sight or world.clock - feud.seen_step < steps(constants.forgetAfter):
            return feud
        monster.end_reason = Why(reasons.FORGOT_FOE, (foe.label,))
    return None


def sees_foe(world: World, monster: Monster, feud: Pursuit) -> bool:
    """Tell whether the foe is in sight. No line is traced while both keep within a clear box."""
    if feud.is_in_clear_box(monster.at):
        return True
    x, y = monster.at
    to_x, to_y = feud.quarry.at
    if world.clock % _BOX_EVERY == 0:
        left, top = square_at(min(x, to_x), min(y, to_y))
        right, bottom = square_at(max(x, to_x), max(y, to_y))
        squares = product(range(left, right + 1), range(top, bottom + 1))
        if all(map(monster.level.clear.is_open, squares)):
            near = (side * SQUARE_METRES + 2 * EPSILON for side in (left, top))
            far = ((side + 1) * SQUARE_METRES - 2 * EPSILON for side in (right, bottom))
            feud.clear_box = (*near, *far)
    return monster.has_line_to(feud.quarry)
