"""Blows, shots, wakings and deaths, animated by their age in steps. No dice are drawn from."""

from collections.abc import Iterable, Sequence

from delvewright.core.space import Point
from delvewright.sim.state.creature import Creature
from delvewright.sim.state.events import Event, EventKind
from delvewright.sim.state.reasons import Cause
from delvewright.sim.state.world import World
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.tokens import Tokens, colour_of
from delvewright.ui.theme import colours

LONGEST = 75
_FLIGHT, _FLASH, _NUMBER, _DYING = 12, 14, 36, 30
_MOST_RISE = 4
_CRIES = {
    Cause.WOKEN_BY_PARTY: "wakes!",
    Cause.WOKEN_BY_BLOW: "wakes!",
    Cause.WOKEN_BY_HIT: "wakes!",
    Cause.LEASH: "gives up",
    Cause.LEASH_IN_FEUD: "gives up",
    Cause.FORGOT_PARTY: "lost it",
    Cause.SEES_PARTY: "!",
    Cause.SENSES_PARTY: "!",
    Cause.SEES_RIVAL: "feud!",
    Cause.SLEEPS_AGAIN: "sleeps",
}
_DEEDS = {
    EventKind.RAISE: "rise!",
    EventKind.HEAL: "healed",
    EventKind.TREASURE: "+$",
    EventKind.LOOT: "+$",
    EventKind.KEY: "+key",
}
_BURST = ((-2, -1, "╲"), (0, -1, "│"), (2, -1, "╱"), (-2, 1, "╱"), (0, 1, "│"), (2, 1, "╲"))  # noqa: RUF001


def just_hit(events: Sequence[Event], now: int) -> set[str | None]:
    hurts = (each for each in events if each.damage and 0 <= now - each.step < _FLASH)
    return {each.target or each.actor for each in hurts}


def clear_of(
    tokens: Iterable[tuple[int, int]], start: tuple[int, int], length: int
) -> tuple[int, int]:
    """Words rise past the creatures, two cells wide, that would hide a part of them."""
    column, row = start
    taken = {down for across, down in tokens if column - 2 < across < column + length}
    return column, next((row - rise for rise in range(_MOST_RISE) if row - rise not in taken), row)


class Effects:
    """Drawn under the living, so that none hides a creature."""

    def __init__(self, marks: Marks, tokens: Tokens, world: World) -> None:
        self._marks, self._cell_of, self._world = marks, tokens.cell_of, world
        self._is_close = marks.zoom.rows > 1
        self._numbers: dict[Creature, tuple[str, str, int]] = {}
        """The latest for each, with its colour and its age."""

    def draw(self, events: Sequence[Event]) -> None:
        cries: dict[str, tuple[Creature, str]] = {}
        for event in events:
            age, actor = self._world.clock - event.step, self._world.creature(event.actor)
            target = self._world.creature(event.target)
            if event.kind in (EventKind.HIT, EventKind.EVADE) and actor and target:
                self._attack(event, age, actor, target)
            if actor is None or actor not in self._cell_of:
                continue
            if event.kind is EventKind.DEATH and age < _DYING:
                self._death(actor, age)
            elif event.kind is EventKind.TRAP and age < _NUMBER:
                self._numbers[actor] = f"trap -{event.damage}", colours.DANGER, age
            elif cry := _CRIES.get(event.cause or Cause.AT_POST) or _DEEDS.get(event.kind):
                pack = event.actor.partition(".")[0]
                if actor.alive and (cry != "!" or cries.get(pack, (actor, "!"))[1] == "!"):
                    cries[pack] = actor, cry
        for creature, (text, colour, age) in self._numbers.items() if self._marks.zoom.rows else ():
            column, row = self._cell_of[creature]
            rise = 2 + age * 2 // _NUMBER if self._is_close else 1
            self._marks.write((column - self._is_close, row - rise), text, colour, bold=True)
        for actor, cry in cries.values() if self._marks.zoom.rows else ():
            column, row = self._cell_of[actor]
            above = column - len(cry) // 2 + (not self._is_close), row - 1 - self._is_close
            place = clear_of(self._cell_of.values(), above, len(cry))
            self._marks.write(place, cry, colour_of(actor), colours.NIGHT, bold=True)

    def _attack(self, event: Event, age: int, attacker: Creature, victim: Creature) -> None:
        if victim not in self._cell_of or attacker.level is not victim.level:
            return
        colour = colour_of(attacker)
        if event.details.get("shot") and age < _FLIGHT:
            share = (age + 1) / _FLIGHT
            tail, head = (_between(attacker.at, victim.at, max(0, share - lag)) for lag in (0.4, 0))
            self._marks.link(tail, head, colour)
            self._marks.trace([head], "*", colours.PARTY)
        elif self._is_close and age < _FLASH:
            self._marks.trace(
                [_between(attacker.at, victim.at, 0.5)], "✶" if event.damage else "·", colour
            )
        if age < _NUMBER and event.kind is EventKind.HIT:
            self._numbers[victim] = f"-{event.damage}", colours.DANGER, age
        elif age < _NUMBER and self._is_close:
            self._numbers[victim] = "miss", colours.MUTED, age

    def _death(self, creature: Creature, age: int) -> None:
        column, row = self._cell_of[creature]
        reach = 1 + (self._is_close and age > _DYING / 2)
        for across, down, sign in _BURST if self._marks.zoom.rows else ():
            self._marks.write((column + across * reach, row + down * reach), sign, colours.DANGER)
        self._marks.write((column, row), "X", colours.PARTY, colours.BLOOD, bold=True)


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
