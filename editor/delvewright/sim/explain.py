"""Works out, when asked, what a creature is waiting for and why a monster does not act."""

import math
from collections.abc import Iterator

from delvewright.core.space import SQUARE_METRES
from delvewright.sim.ai.obstacles import obstacle_before
from delvewright.sim.ai.senses import notice_range
from delvewright.sim.clock import seconds, steps
from delvewright.sim.combat import attack_range, can_attack
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.sim.state.reasons import HOMEWARD, Cause, Fact, Why
from delvewright.sim.state.world import World

NEXT_ATTACK = Cause("attacks again in {0:.1f} s ({attackEvery})")
POISON_ENDS = Cause("poisoned for {0:.1f} s more ({poisonSeconds}, {poisonEvery})")
POISON_LASTS = Cause("poisoned until it heals ({poisonEvery})")
FORGETS_IN = Cause("gives up in {0:.1f} s ({forgetAfter})")
ARRIVES_IN = Cause("reaches the other floor in {0:.1f} s")

OUT_OF_REACH = Cause("the gap to {0} is {1:.1f} m, beyond {reach}")
OUT_OF_RANGE = Cause("{0} is {1:.1f} m away, beyond its {2} m")
NO_LINE_TO_STRIKE = Cause("something solid keeps it from attacking {0}")
IN_THE_WAY = Cause("it cannot get at {0}: {1} is in its way")
ROOTED = Cause("it cannot get at {0}, with its {1}")
MATE_TOO_FAR = Cause("its pack mate {0} fights {1:.1f} m away, beyond {packAlertRange}")
NO_FACTION = Cause("{0} is {1:.1f} m away, but with no faction it feuds with nobody")
FRIENDS = Cause("{0} is {1:.1f} m away, but the sheet makes their factions friends")
RIVAL_TOO_FAR = Cause("{0} is {1:.1f} m away, beyond {feudSight}")
RIVAL_HIDDEN = Cause("{0} is {1:.1f} m away, within {feudSight}, but behind something solid")
SLEEPS_THROUGH = Cause("{0} is in plain sight at {1:.1f} m, but asleep it notices nothing")
NEXT_SCAN = Cause("{0} is in sight at {1:.1f} m, but it looks only each {feudScanSteps}")
PARTY_ELSEWHERE = Cause("the party is on floor {0}")
PARTY_TOO_FAR = Cause("{0} is {1:.1f} m away, beyond its {2} m")
PARTY_BEYOND_SIMPLE = Cause("the party is {0:.1f} squares away, beyond {simpleChaseRange}")
PARTY_HIDDEN = Cause("{0} is {1:.1f} m away, within its notice, but behind something solid")
BUSY_FEUDING = Cause("{0} is in sight at {1:.1f} m, but in a feud only a hit begins a hunt")
FOE_NEARER = Cause("it hunts {0} too, but at {1:.1f} m that is farther than its foe")


def timers(world: World, creature: Creature) -> Iterator[Why]:
    def until(cause: Cause, step: int) -> Why:
        return Why(cause, (seconds(max(0, step - world.clock)),))

    if creature.target and creature.ready_step > world.clock:
        yield until(NEXT_ATTACK, creature.ready_step)
    if poison := creature.poison:
        yield until(POISON_ENDS, poison.ends) if poison.ends else Why(POISON_LASTS)
    if not isinstance(creature, Monster):
        return
    for pursuit in (creature.grudge, creature.feud, creature.hunt):
        if pursuit and not pursuit.in_sight:
            yield until(FORGETS_IN, pursuit.seen_step + steps(creature.level.constants.forgetAfter))
    if creature.transit:
        yield until(ARRIVES_IN, creature.transit.arrives)
    if timer := creature.role.timer(world):
        yield until(*timer)


