"""New, duplicate, rename, delete and convert, with the questions that they ask."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from delvewright.core.errors import InputError
from delvewright.core.files import typed_path
from delvewright.core.text import pluralise
from delvewright.ui.widgets.dialogs import Prompt, Question
from delvewright.ui.widgets.menus import Picker
from delvewright.vault import editing
from delvewright.vault.dialects.angband.angband4 import is_template
from delvewright.vault.dialects.kharne.database import KharneDatabase
from delvewright.vault.dialects.registry import DIALECTS, named
from delvewright.vault.model import Book
from delvewright.workspace.documents.vault import Entry, Moment

if TYPE_CHECKING:
    from delvewright.ui.panes.vault.pane import VaultPane

_ROOM_TEMPLATES = "angband4 room templates"
_SUFFIXES = {"crawl": ".des", "common": ".vault.toml"}
_WRITABLE = [
    f"{kind.name}:{variant}" if variant else kind.name
    for kind in DIALECTS.values()
    if kind is not KharneDatabase
    for variant in kind.variants or [""]
]


class FileActions:
    def __init__(self, pane: VaultPane) -> None:
        self._pane = pane

    def _prompt(
        self, question: str, verb: str, suggestion: str, then: Callable[[str], object]
    ) -> None:
        self._pane.ask(Prompt(question, verb, suggestion), then)

    def _restructure(self, book: Book, place: int) -> None:
        document, before = self._pane.easel.entry
        document.commit(Moment(book, place), before)
        self._pane.sidebar.clear_filter()
        self._pane.open(Entry(document, min(place, len(book.vaults) - 1)))

    def new_vault(self) -> None:
        from delvewright.vault.templates import new_record

        document, place = self._pane.easel.entry
        book, vault = document.book, self._pane.easel.vault
        if book.dialect == "kharne" or book.source.image:
            self.new_file()
            return

        def add(name: str) -> None:
            is_room = book.dialect == "angband4" and is_template(vault.text)
            added, index = editing.with_record(
                book, place, new_record(book.source.reader, "new", is_room)
            )
            self._restructure(
                added.replace(editing.renamed(added, added.vaults[index], name)), index
            )

        self._prompt(f"The name of the new vault in {document.path.name}:", "Add", "", add)

    def _expect_names(self) -> None:
        vault = self._pane.easel.vault
        if vault.source.image or vault.dialect == "kharne":
            objection = vault.source.reader.objection_to("") if vault.source.image else None
            raise InputError(objection or "a Kharne grid is named after its file: use Save as")

    def duplicate(self) -> None:
        self._expect_names()
        document, place = self._pane.easel.entry
        name = self._pane.easel.vault.name

        def add(name: str) -> None:
            self._restructure(*editing.duplicated(document.book, place, name))

        self._prompt(f"The name of the copy of {name}:", "Duplicate", f"{name}_2", add)

    def rename(self) -> None:
        self._expect_names()
        easel = self._pane.easel

        def rename(name: str) -> None:
            easel.commit(editing.renamed(easel.entry.document.book, easel.vault, name))

        self._prompt("The vault's new name:", "Rename", easel.vault.name, rename)

    def delete(self) -> None:
        document, place = self._pane.easel.entry
        name = self._pane.easel.vault.name
        self._restructure(editing.without(document.book, place), place)
        self._pane.note = f"deleted {name}; ctrl+z brings it back"

    def resize(self) -> None:
        easel = self._pane.easel

        def resize(text: str) -> None:
            if not (size := re.fullmatch(r"(\d{1,6})\D+(\d{1,6})", text)):
                raise InputError(f"expected a width and a height, such as 20x12, not {text!r}")
            easel.resize(int(size[1]), int(size[2]))

        now = f"{easel.vault.width or 15}x{easel.vault.height or 9}"
        self._prompt(
            "The new size. The top left stays, and new squares are floor:", "Resize", now, resize
        )

    def _ask_path(self, dialect: str, stem: str, make: Callable[[Path], bytes]) -> None:
        def create(typed: str) -> None:
            path = typed_path(typed)
            document = self._pane.desk.add_new(path, make(path), dialect)
            self._pane.sidebar.clear_filter()
            self._pane.open(Entry(document, 0))
            self._pane.note = f"{path} is not on disk until you save it"

        beside = self._pane.easel.entry.document
        name = stem + _SUFFIXES.get(dialect.partition(":")[0], ".txt")
        suggestion = name if beside.needs_new_path else str(beside.path.parent / name)
        self._prompt(f"The new {dialect} file:", "Create", suggestion, create)

    def new_file(self) -> None:
        from delvewright.vault.templates import new_file

        def chosen(choice: str) -> None:
            kind, variant = named(choice.split()[0])
            reader, is_room = kind(variant), choice == _ROOM_TEMPLATES
            self._ask_path(
                reader.full_name,
                "new",
                lambda path: new_file(reader, path.name.split(".")[0], is_room),
            )

        self._pane.ask(
            Picker("The dialect of the new file:", [*_WRITABLE, _ROOM_TEMPLATES]), chosen
        )

    def convert(self, whole_file: bool) -> None:
        from delvewright.vault.convert.converter import convert_book, target_for

        pane, vault = self._pane, self._pane.easel.vault
        book = pane.easel.entry.document.book

        def chosen(choice: str) -> None:
            result = convert_book(
                book, book.vaults if whole_file else [vault], target_for(book, choice), pane.seed
            )
            if len(result.files) != 1 or not result.converted:
                raise InputError(
                    result.losses[0].message
                    if not result.converted
                    else "a Kharne file holds one vault"
                )
            losses = [
                f"{loss.vault}: {loss.message}" if whole_file else loss.message
                for loss in result.losses
            ]
            verdict = "This is lost:" if losses else "Nothing is lost."
            told = f"{pluralise(result.converted, 'vault')} as {choice}. {verdict}"
            stem = re.sub(
                r"\W+", "_", pane.easel.entry.document.path.stem if whole_file else vault.name
            )
            pane.ask(
                Question(told, "Go on", details=losses),
                lambda _: self._ask_path(choice, stem, lambda _: result.files[0][1]),
            )

        pane.ask(Picker("Convert to a new file of this dialect:", _WRITABLE), chosen)
