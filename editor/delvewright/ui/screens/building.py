"""The crawlers at work, step by step."""

from dataclasses import dataclass
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message

from delvewright.analysis.recipe import Recipe
from delvewright.core.errors import format_error
from delvewright.core.geometry import HEADINGS
from delvewright.dungeon.build import record_building
from delvewright.dungeon.layouts.replay import Building
from delvewright.ui.keys import quiet
from delvewright.ui.map.marks import Marks
from delvewright.ui.map.terrain import TerrainLayer
from delvewright.ui.map.view import MapView
from delvewright.ui.map.zoom import HALF_BLOCKS, SQUARES, Zoom
from delvewright.ui.theme import colours
from delvewright.ui.widgets.captions import Caption, Chip, Dialog
from delvewright.ui.widgets.footer import Footer
from delvewright.ui.widgets.scrubber import Scrubber
from delvewright.workspace.background import LatestOnlyWorker

_FRAMES_PER_SECOND = 15
_USUAL_SECONDS = 30
_ARROWS = dict(zip(HEADINGS, "↑→↓←", strict=True))
_OF_GENERATION = (colours.FACTIONS[0], colours.FACTIONS[1], colours.NO_FACTION, colours.GOOD)


class BuildingScreen(Dialog[None]):
    AUTO_FOCUS = "MapView"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "play", "Play/pause"),
        Binding("full_stop,right", "step(1)", "Step", key_display=", ."),
        quiet("comma,left", "step(-1)"),
        quiet("home,r", "step(-1000000000)"),
        quiet("end", "step(1000000000)"),
        Binding("plus,equals_sign", "speed(2)", "Speed", key_display="+ -"),
        quiet("minus", "speed(0.5)"),
        Binding("z", "zoom", "Zoom"),
        Binding("escape,q,f8", "dismiss", "Close"),
    ]

    @dataclass
    class Recorded(Message):
        result: Building | Exception

    def __init__(self, recipe: Recipe, number: int) -> None:
        super().__init__(classes="whole")
        self._recipe, self._number = recipe, number
        self.building: Building | None = None
        self._recorder: LatestOnlyWorker[Building] = LatestOnlyWorker(
            lambda _, result: self.post_message(self.Recorded(result))
        )
        self._playing, self._speed, self._owed = True, 1.0, 0.0
        self._zoom: Zoom | None = None
        self._view, self._scrubber = MapView(), Scrubber()
        self._play, self._count = Chip("", "play", id="play"), Caption("step-count")
        self._told = Caption("step-told")

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar"):
            yield self._play
            yield Chip("<", "step(-1)", "One step back")
            yield Chip(">", "step(1)", "One step on")
            yield Chip("-", "speed(0.5)", "Slower")
            yield Chip("+", "speed(2)", "Faster")
            yield Chip("Zoom", "zoom")
            yield self._count
            yield Chip("Close", "dismiss")
        yield self._view
        yield self._scrubber
        yield self._told
        yield Footer()

    def on_mount(self) -> None:
        recipe, number = self._recipe, self._number

        def record() -> Building:
            journal = record_building(recipe.sheet, number, recipe.constants, recipe.pool)
            return Building(journal, recipe.sheet.floors[number - 1].size)

        self._told.say("Building the floor…")
        self._recorder.request(record)
        self._frames = self.set_interval(1 / _FRAMES_PER_SECOND, self._next_frame)

    def on_unmount(self) -> None:
        self._recorder.cancel()

    @on(Recorded)
    def _recorded(self, event: Recorded) -> None:
        if isinstance(event.result, Exception):
            self._told.say((format_error(event.result), colours.DANGER))
            return
        self.building = building = event.result
        self._speed = max(1, round(building.last / _USUAL_SECONDS / _FRAMES_PER_SECOND))
        self.show_state()

    def _next_frame(self) -> None:
        if not self._playing:
            self._frames.pause()
        elif building := self.building:
            due, self._owed = divmod(self._owed + self._speed, 1)
            building.go_to(building.place + int(due))
            self._playing = building.place < building.last
            self.show_state()

    @on(MapView.Moved)
    def show_state(self) -> None:
        if not (building := self.building):
            return
        floor, step, view = building.floor, building.step, self._view
        marks = Marks(TerrainLayer(floor), self._zoom or view.closest_whole(floor))
        for square, glyph in step.laid if building.place and marks.zoom.rows else ():
            marks.put(square, glyph * 2, colours.NIGHT, colours.NEW_WALL)
        acting = step.heads[-1][0] if step.heads else None
        for identity, head in building.heads.items():
            colour = _OF_GENERATION[min(head.generation, len(_OF_GENERATION) - 1)]
            sign = "J" if head.is_jumper else _ARROWS[head.forward]
            label = f"{sign}{head.generation % 10}"
            marks.put(head.at, label, colour, colours.NIGHT, bold=True, reverse=identity == acting)
        view.draw(marks)
        if view.follows and step.laid and building.place:
            view.keep_in_view(step.laid[-1][0])
        self._scrubber.show(building.place, building.last, building.last)
        self._play.say("Pause" if self._playing else "▶ Play")
        rate = self._speed * _FRAMES_PER_SECOND
        self._count.say(f"step {building.place:,} of {building.last:,}, {rate:.3g} a second")
        living = f"{len(building.heads)} builders live. ↑ crawler, J jumper, of generation"
        key = ((f" {n}", f"bold {colour}") for n, colour in enumerate(_OF_GENERATION))
        self._told.say(f"{step.told}\n", (living, colours.MUTED), *key)

    @on(Scrubber.Scrubbed)
    def _scrubbed(self, event: Scrubber.Scrubbed) -> None:
        if self.building:
            self.action_step(event.place - self.building.place)

    def action_step(self, steps: int) -> None:
        if building := self.building:
            building.go_to(building.place + steps)
            self._playing = False
            self.show_state()

    def action_play(self) -> None:
        if self.building and self.building.place == self.building.last:
            self.building.go_to(0)
        self._playing = not self._playing
        self._frames.resume()
        self.show_state()

    def action_speed(self, factor: float) -> None:
        self._speed = max(1 / 16, min(1024, self._speed * factor))
        self.show_state()

    def action_zoom(self) -> None:
        closer = HALF_BLOCKS if self._view.zoom.shrink > 1 else SQUARES
        self._zoom = None if self._view.zoom == SQUARES else closer
        self.show_state()
