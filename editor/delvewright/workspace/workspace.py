"""The one owner of the app's state. Widgets call it, and subscribe to its events."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from delvewright.core.backups import WrittenFile
from delvewright.core.constants.generator import Generator, given_generator
from delvewright.core.errors import InputError
from delvewright.dungeon.stamping.trial import TriedRoll
from delvewright.vault.rolling.context import lua_enabled
from delvewright.workspace import events, restoring, saving
from delvewright.workspace.analyser import VaultAnalyser
from delvewright.workspace.background import WorkerGroup
from delvewright.workspace.documents.document import Document, names_of
from delvewright.workspace.documents.open_files import OpenFiles
from delvewright.workspace.documents.sheet import SheetDocument
from delvewright.workspace.documents.sheet_constants import SheetConstants
from delvewright.workspace.documents.vault import VaultDocument, VaultRef, first_with_map
from delvewright.workspace.editors.pack_editor import VaultPacks
from delvewright.workspace.editors.vault_editor import VaultEditor
from delvewright.workspace.generators import Generators
from delvewright.workspace.last_vault import last_vault, remember_vault
from delvewright.workspace.recovery import Autosave, RecoveryFile
from delvewright.workspace.search import VaultSearch
from delvewright.workspace.user_state import remember
from delvewright.workspace.watcher import FileWatcher

if TYPE_CHECKING:
    from delvewright.workspace.live_dungeon import LiveDungeon
    from delvewright.workspace.rebuild import BuildResult


class LoadedFiles(NamedTuple):
    files: OpenFiles
    build: "BuildResult"


class Workspace:
    """Owns the documents, the vault in the editor and its analysis, and the dungeon.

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
        """Open the paths. Raises InputError, also for a dungeon that cannot be built."""
        self._generators = Generators()
        self.events = events.EventBus()
        self.notify = self.events.notify
        self.workers = WorkerGroup()
        self.run_lua = run_lua and lua_enabled()
        self._encoding = encoding
        self._dungeon: LiveDungeon | None = None
        files = OpenFiles(paths, dialect, encoding, given_generator(generator))
        ref = first_with_map(files.refs)
        self.editor = VaultEditor(ref)
        self.analyser = VaultAnalyser(self.workers.new(), self.events, ref, self.run_lua)
        self.search = VaultSearch(self.workers.new, self.events, self.analyser)
        self._autosave = Autosave()
        self.autosave_error: InputError | None = None
        self.events.subscribe(events.VaultAnalysed, lambda _: self._follow_tried_roll())
        self.events.subscribe(events.EditTakenBack, self._tell_painter)
        self._open(files)
        if files.has_dungeon:
            self._start_dungeon()

    @property
    def dungeon(self) -> "LiveDungeon":
        """Return the dungeon. If only vaults were opened, it is built when first asked for."""
        return self._dungeon or self._start_dungeon()

    def _start_dungeon(self) -> "LiveDungeon":
        from delvewright.workspace.live_dungeon import LiveDungeon  # A vault is drawn sooner.

        self._dungeon = LiveDungeon(
            self.files, self.events, self.workers, self._generators, self.run_lua
        )
        self._generators.have_changed(self.files.generators_in_use)
        self._dungeon.rebuild()
        return self._dungeon

    def wait(self) -> None:
        """Block until the background work is done and delivered. For use without an app."""
        self.workers.wait()

    # Documents

    def load(
        self, paths: Sequence[Path], dialect: str | None = None, generator: Generator | None = None
    ) -> LoadedFiles:
        """Read and build other files for `replace_files`, on any thread. Raises InputError."""
        files = OpenFiles(paths, dialect, self._encoding, generator)
        return LoadedFiles(files, self.dungeon.first_build_of(files))

    def replace_files(self, loaded: LoadedFiles) -> None:
        """Close every document, saved or not, and start afresh with these."""
        self.dungeon.open(loaded.files, loaded.build)
        self._open(loaded.files)
        self._generators.have_changed(self.files.generators_in_use)
        self.dungeon.rebuild()

    def _open(self, files: OpenFiles) -> None:
        self.files = files
        files.on_change = self._follow_document
        self._watcher = FileWatcher(files, self.editor, self.events, self._follow_files)
        self.editor.open(files.tried or last_vault(files) or first_with_map(files.refs))
        self._analyse_vault()
        self.search.reset(files)
        self.events.publish(events.FilesOpened())
        self._follow_editor()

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
        self.dungeon.rebuild()

    def _follow_sheet(self) -> None:
        self.dungeon.follow_sheet()
        self.files.follow_sheet()
        if self.editor.ref.document.refs:
            self.editor.follow_document()
        else:  # It was the last drawn floor.
            self.editor.open(first_with_map(self.files.refs))
        self._announce_documents()

    def _follow_files(self) -> None:
        self._announce_documents()
        self.dungeon.rebuild()

    def _announce_documents(self) -> None:
        self.search.refresh()
        self.events.publish(events.DocumentsChanged())
        self._follow_editor()

    def attempt(self, action: Callable[..., object], *arguments: object) -> None:
        """Do something for the user, and tell them if it is refused."""
        try:
            action(*arguments)
        except InputError as error:
            self.events.report(error)

    def add_vaults(self, path: Path) -> None:
        """Open more vault files, and show the first vault. Raises InputError."""
        refs = self.files.add_vaults(path)
        remember([path])
        self.show_new_vault(first_with_map(refs))

    def use_constants(self, path: Path, named_by_user: bool = True) -> None:
        """Build the floor from another constants file. Raises InputError."""
        self.files.use_constants(path, named_by_user)
        self._follow_files()

    @contextmanager
    def _saving(self) -> Iterator[None]:
        try:
            with self.dungeon.saving():
                yield
        finally:
            self.editor.follow_document()
            self._follow_files()

    def save(
        self, document: Document[Any], path: Path, even_if_read_only: bool = False
    ) -> WrittenFile:
        """Write a document to a path. Raises InputError."""
        with self._saving():
            sheet = self.files.sheet_document
            is_sheet_saved = document is sheet or isinstance(document, SheetConstants)
            if is_sheet_saved and sheet.is_untitled:
                self.dungeon.write_seed()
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
        self.files.open_dungeon()  # Or its files could seem to have been added meanwhile.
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
        self.dungeon.floor_editor.set_generator(number, text)

    def trust(self, generators: Iterable[Generator]) -> None:
        self._generators.trust(generators)
        self._follow_files()

    def find_missing_files(self) -> None:
        self._watcher.find_missing()

    @property
    def troubles(self) -> list[str]:
        """Return why the screen does not show what the files would give. It is usually empty."""
        troubles = [f"Not read: {error.problems[0]}" for error in self.files.read_errors]
        if trouble := self.dungeon.trouble:
            troubles.append(trouble)
        for generator in self.untrusted:
            troubles.append(
                f"A built-in layout stands in for {generator}. Click here, or ctrl+p, to run it."
            )
        if missing := [each for each in self.files.documents if each.is_missing]:
            troubles.append(f"Not on disk until you save: {names_of(missing)}")
        return list(dict.fromkeys(troubles))

    @property
    def warnings(self) -> list[str]:
        constants = self.files.constants_document
        bad_lines = (f"{constants.name}:{each.line}: {each.message}" for each in constants.errors)
        of_files = map(str, self.files.warnings)
        return [*bad_lines, *of_files, *self.dungeon.world.warnings, *self.troubles]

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
            self.dungeon.rebuild()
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
        self.files.try_in_floor(self.editor.ref, self.dungeon.seed)
        self.dungeon.tried_roll = self.analyser.roll_to_try(self.editor.ref) or TriedRoll()
        self._follow_sheet()
        self.dungeon.rebuild(then)

    def _follow_tried_roll(self) -> None:
        if self.dungeon.tried_roll and (roll := self.analyser.roll_to_try(self.files.tried)):
            self.dungeon.tried_roll = roll
            self.dungeon.rebuild()

    def paint_floor(self, number: int) -> None:
        """Open a drawn floor in the vault editor. Raises InputError."""
        self.show_new_vault(self.files.floor_maps.ref_of(number))
        self.dungeon.show_floor(number)

    def _tell_painter(self, event: events.EditTakenBack) -> None:
        if self.editor.ref.document is self.files.floor_maps:
            self._follow_editor(error=f"that is taken back: {event.cause}")
