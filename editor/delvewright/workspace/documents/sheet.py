"""An open sheet. Its text is always one that can be read."""

import os
from collections.abc import Callable
from pathlib import Path

from delvewright.core.constants.table import DEFAULTS, Constants
from delvewright.core.errors import InputError
from delvewright.core.files import is_same_path, read_bytes
from delvewright.core.toml.editor import Values
from delvewright.core.toml.writer import assignment, joined, table
from delvewright.dungeon.sheet.model import Sheet
from delvewright.dungeon.sheet.reader import Unsaved, load_sheet, parse_sheet, sheet_source
from delvewright.dungeon.sheet.writer import SheetText
from delvewright.workspace.documents.text import TextDocument, TextState, read_state


def _parse(text: str, path: Path, encoding: str | None, unsaved: Unsaved) -> Sheet:
    """Read a sheet. The constants and vaults that it names may be open here, and gone from disk."""
    return parse_sheet(text, path, encoding, files_must_exist=False, unsaved=unsaved)


def _read(data: bytes, path: Path, encoding: str | None, unsaved: Unsaved) -> TextState[Sheet]:
    sheet = _parse(sheet_source(data, path, encoding), path, encoding, unsaved)
    return read_state(data, path, encoding, lambda _: sheet)


class SheetDocument(TextDocument[Sheet]):
    format_name = "sheet"

    def __init__(
        self,
        path: Path,
        named_by_user: bool = True,
        encoding: str | None = None,
        data: bytes | None = None,
        unsaved: Unsaved = lambda _: None,
    ) -> None:
        """Open a file, whose own files must all exist; or take `data` for what it holds."""
        self.unsaved = unsaved
        if data is None:
            sheet = load_sheet(path, encoding)
            state = read_state(read_bytes(path), path, encoding, lambda _: sheet)
        else:
            state = _read(data, path, encoding, unsaved)
        super().__init__(path, named_by_user, state, encoding)

    @property
    def sheet(self) -> Sheet:
        return self.state.meaning

    @property
    def own_constants(self) -> Constants:
        """Return the defaults, with the values of its own table."""
        return DEFAULTS.with_values(dict(self.sheet.settings))

    def make_untitled(self) -> None:
        self.is_untitled = True
        self.needs_new_path = True

    def load(self, data: bytes) -> None:
        self.commit(_read(data, self.path, self.encoding, self.unsaved))

    def refreshed(self, state: TextState[Sheet]) -> TextState[Sheet]:
        source = "".join(state.original.lines_for(state.text))
        return state._replace(meaning=_parse(source, self.path, self.encoding, self.unsaved))

    def reread(self) -> None:
        """Read the text again, with the files that it names as they are now. Raises InputError."""
        state = self.refreshed(self.state)
        if state.meaning != self.sheet:
            self._move_to(state)

    def edit(self, change: Callable[[SheetText], object], group: object = None) -> None:
        """Change the text. Raises InputError, and changes nothing, if it could not be read."""
        edited = SheetText(self.text)
        change(edited)
        text = str(edited)
        if text != str(SheetText(self.text)):
            self.commit(self.refreshed(self.state._replace(text=text)), group)

    def name_constants(self, path: Path) -> None:
        """Have it name a constants file, in place of another or of its own table."""
        self.edit(lambda text: text.name_constants(path_from(self.path.parent, path)))

    def save(self, path: Path | None = None, *, even_if_read_only: bool = False) -> None:
        """Write the file. In another folder, it still names the same files."""
        before = self.state
        if path and not is_same_path(path.parent, self.path.parent):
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
        values = {key: path_from(folder, path) for key, path in files.items() if path}
        if self.sheet.vaults:
            values["vaults"] = [path_from(folder, path) for path in self.sheet.vaults]
        text = SheetText(self.text)
        text.set_top(values)
        for number, plan in enumerate(self.sheet.floors, 1):
            if plan.constants:
                text.set_floor(number, {"constants": path_from(folder, plan.constants)})
            if plan.vaults:
                text.set_floor(
                    number, {"vaults": [path_from(folder, each) for each in plan.vaults]}
                )
        return self.text if str(text) == str(SheetText(self.text)) else str(text)


def path_from(folder: Path, path: Path) -> str:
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
    document = SheetDocument(Path("dungeon.toml"), data=text.encode())
    document.make_untitled()
    return document
