"""What a monster is waiting for, and why it does not do what it might: worked out when asked."""

from collections.abc import Iterator

from delvewright.core.space import SQUARE_METRES
from delvewright.sim.ai.chase import notice_of
from delvewright.sim.clock import seconds, steps
from delvewright.sim.combat import attack_range, can_attack
from delvewright.sim.roles.guard import Guard
from delvewright.sim.roles.lair import Lair
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.sim.state.reasons import Cause, Why
from delvewright.sim.state.world import World


def timers(world: World, creature: Creature) -> Iterator[Why]:
    def until(cause: Cause, step: int) -> Why:
        return Why(cause, (seconds(max(0, step - world.clock)),))

    if creature.target and creature.ready_step > world.clock:
        yield until(Cause.NEXT_ATTACK, creature.ready_step)
    if poison := creature.poison:
        yield until(Cause.POISON_ENDS, poison.ends) if poison.ends else Why(Cause.POISON_LASTS)
    if not isinstance(creature, Monster):
        return
    for pursuit in (creature.grudge, creature.feud, creature.hunt):
        if pursuit and not pursuit.in_sight:
            yield until(Cause.FORGETS_IN, pursuit.seen_step + steps(world.constants.forgetAfter))
    if creature.transit:
        yield until(Cause.ARRIVES_IN, creature.transit.arrives)
    if timer := creature.role.timer(world):
        yield until(*timer)


def why_not(world: World, monster: Monster) -> list[Why]:
    """The nearest thing to happening comes first."""
    if not monster.alive or monster.transit:
        return []
    found = [*_about_target(world, monster), *_about_role(world, monster)]
    if not monster.is_ally and not monster.grudge:
        found += (*_about_rival(world, monster), *_about_party(world, monster))
    return [why for _, why in sorted(found, key=lambda doubt: doubt[0])]


Doubt = tuple[float, Why]


def _about_target(world: World, monster: Monster) -> Iterator[Doubt]:
    target = monster.target
    if (
        target
        and target.alive
        and target.level is monster.level
        and not can_attack(world, monster, target)
    ):
        distance = monster.distance_to(target)
        if distance <= attack_range(world, monster, target) or not monster.has_line_to(target):
            yield 0, Why(Cause.NO_LINE_TO_STRIKE, (target.label,))
        elif monster.species.range:
            yield 0, Why(Cause.OUT_OF_RANGE, (target.label, distance, monster.species.range))
        else:
            yield (
                0,
                Why(Cause.OUT_OF_REACH, (target.label, distance - monster.radius - target.radius)),
            )


def _about_role(world: World, monster: Monster) -> Iterator[Doubt]:
    role, constants = monster.role, world.constants
    fighters = [each for each in monster.level.active if each.target and each is not monster]
    nearest = min(fighters, key=monster.distance_to, default=None)
    distance = monster.distance_to(nearest) if nearest else 0
    if isinstance(role, Guard) and monster.target:
        out = role.distance_out
        held = monster.state is State.HUNTING or constants.leashInFeud
        if held and not monster.grudge:
            yield 1, Why(Cause.WITHIN_LEASH, (out,))
        elif monster.feud and out > constants.guardLeash:
            yield 1, Why(Cause.FEUD_OUTRANKS_LEASH, (out,))
    elif isinstance(role, Guard) and nearest and monster.state is State.IDLE:
        if distance > constants.noiseRange:
            yield distance, Why(Cause.NOISE_TOO_FAR, (nearest.label, distance))
    elif isinstance(role, Lair) and nearest and monster.state is State.ASLEEP:
        cause = Cause.FIGHT_TOO_FAR if distance > constants.lairWakeRange else Cause.NO_BLOW_YET
        yield distance, Why(cause, (nearest.label, distance))


def _about_rival(world: World, monster: Monster) -> Iterator[Doubt]:
    others = [each for each in monster.level.living if each.faction not in (None, monster.faction)]
    if monster.feud or not others:
        return
    sight = world.constants.feudSight
    near = (each for each in others if monster.distance_to(each) <= sight)
    rival = min(
        [each for each in near if monster.has_line_to(each)] or others, key=monster.distance_to
    )
    facts = rival.label, (distance := monster.distance_to(rival))
    if monster.faction is None:
        cause = Cause.NO_FACTION
    elif frozenset((monster.faction, rival.faction)) in world.dungeon.sheet.friends:
        cause = Cause.FRIENDS
    elif distance > sight:
        cause = Cause.RIVAL_TOO_FAR
    elif not monster.has_line_to(rival):
        cause = Cause.RIVAL_HIDDEN
    elif monster.state is State.ASLEEP:
        cause = Cause.SLEEPS_THROUGH
    else:
        cause = Cause.NEXT_SCAN if monster.role.heeds_rivals else Cause.HOMEWARD
    yield distance, Why(cause, facts)


def _about_party(world: World, monster: Monster) -> Iterator[Doubt]:
    party = world.party
    if party is None or not party.alive or monster.state is State.HUNTING:
        return
    if party.level is not monster.level:
        yield 1e9, Why(Cause.PARTY_ELSEWHERE, (party.level.floor.number,))
        return
    distance, notice = monster.distance_to(party), notice_of(world, monster)
    facts: tuple[float | str, ...] = (party.label, distance, notice)
    if monster.state is State.ASLEEP:
        cause = Cause.PARTY_OUTSIDE
    elif monster.hunt and monster.feud:
        cause = Cause.FOE_NEARER
    elif distance > notice and monster.is_simple:
        cause, facts = Cause.PARTY_BEYOND_SIMPLE, (distance / SQUARE_METRES,)
    elif distance > notice:
        cause = Cause.PARTY_TOO_FAR
    elif not monster.is_simple and not monster.has_line_to(party):
        cause = Cause.PARTY_HIDDEN
    elif monster.feud:
        cause = Cause.BUSY_FEUDING
    elif not monster.role.heeds_party:
        cause = Cause.HOMEWARD
    else:
        return
    yield distance, Why(cause, facts)
