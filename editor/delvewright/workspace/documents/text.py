"""An open file that is edited as text, and saved with its own encoding and line ends."""

from pathlib import Path

from delvewright.core.errors import InputError
from delvewright.core.text import Encoding, decode, split_lines
from delvewright.workspace.documents.document import Document
from delvewright.workspace.documents.editable_text import EditableText


class TextDocument(Document):
    def __init__(self, path: Path, named_by_user: bool) -> None:
        super().__init__(path, named_by_user)
        self.text = self._saved_text = ""
        self._on_disk = b""
        self._encoding, self._editable = Encoding(), EditableText([])

    def _read(self, data: bytes) -> str:
        text, self._encoding = decode(data, self.path)
        self._editable = EditableText(split_lines(text))
        return self._editable.text

    def real_text(self, text: str) -> str:
        return "".join(self._editable.lines_for(text))

    @property
    def is_dirty(self) -> bool:
        return self.text != self._saved_text

    def to_bytes(self) -> bytes:
        try:
            return self._encoding.encode(self.real_text(self.text))
        except UnicodeEncodeError as error:
            char, line = error.object[error.start], error.object.count("\n", 0, error.start) + 1
            cause = f"cannot be saved: its encoding, {self._encoding.codec}, cannot hold {char!r}"
            raise InputError(cause, self.path, line) from None

    def saved_bytes(self) -> bytes:
        return self._on_disk

    def _mark_saved(self) -> None:
        self._on_disk, self._saved_text = self.to_bytes(), self.text
