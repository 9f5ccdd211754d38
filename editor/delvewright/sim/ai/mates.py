"""Lets the members of a pack answer for each other (rule N5)."""

from collections.abc import Sequence

from delvewright.sim.state.creature import Monster, Pursuit, State
from delvewright.sim.state.reasons import JOINS_MATE, Why
from delvewright.sim.state.ways import way_to_sound
from delvewright.sim.state.world import Level, World


def call_mates(world: World, level: Level) -> None:
    """Set each idle monster on the quarry of its nearest pack mate that has one in sight."""
    for pack in level.packs:
        members = [member for member in pack if member.alive and member.level is level]
        if callers := [member for member in members if _quarry_in_sight(member)]:
            for member in filter(_is_free, members):
                _answer(world, member, callers)


def _quarry_in_sight(monster: Monster) -> Pursuit | None:
    pursuit = monster.hunt if monster.state is State.HUNTING else monster.feud
    is_after_it = pursuit and monster.target is pursuit.quarry and pursuit.quarry.alive
    return pursuit if pursuit and is_after_it and pursuit.in_sight else None


def _is_free(monster: Monster) -> bool:
    is_busy = monster.hunt or monster.feud or monster.grudge or monster.is_ally
    return not is_busy and monster.state is not State.ASLEEP


def _answer(world: World, monster: Monster, callers: Sequence[Monster]) -> None:
    mate = min(callers, key=monster.distance_to)
    distance = monster.distance_to(mate)
    foe = mate.target
    if foe is None or distance > monster.level.constants.packAlertRange:
        return
    heeds = monster.role.notices_party if foe is world.party else monster.role.notices_rivals
    if heeds and (monster.has_line_to(foe) or way_to_sound(monster, foe.at)):
        world.alert(monster, foe, Why(JOINS_MATE, (foe.label, mate.label, distance)))
