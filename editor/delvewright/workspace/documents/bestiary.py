"""A sheet's bestiary. The app does not edit it, but follows it and can write it back."""

from collections.abc import Callable
from pathlib import Path

from delvewright.workspace.documents.document import Document


class BestiaryDocument(Document[bytes]):
    format_name = "bestiary"

    def __init__(
        self, path: Path, named_by_user: bool, data: bytes, reread_sheet: Callable[[], object]
    ) -> None:
        """`reread_sheet` has the sheet take on the file's monsters, or raises InputError."""
        super().__init__(path, named_by_user, data, None)
        self._reread_sheet = reread_sheet

    @property
    def is_dirty(self) -> bool:
        return self.saved_state is None

    def encode(self, state: bytes) -> bytes:
        return state

    def load(self, data: bytes) -> None:
        self._reread_sheet()
        self.state = data
