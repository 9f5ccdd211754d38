"""A path that leads to vault files, and a quick way to tell that it leads to others now."""

import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from delvewright.analysis.input_files import open_vault_path
from delvewright.core.errors import InputError, Problem
from delvewright.core.files import Stamp, is_folder, stamp_of
from delvewright.vault.dialects.base import vault_suffixes
from delvewright.vault.folders import files_below
from delvewright.vault.library import open_folder
from delvewright.vault.model import Book
from delvewright.workspace.documents.vault import VaultDocument

_CLOCK_TICK_NANOSECONDS = 2 * 10**9
"""On the coarsest file systems, a folder can change twice in this time and show it once."""


class VaultPath:
    """A vault file or a folder of them, as the user or a sheet names it."""

    def __init__(self, path: Path, named_by_user: bool, dialect: str | None) -> None:
        self.path = path
        self.named_by_user = named_by_user
        self.dialect = dialect
        self.documents: list[VaultDocument] = []
        self._opened: dict[Path, VaultDocument] = {}
        """Those documents, by their paths as they are spelt from here."""
        self.problems: tuple[Problem, ...] = ()
        """What is amiss with its files, such as why some are left out."""
        self.error: InputError | None = None
        """Why it could not be read the last time. Its documents are then those from before."""
        self.look()

    def read(self, encoding: str | None) -> Sequence[Book]:
        """Return its books, and read only those that are not open yet. Raises InputError."""
        if self.is_folder:
            known = {file: each.book for file, each in self._opened.items() if each.path == file}
            library = open_folder(self.path, self.dialect, encoding, known)
        else:
            library = open_vault_path(self.path, self.dialect, encoding)
        self.problems = library.problems
        return library.books

    def take(self, opened: dict[Path, VaultDocument]) -> None:
        self._opened = opened
        self.documents = list(opened.values())
        self.error = None
        self._list_unopened()

    def fail(self, error: InputError) -> None:
        self._opened = {}
        self.error = error
        self._list_unopened()

    def look(self) -> None:
        """Note what it holds now."""
        self.is_folder = is_folder(self.path)
        self._looked_at = time.time_ns()
        self._folders = {folder: stamp_of(folder) for folder in _folders_below(self.path)}
        files = files_below(self.path, vault_suffixes()) if self.is_folder else [self.path]
        self._files = {file: stamp_of(file) for file in files}
        self._list_unopened()

    def _list_unopened(self) -> None:
        self._unopened = self._files.keys() - self._opened.keys()

    def has_changed(self) -> bool:
        """Tell whether files have come or gone, or one that could not be opened has changed."""
        if any(stamp_of(file) != self._files[file] for file in self._unopened):
            return True
        if all(self._is_unchanged(*folder) for folder in self._folders.items()):
            return False
        before = self._files.keys()
        self.look()
        return self._files.keys() != before

    def _is_unchanged(self, folder: Path, stamp: Stamp | None) -> bool:
        is_settled = not stamp or self._looked_at - stamp.time > _CLOCK_TICK_NANOSECONDS
        return is_settled and stamp_of(folder) == stamp


def _folders_below(path: Path) -> Iterator[Path]:
    for parent, folders, _ in os.walk(path):
        folders[:] = (name for name in folders if not name.startswith("."))
        yield Path(parent)
