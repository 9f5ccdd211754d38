"""One monster's choice in one step: its feud, then its role, then its own mind (rule W6)."""

from __future__ import annotations

from typing import TYPE_CHECKING

from delvewright.sim.chase import close_in, look_for_party, spread_out
from delvewright.sim.creature import Monster, Pursuit, State
from delvewright.sim.feud import Rivals, keep_feud
from delvewright.sim.reasons import Cause, Why

if TYPE_CHECKING:
    from delvewright.sim.world import World


def decide(world: World, monster: Monster, rivals: Rivals | None) -> None:
    role = monster.role
    if role.sleeps(world):
        return
    if rivals or monster.feud:
        keep_feud(world, monster, rivals)
    if world.party:
        busy = monster.feud is not None and not _party_comes_first(monster)
        look_for_party(world, monster, may_see=not busy and bool(monster.hunt or role.heeds_party))
    pursuit = monster.hunt if _party_comes_first(monster) else monster.feud
    if not (pursuit and _pursue(world, monster, pursuit)):
        monster.target = None
        role.carry_on(world)


def _party_comes_first(monster: Monster) -> bool:
    hunt, feud = monster.hunt, monster.feud
    if hunt is None or feud is None:
        return hunt is not None
    party = hunt.quarry
    nearer = monster.distance_to(party) < monster.distance_to(feud.quarry)
    return nearer and party.level is monster.level


def _pursue(world: World, monster: Monster, pursuit: Pursuit) -> bool:
    """False if its role calls it off."""
    role, quarry, feuding = monster.role, pursuit.quarry, pursuit is monster.feud
    step = close_in(world, monster, pursuit)
    if objection := role.objection_to(world, step, feuding):
        monster.hunt, monster.ended = None, objection
        if feuding:
            monster.feud = None
        elif monster.feud:
            return _pursue(world, monster, monster.feud)
        role.called_off(feuding)
        return False
    if step == monster.at and pursuit.in_sight:
        aside = spread_out(monster, quarry, monster.level.attackers.get(quarry, ()))
        step = step if role.objection_to(world, aside, feuding) else aside
    role.leave()
    monster.target, monster.next_at = quarry, step
    monster.face(pursuit.seen_at)
    why = pursuit.why
    if monster.feud and not feuding:
        why = Why(Cause.PARTY_NEARER, (monster.feud.quarry.label,))
    world.enter(monster, State.FEUDING if feuding else State.HUNTING, why)
    return True
