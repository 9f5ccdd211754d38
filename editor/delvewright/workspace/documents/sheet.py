"""An open sheet. Its text is always one that can be read."""

import os
from collections.abc import Callable
from pathlib import Path

from delvewright.core.errors import InputError
from delvewright.core.files import read_bytes
from delvewright.core.toml.editor import Values
from delvewright.core.toml.writer import assignment, joined, table
from delvewright.dungeon.sheet.model import Sheet
from delvewright.dungeon.sheet.reader import parse_sheet, sheet_source
from delvewright.dungeon.sheet.writer import SheetText
from delvewright.workspace.documents.text import TextDocument, TextState, read_state


def _read(data: bytes, path: Path, encoding: str | None) -> TextState[Sheet]:
    sheet = parse_sheet(sheet_source(data, path, encoding), path, encoding)
    return read_state(data, path, encoding, lambda _: sheet)


class SheetDocument(TextDocument[Sheet]):
    format_name = "sheet"

    def __init__(
        self,
        path: Path,
        named_by_user: bool = True,
        untitled: str | None = None,
        encoding: str | None = None,
    ) -> None:
        """Open a file; or, given the text `untitled`, begin a sheet that is in no file yet."""
        data = read_bytes(path) if untitled is None else untitled.encode(encoding or "utf-8")
        super().__init__(path, named_by_user, _read(data, path, encoding), encoding)
        self.is_untitled = untitled is not None
        self.needs_new_path |= self.is_untitled

    @property
    def sheet(self) -> Sheet:
        return self.state.meaning

    def load(self, data: bytes) -> None:
        self.commit(_read(data, self.path, self.encoding))

    def edit(self, change: Callable[[SheetText], object]) -> None:
        """Change the text. Raises InputError, and changes nothing, if it could not be read."""
        edited = SheetText(self.text)
        change(edited)
        text = str(edited)
        if text != str(SheetText(self.text)):
            sheet = parse_sheet(
                "".join(self.state.original.lines_for(text)), self.path, self.encoding
            )
            self.commit(self.state._replace(text=text, meaning=sheet))

    def save(self, path: Path | None = None, *, even_if_read_only: bool = False) -> None:
        """Write the file. In another folder, it still names the same files."""
        before = self.state
        if path and os.path.realpath(path.parent) != os.path.realpath(self.path.parent):
            self.state = before._replace(text=self._text_for(path.parent))
        try:
            super().save(path, even_if_read_only=even_if_read_only)
        except InputError:
            self.state = before
            raise
        if self.text != before.text:  # Its earlier texts would name the wrong files now.
            self.forget_history()

    def _text_for(self, folder: Path) -> str:
        files = {"constants": self.sheet.constants, "bestiary": self.sheet.bestiary_path}
        values: dict[str, object]
        values = {key: _path_from(folder, path) for key, path in files.items() if path}
        if self.sheet.vaults:
            values["vaults"] = [_path_from(folder, path) for path in self.sheet.vaults]
        text = SheetText(self.text)
        text.set_top(values)
        return str(text) if values else self.text


def _path_from(folder: Path, path: Path) -> str:
    """Spell a path as a sheet in that folder names it: relative, if it is near."""
    try:
        relative = Path(os.path.relpath(path.resolve(), folder.resolve()))
    except ValueError:  # It is on another drive.
        return path.resolve().as_posix()
    return (path.resolve() if relative.parts.count("..") > 1 else relative).as_posix()


def untitled_sheet(top: Values, floor: Values, party: Values | None = None) -> SheetDocument:
    """Begin a sheet of one floor, from the values of its tables."""
    head = "\n".join(assignment(*pair) for pair in {"format": 1, **top}.items())
    tables = [table("[party]", party)] if party else []
    text = joined([head, *tables, table("[[floor]]", floor)])
    return SheetDocument(Path("dungeon.toml"), untitled=text)
