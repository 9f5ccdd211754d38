"""The workbench: three panes over one desk."""

import gc
import sys
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from textual import events, on
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.filter import LineFilter
from textual.screen import Screen
from textual.widget import Widget

from delvewright.analysis.file_kinds import FileKind, kind_of
from delvewright.core.errors import InputError, format_error
from delvewright.core.files import typed_path
from delvewright.core.text import printable
from delvewright.sim.history.timeline import Timeline
from delvewright.ui import palette
from delvewright.ui.errands import Errands
from delvewright.ui.keeper import SECONDS_BETWEEN_ROUNDS, Keeper
from delvewright.ui.panes.constants.pane import ConstantsPane
from delvewright.ui.panes.floor.pane import FloorPane
from delvewright.ui.panes.plan.pane import PlanPane
from delvewright.ui.panes.vault.pane import VaultPane, first_drawn
from delvewright.ui.rebuilder import Rebuilder, Rebuilt
from delvewright.ui.saving import Saver
from delvewright.ui.theme import colours
from delvewright.ui.theme.filters import Daylight, SixteenColours
from delvewright.ui.widgets.captions import Caption, Chip, Pane
from delvewright.ui.widgets.dialogs import Help
from delvewright.ui.widgets.footer import Footer
from delvewright.ui.widgets.menus import OpenDialog
from delvewright.workspace.documents.document import Document
from delvewright.workspace.documents.open_files import Desk
from delvewright.workspace.documents.vault import Entry, VaultDocument
from delvewright.workspace.rebuild import BuildResult, BuiltFloor
from delvewright.workspace.recovery import remember

S = TypeVar("S", bound=Screen[Any])
_ROOM_FOR_THREE = (140, 36)
_SWITCH_SECONDS = 0.0005
_PANE_OF_KIND = {FileKind.VAULTS: "vault", FileKind.CONSTANTS: "constants", FileKind.SHEET: "floor"}


def _layout_for(width: int, height: int) -> str:
    return "-roomy" if width >= _ROOM_FOR_THREE[0] and height >= _ROOM_FOR_THREE[1] else "-tabs"


def _anywhere(key: str, action: str, tooltip: str) -> Binding:
    return Binding(key, action, tooltip=tooltip, show=False, priority=True)


