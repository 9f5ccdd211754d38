"""An open constants file: the text to edit, what it means so far, and a lossless save."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from delvewright.analysis.variations import typed_value
from delvewright.core.constants import file as constants_file
from delvewright.core.constants.editing import with_values
from delvewright.core.constants.file import COMMENT
from delvewright.core.constants.table import DEFAULTS, Constant, Value, changed
from delvewright.core.errors import InputError, Problem, only_errors
from delvewright.core.files import read_bytes
from delvewright.core.text import decode, split_lines
from delvewright.workspace.documents.text import TextDocument


class ConstantsDocument(TextDocument):
    def __init__(self, path: Path, named_by_user: bool = True) -> None:
        super().__init__(path, named_by_user)
        self._values: dict[str, Value] = {}
        self.constants = DEFAULTS
        self.problems: tuple[Problem, ...] = ()
        self.take(read_bytes(path))
        self._mark_saved()

    def start_from(self, values: Mapping[str, Value]) -> None:
        """A sheet's own constants, which need no saving."""
        self.edit(with_values(self.text, values))
        self._saved_text = self.text

    def take(self, data: bytes) -> None:
        self.edit(self._read(data))

    def edit(self, text: str) -> None:
        """While a line is bad, whatever it may have set keeps its last good value."""
        self.text = text
        self.revision += 1
        reading = constants_file.parse(split_lines(self.real_text(text)), self.path)
        self.problems = reading.problems
        kept = self._values if only_errors(reading.problems) else {}
        self._values = kept | reading.values
        self.constants = changed(DEFAULTS, self._values)

    def variation_of(self, constant: Constant | None) -> str:
        """What to try of it: its saved value against its edited one, or else half and double."""
        if constant is None:
            return ""
        old, now = (getattr(each, constant.name) for each in (self.saved_constants, self.constants))
        values = [old, now]
        if old == now and isinstance(now, bool):
            values = [now, not now]
        elif old == now and not isinstance(now, tuple):
            scaled = (now, now / 2, now * 2 or constant.high / 2)
            values = [type(now)(max(constant.low, min(constant.high, each))) for each in scaled]
        return f"{constant.name}={','.join(dict.fromkeys(map(typed_value, values)))}"

    def _mark_saved(self) -> None:
        super()._mark_saved()
        self.saved_constants = self.constants


def labelled_files(paths: Iterable[Path]) -> dict[str, Path]:
    """Each by its name and its first comment."""
    labelled: dict[str, Path] = {}
    for path in paths:
        about = ""
        with suppress(InputError):
            lines = (line.strip() for line in split_lines(decode(read_bytes(path), path)[0]))
            about = next((line.lstrip("#;/ ") for line in lines if COMMENT.match(line)), "")
        label = f"{path.stem:10}  {about}"
        labelled[f"{path}  {about}" if label in labelled else label] = path
    return labelled
