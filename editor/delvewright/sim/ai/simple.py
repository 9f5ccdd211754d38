"""The simple mind: a square at a time, never diagonally, and blind to walls' shadows (rule M3)."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from delvewright.core.geometry import HEADINGS, Heading, ahead
from delvewright.core.space import Point, centre, fits, square_at
from delvewright.sim.combat import can_attack
from delvewright.sim.movement.walking import toward
from delvewright.sim.state.creature import Monster, Pursuit, State
from delvewright.sim.state.reasons import Cause, Why

if TYPE_CHECKING:
    from delvewright.sim.state.world import World

_WANDERS = Why(Cause.WANDERS)


def close_in(world: World, monster: Monster, pursuit: Pursuit) -> Point:
    if not monster.bound and can_attack(world, monster, pursuit.quarry):
        return monster.at
    return step_toward(monster, pursuit.seen_at)


def step_toward(monster: Monster, goal: Point) -> Point:
    if monster.bound:
        return _step(monster, ())
    (column, row), (x, y) = square_at(*monster.at, monster.species.size), square_at(*goal)
    across, down = (x > column) - (x < column), (y > row) - (y < row)
    headings = [heading for heading in ((across, 0), (0, down)) if any(heading)]
    return _step(monster, monster.dice.shuffled(headings) if len(headings) > 1 else headings)


def wander(world: World, monster: Monster) -> None:
    monster.next_at = _step(monster, () if monster.bound else monster.dice.shuffled(HEADINGS))
    monster.face(monster.next_at)
    world.enter(monster, State.IDLE, _WANDERS)


def _step(monster: Monster, headings: Iterable[Heading]) -> Point:
    """It finishes the move that it has begun, or else begins the first that is open."""
    size = monster.species.size
    for heading in headings if monster.stride else ():
        beside = centre(ahead(square_at(*monster.at, size), heading), size)
        if fits(monster.ground, *beside, monster.radius):
            monster.bound = beside
            break
    if (bound := monster.bound) is None:
        return monster.at
    step = toward(monster.at, bound, monster.stride + 1e-9)
    monster.bound = None if step == bound else bound
    return step
