"""Advances a world through time.

A step has four parts: the party obeys its orders; monsters decide from where everyone stood when
the step began; everyone moves; and all blows fall at once. So nobody gains by coming first in a
list.

A monster that would only decide the same again settles, and costs nothing. It is activated before
the party or a rival could matter to it. Dozing (rule M5) is checked at the same time.
"""

import math

from delvewright.core.space import square_at
from delvewright.sim.ai import followers
from delvewright.sim.ai.decide import decide
from delvewright.sim.ai.senses import notice_range, scan_for_rivals
from delvewright.sim.combat import apply_poison, attack_range, resolve, roll_attacks
from delvewright.sim.party import choose_target, plan_step
from delvewright.sim.roles.registry import ROLE_ENTRIES
from delvewright.sim.state.creature import Creature, Monster, Party
from delvewright.sim.state.world import Level, World

_CHECK_EVERY = 15  # Steps.
_ADJACENT = 9.0  # Metres within which anyone may be on the next square.


def step(world: World) -> None:
    world.clock += 1
    party = world.party
    if party and party.alive:
        plan_step(world, party)
        for group in party.level.groups.values():
            group.sense_party(world, party)
    fighters: list[Creature] = []
    for level in world.levels:
        fighters += _move_monsters(world, level)
    world.positions_invalidated = False
    while world.arriving:
        followers.arrive(world, *world.arriving.pop(0))
    if party and party.alive:
        party.at = party.next_at
        choose_target(world, party)
        if party.target:
            fighters.append(party)
    if fighters and (attacks := list(roll_attacks(world, fighters))):
        resolve(world, attacks)
    if world.poisoned:
        apply_poison(world)


def run_to(world: World, clock: int) -> None:
    """Play until the world's clock reads that many steps."""
    while world.clock < clock:
        step(world)


def _move_monsters(world: World, level: Level) -> list[Creature]:
    """Let a level's monsters decide, and then move. Return those that are ready to attack."""
    _activate_monsters(world, level)
    for group in level.groups.values():
        group.before_decisions(world)
    settled = [monster for monster in level.active if decide(world, monster)]
    for group in level.groups.values():
        group.after_decisions(world)
    fighters: list[Creature] = []
    for monster in level.active:
        if monster.next_at != monster.at:
            monster.at = monster.next_at
            if monster.trail:
                monster.trail.record(square_at(monster.at[0], monster.at[1], monster.size))
        if monster.target and monster.ready_step <= world.clock:
            fighters.append(monster)
    for monster in settled:
        del level.active[monster]
    return fighters


def _activate_monsters(world: World, level: Level) -> None:
    elapsed = world.clock - 1
    if world.party and (world.positions_invalidated or elapsed % _CHECK_EVERY == 0):
        _activate_near_party(world, world.party, level)
    if level.hostile and elapsed % world.constants.feudScanSteps == 0:
        scan_for_rivals(world, level)
    level.attackers = {}
    for monster in level.active:
        if monster.target:
            level.attackers.setdefault(monster.target, []).append(monster)
    if world.constants.dozeRange:
        for victim in level.attackers:
            if isinstance(victim, Monster) and victim.is_dozing and victim.alive:
                victim.activate()


def _activate_near_party(world: World, party: Party, level: Level) -> None:
    """Activate whoever could notice the party, or be struck by it, before the next check."""
    doze_range = world.constants.dozeRange
    for monster in level.near_party:
        if monster.level is level:
            monster.is_near_party = False
    level.near_party = []
    is_here = party.alive and party.level is level
    if not (is_here or doze_range):
        return
    for monster in level.living:
        distance = math.dist(monster.at, party.at) if party.level is level else math.inf
        if doze_range and monster.is_dozing != (distance > doze_range):
            monster.is_dozing = not monster.is_dozing
            monster.activate()
        if is_here and distance <= monster.activation_range:
            monster.is_near_party = True
            level.near_party.append(monster)
            monster.activate()


def set_activation_ranges(world: World, party: Party) -> None:
    top_pace = max(1, *(entry.role.top_pace(world.constants) for entry in ROLE_ENTRIES.values()))
    for monster in world.monsters:
        pace = monster.stride * top_pace + party.stride
        reach = max(notice_range(world, monster), attack_range(world, party, monster), _ADJACENT)
        monster.activation_range = reach + pace * (_CHECK_EVERY + 1)
