"""Keeps the floor on the screen in step with the desk, as its files are edited."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from textual.message import Message

from delvewright.analysis.recipe import Recipe
from delvewright.core.errors import InputError
from delvewright.ui.theme import colours
from delvewright.workspace.background import LatestOnlyWorker
from delvewright.workspace.rebuild import BuildResult, Moment, restage

if TYPE_CHECKING:
    from delvewright.ui.app import WorkbenchApp

_SECONDS_OF_TYPING = 1.5


@dataclass
class Rebuilt(Message):
    revision: int
    result: BuildResult | Exception


class Rebuilder:
    def __init__(self, app: WorkbenchApp, staged: BuildResult) -> None:
        self._app = app
        self._worker: LatestOnlyWorker[BuildResult] = LatestOnlyWorker(
            lambda *made: app.post_message(Rebuilt(*made))
        )
        self.start_from(staged)

    def start_from(self, staged: BuildResult) -> None:
        self._worker.cancel()
        self.staged = self._baseline = staged
        self._requested: Recipe = staged.recipe
        self._sheet = self._app.desk.sheet_document.sheet
        self._typed_at = 0.0
        self._then: Callable[[], object] | None = None

    def request(self, then: Callable[[], object] | None = None, at_once: bool = False) -> None:
        """With `then`, play starts afresh, and that is called when the floor is shown.

        Edits of the packs are shown at once, since the next key must find them where they are.
        """
        self._follow_sheet()
        app, recipe = self._app, self._app.desk.recipe
        if recipe == self._requested and not then:
            return
        self._requested, self._then, moment = recipe, then or self._then, None
        if recipe.differs_only_in_rules(self.staged.recipe) and not self._then:
            moment = Moment(app.floor_pane.world.clock, dict(app.floor_pane.world.commands))
        work = partial(
            restage,
            recipe,
            self._to_compare_with(),
            app.floor_pane.floor_number,
            moment,
            not at_once,
        )
        if not at_once:
            self._worker.request(work)
            app.constants_pane.tell(
                "Playing again…" if moment else "Building the floor…", colours.MUTED
            )
            return
        self._worker.cancel()
        try:
            self.receive(Rebuilt(self._worker.revision, work()))
        except InputError as error:
            self.receive(Rebuilt(self._worker.revision, error))

    def _to_compare_with(self) -> BuildResult:
        """On the way from 13 to 40 lie 1 and 4, and nobody wants those compared."""
        now, is_typing = time.monotonic(), self._app.constants_pane.editor.is_typing
        if not (is_typing and now - self._typed_at < _SECONDS_OF_TYPING):
            self._baseline = self.staged
        self._typed_at = now if is_typing else 0.0
        return self._baseline

    def _follow_sheet(self) -> None:
        desk, pane = self._app.desk, self._app.constants_pane
        before, self._sheet = self._sheet, desk.sheet_document.sheet
        if before is self._sheet or desk.sheet_document.is_untitled:
            return
        try:
            desk.follow_sheet(before)
        except InputError as error:
            self._app.complain(error)
        if pane.document is not desk.constants or before.settings != desk.sheet.settings:
            pane.load(desk.constants)

    def receive(self, event: Rebuilt) -> None:
        if event.revision != self._worker.revision:
            return
        app, then, self._then = self._app, self._then, None
        if isinstance(event.result, Exception):
            app.constants_pane.tell("✗ Last good floor kept", colours.DANGER)
            app.complain(event.result)
            return
        self.staged = event.result
        app.constants_pane.tell(self.staged.change)
        app.show_floor()
        if then:
            then()
