"""The floor in play: controls, the map, its captions and the logs."""

import time
from dataclasses import dataclass
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message

from delvewright.sim import clock
from delvewright.sim.creature import Creature
from delvewright.sim.timeline import Timeline
from delvewright.sim.world import World
from delvewright.ui import colours
from delvewright.ui.floor import captions
from delvewright.ui.floor.director import Director
from delvewright.ui.floor.logs import Log, is_combat, is_decision
from delvewright.ui.floor.tokens import Tokens
from delvewright.ui.keys import quiet
from delvewright.ui.map.terrain import Terrain
from delvewright.ui.map.view import MapView
from delvewright.ui.map.zoom import SQUARES, Zoom
from delvewright.ui.parts import Caption, Chip, Pane
from delvewright.ui.rows import Rows
from delvewright.workspace.playback import Playback

_FRAMES_PER_SECOND = 20
_SECOND = clock.STEPS_PER_SECOND


class FloorPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "play", "Play/pause", tooltip="Play or pause"),
        Binding("full_stop", "jump(1)", "Step", tooltip="One step on: a sixtieth of a second"),
        quiet("comma", "jump(-1)", "One step back"),
        quiet("greater_than_sign", f"jump({_SECOND})", "One second on"),
        quiet("less_than_sign", f"jump(-{_SECOND})", "One second back"),
        quiet("r", "restart", "Back to the start"),
        Binding("plus,equals_sign", "speed(1)", "Speed", tooltip="Faster", key_display="+"),
        quiet("minus", "speed(-1)", "Slower"),
        Binding("z", "zoom", "Zoom", tooltip="Zoom: squares, half blocks, quarter blocks"),
        Binding("n", "choose(1)", "Next", tooltip="Watch the next creature"),
        quiet("p", "choose(-1)", "Watch the previous creature"),
        quiet("escape", "let_go", "Let the camera follow the action again"),
        quiet("l", "swap_logs", "Swap the combat log and the decisions, on a narrow screen"),
        quiet("right_square_bracket", "app.reseed(1)", "Next seed"),
        quiet("left_square_bracket", "app.reseed(-1)", "Previous seed"),
        quiet("pagedown", "change_floor(1)", "The floor below"),
        quiet("pageup", "change_floor(-1)", "The floor above"),
        quiet("w", "app.warnings", "List the warnings"),
        quiet("left", "pan(-8, 0)"),
        quiet("right", "pan(8, 0)"),
        quiet("up", "pan(0, -4)"),
        quiet("down", "pan(0, 4)"),
    ]
    GESTURES = (
        ("arrows, drag", "Pan"),
        ("click", "Watch a creature, on the map or in a log, and read why it acts"),
    )

    @dataclass
    class Reseeded(Message):
        by: int

    def __init__(self, timeline: Timeline) -> None:
        super().__init__(id="floor")
        self.playback = Playback(timeline)
        self.view = MapView()
        self.chosen: str | None = None
        self.floor_number = timeline.world.party.level.floor.number if timeline.world.party else 1
        self.warnings: list[str] = []
        self._zoom: Zoom | None = None
        self._overview = False
        self._director = Director()
        self._last_frame = 0.0
        self._play, self._clock = Chip("", "play", id="play"), Caption("clock")
        self._speed, self._seed = Caption("speed"), Caption("seed")
        self._floor = Chip("", "change_floor(1)", "The next floor", id="next-floor")
        self._follow = Chip("Follow", "let_go", "Follow the action again", id="follow")
        self._key, self._why = Caption("key"), Caption("why")
        self._logs = (
            Log("Combat", is_combat, "No blows yet.", id="combat"),
            Log("Decisions", is_decision, "Why each monster acts will show here.", id="decisions"),
        )

    @property
    def main(self) -> MapView:
        return self.view

    @property
    def world(self) -> World:
        return self.playback.timeline.world

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar", id="controls"):
            yield self._play
            yield Chip("|<", "restart", "Back to the start", id="restart")
            yield Chip("<", "jump(-1)", "One step back", id="back")
            yield Chip(">", "jump(1)", "One step on", id="step")
            yield self._clock
            yield Chip("-", "speed(-1)", "Slower", id="slower")
            yield self._speed
            yield Chip("+", "speed(1)", "Faster", id="faster")
            yield Chip("Zoom", "zoom", id="zoom")
            yield Chip("[", "app.reseed(-1)", "Previous seed")
            yield self._seed
            yield Chip("]", "app.reseed(1)", "Next seed", id="next-seed")
            yield self._floor
            yield self._follow
        yield self.view
        yield self._key
        yield self._why
        with Horizontal(id="logs"):
            yield from self._logs

    def on_mount(self) -> None:
        self._frames = self.set_interval(1 / _FRAMES_PER_SECOND, self._next_frame, pause=True)

    def load(self, timeline: Timeline, warnings: list[str], another_sheet: bool = False) -> None:
        """Starts again on new floors, still playing if it was."""
        self.playback.timeline, self.warnings = timeline, warnings
        self.chosen, self._director = None, Director()
        if another_sheet:
            self.playback.playing, self.view.follows, self.floor_number = False, True, 1
        self.floor_number = min(self.floor_number, len(self.world.levels))
        self.show_state()

    def look_at_vault(self) -> None:
        for vault in self.world.levels[self.floor_number - 1].floor.vaults[:1]:
            self.view.look_at((vault.at[0] + vault.width // 2, vault.at[1] + vault.height // 2))
        self.show_state()

    def set_overview(self, overview: bool) -> None:
        """While the constants are being tuned, the whole floor matters more than its creatures."""
        self._overview = overview
        self.show_state()

    def _next_frame(self) -> None:
        now = time.perf_counter()
        elapsed, self._last_frame = now - self._last_frame, now
        if self.playback.playing:
            self.playback.advance(elapsed)
            self.show_state()
        else:
            self._frames.pause()

    def _creature(self, id_: str | None) -> Creature | None:
        return self.world.party if id_ == "party" else self.world.by_id.get(id_ or "")

    @on(MapView.Moved)
    def show_state(self) -> None:
        world, view, chosen = self.world, self.view, self._creature(self.chosen)
        subject = chosen or self._director.subject(world)
        if subject and view.follows:
            self.floor_number = subject.level.floor.number
        level = world.levels[self.floor_number - 1]
        terrain = Terrain(level.floor, frozenset(level.opened_doors | level.taken_keys))
        self._tokens = Tokens(world, level, terrain, self._zoom or SQUARES, subject)
        view.draw(self._tokens)
        if view.follows and subject:
            view.keep_in_view(subject.square)
        self._key.say(*captions.key_line(level, self._key.size.width))
        if subject and (chosen or world.clock):
            headline = None if chosen else self._director.headline
            self._why.say(*captions.about_creature(world, subject, headline))
        elif world.clock:
            self._why.say(("All is quiet. Click a creature, or press n.", colours.MUTED))
        else:
            self._why.say(*captions.about_start(world, self.warnings))
        for log in self._logs:
            log.catch_up(world)
        self._show_controls()

    def _show_controls(self) -> None:
        world, sheet, floors = self.world, self.world.dungeon.sheet, len(self.world.levels)
        floor = world.levels[self.floor_number - 1].floor
        self.set_heading(sheet.name or "Floor", f"{floor.width}x{floor.height}")
        self._play.say("Pause" if self.playback.playing else "▶ Play")
        self._clock.say(clock.stamp(world.clock, 1 if self.playback.playing else 2))
        self._speed.say(f"{self.playback.speed:g}x")
        self._seed.say(f"seed {sheet.seed}", layout=True)
        self._floor.say(f"F{self.floor_number}/{floors}", layout=True)
        self._floor.display = floors > 1
        self._follow.display = bool(self.chosen) or not self.view.follows

    @on(MapView.Clicked)
    def _clicked_map(self, event: MapView.Clicked) -> None:
        column, row = event.cell
        near = (self._tokens.creature_at.get((column + by, row)) for by in (0, -1, 1, -2, 2))
        self.chosen = next((creature.id for creature in near if creature), None)
        self.show_state()

    @on(Rows.Picked)
    def _clicked_log(self, event: Rows.Picked) -> None:
        if isinstance(log := event.rows, Log) and event.index < len(log.items):
            self._watch(log.items[event.index].actor)
            log.show(log.items)

    def _watch(self, id_: str | None) -> None:
        self.chosen, self.view.follows = id_, True
        self.show_state()

    def on_click(self) -> None:
        self.screen.set_focus(self.view)

    def action_play(self) -> None:
        self.playback.playing = not self.playback.playing
        self._last_frame = time.perf_counter()
        self._frames.resume()
        self.show_state()

    def action_jump(self, steps: int) -> None:
        self.playback.jump(steps)
        self.show_state()

    def action_restart(self) -> None:
        self._director = Director()
        self.action_jump(-self.world.clock)

    def action_speed(self, notches: int) -> None:
        self.playback.change_speed(notches)
        self.show_state()

    def action_zoom(self) -> None:
        zooms = [SQUARES, Zoom(0), Zoom(0, 2)]
        self._zoom, self._overview = zooms[(zooms.index(self.view.zoom) + 1) % len(zooms)], False
        self.show_state()

    def action_choose(self, by: int) -> None:
        everyone: list[Creature] = [*filter(None, [self.world.party]), *self.world.monsters]
        if ids := [each.id for each in everyone if each.alive or each.id == self.chosen]:
            place = ids.index(self.chosen) + by if self.chosen in ids else min(by, 0)
            self._watch(ids[place % len(ids)])

    def action_let_go(self) -> None:
        self._watch(None)

    def action_pan(self, columns: int, rows: int) -> None:
        self.view.pan(columns, rows)

    def action_change_floor(self, by: int) -> None:
        if (floors := len(self.world.levels)) > 1:
            self.floor_number, self.view.follows = (self.floor_number - 1 + by) % floors + 1, False
            self.show_state()

    def action_swap_logs(self) -> None:
        self.toggle_class("-decisions")

    def action_reseed(self, by: int) -> None:
        self.post_message(self.Reseeded(by))
