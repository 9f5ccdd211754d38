"""One monster's choice in one step: allies, its feud, its role, then its own mind (rule W6)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from delvewright.core.space import Point
from delvewright.sim.ai import allies, simple
from delvewright.sim.ai.chase import close_in, look_for_party, spread_out
from delvewright.sim.ai.feud import update_pursuit
from delvewright.sim.movement import stairs as following
from delvewright.sim.state.creature import Creature, Monster, Pursuit, State
from delvewright.sim.state.reasons import Cause, Why

if TYPE_CHECKING:
    from delvewright.sim.state.world import World

_DOZES = Why(Cause.DOZES)


def decide(world: World, monster: Monster) -> bool:
    """True if it has settled: it would decide the same again until something rouses it."""
    if (feud := monster.feud) and feud.standoff and _stands_off(world, monster, feud):
        return False
    if monster.state is State.ASLEEP:
        return True
    if monster.woke_step == world.clock:
        return False
    if monster.transit:
        following.walk_to_stairs(world, monster, monster.transit)
        return False
    if monster.is_ally:
        allies.choose_foe(world, monster)
    if monster.grudge and (grudge := update_pursuit(world, monster, monster.grudge)):
        return not _pursue(world, monster, grudge)
    monster.grudge = None
    if monster.is_ally:
        allies.follow_party(world, monster)
        return False
    if monster.feud:
        monster.feud = update_pursuit(world, monster, monster.feud)
    if monster.is_dozing and _may_doze(monster):
        monster.target = None
        monster.role.freeze()
        world.enter(monster, State.IDLE, _DOZES)
        return True
    if monster.hunt or monster.is_near_party:
        busy = monster.feud is not None and not _party_comes_first(monster)
        heeds = bool(monster.hunt or monster.role.heeds_party)
        look_for_party(world, monster, may_see=heeds and not busy)
    pursuit = monster.hunt if _party_comes_first(monster) else monster.feud
    if pursuit and _pursue(world, monster, pursuit):
        return False
    monster.target = None
    if monster.is_simple:
        simple.wander(world, monster)
        return False
    # One that is kept from dozing looks at every step whether it still is.
    return monster.role.idle_step(world) and not (monster.is_near_party or monster.is_dozing)


def _places(monster: Monster, quarry: Creature) -> list[Point]:
    return [quarry.at, *[each.at for each in monster.level.attackers.get(quarry, ())]]


def _stands_off(world: World, monster: Monster, feud: Pursuit) -> bool:
    """Whether nothing has changed since it chose to stand and fight."""
    foe, was, feud.standoff = feud.quarry, feud.standoff, None
    is_alone = not (
        monster.is_near_party or monster.hunt or monster.grudge or world.positions_invalidated
    )
    if is_alone and foe.health and was == _places(monster, foe):
        feud.standoff, feud.seen_step = was, world.clock
    return feud.standoff is not None


def _may_doze(monster: Monster) -> bool:
    is_idle = not (monster.hunt or monster.feud or monster.role.away)
    return is_idle and monster not in monster.level.attackers


def _party_comes_first(monster: Monster) -> bool:
    hunt, feud = monster.hunt, monster.feud
    if hunt is None or feud is None:
        return hunt is not None
    party = hunt.quarry
    nearer = monster.distance_to(party) < monster.distance_to(feud.quarry)
    return nearer and party.level is monster.level


def _pursue(world: World, monster: Monster, pursuit: Pursuit) -> bool:
    """False if its role calls it off, which no role does against an ally."""
    role, quarry, feuding = monster.role, pursuit.quarry, pursuit is not monster.hunt
    is_bound = pursuit is not monster.grudge
    step = (simple.close_in if monster.is_simple else close_in)(world, monster, pursuit)
    if is_bound and (objection := role.objection_to(world, step, feuding)):
        monster.hunt, monster.ended = None, objection
        if feuding:
            monster.feud = None
        elif monster.feud:
            return _pursue(world, monster, monster.feud)
        role.called_off(feuding)
        return False
    if step is monster.at and pursuit.in_sight and not monster.is_simple:
        aside = spread_out(monster, quarry, monster.level.attackers.get(quarry, ()))
        if aside is not step and not (is_bound and role.objection_to(world, aside, feuding)):
            step = aside
        elif pursuit is monster.feud:
            pursuit.standoff = _places(monster, quarry)
    role.leave()
    monster.target, monster.next_at = quarry, step
    monster.face(pursuit.seen_at)
    why = pursuit.why
    if monster.feud and not feuding:
        why = Why(Cause.PARTY_NEARER, (monster.feud.quarry.label,))
    world.enter(monster, State.FEUDING if feuding else State.HUNTING, why)
    return True
