"""Lends the terminal to another program, such as the user's own text editor."""

import subprocess
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from delvewright.core.errors import InputError
from delvewright.workspace.places import editor_command
from delvewright.workspace.workspace import Workspace

Suspend = Callable[[], AbstractContextManager[object]]


def lend_terminal(
    workspace: Workspace, suspend: Suspend, name: str, run: Callable[[], object]
) -> None:
    """Give the terminal to a program until `run` returns. Raises InputError."""
    workspace.autosave()  # Nothing is copied aside while the program has the terminal.
    failure = None
    with suspend():
        try:
            run()
        except OSError as error:  # Textual would not take the terminal back after an error.
            failure = error
    if failure:
        raise InputError(f"{name} could not be started: {failure.strerror}")


def edit_outside(workspace: Workspace, path: Path, line: int, suspend: Suspend) -> str:
    """Run the editor at a line, and then take on what it saved. Raises InputError."""
    command = editor_command(path, line)
    document = workspace.files.document_at(path)
    if (document and document.is_dirty) or not path.exists():
        raise InputError("save first, with ctrl+s, so that your editor sees what you see")
    lend_terminal(workspace, suspend, command[0], lambda: subprocess.run(command, check=False))
    workspace.check_files()
    return f"back from {Path(command[0]).name}"
