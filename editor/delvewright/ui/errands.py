"""What takes a dialog or a screen of its own, and reaches across the panes.

Screens and writers are imported when they are first wanted, so that the app starts sooner.
"""

from __future__ import annotations

import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from delvewright.core import shipped
from delvewright.core.constants.table import differences
from delvewright.core.errors import InputError
from delvewright.dungeon.sheet.reader import load_sheet
from delvewright.ui.widgets.dialogs import Prompt
from delvewright.ui.widgets.menus import Item, Menu, Picker
from delvewright.workspace.documents.constants import labelled_files

if TYPE_CHECKING:
    from delvewright.ui.app import WorkbenchApp
    from delvewright.ui.screens.batch import Chosen


class Errands:
    def __init__(self, app: WorkbenchApp) -> None:
        self._app = app

    def _choose(self, menu: Menu) -> None:
        self._app.push_screen(menu, lambda item: item.run() if item else None)

    def ask_seed(self) -> None:
        def typed(text: str | None) -> None:
            if text and re.fullmatch(r"-?\d{1,18}", text):
                app.action_reseed(int(text) - app.desk.sheet.seed)
            elif text:
                app.complain(InputError(f"a seed is a whole number, not {text[:40]!r}"))

        app = self._app
        app.push_screen(Prompt("The seed:", "Go", str(app.desk.sheet.seed)), typed)

    def export(self) -> None:
        from delvewright.dungeon.exports import FORMATS, exported
        from delvewright.dungeon.exports.export_input import ExportInput

        recipe, floor = self._app.specimen.recipe, self._app.specimen.floor
        files = partial(
            exported, ExportInput(recipe.sheet, recipe.constants, floor, floor.warnings)
        )
        write = partial(self._app.saver.write_new, "Write the floor to:", files)
        stem = f"floor-{floor.seed}-{floor.number}"
        items = [
            Item(str(key), each.label, partial(write, stem + suffix), suffix)
            for key, (suffix, each) in enumerate(FORMATS.items(), 1)
        ]
        self._choose(Menu("Export the floor", items))

    def save_scene(self) -> None:
        from delvewright.sim.history.scene_saving import scene_text

        self._app.floor_pane.attempt(self._app.floor_pane.playback.pause)
        data = scene_text(self._app.floor_pane.world).encode()
        question = "Save this moment, as a sheet that plays on from it:"
        self._app.saver.write_new(question, lambda path: [(path, data)], "scene.toml")

    def tour(self) -> None:
        sheets = {path: load_sheet(path) for path in shipped.SCENES}
        items = [
            Item(str(key), sheet.name, partial(self._app.open, path), about=sheet.about)
            for key, (path, sheet) in enumerate(sheets.items(), 1)
        ]
        self._choose(Menu("The tour", items))

    def switch_constants(self) -> None:
        def chosen(label: str | None) -> None:
            if label:
                self.use_constants(labelled[label], named_by_user=False)

        labelled = labelled_files(self._app.desk.constants_files())
        self._app.push_screen(
            Picker("Switch to these constants:", list(labelled), "Switch"), chosen
        )

    def use_constants(self, path: Path, named_by_user: bool = True) -> None:
        app = self._app
        app.constants_pane.catch_up()
        try:
            app.constants_pane.load(app.desk.switch_constants(path, named_by_user))
        except InputError as error:
            app.complain(error)
            return
        app.action_go("constants")
        app.regenerate()

    def _adopt(self, chosen: Chosen) -> None:
        pane = self._app.constants_pane
        pane.set_values(differences(chosen.constants, pane.document.constants))

    def sweep(self) -> None:
        def opened(chosen: Chosen | None) -> None:
            if chosen:
                self._adopt(chosen)
                app.action_reseed(chosen.seed - app.desk.sheet.seed)
                app.action_go("constants")

        from delvewright.ui.screens.sweep import SweepScreen

        app, pane = self._app, self._app.constants_pane
        pane.catch_up()
        screen = app.kept_screen(SweepScreen)
        screen.number = number = app.floor_pane.floor_number
        floor = app.specimen.floor
        subject = f"{pane.document.path.name}, floor {number}, {floor.width}x{floor.height}"
        screen.prepare(app.desk.recipe, subject, pane.document.variation_of(pane.constant))
        app.push_screen(screen, opened)

    def balance(self) -> None:
        def opened(chosen: Chosen | None) -> None:
            if chosen:
                self._adopt(chosen)
                app.play_run(chosen.seed)

        from delvewright.ui.screens.balance import BalanceScreen

        app, sheet = self._app, self._app.desk.sheet
        app.floor_pane.attempt(app.floor_pane.playback.pause)
        screen = app.kept_screen(BalanceScreen)
        screen.prepare(app.desk.recipe, f"{sheet.name or 'the floor'}, seed {sheet.seed}", "")
        app.push_screen(screen, opened)
