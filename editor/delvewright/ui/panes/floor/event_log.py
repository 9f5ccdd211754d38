"""The log of events under the map. What lies ahead of the present is dimmed."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

from textual import on
from textual.events import Resize

from delvewright.sim import clock
from delvewright.sim.state.creature import State
from delvewright.sim.state.world import Event, EventKind
from delvewright.ui.map.tokens import colour_of
from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import to_content
from delvewright.ui.widgets.virtual_list import TextRun, VirtualList
from delvewright.workspace.playback import Playback

_AHEAD = colours.text_style(colours.GRIT)
_BLOWS = {EventKind.HIT, EventKind.EVADE, EventKind.POISON, EventKind.DEATH}
KINDS: dict[str, Callable[[Event], bool]] = {
    "everything": lambda event: True,
    "blows": lambda event: event.kind in _BLOWS,
    "decisions": lambda event: event.reason is not None,
    "deaths": lambda event: event.kind is EventKind.DEATH,
    "the party's doings": lambda event: event.kind not in _BLOWS and _is_of_party(event),
}


def _is_of_party(event: Event) -> bool:
    return event.actor == "party" or event.kind is EventKind.STAIRS


class LogFilter(NamedTuple):
    kind: str = "everything"
    creature: str | None = None

    def passes(self, event: Event) -> bool:
        # A death also changes the creature's state, and needs only one line.
        is_repeat = event.kind is EventKind.STATE and event.details["state"] is State.DEAD
        concerns = self.creature is None or self.creature in (event.actor, event.target)
        return KINDS[self.kind](event) and concerns and not is_repeat


class EventLog(VirtualList[Event]):
    """Lists the events that pass a filter. What lies ahead of the present is dimmed."""

    def __init__(self, playback: Playback) -> None:
        super().__init__(self._draw_event, "", "log")
        self._playback = playback
        self._lines: list[Event] = []
        self._past_lines = 0
        self.use_filter(LogFilter())

    def use_filter(self, wanted: LogFilter) -> None:
        """Have the next `redraw` list the events from the start."""
        self.filter = wanted
        self._events: list[Event] | None = None

    def redraw(self) -> None:
        """Add the timeline's new events, and keep the present in view whenever it moves."""
        timeline = self._playback.timeline
        is_stale = timeline.log is not self._events
        if is_stale:
            self._restart()
        new_lines = list(filter(self.filter.passes, timeline.log[self._events_read :]))
        self._lines += new_lines
        self._events_read: int = len(timeline.log)
        past_lines = bisect_right(self._lines, timeline.world.clock, key=attrgetter("step"))
        if is_stale or new_lines or past_lines != self._past_lines:
            self._past_lines = past_lines
            if self.cursor is not None and self._lines[self.cursor].step == timeline.world.clock:
                self.show(self._lines, self.cursor)
            else:
                self.show(self._lines)
                self._scroll_to_present()

    def _restart(self) -> None:
        self._events = self._playback.timeline.log
        self._lines = []
        self._events_read = 0
        self.cursor = None
        creature = self._playback.timeline.world.creature(self.filter.creature)
        title = f"{self.filter.kind} of {creature.label}" if creature else self.filter.kind
        self.border_title = to_content(f"Log: {title}")
        is_filtered = self.filter != LogFilter()
        self.empty = f"No line yet: {title}." if is_filtered else "Nothing has happened yet."

    @on(Resize)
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
        world = self._playback.timeline.world
        stamp = clock.stamp(event.step)
        if event.step > world.clock:
            return [(f"{stamp} {event.text}{event.damage_suffix}", _AHEAD)]
        actor = world.creature(event.actor)
        colour = colour_of(actor) if actor else colours.PARTY
        if event.kind is EventKind.EVADE:
            colour = colours.MUTED
        elif event.kind is EventKind.BLOCKED:
            colour = colours.DANGER
        floor = f"F{event.floor} " if len(world.levels) > 1 else ""
        return (
            (f"{stamp} {floor}", colours.MUTED_TEXT),
            (event.text, colours.text_style(colour, bold=event.kind is EventKind.DEATH)),
            (event.damage_suffix, colours.text_style(colours.DANGER)),
        )
