"""The floor in play: its controls, the map, the timeline, the inspector and the log."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, TypeVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.screen import ModalScreen

from delvewright.core.errors import InputError
from delvewright.core.geometry import EAST, NORTH, SOUTH, WEST, Square
from delvewright.sim import clock
from delvewright.sim.history.timeline import Timeline
from delvewright.sim.state.creature import Creature
from delvewright.sim.state.level import Level
from delvewright.sim.state.world import World
from delvewright.ui.keys import act_at_once, quiet
from delvewright.ui.map import map_key as captions
from delvewright.ui.map.view import MapView
from delvewright.ui.panes.floor import logs, menus
from delvewright.ui.panes.floor.director import Director
from delvewright.ui.panes.floor.inspector import CreatureReport
from delvewright.ui.panes.floor.modes import Mode
from delvewright.ui.panes.floor.pack_mode import PackMode
from delvewright.ui.panes.floor.painter import Painter
from delvewright.ui.panes.floor.party_mode import PartyMode
from delvewright.ui.panes.floor.transport import Transport
from delvewright.ui.theme import colours
from delvewright.ui.widgets.captions import Caption, Chip, Pane, Pieces, rows_of
from delvewright.ui.widgets.dialogs import Help
from delvewright.ui.widgets.menus import Item, KeyBar, Menu
from delvewright.ui.widgets.rows import Rows
from delvewright.ui.widgets.scrubber import Scrubber
from delvewright.workspace.documents.open_files import Desk
from delvewright.workspace.editors.pack_editor import Designer
from delvewright.workspace.playback import SEARCH_SECONDS, Playback

T = TypeVar("T")
FRAMES_PER_SECOND = 33
_SECONDS_BETWEEN_TEXTS = 0.15
"""In play. Nobody reads faster, and text costs more to draw than the map."""
_SECOND = clock.STEPS_PER_SECOND
_ARROWS = {"up": NORTH, "right": EAST, "down": SOUTH, "left": WEST}
_USUAL_ROWS, _ROOM_FOR_ALL = 3, 6
"""The inspector's on a small screen, and those in which it tells everything."""


