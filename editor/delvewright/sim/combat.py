"""Blows, shots and poison (rules C2 to C7, F5, F6 and A2). All those of one step fall at once."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from delvewright.core.geometry import Rect
from delvewright.core.space import square_at
from delvewright.sim.clock import steps
from delvewright.sim.state.creature import Creature, Monster, Poison, Pursuit, State
from delvewright.sim.state.events import EventKind
from delvewright.sim.state.reasons import Cause, Why

if TYPE_CHECKING:
    from delvewright.sim.state.world import World

_ROUNDING = 1e-9
"""So that 10 * (1 - 0.9) rounds down to 1."""


class Attack(NamedTuple):
    attacker: Creature
    defender: Creature
    damage: int | None
    """None if it was evaded."""


def _blow_range(world: World, attacker: Creature, defender: Creature) -> float:
    return float(attacker.radius + world.constants.reach + defender.radius)


def attack_range(world: World, attacker: Creature, defender: Creature) -> float:
    """Centre to centre."""
    return max(_blow_range(world, attacker, defender), attacker.species.range)


def can_attack(world: World, attacker: Creature, defender: Creature) -> bool:
    return (
        (
            attacker.distance_to(defender) <= attack_range(world, attacker, defender) + _ROUNDING
            or ((attacker.is_simple or defender.is_simple) and _are_adjacent(attacker, defender))
        )
        and attacker.level is defender.level
        and defender.alive
        and attacker.has_line_to(defender)
    )


def _are_adjacent(one: Creature, other: Creature) -> bool:
    """A simple mind keeps to the middles of squares, which are more than a blow apart."""
    a, b = (Rect(*square_at(*c.at, c.species.size), *[c.species.size] * 2) for c in (one, other))
    across, down = max(a.left - b.right, b.left - a.right), max(a.top - b.bottom, b.top - a.bottom)
    return max(0, across) + max(0, down) <= 1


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
        attackers = [attack.attacker for attack in taken]
        if world.party in attackers:
            _learn(world, victim)
        if not victim.alive:
            kill(world, victim, max(taken, key=lambda attack: attack.damage or 0).attacker)
            continue
        if poisoner := next((each for each in attackers if each.species.poisonous), None):
            _poison(world, victim, poisoner)
        if isinstance(victim, Monster):
            _provoke(world, victim, attackers)
    for attacker in dict.fromkeys(attack.attacker for attack in attacks):
        for lairs in attacker.level.lairs.values():
            for lair in lairs:
                lair.hear(world, attacker)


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


def _learn(world: World, victim: Creature) -> None:
    if (party := world.party) is None:
        return
    kind = party.species.damage
    if (share := dict(victim.species.resist).get(kind)) and (victim.name, kind) not in party.known:
        party.known[victim.name, kind] = share
        how = f"resists {share:.0%} of" if share > 0 else f"takes {-share:.0%} more"
        text = f"The party learns that {victim.name} {how} {kind} damage."
        world.report(EventKind.LEARN, party, victim, text, resists=kind, share=share)


def _provoke(world: World, victim: Monster, attackers: list[Creature]) -> None:
    victim.rouse()
    victim.role.feel_hit(world, attackers[0])
    if victim.is_ally or victim.transit:
        return
    if world.party in attackers and world.party and world.party.level is victim.level:
        victim.hunt = Pursuit(world.party, world.clock, Why(Cause.HIT_BY_PARTY))
    monsters = [each for each in attackers if isinstance(each, Monster) and each.alive]
    allies, rivals = ([m for m in monsters if m.is_ally is wanted] for wanted in (True, False))
    if allies and not (victim.grudge and victim.grudge.quarry in allies):
        foe = victim.dice.pick(allies)
        victim.grudge = Pursuit(foe, world.clock, Why(Cause.HIT_BY_ALLY, (foe.label,)))
    if rivals and not (victim.feud and victim.feud.quarry in rivals):
        foe = victim.dice.pick(rivals)
        victim.feud = Pursuit(foe, world.clock, Why(Cause.HIT_BY_RIVAL, (foe.label,)))


def _poison(world: World, victim: Creature, by: Creature) -> None:
    """A second dose lasts from now, and costs no faster."""
    constants, old = world.constants, victim.poison
    ends = world.clock + steps(constants.poisonSeconds) if isinstance(victim, Monster) else None
    victim.poison = Poison(
        old.bites if old else world.clock + steps(constants.poisonEvery), ends, by
    )
    world.poisoned[victim] = None
    if not old:
        world.report(EventKind.POISON, by, victim, f"{victim.name} is poisoned.", damage=0)


def work_poison(world: World) -> None:
    for victim in list(world.poisoned):
        if (poison := victim.poison) and poison.bites <= world.clock:
            victim.health -= 1
            victim.poison = poison._replace(bites=world.clock + steps(world.constants.poisonEvery))
            text = f"Poison hurts {victim.name}."
            world.report(EventKind.POISON, poison.by or victim, victim, text, damage=1)
            if not victim.alive:
                kill(world, victim, poison.by, Why(Cause.POISONED))
        if not victim.poison or (poison and poison.ends is not None and poison.ends <= world.clock):
            victim.poison = None
            del world.poisoned[victim]


def kill(world: World, victim: Creature, killer: Creature | None, why: Why | None = None) -> None:
    victim.target, victim.poison, victim.way, victim.next_at = None, None, [], victim.at
    world.report(EventKind.DEATH, victim, None, f"{victim.name} dies.", by=killer and killer.id)
    if not isinstance(victim, Monster):
        return
    victim.hunt = victim.feud = victim.grudge = victim.transit = None
    victim.level.dismiss(victim)
    victim.role.on_removed()
    world.enter(victim, State.DEAD, why or Why(Cause.KILLED, (killer.label if killer else "",)))
    if not victim.has_dropped_loot:
        victim.has_dropped_loot = True
        victim.level.loot.setdefault(victim.square, []).append(victim)
        if world.party and killer is world.party:
            world.party.xp += victim.species.level
