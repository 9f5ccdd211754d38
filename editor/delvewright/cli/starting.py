"""Starts the app, and reports how it ended."""

import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from delvewright.cli.output import print_note
from delvewright.core.errors import InputError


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
    app.run()
    if not app.quit_by_user and workspace.autosave():
        for document in workspace.files.unsaved:
            print_note(f"{document.path}: open it again to recover your unsaved changes")
    elif not app.quit_by_user:
        print_note(f"your unsaved changes could not be kept: {workspace.autosave_error}")
    if app.fault:
        raise app.fault
