"""Resolves blows, shots and poison (rules C2 to C7, F5, F6 and A2)."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from delvewright.core.space import square_at
from delvewright.sim.clock import steps
from delvewright.sim.state import reasons
from delvewright.sim.state.creature import Creature, Monster, Party, Poison, Pursuit, State
from delvewright.sim.state.reasons import Why
from delvewright.sim.state.world import EventKind, World

_ROUNDING = 1e-9  # So that 10 * (1 - 0.9) rounds down to 1.


class Attack(NamedTuple):
    attacker: Creature
    defender: Creature
    damage: int | None  # None if it was evaded.


def _blow_range(attacker: Creature, defender: Creature) -> float:
    return float(attacker.radius + attacker.level.constants.reach + defender.radius)


def attack_range(attacker: Creature, defender: Creature) -> float:
    """Return the greatest distance between their centres at which it can attack."""
    return max(_blow_range(attacker, defender), attacker.species.range)


def can_attack(attacker: Creature, defender: Creature) -> bool:
    is_near = attacker.distance_to(defender) <= attack_range(attacker, defender) + _ROUNDING
    # A simple mind keeps to the middles of squares, which are more than a blow apart.
    if not is_near and (attacker.is_simple or defender.is_simple):
        is_near = _squares_apart(attacker, defender) <= 1
    is_there = is_near and attacker.level is defender.level and defender.alive
    return is_there and attacker.has_line_to(defender)


def _squares_apart(one: Creature, other: Creature) -> int:
    """Return the four-way walk between the nearest squares of two bodies."""
    axes = zip(square_at(*one.at, one.size), square_at(*other.at, other.size), strict=True)
    return sum(max(0, own - far - other.size + 1, far - own - one.size + 1) for own, far in axes)


def roll_attacks(world: World, creatures: Iterable[Creature]) -> Iterator[Attack]:
    for attacker in creatures:
        defender = attacker.target
        ready = world.clock >= attacker.ready_step
        if defender and ready and can_attack(attacker, defender):
            attacker.ready_step = world.clock + steps(attacker.level.constants.attackEvery)
            yield Attack(attacker, defender, _roll_damage(attacker, defender))


def _roll_damage(attacker: Creature, defender: Creature) -> int | None:
    """Roll to hit, and then for damage. Return None if the attack is evaded."""
    dice = attacker.dice
    advantage = attacker.species.advantage
    if advantage is None:
        advantage = attacker.level.constants.attackerAdvantage
    if advantage + dice.between(0, attacker.speed) < dice.between(0, defender.speed):
        return None
    rolled = dice.between(1, attacker.strength) if attacker.strength else 0
    resistance = dict(defender.species.resist).get(attacker.species.damage, 0.0)
    soak = 0 if isinstance(attacker, Monster) else defender.species.soak
    return max(0, math.floor(rolled * (1 - resistance) + _ROUNDING) - soak)


def resolve(world: World, attacks: Sequence[Attack]) -> None:
    """Deal all the damage of a step's attacks, and only then count the dead."""
    hits: dict[Creature, list[Attack]] = {}
    for attack in attacks:
        _log_attack(world, attack)
        if attack.damage is not None:
            attack.defender.health = max(0, attack.defender.health - attack.damage)
            hits.setdefault(attack.defender, []).append(attack)
    for victim, taken in hits.items():
        attackers = [attack.attacker for attack in taken]
        if world.party and world.party in attackers:
            _learn(world, world.party, victim)
        if not victim.alive:
            kill(world, victim, max(taken, key=lambda attack: attack.damage or 0).attacker)
            continue
        if poisoner := next((one for one in attackers if one.species.poisonous), None):
            _poison(world, victim, poisoner)
        if isinstance(victim, Monster):
            _provoke(world, victim, attackers)
    for attacker in dict.fromkeys(attack.attacker for attack in attacks):
        for group in attacker.level.groups.values():
            group.on_attack(world, attacker)


