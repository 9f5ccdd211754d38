"""Asks for a format and a name, and writes the floor."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from textual.app import App

from delvewright.core.files import typed_path, write_atomically
from delvewright.core.problems import InputError, refusal
from delvewright.core.text import printable
from delvewright.dungeon.exports import FORMATS, exported, format_of
from delvewright.dungeon.exports.subject import Subject
from delvewright.ui.dialogs import Prompt, Question
from delvewright.ui.menus import Item, Menu


def export(app: App[None], subject: Subject, is_open: Callable[[Path], object]) -> None:
    def ask_name(suffix: str) -> None:
        name = f"floor-{subject.floor.seed}-{subject.floor.number}{suffix}"
        app.push_screen(Prompt("Write the floor to:", "Export", name), partial(named, suffix))

    def named(suffix: str, typed: str | None) -> None:
        if typed is None:
            return
        path = typed_path(typed if Path(typed).suffix else typed + suffix)
        if os.path.lexists(path) and not is_open(path):
            question = Question(f"{path} exists already.", "Overwrite")
            app.push_screen(question, lambda answer: write(path) if answer else None)
        else:
            write(path)

    def write(path: Path) -> None:
        try:
            format_of(path)
            if is_open(path):
                raise refusal("is open here, and would be lost: choose another name", path)
            files = list(exported(subject, path))
            for each in files:
                write_atomically(*each)
        except InputError as error:
            app.notify(printable(str(error)), severity="error", timeout=10, markup=False)
        else:
            names = " and ".join(str(each) for each, _ in files)
            app.notify(printable(f"Wrote {names}"), timeout=4, markup=False)

    items = [
        Item(str(number), each.label, partial(ask_name, suffix), suffix)
        for number, (suffix, each) in enumerate(FORMATS.items(), 1)
    ]
    app.push_screen(Menu("Export the floor", items), lambda item: item.run() if item else None)
