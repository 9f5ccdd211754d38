"""The log under the map. What lies ahead of the present is dimmed."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter

from delvewright.sim import clock
from delvewright.sim.history.timeline import Timeline
from delvewright.sim.state.creature import State
from delvewright.sim.state.events import Event, EventKind
from delvewright.ui.map.tokens import colour_of
from delvewright.ui.theme import colours
from delvewright.ui.theme.colours import text_style
from delvewright.ui.widgets.captions import plain
from delvewright.ui.widgets.rows import Piece, Rows

_BLOWS = {EventKind.HIT, EventKind.EVADE, EventKind.POISON, EventKind.DEATH}
KINDS = {
    "everything": set(EventKind),
    "blows": _BLOWS,
    "decisions": {EventKind.STATE},
    "deaths": {EventKind.DEATH},
    "the party's doings": set(EventKind) - _BLOWS - {EventKind.STATE},
}


@dataclass(frozen=True)
class Filter:
    kind: str = "everything"
    creature: str | None = None

    def passes(self, event: Event) -> bool:
        is_said_twice = event.kind is EventKind.STATE and event.details["state"] is State.DEAD
        concerns = self.creature is None or self.creature in (event.actor, event.target)
        return event.kind in KINDS[self.kind] and concerns and not is_said_twice


class Log(Rows[Event]):
    def __init__(self, timeline: Timeline) -> None:
        super().__init__(self._draw_event, "", "log")
        self.filter = Filter()
        self._timeline = timeline
        self._source: tuple[list[Event], Filter] | None = None
        self._lines: list[Event] = []
        self._read = self._past = 0

    def catch_up(self, timeline: Timeline) -> None:
        """Keeps the present in view whenever that moves."""
        self._timeline, events = timeline, timeline.log
        anew = not self._source or self._source[0] is not events or self._source[1] != self.filter
        if anew:
            self._source, self._lines, self._read, self.cursor = (events, self.filter), [], 0, None
            who = timeline.world.creature(self.filter.creature)
            title = f"{self.filter.kind}{f' of {who.label}' if who else ''}"
            self.border_title = plain(f"Log: {title}")
            self.empty = (
                "Nothing has happened yet." if self.filter == Filter() else f"No line yet: {title}."
            )
        fresh = list(filter(self.filter.passes, events[self._read :]))
        self._lines += fresh
        self._read = len(events)
        past = bisect_right(self._lines, timeline.world.clock, key=attrgetter("step"))
        if anew or fresh or past != self._past:
            chosen = self._lines[self.cursor] if self.cursor is not None else None
            is_there = chosen is not None and chosen.step == timeline.world.clock
            self._past = past
            self.show(self._lines, self.cursor if is_there else None)
            if not is_there:
                self._to_present()

    def on_resize(self) -> None:
        self._to_present()

    def _to_present(self) -> None:
        height = self.scrollable_content_region.height
        ahead = height // 3 if self._past < len(self._lines) else 0
        self.scroll_to(y=self._past + ahead - height, animate=False, immediate=True, force=True)

    def action_move(self, rows: int, firmly: bool = False) -> None:
        if self.cursor is None and self._lines:
            self.cursor = self._past - (rows >= 0) if self._past else -1 * (rows > 0)
        super().action_move(rows, firmly)

    def _draw_event(self, event: Event, width: int) -> Sequence[Piece]:
        world = self._timeline.world
        actor = world.creature(event.actor)
        colour = colour_of(actor) if actor else colours.PARTY
        if event.step > world.clock:
            return [
                (
                    f"{clock.stamp(event.step)} {event.text}{event.damage_told}",
                    text_style(colours.GRIT),
                )
            ]
        if event.kind is EventKind.EVADE:
            colour = colours.MUTED
        elif event.kind is EventKind.BLOCKED:
            colour = colours.DANGER
        elsewhere = f"F{event.floor} " if len(world.levels) > 1 else ""
        return (
            (f"{clock.stamp(event.step)} {elsewhere}", text_style(colours.MUTED)),
            (event.text, text_style(colour, bold=event.kind is EventKind.DEATH)),
            (event.damage_told, text_style(colours.DANGER)),
        )
