"""Blows and shots (rules C2 to C5, F5 and F6). All those of one step fall at once."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from delvewright.sim.clock import steps
from delvewright.sim.creature import Creature, Monster, Pursuit, State
from delvewright.sim.events import EventKind
from delvewright.sim.reasons import Cause, Why

if TYPE_CHECKING:
    from delvewright.sim.world import World

_ROUNDING = 1e-9
"""So that 10 * (1 - 0.9) rounds down to 1."""


class Attack(NamedTuple):
    attacker: Creature
    defender: Creature
    damage: int | None
    """None if it was evaded."""


def _blow_range(world: World, attacker: Creature, defender: Creature) -> float:
    return attacker.radius + world.constants.reach + defender.radius


def attack_range(world: World, attacker: Creature, defender: Creature) -> float:
    """Centre to centre."""
    return max(_blow_range(world, attacker, defender), attacker.species.range)


def can_attack(world: World, attacker: Creature, defender: Creature) -> bool:
    return (
        attacker.distance_to(defender) <= attack_range(world, attacker, defender) + _ROUNDING
        and attacker.level is defender.level
        and defender.alive
        and attacker.has_line_to(defender)
    )


def roll_attacks(world: World, creatures: Iterable[Creature]) -> Iterator[Attack]:
    for attacker in creatures:
        defender = attacker.target
        ready = world.clock >= attacker.ready_step
        if defender and ready and can_attack(world, attacker, defender):
            attacker.ready_step = world.clock + steps(world.constants.attackEvery)
            lands = _lands(world, attacker, defender)
            yield Attack(attacker, defender, _damage(attacker, defender) if lands else None)


def _lands(world: World, attacker: Creature, defender: Creature) -> bool:
    advantage, dice = attacker.species.advantage, attacker.dice
    if advantage is None:
        advantage = world.constants.attackerAdvantage
    return advantage + dice.between(0, attacker.speed) >= dice.between(0, defender.speed)


def _damage(attacker: Creature, defender: Creature) -> int:
    rolled = attacker.dice.between(1, attacker.strength) if attacker.strength else 0
    resistance = dict(defender.species.resist).get(attacker.species.damage, 0.0)
    soak = 0 if isinstance(attacker, Monster) else defender.species.soak
    return max(0, math.floor(rolled * (1 - resistance) + _ROUNDING) - soak)


def resolve(world: World, attacks: Iterable[Attack]) -> None:
    """Deals the damage, wakes the sleepers, and only then counts the dead."""
    attacks = list(attacks)
    hits: dict[Creature, list[Attack]] = {}
    for attack in attacks:
        _report(world, attack)
        if attack.damage is not None:
            attack.defender.health = max(0, attack.defender.health - attack.damage)
            hits.setdefault(attack.defender, []).append(attack)
    for victim, taken in hits.items():
        if not victim.alive:
            _kill(world, victim, max(taken, key=lambda attack: attack.damage or 0).attacker)
        elif isinstance(victim, Monster):
            _provoke(world, victim, [attack.attacker for attack in taken])
    for attack in attacks:
        for lair in attack.attacker.level.lairs:
            lair.hear(world, attack.attacker)


def _report(world: World, attack: Attack) -> None:
    attacker, defender, damage = attack
    beyond_blows = attacker.distance_to(defender) > _blow_range(world, attacker, defender)
    shot = beyond_blows and attacker.species.range > 0
    if damage is None:
        text = f"{defender.name} evades attack!"
        world.report(EventKind.EVADE, attacker, defender, text, shot=shot)
    else:
        verb = attacker.dice.pick(attacker.species.verbs or ("strikes at",))
        text = f"{attacker.name} {verb} {defender.name}!"
        world.report(EventKind.HIT, attacker, defender, text, damage=damage, shot=shot)


def _provoke(world: World, victim: Monster, attackers: list[Creature]) -> None:
    victim.role.feel_hit(world, attackers[0])
    rivals = [each for each in attackers if isinstance(each, Monster)]
    if world.party in attackers and world.party and world.party.level is victim.level:
        victim.hunt = Pursuit(world.party, world.clock, Why(Cause.HIT_BY_PARTY))
    rivals = [rival for rival in rivals if rival.alive]
    if rivals and not (victim.feud and victim.feud.quarry in rivals):
        foe = victim.dice.pick(rivals)
        victim.feud = Pursuit(foe, world.clock, Why(Cause.HIT_BY_RIVAL, (foe.label,)))


def _kill(world: World, victim: Creature, killer: Creature) -> None:
    victim.target = None
    world.report(EventKind.DEATH, victim, None, f"{victim.name} dies.", by=killer.id)
    if isinstance(victim, Monster):
        victim.hunt = victim.feud = None
        victim.level.living.remove(victim)
        world.enter(victim, State.DEAD, Why(Cause.KILLED, (killer.label,)))
        if world.party and killer is world.party:
            world.party.xp += victim.species.level
