"""Plans a creature's next step (rules M1 to M3, W4 and W5).

Most go in straight lines, and slide along walls. A simple mind moves a square at a time, and never
diagonally.
"""

import math
from collections.abc import Iterable

from delvewright.core.geometry import HEADINGS, Heading, ahead
from delvewright.core.space import Point, centre, fits, is_clear, square_at, toward
from delvewright.sim.combat import attack_range, can_attack
from delvewright.sim.state.creature import Creature, Monster, Pursuit

_SLACK = 0.01  # Metres too few to move for.
_TURNS = tuple(eighths * math.pi / 4 for eighths in (0, 1, -1, 2, -2))


def stride_toward(walker: Creature, goal: Point, length: float) -> Point | None:
    """Return where a step takes it: straight on, or else along the wall. None if it is blocked."""
    straight = toward(walker.at, goal, length)
    if fits(walker.ground, *straight, walker.radius):
        return straight
    x, y = walker.at
    lane_x, lane_y = centre(square_at(x, y, walker.size), walker.size)
    ways = [((goal[0], y), (x, lane_y)), ((x, goal[1]), (lane_x, y))]
    if abs(goal[1] - y) > abs(goal[0] - x):
        ways.reverse()
    for along, lane in ways:
        slid = toward(walker.at, along, length)
        if slid == walker.at:
            continue
        if fits(walker.ground, *slid, walker.radius):
            return slid
        # Only its shoulder is caught, if it could pass from the middle of its lane.
        if fits(walker.ground, lane[0] + slid[0] - x, lane[1] + slid[1] - y, walker.radius):
            return toward(walker.at, lane, length)
    return None


def follow(walker: Creature, way: list[Point], length: float) -> bool:
    """Plan a step along points known to be clear, using them up. Return True at the last."""
    at = walker.at
    while way and (leg := math.dist(at, way[0])) <= length:
        at = way.pop(0)
        length -= leg
    walker.next_at = toward(at, way[0], length) if way else at
    walker.face(way[0] if way else at)
    return not way


def close_in(monster: Monster, pursuit: Pursuit) -> Point | None:
    """Return where its next step toward the quarry ends. None if it can attack, or is blocked."""
    quarry = pursuit.quarry
    if monster.is_simple:
        stands = not monster.waypoint and can_attack(monster, quarry)
        return None if stands else step_by_squares(monster, pursuit.seen_at)
    if pursuit.way:
        return _along_way(monster, pursuit)
    if not pursuit.in_sight:
        return _search(monster, pursuit)
    if pursuit.near_enough is None:
        # It goes a stride nearer than it must, or a quarry that walks away would stay out of reach.
        pursuit.near_enough = attack_range(monster, quarry) - quarry.stride - _SLACK
    gap = math.dist(monster.at, quarry.at) - pursuit.near_enough
    if gap < _SLACK / 2:
        return None
    return stride_toward(monster, quarry.at, min(monster.stride, gap))


def _along_way(monster: Monster, pursuit: Pursuit) -> Point | None:
    """Return a step toward a sound. It leaves the way once its quarry is a straight walk off."""
    quarry = pursuit.quarry
    is_open = pursuit.in_sight and is_clear(monster.ground, monster.at, quarry.at)
    if is_open or (pursuit.in_sight and can_attack(monster, quarry)):
        pursuit.way = []
        return close_in(monster, pursuit)
    step = toward(monster.at, pursuit.way[0], monster.stride)
    if step == pursuit.way[0]:
        pursuit.way.pop(0)
    return step


def _search(monster: Monster, pursuit: Pursuit) -> Point | None:
    """Return a step toward where it last saw the quarry. There it makes room for the others."""
    if not pursuit.has_searched:
        step = stride_toward(monster, pursuit.seen_at, monster.stride)
        pursuit.has_searched = step is None or step == pursuit.seen_at
        return step
    others = (
        other for other in monster.level.attackers.get(pursuit.quarry, ()) if other is not monster
    )
    nearest = min(others, key=monster.distance_to, default=None)
    if not nearest or monster.distance_to(nearest) >= monster.radius + nearest.radius:
        return None
    is_on_top = monster.distance_to(nearest) < _SLACK
    angle = monster.dice.below(360) * math.tau / 360 if is_on_top else _angle(nearest, monster)
    return _first_open_step(monster, angle, _TURNS)


