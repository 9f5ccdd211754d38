"""The log of events under the map. What lies ahead of the present is dimmed."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from textwrap import wrap
from typing import NamedTuple

from textual import on
from textual.events import Resize

from delvewright.sim import clock
from delvewright.sim.history.narrator import OUTCOME, as_told
from delvewright.sim.state.creature import State
from delvewright.sim.state.world import Event, EventKind, World
from delvewright.ui.map.tokens import colour_of
from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import to_content
from delvewright.ui.widgets.virtual_list import TextRun, VirtualList
from delvewright.workspace.live_dungeon import LiveDungeon

STORY = "the story"
_AHEAD = colours.text_style(colours.GRIT)
_NARROWEST = 20
_BLOWS = {EventKind.HIT, EventKind.EVADE, EventKind.POISON, EventKind.DEATH}
KINDS: dict[str, Callable[[Event], bool]] = {
    STORY: lambda event: event.is_news,
    "everything": lambda event: True,
    "blows": lambda event: event.kind in _BLOWS,
    "decisions": lambda event: event.reason is not None,
    "deaths": lambda event: event.kind is EventKind.DEATH,
    "the party's doings": lambda event: event.kind not in _BLOWS and _is_of_party(event),
}


def _is_of_party(event: Event) -> bool:
    return event.actor == "party" or event.kind is EventKind.STAIRS


class LogFilter(NamedTuple):
    kind: str = STORY
    creature: str | None = None
    has_all_floors: bool = False

    def passes(self, event: Event, floor: int) -> bool:
        """Return whether an event is listed while that floor is in view."""
        # A death also changes the creature's state, and needs only one line.
        is_repeat = event.kind is EventKind.STATE and event.details["state"] is State.DEAD
        concerns = self.creature is None or self.creature in (event.actor, event.target)
        is_here = self.has_all_floors or event.floor == floor or event.actor == "party"
        return KINDS[self.kind](event) and concerns and is_here and not is_repeat


class LogLine(NamedTuple):
    """One row of the log. An event whose text is long has several."""

    event: Event
    stamp: str
    text: str

    @property
    def step(self) -> int:
        return self.event.step


def lines_of(world: World, event: Event, width: int, floor: int) -> list[LogLine]:
    """Wrap an event's text. It names its floor if that is not the one in view."""
    stamp = f"{clock.stamp(event.step)} "
    text = as_told(world, event)
    if event.floor != floor:
        text = f"Floor {event.floor}: {text}"
    room = max(_NARROWEST, width - len(stamp))
    first, *rest = [text] if len(text) <= room else wrap(text, room)
    return [
        LogLine(event, stamp, first),
        *(LogLine(event, " " * len(stamp), more) for more in rest),
    ]


def draw_line(world: World, line: LogLine) -> Sequence[TextRun]:
    event = line.event
    if event.step > world.clock:
        return [(line.stamp + line.text, _AHEAD)]
    is_death = event.kind is EventKind.DEATH
    subject = world.creature(str(event.details["by"]) if is_death else event.actor)
    colour = colour_of(subject) if subject else colours.DANGER
    if event.kind is EventKind.EVADE:
        colour = colours.MUTED
    elif event.kind is EventKind.BLOCKED:
        colour = colours.DANGER
    style = colours.text_style(colour, bold=is_death or event.kind == OUTCOME)
    return (line.stamp, colours.MUTED_TEXT), (line.text, style)


class EventLog(VirtualList[LogLine]):
    """Lists the events that pass a filter."""

    def __init__(self, dungeon: LiveDungeon) -> None:
        super().__init__(lambda line, _: draw_line(dungeon.world, line), "", "log")
        self._dungeon = dungeon
        self._lines: list[LogLine] = []
        self._past_lines = 0
        self._listed_for: tuple[int, int] | None = None
        """The floor and the width."""
        self.use_filter(LogFilter())

    def use_filter(self, wanted: LogFilter) -> None:
        """Have the next `redraw` list the events from the start."""
        self.filter = wanted
        self._events: list[Event] | None = None

    def passes(self, event: Event) -> bool:
        return self.filter.passes(event, self._dungeon.floor_number)

    def redraw(self) -> None:
        """Add the timeline's new events, and keep the present in view whenever it moves."""
        timeline = self._dungeon.playback.timeline
        floor = self._dungeon.floor_number
        width = self.size.width - 1  # A scrollbar may come.
        is_stale = timeline.log is not self._events or (floor, width) != self._listed_for
        if is_stale:
            self._listed_for = floor, width
            self._restart()
        count = len(self._lines)
        for event in filter(self.passes, timeline.log[self._events_read :]):
            self._lines += lines_of(timeline.world, event, width, floor)
        self._events_read: int = len(timeline.log)
        past_lines = bisect_right(self._lines, timeline.world.clock, key=lambda line: line.step)
        if is_stale or len(self._lines) > count or past_lines != self._past_lines:
            self._past_lines = past_lines
            if self.cursor is not None and self._lines[self.cursor].step == timeline.world.clock:
                self.show(self._lines, self.cursor)
            else:
                self.show(self._lines)
                self._scroll_to_present()

    def _restart(self) -> None:
        self._events = self._dungeon.playback.timeline.log
        self._lines = []
        self._events_read = 0
        self.cursor = None
        creature = self._dungeon.world.creature(self.filter.creature)
        title = f"{self.filter.kind} of {creature.label}" if creature else self.filter.kind
        self.border_title = to_content(f"Log: {title}")
        is_filtered = self.filter != LogFilter()
        self.empty = f"No line yet: {title}." if is_filtered else "Nothing has happened here yet."

    @on(Resize)
    def _follow_size(self) -> None:
        self.redraw()
        self._scroll_to_present()

    def _scroll_to_present(self) -> None:
        height = self.scrollable_content_region.height
        ahead = height // 4 if self._past_lines < len(self._lines) else 0
        top = self._past_lines + ahead - height
        self.scroll_to(y=top, animate=False, immediate=True, force=True)

    def action_move(self, rows: int, confirmed: bool = False) -> None:
        """Move from event to event, over the rows that only continue one."""
        if self.cursor is None and self._past_lines:  # Start from the present.
            self.cursor = self._past_lines - 1 if rows >= 0 else self._past_lines
        if self.cursor is not None and abs(rows) == 1:
            beyond = (
                self._lines[self.cursor + 1 :] if rows > 0 else self._lines[: self.cursor][::-1]
            )
            rows *= next((n for n, line in enumerate(beyond, 1) if line.stamp.strip()), 0)
        super().action_move(rows, confirmed)
