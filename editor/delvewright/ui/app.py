"""The app: three panes over one workspace, and the commands that reach across them."""

import math
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events, on
from textual.app import ComposeResult, SystemCommand
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.filter import LineFilter
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Static

from delvewright.analysis.input_files import FileKind, kind_of
from delvewright.analysis.projects import is_project
from delvewright.core import shipped
from delvewright.core.constants.generator import Generator
from delvewright.core.files import expand_home
from delvewright.core.registry import PLUGINS
from delvewright.ui import commands
from delvewright.ui.interpreter import tune_for_keys
from delvewright.ui.pane_arranger import PaneArranger
from delvewright.ui.panes.pane import Pane
from delvewright.ui.prompts import dungeon as dungeon_prompts
from delvewright.ui.prompts.recovery import RecoveryPrompts
from delvewright.ui.prompts.saving import SavePrompts
from delvewright.ui.proposal_bar import ProposalBar
from delvewright.ui.theme import colours
from delvewright.ui.theme.filters import LightThemeFilter, SixteenColourFilter
from delvewright.ui.toasts import Toasts
from delvewright.ui.trouble_bar import TroubleBar
from delvewright.ui.widgets.dialogs import Help, OpenDialog, Prompter
from delvewright.ui.widgets.input_order import OrderedInputApp
from delvewright.ui.widgets.key_bar import Footer
from delvewright.ui.widgets.labels import Chip, TextLabel, to_content
from delvewright.ui.widgets.textual_internals import SparingRestyler, SparingScreen
from delvewright.workspace.documents.constants import ConstantsDocument
from delvewright.workspace.documents.document import Document
from delvewright.workspace.documents.vault import VaultDocument
from delvewright.workspace.events import (
    BuildFinished,
    FileConflict,
    FilesOpened,
    FloorChosen,
    Notice,
)
from delvewright.workspace.last_vault import remember_vault
from delvewright.workspace.pane_layout import Job
from delvewright.workspace.user_state import remember
from delvewright.workspace.workspace import Workspace

if TYPE_CHECKING:
    from delvewright.ui.batches import Batches
    from delvewright.ui.panes.constants.pane import ConstantsPane
    from delvewright.ui.panes.floor.pane import FloorPane
    from delvewright.ui.panes.plan.pane import PlanPane
    from delvewright.ui.panes.vault.pane import VaultPane

_ROOM_FOR_THREE = (140, 36)
_POLL_SECONDS = 0.5
_SECONDS_TO_START = 0.3
_SECONDS_FOR_A_KEY = 0.05
_WELCOME = " is a workbench for roguelike dungeons."
_PANE_NAMES = ("vault", "constants", "floor")
_FOLDER = Path(__file__).parent
_LATER_STYLE_SHEETS = (
    *(_FOLDER / "panes" / name / "pane.tcss" for name in (*_PANE_NAMES, "plan")),
    _FOLDER / "widgets" / "dialogs.tcss",
    _FOLDER / "screens" / "screens.tcss",
)
"""The first frame waits only for the style sheets of the app and of the first pane."""
_PANE_OF_KIND = {FileKind.VAULTS: "vault", FileKind.CONSTANTS: "constants", FileKind.SHEET: "floor"}


def _is_roomy(width: int, height: int) -> bool:
    return width >= _ROOM_FOR_THREE[0] and height >= _ROOM_FOR_THREE[1]


class _MainScreen(SparingScreen):
    def on_screen_resume(self, event: events.ScreenResume) -> None:
        """Spare the first frame a restyling of widgets that have only just been styled."""
        if not self.stack_updates:
            event.refresh_styles = False