def _log_attack(world: World, attack: Attack) -> None:
    attacker, defender, damage = attack
    beyond_blows = attacker.distance_to(defender) > _blow_range(attacker, defender)
    shot = beyond_blows and attacker.species.range > 0
    if damage is None:
        text = f"{defender.name} evades attack!"
        world.log(EventKind.EVADE, attacker, defender, text, shot=shot)
    else:
        verb = attacker.dice.pick(attacker.species.verbs or ("strikes at",))
        text = f"{attacker.name} {verb} {defender.name}!"
        world.log(EventKind.HIT, attacker, defender, text, damage=damage, shot=shot)


def _learn(world: World, party: Party, victim: Creature) -> None:
    kind = party.species.damage
    if (share := dict(victim.species.resist).get(kind)) and (victim.name, kind) not in party.known:
        party.known[victim.name, kind] = share
        how = f"resists {share:.0%} of" if share > 0 else f"takes {-share:.0%} more"
        text = f"The party learns that {victim.name} {how} {kind} damage."
        world.log(EventKind.LEARN, party, victim, text, resists=kind, share=share)


def _provoke(world: World, victim: Monster, attackers: list[Creature]) -> None:
    victim.activate()
    victim.role.on_hit(world, attackers[0])
    if victim.is_ally or victim.transit:
        return
    if (party := world.party) and party in attackers and party.level is victim.level:
        victim.hunt = Pursuit(party, world.clock, Why(reasons.HIT_BY_PARTY))
    monsters = [one for one in attackers if isinstance(one, Monster) and one.alive]
    allies = [monster for monster in monsters if monster.is_ally]
    rivals = [monster for monster in monsters if not monster.is_ally]
    if allies and not (victim.grudge and victim.grudge.quarry in allies):
        foe = victim.dice.pick(allies)
        victim.grudge = Pursuit(foe, world.clock, Why(reasons.HIT_BY_ALLY, (foe.label,)))
    if rivals and not (victim.feud and victim.feud.quarry in rivals):
        foe = victim.dice.pick(rivals)
        victim.feud = Pursuit(foe, world.clock, Why(reasons.HIT_BY_RIVAL, (foe.label,)))


def _poison(world: World, victim: Creature, by: Creature) -> None:
    """Poison a creature. A second dose lasts from now, and costs no faster."""
    constants = victim.level.constants
    old = victim.poison
    ends = world.clock + steps(constants.poisonSeconds) if isinstance(victim, Monster) else None
    next_harm = old.next_harm if old else world.clock + steps(constants.poisonEvery)
    victim.poison = Poison(next_harm, ends, by)
    world.poisoned[victim] = None
    if not old:
        world.log(EventKind.POISON, by, victim, f"{victim.name} is poisoned.", damage=0)


def apply_poison(world: World) -> None:
    for victim in list(world.poisoned):
        if (poison := victim.poison) and poison.next_harm <= world.clock:
            victim.health -= 1
            next_harm = world.clock + steps(victim.level.constants.poisonEvery)
            victim.poison = poison._replace(next_harm=next_harm)
            text = f"Poison hurts {victim.name}."
            world.log(EventKind.POISON, poison.by or victim, victim, text, damage=1)
            if not victim.alive:
                kill(world, victim, poison.by, Why(reasons.POISONED))
        if not victim.poison or (poison and poison.ends is not None and poison.ends <= world.clock):
            victim.poison = None
            del world.poisoned[victim]


def kill(world: World, victim: Creature, killer: Creature | None, why: Why | None = None) -> None:
    victim.target = victim.poison = None
    victim.way = []
    victim.next_at = victim.at
    world.log(EventKind.DEATH, victim, None, f"{victim.name} dies.", by=killer and killer.id)
    if not isinstance(victim, Monster):
        return
    victim.hunt = victim.feud = victim.grudge = victim.transit = None
    victim.level.remove(victim)
    why = why or Why(reasons.KILLED, (killer.label if killer else "",))
    world.set_state(victim, State.DEAD, why)
    if not victim.has_dropped_loot:
        victim.has_dropped_loot = True
        victim.level.loot.setdefault(victim.square, []).append(victim)
        if world.party and killer is world.party:
            world.party.xp += victim.species.level