class FloorPane(Pane):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "play", "Play", tooltip="Play or pause"),
        quiet("full_stop", "jump(1)", "One step on: a sixtieth of a second"),
        quiet("comma", "jump(-1)", "One step back"),
        quiet("greater_than_sign", f"jump({_SECOND})", "One second on"),
        quiet("less_than_sign", f"jump(-{_SECOND})", "One second back"),
        quiet("right_curly_bracket", f"jump({10 * _SECOND})", "Ten seconds on"),
        quiet("left_curly_bracket", f"jump(-{10 * _SECOND})", "Ten seconds back"),
        Binding("e", "next_event", "Event", tooltip="Run to the next line that the log would show"),
        quiet("E", "previous_event", "Back to the line before"),
        quiet("r,home", "restart", "Back to the start"),
        quiet("end", "to_frontier", "On to the furthest moment played"),
        quiet("plus,equals_sign", "speed(1)", "Faster"),
        quiet("minus", "speed(-1)", "Slower"),
        Binding("z", "zoom", "Zoom", tooltip="Zoom: the whole floor, squares, a close-up"),
        Binding("n", "choose(1)", "Next", tooltip="Watch the next creature"),
        quiet("p", "choose(-1)", "Watch the previous creature"),
        quiet("i", "inspect", "All about this creature: stats, timers, why and why not"),
        quiet("c", "tune", "Go to the constant behind this creature's reason"),
        quiet("escape", "let_go", "Let the camera follow the action again"),
        quiet("o", "overlays", "Overlays: posts, routes, lairs, territory, sight, noise, targets"),
        quiet("l", "filter_log", "Filter the log by kind or creature, or enlarge it"),
        quiet("1", "mode('watch')", "Watch: arrows pan, and a click asks why"),
        quiet("2", "mode('party')", "Play the party: arrows and clicks move it"),
        quiet("3", "mode('packs')", "Design the packs: place, move and edit them"),
        quiet("ctrl+z", "undo(True)", "Undo in the sheet"),
        quiet("ctrl+y", "undo(False)", "Redo in the sheet"),
        quiet("b", "app.errand('balance')", "Balance: who wins the feud, over many runs"),
        Binding("t", "app.errand('tour')", "Tour", tooltip="The tour: choose a scene"),
        quiet("S", "app.errand('save_scene')", "Save this moment as a scene"),
        quiet("right_square_bracket", "app.reseed(1)", "Next seed"),
        quiet("left_square_bracket", "app.reseed(-1)", "Previous seed"),
        quiet("pagedown", "change_floor(1)", "The floor below"),
        quiet("pageup", "change_floor(-1)", "The floor above"),
        quiet("w", "app.warnings", "List the warnings"),
    ]
    GESTURES = (
        ("arrows, drag", "Pan"),
        ("click", "On a creature: read why it acts. On the timeline or the log: go to that moment"),
        ("tab", "Go to the log, where the arrows go from moment to moment"),
    )

    @dataclass
    class Tuned(Message):
        constant: str

    def __init__(
        self, desk: Callable[[], Desk], timeline: Timeline, on_edit: Callable[[], object]
    ) -> None:
        super().__init__(id="floor")
        self._on_edit = on_edit
        self.desk, self.playback = desk, Playback(timeline)
        self.view, self.log_lines = MapView(), logs.Log(timeline)
        self.painter, self.director = Painter(self.view), Director()
        self.modes = {kind.name: kind(self) for kind in (Mode, PartyMode, PackMode)}
        self.mode = self.modes[Mode.name]
        self.chosen: str | None = None
        self.floor_number = 1
        self.warnings: list[str] = []
        self._report: CreatureReport | None = None
        self._note: Pieces = []
        """What the last key did, or why it could not."""
        self._last_frame = self._last_told = 0.0
        self._transport, self._keys = Transport(), KeyBar(self.attempt, "mode-keys")
        self._seed = Chip("", "app.errand('ask_seed')", "Type a seed", id="seed")
        self._floor = Chip("", "change_floor(1)", "The next floor", id="next-floor")
        self._follow = Chip("Follow", "let_go", "Follow the action again: esc", id="follow")
        self._about, self._key = Caption("about"), Caption("key")
        self._why = Chip("", "inspect", id="why")

    @property
    def main(self) -> MapView:
        return self.view

    @property
    def timeline(self) -> Timeline:
        return self.playback.timeline

    @property
    def world(self) -> World:
        return self.playback.timeline.world

    @property
    def level(self) -> Level:
        return self.world.levels[self.floor_number - 1]

    @property
    def designer(self) -> Designer:
        return Designer(self.desk(), self.floor_number)

    def compose(self) -> ComposeResult:
        with Horizontal(classes="bar", id="controls"):
            for key, name in enumerate(self.modes, 1):
                yield Chip(f"{key} {name.title()}", f"mode({name!r})", id=f"mode-{name}")
            yield Chip("Zoom", "zoom", "z", id="zoom")
            yield Chip("Show", "overlays", "Overlays: o", id="overlays")
            yield Chip("Log", "filter_log", "Filter or enlarge the log: l", id="filter-log")
            yield Chip("Tune", "tune", "Go to the constant behind the reason: c", id="tune")
            yield Chip("Balance", "app.errand('balance')", "Many runs of the feud: b", id="balance")
            yield Chip("Tour", "app.errand('tour')", "Choose a scene: t", id="tour")
            yield Chip("[", "app.reseed(-1)", "Previous seed")
            yield self._seed
            yield Chip("]", "app.reseed(1)", "Next seed", id="next-seed")
            yield self._floor
        yield self._about
        yield self.view
        with Horizontal(classes="bar", id="key-bar"):
            yield self._key
            yield self._keys
            yield self._follow
        yield self._transport
        with Horizontal(id="account"):
            yield self._why
            yield self.log_lines

    def on_mount(self) -> None:
        self._frames = self.set_interval(1 / FRAMES_PER_SECOND, self._next_frame, pause=True)

    def load(self, timeline: Timeline, warnings: list[str], another_sheet: bool = False) -> None:
        """Still playing if it was. The same moment under other rules keeps its creature too."""
        self.playback.timeline, self.warnings = timeline, warnings
        world, self.director = timeline.world, Director()
        self.chosen = self.chosen if timeline.has_begun and not another_sheet else None
        if another_sheet:
            self.playback.pause()
            self.playback.speed = 1
            self.painter.reset(world.dungeon.sheet.overlays)
            self.mode, self.log_lines.filter, self._note = self.modes[Mode.name], logs.Filter(), []
            self.floor_number = world.party.level.floor.number if world.party else 1
        self.floor_number = min(self.floor_number, len(world.levels))
        self.show_state()

    def look_at_vault(self) -> None:
        for vault in self.level.floor.vaults[:1]:
            self.view.look_at(vault.rect.middle)
        self.show_state()

    def attempt(self, act: Callable[[], object]) -> None:
        self._note = []
        try:
            act()
        except InputError as error:
            path = self.desk().sheet_document.path
            self._note = [(f"✗ {error}".replace(str(path), path.name), colours.DANGER)]
        self.show_state()

    def ask(self, screen: ModalScreen[T | None], then: Callable[[T], object]) -> None:
        self.app.push_screen(
            screen, lambda answer: self.attempt(partial(then, answer)) if answer else None
        )

    def edited(self, note: str = "") -> None:
        self._note = [(note, colours.GOOD)] if note else []
        self._on_edit()

    def is_drawn_at(self, creature: Creature, square: Square) -> bool:
        return self.painter.tokens.cell_of.get(creature) == self.view.zoom.cell_of(square)

    def _next_frame(self) -> None:
        now = time.perf_counter()
        elapsed, self._last_frame = now - self._last_frame, now
        if self.playback.playing:
            self.playback.advance(elapsed)
            if self.playback.playing and now - self._last_told < _SECONDS_BETWEEN_TEXTS:
                self._show_moment()
            else:
                self.show_state()
        else:
            self._frames.pause()
            self._last_frame = 0.0

    @on(MapView.Moved)
    def show_state(self) -> None:
        if self.playback.playing and not self._last_frame:
            self._last_frame = time.perf_counter()
            self._frames.resume()
        told, self._last_told = self._show_moment(), time.perf_counter()
        is_directed = self.mode.name == Mode.name and not self.world.creature(self.chosen)
        headline = self.director.headline if is_directed else None
        self._report = CreatureReport(self.world, told, headline) if told else None
        self._why.say(*(account := self._account()))
        if not self.playback.playing:  # In play, the log would jump up and down.
            self.set_class(rows_of(account, self._why.size.width) > _USUAL_ROWS, "-long-why")
        self.log_lines.catch_up(self.timeline)
        self._show_controls()

    def _show_moment(self) -> Creature | None:
        """The map and the clock. Returns whom the inspector should tell of."""
        if self.mode.name == PackMode.name and self.timeline.has_begun:
            self.mode = self.modes[Mode.name]
        chosen = self.world.creature(self.chosen)
        subject = chosen or self.mode.subject()
        if subject and self.view.follows:
            self.floor_number = subject.level.floor.number
        is_told = chosen or self.timeline.has_begun or self.mode.name == PartyMode.name
        told = subject if is_told else None
        self.painter.paint(self.timeline, self.level, self.mode, subject, told)
        self._transport.show(self.playback)
        return told

    def _account(self) -> Pieces:
        if self._note:
            return self._note
        if self.playback.found_nothing:
            return [
                (
                    f"Nothing that the log would show happened in {SEARCH_SECONDS // 60} minutes.",
                    colours.MUTED,
                )
            ]
        if caption := self.mode.caption():
            return caption
        if report := self._report:
            return report.whole() if self._why.size.height >= _ROOM_FOR_ALL else report.brief()
        if self.timeline.has_begun:
            return [("All is quiet. Click a creature, or press n.", colours.MUTED)]
        told: Pieces = [
            ("Space plays. ", f"bold {colours.TORCH}"),
            "Click a creature, or press n, to ask why it acts.",
        ]
        if warnings := self.warnings:
            more = f" (1 of {len(warnings)}; w lists them)" if len(warnings) > 1 else ""
            told.append((f"\n! {warnings[0]}{more}", colours.DANGER))
        return told

    def _show_controls(self) -> None:
        world, level, document = self.world, self.level, self.desk().sheet_document
        sheet, floors, floor = world.dungeon.sheet, len(world.levels), level.floor
        dice = f"dice seed {world.dice_seed} · " if world.dice_seed != sheet.seed else ""
        name = f"{dice}{sheet.name or 'Floor'}"
        self.set_heading(name, f"{floor.width}x{floor.height}", document.is_dirty)
        self._about.say((sheet.about, f"italic {colours.TORCH}"))
        self._seed.say(f"{'seed ' * (self.size.width > 100)}{sheet.seed}", layout=True)
        self._floor.say(f"F{self.floor_number}/{floors}", layout=True)
        items = self.mode.items()
        self._keys.show(items)
        is_loose = (bool(self.chosen) or not self.view.follows) and not items
        room = self.size.width - 1 - len(" Follow  ") * is_loose
        self._key.say(*captions.key_line(level, self.painter.overlays, room))
        shown = (self._about, sheet.about), (self._floor, floors > 1), (self._follow, is_loose)
        for widget, is_shown in (*shown, (self._keys, items), (self._key, not items)):
            if widget.display != bool(is_shown):
                widget.display = bool(is_shown)
        self.update_classes({f"-{name}": name == self.mode.name for name in self.modes})

    async def on_key(self, event: events.Key) -> None:
        self._note = []
        if not self.view.has_focus:
            return
        item = next(
            (each for each in self.mode.items() if each.key in (event.key, event.character)), None
        )
        if item or event.key in _ARROWS:
            event.stop()
            event.prevent_default()
            self.attempt(item.run if item else partial(self.mode.arrow, _ARROWS[event.key]))
        else:
            await act_at_once(self, event)

    @on(MapView.Clicked)
    def _clicked_map(self, event: MapView.Clicked) -> None:
        column, row = event.cell
        mode = self.mode if event.button == 1 else self.modes[Mode.name]
        square, creature = (
            self.view.zoom.square_of(column, row),
            self.painter.tokens.near((column, row)),
        )
        self.attempt(partial(mode.click, square, creature))

    @on(Rows.Picked)
    def _picked_line(self, event: Rows.Picked) -> None:
        self.playback.go_to(event.item.step)
        self._watch(event.item.actor)
        if event.firmly:
            self.screen.set_focus(self.view)

    @on(Scrubber.Scrubbed)
    def _scrubbed(self, event: Scrubber.Scrubbed) -> None:
        self.attempt(partial(self.playback.go_to, self.timeline.start + event.place))

    def _watch(self, id_: str | None) -> None:
        self.chosen, self.view.follows, self._note = id_, True, []
        self.show_state()

    def on_mouse_down(self) -> None:
        if not self.has_focus_within:
            self.screen.set_focus(self.view)

    def action_play(self) -> None:
        self.attempt(self.playback.pause if self.playback.playing else self.playback.play)

    def action_jump(self, steps: int) -> None:
        self.attempt(partial(self.playback.jump, steps))

    def action_restart(self) -> None:
        self.director = Director()
        self.attempt(partial(self.playback.go_to, 0))

    def action_to_frontier(self) -> None:
        self.attempt(partial(self.playback.go_to, self.timeline.frontier))

    def action_next_event(self) -> None:
        self.attempt(partial(self.playback.go_to_next, self.log_lines.filter.passes))

    def action_previous_event(self) -> None:
        self.attempt(partial(self.playback.go_to_previous, self.log_lines.filter.passes))

    def action_speed(self, notches: int) -> None:
        self.attempt(partial(self.playback.change_speed, notches))

    def action_zoom(self) -> None:
        self.attempt(partial(self.painter.next_zoom, self.level.floor))

    def action_choose(self, by: int) -> None:
        everyone: list[Creature] = [*filter(None, [self.world.party]), *self.world.monsters]
        if ids := [each.id for each in everyone if each.alive or each.id == self.chosen]:
            place = ids.index(self.chosen) + by if self.chosen in ids else min(by, 0)
            self._watch(ids[place % len(ids)])

    def action_let_go(self) -> None:
        self.screen.set_focus(self.view)
        self._watch(None)

    def action_change_floor(self, by: int) -> None:
        if (floors := len(self.world.levels)) > 1:
            self.floor_number, self.view.follows = (self.floor_number - 1 + by) % floors + 1, False
            self.show_state()

    def action_mode(self, name: str) -> None:
        self.mode = self.modes[name]
        self.screen.set_focus(self.view)
        self.attempt(self.mode.enter)

    def action_undo(self, backward: bool) -> None:
        if self.desk().sheet_document.undo(backward):
            self.edited()
        else:
            self._note = [
                (f"The sheet has no edit to {'undo' if backward else 'redo'}.", colours.MUTED)
            ]
        self.show_state()

    def _pinned_report(self) -> CreatureReport | None:
        """Stops play on the creature that is being told of."""
        if report := self._report:
            self.playback.pause()
            self.chosen = report.creature.id
        else:
            self._note = [("First click a creature, or press n.", colours.MUTED)]
        self.show_state()
        return report

    def action_inspect(self) -> None:
        if self.mode.caption() is None and (report := self._pinned_report()):
            title = "".join(each[0] for each in report.heading())
            self.app.push_screen(Help({title: list(report.sections())}))

    def action_tune(self) -> None:
        if (report := self._pinned_report()) is None:
            return
        items = menus.constants(
            report, self.world, lambda name: self.post_message(self.Tuned(name))
        )
        if len(items) == 1 or (items and report.is_decided_by_one):
            items[0].run()
        elif items:
            self.ask(Menu("Go to the constant", items), lambda item: item.run())
        else:
            self.notify("No constant has a part in what it is doing.", timeout=3)

    def action_overlays(self) -> None:
        self.ask(Menu("Show on the floor", menus.overlays(self.painter)), lambda item: item.run())

    def action_filter_log(self) -> None:
        items = menus.log_filters(self.log_lines, self._report.creature if self._report else None)
        enlarge = partial(self.toggle_class, "-long-log")
        items.append(Item("l", "A longer log", enlarge, "●" * self.has_class("-long-log")))
        self.ask(Menu("The log shows", items), lambda item: item.run())
