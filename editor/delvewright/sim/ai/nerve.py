"""Decides whether a monster has the nerve to fight: it may flee or hesitate (rules N6 and N7)."""

from delvewright.sim import movement
from delvewright.sim.clock import steps
from delvewright.sim.combat import attack_range
from delvewright.sim.state.creature import Monster, Pursuit, State
from delvewright.sim.state.reasons import FLEES, HESITATES, Cause, Why
from delvewright.sim.state.world import EventKind, World

_PRESSED = 1.5
"""Metres beyond its foe's attack within which a monster with no way out is cornered."""


def is_afraid(monster: Monster) -> bool:
    return monster.health < monster.flee_health and not monster.is_ally


def fear(cause: Cause, monster: Monster, pursuit: Pursuit) -> Why:
    health = monster.health, monster.full_health
    return Why(cause, (pursuit.quarry.label, *health, monster.stat("fleeBelow")))


def flee(world: World, monster: Monster, pursuit: Pursuit) -> bool:
    """Plan a step away from the quarry. Return False if it is cornered, and so must fight."""
    foe = pursuit.quarry
    is_pressed = monster.distance_to(foe) <= attack_range(foe, monster) + _PRESSED
    is_pressed = is_pressed and pursuit.in_sight
    if pursuit.is_cornered and is_pressed:
        return False
    step = movement.step_away(monster, pursuit.seen_at)
    pursuit.is_cornered = step is None and is_pressed
    if pursuit.is_cornered:
        return False
    monster.role.on_chase()
    monster.target = None
    monster.next_at = step or monster.at
    monster.face(step or pursuit.seen_at)
    pursuit.way = []
    world.set_state(monster, State.FLEEING, fear(FLEES, monster, pursuit))
    return True


def hesitation(world: World, monster: Monster, pursuit: Pursuit) -> Why | None:
    """Return why it holds back in this step, if it does. One roll holds for `attackEvery`."""
    why = Why(HESITATES, (pursuit.quarry.label, monster.stat("aggression")))
    if world.clock >= monster.nerve_step:
        monster.nerve_step = world.clock + steps(monster.level.constants.attackEvery)
        was_hesitating = monster.hesitates
        monster.hesitates = not monster.dice.chance(monster.species.aggression)
        if monster.hesitates:
            monster.ready_step = max(monster.ready_step, monster.nerve_step)
        if monster.hesitates and not was_hesitating:
            world.announce(EventKind.HESITATE, monster, pursuit.quarry, why)
    return why if monster.hesitates else None
