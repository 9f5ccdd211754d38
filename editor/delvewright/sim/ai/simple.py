"""Moves a simple mind a square at a time, never diagonally, and without sight (rule M3)."""

from collections.abc import Iterable

from delvewright.core.geometry import HEADINGS, Heading, ahead
from delvewright.core.space import Point, centre, fits, square_at
from delvewright.sim.combat import can_attack
from delvewright.sim.movement.walking import toward
from delvewright.sim.state.creature import Monster, Pursuit, State
from delvewright.sim.state.reasons import WANDERS, Why
from delvewright.sim.state.world import World

_WANDERS = Why(WANDERS)


def close_in(world: World, monster: Monster, pursuit: Pursuit) -> Point | None:
    if not monster.waypoint and can_attack(world, monster, pursuit.quarry):
        return None
    return step_toward(monster, pursuit.seen_at)


def step_toward(monster: Monster, goal: Point) -> Point:
    if monster.waypoint:
        return _step(monster, ())
    column, row = square_at(*monster.at, monster.species.size)
    x, y = square_at(*goal)
    across = (x > column) - (x < column)
    down = (y > row) - (y < row)
    headings = [heading for heading in ((across, 0), (0, down)) if any(heading)]
    return _step(monster, monster.dice.shuffled(headings) if len(headings) > 1 else headings)


def wander(world: World, monster: Monster) -> None:
    monster.next_at = _step(monster, () if monster.waypoint else monster.dice.shuffled(HEADINGS))
    monster.face(monster.next_at)
    world.set_state(monster, State.IDLE, _WANDERS)


def _step(monster: Monster, headings: Iterable[Heading]) -> Point:
    """Continue the move that it has begun, or else begin the first that is open."""
    size = monster.species.size
    for heading in headings:
        beside = centre(ahead(square_at(*monster.at, size), heading), size)
        if monster.stride and fits(monster.ground, *beside, monster.radius):
            monster.waypoint = beside
            break
    if monster.waypoint is None:
        return monster.at
    step = toward(monster.at, monster.waypoint, monster.stride + 1e-9)
    if step == monster.waypoint:
        monster.waypoint = None
    return step