def step_away(monster: Monster, threat: Point) -> Point | None:
    """Return a step that leads away from a point, along a wall if need be, or else None."""
    x, y = monster.at
    if monster.is_simple:
        here = math.dist(monster.at, threat)
        squares = {way: ahead(square_at(x, y, monster.size), way) for way in HEADINGS}
        gaps = {way: math.dist(centre(at, monster.size), threat) for way, at in squares.items()}
        away = sorted((way for way in HEADINGS if gaps[way] > here), key=lambda way: -gaps[way])
        step: Point | None = _move_on(monster, () if monster.waypoint else away)
    else:
        angle = math.atan2(y - threat[1], x - threat[0])
        along_walls = (math.remainder(side * math.pi / 2 - angle, math.tau) for side in range(4))
        turns = sorted((turn for turn in along_walls if abs(turn) <= math.pi / 2), key=abs)
        step = _first_open_step(monster, angle, (0, *turns))
    return None if step == monster.at else step


def _first_open_step(monster: Monster, angle: float, turns: Iterable[float]) -> Point | None:
    x, y = monster.at
    for turn in turns:
        step = (
            x + monster.stride * math.cos(angle + turn),
            y + monster.stride * math.sin(angle + turn),
        )
        if fits(monster.ground, *step, monster.radius):
            return step
    return None


def spread_out(monster: Monster, pursuit: Pursuit) -> Point | None:
    """Return a step round the foe, away from any other attackers whose bodies overlap its own."""
    foe = pursuit.quarry
    if len(attackers := monster.level.attackers.get(foe, ())) < 2:
        return None
    angle = _angle(foe, monster)
    push = 0.0
    is_crowded = False
    for other in attackers:
        overlap = monster.radius + other.radius - math.dist(monster.at, other.at)
        if overlap > _SLACK and other is not monster:
            apart = math.remainder(angle - _angle(foe, other), math.tau)
            is_clockwise = apart > 0 if abs(apart) > 1e-9 else monster.id > other.id
            push += overlap if is_clockwise else -overlap
            is_crowded = True
    if not is_crowded:
        return None
    ring = max(monster.distance_to(foe), monster.radius + foe.radius - foe.stride - 2 * _SLACK)
    angle += max(-monster.stride, min(monster.stride, push / 4)) / max(ring, monster.radius)
    aim = foe.at[0] + ring * math.cos(angle), foe.at[1] + ring * math.sin(angle)
    step = toward(monster.at, aim, monster.stride)
    if not fits(monster.ground, *step, monster.radius):
        return None
    is_in_sight = pursuit.is_in_clear_box(step) or is_clear(monster.level.clear, step, foe.at)
    return step if is_in_sight else None


def _angle(origin: Creature, other: Creature) -> float:
    return math.atan2(other.at[1] - origin.at[1], other.at[0] - origin.at[0])


def step_by_squares(monster: Monster, goal: Point) -> Point:
    if monster.waypoint:
        return _move_on(monster, ())
    column, row = square_at(*monster.at, monster.size)
    x, y = square_at(*goal)
    across = (x > column) - (x < column)
    down = (y > row) - (y < row)
    headings = [heading for heading in ((across, 0), (0, down)) if any(heading)]
    return _move_on(monster, monster.dice.shuffled(headings) if len(headings) > 1 else headings)


def wander(monster: Monster) -> None:
    monster.next_at = _move_on(monster, () if monster.waypoint else monster.dice.shuffled(HEADINGS))
    monster.face(monster.next_at)


def _move_on(monster: Monster, headings: Iterable[Heading]) -> Point:
    """Continue the move that it has begun, or else begin the first that is open."""
    for heading in headings:
        beside = centre(ahead(square_at(*monster.at, monster.size), heading), monster.size)
        if monster.stride and fits(monster.ground, *beside, monster.radius):
            monster.waypoint = beside
            break
    if monster.waypoint is None:
        return monster.at
    step = toward(monster.at, monster.waypoint, monster.stride + 1e-9)
    if step == monster.waypoint:
        monster.waypoint = None
    return step
