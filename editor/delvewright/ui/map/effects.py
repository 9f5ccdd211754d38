"""Animates blows, shots, cries and deaths by their age in steps. It draws from no dice."""

from collections.abc import Iterable, Sequence

from delvewright.core.space import Point
from delvewright.sim.state.creature import Creature
from delvewright.sim.state.reasons import ALERT
from delvewright.sim.state.world import Event, EventKind, World
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.tokens import Tokens, colour_of
from delvewright.ui.theme import colours

# These say for how many steps each effect lasts.
LONGEST = 75
_FLIGHT = 12
_FLASH = 14
_NUMBER = 36
_DYING = 30
_MOST_RISE = 4  # Rows.
_PARTY_CRIES: dict[str, str] = {
    EventKind.RAISE: "rise!",
    EventKind.HEAL: "healed",
    EventKind.TREASURE: "+$",
    EventKind.LOOT: "+$",
    EventKind.KEY: "+key",
}
_BURST = ((-2, -1, "╲"), (0, -1, "│"), (2, -1, "╱"), (-2, 1, "╱"), (0, 1, "│"), (2, 1, "╲"))  # noqa: RUF001


def just_hit(events: Sequence[Event], now: int) -> set[str | None]:
    hurts = (event for event in events if event.damage and 0 <= now - event.step < _FLASH)
    return {event.target or event.actor for event in hurts}


def clear_row(tokens: Iterable[tuple[int, int]], column: int, row: int, length: int) -> int:
    """Return the row to which words rise, past the tokens, two cells wide, that would hide them."""
    taken = {down for across, down in tokens if column - 2 < across < column + length}
    return next((row - rise for rise in range(_MOST_RISE) if row - rise not in taken), row)


class Effects:
    """The effects of one frame. They are drawn under the living, so that none hides a creature."""

    def __init__(self, marks: Marks, tokens: Tokens, world: World) -> None:
        self._marks = marks
        self._cell_of = tokens.cell_of
        self._world = world
        self._is_close = marks.zoom.rows > 1
        self._numbers: dict[Creature, tuple[str, str, int]] = {}  # Text, colour and age.

    def draw(self, events: Sequence[Event]) -> None:
        cries: dict[str, tuple[Creature, str]] = {}
        for event in events:
            age = self._world.clock - event.step
            actor = self._world.creature(event.actor)
            target = self._world.creature(event.target)
            if event.kind in (EventKind.HIT, EventKind.EVADE) and actor and target:
                self._draw_attack(event, age, actor, target)
            if actor is None or actor not in self._cell_of:
                continue
            if event.kind is EventKind.DEATH and age < _DYING:
                self._draw_death(actor, age)
            elif event.kind is EventKind.TRAP and age < _NUMBER:
                self._numbers[actor] = f"trap -{event.damage}", colours.DANGER, age
            elif cry := event.cause.cry if event.cause else _PARTY_CRIES.get(event.kind):
                pack = event.actor.partition(".")[0]
                if actor.alive and (cry != ALERT or pack not in cries or cries[pack][1] == ALERT):
                    cries[pack] = actor, cry
        if not self._marks.zoom.rows:
            return
        for creature, (text, colour, age) in self._numbers.items():
            column, row = self._cell_of[creature]
            rise = 2 + age * 2 // _NUMBER if self._is_close else 1
            self._marks.write((column - self._is_close, row - rise), text, colour, bold=True)
        for actor, cry in cries.values():
            column, row = self._cell_of[actor]
            column -= len(cry) // 2 - (0 if self._is_close else 1)
            row = clear_row(self._cell_of.values(), column, row - 1 - self._is_close, len(cry))
            self._marks.write((column, row), cry, colour_of(actor), colours.NIGHT, bold=True)

    def _draw_attack(self, event: Event, age: int, attacker: Creature, victim: Creature) -> None:
        if victim not in self._cell_of or attacker.level is not victim.level:
            return
        colour = colour_of(attacker)
        if event.details.get("shot") and age < _FLIGHT:
            share = (age + 1) / _FLIGHT
            head = _between(attacker.at, victim.at, share)
            self._marks.link(_between(attacker.at, victim.at, max(0, share - 0.4)), head, colour)
            self._marks.trace([head], "*", colours.PARTY)
        elif self._is_close and age < _FLASH:
            middle = _between(attacker.at, victim.at, 0.5)
            self._marks.trace([middle], "✶" if event.damage else "·", colour)
        if age < _NUMBER and event.kind is EventKind.HIT:
            self._numbers[victim] = f"-{event.damage}", colours.DANGER, age
        elif age < _NUMBER and self._is_close:
            self._numbers[victim] = "miss", colours.MUTED, age

    def _draw_death(self, creature: Creature, age: int) -> None:
        column, row = self._cell_of[creature]
        size = 2 if self._is_close and age > _DYING / 2 else 1
        if self._marks.zoom.rows:
            for across, down, sign in _BURST:
                self._marks.write((column + across * size, row + down * size), sign, colours.DANGER)
        self._marks.write((column, row), "X", colours.PARTY, colours.BLOOD, bold=True)


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share
