"""Chooses whom to watch while the user has chosen nobody.

A cause that is a highlight takes the camera at once. Otherwise it goes to the kind of
activity that has waited longest, so that a small screen shows a little of everything.
"""

from delvewright.sim.clock import steps
from delvewright.sim.history.timeline import Timeline
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.sim.state.world import Event, World

_HOLD = steps(3)
_RARE_HOLD = steps(2)
_RARE_AGAIN = steps(12)
_SUSPENSE = 24.0  # Metres. A sleeper this near the party is shown, so that its waking is seen.
_ACTIVITIES = (State.FEUDING, State.HUNTING, State.PATROLLING, State.RESTING)


class Director:
    def __init__(self) -> None:
        self.headline: Event | None = None
        """What the subject did to get the camera, if that is over too soon to read."""
        self._subject = ""  # A monster's id, or none for the party.
        self._since = self._seen_to = 0
        self._shown: dict[str, int] = {}

    def subject(self, timeline: Timeline) -> Creature | None:
        world = timeline.world
        held = world.clock - self._since
        if world.clock < self._seen_to:
            self._since = world.clock
            self._shown = {}
            self.headline = None
        elif not (self.headline and held < _RARE_HOLD) and not self._cut_to_rare(timeline):
            current = world.by_id.get(self._subject)
            if held >= _HOLD or (world.clock and not (current and current.alive)):
                self._cut_to_longest_unseen(world)
        self._seen_to = world.clock
        return world.by_id.get(self._subject) or world.party

    def _cut(self, world: World, topic: str, subject: str, headline: Event | None = None) -> None:
        self._subject = subject
        self.headline = headline
        self._since = self._shown[topic] = world.clock

    def _cut_to_rare(self, timeline: Timeline) -> bool:
        world = timeline.world
        for event in reversed(timeline.recent(min(_HOLD, world.clock - self._since))):
            topic = event.cause.highlight if event.cause else None
            if topic and self._is_due(world, topic):
                self._cut(world, topic, event.actor, event)
                return True
        if world.clock and (party := world.party) and party.way and self._is_due(world, "sleep"):
            for sleeper in (one for group in party.level.groups.values() for one in group.monsters):
                is_asleep_here = sleeper.state is State.ASLEEP and sleeper.level is party.level
                if is_asleep_here and sleeper.distance_to(party) < _SUSPENSE:
                    self._cut(world, "sleep", sleeper.id)
                    return True
        return False

    def _is_due(self, world: World, topic: str) -> bool:
        return world.clock - self._shown.get(topic, -_RARE_AGAIN) >= _RARE_AGAIN

    def _cut_to_longest_unseen(self, world: World) -> None:
        level = world.party.level if world.party else None
        busy: dict[State, Monster] = {}
        for monster in world.monsters:
            is_candidate = monster.state in _ACTIVITIES and level in (None, monster.level)
            if is_candidate and (monster.state not in busy or monster.id == self._subject):
                busy[monster.state] = monster
        states = [state for state in _ACTIVITIES[:-1] if state in busy] or list(busy)
        if state := min(states, key=lambda state: self._shown.get(state, -1), default=None):
            self._cut(world, state, busy[state].id)
        else:
            self.headline = None
            self._subject = "" if world.party else self._subject
