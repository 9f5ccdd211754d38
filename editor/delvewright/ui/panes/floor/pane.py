"""The floor in play: its controls, the map, the timeline, the inspector and the log."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from textual import on
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.events import DescendantBlur, DescendantFocus, Key
from textual.message import Message

from delvewright.analysis.settings import PARTY
from delvewright.core.geometry import EAST, NORTH, SOUTH, WEST, Square
from delvewright.sim.state.creature import Creature, Monster
from delvewright.ui.commands import bindings
from delvewright.ui.map.map_key import key_line
from delvewright.ui.map.view import MapView
from delvewright.ui.panes.floor import menus
from delvewright.ui.panes.floor.controls import Controls
from delvewright.ui.panes.floor.director import Director, squares_round
from delvewright.ui.panes.floor.event_log import EventLog, LogFilter
from delvewright.ui.panes.floor.inspector import CreatureReport
from delvewright.ui.panes.floor.modes import Mode, PackMode, PartyMode
from delvewright.ui.panes.floor.painter import Painter
from delvewright.ui.panes.floor.roster import Roster
from delvewright.ui.panes.floor.transport import Transport
from delvewright.ui.panes.pane import Pane
from delvewright.ui.prompts.clips import ask_for_clip
from delvewright.ui.prompts.feuds import go_to_next_feud
from delvewright.ui.theme import colours
from delvewright.ui.widgets.dialogs import Help, MenuItem, Prompter, numbered
from delvewright.ui.widgets.key_bar import KeyBar
from delvewright.ui.widgets.labels import Chip, StyledText, TextLabel, set_shown, wrapped_height
from delvewright.ui.widgets.textual_internals import act_at_once
from delvewright.ui.widgets.virtual_list import VirtualList
from delvewright.workspace import events
from delvewright.workspace.documents.vault import VaultRef
from delvewright.workspace.playback import SEARCH_SECONDS
from delvewright.workspace.workspace import Workspace

FRAMES_PER_SECOND = 33
_SECONDS_BETWEEN_TEXTS = 0.15
"""In play. Nobody reads faster, and text costs more to draw than the map."""
_ARROWS = {"up": NORTH, "right": EAST, "down": SOUTH, "left": WEST}
_SMALL_INSPECTOR_ROWS = 3
_WHOLE_INSPECTOR_ROWS = 6
_ROOM_FOR_WORDS = 100
_ROOM_FOR_WIDE_ROSTER = 116
_ROOM_FOR_ABOUT = 28


class FloorPane(Pane):
    BINDINGS = bindings("floor")

    @dataclass
    class ConstantChosen(Message):
        name: str

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "floor")
        self._dungeon = dungeon = workspace.dungeon
        self._playback = dungeon.playback
        self._control = dungeon.control_play
        self._prompter = Prompter(lambda *dialog: self.app.push_screen(*dialog), self._control)
        self.main = self.view = MapView()
        self.log_lines = EventLog(dungeon)
        self.roster = Roster()
        self._stays_with_party = True
        """Whether the floor in view changes when the party takes stairs."""
        self.painter = Painter(dungeon, self.view)
        self._director = Director()
        self._watching = Mode(dungeon)
        modes = (self._watching, PartyMode(dungeon), PackMode(dungeon, self._prompter))
        self._modes = {mode.name: mode for mode in modes}
        self.mode = self._watching
        self._report: CreatureReport | None = None
        self._note: StyledText = []
        """What the last key did, or why it could not."""
        self._frame_time = 0.0
        self._text_time = 0.0
        self._transport = Transport(dungeon)
        self._mode_keys = KeyBar(self._use_mode, "mode-keys")
        self._controls = Controls(dungeon)
        self._follow = Chip("Follow", "follow", "Follow the action again: esc", id="follow")
        self._about = TextLabel("about")
        self._map_key = TextLabel("key")
        self._inspector = Chip("", "inspect", id="why")

    def compose(self) -> ComposeResult:
        yield self._controls
        yield self._about
        with Horizontal(id="stage"):
            yield self.view
            yield self.roster
        with Horizontal(classes="bar", id="key-bar"):
            yield self._map_key
            yield self._mode_keys
            yield self._follow
        yield self._transport
        with Horizontal(id="account"):
            yield self._inspector
            yield self.log_lines

    def on_mount(self) -> None:
        self._frames = self.set_interval(1 / FRAMES_PER_SECOND, self._next_frame, pause=True)
        subscribe = self.workspace.events.subscribe
        subscribe(events.FilesOpened, lambda _: self._start_afresh())
        subscribe(events.DocumentsChanged, lambda _: self._show_controls())
        subscribe(events.BuildFinished, self._show_build)
        subscribe(events.PlayChanged, self._show_change)
        subscribe(events.FloorChosen, self._show_chosen_floor)
        subscribe(events.EventChosen, self._show_chosen_event)
        self._start_afresh()

    def on_resize(self) -> None:
        self.set_class(self.size.width < _ROOM_FOR_WORDS, "-narrow")
        self.set_class(self.size.width >= _ROOM_FOR_WIDE_ROSTER, "-broad")
        self.set_class(self.size.height < _ROOM_FOR_ABOUT, "-low")

    def _start_afresh(self) -> None:
        self._stays_with_party = True
        self.painter.reset(self._dungeon.build.recipe.sheet.overlays)
        self.mode = self._watching
        self.log_lines.use_filter(LogFilter())
        self._director = Director()
        self._show_change(events.PlayChanged())

    def _show_build(self, _: events.BuildFinished) -> None:
        self._director = Director()
        if self.region.area or self._playback.playing:  # Otherwise it is drawn when it is shown.
            self._update()

    def _show_change(self, event: events.PlayChanged) -> None:
        self._note = [(event.note, colours.GOOD)] if event.note else []
        if event.error:
            self._note = [(f"✗ {event.error}", colours.DANGER)]
        self._update()
        self._frames.reset()  # So that the answer to a key is drawn before more steps are played.

    def _show_chosen_floor(self, _: events.FloorChosen) -> None:
        self._leave_party_unless_here()
        self._dungeon.selected = None
        self.view.follows = True
        self._update()

    def _show_chosen_event(self, chosen: events.EventChosen) -> None:
        self._leave_party_unless_here()
        self._director.cut_to(chosen.event)
        self.view.follows = True
        self._note = []
        self._update()

    def _leave_party_unless_here(self) -> None:
        party = self._dungeon.world.party
        self._stays_with_party = bool(party and party.level is self._dungeon.level)

    def look_at_vault(self) -> None:
        if vaults := self._dungeon.level.floor.vaults:
            self.view.look_at(vaults[0].rect.middle)
        self._update()

    def edit_packs_at(self, square: Square) -> None:
        self.action_mode("packs")
        self.mode.cursor = square
        self._update()

    def follow_the_action(self) -> None:
        """Watch what happens next, and go down with the party."""
        self.mode = self._watching
        self._stays_with_party = True
        self._watch(None)

    def _next_frame(self) -> None:
        if not self._playback.playing:
            self._frames.pause()
            self._frame_time = 0.0
            return
        now = time.perf_counter()
        self._playback.advance(now - self._frame_time)
        self._frame_time = now
        self._update(with_texts=now - self._text_time >= _SECONDS_BETWEEN_TEXTS)

    @on(MapView.Moved)
    def _show_moved_view(self) -> None:
        self._update()

    def _update(self, with_texts: bool = True) -> None:
        """Follow the action, and then draw the moment. A paused moment always gets its texts."""
        if self._playback.playing and not self._frame_time:
            self._frame_time = time.perf_counter()
            self._frames.resume()
        subject = self._follow_action()
        is_idle = self.mode is self._watching and not self._playback.timeline.has_begun
        inspected = None if is_idle and not self._selected else subject
        aim = squares_round(subject) if subject and subject.level is self._dungeon.level else []
        if is_idle and not inspected and (painted := self._painted_square):
            aim = [painted]
        is_overview = is_idle and not inspected and not self.workspace.files.paths
        # Only the user's own choice is marked: the camera's would flit from one to another.
        self.painter.show(
            self.mode, [self.mode.cursor] if self.mode.cursor else aim, self._selected, is_overview
        )
        self._transport.redraw()
        if with_texts or not self._playback.playing:
            self._show_texts(inspected)

    @property
    def _painted_square(self) -> Square | None:
        """Return the vault editor's cursor, if that has the floor in view open."""
        editor = self.workspace.editor
        in_view = VaultRef(self.workspace.files.floor_maps, self._dungeon.floor_number)
        return editor.cursor if editor.ref == in_view else None

    @property
    def _selected(self) -> Creature | None:
        return self._dungeon.world.creature(self._dungeon.selected)

    def _follow_action(self) -> Creature | None:
        """Choose whom to watch, and go to its floor. Once time has moved, packs are not edited."""
        timeline = self._playback.timeline
        if isinstance(self.mode, PackMode) and timeline.has_begun:
            self.mode = self._watching
        subject = self._selected
        party = timeline.world.party
        if subject is None and isinstance(self.mode, PartyMode):
            subject = party
        is_directed = subject is None and self.mode is self._watching
        leader = party if is_directed and self._stays_with_party and timeline.has_begun else subject
        if leader and self.view.follows:
            self._dungeon.floor_number = leader.level.floor.number
        return self._director.subject(timeline, self._dungeon.level) if is_directed else subject

    def _show_texts(self, inspected: Creature | None) -> None:
        self._text_time = time.perf_counter()
        is_directed = self.mode is self._watching and not self._selected
        headline = self._director.headline if is_directed else None
        world = self._dungeon.world
        self._report = CreatureReport(world, inspected, headline) if inspected else None
        text = self._note or self.mode.caption() or self._describe_moment()
        self._inspector.set_text(*text)
        if not self._playback.playing:  # In play, the log would jump up and down.
            rows = wrapped_height(text, self._inspector.size.width)
            self.set_class(rows > _SMALL_INSPECTOR_ROWS, "-long-why")
        self.log_lines.redraw()
        self._list_roster()
        self._show_controls()

    @on(DescendantFocus)
    @on(DescendantBlur)
    def _list_roster(self) -> None:
        if self.roster.region.area:
            in_view = self.painter.tokens.cell_of
            self.roster.list_creatures(in_view, self._selected, self.painter.by_role)

    def _describe_moment(self) -> StyledText:
        if self._playback.found_nothing:
            text = f"Nothing that the log would show happened in {SEARCH_SECONDS // 60} minutes."
            return [(text, colours.MUTED)]
        if self._report and self._inspector.size.height >= _WHOLE_INSPECTOR_ROWS:
            return self._report.whole()
        if self._report:
            return self._report.brief()
        if self._playback.timeline.has_begun:
            return [("All is quiet. Click a creature, or press n.", colours.MUTED)]
        pieces: StyledText = [
            ("Space plays. ", f"bold {colours.TORCH}"),
            "Click a creature, or press n, to ask why it acts.",
        ]
        if self.has_class("-low") and (about := self._dungeon.world.dungeon.sheet.about):
            pieces.insert(0, (f"{about}\n", f"italic {colours.TORCH}"))
        if warnings := self.workspace.warnings:
            more = f" (1 of {len(warnings)}; w lists them)" if len(warnings) > 1 else ""
            pieces.append((f"\n! {warnings[0]}{more}", colours.DANGER))
        return pieces

    def _show_controls(self) -> None:
        world = self._dungeon.world
        level = self._dungeon.level
        sheet = world.dungeon.sheet
        dice = f"dice seed {world.dice_seed} · " if world.dice_seed != sheet.seed else ""
        size = f"{level.floor.width}x{level.floor.height}"
        files = self.workspace.files
        documents = *files.dungeon_documents, files.constants_document
        is_dirty = any(each.is_dirty for each in documents)
        self.set_heading(f"{dice}{sheet.name or 'Floor'}", size, is_dirty)
        self._about.set_text((sheet.about, f"italic {colours.TORCH}"))
        self._controls.redraw(is_narrow=self.has_class("-narrow"))
        items = self.mode.items()
        self._mode_keys.show(items)
        offers_follow = bool(self._dungeon.selected or not self.view.follows) and not items
        room = self.size.width - 1 - (len(" Follow  ") if offers_follow else 0)
        self._map_key.set_text(*key_line(level, self.painter.overlays, room, self.painter.by_role))
        set_shown(self._about, bool(sheet.about) and not self.has_class("-low"))
        set_shown(self._follow, offers_follow)
        set_shown(self._mode_keys, bool(items))
        set_shown(self._map_key, not items)
        self.update_classes({f"-{name}": name == self.mode.name for name in self._modes})

    def _use_mode(self, action: Callable[..., object], *arguments: object) -> None:
        """Act in the party's or the packs' mode, with the camera following again."""
        self.view.follows = True
        self._control(action, *arguments)

    def _mode_item(self, *keys: str | None) -> MenuItem | None:
        return next((item for item in self.mode.items() if item.key in keys), None)

    def press_in_mode(self, mode: str, key: str) -> None:
        self.action_mode(mode)
        if item := self._mode_item(key):
            self._use_mode(item.run)

    async def on_key(self, event: Key) -> None:
        self._note = []
        if not self.view.has_focus:
            return
        heading = _ARROWS.get(event.key)
        if item := self._mode_item(event.key, event.character):
            self._use_mode(item.run)
        elif heading and self.mode is self._watching:
            self.view.pan(8 * heading[0], 4 * heading[1])
        elif heading:
            self._use_mode(self.mode.arrow, heading)
        else:
            await act_at_once(self, event)
            return
        event.stop()
        event.prevent_default()

    @on(MapView.Clicked)
    def _click_map(self, event: MapView.Clicked) -> None:
        mode = self.mode if event.button == 1 else self._watching
        zoom = self.view.zoom
        square = zoom.square_of(*event.cell)
        creature = self.painter.tokens.near(event.cell)
        if mode is not self._watching:
            self.view.follows = isinstance(mode, PartyMode)
            # To select, a near miss is enough. To act, the click must be on the creature's square.
            if creature and zoom.rows == 1:
                is_on_it = self.painter.tokens.cell_of[creature] == zoom.cell_of(square)
                creature = creature if is_on_it else None
        self._control(mode.click, square, creature)

    @on(VirtualList.Picked, "#log")
    def _go_to_log_line(self, picked: VirtualList.Picked) -> None:
        self._dungeon.go_to_event(picked.item.event)
        if picked.confirmed:
            self.screen.set_focus(self.view)

    @on(VirtualList.Picked, "#roster")
    def _choose_from_roster(self, picked: VirtualList.Picked) -> None:
        self._control(setattr, self._dungeon, "selected", getattr(picked.item, "id", None))
        if picked.confirmed:
            self.screen.set_focus(self.view)

    def _watch(self, id_: str | None) -> None:
        self.view.follows = True
        self._control(setattr, self._dungeon, "selected", id_)

    def on_mouse_down(self) -> None:
        if not self.has_focus_within:
            self.screen.set_focus(self.view)

    def action_play(self) -> None:
        self._control(self._playback.pause if self._playback.playing else self._playback.play)

    def action_jump(self, steps: int) -> None:
        self._control(self._playback.jump, steps)

    def action_restart(self) -> None:
        self._director = Director()
        self._control(self._playback.go_to, 0)

    def action_to_frontier(self) -> None:
        self._control(self._playback.go_to, self._playback.timeline.frontier)

    def action_next_event(self) -> None:
        self._control(self._playback.go_to_next, self.log_lines.passes, self._dungeon.go_to_event)

    def action_previous_event(self) -> None:
        if event := self._playback.previous(self.log_lines.passes):
            self._dungeon.go_to_event(event)
        else:
            self.action_restart()

    def action_speed(self, notches: int) -> None:
        self._control(self._playback.change_speed, notches)

    def action_choose_speed(self) -> None:
        self._prompter.choose("Speed", menus.speeds(self._playback))

    def action_choose_floor(self) -> None:
        self._prompter.choose("Go to a floor", menus.floors(self._dungeon))

    def action_choose_seed(self) -> None:
        items = menus.seeds(self._dungeon, self._prompter, self.action_next_feud)
        self._prompter.choose(f"Seed {self._dungeon.seed}", items)

    def action_zoom(self) -> None:
        self._control(self.painter.next_zoom)

    def action_toggle_letters(self) -> None:
        self._control(self.painter.toggle_letters)

    def action_toggle_roster(self) -> None:
        self.toggle_class("-no-roster")

    def action_record(self) -> None:
        self._control(self._playback.pause)
        ask_for_clip(self.workspace, self._prompter, self.painter)

    def action_select_next(self, by: int) -> None:
        world = self._dungeon.world
        selected = self._dungeon.selected
        if ids := [each.id for each in world.everyone if each.alive or each.id == selected]:
            index = ids.index(selected) + by if selected in ids else min(by, 0)
            self._watch(ids[index % len(ids)])

    def action_follow(self) -> None:
        self.screen.set_focus(self.view)
        self._stays_with_party |= not self._dungeon.selected and self.view.follows
        self._watch(None)

    def action_mode(self, name: str) -> None:
        self.mode = self._modes[name]
        self.screen.set_focus(self.view)
        enter = self._control if self.mode is self._watching else self._use_mode
        enter(self.mode.enter)

    def action_undo(self) -> None:
        self._control(self._dungeon.undo_sheet)

    def action_redo(self) -> None:
        self._control(self._dungeon.redo_sheet)

    def _pause_on_report(self) -> CreatureReport | None:
        """Stop play on the creature in the inspector, and return its report."""
        if report := self._report:
            self._dungeon.selected = report.creature.id
            self._control(self._playback.pause)
        else:
            self._note = [("First click a creature, or press n.", colours.MUTED)]
            self._update()
        return report

    def action_inspect(self) -> None:
        if self.mode.caption() is None and (report := self._pause_on_report()):
            title = "".join(piece[0] for piece in report.heading())
            self.app.push_screen(Help({title: list(report.sections())}))

    def action_cause(self) -> None:
        def choose(name: str) -> None:
            self.post_message(self.ConstantChosen(name))

        if (report := self._pause_on_report()) is None:
            return
        names = list(report.numbers)[:9]
        if not names:
            self.workspace.notify("No constant has a part in what it is doing.")
        elif len(names) == 1 or report.is_decided_by_one:
            choose(names[0])
        else:
            items = numbered((name, partial(choose, name), report.numbers[name]) for name in names)
            self._prompter.choose("Go to the number", items)

    def action_edit_monster(self) -> None:
        if report := self._pause_on_report():
            owner = report.creature.name if isinstance(report.creature, Monster) else PARTY
            self.post_message(self.ConstantChosen(f"{owner}.health"))

    def action_next_feud(self) -> None:
        def watch_this_floor() -> None:
            self.mode = self._watching
            self._stays_with_party = False
            self.view.follows = True

        go_to_next_feud(self._dungeon, self._prompter, watch_this_floor)

    def action_overlays(self) -> None:
        has_roster = not self.has_class("-no-roster")
        roster = MenuItem("R", "The roster", self.action_toggle_roster, menus.dot_if(has_roster))
        self._prompter.choose("Show on the floor", [*menus.overlays(self.painter), roster])

    def action_filter_log(self) -> None:
        inspected = self._report.creature if self._report else None
        items = menus.log_filters(self.log_lines, inspected, len(self._dungeon.world.levels) > 1)
        enlarge = partial(self.toggle_class, "-long-log")
        items.append(
            MenuItem("l", "A longer log", enlarge, menus.dot_if(self.has_class("-long-log")))
        )
        self._prompter.choose("The log shows", items)