class WorkbenchApp(App[None]):
    TITLE = "delvewright"
    CSS_PATH = "app.tcss"
    AUTO_FOCUS = None
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f1", "help", tooltip="Help: every key, and the map's signs", show=False),
        _anywhere("f2", "go('vault')", "Go to the vault pane"),
        _anywhere("f3", "go('constants')", "Go to the constants pane"),
        _anywhere("f4", "go('floor')", "Go to the floor pane"),
        _anywhere("f5", "fill", "Fill the screen with this pane, or stop"),
        Binding(
            "ctrl+o",
            "open",
            tooltip="Open a vault file, folder, constants file or sheet",
            show=False,
        ),
        Binding("ctrl+r", "reread", tooltip="Read the open files again", show=False),
        Binding(
            "ctrl+s", "save", "Save", tooltip="Save this file; if it has no changes, all that have"
        ),
        Binding("ctrl+q", "quit", "Quit", tooltip="Quit"),
    ]

    def __init__(self, desk: Desk, timeline: Timeline, light: bool = False) -> None:
        super().__init__()
        has_sixteen = self.console.color_system in ("standard", "windows") and sys.stdin.isatty()
        self._lighting = Daylight(light), SixteenColours(has_sixteen)
        self.desk = desk
        self.vault_pane = VaultPane(desk)
        self.constants_pane = ConstantsPane(desk.constants)
        self.floor_pane = FloorPane(
            lambda: self.desk, timeline, lambda: self.rebuilder.request(at_once=True)
        )
        self.rebuilder = Rebuilder(self, BuildResult(desk.recipe, timeline))
        self.plan_pane = PlanPane(self.rebuilder.staged.specimens[0])
        self.panes = {
            pane.id: pane for pane in (self.vault_pane, self.constants_pane, self.floor_pane)
        }
        self._editors, self._views = (
            (self.vault_pane, self.constants_pane),
            (self.floor_pane, self.plan_pane),
        )
        self.pane: Pane = self.panes[_PANE_OF_KIND[desk.first_kind]]
        self._is_whole = False
        self.quit_by_user = False
        self.fault: Exception | None = None
        self._heading = Caption("heading")
        self.keeper = Keeper(self, lambda: self.desk, self._document_replaced)
        self.saver = Saver(self, lambda: self.desk, self._show_state)
        self.errands = Errands(self)
        self.register_theme(colours.THEME)
        # Assigning the theme would have the style sheet parsed a second time.
        self.set_reactive(App.theme, colours.THEME.name)
        self.stylesheet.set_variables(self.get_css_variables())
        # Before anything is mounted, since each change of class restyles all that is.
        self.add_class(f"-on-{self.pane.id}", _layout_for(*self.console.size), update=False)

    def compose(self) -> ComposeResult:
        """Only the first pane, which is drawn before the others are mounted."""
        with Horizontal(id="top", classes="bar"):
            for key, name in enumerate(self.panes, 2):
                yield Chip(f"F{key} {str(name).title()}", f"app.go({name!r})", id=f"to-{name}")
            yield self._heading
            yield Chip("F5 Fill", "app.fill", id="to-fill")
            yield Chip("F1 Help", "app.help", id="to-help")
        with Horizontal(id="panes"):
            with Vertical(id="editors"):
                yield from (pane for pane in self._editors if pane is self.pane)
            yield from (pane for pane in self._views if pane is self.pane)
        yield Footer()

    def on_mount(self) -> None:
        self.screen.set_focus(self.pane.main)
        # In the app's own queue, so that no key is handled half way through.
        self.call_after_refresh(self.call_later, self._mount_the_rest)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent):
            await self._mount_the_rest()
        await super().on_event(event)

    async def _mount_the_rest(self) -> None:
        if self._is_whole:
            return
        self._is_whole = True
        with self.batch_update():
            for holder, panes in (("#editors", self._editors), ("#panes", self._views)):
                for place, pane in enumerate(panes, holder == "#panes"):
                    if pane is not self.pane:
                        parent = self.screen.query_one(holder)
                        await parent.mount(
                            pane, before=place if place < len(parent.children) else None
                        )
            self._start()
        self.set_interval(SECONDS_BETWEEN_ROUNDS, self.keeper.make_round)
        self.keeper.greet()
        if not self.is_headless:
            gc.freeze()
            gc.enable()
            # Each read and write of the terminal waits this long for a thread that is building.
            sys.setswitchinterval(_SWITCH_SECONDS)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *(each for each in self._lighting if each.enabled)]

    def action_toggle_light(self) -> None:
        self._lighting[0].enabled = not self._lighting[0].enabled
        for screen in self.screen_stack:
            for widget in screen.walk_children(Widget, with_self=True):
                widget.refresh()

    def show_floor(self, afresh: bool = False) -> None:
        staged = self.rebuilder.staged
        warnings = [*map(str, self.desk.warnings), *staged.timeline.world.warnings]
        self.floor_pane.load(staged.timeline, warnings, afresh)
        self.plan_pane.load(self.specimen, staged.before)
        self.plan_pane.view.show_at_once()
        self.choose_view()

    def _start(self) -> None:
        self.show_floor(afresh=True)
        self.set_class(self.desk.first_kind is FileKind.CONSTANTS, "-for-tuning")
        self.action_go(_PANE_OF_KIND[self.desk.first_kind])
        remember(self.desk.paths)
        if self.desk.warnings:
            more = "\nFor all warnings: ctrl+p, warnings." if len(self.desk.warnings) > 1 else ""
            self.notify(
                printable(str(self.desk.warnings[0])) + more,
                severity="warning",
                timeout=10,
                markup=False,
            )

    def on_resize(self, event: events.Resize) -> None:
        self.update_classes(
            {name: name == _layout_for(*event.size) for name in ("-roomy", "-tabs")}
        )

    def on_descendant_focus(self) -> None:
        pane = next((pane for pane in self.panes.values() if pane.has_focus_within), self.pane)
        if pane is not self.pane:
            self._activate(pane)

    def _activate(self, pane: Pane) -> None:
        self.pane = pane
        self._show_heading()
        self.update_classes({f"-on-{name}": name == pane.id for name in self.panes})
        self.choose_view()

    def choose_view(self, insist: bool = False) -> None:
        """Beside the constants is the plan, unless a moment of play is being tuned."""
        in_play = self.floor_pane.timeline.has_begun and not insist
        self.set_class(self.pane is self.constants_pane and not in_play, "-planning")
        if self.plan_pane.specimen is not self.specimen:
            self.plan_pane.load(self.specimen)

    @property
    def specimen(self) -> BuiltFloor:
        return self.rebuilder.staged.specimens[self.floor_pane.floor_number - 1]

    def _show_state(self) -> None:
        self.vault_pane.sidebar.shelf.refresh()
        self.vault_pane.sync()
        self.constants_pane.show_state()
        self.floor_pane.show_state()
        remember(
            [self._document_in_view().path] if not self._document_in_view().needs_new_path else []
        )

    def _document_replaced(self, document: Document) -> None:
        """By a reload or a recovery."""
        pane = self.vault_pane
        if isinstance(document, VaultDocument):
            pane.restructured()
            if document.is_dirty:
                changed = filter(document.has_changed, range(len(document.book.vaults)))
                pane.open(Entry(document, next(changed, 0)))
                self.action_go("vault")
        elif document is self.desk.constants:
            self.constants_pane.replace_text(self.desk.constants)
        self.regenerate()

    @on(Pane.Retitled)
    def _show_heading(self) -> None:
        self._heading.say(self.pane.heading)

    @on(VaultPane.Changed)
    @on(ConstantsPane.Changed)
    def regenerate(self) -> None:
        if self._is_whole:
            self.rebuilder.request()

    def on_rebuilt(self, event: Rebuilt) -> None:
        self.rebuilder.receive(event)

    @on(FloorPane.Tuned)
    def _go_to_constant(self, event: FloorPane.Tuned) -> None:
        self.action_go("constants")
        self.constants_pane.go_to(event.constant)

    def play_run(self, dice_seed: int) -> None:
        self.desk.dice_seed, self.floor_pane.playback.speed = dice_seed, 1
        self.action_go("floor")
        self.rebuilder.request(partial(self.floor_pane.attempt, self.floor_pane.playback.play))

    def kept_screen(self, kind: type[S]) -> S:
        """The same one each time, with its form and its results."""
        if not self.is_screen_installed(kind.__name__):
            self.install_screen(kind(), kind.__name__)
        return self.get_screen(kind.__name__, kind)

    def action_errand(self, name: str) -> None:
        getattr(self.errands, name)()

    def action_reseed(self, by: int) -> None:
        self.desk.seed, self.desk.dice_seed = self.desk.sheet.seed + by, None
        self.regenerate()

    def action_change_floor(self, by: int) -> None:
        self.floor_pane.action_change_floor(by)
        self.choose_view(insist=self.has_class("-planning"))

    async def action_plan(self, action: str) -> None:
        self.choose_view(insist=True)
        await self.run_action(action, self.plan_pane)

    @on(VaultPane.Tried)
    def _try_vault(self) -> None:
        def look() -> None:
            if not self.floor_pane.region.area:
                self.action_go("floor")
            self.floor_pane.look_at_vault()

        self.rebuilder.request(look)

    def complain(self, error: Exception) -> None:
        self.clear_notifications()
        lines = "\n".join(map(printable, format_error(error).split("\n")[:5]))
        self.notify(lines, severity="error", timeout=10, markup=False)

    def _fatal_error(self) -> None:
        """In place of Textual's traceback: the command line reports it, and rescues the work."""
        self.fault = self._exception
        self._close_messages_no_wait()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action not in ("go", "fill") or len(self.screen_stack) == 1

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        return palette.commands(self)

    def action_go(self, name: str | None) -> None:
        self._activate(self.panes[name])
        self.screen_stack[0].set_focus(self.pane.main)

    def action_fill(self) -> None:
        self.toggle_class("-filled")

    def action_help(self) -> None:
        self.push_screen(Help(palette.help_sections(self)))

    def action_warnings(self) -> None:
        warnings = [("!", warning) for warning in self.floor_pane.warnings]
        self.push_screen(Help({"Warnings": warnings or [("", "None.")]}))

    def _unsaved(self) -> list[Document]:
        self.constants_pane.catch_up()
        self.vault_pane.record.catch_up()
        if objection := self.vault_pane.record.objection:
            self.notify(printable(f"In the vault, {objection}."), severity="warning", markup=False)
        return self.desk.unsaved

    def _document_in_view(self) -> Document:
        if self.pane is self.vault_pane:
            return self.vault_pane.easel.entry.document
        return self.desk.sheet_document if self.pane is self.floor_pane else self.desk.constants

    def action_save_all(self) -> None:
        self.saver.save(self._unsaved())

    def action_save(self) -> None:
        unsaved, in_view = self._unsaved(), [self._document_in_view()]
        if documents := [each for each in unsaved if each in in_view] or unsaved:
            self.saver.save(documents)
        else:
            self.notify("No changes to save.", timeout=2)

    def action_save_as(self) -> None:
        self._unsaved()
        self.saver.save_as(self._document_in_view())

    def action_open(self) -> None:
        def chosen(typed: str | None) -> None:
            path = typed_path(typed or "")
            if typed and kind_of(path) is FileKind.VAULTS:
                self._add_vaults(path)
            elif typed and kind_of(path) is FileKind.CONSTANTS:
                self.errands.use_constants(path)
            elif typed:
                self.open(path)

        self.push_screen(OpenDialog(), chosen)

    def _add_vaults(self, path: Path) -> None:
        try:
            entries = self.desk.add_vaults(path)
        except InputError as error:
            self.complain(error)
            return
        remember([path])
        self.vault_pane.sidebar.clear_filter()
        self.vault_pane.open(first_drawn(entries))
        self.action_go("vault")

    def action_reread(self) -> None:
        self.open(*self.desk.paths, dialect=self.desk.dialect)

    def open(self, *paths: Path, dialect: str | None = None) -> None:
        def replace_desk() -> None:
            try:
                desk = Desk(paths, dialect)
                timeline = Timeline(desk.recipe.stage())
            except InputError as error:
                self.complain(error)
                return
            self.desk = desk
            self.rebuilder.start_from(BuildResult(desk.recipe, timeline))
            self.vault_pane.load(desk)
            self.constants_pane.load(desk.constants)
            self._start()

        self.saver.settle(self._unsaved(), replace_desk)

    async def action_quit(self) -> None:
        def leave() -> None:
            self.quit_by_user = True
            self.keeper.leave()
            self.exit()

        if len(self.screen_stack) == 1:
            self.saver.settle(self._unsaved(), leave)