class WorkbenchApp(OrderedInputApp, SparingRestyler):
    TITLE = "delvewright"
    AUTO_FOCUS = None
    BINDINGS: ClassVar[list[BindingType]] = commands.bindings("app")

    def __init__(self, workspace: Workspace, light: bool = False) -> None:
        super().__init__()
        has_sixteen = self.console.color_system in ("standard", "windows") and sys.stdin.isatty()
        self._daylight = LightThemeFilter(light)
        self._sixteen_colours = SixteenColourFilter(has_sixteen)
        self.workspace = workspace
        first_pane = _PANE_OF_KIND[workspace.files.first_kind]
        self.pane = self._pane_named(first_pane)
        self.css_path = [_FOLDER / "app.tcss", _FOLDER / "panes" / first_pane / "pane.tcss"]
        self.quit_by_user = False
        self.first_line: tuple[VaultDocument, int] | None = None
        """The line of a vault file that the user asked to start on."""
        self._has_all_panes = False
        self._has_key_since_poll = False
        self._shares: tuple[str | None, str | None] = None, None
        self._toasts = Toasts(self.notify, self.clear_notifications)
        self._heading = TextLabel("heading")
        self._prompter = Prompter(self.push_screen, workspace.attempt)
        self._arranger = PaneArranger(workspace, self._prompter, self._arrange)
        self._editors = Vertical(id="editors")
        self._saving = SavePrompts(workspace, self._prompter)
        self._recovery = RecoveryPrompts(workspace, self._prompter, self._show_recovered)
        self._asked_about: set[tuple[str, Path]] = set()
        self._deaf_until = -math.inf
        """Keys from before this time were typed ahead of a question, and do not answer it."""
        self.register_theme(colours.THEME)
        # Assigning the theme would have the style sheets parsed twice.
        self.set_reactive(WorkbenchApp.theme, colours.THEME.name)
        self.stylesheet.set_variables(self.get_css_variables())
        self._is_roomy = _is_roomy(*self.console.size)
        self._is_filled = False
        self._is_planning = False
        self._arrange()

    # The first frame comes sooner if each pane's code is loaded only when the pane is needed.

    @cached_property
    def vault_pane(self) -> "VaultPane":
        from delvewright.ui.panes.vault.pane import VaultPane

        return VaultPane(self.workspace)

    @cached_property
    def constants_pane(self) -> "ConstantsPane":
        from delvewright.ui.panes.constants.pane import ConstantsPane

        return ConstantsPane(self.workspace)

    @cached_property
    def floor_pane(self) -> "FloorPane":
        from delvewright.ui.panes.floor.pane import FloorPane

        pane = FloorPane(self.workspace)
        pane.painter.is_lit = not self._sixteen_colours.enabled
        return pane

    @cached_property
    def plan_pane(self) -> "PlanPane":
        from delvewright.ui.panes.plan.pane import PlanPane

        return PlanPane(self.workspace)

    def _pane_named(self, name: str) -> Pane:
        pane: Pane = getattr(self, f"{name}_pane")
        return pane

    @property
    def panes(self) -> dict[str, Pane]:
        return {name: self._pane_named(name) for name in _PANE_NAMES}

    def get_default_screen(self) -> Screen[object]:
        return _MainScreen(id="_default")

    def compose(self) -> ComposeResult:
        """Yield only the first pane. It is drawn sooner if the others are mounted afterwards."""
        with Horizontal(id="top", classes="bar"):
            for key, name in enumerate(_PANE_NAMES, 2):
                yield Chip(f"F{key} {name.title()}", f"app.go({name!r})", id=f"to-{name}")
            yield self._heading
            yield Chip("F12 Panes", "app.panes", "Hide and resize the panes", id="to-panes")
            yield Chip("F5 Fill", "app.fill", "Fill the screen with this pane", id="to-fill")
            yield Chip("F1 Help", "app.help", id="to-help")
        if self.workspace.files.job is Job.TOUR:
            with Horizontal(id="welcome", classes="bar"):
                yield Static(to_content(("Delvewright", "bold"), _WELCOME), id="welcome-text")
                yield Chip("New project", "app.new_project", "N")
                yield Chip("Open", "app.open", "ctrl+o")
        with Horizontal(id="panes"):
            with self._editors:
                if self.pane.id != "floor":
                    yield self.pane
            if self.pane.id == "floor":
                yield self.pane
        yield Footer()

    def on_mount(self) -> None:
        self._pause_workers(_SECONDS_TO_START)
        self.screen.set_focus(self.pane.main)
        # In the app's own queue, so that no key is handled half way through.
        self.call_after_refresh(self.call_later, self._finish_starting)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.InputEvent):
            await self._finish_starting()
            if event.time < self._deaf_until:
                return
        if isinstance(event, events.Key) and not event.is_forwarded:
            self._pause_workers(_SECONDS_FOR_A_KEY)
            self._has_key_since_poll = True
        await super().on_event(event)

    def _pause_workers(self, seconds: float) -> None:
        """Keep the interpreter for the screen. Sharing it with a thread takes twice as long."""
        if not self.is_headless:
            self.workspace.workers.pause(seconds)

    async def _finish_starting(self) -> None:
        if self._has_all_panes:
            return
        self._has_all_panes = True
        self.stylesheet.read_all(_LATER_STYLE_SHEETS)
        self.stylesheet.parse()
        editors = self._editors
        with self.batch_update():
            bars = TroubleBar(self.workspace), ProposalBar(self.workspace.dungeon)
            await self.screen.mount(*bars, before="#panes")
            if self.pane is not self.vault_pane:
                await editors.mount(self.vault_pane, before=0 if editors.children else None)
            if self.pane is not self.constants_pane:
                await editors.mount(self.constants_pane)
            views = (pane for pane in (self.floor_pane, self.plan_pane) if pane is not self.pane)
            await self.query_one("#panes").mount(*views)
            await self.vault_pane.finish_starting()
            self._show_first_pane()
        self.refresh()  # Textual drops a repaint that falls within a batch, as after a SIGCONT.
        self.workspace.workers.deliver_through(partial(self.call_later, self._take_results))
        self._toasts.follow(self.workspace.events)
        subscribe = self.workspace.events.subscribe
        subscribe(FilesOpened, lambda _: self._show_first_pane())
        subscribe(BuildFinished, lambda _: self._choose_view())
        subscribe(FloorChosen, lambda _: self.plan_pane.follow_floor())
        subscribe(FileConflict, lambda event: self._saving.ask_to_reload(event.document))
        for warning in PLUGINS.warnings:
            self.workspace.notify(warning, "warning")
        self._poll_timer = self.set_interval(_POLL_SECONDS, self._poll)
        if self.first_line:
            self.vault_pane.go_to_line(*self.first_line)
        self._recovery.offer(of_all_files=False)
        self._ask_about_new_generators()
        if len(self.screen_stack) > 1:
            self._deaf_until = events.Event().time
        if not self.is_headless:
            tune_for_keys()

    def _take_results(self, deliver: Callable[[], object]) -> None:
        """Take on what background work has found, unless the widgets are being removed."""
        if self.is_running:
            deliver()

    def _poll(self) -> None:
        self.flush_editors()  # Or a reload could replace keys that are still in the queue.
        self.workspace.autosave()
        is_typing = self._has_key_since_poll  # Looking at many files would hold up the next key.
        self._has_key_since_poll = False
        if len(self.screen_stack) == 1 and not is_typing:
            self.workspace.check_files()
            self._ask_about_new_generators()

    def _ask_about_new_generators(self) -> None:
        """Ask once about each that the files name, but not while its name is being typed."""
        new = {generator.identity for generator in self.workspace.untrusted} - self._asked_about
        if new and len(self.screen_stack) == 1 and not self.workspace.files.unsaved:
            self._asked_about |= new
            self.action_run_generator()
            self._deaf_until = events.Event().time

    def action_run_generator(self) -> None:
        dungeon_prompts.ask_to_run_generators(self.workspace, self._prompter)

    def get_line_filters(self) -> Sequence[LineFilter]:
        own = (self._daylight, self._sixteen_colours)
        return [*super().get_line_filters(), *(each for each in own if each.enabled)]

    def action_toggle_light(self) -> None:
        self._daylight.enabled = not self._daylight.enabled
        for screen in self.screen_stack:
            for widget in screen.walk_children(Widget, with_self=True):
                widget.refresh()

    # The panes

    def _show_first_pane(self) -> None:
        files = self.workspace.files
        self._arranger.follow_job()
        self.action_go(_PANE_OF_KIND[files.first_kind])
        remember(files.paths)
        if files.warnings:
            more = "\nFor all warnings: ctrl+p, warnings." if len(files.warnings) > 1 else ""
            self._toasts.show(Notice(f"{files.warnings[0]}{more}", "warning"))

    def on_resize(self, event: events.Resize) -> None:
        self._is_roomy = _is_roomy(*event.size)
        self._arrange()

    def _arrange(self) -> None:
        """Hide the panes that are not wanted, and give the others their shares."""
        arranger = self._arranger
        hidden = arranger.hidden(str(self.pane.id))
        is_shared = self._is_roomy and not self._is_filled
        self.update_classes(
            {
                **{f"-on-{name}": name == self.pane.id for name in _PANE_NAMES},
                **{f"-no-{name}": name in hidden for name in _PANE_NAMES},
                "-roomy": self._is_roomy,
                "-tabs": not self._is_roomy,
                "-filled": self._is_filled,
                "-spread": self._is_roomy and (not is_shared or "floor" in hidden),
                "-planning": self._is_planning,
                "-touring": arranger.job is Job.TOUR,
            }
        )
        width = f"{arranger.layout.width}%" if is_shared and "floor" not in hidden else None
        height = f"{arranger.layout.height}%" if is_shared and "constants" not in hidden else None
        if (width, height) != self._shares:  # Setting them has the screen laid out again.
            self._shares = width, height
            self._editors.styles.width = width
            self.vault_pane.styles.height = height

    def action_panes(self) -> None:
        if len(self.screen_stack) == 1:
            self._arranger.offer_menu()

    @on(Pane.BorderDragged)
    def _move_border(self, event: Pane.BorderDragged) -> None:
        now = self._arranger.layout
        editors = self._editors.region
        if event.is_upright:
            width = round(100 * event.to.x / self.size.width)
            self._arranger.use(now.resized(width, now.height))
        else:
            height = round(100 * (event.to.y - editors.y) / editors.height)
            self._arranger.use(now.resized(now.width, height))

    def on_descendant_focus(self) -> None:
        if self.pane.has_focus_within:
            return
        for pane in self.panes.values():
            if pane.has_focus_within:
                self._activate(pane)

    def _activate(self, pane: Pane) -> None:
        self.pane = pane
        self._show_heading()
        self._choose_view()

    def _choose_view(self, prefer_plan: bool = False) -> None:
        """Show the plan beside the constants, unless a moment of play is being tuned."""
        is_in_play = self.workspace.dungeon.playback.timeline.has_begun and not prefer_plan
        self._is_planning = self.pane is self.constants_pane and not is_in_play
        self._arrange()
        self.plan_pane.follow_floor()

    @on(Pane.Retitled)
    def _show_heading(self) -> None:
        self._heading.set_text(self.pane.heading)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("accept_proposal", "undo_proposal"):
            has_the_keys = len(self.screen_stack) == 1 and self.pane is not self.vault_pane
            return has_the_keys and self.workspace.dungeon.proposal is not None
        return action not in ("go", "fill") or len(self.screen_stack) == 1

    def action_command_palette(self) -> None:
        """Open the palette, but not over a dialog: a command could delete what that asks about."""
        if len(self.screen_stack) == 1:
            super().action_command_palette()

    def action_go(self, name: str) -> None:
        self._activate(self.panes[name])
        self.screen_stack[0].set_focus(self.pane.main)

    def action_fill(self) -> None:
        self._is_filled = not self._is_filled
        self._arrange()

    async def action_plan(self, action: str) -> None:
        self._choose_view(prefer_plan=True)
        await self.run_action(action, self.plan_pane)

    def action_help(self) -> None:
        self.push_screen(Help(commands.help_sections(str(self.pane.id))))

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for title, about, scope, command in commands.palette_entries(str(self.pane.id)):
            yield SystemCommand(title, about, partial(self._run_from_palette, scope, command))
        for sheet in shipped.SCENES:
            title = f"Example: {sheet.stem.replace('_', ' ')}"
            yield SystemCommand(title, "Open this shipped sheet", partial(self._open_afresh, sheet))

    async def _run_from_palette(self, scope: str, command: commands.Command) -> None:
        if scope == "party":
            self.action_go("floor")
            self.floor_pane.press_in_mode("party", command.keys)
        elif scope == "plan":
            self.action_go("constants")
            await self.action_plan(command.action)
        else:
            if scope in self.panes and scope != self.pane.id:
                self.action_go(scope)
            await self.run_action(command.action, self.panes.get(scope))

    # The dungeon

    def action_reseed(self, by: int) -> None:
        self.workspace.dungeon.set_seed(self.workspace.dungeon.seed + by)

    def action_ask_seed(self) -> None:
        dungeon_prompts.ask_seed(self.workspace.dungeon, self._prompter)

    def action_change_floor(self, by: int) -> None:
        self.workspace.dungeon.change_floor(by)
        self._choose_view(prefer_plan=self._is_planning)

    def action_warnings(self) -> None:
        warnings = [("!", warning) for warning in self.workspace.warnings]
        self.push_screen(Help({"Warnings": warnings or [("", "None.")]}))

    def action_freeze(self) -> None:
        self.action_go("floor")
        self.floor_pane.press_in_mode("packs", "Z")

    def action_try_vault(self) -> None:
        def look() -> None:
            if self._is_filled or not self._is_roomy or self.has_class("-no-floor"):
                self.action_go("floor")
            self.floor_pane.look_at_vault()

        self.workspace.edit_vault(self.workspace.try_vault, look)

    async def on_floor_pane_constant_chosen(self, event: "FloorPane.ConstantChosen") -> None:
        self.action_go("constants")
        await self.constants_pane.go_to_link(event.name)

    async def action_edit(self, page: str) -> None:
        self.action_go("constants")
        await self.constants_pane.action_show_page(page)

    def on_dungeon_page_painting_asked(self) -> None:
        self.action_go("vault")

    def action_new_project(self) -> None:
        dungeon_prompts.ask_new_project(self._prompter, self._open_afresh)

    def action_export(self) -> None:
        self.workspace.attempt(dungeon_prompts.export_floor, self.workspace, self._prompter)

    def action_save_scene(self) -> None:
        self.workspace.attempt(dungeon_prompts.save_scene, self.workspace, self._prompter)

    @cached_property
    def _batches(self) -> "Batches":
        from delvewright.ui.batches import Batches  # The app starts sooner without it.

        panes = self.constants_pane, self.floor_pane
        batches = Batches(self.workspace.dungeon, self._prompter, *panes, self.action_go)
        batches.install_in(self)
        return batches

    def action_batch(self, name: str) -> None:
        self._batches.open(name)

    def action_accept_proposal(self) -> None:
        self.workspace.dungeon.accept_proposal()

    def action_undo_proposal(self) -> None:
        self.workspace.attempt(self.workspace.dungeon.undo_proposal)

    # The files

    def flush_editors(self) -> None:
        """Bring the documents up to what has just been typed."""
        self.constants_pane.flush()
        self.vault_pane.flush()

    def _document_in_view(self) -> Document[Any]:
        files = self.workspace.files
        painted = self.workspace.editor.ref.document
        if self.pane is self.vault_pane and painted is not files.floor_maps:
            return painted
        if self.pane is self.constants_pane and not self.constants_pane.form:
            return files.constants_document
        return files.sheet_document

    def action_save(self) -> None:
        self.flush_editors()
        self.workspace.find_missing_files()
        if documents := self.workspace.files.to_save_with(self._document_in_view()):
            self.workspace.attempt(self._saving.save, documents)
        else:
            self.workspace.notify("No changes to save.")

    def action_save_all(self) -> None:
        self.flush_editors()
        self.workspace.find_missing_files()
        self.workspace.attempt(self._saving.save, self.workspace.files.unsaved)

    def action_save_as(self) -> None:
        self.flush_editors()
        self._saving.save_as(self._document_in_view())

    def action_recover(self) -> None:
        self.flush_editors()
        self._recovery.offer(of_all_files=True)

    def _show_recovered(self, document: Document[Any]) -> None:
        if isinstance(document, VaultDocument):
            self.action_go("vault")
        else:
            self.action_go("constants" if isinstance(document, ConstantsDocument) else "floor")

    def action_open(self) -> None:
        def open_path(typed: str) -> None:
            path = expand_home(typed)
            kind = kind_of(path, self.workspace.files.encoding)
            if kind is FileKind.VAULTS and not is_project(path):
                self.workspace.add_vaults(path)
                self.action_go("vault")
            elif kind is FileKind.CONSTANTS:
                self._use_constants(path, named_by_user=True)
            else:
                self._open_afresh(path)

        self._prompter.ask(OpenDialog(), open_path)

    def action_switch_constants(self) -> None:
        use = partial(self._use_constants, named_by_user=False)
        dungeon_prompts.choose_constants(self.workspace, self._prompter, use)

    def _use_constants(self, path: Path, named_by_user: bool) -> None:
        self.constants_pane.flush()
        self.workspace.use_constants(path, named_by_user)
        self.action_go("constants")

    def action_tour(self) -> None:
        dungeon_prompts.choose_scene(self._prompter, self._open_afresh)

    def action_reread(self) -> None:
        files = self.workspace.files
        self._open_afresh(*files.paths, dialect=files.dialect, generator=files.generator)

    def _open_afresh(
        self, *paths: Path, dialect: str | None = None, generator: Generator | None = None
    ) -> None:
        def load() -> None:
            self._prompter.wait_for(
                "Opening",
                partial(self.workspace.load, paths, dialect, generator),
                lambda loaded: self.workspace.replace_files(loaded.result()),
            )

        self.flush_editors()
        remember_vault(self.workspace.files, self.workspace.editor.ref)
        self._saving.before_closing(load)

    async def action_quit(self) -> None:
        def leave() -> None:
            self.quit_by_user = True
            self._poll_timer.stop()
            self.workspace.close()
            self.exit()

        if len(self.screen_stack) == 1:
            self.flush_editors()
            self._saving.before_closing(leave)
