"""The one owner of the app's state. Widgets call it, and subscribe to its events."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from delvewright.analysis.recipe import Recipe, given_generator
from delvewright.core.backups import WrittenFile
from delvewright.core.constants.generator import Generator
from delvewright.core.errors import InputError, format_error
from delvewright.dungeon.floor_cache import FloorCache
from delvewright.dungeon.sheet.model import Sheet
from delvewright.dungeon.sheet.writer import SheetText
from delvewright.dungeon.stamping.trial import TriedRoll
from delvewright.sim.clock import steps
from delvewright.sim.state.world import Event, Level, World
from delvewright.vault.rolling.context import lua_enabled
from delvewright.workspace import events, restoring, saving
from delvewright.workspace.analyser import VaultAnalyser
from delvewright.workspace.background import WorkerGroup
from delvewright.workspace.documents.document import Document, names_of, redo_latest, undo_latest
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.documents.sheet import SheetDocument
from delvewright.workspace.documents.sheet_constants import SheetConstants
from delvewright.workspace.documents.text import TextState
from delvewright.workspace.documents.vault import VaultDocument, VaultRef, first_with_map
from delvewright.workspace.editors.floor_editor import FloorEditor
from delvewright.workspace.editors.monster_editor import MonsterEditor
from delvewright.workspace.editors.pack_editor import SheetPacks, VaultPacks
from delvewright.workspace.editors.value_editor import Proposal, ValueEditor
from delvewright.workspace.editors.vault_editor import VaultEditor
from delvewright.workspace.gallery import SeedGallery
from delvewright.workspace.generators import Generators
from delvewright.workspace.last_vault import last_vault, remember_vault
from delvewright.workspace.playback import Playback
from delvewright.workspace.rebuild import (
    BuildResult,
    BuiltFloor,
    Rebuilder,
    build,
    is_large,
    stand_in_for,
)
from delvewright.workspace.recovery import Autosave, RecoveryFile
from delvewright.workspace.search import VaultSearch
from delvewright.workspace.user_state import remember
from delvewright.workspace.wants import FloorWants
from delvewright.workspace.watcher import FileWatcher

_QUICK_BUILD = 0.05  # Seconds.


class LoadedFiles(NamedTuple):
    files: OpenFiles
    build: BuildResult


class Workspace:
    """Owns the documents, the seed, the floor in view, playback, rebuilding and vault analysis.

    Every change of a document, whoever makes it, comes to `_follow_document`, so the floor cannot
    be left behind. Only one thread may call a workspace: the results of background work come to
    that thread through `wait`, or through the app's queue.
    """

    def __init__(
        self,
        paths: Sequence[Path] = (),
        dialect: str | None = None,
        run_lua: bool = True,
        encoding: str | None = None,
        generator: str | None = None,
    ) -> None:
        """Open the paths and build their dungeon. Raises InputError."""
        self._generators = Generators()
        self.events = events.EventBus()
        self.workers = WorkerGroup()
        self.run_lua = run_lua and lua_enabled()
        self._encoding = encoding
        self._edit_group: object = None
        self._is_saving = False
        self._cache = FloorCache()
        loaded = self.load(paths, dialect, given_generator(generator))
        ref = first_with_map(loaded.files.refs)
        self.editor = VaultEditor(ref)
        self.analyser = VaultAnalyser(self.workers.new(), self.events, ref, self.run_lua)
        self.search = VaultSearch(self.workers.new, self.events, self.analyser)
        self.playback = Playback(loaded.build.timeline)
        self._rebuilder = Rebuilder(self.workers.new(), self._cache, self._show_build, self._fail)
        self.gallery = SeedGallery(self.workers.new(), self.events, self.report)
        self.wants = FloorWants(self.workers.new(), self.events)
        self._autosave = Autosave()
        self.autosave_error: InputError | None = None
        self.events.subscribe(events.VaultAnalysed, lambda _: self._follow_tried_roll())
        self.replace_files(loaded)

    def wait(self, only_for_build: bool = False) -> None:
        """Block until the background work is done and delivered. For use without an app."""
        self.workers.wait(self._rebuilder.worker if only_for_build else None)

    def wait_for_quick_build(self) -> None:
        """Wait for a build if the last took about a frame, so that one frame can show it all."""
        if self._rebuilder.last_seconds < _QUICK_BUILD and not is_large(
            self._rebuilder.requested.sheet
        ):
            self.workers.wait_briefly(self._rebuilder.worker, _QUICK_BUILD)

    # Documents

    def load(
        self, paths: Sequence[Path], dialect: str | None = None, generator: Generator | None = None
    ) -> LoadedFiles:
        """Read and build other files for `replace_files`, on any thread. Raises InputError."""
        files = OpenFiles(paths, dialect, self._encoding, generator)
        # A generator may hang, so even a trusted one runs only once the files are open.
        recipe = files.recipe(None, None, self.run_lua).with_generators(lambda _: None)
        make = stand_in_for if is_large(recipe.sheet) else build
        return LoadedFiles(files, make(recipe, self._cache))

    def replace_files(self, loaded: LoadedFiles) -> None:
        """Close every document, saved or not, and start afresh with these."""
        self.files = loaded.files
        self.files.on_change = self._follow_document
        self.files.floor_maps.edit_sheet = self.edit_sheet
        self._seed: int | None = None
        self._dice_seed: int | None = None
        """Each stands in for the sheet's, whose file it does not change."""
        self._written_seed = self.files.sheet_document.sheet.seed
        self._last_playable: TextState[Sheet] | None = None
        self._tried_roll: TriedRoll | None = None
        """The editor's last roll of the vault that the user has chosen to try."""
        self._after_build: Callable[[], object] | None = None
        self._floor_to_show: int | None = None
        self._build_error: Exception | None = None
        self._proposal: Proposal | None = None
        self._sends_party_down = False
        """Whether the party delves, whatever the sheet says, as in a run of `difficulty`."""
        self.wants.open(self.files)
        self._watcher = FileWatcher(self.files, self.editor, self.events, self._follow_files)
        self._rebuilder.start_from(loaded.build)
        self.playback.start_from(loaded.build.timeline)
        self.selected: str | None = None
        """The id of the creature that the user has chosen to watch."""
        party = self.files.sheet_document.sheet.party
        self.floor_number = party.floor if party else 1
        if self.world.party:  # That of a scene may have gone on from there.
            self.floor_number = self.world.party.level.floor.number
        self.editor.open(
            self.files.tried or last_vault(self.files) or first_with_map(self.files.refs)
        )
        self._analyse_vault()
        self.search.reset(self.files)
        self.events.publish(events.FilesOpened())
        self._follow_editor()
        self._generators.have_changed(self.files.generators_in_use)
        self._rebuild()

    def _follow_document(self, document: Document[Any]) -> None:
        if isinstance(document, VaultDocument):
            self.editor.follow_document()
            self.search.follow(document)
        elif isinstance(document, SheetDocument):
            self._follow_sheet()
        elif document in self.files.sheets_parts:
            with suppress(InputError):  # An edit of both goes on to the sheet.
                self.files.sheet_document.reread()
            self._announce_documents()
        self._rebuild()

    def _follow_sheet(self) -> None:
        self._sends_party_down = False
        self._last_playable = None
        if (written := self.files.sheet_document.sheet.seed) != self._written_seed:
            self._written_seed = written
            self._seed = None
        self.files.follow_sheet()
        if self.editor.ref.document.refs:
            self.editor.follow_document()
        else:  # It was the last drawn floor.
            self.editor.open(first_with_map(self.files.refs))
        self._announce_documents()

    def _follow_files(self) -> None:
        self._announce_documents()
        self._rebuild()

    def _announce_documents(self) -> None:
        self.search.refresh()
        self.events.publish(events.DocumentsChanged())
        self._follow_editor()

    def notify(self, text: str, severity: events.Severity = "information") -> None:
        self.events.publish(events.Notice(text, severity))

    def report(self, error: Exception) -> None:
        self.notify(format_error(error), "error")

    def add_vaults(self, path: Path) -> None:
        """Open more vault files, and show the first vault. Raises InputError."""
        refs = self.files.add_vaults(path)
        remember([path])
        self.show_new_vault(first_with_map(refs))

    def use_constants(self, path: Path, named_by_user: bool = True) -> None:
        """Build the floor from another constants file. Raises InputError."""
        self.files.use_constants(path, named_by_user)
        self._follow_files()

    def edit_constants(self, text: str, group: object = None) -> None:
        """Replace the constants' text. Edits in a row that have the same `group` count as one."""
        self._edit_group = group
        self.files.constants_document.edit(text, group)
        self._edit_group = None

    @contextmanager
    def _saving(self) -> Iterator[None]:
        """Keep the moment of play while a save changes how the sheet is written."""
        before = self.recipe.sheet
        self._is_saving = True
        try:
            yield
        finally:
            self._is_saving = False
            self.editor.follow_document()
            self._rebuilder.note_rewriting(before, self.recipe.sheet)
            self._follow_files()

    def save(
        self, document: Document[Any], path: Path, even_if_read_only: bool = False
    ) -> WrittenFile:
        """Write a document to a path. Raises InputError."""
        with self._saving():
            sheet = self.files.sheet_document
            is_sheet_saved = document is sheet or isinstance(document, SheetConstants)
            if is_sheet_saved and sheet.is_untitled and self.seed != self._written_seed:
                sheet.edit(lambda text: text.set_top({"seed": self.seed}))
            written = saving.save(self.files, document, path, even_if_read_only)
        remember([path])
        return written

    def move_into_sheet(self, constants: SheetConstants) -> None:
        """Make what was tuned an edit of the sheet that holds them. Raises InputError."""
        with self._saving():
            constants.move_into_sheet()

    def name_constants_in_sheet(self) -> None:
        """Edit the sheet so that it names the constants file in use. Raises InputError."""
        with self._saving():
            self.files.sheet_document.name_constants(self.files.constants_document.path)

    def reload(self, document: Document[Any]) -> None:
        self._watcher.reload([document])

    def check_files(self) -> None:
        """Follow what other programs have done to the files, or ask where edits would be lost."""
        self._watcher.poll()
        if self._generators.have_changed(self.files.generators_in_use):
            with suppress(InputError):  # The build tells of a parameter that is gone.
                self.files.sheet_document.reread()
            self.files.constants_document.follow_generator(
                self.files.sheet_document.sheet.generator
            )
            self._follow_files()

    @property
    def untrusted(self) -> list[Generator]:
        """Return the generators that the files name, and that the user has not allowed to run."""
        return self._generators.untrusted(self.files.generators_in_use)

    def name_generator(self, number: int, text: str | None) -> None:
        """Give a floor a generator, or none. The user has typed it, so it may run."""
        if text:
            self._generators.trust([Generator.named(text, self.files.sheet_document.path.parent)])
        self.floor_editor.set_generator(number, text)

    def trust(self, generators: Iterable[Generator]) -> None:
        self._generators.trust(generators)
        self._follow_files()

    def find_missing_files(self) -> None:
        self._watcher.find_missing()

    @property
    def troubles(self) -> list[str]:
        """Return why the screen does not show what the files would give. It is usually empty."""
        troubles = [f"Not read: {error.problems[0]}" for error in self.files.read_errors]
        if self._build_error:
            cause = " ".join(format_error(self._build_error).split())
            outcome = "cannot be built" if self.build.is_stand_in else "is an earlier one"
            troubles.append(f"The floor {outcome}: {cause}")
        for generator in self.untrusted:
            troubles.append(
                f"A built-in layout stands in for {generator}. Click here, or ctrl+p, to run it."
            )
        if missing := [each for each in self.files.documents if each.is_missing]:
            troubles.append(f"Not on disk until you save: {names_of(missing)}")
        return list(dict.fromkeys(troubles))

    def autosave(self) -> bool:
        """Copy the unsaved work aside, and tell whether that worked. A failure is shown once."""
        try:
            self._autosave.keep(self.files.unsaved, self.files.own_sheet_path)
        except InputError as error:
            if self.autosave_error is None:
                self.notify(f"Unsaved work has no recovery copy. {error}", "error")
            self.autosave_error = error
            return False
        self.autosave_error = None
        return True

    @property
    def copied(self) -> list[Document[Any]]:
        """Return the unsaved documents whose recovery copies are up to date."""
        return list(filter(self._autosave.holds, self.files.unsaved))

    def has_newer_work(self, copy: RecoveryFile) -> bool:
        """Tell whether recovering the copy would replace unsaved work that is newer."""
        document = restoring.document_of(self.files, copy)
        return bool(document and document.is_dirty and self._autosave.time_of(document) > copy.time)

    def recover(self, copy: RecoveryFile) -> Document[Any]:
        """Take on an earlier run's work. What it replaces can be recovered. Raises InputError."""
        self.autosave()
        if replaced := restoring.document_of(self.files, copy):
            self._autosave.set_aside(replaced)
        try:
            document = restoring.restore(self.files, copy)
        finally:
            self._follow_sheet()
            self._rebuild()
        if isinstance(document, VaultDocument) and (refs := document.refs):
            self.show_new_vault(next((ref for ref in refs if ref.is_dirty), refs[0]))
        self.autosave()
        self._autosave.take_over(copy, document)
        return document

    def close(self, keeps_work: bool = False) -> None:
        """Stop all work, and drop the recovery copies unless the user has had no say in that."""
        self.workers.cancel()
        if not keeps_work:
            self._autosave.keep([])
        self._autosave.close()
        remember_vault(self.files, self.editor.ref)

    # The vault in the editor

    def edit_vault(self, action: Callable[..., object], *arguments: object) -> None:
        """Act on the vault editor, and publish the note that the action returns, or its error."""
        try:
            result = action(*arguments)
        except InputError as error:
            problem = error.problems[0]
            names_a_file = problem.path and not problem.line
            self._follow_editor(error=str(problem) if names_a_file else problem.message)
        else:
            self._follow_editor(note=result if isinstance(result, str) else "")

    def _follow_editor(self, note: str = "", error: str = "") -> None:
        self._analyse_vault()
        self.events.publish(events.VaultEditorChanged(note, error))

    def _analyse_vault(self) -> None:
        ref = self.editor.ref
        self.analyser.follow(ref, self.files.library, self.files.bestiary_for(ref.document))

    def show_new_vault(self, ref: VaultRef) -> None:
        """Open a vault in the editor, and clear the search so that it is in the list."""
        self.editor.open(ref)
        self.search.clear()
        self._follow_editor()

    @property
    def vault_packs(self) -> VaultPacks:
        return VaultPacks(self.editor, self.analyser.bestiary)

    def try_vault(self, then: Callable[[], object]) -> None:
        """Put the vault that is in the editor into a floor, and call `then` when that is built."""
        self.editor.ref.require_no_draft()
        if not self.editor.vault.width:
            raise InputError("this vault draws no map")
        self.files.try_in_floor(self.editor.ref, self.seed)
        self._tried_roll = self.analyser.roll_to_try(self.editor.ref) or TriedRoll()
        self._follow_sheet()
        self._rebuild(then)

    def _follow_tried_roll(self) -> None:
        if self._tried_roll and (roll := self.analyser.roll_to_try(self.files.tried)):
            self._tried_roll = roll
            self._rebuild()

    # The dungeon

    @property
    def recipe(self) -> Recipe:
        written = self.files.recipe(self._seed, self._dice_seed, self.run_lua)
        if self._tried_roll and self.files.tried:
            written = written.with_tried_roll(self._tried_roll)
        return self._generators.runnable(written)

    @property
    def seed(self) -> int:
        return self._written_seed if self._seed is None else self._seed

    def set_seed(self, seed: int, then: Callable[[], object] | None = None) -> None:
        """Build the dungeon of another seed, and call `then` when that is done."""
        self._seed = seed
        self._dice_seed = None
        self._sends_party_down = False
        self._rebuild(then)

    @property
    def build(self) -> BuildResult:
        """Return the last build that worked. The recipe may have moved on from it."""
        return self._rebuilder.result

    @property
    def is_building(self) -> bool:
        return self._rebuilder.worker.is_busy

    def require_dungeon(self) -> None:
        """Raise InputError while there is only a stand-in for a large dungeon."""
        if self.build.is_stand_in:
            raise InputError("The dungeon is not built yet.")

    @property
    def built_floor(self) -> BuiltFloor:
        return self.build.floors[self.floor_number - 1]

    @property
    def warnings(self) -> list[str]:
        constants = self.files.constants_document
        bad_lines = (f"{constants.name}:{each.line}: {each.message}" for each in constants.errors)
        return [*bad_lines, *map(str, self.files.warnings), *self.world.warnings, *self.troubles]

    def _rebuild(self, then: Callable[[], object] | None = None) -> None:
        """Build the recipe if it has changed. With `then`, start play afresh, and call that."""
        if self._is_saving:
            return
        recipe = self.recipe.with_delving_party() if self._sends_party_down else self.recipe
        if then or recipe != self._rebuilder.requested:
            self._after_build = then or self._after_build
            world = None if self._after_build else self.world
            is_replay = self._rebuilder.request(recipe, self.floor_number, world, self._edit_group)
            self.events.publish(events.BuildStarted(is_replay))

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
            if self.editor.ref.document is self.files.floor_maps:
                self._follow_editor(error=f"that is taken back: {self._without_path(error)}")
        else:
            self._build_error = error
            self.events.publish(events.BuildFailed())
            self.report(error)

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
        self._announce_documents()

    def propose(self, values: Mapping[str, object], floor: int | None, text: str) -> None:
        """Make an edit that awaits the user's word. Raises InputError."""
        self._proposal = self._value_editor.propose(values, floor, text) or self._proposal
        self._announce_documents()

    @property
    def proposal(self) -> Proposal | None:
        return self._proposal if self._proposal and self._proposal.is_pending else None

    def accept_proposal(self) -> None:
        self._proposal = None
        self.events.publish(events.ProposalAccepted())

    def undo_proposal(self) -> None:
        if self.proposal:
            self.proposal.undo()
            self._announce_documents()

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

    def paint_floor(self, number: int) -> None:
        """Open a drawn floor in the vault editor. Raises InputError."""
        self.show_new_vault(self.files.floor_maps.ref_of(number))
        self.show_floor(number)

    def play_run(self, dice_seed: int, delves: bool = False, skipped: float = 0) -> None:
        """Play the dungeon with other dice, and hurry through its first `skipped` seconds."""
        self._dice_seed = dice_seed
        self._sends_party_down = delves
        self.playback.speed = 1
        self._rebuild(lambda: self.control_play(self.playback.play_from, steps(skipped)))
