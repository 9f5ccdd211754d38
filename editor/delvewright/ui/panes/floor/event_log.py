"""Shows the log of events under the map. What lies ahead of the present is dimmed."""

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
from delvewright.ui.theme.colours import MUTED_TEXT, text_style
from delvewright.ui.widgets.labels import to_content
from delvewright.ui.widgets.virtual_list import TextRun, VirtualList

_BLOWS = {EventKind.HIT, EventKind.EVADE, EventKind.POISON, EventKind.DEATH}
KINDS = {
    "everything": set(EventKind),
    "blows": _BLOWS,
    "decisions": {EventKind.STATE},
    "deaths": {EventKind.DEATH},
    "the party's doings": set(EventKind) - _BLOWS - {EventKind.STATE},
}


@dataclass(frozen=True)
class LogFilter:
    kind: str = "everything"
    creature: str | None = None

    def passes(self, event: Event) -> bool:
        # A death also changes the creature's state, and needs only one line.
        is_repeat = event.kind is EventKind.STATE and event.details["state"] is State.DEAD
        concerns = self.creature is None or self.creature in (event.actor, event.target)
        return event.kind in KINDS[self.kind] and concerns and not is_repeat


class EventLog(VirtualList[Event]):
    def __init__(self, timeline: Timeline) -> None:
        super().__init__(self._draw_event, "", "log")
        self.filter = LogFilter()
        self._timeline = timeline
        self._events: list[Event] | None = None
        self._applied_filter = self.filter
        self._lines: list[Event] = []
        self._events_read = 0
        self._past_lines = 0

    def update_from(self, timeline: Timeline) -> None:
        """Add the timeline's new events, and keep the present in view whenever it moves."""
        self._timeline = timeline
        is_stale = timeline.log is not self._events or self.filter != self._applied_filter
        if is_stale:
            self._restart()
        new_lines = list(filter(self.filter.passes, timeline.log[self._events_read :]))
        self._lines += new_lines
        self._events_read = len(timeline.log)
        past_lines = bisect_right(self._lines, timeline.world.clock, key=attrgetter("step"))
        if is_stale or new_lines or past_lines != self._past_lines:
            self._past_lines = past_lines
            if self.cursor is not None and self._lines[self.cursor].step == timeline.world.clock:
                self.show(self._lines, self.cursor)
            else:
                self.show(self._lines)
                self._scroll_to_present()

    def _restart(self) -> None:
        self._events = self._timeline.log
        self._applied_filter = self.filter
        self._lines = []
        self._events_read = 0
        self.cursor = None
        creature = self._timeline.world.creature(self.filter.creature)
        title = f"{self.filter.kind} of {creature.label}" if creature else self.filter.kind
        self.border_title = to_content(f"Log: {title}")
        is_filtered = self.filter != LogFilter()
        self.empty = f"No line yet: {title}." if is_filtered else "Nothing has happened yet."

    def on_resize(self) -> None:
        self._scroll_to_present()

    def _scroll_to_present(self) -> None:
        height = self.scrollable_content_region.height
        ahead = height // 3 if self._past_lines < len(self._lines) else 0
        top = self._past_lines + ahead - height
        self.scroll_to(y=top, animate=False, immediate=True, force=True)

    def action_move(self, rows: int, confirmed: bool = False) -> None:
        if self.cursor is None and self._past_lines:  # Start from the present.
            self.cursor = self._past_lines - 1 if rows >= 0 else self._past_lines
        super().action_move(rows, confirmed)

    def _draw_event(self, event: Event, width: int) -> Sequence[TextRun]:
        world = self._timeline.world
        stamp = clock.stamp(event.step)
        if event.step > world.clock:
            return [(f"{stamp} {event.text}{event.damage_suffix}", text_style(colours.GRIT))]
        actor = world.creature(event.actor)
        colour = colour_of(actor) if actor else colours.PARTY
        if event.kind is EventKind.EVADE:
            colour = colours.MUTED
        elif event.kind is EventKind.BLOCKED:
            colour = colours.DANGER
        floor = f"F{event.floor} " if len(world.levels) > 1 else ""
        return (
            (f"{stamp} {floor}", MUTED_TEXT),
            (event.text, text_style(colour, bold=event.kind is EventKind.DEATH)),
            (event.damage_suffix, text_style(colours.DANGER)),
        )
