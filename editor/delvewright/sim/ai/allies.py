"""Moves raised allies (rules A1 and A2). An ally goes where the party goes, so it finds a way."""

from delvewright.core.space import blocks_over, centre, is_clear, smoothed_path, square_at
from delvewright.sim.ai import simple
from delvewright.sim.clock import STEPS_PER_SECOND
from delvewright.sim.movement.walking import fitting_blocks, follow, toward
from delvewright.sim.state.creature import Creature, Monster, Pursuit, State
from delvewright.sim.state.events import EventKind
from delvewright.sim.state.party import Party
from delvewright.sim.state.reasons import DEFENDS, FOLLOWS_PARTY, LOST_PARTY, Why
from delvewright.sim.state.role import Role
from delvewright.sim.state.world import World

_FOLLOWS = Why(FOLLOWS_PARTY)
_HEEL = 1.5  # Metres between its body and the party's.


def raise_body(world: World, party: Party, body: Monster) -> None:
    body.health = body.full_health
    body.level.add(body)
    if body in (lying := body.level.loot.get(body.square, [])):
        lying.remove(body)
        body.level.loot = {square: bodies for square, bodies in body.level.loot.items() if bodies}
        party.loot += 1
    enlist(body)
    world.positions_invalidated = True
    world.log(EventKind.RAISE, party, body, f"The party raises {body.label}.")
    world.set_state(body, State.FOLLOWING, _FOLLOWS)


def enlist(monster: Monster) -> None:
    monster.role.on_removed()
    monster.role = Role(monster)
    monster.is_ally = True
    monster.faction = monster.trail = None
    monster.end_reason = _FOLLOWS


def choose_foe(world: World, ally: Monster) -> None:
    """Take on the nearest monster in sight that goes for the party or for the ally."""
    if ally.grudge and ally.grudge.quarry.alive:
        return
    attackers = ally.level.attackers
    foes = [*attackers.get(ally, ()), *(attackers.get(world.party, ()) if world.party else ())]
    for foe in sorted(foes, key=ally.distance_to):
        is_near = ally.distance_to(foe) <= world.constants.feudKeep
        if foe.alive and is_near and ally.has_line_to(foe):
            victim = foe.target.label if foe.target and foe.target is not ally else "it"
            ally.grudge = Pursuit(foe, world.clock, Why(DEFENDS, (foe.label, victim)))
            ally.way = []
            return


def follow_party(world: World, ally: Monster) -> None:
    party = world.party
    ally.target = None
    if party is None or not party.alive or party.level is not ally.level:
        world.set_state(ally, State.IDLE, Why(LOST_PARTY))
        return
    world.set_state(ally, State.FOLLOWING, _FOLLOWS)
    gap = ally.distance_to(party) - ally.radius - party.radius - _HEEL
    if ally.is_simple:
        if ally.waypoint or gap > _HEEL:
            ally.next_at = simple.step_toward(ally, party.at)
    elif is_clear(ally.ground, ally.at, party.at, ally.radius):
        ally.way = []
        ally.next_at = toward(ally.at, party.at, min(ally.stride, gap)) if gap > 1e-6 else ally.at
    elif gap > 0 or not ally.has_line_to(party):
        if world.clock % STEPS_PER_SECOND == 0 or (not ally.way and world.clock % 15 == 0):
            _find_way(ally, party)
        follow(ally, ally.way, ally.stride)
    ally.face(ally.next_at)


def _find_way(ally: Monster, party: Creature) -> None:
    size = ally.species.size
    blocks = fitting_blocks(ally.ground, size)
    walk = blocks.path(square_at(*ally.at, size), blocks_over(party.square, size).__contains__)
    points = [ally.at, *(centre(block, size) for block in walk or ())]
    ally.way = smoothed_path(ally.ground, points, ally.radius)[1:]
