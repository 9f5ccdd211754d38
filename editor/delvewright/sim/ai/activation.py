"""What can rouse a monster that has settled: the party's approach, a noise, or a rival.

Also rule M5, dozing.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from delvewright.sim.ai.chase import notice_of
from delvewright.sim.ai.feud import scan_for_rivals
from delvewright.sim.combat import attack_range
from delvewright.sim.state.creature import Monster, State
from delvewright.sim.state.spatial_hash import SpatialHash

if TYPE_CHECKING:
    from delvewright.sim.state.level import Level
    from delvewright.sim.state.world import World

_WATCH_EVERY = 15
_LISTEN_EVERY = 6
"""Steps. A guard's head follows a fight ten times a second."""
_NOISY = (State.HUNTING, State.FEUDING)
_ADJACENT = 9.0
"""Metres within which anyone may be on the next square."""


def make_rounds(world: World, level: Level) -> None:
    step = world.clock - 1
    if world.party and (world.positions_invalidated or step % _WATCH_EVERY == 0):
        _watch_party(world, level)
    if level.hostile and step % world.constants.feudScanSteps == 0:
        scan_for_rivals(world, level)
    if level.active or level.attackers:
        level.attackers = {}
        attackers = level.attackers
        for monster in level.active:
            if monster.target:
                attackers.setdefault(monster.target, []).append(monster)
        for victim in attackers if world.constants.dozeRange else ():
            if isinstance(victim, Monster) and victim.is_dozing and victim.alive:
                victim.rouse()
    if (level.attackers or level.noise) and level.guards and step % _LISTEN_EVERY == 1:
        _listen(world, level)


def _watch_party(world: World, level: Level) -> None:
    """Rouses whoever could notice the party, or be struck by it, before the next watch."""
    party, doze_range = world.party, world.constants.dozeRange
    for monster in level.near_party:
        monster.is_near_party &= monster.level is not level
    level.near_party = []
    is_here = party is not None and party.alive and party.level is level
    if party is None or not (is_here or doze_range):
        return
    for monster in level.living:
        distance = math.dist(monster.at, party.at) if party.level is level else math.inf
        if doze_range and monster.is_dozing != (distance > doze_range):
            monster.is_dozing = not monster.is_dozing
            level.active[monster] = None
        if is_here and distance <= monster.heed_range:
            monster.is_near_party = True
            level.near_party.append(monster)
            level.active[monster] = None


def set_heed_ranges(world: World) -> None:
    if party := world.party:
        for monster in world.monsters:
            pace = monster.stride * max(1, world.constants.patrolPace) + party.stride
            reach = max(notice_of(world, monster), attack_range(world, party, monster), _ADJACENT)
            monster.heed_range = reach + pace * (_WATCH_EVERY + 1)


def _listen(world: World, level: Level) -> None:
    noisy = [monster for monster in level.active if monster.state in _NOISY]
    level.noise = noise = SpatialHash(noisy, world.constants.noiseRange) if noisy else None
    if noise and not level.posts:
        for guard in level.guards:
            level.posts.setdefault(noise.bucket_of(guard.home), []).append(guard)
    heard_in = sorted(level.posts.keys() & noise.neighbourhood()) if noise else []
    for guard in (
        guard for bucket in (*heard_in, *level.heard_in) for guard in level.posts[bucket]
    ):
        if guard.monster.health and guard.monster.role is guard:
            level.active[guard.monster] = None
    level.heard_in = heard_in
