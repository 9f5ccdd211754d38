"""What every open file has: a place on disk, unsaved changes, and a safe save."""

from abc import ABC, abstractmethod
from pathlib import Path

from delvewright.core import shipped
from delvewright.core.errors import InputError
from delvewright.core.files import read_bytes, write_atomically


class Document(ABC):
    def __init__(self, path: Path, named_by_user: bool) -> None:
        self.path = path
        self.needs_new_path = (
            shipped.is_installed(path) if named_by_user else shipped.is_shipped(path)
        )
        """A shipped example is saved as a copy."""
        self.is_contested = False
        """Whether it holds recovered work that began from another version of the file."""
        self.is_untitled = False
        """Whether its path is only a suggestion."""
        self.revision = 0
        self._stamp: tuple[int, ...] | None = None

    @property
    @abstractmethod
    def is_dirty(self) -> bool: ...

    @abstractmethod
    def to_bytes(self) -> bytes: ...

    @abstractmethod
    def saved_bytes(self) -> bytes: ...

    @abstractmethod
    def take(self, data: bytes) -> None:
        """Becomes these bytes, as an edit. Raises InputError."""

    @abstractmethod
    def _mark_saved(self) -> None: ...

    def changed_on_disk(self) -> bool:
        """Whether a save would wipe out what another program wrote."""
        try:
            return read_bytes(self.path) != self.saved_bytes() or self.is_contested
        except InputError:
            return False

    def has_just_changed_on_disk(self) -> bool:
        """True once for each change. It reads the file only when its time or size has moved."""
        try:
            status = self.path.stat()
        except (OSError, ValueError):
            return False
        stamp, self._stamp = self._stamp, (status.st_mtime_ns, status.st_size, status.st_ino)
        return stamp != self._stamp and not self.is_contested and self.changed_on_disk()

    def reload(self) -> None:
        self.take(read_bytes(self.path))
        self.is_contested = False
        self._mark_saved()

    def save(self, path: Path | None = None, *, even_if_read_only: bool = False) -> None:
        """Raises InputError, and then the file and the document are as they were."""
        write_atomically(path or self.path, self.to_bytes(), even_if_read_only=even_if_read_only)
        self.path, self.needs_new_path, self.is_contested = path or self.path, False, False
        self._mark_saved()
