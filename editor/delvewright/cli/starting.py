"""Starts the app, and reports how it ended."""

import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from delvewright.core.errors import InputError

if TYPE_CHECKING:
    from delvewright.ui.app import WorkbenchApp


def start_app(
    paths: Sequence[Path],
    dialect: str | None = None,
    light: bool = False,
    run_lua: bool = True,
    level: tuple[str | None, int | None] = (None, None),
    encoding: str | None = None,
) -> None:
    """Open the app on the paths. `level` is the branch and the depth that vaults are rolled on."""
    has_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if has_terminal:
        gc.disable()  # Nearly all that starting makes is kept. The app turns this on again.
    # The other commands start sooner without these.
    from delvewright.cli.running import run_in_terminal
    from delvewright.ui.app import WorkbenchApp
    from delvewright.vault.rolling.context import check_branch
    from delvewright.workspace.workspace import Workspace

    workspace = Workspace(paths, dialect, run_lua, encoding)
    if any(level):
        check_branch(level[0], workspace.files.library)
        workspace.analyser.choose_level(*level)
    if not has_terminal:
        raise InputError("the app needs a terminal; the other commands work without one")
    app = WorkbenchApp(workspace, light or os.environ.get("DELVEWRIGHT_LIGHT", "") not in ("", "0"))
    run_in_terminal(app, partial(_keep_work, app))


def _keep_work(app: "WorkbenchApp") -> list[str]:
    """Copy aside the work of an app that the user did not quit, and return what to say of it."""
    if app.quit_by_user:
        return []
    workspace = app.workspace
    with suppress(Exception):  # Its widgets are in any state now, and the copies matter more.
        app.flush_editors()
    is_kept = workspace.autosave()
    workspace.close(keeps_work=True)
    if not is_kept:
        return [f"your unsaved changes could not be kept: {workspace.autosave_error}"]
    paths = dict.fromkeys(document.path for document in workspace.files.unsaved)
    return [f"{path}: open it again to recover your unsaved changes" for path in paths]
