"""Activates the monsters that have settled, before the party or a rival could matter to them.

A monster that would only decide the same again settles, and costs nothing. One that knows when it
must next decide waits until then, and keeps its place among the active. Dozing (rule M5) is
checked here too.
"""

import math
from itertools import product, starmap

from delvewright.core.space import SQUARE_METRES
from delvewright.sim.ai.mates import call_mates
from delvewright.sim.ai.senses import scan_for_rivals
from delvewright.sim.state.creature import Creature, Monster, Party
from delvewright.sim.state.world import Level, World

_CHECK_EVERY = 15  # Steps.
_FEW_MONSTERS = 60
"""With more, measuring every pair of rivals costs more than the scans that it saves."""
_ADJACENT = 9.0  # Metres within which anyone may be on the next square.


def activate_monsters(world: World, level: Level) -> None:
    elapsed = world.clock - 1
    if world.positions_invalidated:
        level.next_scan = 0
        level.census.expire()
    if world.party and (world.positions_invalidated or elapsed % _CHECK_EVERY == 0):
        _activate_near_party(world, world.party, level)
    if elapsed >= level.next_scan and elapsed % level.constants.feudScanSteps == 0:
        steps_apart = _steps_until_rivals_meet(level)
        if steps_apart <= 0:
            scan_for_rivals(world, level)
        level.next_scan = elapsed + steps_apart
    if level.attackers and level.constants.packAlertRange and elapsed % _CHECK_EVERY == 1:
        call_mates(world, level)
    if level.active or level.attackers:
        _list_attackers(level)


def next_scan_step(world: World, level: Level) -> float:
    """Return the next step in which `activate_monsters` will scan for rivals."""
    if math.isinf(level.next_scan):
        return math.inf
    every: int = level.constants.feudScanSteps
    return math.ceil(max(world.clock, level.next_scan) / every) * every + 1


def _steps_until_rivals_meet(level: Level) -> float:
    """Return the fewest steps in which any two rivals could come within sight of each other."""
    if not level.hostile:
        return math.inf
    if len(level.living) > _FEW_MONSTERS:
        return 0
    gap = math.inf
    for pair in level.hostile:
        sides = ([one.at for one in level.living if one.faction == faction] for faction in pair)
        gap = min(gap, min(starmap(math.dist, product(*sides)), default=math.inf))
    sight: float = level.constants.feudSight
    return (gap - sight) / (2 * level.census.top_stride + 1e-6) - 1


def _list_attackers(level: Level) -> None:
    """List who goes for whom, and end the wait of those whose fight has changed."""
    before = level.attackers
    attackers: dict[Creature, list[Monster]] = {}
    level.attackers = attackers
    for monster in level.active:
        if monster.target in attackers:
            attackers[monster.target].append(monster)
        elif monster.target:
            attackers[monster.target] = [monster]
    for victim, own in attackers.items():
        # A victim with no target of its own may be dead, or marching on.
        if victim in level.moved_in_fights or not victim.target or own != before.get(victim):
            for monster in own:
                monster.waits_until = 0
    level.moved_in_fights.clear()
    if level.constants.dozeRange:
        for victim in level.attackers:
            if isinstance(victim, Monster) and victim.is_dozing and victim.alive:
                victim.activate()


def _activate_near_party(world: World, party: Party, level: Level) -> None:
    """Activate whoever could notice the party, or be struck by it, before the next check."""
    doze_range = level.constants.dozeRange
    for monster in level.near_party:
        if monster.level is level:
            monster.is_near_party = False
    level.near_party = []
    is_here = party.alive and party.level is level
    if not (is_here or doze_range):
        return
    reach = math.inf if doze_range else world.activation_range
    for monster in level.census.within(party.at, reach, world.clock):
        distance = math.dist(monster.at, party.at) if party.level is level else math.inf
        if doze_range and monster.is_dozing != (distance > doze_range):
            monster.is_dozing = not monster.is_dozing
            monster.activate()
        if is_here and distance <= monster.activation_range:
            monster.is_near_party = True
            level.near_party.append(monster)
            monster.activate()


def set_activation_ranges(world: World, party: Party) -> None:
    top_pace = max(level.census.top_pace for level in world.levels)
    # The party may meet a monster on any floor, and each floor has its own constants.
    blow = max(level.constants.reach for level in world.levels) + party.radius
    senses = max(level.constants.simpleChaseRange for level in world.levels) * SQUARE_METRES
    for monster in world.monsters:
        pace = monster.stride * top_pace + party.stride
        notice = senses if monster.is_simple else monster.species.notice
        reach = max(notice, blow + monster.radius, party.species.range, _ADJACENT)
        monster.activation_range = reach + pace * (_CHECK_EVERY + 1)
        world.activation_range = max(world.activation_range, monster.activation_range)
