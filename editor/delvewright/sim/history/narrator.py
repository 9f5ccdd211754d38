"""Picks out the events that tell the story, and adds how each feud ends.

It only watches, so a history is the same with it or without.
"""

from collections import Counter

from delvewright.core.text import capitalised
from delvewright.sim.clock import steps
from delvewright.sim.state.creature import Monster, State, pack_of
from delvewright.sim.state.world import Event, EventKind, Level, World

OUTCOME = "outcome"
"""The kind of event that tells how a feud has ended."""

_SAID_AGAIN_AFTER = steps(8)
_QUIET = steps(1.5)
_LOOK_EVERY = 15  # Steps.
_BLOWS = (EventKind.HIT, EventKind.EVADE)
_NEVER_NEWS = {*_BLOWS, EventKind.POISON, EventKind.HESITATE, EventKind.NEXT_FOE}
_NEVER_NEWS |= {EventKind.DOOR, EventKind.LOOT, EventKind.TREASURE, EventKind.LEARN}
_NEWS_STATES = (State.HUNTING, State.FEUDING, State.FLEEING)


class _Feud:
    """Holds the packs that have traded blows with each other, as they were when they joined."""

    def __init__(self, level: Level, step: int) -> None:
        self.level = level
        self.members: dict[Monster, None] = {}
        self.last_busy = step


class Narrator:
    def __init__(self) -> None:
        self._told: dict[tuple[str, str], int] = {}
        """When each pack was last news for each topic."""
        self._feuds: list[_Feud] = []

    def narrate(self, world: World) -> None:
        """Mark the news among the events of the step just played, and add any outcome."""
        has_death = False
        for index, event in enumerate(world.events):
            if event.kind in _BLOWS:
                self._note_blow(world, event)
            elif self._is_news(event):
                world.events[index] = event._replace(is_news=True)
                has_death |= event.kind is EventKind.DEATH
        if self._feuds and (has_death or world.clock % _LOOK_EVERY == 0):
            self._feuds = [feud for feud in self._feuds if not self._has_ended(world, feud)]

    def _is_news(self, event: Event) -> bool:
        """Return whether an event matters. What a whole pack does is told once."""
        if event.kind in _NEVER_NEWS:
            return False
        if event.actor == "party" or event.kind is EventKind.DEATH:
            return True
        state = event.details.get("state")
        if state and state not in _NEWS_STATES and not (event.cause and event.cause.highlight):
            return False
        teller = event.actor if state is State.FLEEING else pack_of(event.actor)
        topic = teller, str(state or event.kind)
        is_new = event.step >= self._told.get(topic, -_SAID_AGAIN_AFTER) + _SAID_AGAIN_AFTER
        self._told[topic] = event.step
        return is_new

    def _note_blow(self, world: World, event: Event) -> None:
        one, other = (world.by_id.get(id_ or "") for id_ in (event.actor, event.target))
        if not (one and other and one.faction and other.faction):
            return
        joined = [feud for feud in self._feuds if one in feud.members or other in feud.members]
        if len(joined) == 1 and one in joined[0].members and other in joined[0].members:
            return
        merged = _Feud(one.level, world.clock)
        for feud in joined:
            merged.members |= feud.members
            self._feuds.remove(feud)
        for fighter in (one, other):
            pack = next((pack for pack in fighter.level.packs if fighter in pack), [])
            merged.members |= dict.fromkeys([fighter, *(mate for mate in pack if mate.alive)])
        self._feuds.append(merged)

    def _has_ended(self, world: World, feud: _Feud) -> bool:
        """Return whether a feud is over, and if so announce how."""
        standing = [member for member in feud.members if member.alive and member.faction]
        is_decided = len({member.faction for member in standing}) < 2
        if any(member.feud and member.feud.quarry.alive for member in standing):
            feud.last_busy = world.clock
        if not is_decided and world.clock < feud.last_busy + _QUIET:
            return False
        winners = {member.faction for member in standing if member.health >= member.flee_health}
        if is_decided:
            winners = {member.faction for member in standing}
        winner = winners.pop() if len(winners) == 1 else None
        teller = next(
            (each for each in standing if each.faction == winner), next(iter(feud.members))
        )
        text = _outcome_text(feud, winner)
        floor = feud.level.floor.number
        details = {"winner": winner}
        world.events.append(
            Event(world.clock, OUTCOME, floor, teller.id, None, text, details, is_news=True)
        )
        return True


def _outcome_text(feud: _Feud, winner: str | None) -> str:
    began = Counter(member.faction for member in feud.members if member.faction)
    left = Counter(member.faction for member in feud.members if member.alive)
    factions = sorted(began, key=lambda faction: faction != winner)
    counts = ", ".join(f"{faction} {left[faction]} of {began[faction]}" for faction in factions)
    verdict = f"Victory for {winner}" if winner else "The feud ends undecided"
    return f"{verdict}. Left from this fight: {counts}."


def as_told(world: World, event: Event) -> str:
    """Return an event's text, with the ids that tell two monsters of one kind apart."""
    actor = world.creature(event.actor)
    target = world.creature(event.target)
    text = event.text
    if actor and event.kind is EventKind.DEATH:
        killer = world.creature(str(event.details["by"]))
        text = f"{killer.label} kills {actor.label}." if killer else f"{actor.label} dies."
    elif actor and target and event.kind is EventKind.HIT:
        verb = text.removeprefix(actor.name).removesuffix(f"{target.name}!")
        text = f"{actor.label}{verb}{target.label}!"
    elif actor and target and event.kind is EventKind.EVADE:
        text = f"{target.label} evades {actor.label}."
    elif target and event.kind is EventKind.POISON:
        text = f"Poison hurts {target.label}." if event.damage else f"{target.label} is poisoned."
    return capitalised(text) + event.damage_suffix
