"""An open constants file: the text to edit, what it means so far, and a lossless save."""

from difflib import SequenceMatcher
from itertools import count
from pathlib import Path

from delvewright.core import constants_file
from delvewright.core.constants import DEFAULTS, Value, changed
from delvewright.core.files import read_bytes
from delvewright.core.problems import Problem, errors_among, refusal
from delvewright.core.text import chomp, decode, line_ending, split_lines
from delvewright.workspace.document import Document

_PRIVATE_USE = 0xE000


class ConstantsDocument(Document):
    def __init__(self, path: Path, named_by_user: bool = True) -> None:
        super().__init__(path, named_by_user)
        self._on_disk = read_bytes(path)
        text, self._encoding = decode(self._on_disk, path)
        self._lines = split_lines(text)
        # An editor would break lines at some characters and obey others, so each has a double.
        odd = {char for line in self._lines for char in chomp(line) if not char.isprintable()}
        doubles = (code for code in count(_PRIVATE_USE) if chr(code) not in odd)
        plain = set("\t\xa0\u202f")
        self._doubles = dict(zip(map(ord, sorted(odd - plain)), doubles, strict=False))
        self._originals = {double: code for code, double in self._doubles.items()}
        self._values: dict[str, Value] = {}
        self.constants = DEFAULTS
        self.problems: tuple[Problem, ...] = ()
        self.text = self._saved_text = "\n".join(self._shown_lines())
        self.edit(self.text)

    def _shown_lines(self) -> list[str]:
        shown = [chomp(line).translate(self._doubles) for line in self._lines]
        ends_in_newline = not self._lines or self._lines[-1] != chomp(self._lines[-1])
        return [*shown, ""] if ends_in_newline else shown

    def edit(self, text: str) -> None:
        """While a line is bad, whatever it may have set keeps its last good value."""
        self.text = text
        reading = constants_file.parse(text.translate(self._originals).split("\n"), self.path)
        self.problems = reading.problems
        kept = self._values if errors_among(reading.problems) else {}
        self._values = kept | reading.values
        self.constants = changed(DEFAULTS, self._values)

    @property
    def is_dirty(self) -> bool:
        return self.text != self._saved_text

    def _edited_lines(self) -> list[str]:
        """Each line keeps the ending that it had, or takes the file's usual one."""
        old, new = self._shown_lines(), self.text.split("\n")
        usual = line_ending(self._lines)
        endings = [usual] * len(new)
        for _, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
            for line, place in zip(self._lines[start:end], range(new_start, new_end), strict=False):
                endings[place] = line[len(chomp(line)) :] or usual
        endings[-1] = ""
        lines = (
            text.translate(self._originals) + end for text, end in zip(new, endings, strict=True)
        )
        return list(filter(None, lines))

    def to_bytes(self) -> bytes:
        if not self.is_dirty:
            return self._on_disk
        try:
            return self._encoding.encode("".join(self._edited_lines()))
        except UnicodeEncodeError as error:
            char, line = error.object[error.start], error.object.count("\n", 0, error.start) + 1
            cause = f"cannot be saved: its encoding, {self._encoding.codec}, cannot hold {char!r}"
            raise refusal(cause, self.path, line) from None

    def _saved_bytes(self) -> bytes:
        return self._on_disk

    def _mark_saved(self) -> None:
        self._on_disk, self._lines = self.to_bytes(), self._edited_lines()
        self._saved_text = self.text
