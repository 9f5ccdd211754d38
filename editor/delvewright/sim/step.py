"""Advances a world through time.

A step has four parts: the party obeys its orders; monsters decide from where everyone stood when
the step began; everyone moves; and all blows fall at once. So nobody gains by coming first in a
list.
"""

import math

from delvewright.core.space import square_at
from delvewright.sim.ai import followers
from delvewright.sim.ai.activation import activate_monsters, next_scan_step
from delvewright.sim.ai.decide import decide
from delvewright.sim.combat import apply_poison, resolve, roll_attacks
from delvewright.sim.party import choose_target, plan_step
from delvewright.sim.state.creature import Creature
from delvewright.sim.state.world import Level, World


def step(world: World) -> None:
    world.clock += 1
    party = world.party
    if party and party.alive:
        plan_step(world, party)
        for group in party.level.groups.values():
            group.sense_party(world, party)
    fighters: list[Creature] = []
    for level in world.levels:
        _move_monsters(world, level, fighters)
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
        skip_quiet_steps(world, clock)


def skip_quiet_steps(world: World, until: int) -> None:
    """Pass at once over the steps in which nobody could decide anything, but not beyond `until`."""
    if world.party or world.poisoned or world.positions_invalidated:
        return
    busy: float = until + 1
    for level in world.levels:
        if level.attackers:
            return
        for monster in level.active:
            if monster.waits_until <= world.clock + 1:
                return
            busy = min(busy, monster.waits_until)
        busy = min(busy, next_scan_step(world, level))
        for group in level.groups.values():
            busy = min(busy, group.next_busy_step(world))
    if (steps := math.ceil(busy) - 1 - world.clock) > 0:
        world.clock += steps
        for level in world.levels:
            for group in level.groups.values():
                group.skip_steps(steps)


def _move_monsters(world: World, level: Level, fighters: list[Creature]) -> None:
    """Let a level's monsters decide, and then move. Those ready to attack join the fighters."""
    activate_monsters(world, level)
    groups = level.groups.values()
    for group in groups:
        group.before_decisions(world)
    clock = world.clock
    deciding = [monster for monster in level.active if monster.waits_until <= clock]
    settled = [monster for monster in deciding if decide(world, monster)]
    for group in groups:
        group.after_decisions(world)
    for monster in deciding:
        if (at := monster.next_at) != monster.at:
            monster.at = at
            if monster.trail:
                monster.trail.record(square_at(at[0], at[1], monster.size))
            if monster.target:
                level.moved_in_fights.update((monster, monster.target))
        if monster.target and monster.ready_step <= clock:
            fighters.append(monster)
    for monster in settled:
        del level.active[monster]
