"""An open constants file: the text to edit, what it means so far, and a lossless save."""

from pathlib import Path

from delvewright.core import constants_file
from delvewright.core.constants import DEFAULTS, Value, changed
from delvewright.core.files import read_bytes
from delvewright.core.problems import Problem, errors_among, refusal
from delvewright.core.text import decode, split_lines
from delvewright.workspace.document import Document
from delvewright.workspace.editable_text import EditableText


class ConstantsDocument(Document):
    def __init__(self, path: Path, named_by_user: bool = True) -> None:
        super().__init__(path, named_by_user)
        self._values: dict[str, Value] = {}
        self.constants = DEFAULTS
        self.problems: tuple[Problem, ...] = ()
        self.take(read_bytes(path))
        self._mark_saved()

    def take(self, data: bytes) -> None:
        text, self._encoding = decode(data, self.path)
        self._editable = EditableText(split_lines(text))
        self.edit(self._editable.text)

    def edit(self, text: str) -> None:
        """While a line is bad, whatever it may have set keeps its last good value."""
        self.text = text
        self.revision += 1
        reading = constants_file.parse(self._editable.lines_for(text), self.path)
        self.problems = reading.problems
        kept = self._values if errors_among(reading.problems) else {}
        self._values = kept | reading.values
        self.constants = changed(DEFAULTS, self._values)

    @property
    def is_dirty(self) -> bool:
        return self.text != self._saved_text

    def to_bytes(self) -> bytes:
        try:
            return self._encoding.encode("".join(self._editable.lines_for(self.text)))
        except UnicodeEncodeError as error:
            char, line = error.object[error.start], error.object.count("\n", 0, error.start) + 1
            cause = f"cannot be saved: its encoding, {self._encoding.codec}, cannot hold {char!r}"
            raise refusal(cause, self.path, line) from None

    def saved_bytes(self) -> bytes:
        return self._on_disk

    def _mark_saved(self) -> None:
        self._on_disk, self._saved_text = self.to_bytes(), self.text
