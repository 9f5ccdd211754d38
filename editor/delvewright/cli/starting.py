"""Starts the app, and reports how it ended."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from delvewright.core.errors import InputError, Problem
from delvewright.ui.interpreter import tune_for_starting

if TYPE_CHECKING:
    from delvewright.ui.app import WorkbenchApp
    from delvewright.workspace.recovery import RecoveryFile

_MOST_NOTES = 5


def start_app(
    paths: Sequence[Path],
    dialect: str | None = None,
    light: bool = False,
    run_lua: bool = True,
    level: tuple[str | None, int | None] = (None, None),
    encoding: str | None = None,
    generator: str | None = None,
    trust: bool = False,
    game: Path | None = None,
) -> None:
    """Open the app on the paths. `level` is the branch and the depth that vaults are rolled on."""
    has_terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if has_terminal:
        tune_for_starting()
    # After a slow frame, Textual waits for up to two more before it draws the answer to a key.
    os.environ.setdefault("TEXTUAL_FPS", "120")
    # The other commands start sooner without these.
    from delvewright.cli.running import run_in_terminal
    from delvewright.ui.app import WorkbenchApp
    from delvewright.vault.rolling.context import check_branch
    from delvewright.workspace.documents.vault import VaultDocument
    from delvewright.workspace.places import split_place
    from delvewright.workspace.recovery import recovery_files
    from delvewright.workspace.workspace import Workspace

    places = list(map(split_place, paths))
    paths = [path for path, _ in places]
    try:
        workspace = Workspace(paths, dialect, run_lua, encoding, generator)
    except InputError as error:
        copies = recovery_files()
        if not has_terminal or not any(copy.belongs_to(path) for copy in copies for path in paths):
            raise InputError(*error.problems, *_notes_on(copies)) from None
        workspace = Workspace((), dialect, run_lua, encoding)
        workspace.files.paths = tuple(paths)
        workspace.files.opening_error = error
    if any(level) and not workspace.files.opening_error:
        check_branch(level[0], workspace.files.library)
        workspace.analyser.choose_level(*level)
    if game:
        workspace.analyser.choose_game(game)
    if not has_terminal:
        raise InputError("the app needs a terminal; the other commands work without one")
    if trust:
        workspace.trust(workspace.untrusted)
    app = WorkbenchApp(workspace, light or os.environ.get("DELVEWRIGHT_LIGHT", "") not in ("", "0"))
    for path, line in places:
        document = workspace.files.document_at(path)
        if line is not None and isinstance(document, VaultDocument):
            app.first_line = document, line
    run_in_terminal(app, partial(_keep_work, app))


def _notes_on(copies: Sequence["RecoveryFile"]) -> list[Problem]:
    """Name the work that is waiting, since the files that failed may be the user's way to it."""
    notes = [f"unsaved work on {copy.path} is waiting, from {copy.when}" for copy in copies]
    if len(notes) > _MOST_NOTES:
        notes[_MOST_NOTES:] = [f"so is older work, in {len(notes) - _MOST_NOTES} more copies"]
    if notes:
        notes.append("to recover it, run delvewright with no path")
    return list(map(Problem, notes))


def _keep_work(app: "WorkbenchApp") -> list[str]:
    """Copy aside the work of an app that the user did not quit, and return what to say of it."""
    if app.quit_by_user:
        return []
    workspace = app.workspace
    with suppress(Exception):  # Its widgets are in any state now, and the copies matter more.
        app.flush_editors()
    workspace.autosave()
    workspace.close(keeps_work=True)
    paths = dict.fromkeys(document.path for document in workspace.copied)
    notes = [f"{path}: open it again to recover your unsaved changes" for path in paths]
    if error := workspace.autosave_error:
        notes += (f"unsaved changes could not be kept: {problem}" for problem in error.problems)
    return notes
