"""Chooses whom the camera follows, while the user has chosen nobody.

It stays with a fight until that is over, and a little longer. With no fight it goes to the
latest news, then to the party on its way, and then to a patrol.
"""

from collections.abc import Iterator

from delvewright.core.geometry import Square
from delvewright.sim.clock import steps
from delvewright.sim.history.timeline import Timeline
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.sim.state.world import Event, EventKind, Level, World

_LINGER = steps(3)
_NEAR = 24.0  # Metres within which others are part of the same scene.
_MOST_KEPT_IN_VIEW = 12
_BLOWS = (EventKind.HIT, EventKind.EVADE, EventKind.DEATH)


def _is_busy(creature: Creature) -> bool:
    return bool(creature.target) or (
        isinstance(creature, Monster) and creature.state is State.FLEEING
    )


def squares_round(subject: Creature) -> list[Square]:
    """Return the squares to keep in view: the subject's, its foe's, and the nearest fighters'."""
    fighters = (each for each in subject.level.active if _is_busy(each))
    near = sorted(
        (each for each in fighters if subject.distance_to(each) < _NEAR), key=subject.distance_to
    )
    foe = subject.target
    cast = [subject, *([foe] if foe and foe.level is subject.level else []), *near]
    return [each.square for each in cast[:_MOST_KEPT_IN_VIEW]]


class Director:
    def __init__(self) -> None:
        self.headline: Event | None = None
        """What the subject did to get the camera, if that is over too soon to read."""
        self._subject = ""
        self._holds_until = 0
        self._seen_to = 0

    def cut_to(self, event: Event) -> None:
        self._subject = event.actor
        self.headline = event if event.reason else None
        self._holds_until = event.step + _LINGER
        self._seen_to = event.step

    def subject(self, timeline: Timeline, level: Level) -> Creature | None:
        """Return whom to watch on a level."""
        world = timeline.world
        current = world.creature(self._subject)
        has_jumped = not 0 <= world.clock - self._seen_to <= _LINGER
        if has_jumped or (current and current.level is not level):
            current = None
        is_same_moment = world.clock == self._seen_to
        self._seen_to = world.clock
        if current and is_same_moment:
            return current
        recent = [event for event in timeline.recent(_LINGER) if event.floor == level.floor.number]
        chosen = self._of_fight(world, recent, current)
        if chosen:
            self.headline = None
            self._holds_until = world.clock
        elif current and world.clock < self._holds_until:
            chosen = current
        elif news := next((event for event in reversed(recent) if event.is_news), None):
            self.cut_to(news)
            self._seen_to = world.clock
            chosen = world.creature(news.actor)
        else:
            self.headline = None
            chosen = next(self._of_quiet(world, level, current), None)
        self._subject = chosen.id if chosen else ""
        return chosen

    def _of_fight(
        self, world: World, recent: list[Event], current: Creature | None
    ) -> Creature | None:
        """Return someone in a fight where blows fall: the one in view, if they fall there."""
        blows = [event for event in reversed(recent) if event.kind in _BLOWS]
        # A party that only runs is no match for a feud.
        if not any(event.actor == "party" for event in blows):
            blows = [event for event in blows if event.target != "party"] or blows
        fighters = list(filter(None, (world.creature(event.actor) for event in blows)))
        near = [each for each in fighters if current and current.distance_to(each) < _NEAR]
        if current and current in near and _is_busy(current):
            return current
        return next(filter(_is_busy, near or fighters), None) or next(iter(near or fighters), None)

    def _of_quiet(self, world: World, level: Level, current: Creature | None) -> Iterator[Creature]:
        """Yield whom to watch while no blow falls, the best first."""
        if current and _is_busy(current):
            yield current
        yield from filter(_is_busy, level.active)
        walkers = [each for each in level.living if each.state is State.PATROLLING]
        walkers.sort(key=lambda each: each is not current)
        party = world.party if world.party and world.party.level is level else None
        if party and party.way:
            yield party
        if world.clock:
            yield from filter(level.is_raiding, walkers)
        if party and party.alive:
            yield party
        if world.clock:
            yield from walkers
        yield from filter(None, (current, party))
