"""Chooses whom to watch while the user has chosen nobody.

Something rare, such as a lair waking, takes the camera at once. Otherwise it goes to the kind of
doing that has waited longest, so that a small screen shows a little of everything.
"""

from delvewright.sim.clock import steps
from delvewright.sim.history.timeline import Timeline
from delvewright.sim.state.creature import Creature, Monster, State
from delvewright.sim.state.reasons import Cause
from delvewright.sim.state.world import World

_HOLD = steps(3)
_RARE_HOLD = steps(2)
_RARE_AGAIN = steps(12)
_SUSPENSE = 24.0
"""Metres. With the party this near, a lair is shown asleep, so that its waking can be seen."""
_RARE = {
    Cause.LEASH: "leash",
    Cause.LEASH_IN_FEUD: "leash",
    Cause.WOKEN_BY_PARTY: "waking",
    Cause.WOKEN_BY_BLOW: "waking",
    Cause.WOKEN_BY_HIT: "waking",
}
_DOINGS = (State.FEUDING, State.HUNTING, State.PATROLLING, State.RESTING)


class Director:
    def __init__(self) -> None:
        self.headline: str | None = None
        """What the subject did to get the camera, if that is over too soon to read."""
        self._subject: str | None = None
        self._since = self._seen_to = 0
        self._shown: dict[str, int] = {}

    def subject(self, timeline: Timeline) -> Creature | None:
        world = timeline.world
        held = world.clock - self._since
        if world.clock < self._seen_to:
            self._since, self._shown, self.headline = world.clock, {}, None
        elif not (self.headline and held < _RARE_HOLD) and not self._cut_to_rare(timeline):
            current = world.by_id.get(self._subject or "")
            if held >= _HOLD or (world.clock and not (current and current.alive)):
                self._cut_to_longest_unseen(world)
        self._seen_to = world.clock
        return world.by_id.get(self._subject or "") or world.party

    def _cut(self, world: World, topic: str, subject: str, headline: str | None = None) -> None:
        self._subject, self.headline = subject, headline
        self._since = self._shown[topic] = world.clock

    def _cut_to_rare(self, timeline: Timeline) -> bool:
        world = timeline.world
        for event in reversed(timeline.recent(min(_HOLD, world.clock - self._since))):
            topic = _RARE.get(event.cause) if event.cause else None
            if topic and self._is_due(world, topic):
                self._cut(world, topic, event.actor, event.text)
                return True
        if world.clock and (party := world.party) and party.way and self._is_due(world, "sleep"):
            for sleeper in (lair.monster for lairs in party.level.lairs.values() for lair in lairs):
                if sleeper.state is State.ASLEEP and sleeper.distance_to(party) < _SUSPENSE:
                    self._cut(world, "sleep", sleeper.id)
                    return True
        return False

    def _is_due(self, world: World, topic: str) -> bool:
        return world.clock - self._shown.get(topic, -_RARE_AGAIN) >= _RARE_AGAIN

    def _cut_to_longest_unseen(self, world: World) -> None:
        level = world.party.level if world.party else None
        busy: dict[State, Monster] = {}
        for monster in world.monsters:
            on_stage = monster.state in _DOINGS and level in (None, monster.level)
            if on_stage and (monster.state not in busy or monster.id == self._subject):
                busy[monster.state] = monster
        doings = [doing for doing in _DOINGS[:-1] if doing in busy] or list(busy)
        if doing := min(doings, key=lambda each: self._shown.get(each, -1), default=None):
            self._cut(world, doing, busy[doing].id)
        else:
            self.headline = None
            self._subject = None if world.party else self._subject
