"""What every open file has: a place on disk, unsaved changes, and a safe save."""

from abc import ABC, abstractmethod
from pathlib import Path

from delvewright.core import shipped
from delvewright.core.files import read_bytes, write_atomically
from delvewright.core.problems import InputError


class Document(ABC):
    def __init__(self, path: Path, named_by_user: bool) -> None:
        self.path = path
        self.needs_new_path = (
            shipped.is_installed(path) if named_by_user else shipped.is_shipped(path)
        )
        """A shipped example is saved as a copy."""

    @property
    @abstractmethod
    def is_dirty(self) -> bool: ...

    @abstractmethod
    def to_bytes(self) -> bytes: ...

    @abstractmethod
    def _saved_bytes(self) -> bytes: ...

    @abstractmethod
    def _mark_saved(self) -> None: ...

    def changed_on_disk(self) -> bool:
        """Whether a save would wipe out what another program wrote."""
        try:
            return read_bytes(self.path) != self._saved_bytes()
        except InputError:
            return False

    def save(self, path: Path | None = None, *, even_if_read_only: bool = False) -> None:
        """Raises InputError, and then the file and the document are as they were."""
        write_atomically(path or self.path, self.to_bytes(), even_if_read_only=even_if_read_only)
        self.path, self.needs_new_path = path or self.path, False
        self._mark_saved()
