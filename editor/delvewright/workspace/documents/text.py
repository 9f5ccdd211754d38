"""Files that are edited as text, and saved with their own encoding and line ends."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from itertools import count
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from delvewright.core.errors import InputError
from delvewright.core.text import Encoding, chomp, decode, line_ending, split_lines
from delvewright.workspace.documents.document import Document

M = TypeVar("M")
_PRIVATE_USE = 0xE000
_HARMLESS = set("\t\xa0\u202f")


class EditableText:
    """Lines as a text editor can hold them, and the way back to the lines of the file.

    An editor would break lines at some characters and obey others, so each gets a stand-in.
    """

    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines
        odd = {char for line in lines for char in chomp(line) if not char.isprintable()}
        stand_ins = (code for code in count(_PRIVATE_USE) if chr(code) not in odd)
        table = dict(zip(map(ord, sorted(odd - _HARMLESS)), stand_ins, strict=False))
        self._originals = {stand_in: code for code, stand_in in table.items()}
        self._shown = [chomp(line).translate(table) for line in lines]
        if not lines or lines[-1] != chomp(lines[-1]):
            self._shown.append("")
        self.text = "\n".join(self._shown)

    def lines_for(self, text: str) -> list[str]:
        """Turn an editor's text into lines. Each keeps its ending, or takes the usual one."""
        new = text.translate(self._originals).split("\n")
        usual = line_ending(self._lines)
        endings = [usual] * len(new)
        matcher = SequenceMatcher(None, self._shown, text.split("\n"))
        for _, start, end, new_start, new_end in matcher.get_opcodes():
            for line, row in zip(self._lines[start:end], range(new_start, new_end), strict=False):
                endings[row] = line[len(chomp(line)) :] or usual
        endings[-1] = ""
        return [line + ending for line, ending in zip(new, endings, strict=True) if line + ending]


class TextState(NamedTuple, Generic[M]):
    """The text in the editor, what it means, and how the file that it came from was written."""

    text: str
    meaning: M
    original: EditableText
    encoding: Encoding


def read_state(
    data: bytes, path: Path, codec: str | None, parse: Callable[[list[str]], M]
) -> TextState[M]:
    text, encoding = decode(data, path, codec)
    lines = split_lines(text)
    original = EditableText(lines)
    return TextState(original.text, parse(lines), original, encoding)


class TextDocument(Document[TextState[M]]):
    @property
    def text(self) -> str:
        return self.state.text

    @property
    def source(self) -> str:
        """Return the text as its file would hold it."""
        return "".join(self.state.original.lines_for(self.text))

    @property
    def is_dirty(self) -> bool:
        return self.saved_state is None or self.text != self.saved_state.text

    def recovery_bytes(self) -> bytes:
        try:
            return self.to_bytes()
        except InputError:  # The byte order mark outranks any encoding that the user names.
            return self.source.encode("utf-8-sig", "backslashreplace")

    def encode(self, state: TextState[M]) -> bytes:
        try:
            return state.encoding.encode("".join(state.original.lines_for(state.text)))
        except UnicodeEncodeError as error:
            char = error.object[error.start]
            line = error.object.count("\n", 0, error.start) + 1
            cause = f"cannot be saved: its encoding, {state.encoding.codec}, cannot hold {char!r}"
            raise InputError(cause, self.path, line) from None
