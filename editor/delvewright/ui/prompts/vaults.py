"""Making, copying, renaming, deleting, resizing and converting vaults."""

import re
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from delvewright.core.errors import InputError
from delvewright.core.files import expand_home
from delvewright.core.text import pluralise
from delvewright.ui.widgets.dialogs import Picker, Prompt, Prompter, Question
from delvewright.vault import editing
from delvewright.vault.dialects.base import Dialect, writable_dialects
from delvewright.vault.excerpts import inner_starts, may_hide_others
from delvewright.vault.guide import guide_for
from delvewright.vault.model import Book
from delvewright.vault.new_vaults import with_template
from delvewright.workspace.workspace import Workspace

if TYPE_CHECKING:
    from delvewright.vault.convert.converter import Conversion


Converted = tuple[Dialect, "Conversion"]


class VaultPrompts:
    """Acts on the vault that is in the editor."""

    def __init__(self, workspace: Workspace, prompter: Prompter) -> None:
        self._workspace = workspace
        self._prompter = prompter
        self._editor = workspace.editor
        self._document = workspace.editor.ref.document
        self._vault = workspace.editor.vault

    def _ask_name(self, prompt: Prompt, add: Callable[[Book, int, str], tuple[Book, int]]) -> None:
        def insert(name: str) -> None:
            book, index = add(self._document.book, self._vault.index, name)
            self._workspace.show_new_vault(self._document.insert(book, index, self._editor.ref))

        self._prompter.ask(prompt, insert)

    def new_vault(self) -> None:
        dialect = self._vault.source.dialect
        if dialect.holds_one_vault or dialect.read_only_reason:
            self.new_file()
        else:
            prompt = Prompt(f"The name of the new vault in {self._document.path.name}:", "Add")
            self._ask_name(prompt, editing.with_new_vault)

    def from_template(self) -> None:
        def ask_name(label: str) -> None:
            prompt = Prompt(f"The name of the new vault in {self._document.path.name}:", "Add")
            self._ask_name(prompt, partial(with_template, templates[label]))

        templates = guide_for(self._vault, self._workspace.analyser.context).templates(self._vault)
        if templates:
            self._prompter.ask(Picker("Which kind of vault?", list(templates)), ask_name)
        else:
            self.new_vault()

    def duplicate(self) -> None:
        editing.require_names(self._vault)
        self._editor.ref.require_no_draft()
        name = self._vault.name
        prompt = Prompt(f"The name of the copy of {name}:", "Duplicate", f"{name}_2")
        self._ask_name(prompt, editing.duplicated)

    def rename(self) -> None:
        def rename(name: str) -> None:
            self._editor.commit(editing.renamed(self._document.book, self._vault, name))

        editing.require_names(self._vault)
        self._editor.ref.require_no_draft()
        self._prompter.ask(Prompt("The vault's new name:", "Rename", self._vault.name), rename)

    def delete(self) -> str | None:
        """Delete the vault and its comment. Ask first if other vaults may be hidden in it."""
        ref = self._editor.ref
        vault = self._vault
        editing.require_writable(vault)
        first = vault.first_line - ref.excerpt.above
        lines = f"lines {first}-{first + len(ref.excerpt.lines) - 1}"

        def delete() -> str:
            self._document.delete(ref)
            self._workspace.search.clear()
            return f"deleted {vault.name}, {lines}; ctrl+z brings it back"

        if len(self._document.book.vaults) == 1 or not may_hide_others(vault):
            return delete()
        inner = [f"line {vault.line_in_file(n)}: {vault.text[n]}" for n in inner_starts(vault)]
        problems = [f"line {problem.line}: {problem.message}" for problem in vault.problems]
        question = f"Other vaults may be hidden in {vault.name}. Delete all of {lines}?"
        dialog = Question(question, "Delete", details=problems + inner)
        self._prompter.ask(dialog, lambda _: delete())
        return None

    def resize(self) -> None:
        def resize(text: str) -> None:
            if not (size := re.fullmatch(r"(\d{1,6})\D+(\d{1,6})", text)):
                raise InputError(f"expected a width and a height, such as 20x12, not {text!r}")
            self._editor.resize(int(size[1]), int(size[2]))

        question = "The new size. The top left stays, and new squares are floor:"
        size = f"{self._vault.width or 15}x{self._vault.height or 9}"
        self._prompter.ask(Prompt(question, "Resize", size), resize)

    def _ask_path(self, dialect: Dialect, stem: str, make: Callable[[Path], bytes]) -> None:
        def create(typed: str) -> str:
            path = expand_home(typed)
            document = self._workspace.files.add_new_file(path, make(path), dialect.full_name)
            self._workspace.show_new_vault(document.refs[0])
            return f"{path} is not on disk until you save it"

        folder = Path() if self._document.needs_new_path else self._document.path.parent
        suggestion = str(folder / f"{stem}{dialect.suffixes[0]}")
        prompt = Prompt(f"The new {dialect.full_name} file:", "Create", suggestion)
        self._prompter.ask(prompt, create)

    def new_file(self) -> None:
        def ask_path(label: str) -> None:
            dialect, kind = choices[label]
            make = partial(editing.new_file, dialect)
            self._ask_path(dialect, "new", lambda path: make(editing.vault_name_for(path), kind))

        choices = editing.new_file_choices()
        self._prompter.ask(Picker("The dialect of the new file:", list(choices)), ask_path)

    def convert(self, whole_file: bool = False) -> None:
        for ref in self._document.refs if whole_file else [self._editor.ref]:
            ref.require_no_draft()
        book = self._document.book
        vaults = book.vaults if whole_file else [self._vault]
        seed = self._workspace.analyser.seed
        run_lua = self._workspace.run_lua

        def convert_to(name: str) -> Converted:
            # NumPy loads here, off the keys.
            from delvewright.vault.convert.converter import convert_book, target_for

            target = target_for(book, name)
            return target, convert_book(book, vaults, target, seed, run_lua)

        def start(name: str) -> None:
            confirm = partial(self._confirm_conversion, whole_file)
            self._prompter.wait_for("Converting", partial(convert_to, name), confirm)

        names = [dialect.full_name for dialect in writable_dialects()]
        self._prompter.ask(Picker("Convert to a new file of this dialect:", names), start)

    def _confirm_conversion(self, whole_file: bool, outcome: Future[Converted]) -> None:
        target, result = outcome.result()
        if not result.converted:
            raise InputError(result.losses[0].message)
        if len(result.files) != 1:
            raise InputError(f"a {target.title} file holds one vault")
        losses = [f"{it.vault}: {it.message}" if whole_file else it.message for it in result.losses]
        verdict = "This is lost:" if losses else "Nothing is lost."
        summary = f"{pluralise(result.converted, 'vault')} as {target.full_name}. {verdict}"
        stem = re.sub(r"\W+", "_", self._document.path.stem if whole_file else self._vault.name)
        ask_path = partial(self._ask_path, target, stem, lambda _: result.files[0][1])
        self._prompter.ask(Question(summary, "Go on", details=losses), lambda _: ask_path())
