"""Makes one monster's choice in one step: allies, its feud, its role, then its mind (rule W6)."""

import math

from delvewright.sim import movement
from delvewright.sim.ai import followers, nerve, senses
from delvewright.sim.ai.obstacles import obstacle_before
from delvewright.sim.combat import attack_range
from delvewright.sim.state.creature import Monster, Pursuit, State
from delvewright.sim.state.reasons import CORNERED, DOZES, PARTY_NEARER, WANDERS, Why
from delvewright.sim.state.world import EventKind, World

_WANDERS = Why(WANDERS)


def decide(world: World, monster: Monster) -> bool:
    """Plan its step. Return True if it has settled: it would only decide the same again."""
    if feud := monster.feud:
        if feud.is_standoff:
            feud.is_standoff = False
            feud.seen_step = world.clock - 1
        if _fights_on(world, monster, feud):
            return False
    if monster.state is State.ASLEEP:
        return True
    if monster.woke_step == world.clock:
        return False
    if monster.transit:
        followers.walk_to_stairs(world, monster, monster.transit)
        return False
    if monster.is_ally:
        followers.choose_foe(world, monster)
    if monster.grudge and (grudge := senses.update_pursuit(world, monster, monster.grudge)):
        return not _pursue(world, monster, grudge)
    monster.grudge = None
    if monster.is_ally:
        followers.follow_party(world, monster)
        return False
    if monster.feud:
        senses.update_feud(world, monster, monster.feud)
    if monster.is_dozing and _may_doze(monster):
        monster.target = None
        monster.role.on_doze()
        world.set_state(monster, State.IDLE, Why(DOZES))
        return True
    if monster.hunt or monster.is_near_party:
        is_busy = monster.feud is not None and not _party_comes_first(monster)
        notices = bool(monster.hunt or monster.role.notices_party)
        senses.look_for_party(world, monster, may_see=notices and not is_busy)
    pursuit = monster.hunt if monster.hunt and _party_comes_first(monster) else monster.feud
    if pursuit and _pursue(world, monster, pursuit):
        return False
    monster.target = None
    if monster.is_simple:
        movement.wander(monster)
        world.set_state(monster, State.IDLE, _WANDERS)
        return False
    # One that is kept from dozing checks at every step whether it still is.
    return monster.role.idle_step(world) and not (monster.is_near_party or monster.is_dozing)


def _fights_on(world: World, monster: Monster, feud: Pursuit) -> bool:
    """Plan a step of a feud in which nothing is new. Return False if there is more to decide.

    Half of all decisions in a battle are such steps, and the full rules come to the same.
    """
    foe = feud.quarry
    is_as_before = feud.is_plain and monster.why is feud.why and monster.target is foe
    is_distracted = monster.hunt or monster.grudge or monster.is_near_party or monster.is_dozing
    if not is_as_before or is_distracted or monster.health < monster.flee_health:
        return False
    level = monster.level
    distance = math.dist(monster.at, foe.at)
    is_there = foe.health > 0 and foe.level is level and not foe.is_ally
    if not is_there or distance > level.constants.feudKeep:
        return False
    if not senses.sees_foe(world, monster, feud):
        return False
    feud.update_sight(True, world.clock)
    step = movement.close_in(monster, feud)
    if not step and distance > attack_range(monster, foe):
        return False  # Something is in its way.
    step = step or movement.spread_out(monster, feud)
    if not step:
        _stand_off(monster, feud)
    monster.next_at = step or monster.at
    monster.face(foe.at)
    return True


def _may_doze(monster: Monster) -> bool:
    is_idle = not (monster.hunt or monster.feud or monster.role.is_away)
    return is_idle and monster not in monster.level.attackers


def _party_comes_first(monster: Monster) -> bool:
    if monster.hunt is None or monster.feud is None:
        return monster.hunt is not None
    party = monster.hunt.quarry
    is_nearer = monster.distance_to(party) < monster.distance_to(monster.feud.quarry)
    return is_nearer and party.level is monster.level


def _pursue(world: World, monster: Monster, pursuit: Pursuit) -> bool:
    """Plan a step of a chase. Return False if its role objects, which none does against an ally."""
    role = monster.role
    quarry = pursuit.quarry
    feuding = pursuit is not monster.hunt
    may_object = pursuit is not monster.grudge
    is_afraid = nerve.is_afraid(monster)
    if is_afraid and nerve.flee(world, monster, pursuit):
        return True
    is_bold = monster.species.aggression == 1
    hesitation = None if is_bold else nerve.hesitation(world, monster, pursuit)
    holds_back = hesitation or not (role.closes_in or pursuit is monster.grudge)
    step = None if holds_back else movement.close_in(monster, pursuit)
    is_stopped = step is None and not holds_back
    if may_object and (objection := role.objection_to(world, step or monster.at, feuding)):
        monster.give_up_hunt(objection)
        if feuding:
            monster.feud = None
        elif monster.feud:
            return _pursue(world, monster, monster.feud)
        role.on_called_off(feuding)
        return False
    if is_stopped and pursuit.in_sight and not monster.is_simple:
        aside = movement.spread_out(monster, pursuit)
        if aside and not (may_object and role.objection_to(world, aside, feuding)):
            step = aside
        elif is_bold and not is_afraid:
            _stand_off(monster, pursuit)
    role.on_chase()
    goes_straight = is_bold and not monster.is_simple
    pursuit.is_plain = goes_straight and role.closes_in and role.leaves_feuds_alone
    monster.target = quarry
    monster.next_at = step or monster.at
    monster.face(pursuit.seen_at)
    why = pursuit.why
    if hesitation:
        why = hesitation
    elif is_afraid:
        why = nerve.fear(CORNERED, monster, pursuit)
    elif monster.feud and not feuding:
        why = Why(PARTY_NEARER, (monster.feud.quarry.label,))
    if is_stopped and (obstacle := _obstacle(monster, pursuit)):
        why = why.followed_by(", but {} is in its way", obstacle)
        if obstacle != pursuit.obstacle:
            pursuit.obstacle = obstacle
            world.announce(EventKind.OBSTACLE, monster, quarry, why)
    world.set_state(monster, State.FEUDING if feuding else State.HUNTING, why)
    return True


def _stand_off(monster: Monster, pursuit: Pursuit) -> None:
    """Wait for its next blow, if this feud is all that it has in mind, and is not new."""
    if not (monster.hunt or monster.grudge) and monster.target is pursuit.quarry:
        pursuit.is_standoff = True
        monster.wait_until(monster.ready_step)


def _obstacle(monster: Monster, pursuit: Pursuit) -> str:
    """Name what has stopped a monster short of its quarry, if anything has."""
    quarry = pursuit.quarry
    is_near_enough = monster.distance_to(quarry) <= attack_range(monster, quarry)
    if monster.is_simple or (pursuit.in_sight and is_near_enough):
        return ""
    return obstacle_before(monster, pursuit.seen_at)
