"""The playback buttons, the clock, and the timeline with its fights and deaths."""

from textual.app import ComposeResult
from textual.containers import Horizontal

from delvewright.sim import clock
from delvewright.sim.state.world import EventKind
from delvewright.ui.map.tokens import BODY
from delvewright.ui.theme import colours
from delvewright.ui.widgets.labels import Chip, TextLabel
from delvewright.ui.widgets.scrubber import Scrubber
from delvewright.workspace.live_dungeon import LiveDungeon

_SHORTEST_BAR = clock.steps(30)
_FIGHT = ("┿", colours.FACTIONS[1])
_DEATH = (BODY, colours.DANGER)


class Transport(Horizontal):
    def __init__(self, dungeon: LiveDungeon) -> None:
        super().__init__(classes="bar", id="transport")
        self._dungeon = dungeon
        self._play = Chip("", "play", "space", id="play")
        self._speed = Chip("", "choose_speed", "+ and - change it", id="speed")
        self._clock = TextLabel("clock")
        self._scrubber = Scrubber(self._scrub)
        self._end = TextLabel("end")

    def compose(self) -> ComposeResult:
        yield self._play
        yield Chip("Restart", "restart", "Back to the start: r", id="restart")
        yield Chip("Back", "jump(-1)", "One step back: ,", id="back").add_class("if-wide")
        yield Chip("Step", "jump(1)", "One step on: .", id="step").add_class("if-wide")
        yield Chip(
            "Next event", "next_event", "Run to the next line of the log: e", id="next-event"
        )
        yield self._speed
        yield self._clock
        yield self._scrubber
        yield self._end

    def _scrub(self, position: int) -> None:
        dungeon = self._dungeon
        dungeon.control_play(dungeon.playback.go_to, dungeon.playback.timeline.start + position)
        timeline = dungeon.playback.timeline
        is_on_mark = any(step == timeline.world.clock for step, _ in timeline.marks)
        if is_on_mark and (event := timeline.event_at(timeline.world.clock)):
            dungeon.go_to_event(event)

    def redraw(self) -> None:
        playback = self._dungeon.playback
        timeline = playback.timeline
        start = timeline.start
        now = timeline.world.clock
        length = _SHORTEST_BAR
        while length <= timeline.frontier - start:  # Doubling holds the marks still in between.
            length *= 2
        self._play.set_text("Pause" if playback.playing else "▶ Play")
        self._clock.set_text(clock.stamp(now, 2))
        self._speed.set_text("Hurrying" if playback.is_hurrying else f"Speed {playback.speed:g}x")
        self._end.set_text((clock.stamp(start + length)[:-2], colours.MUTED))
        marks = (
            (step - start, *(_DEATH if kind is EventKind.DEATH else _FIGHT))
            for step, kind in timeline.marks
        )
        self._scrubber.show(now - start, timeline.frontier - start, length, marks)
