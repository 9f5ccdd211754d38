"""Starts the app, and reports how it ended."""

import gc
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from delvewright.cli.output import complain
from delvewright.core.errors import InputError

if TYPE_CHECKING:
    from delvewright.ui.app import WorkbenchApp


def start_app(
    paths: Sequence[Path],
    dialect: str | None = None,
    light: bool = False,
    prepare: "Callable[[WorkbenchApp], object]" = bool,
) -> None:
    has_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if has_terminal:
        gc.disable()  # Nearly all that starting makes is kept. The app turns this on again.
    from delvewright.sim.history.timeline import Timeline
    from delvewright.workspace.documents.open_files import Desk

    desk = Desk(paths, dialect)
    timeline = Timeline(desk.recipe.stage())
    from delvewright.ui.app import WorkbenchApp

    app = WorkbenchApp(
        desk, timeline, light or os.environ.get("DELVEWRIGHT_LIGHT", "0") not in ("", "0")
    )
    prepare(app)
    if not has_terminal:
        raise InputError("the app needs a terminal; the other commands work without one")
    app.run()
    if not app.quit_by_user:
        for line in app.keeper.last_words():
            complain(line)
    if app.fault:
        raise app.fault