def why_not(world: World, monster: Monster) -> list[Why]:
    """Return why a monster does not do what it might. What is nearest to happening comes first."""
    if not monster.alive or monster.transit:
        return []
    found = [*_about_target(world, monster), *monster.role.why_not(world)]
    if not monster.is_ally and not monster.grudge:
        found += (*_about_rival(world, monster), *_about_party(world, monster))
        found += _about_mates(monster)
    return [why for _, why in sorted(found, key=lambda pair: pair[0])]


def _about_target(world: World, monster: Monster) -> Iterator[tuple[float, Why]]:
    target = monster.target
    if not target or not target.alive or target.level is not monster.level:
        return
    if can_attack(monster, target):
        return
    distance = monster.distance_to(target)
    if monster.stride and (obstacle := obstacle_before(monster, target.at)):
        yield 0, Why(IN_THE_WAY, (target.label, obstacle))
    elif not monster.stride and distance > attack_range(monster, target):
        yield 0, Why(ROOTED, (target.label, monster.stat("pace")))
    elif distance <= attack_range(monster, target) or not monster.has_line_to(target):
        yield 0, Why(NO_LINE_TO_STRIKE, (target.label,))
    elif monster.species.range:
        yield 0, Why(OUT_OF_RANGE, (target.label, distance, monster.stat("range")))
    else:
        yield 0, Why(OUT_OF_REACH, (target.label, distance - monster.radius - target.radius))


def _about_mates(monster: Monster) -> Iterator[tuple[float, Why]]:
    if monster.hunt or monster.feud or monster.state is State.ASLEEP:
        return
    pack = next((members for members in monster.level.packs if monster in members), ())
    fighters = (mate for mate in pack if mate.target and mate.level is monster.level)
    if mate := min(fighters, key=monster.distance_to, default=None):
        distance = monster.distance_to(mate)
        if distance > monster.level.constants.packAlertRange:
            yield distance, Why(MATE_TOO_FAR, (mate.label, distance))


def _about_rival(world: World, monster: Monster) -> Iterator[tuple[float, Why]]:
    others = [one for one in monster.level.living if one.faction not in (None, monster.faction)]
    if monster.feud or not others:
        return
    sight = monster.level.constants.feudSight
    near = (other for other in others if monster.distance_to(other) <= sight)
    rival = min(list(filter(monster.has_line_to, near)) or others, key=monster.distance_to)
    distance = monster.distance_to(rival)
    if monster.faction is None:
        cause = NO_FACTION
    elif frozenset((monster.faction, rival.faction)) in world.dungeon.sheet.friends:
        cause = FRIENDS
    elif distance > sight:
        cause = RIVAL_TOO_FAR
    elif not monster.has_line_to(rival):
        cause = RIVAL_HIDDEN
    elif monster.state is State.ASLEEP:
        cause = SLEEPS_THROUGH
    else:
        cause = NEXT_SCAN if monster.role.notices_rivals else HOMEWARD
    yield distance, Why(cause, (rival.label, distance))


def _about_party(world: World, monster: Monster) -> Iterator[tuple[float, Why]]:
    party = world.party
    if party is None or not party.alive or monster.state is State.HUNTING:
        return
    if party.level is not monster.level:
        yield math.inf, Why(PARTY_ELSEWHERE, (party.level.floor.number,))
        return
    distance = monster.distance_to(party)
    notice = notice_range(monster)
    facts: tuple[Fact, ...] = (party.label, distance, notice)
    if monster.state is State.ASLEEP:
        cause = monster.role.ignoring_party
    elif monster.hunt and monster.feud:
        cause = FOE_NEARER
    elif distance > notice and monster.is_simple:
        cause = PARTY_BEYOND_SIMPLE
        facts = (distance / SQUARE_METRES,)
    elif distance > notice:
        cause = PARTY_TOO_FAR
        facts = (party.label, distance, monster.stat("notice"))
    elif not monster.is_simple and not monster.has_line_to(party):
        cause = PARTY_HIDDEN
    elif monster.feud:
        cause = BUSY_FEUDING
    elif not monster.role.notices_party:
        cause = monster.role.ignoring_party
    else:
        return
    yield distance, Why(cause, facts)
