"""Animates blows, shots, cries and deaths by their age in steps. It draws from no dice."""

from collections.abc import Collection, Sequence

from delvewright.core.geometry import line
from delvewright.sim.state.creature import Creature, pack_of
from delvewright.sim.state.reasons import ALERT
from delvewright.sim.state.world import Event, EventKind, World
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.tokens import ARROWS, Tokens, colour_of, eighth_toward
from delvewright.ui.map.zoom import Position
from delvewright.ui.theme import colours

# These say for how many steps each effect lasts.
LONGEST = 75
_FLIGHT = 14
_FLASH = 14
_STROKE = 36
_NUMBER = 36
_DYING = 30
_PARTY_CRIES: dict[str, str] = {
    EventKind.RAISE: "rise!",
    EventKind.TREASURE: "+$",
    EventKind.LOOT: "+$",
    EventKind.KEY: "+key",
    EventKind.HEAL: "healed",
}
_BURST = ((-2, -1, "╲"), (2, -1, "╱"), (-2, 1, "╱"), (2, 1, "╲"))  # noqa: RUF001
_LINES = "─╲│╱"  # noqa: RUF001


def just_hit(events: Sequence[Event], now: int) -> set[str | None]:
    hurts = (event for event in events if event.damage and 0 <= now - event.step < _FLASH)
    return {event.target or event.actor for event in hurts}


def free_cell(
    taken: Collection[Position], owner: Position, length: int, rises: Sequence[int]
) -> Position | None:
    """Return where words can begin near their owner without touching anything, if anywhere."""
    left = owner[0] - (length - 1) // 2
    for row in (owner[1] - rise for rise in rises):
        if not any((column, row) in taken for column in range(left, left + length)):
            return left, row
    return None


class Effects:
    """The effects of one frame. They keep off the creatures, and off each other's words."""

    def __init__(self, marks: Marks, tokens: Tokens, world: World) -> None:
        self._marks = marks
        self._cell_of = tokens.cell_of
        self._taken = set(tokens.taken)
        self._world = world
        self._is_close = marks.zoom.rows > 1
        self._numbers: dict[Creature, tuple[str, str]] = {}  # Text and colour.
        self.strokes: dict[Creature, str] = {}
        """For each creature that has just attacked, an arrow that points at its victim."""

    def draw(self, events: Sequence[Event]) -> None:
        cries: dict[str, tuple[Creature, str]] = {}
        for event in events:
            age = self._world.clock - event.step
            actor = self._world.creature(event.actor)
            target = self._world.creature(event.target)
            if event.kind in (EventKind.HIT, EventKind.EVADE) and actor and target:
                self._draw_attack(event, age, actor, target)
            elif event.kind is EventKind.POISON and target in self._cell_of and age < _NUMBER:
                text = f"-{event.damage}" if event.damage else "poison"
                self._numbers[target] = text, colours.POISON
            elif actor is None or actor not in self._cell_of:
                continue
            elif event.kind is EventKind.DEATH and age < _DYING:
                self._draw_death(actor, age)
            elif event.kind is EventKind.TRAP and age < _NUMBER:
                self._numbers[actor] = f"trap -{event.damage}", colours.DANGER
            elif cry := _PARTY_CRIES.get(event.kind) or (event.cause and event.cause.cry):
                pack = pack_of(event.actor)
                if actor.alive and (cry != ALERT or pack not in cries or cries[pack][1] == ALERT):
                    cries[pack] = actor, cry
        if not self._marks.zoom.rows:
            return
        for creature, (text, colour) in self._numbers.items():
            self._say(creature, text, colour, (2, -1) if self._is_close else (1, -1))
        for actor, cry in cries.values():
            self._say(actor, cry, colour_of(actor), (2, 3, -2) if self._is_close else (1, 2, -1, 3))

    def _say(self, owner: Creature, text: str, colour: str, rises: Sequence[int]) -> None:
        if cell := free_cell(self._taken, self._cell_of[owner], len(text), rises):
            self._marks.write(cell, text, colour, colours.NIGHT, bold=True)
            self._taken.update((cell[0] + across, cell[1]) for across in range(-1, len(text) + 1))

    def _draw_attack(self, event: Event, age: int, attacker: Creature, victim: Creature) -> None:
        if victim not in self._cell_of or attacker.level is not victim.level:
            return
        if age < _NUMBER and event.kind is EventKind.HIT:
            self._numbers[victim] = f"-{event.damage}", colours.DANGER
        elif age < _NUMBER and self._is_close:
            self._numbers[victim] = "miss", colours.MUTED
        if age >= _STROKE:
            return
        start = self._cell_of.get(attacker) or self._marks.zoom.cell_at(attacker.at)
        end = self._cell_of[victim]
        eighth = eighth_toward(start, end)
        self.strokes[attacker] = ARROWS[eighth]
        between = [cell for cell in line(start, end) if cell not in self._taken]
        is_shot = bool(event.details.get("shot"))
        if is_shot:  # The arrow flies, with a short tail behind it.
            head = round(len(between) * (age + 1) / _FLIGHT)
            between = between[max(0, head - 4) : head] if age < _FLIGHT else []
        colour = colour_of(attacker)
        for cell in between[:-1]:
            self._marks.write(cell, "·" if is_shot else _LINES[eighth % 4], colour)
        for cell in between[-1:]:
            self._marks.write(cell, ARROWS[eighth], colour, bold=True)

    def _draw_death(self, creature: Creature, age: int) -> None:
        column, row = self._cell_of[creature]
        size = 2 if self._is_close and age > _DYING / 2 else 1
        if self._marks.zoom.rows:
            for across, down, sign in _BURST:
                self._marks.write((column + across * size, row + down * size), sign, colours.DANGER)
