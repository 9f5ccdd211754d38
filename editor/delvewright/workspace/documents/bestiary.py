"""A sheet's bestiary file. Its text is always one that can be read."""

from collections.abc import Callable
from pathlib import Path

from delvewright.core.files import read_bytes
from delvewright.core.toml.editor import TomlEditor
from delvewright.dungeon.bestiary import Bestiary, parse_bestiary
from delvewright.workspace.documents.text import TextDocument, TextState, read_state


def _read(data: bytes, path: Path, encoding: str | None) -> TextState[Bestiary]:
    return read_state(data, path, encoding, lambda lines: parse_bestiary("".join(lines), path)[0])


class BestiaryDocument(TextDocument[Bestiary]):
    format_name = "bestiary"

    def __init__(
        self, path: Path, encoding: str | None, data: bytes, check_sheet: Callable[[], object]
    ) -> None:
        """`check_sheet` raises InputError if the sheet cannot be read with its present monsters."""
        super().__init__(path, True, _read(data, path, encoding), encoding)
        self._check_sheet = check_sheet

    def load(self, data: bytes) -> None:
        self.commit(_read(data, self.path, self.encoding))

    def reload(self) -> None:
        """Read the file again, unless the sheet needs a monster that it has lost."""
        before = self.state
        self.state = _read(read_bytes(self.path), self.path, self.encoding)
        try:
            self._check_sheet()
        finally:
            self.state = before
        super().reload()

    def edit(self, change: Callable[[TomlEditor], object]) -> None:
        """Change the text. Raises InputError, and changes nothing, if it could not be read."""
        edited = TomlEditor(self.text)
        change(edited)
        if (text := str(edited)) != self.text:
            bestiary, _ = parse_bestiary("".join(self.state.original.lines_for(text)), self.path)
            self.commit(self.state._replace(text=text, meaning=bestiary))
