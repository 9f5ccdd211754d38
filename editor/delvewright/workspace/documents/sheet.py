"""An open sheet. Its text is always one that can be read."""

from collections.abc import Callable
from pathlib import Path

from delvewright.core.constants.generator import Generator
from delvewright.core.constants.table import Constants
from delvewright.core.errors import InputError
from delvewright.core.files import is_same_path, path_from, read_bytes
from delvewright.dungeon.sheet.model import Sheet
from delvewright.dungeon.sheet.own_constants import Unsaved
from delvewright.dungeon.sheet.reader import load_sheet, parse_sheet, sheet_source
from delvewright.dungeon.sheet.writer import SheetText
from delvewright.workspace.documents.text import TextDocument, TextState, read_state


class SheetDocument(TextDocument[Sheet]):
    format_name = "sheet"

    def __init__(
        self,
        path: Path,
        named_by_user: bool = True,
        encoding: str | None = None,
        data: bytes | None = None,
        unsaved: Unsaved = lambda _: None,
        generator: Generator | None = None,
    ) -> None:
        """Open a file, whose own files must all exist; or take `data` for what it holds."""
        self.unsaved = unsaved
        self._given_generator = generator
        if data is None:
            sheet = load_sheet(path, encoding, generator)
            state = read_state(read_bytes(path), path, encoding, lambda _: sheet)
        else:
            state = self._read(data, path, encoding)
        super().__init__(path, named_by_user, state, encoding)

    def _parse(self, text: str, path: Path, encoding: str | None) -> Sheet:
        """Read a sheet. The files that it names may be open here, and gone from disk."""
        return parse_sheet(
            text,
            path,
            encoding,
            files_must_exist=False,
            unsaved=self.unsaved,
            generator=self._given_generator,
        )

    def _read(self, data: bytes, path: Path, encoding: str | None) -> TextState[Sheet]:
        sheet = self._parse(sheet_source(data, path, encoding), path, encoding)
        return read_state(data, path, encoding, lambda _: sheet)

    @property
    def sheet(self) -> Sheet:
        return self.state.meaning

    @property
    def own_constants(self) -> Constants:
        """Return the defaults, with the values of its own table."""
        return self.sheet.own_constants

    def make_untitled(self) -> None:
        self.is_untitled = True
        self.needs_new_path = True

    def load(self, data: bytes) -> None:
        self.commit(self._read(data, self.path, self.encoding))

    def refreshed(self, state: TextState[Sheet]) -> TextState[Sheet]:
        source = "".join(state.original.lines_for(state.text))
        return state._replace(meaning=self._parse(source, self.path, self.encoding))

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
        if generator := self.sheet.generator:
            text.set_generator(None, generator.text_from(folder))
        text.set_top(values)
        for number, plan in enumerate(self.sheet.floors, 1):
            if plan.generator and not plan.constants:
                text.set_generator(number, plan.generator.text_from(folder))
            if plan.constants:
                text.set_floor(number, {"constants": path_from(folder, plan.constants)})
            if plan.vaults:
                text.set_floor(
                    number, {"vaults": [path_from(folder, each) for each in plan.vaults]}
                )
        return self.text if str(text) == str(SheetText(self.text)) else str(text)
