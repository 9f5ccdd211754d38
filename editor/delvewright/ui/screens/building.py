"""The build view, which replays step by step how a floor was laid out."""

from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal

from delvewright.analysis.recipe import Recipe
from delvewright.core.errors import format_error
from delvewright.dungeon.colours import NO_FACTION
from delvewright.dungeon.layouts.pipeline import WallsPlan, record
from delvewright.dungeon.layouts.site import Replay
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.terrain import TerrainLayer
from delvewright.ui.map.view import MapView
from delvewright.ui.map.zoom import Zoom
from delvewright.ui.theme import colours
from delvewright.ui.widgets.dialogs import WorkingDialog
from delvewright.ui.widgets.key_bar import Footer
from delvewright.ui.widgets.labels import Chip, TextLabel
from delvewright.ui.widgets.scrubber import Scrubber

_FRAMES_PER_SECOND = 15
_USUAL_SECONDS = 30
_GROUP_COLOURS = (*colours.FACTIONS, NO_FACTION, colours.GOOD)
_FEW_STEPS = 40
"""A layout with fewer, such as the caves, is shown slowly."""


class BuildingScreen(WorkingDialog[None]):
    AUTO_FOCUS = "MapView"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "play", "Play/pause"),
        Binding("full_stop,right", "step(1)", "Step", key_display=", ."),
        Binding("comma,left", "step(-1)", show=False),
        Binding("home,r", "step(-1000000000)", show=False),
        Binding("end", "step(1000000000)", show=False),
        Binding("plus,equals_sign", "speed(2)", "Speed", key_display="+ -"),
        Binding("minus", "speed(0.5)", show=False),
        Binding("z", "zoom", "Zoom"),
        Binding("escape,q,f8", "dismiss", "Close"),
    ]

    def __init__(self, recipe: Recipe, number: int) -> None:
        super().__init__(classes="whole")
        plan = WallsPlan.of(recipe.sheet, number, recipe.constants)
        self._record = partial(record, plan, recipe.pool)
        self.building: Replay | None = None
        self._playing = True
        self._steps_per_frame = 1.0
        self._steps_owed = 0.0
        self._zoom: Zoom | None = None
        self._view = MapView()
        self._scrubber = Scrubber(self._go_to)
        self._play = Chip("", "play", id="play")
        self._count = TextLabel("step-count")
        self._description = TextLabel("step-told")

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar"):
            yield self._play
            yield Chip("Back", "step(-1)", "One step back")
            yield Chip("Step", "step(1)", "One step on")
            yield Chip("Slower", "speed(0.5)", "-")
            yield Chip("Faster", "speed(2)", "+")
            yield Chip("Zoom", "zoom")
            yield self._count
            yield Chip("Close", "dismiss")
        yield self._view
        yield self._scrubber
        yield self._description
        yield Footer()

    def on_mount(self) -> None:
        self._description.set_text("Building the floor…")
        self.worker.submit(self._record, self._start, self._show_error)
        self._frames = self.set_interval(1 / _FRAMES_PER_SECOND, self._next_frame)

    def _show_error(self, error: Exception) -> None:
        self._description.set_text((format_error(error), colours.DANGER))

    def _start(self, replay: Replay) -> None:
        self.building = replay
        self._steps_per_frame = max(1, round(replay.last / _USUAL_SECONDS / _FRAMES_PER_SECOND))
        if replay.last < _FEW_STEPS:
            self._steps_per_frame = 1 / 8
        self.show_state()

    def _next_frame(self) -> None:
        if not self._playing:
            self._frames.pause()
        elif replay := self.building:
            due, self._steps_owed = divmod(self._steps_owed + self._steps_per_frame, 1)
            replay.go_to(replay.position + int(due))
            self._playing = replay.position < replay.last
            self.show_state()

    @on(MapView.Moved)
    def show_state(self) -> None:
        if not (replay := self.building):
            return
        floor = replay.floor
        step = replay.steps[replay.position]
        view = self._view
        marks = Marks(TerrainLayer(floor), self._zoom or view.closest_whole(floor))
        if replay.position and marks.zoom.rows:
            for square, glyph in step.laid:
                marks.put(square, glyph * 2, colours.NIGHT, colours.NEW_WALL)
        acting = step.markers[-1][0] if step.markers else None
        for identity, (at, label, group) in replay.markers.items():
            colour = _GROUP_COLOURS[min(group, len(_GROUP_COLOURS) - 1)]
            marks.put(at, label, colour, colours.NIGHT, bold=True, reverse=identity == acting)
        view.draw(marks)
        if view.follows and step.laid and replay.position:
            view.keep_in_view(step.laid[-1][0])
        self._scrubber.show(replay.position, replay.last, replay.last)
        self._play.set_text("Pause" if self._playing else "▶ Play")
        rate = self._steps_per_frame * _FRAMES_PER_SECOND
        self._count.set_text(f"step {replay.position:,} of {replay.last:,}, {rate:.3g} a second")
        key = []
        if replay.marker_key:
            key.append((f"{len(replay.markers)} {replay.marker_key}", colours.MUTED))
            key += ((f" {group}", f"bold {colour}") for group, colour in enumerate(_GROUP_COLOURS))
        self._description.set_text(f"{step.text}\n", *key)

    def _go_to(self, position: int) -> None:
        if self.building:
            self.building.go_to(position)
            self._playing = False
            self.show_state()

    def action_step(self, steps: int) -> None:
        if self.building:
            self._go_to(self.building.position + steps)

    def action_play(self) -> None:
        if self.building and self.building.position == self.building.last:
            self.building.go_to(0)
        self._playing = not self._playing
        self._frames.resume()
        self.show_state()

    def action_speed(self, factor: float) -> None:
        self._steps_per_frame = max(1 / 16, min(1024, self._steps_per_frame * factor))
        self.show_state()

    def action_zoom(self) -> None:
        self._zoom = self._view.zoom.closer()
        self.show_state()
