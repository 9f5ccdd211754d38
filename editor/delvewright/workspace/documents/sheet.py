"""An open sheet, with its undo history. Its text is always one that reads."""

import os
from collections.abc import Callable
from pathlib import Path

from delvewright.core.errors import InputError
from delvewright.core.files import read_bytes
from delvewright.dungeon.sheet.editing import SheetText
from delvewright.dungeon.sheet.model import Sheet
from delvewright.dungeon.sheet.reader import parse_sheet, sheet_source
from delvewright.workspace.documents.text import TextDocument

DIALECT = "sheet"
"""What a recovery file calls it."""


class SheetDocument(TextDocument):
    def __init__(self, path: Path, named_by_user: bool = True, untitled: str | None = None) -> None:
        """`untitled` is the text of one that is in no file yet."""
        super().__init__(path, named_by_user)
        self.is_untitled = untitled is not None
        self.needs_new_path |= self.is_untitled
        self._done: list[tuple[str, Sheet]] = []
        self._undone: list[tuple[str, Sheet]] = []
        self.sheet = Sheet()
        self.take(read_bytes(path) if untitled is None else untitled.encode())
        self._done.clear()
        self._mark_saved()

    def take(self, data: bytes) -> None:
        sheet = parse_sheet(sheet_source(data, self.path), self.path)
        self._go_to(self._read(data), sheet)

    def edit(self, change: Callable[[SheetText], object], check: Callable[[Sheet], object]) -> None:
        """Raises InputError, and is then as it was."""
        change(text := SheetText(self.text))
        check(sheet := parse_sheet(self.real_text(str(text)), self.path))
        if text.lines != SheetText(self.text).lines:
            self._go_to(str(text), sheet)

    def _go_to(self, text: str, sheet: Sheet) -> None:
        self._done.append((self.text, self.sheet))
        self._undone.clear()
        self.text, self.sheet = text, sheet
        self.revision += 1

    def undo(self, backward: bool = True) -> bool:
        source, sink = (self._done, self._undone) if backward else (self._undone, self._done)
        if found := bool(source):
            sink.append((self.text, self.sheet))
            self.text, self.sheet = source.pop()
            self.revision += 1
        return found

    def changed_on_disk(self) -> bool:
        return not self.is_untitled and super().changed_on_disk()

    def save(self, path: Path | None = None, *, even_if_read_only: bool = False) -> None:
        """In another folder, it still names the same files."""
        before = self.text
        if path and os.path.realpath(path.parent) != os.path.realpath(self.path.parent):
            self.text = self._seen_from(path.parent)
        try:
            super().save(path, even_if_read_only=even_if_read_only)
        except InputError:
            self.text = before
            raise
        self.is_untitled = False
        if self.text != before:  # Its earlier texts would name the wrong files now.
            self._done, self._undone = [], []

    def _seen_from(self, folder: Path) -> str:
        sheet, text = self.sheet, SheetText(self.text)
        files = {"constants": sheet.constants, "bestiary": sheet.bestiary_path}
        values: dict[str, object] = {
            key: _name(path, folder) for key, path in files.items() if path
        }
        if sheet.vaults:
            values["vaults"] = [_name(path, folder) for path in sheet.vaults]
        text.set_top(values)
        return str(text) if values else self.text


def _name(path: Path, folder: Path) -> str:
    """Relative if it is near."""
    try:
        relative = Path(os.path.relpath(path.resolve(), folder.resolve()))
    except ValueError:  # On another drive.
        return path.resolve().as_posix()
    return (path.resolve() if relative.parts.count("..") > 1 else relative).as_posix()
