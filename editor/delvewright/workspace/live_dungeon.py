"""Keeps the dungeon of the open files built, and plays it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from delvewright.analysis.recipe import Recipe, make_recipe
from delvewright.core.errors import InputError, format_error
from delvewright.dungeon.floor_cache import FloorCache
from delvewright.dungeon.sheet.model import Sheet
from delvewright.dungeon.sheet.writer import SheetText
from delvewright.dungeon.stamping.trial import TriedRoll
from delvewright.sim.clock import steps
from delvewright.sim.state.world import Event, Level, World
from delvewright.workspace import events
from delvewright.workspace.background import WorkerGroup
from delvewright.workspace.documents.document import redo_latest, undo_latest
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.documents.text import TextState
from delvewright.workspace.editors.floor_editor import FloorEditor
from delvewright.workspace.editors.monster_editor import MonsterEditor
from delvewright.workspace.editors.sheet_packs import SheetPacks
from delvewright.workspace.editors.value_editor import Proposal, ValueEditor
from delvewright.workspace.gallery import SeedGallery
from delvewright.workspace.generators import Generators
from delvewright.workspace.pane_layout import Job
from delvewright.workspace.playback import Playback
from delvewright.workspace.rebuild import (
    BuildResult,
    BuiltFloor,
    NewFloors,
    Rebuilder,
    build,
    is_large,
    stand_in_for,
)
from delvewright.workspace.wants import FloorWants

_QUICK_BUILD = 0.05  # Seconds.


class LiveDungeon:
    """Owns the seed, the floor in view and playback, and makes the edits of the sheet."""

    def __init__(
        self,
        files: OpenFiles,
        bus: events.EventBus,
        workers: WorkerGroup,
        generators: Generators,
        run_lua: bool,
    ) -> None:
        """Build the dungeon of the files. Raises InputError."""
        self.events = bus
        self._workers = workers
        self._generators = generators
        self._run_lua = run_lua
        self._cache = FloorCache()
        self._edit_group: object = None
        self._is_saving = False
        first = self.first_build_of(files)
        self.playback = Playback(first.timeline)
        self._rebuilder = Rebuilder(
            workers.new(), self._cache, self._show_floors, self._show_build, self._fail
        )
        self.gallery = SeedGallery(workers.new(), bus, bus.report)
        self.wants = FloorWants(workers.new(), bus)
        self.open(files, first)

    def first_build_of(self, files: OpenFiles) -> BuildResult:
        """Build what is shown when the files open, on any thread. Raises InputError."""
        # A generator may hang, so even a trusted one runs only once the files are open.
        recipe = self._recipe_of(files).with_generators(lambda _: None)
        if is_large(recipe.sheet):
            return stand_in_for(recipe, self._cache)
        try:
            return build(recipe, self._cache)
        except InputError:
            if files.job is not Job.VAULTS:
                raise
            # Vaults can be edited without a floor. The next build tells the user why it has none.
            return stand_in_for(recipe, self._cache)

    def open(self, files: OpenFiles, first: BuildResult) -> None:
        """Start afresh with these files, and with their first build."""
        self.files = files
        files.floor_maps.edit_sheet = self.edit_sheet
        self._seed: int | None = None
        self._dice_seed: int | None = None
        """Each stands in for the sheet's, whose file it does not change."""
        self._written_seed = files.sheet_document.sheet.seed
        self._last_playable: TextState[Sheet] | None = None
        self.tried_roll: TriedRoll | None = None
        """The editor's last roll of the vault that the user has chosen to try."""
        self._after_build: Callable[[], object] | None = None
        self._floor_to_show: int | None = None
        self._build_error: Exception | None = None
        self._proposal: Proposal | None = None
        self._sends_party_down = False
        """Whether the party delves, whatever the sheet says, as in a run of `difficulty`."""
        self.wants.open(files)
        self._rebuilder.start_from(first)
        self.playback.start_from(first.timeline)
        self.selected: str | None = None
        """The id of the creature that the user has chosen to watch."""
        party = files.sheet_document.sheet.party
        self.floor_number = party.floor if party else 1
        if self.world.party:  # That of a scene may have gone on from there.
            self.floor_number = self.world.party.level.floor.number

    def follow_sheet(self) -> None:
        """Learn that the sheet has changed, or that another is in use."""
        self._sends_party_down = False
        self._last_playable = None
        if (written := self.files.sheet_document.sheet.seed) != self._written_seed:
            self._written_seed = written
            self._seed = None

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Keep the moment of play while a save changes how the sheet is written."""
        before = self.recipe.sheet
        self._is_saving = True
        try:
            yield
        finally:
            self._is_saving = False
            self._rebuilder.note_rewriting(before, self.recipe.sheet)

    # Building

    def _recipe_of(
        self, files: OpenFiles, seed: int | None = None, dice_seed: int | None = None
    ) -> Recipe:
        """Derive what to build from the documents as they are now, unsaved edits and all."""
        sheet = files.sheet_document.sheet
        found = files.sheets_vaults
        vaults = [vault for path in sheet.vaults for vault in found.get(path, ())]
        if files.tried:
            vaults = [files.tried.vault] if files.tried.exists else []
        return make_recipe(
            sheet,
            files.constants_document.constants,
            vaults,
            seed=seed,
            dice_seed=dice_seed,
            insisted=bool(files.tried),
            run_lua=self._run_lua,
            floor_vaults={path: found.get(path, []) for path in sheet.floor_vaults},
        )

    @property
    def recipe(self) -> Recipe:
        """Return what to build. A built-in layout stands in for a generator that may not run."""
        written = self._recipe_of(self.files, self._seed, self._dice_seed)
        if self.tried_roll and self.files.tried:
            written = written.with_tried_roll(self.tried_roll)
        return written.with_generators(self._generators.if_trusted)

    @property
    def seed(self) -> int:
        return self._written_seed if self._seed is None else self._seed

    def set_seed(self, seed: int, then: Callable[[], object] | None = None) -> None:
        """Build the dungeon of another seed, and call `then` when that is done."""
        self._seed = seed
        self._dice_seed = None
        self._sends_party_down = False
        self.rebuild(then)

    @property
    def build(self) -> BuildResult:
        """Return the last build that worked. The recipe may have moved on from it."""
        return self._rebuilder.result

    @property
    def is_building(self) -> bool:
        return self._rebuilder.worker.is_busy

    def require_built(self) -> None:
        """Raise InputError while there is only a stand-in for the dungeon."""
        if self.build.is_stand_in:
            raise InputError("The dungeon is not built yet.")

    @property
    def built_floor(self) -> BuiltFloor:
        return self.build.floors[self.floor_number - 1]

    @property
    def trouble(self) -> str | None:
        """Return why the floor is not the one that the files would give, if that is so."""
        if not self._build_error:
            return None
        cause = " ".join(format_error(self._build_error).split())
        outcome = "cannot be built" if self.build.is_stand_in else "is an earlier one"
        return f"The floor {outcome}: {cause}"

    def wait(self) -> None:
        """Block until the build is done and delivered. For use without an app."""
        self._workers.wait(self._rebuilder.worker)

    def wait_for_quick_build(self) -> None:
        """Wait for a build if the last took about a frame, so that one frame can show it all."""
        was_quick = self._rebuilder.last_seconds < _QUICK_BUILD
        if was_quick and not is_large(self._rebuilder.requested.sheet):
            self._workers.wait_briefly(self._rebuilder.worker, _QUICK_BUILD)

    def rebuild(self, then: Callable[[], object] | None = None) -> None:
        """Build the recipe if it has changed. With `then`, start play afresh, and call that."""
        if self._is_saving:
            return
        recipe = self.recipe.with_delving_party() if self._sends_party_down else self.recipe
        if then or recipe != self._rebuilder.requested:
            self._after_build = then or self._after_build
            world = None if self._after_build else self.world
            is_replay = self._rebuilder.request(recipe, self.floor_number, world, self._edit_group)
            self.events.publish(events.BuildStarted(is_replay))

    def _show_floors(self, new: NewFloors) -> None:
        if new.in_view.floor.number == (self._floor_to_show or self.floor_number):
            self.events.publish(events.FloorBuilt(new.in_view, new.previous))

    def _show_build(self) -> None:
        """Keep playing if play was on. The same moment under other rules keeps its creature too."""
        then = self._after_build
        self._after_build = None
        self._last_playable = None
        self._build_error = None
        self.playback.timeline = self.build.timeline
        self.floor_number = min(self._floor_to_show or self.floor_number, len(self.build.floors))
        self._floor_to_show = None
        if not self.playback.timeline.has_begun:
            self.selected = None
        self.events.publish(events.BuildFinished())
        if then:
            then()

    def _fail(self, error: Exception) -> None:
        """Report a build that failed. If edits of the sheet are to blame, take them back."""
        self._after_build = None
        if self._last_playable:
            self.files.sheet_document.revert_to(self._last_playable)
            self._publish_play_error(error)
            self.events.publish(events.EditTakenBack(self._without_path(error)))
        else:
            self._build_error = error
            self.events.publish(events.BuildFailed())
            self.events.report(error)

    # Edits

    def edit_constants(self, text: str, group: object = None) -> None:
        """Replace the constants' text. Edits in a row that have the same `group` count as one."""
        self._edit_group = group
        self.files.constants_document.edit(text, group)
        self._edit_group = None

    def write_seed(self) -> None:
        """Put the seed in use into the sheet, if that has another."""
        if self.seed != self._written_seed:
            self.files.sheet_document.edit(lambda text: text.set_top({"seed": self.seed}))

    def edit_sheet(self, change: Callable[[SheetText], object], group: object = None) -> None:
        """Edit the sheet. If the build then fails, the edit is taken back. Raises InputError."""
        document = self.files.sheet_document
        if document.sheet.scene:
            cause = "is a saved scene, whose packs have left their places"
            raise InputError(f"{cause}: export it as a sheet first", document.path)

        def change_with_seed(text: SheetText) -> None:
            if self.seed != self._written_seed:  # Or the file would open on other walls.
                text.set_top({"seed": self.seed})
            change(text)

        playable = self._last_playable or document.state
        document.edit(change_with_seed, group)
        if document.state is not playable:
            self._last_playable = playable

    def undo_sheet(self) -> None:
        if not undo_latest(self.files.dungeon_documents):
            raise InputError("The sheet has no edit to undo.")

    def redo_sheet(self) -> None:
        if not redo_latest(self.files.dungeon_documents):
            raise InputError("The sheet has no edit to redo.")

    @property
    def pack_editor(self) -> SheetPacks:
        """Return the editor of the packs on the floor in view."""
        document = self.files.sheet_document
        return SheetPacks(document, self.world.dungeon, self.floor_number, self.edit_sheet)

    @property
    def monster_editor(self) -> MonsterEditor:
        return MonsterEditor(self.files)

    @property
    def floor_editor(self) -> FloorEditor:
        return FloorEditor(self.files, self.edit_sheet)

    @property
    def _value_editor(self) -> ValueEditor:
        return ValueEditor(self.files, self.edit_sheet, lambda: self.recipe.build(self._cache))

    def set_values(self, values: Mapping[str, object], floor: int | None = None) -> None:
        """Write constants and stats such as `Ghoul.health` into the files. Raises InputError."""
        self._value_editor.set_values(values, floor)
        self.events.publish(events.DocumentsChanged())

    def propose(self, values: Mapping[str, object], floor: int | None, text: str) -> None:
        """Make an edit that awaits the user's word. Raises InputError."""
        self._proposal = self._value_editor.propose(values, floor, text) or self._proposal
        self.events.publish(events.DocumentsChanged())

    @property
    def proposal(self) -> Proposal | None:
        return self._proposal if self._proposal and self._proposal.is_pending else None

    def accept_proposal(self) -> None:
        self._proposal = None
        self.events.publish(events.ProposalAccepted())

    def undo_proposal(self) -> None:
        if self.proposal:
            self.proposal.undo()
            self.events.publish(events.DocumentsChanged())

    # Play

    @property
    def world(self) -> World:
        return self.playback.timeline.world

    @property
    def level(self) -> Level:
        return self.world.levels[self.floor_number - 1]

    def control_play(self, action: Callable[..., object], *arguments: object) -> None:
        """Act on play or on the sheet, and publish the note that this returns, or its error."""
        try:
            result = action(*arguments)
        except InputError as error:
            self._publish_play_error(error)
        else:
            self.events.publish(events.PlayChanged(result if isinstance(result, str) else ""))

    def _publish_play_error(self, error: Exception) -> None:
        self.events.publish(events.PlayChanged(error=self._without_path(error)))

    def _without_path(self, error: Exception) -> str:
        path = self.files.sheet_document.path
        return format_error(error).replace(str(path), path.name)

    def change_floor(self, by: int) -> None:
        if (floors := len(self.world.levels)) > 1:
            self.show_floor((self.floor_number - 1 + by) % floors + 1)

    def show_floor(self, number: int) -> None:
        """Bring a floor into view. One that has only just been added comes with its build."""
        if self.is_building:
            self._floor_to_show = number
        if number <= len(self.world.levels):
            self.floor_number = number
            self.events.publish(events.FloorChosen())

    def go_to_event(self, event: Event) -> None:
        """Go to an event's moment, its floor and its place."""
        self.playback.go_to(event.step)
        self.floor_number = event.floor
        self.selected = None
        self.events.publish(events.EventChosen(event))

    def play_run(self, dice_seed: int, delves: bool = False, skipped: float = 0) -> None:
        """Play the dungeon with other dice, and hurry through its first `skipped` seconds."""
        self._dice_seed = dice_seed
        self._sends_party_down = delves
        self.playback.speed = 1
        self.rebuild(lambda: self.control_play(self.playback.play_from, steps(skipped)))
